from hypothesis import given
from hypothesis import strategies as st

from app.store.folded import Subject
from worker.backlog import MANY, Backlog

BULK = [Subject("user", number) for number in range(MANY + 1)]


def test_single_review_goes_before_a_bulk_write():
    backlog = Backlog(10)
    backlog.add(BULK, 11)
    backlog.add([BULK[-1]], 12)
    assert backlog.first == BULK[-1]
    backlog.discard(backlog.first)
    assert (backlog.first, backlog.done_through, len(backlog)) == (BULK[0], 10, MANY)


@given(st.lists(st.just("fold") | st.just(BULK) | st.lists(st.sampled_from(BULK[:5]), max_size=3)))
def test_position_never_passes_a_change_that_waits(steps):
    backlog, waiting_since, position = Backlog(0), {}, 0
    for step in steps:
        if step != "fold":
            position += 1
            backlog.add(step, position)
            waiting_since = dict.fromkeys(step, position) | waiting_since
        elif backlog:
            del waiting_since[backlog.first]
            backlog.discard(backlog.first)
        assert backlog.done_through == min(waiting_since.values(), default=position + 1) - 1
