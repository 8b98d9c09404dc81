"""The store's sizing policy, which is a pure function of some byte counts."""

from hypothesis import given
from hypothesis import strategies as st

from hashlife._core import allowance_for, next_sizes

KB, MB, GB = 1 << 10, 1 << 20, 1 << 30
NODES, LEAVES, INDEX, TABLE = range(4)
NOTHING = (0, 0, 0, 0)


def test_small_calls_get_a_small_allowance_under_any_budget():
    assert allowance_for(100 * GB, 1 * MB, 1 * MB) == 48 * MB


def test_the_allowance_follows_what_is_live_and_what_one_call_needs():
    assert allowance_for(100 * GB, 1 * GB, 0) == 4 * GB
    assert allowance_for(100 * GB, 0, 1 * GB) == 8 * GB
    assert allowance_for(2 * GB, 1 * GB, 1 * GB) == 2 * GB


@st.composite
def stores(draw):
    """An allowance, and the sizes and contents of a store that is within it."""
    current = draw(st.tuples(*[st.integers(64 * KB, GB)] * 4))
    used = tuple(draw(st.integers(0, size)) for size in current)
    recent = draw(st.tuples(*[st.integers(0, GB)] * 4))
    return sum(current) + draw(st.integers(0, 10 * GB)), current, used, recent


@given(stores())
def test_the_parts_hold_their_squares_and_fit_the_allowance(store):
    allowance, current, used, recent = store
    sizes = next_sizes(allowance, current, used, NOTHING, recent)
    assert sum(sizes) <= allowance
    assert all(sizes[part] >= used[part] for part in (NODES, LEAVES, INDEX))


@given(stores())
def test_no_part_goes_below_its_least(store):
    allowance, current, used, recent = store
    sizes = next_sizes(allowance, current, used, current, recent)
    assert all(size >= least for size, least in zip(sizes, current, strict=True))


def test_far_below_the_allowance_only_a_full_part_grows_and_by_a_step():
    current, used = (8 * MB, 8 * MB, 6 * MB, 8 * MB), (8 * MB, 1 * MB, 6 * MB, 1 * MB)
    nodes, leaves, index, table = next_sizes(10 * GB, current, used, NOTHING, used)
    assert 16 * MB <= nodes < 17 * MB
    assert (leaves, index, table) == (8 * MB, 12 * MB, 8 * MB)


def test_after_a_collection_the_memory_goes_where_it_was_asked_for():
    current, used = (45 * MB, 45 * MB, 5 * MB, 5 * MB), (25 * MB, 5 * MB, 2 * MB, 1 * MB)
    sizes = next_sizes(100 * MB, current, used, NOTHING, (50 * MB, 0, 3 * MB, 0))
    assert sizes[NODES] > 45 * MB
    assert sizes[LEAVES] < 8 * MB


def test_a_pool_that_cannot_shrink_leaves_the_other_some_room():
    current, used = (95 * MB, 1 * MB, 2 * MB, 2 * MB), (5 * MB, 1 * MB, 1 * MB, 0)
    sizes = next_sizes(100 * MB, current, used, (95 * MB, 0, 0, 0), (0, 50 * MB, 2 * MB, 0))
    assert sizes[NODES] == 95 * MB
    assert 2 * MB < sizes[LEAVES] < 8 * MB
