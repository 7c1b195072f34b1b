import numpy as np

from models_core.ranking.blend import USUAL_BLEND, Lesson, fit_blend
from models_core.ranking.signals import Signal


def lessons_from(weights, brevity, count, rng):
    """Each user likes one of 20 items, drawn from the softmax of these weights."""
    for _ in range(count):
        signals = rng.normal(0, 0.3, (20, len(Signal))).astype(np.float32)
        signals[:, weights == 0] = 0
        chosen = np.argmax(signals @ weights + rng.gumbel(size=20))
        yield Lesson(brevity, signals, (np.arange(20) == chosen).astype(np.float32))


def test_short_and_long_histories_each_get_their_planted_weights():
    rng, learned = np.random.default_rng(0), [Signal.SIMILAR_TEXT, Signal.POPULARITY]
    short, long = np.zeros((2, len(Signal)))
    short[learned], long[learned] = (0.5, 3.0), (4.0, 1.0)
    blend = fit_blend([*lessons_from(short, 1, 4_000, rng), *lessons_from(long, 0, 4_000, rng)])
    np.testing.assert_allclose(blend.short[learned], short[learned], atol=0.3)
    np.testing.assert_allclose(blend.long[learned], long[learned], atol=0.3)
    unexercised = Signal.QUERY_TERMS
    np.testing.assert_allclose(blend.short[unexercised], USUAL_BLEND.short[unexercised], rtol=1e-3)


def test_no_signal_turns_against_its_meaning():
    planted = np.zeros(len(Signal))
    planted[Signal.SIMILAR_TEXT] = -3
    blend = fit_blend(list(lessons_from(planted, 1, 1_000, np.random.default_rng(0))))
    assert 0 < blend.short[Signal.SIMILAR_TEXT] < USUAL_BLEND.short[Signal.SIMILAR_TEXT] / 2
