"""Opposing streams: copying traffic gives the cells that stepping does, and takes linear work."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import naive
import strategies
from hashlife import Pattern, _core, configure, dumps, load, soup, stats
from streams import AXES, copying, stream

pytestmark = pytest.mark.usefixtures("settings_restored")

BLOCK = {(0, 0), (1, 0), (0, 1), (1, 1)}
BLINKER = {(0, 0), (1, 0), (2, 0)}
BEEHIVE = {(1, 0), (2, 0), (0, 1), (3, 1), (1, 2), (2, 2)}
PRE_BLOCK = {(0, 0), (1, 0), (0, 1)}
R_PENTOMINO = {(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)}
PENTADECATHLON = {(x, 0) for x in range(10)}
# Life's ships fly in the first three, only the glider in the fourth, and nothing moves in the last.
RULES = ["B3/S23", "B36/S23", "B38/S238", "B3/S2-i34q", "B/S012345678"]

# The edges of windows lie at multiples of powers of two.
near_an_edge = st.builds(
    lambda size, multiple, miss: size * multiple + miss,
    st.sampled_from([32, 64, 128, 256]),
    st.integers(-2, 2),
    st.integers(-10, 10),
)
positions = near_an_edge | st.integers(-300, 300)
# Around 20, lanes change from colliding through passing closely to being bands of their own.
lane_gaps = st.integers(0, 30) | st.integers(16, 70) | st.integers(70, 400)


@st.composite
def traffic(draw, most_ships):
    """Streams both ways along one axis, with a few other things in and beside their lanes."""
    axis = draw(st.sampled_from(list(AXES.values())))
    cells, lanes = set(), [draw(positions)]
    for _ in range(draw(st.integers(1, 3))):
        lanes.append(lanes[-1] + draw(lane_gaps))
    for number, lane in enumerate(lanes):
        forward = number % 2 if number < 2 else draw(st.booleans())
        gaps = range(12, draw(st.sampled_from([13, 30, 200])))
        count, seed = draw(st.integers(1, most_ships)), draw(st.integers(0, 99))
        cells |= axis.put(stream(axis, lane, forward, count, gaps, seed), draw(positions), 0)
    stray = draw(st.sampled_from(list(AXES.values()))).ship
    things = [BLOCK, BLINKER, BEEHIVE, PRE_BLOCK, {(0, 0)}, PENTADECATHLON, R_PENTOMINO, stray]
    for thing in draw(st.lists(st.sampled_from(things), max_size=2)):
        if draw(st.booleans()):
            lane = draw(st.sampled_from(lanes)) + draw(st.integers(-30, 30))
            cells |= axis.put(thing, draw(positions), lane)
        else:
            dx, dy = draw(near_an_edge), draw(near_an_edge)
            cells |= {(x + dx, y + dy) for x, y in thing}
    return cells


def jump(use, pattern, generations):
    """The result as text, so that no node of it is left for the next jump to find."""
    with copying(use):
        return dumps(pattern.advance(generations), "macrocell")


def two_streams(axis, count, lane_gap=40):
    gaps = range(15, 60)
    return stream(axis, 0, True, count, gaps, 1), stream(axis, lane_gap, False, count, gaps, 2)


def passed(axis, streams, beats):
    """Where two streams are after so many times four generations."""
    distance = beats * (2 if 0 in axis.along else 1)
    return axis.put(streams[0], distance, 0) | axis.put(streams[1], -distance, 0)


def work_of(job):
    before = stats().cache_misses
    return job(), stats().cache_misses - before


@settings(max_examples=25)
@given(traffic(most_ships=3), st.sampled_from(RULES), st.integers(128, 270))
def test_copying_agrees_with_the_naive_stepper(cells, rule, generations):
    with copying("ALWAYS"):
        later = Pattern(cells, rule=rule).advance(generations)
    assert set(later.cells()) == naive.run(cells, generations, rule)


@settings(max_examples=400)
@given(traffic(most_ships=40), st.sampled_from(RULES), st.integers(128, 2100))
def test_copying_agrees_with_stepping(cells, rule, generations):
    pattern = Pattern(cells, rule=rule)
    assert jump("ALWAYS", pattern, generations) == jump("NEVER", pattern, generations)


@settings(max_examples=40)
@given(
    traffic(most_ships=2),
    strategies.rules | st.sampled_from(["B0123478/S01234678", "B017/S1", "B03/S23"]),
    st.integers(128, 300),
)
def test_copying_agrees_with_stepping_in_any_rule(cells, rule, generations):
    pattern = Pattern(cells, rule=rule)
    assert jump("ALWAYS", pattern, generations) == jump("NEVER", pattern, generations)


@pytest.mark.parametrize("axis", AXES.values(), ids=AXES)
def test_two_ships_pass_or_collide_at_every_spacing(axis):
    for lane in range(-26, 27):
        for phase in range(4):
            ships = axis.ship_at(-60, 0, True, 0) | axis.ship_at(61, lane, False, phase)
            pattern = Pattern(ships).shift(5 * lane, phase)
            assert jump("ALWAYS", pattern, 512) == jump("NEVER", pattern, 512)


@pytest.mark.parametrize("thing", [PRE_BLOCK, {(0, 0)}, BLINKER], ids=["grows", "dies", "blinks"])
def test_a_change_is_noticed_wherever_it_lies_on_a_seam(thing):
    ships = set().union(*two_streams(AXES["diagonal"], 3))
    for along in 0, 21, 64, 130:
        for across in range(-9, 9):
            for dx, dy in (across - 128, along + across % 3), (along + across % 3, across - 128):
                pattern = Pattern(ships) | Pattern(thing).shift(dx, dy)
                assert jump("ALWAYS", pattern, 512) == jump("NEVER", pattern, 512)


@pytest.mark.parametrize("axis", AXES.values(), ids=AXES)
@pytest.mark.parametrize("spoilt", [False, True])
def test_long_streams_along_a_seam_or_across_many(axis, spoilt):
    """Lane 0 of a row or a column lies on a seam at every level."""
    cells = set().union(*two_streams(axis, 600, lane_gap=-30))
    pattern = Pattern(cells | (axis.put({(-3, -3)}, 4321, 0) if spoilt else set()))
    assert jump("ALWAYS", pattern, 8192) == jump("NEVER", pattern, 8192)


@pytest.mark.parametrize("turn_every", [1, 3, 50])
def test_more_lanes_than_a_summary_has_room_for(turn_every):
    axis = AXES["diagonal"]
    lanes = [stream(axis, 30 * n, n // turn_every % 2, 5, range(20, 400), n) for n in range(100)]
    pattern = Pattern(set().union(*lanes))
    assert jump("ALWAYS", pattern, 4096) == jump("NEVER", pattern, 4096)


@pytest.mark.unsanitized
@pytest.mark.parametrize("rule", ["B3/S23", "B36/S23"])
@pytest.mark.parametrize("axis", AXES.values(), ids=AXES)
def test_by_default_irregular_streams_take_linear_work(axis, rule):
    streams = two_streams(axis, 4000)
    _core.collect()
    configure(threads=1)
    later, work = work_of(lambda: Pattern(streams[0] | streams[1], rule=rule).advance(2**17))
    assert set(later.cells()) == passed(axis, streams, 2**15)
    assert work < 2_000_000


def test_a_stream_that_passes_still_lifes_is_copied_too():
    axis = AXES["diagonal"]
    ships = stream(axis, 0, True, 500, range(15, 60), 1)
    blocks = set().union(*(axis.put(BLOCK, n * n % 20011 // 8 * 8, 40) for n in range(500)))
    with copying("ALWAYS"):
        later, work = work_of(lambda: Pattern(ships | blocks).advance(2**16))
    assert set(later.cells()) == axis.put(ships, 2**14, 0) | blocks
    assert work < 1000


def test_ordinary_patterns_are_not_copied():
    _core.collect()
    before = _core.windows_copied()
    _, work = work_of(lambda: soup(2000, 2000, seed=1).advance(4096))
    assert work > 300_000
    assert _core.windows_copied() == before


@pytest.mark.parametrize("use", ["ALWAYS", "WHEN_IT_PAYS"])
def test_regular_streams_still_take_work_by_the_number_of_digits(use):
    gun = load("gosper-gun")
    guns = gun | gun.transform("rotate_180").shift(10**9 + 100, 10**9)
    with copying(use):
        later, work = work_of(lambda: guns.advance(10**18))
    assert later.population == 2 * gun.advance(10**18).population
    assert work < 200_000


@pytest.mark.parametrize(("threads", "memory"), [(1, "2MB"), (2, "1GB"), (8, "3MB")])
@pytest.mark.parametrize("main_rule", ["B3/S23", "B36/S23"])
def test_copying_depends_on_neither_threads_nor_budget(threads, memory, main_rule):
    """The cache holds the results of its main rule, and those of the others, in different forms."""
    axis = AXES["antidiagonal"]
    streams, chaos = two_streams(axis, 1200), soup(100, 100, seed=1).shift(10**5, 0)
    pattern = Pattern(streams[0] | streams[1]) | chaos
    ships = Pattern(passed(axis, streams, 7500)).advance(1)
    expected = set(ships.cells()) | set(chaos.advance(30_001).cells())
    soup(300, 300, seed=1, rule=main_rule).advance(512)
    configure(threads=threads, memory=memory)
    before, copied = stats().collections, _core.windows_copied()
    with copying("ALWAYS"):
        assert set(pattern.advance(30_001).cells()) == expected
    assert _core.windows_copied() > copied
    assert stats().memory <= stats().budget
    assert memory == "1GB" or stats().collections > before + 1


@pytest.mark.unsanitized
def test_a_jump_that_is_copying_reports_progress_and_can_be_cancelled(shared):
    class Stop(Exception):
        pass

    def progress(done):
        seen.append(done)
        if _core.windows_copied() > copied + 1000 and len(set(seen)) > 3:
            raise Stop

    gemini, seen, copied = load(shared / "large/gemini.mc.gz"), [], _core.windows_copied()
    with pytest.raises(Stop):
        gemini.advance(33699586, progress=progress)
    assert seen == sorted(seen)
    assert 0 < seen[-1] < 1
    assert dumps(gemini.advance(4096), "macrocell") == jump("NEVER", gemini, 4096)


@pytest.mark.unsanitized
def test_the_0hd_demonoid_comes_back_as_a_copy_of_itself(shared):
    demonoid = load(shared / "large/0hd-demonoid-p438852.mc.gz")
    _core.collect()
    later, work = work_of(lambda: demonoid.advance(438852))
    assert not (later ^ demonoid.shift(65, -65)).population
    assert work < 6_000_000  # stepping computes 54 million
