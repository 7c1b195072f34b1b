import numpy as np
from scipy.sparse import csr_array

from models_core.fold_in import fold_in_user
from models_core.ranking import panel
from models_core.ranking.links import Weighted
from models_core.ranking.panel import seat_panel
from models_core.training import train
from tests.ranking.planted import SCALE, SETTINGS, reviews_of

REVIEWED = (np.random.default_rng(0).random((50, 80)) < 0.3).astype(np.float32)


def prospects_of(items, pull=1.0):
    history = Weighted(np.array(items, np.int32), np.full(len(items), pull, np.float32))
    return seat_panel(csr_array(REVIEWED)).prospects([history])[0]


def test_prospects_are_those_of_ridge_regression_on_items():
    gram = REVIEWED.T.astype(np.float64) @ REVIEWED
    scores = np.linalg.solve(gram + panel._PENALTY * np.eye(80), gram)[:10].sum(axis=0)
    expected = [item for item in np.argsort(-scores) if item >= 10 and scores[item] > 0]
    found = prospects_of([*range(10), 999])  # the panel does not know the last
    assert found.targets.tolist() == expected
    assert np.corrcoef(found.weights, scores[expected])[0, 1] > 0.9999


def test_a_short_or_wholly_disliked_history_has_no_prospects():
    assert not len(prospects_of(range(3)).targets)
    assert not len(prospects_of(range(40), pull=-1.0).targets)


def test_folding_a_user_in_gives_the_prospects_that_training_did():
    reviews = reviews_of([(user, item, 1 + item % 5, "") for user, item in np.argwhere(REVIEWED)])
    model = train(reviews, [], SCALE, SETTINGS)
    trained = model.user(7).history.prospects
    folded = fold_in_user(model, reviews.take(np.flatnonzero(reviews.users == 7))).history.prospects
    assert len(trained.targets) > 20
    assert folded.targets.tolist() == trained.targets.tolist()
    np.testing.assert_allclose(folded.weights, trained.weights, atol=1e-4)
