"""Guns, rakes, puffers and ash, with things put near them and far down their ways.

Whatever is called proved must agree with plain jumps to far generations, and with the naive stepper
round its `since`. Nearly every fate must be proved, so that "unknown" is no way to pass.
"""

from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

import hashlife
import naive
from hashlife import fate, load

LIMIT = 1 << 14
MOST_LISTED = 5000  # cells. After a far meeting there may be billions, and only jumps check those
TURNS = ["rotate_cw", "rotate_ccw", "rotate_180", "flip_x", "flip_y", "transpose"]
SOURCES = ["gosper-gun", "p46-gun", "simkin-double-gun", "space-rake", "blinker-puffer"]
ASH = ["r-pentomino", "pentadecathlon", "lwss", "glider"]
OBSTACLES = ["block", "eater", "glider", "lwss", "blinker", "gosper-gun"]


@st.composite
def placed(draw, names):
    pattern = load(draw(st.sampled_from(names))).advance(draw(st.integers(0, 7)))
    if turn := draw(st.none() | st.sampled_from(TURNS)):
        pattern = pattern.transform(turn)
    return pattern.replace(generation=0)


@st.composite
def ambushes(draw, names):
    """Each obstacle is put about where the pattern's outermost cells will be at some time."""
    pattern = victim = draw(placed(names))
    for _ in range(draw(st.integers(1, 2))):
        time = draw(st.sampled_from([150, 400, 1500, 10**5, 10**9])) + draw(st.integers(0, 30))
        later = victim.advance(time)
        x, y, width, height = later.box
        edges = (x, y, width, 1), (x, y + height - 1, width, 1), (x, y, 1, height)
        x, y = next(later.cells(draw(st.sampled_from([*edges, (x + width - 1, y, 1, height)]))))
        spread = draw(st.sampled_from([4, 12, 200, 1000]))
        dx, dy = (draw(st.integers(-spread, spread)) for _ in range(2))
        pattern |= draw(placed(OBSTACLES)).shift(x + dx, y + dy)
    return pattern


def naive_populations(pattern, start, count):
    if pattern.advance(start).population > MOST_LISTED:
        yield from hashlife.populations(pattern, range(start, start + count))
        return
    cells = set(pattern.advance(start).cells())
    for _ in range(count):
        yield len(cells)
        cells = naive.step(cells)


def counts(pattern):
    return Counter({(t.apgcode, t.heading): t.count for t in hashlife.census(pattern).objects})


def check_growth(pattern, result):
    growth, since = result.growth, result.since
    far = (
        [since + 10**7 + 1, since + 10**12 + 17, 10**30 + 5]
        if result.proved
        else [result.checked_to]
    )
    times = [*range(since, since + 300), *far]
    assert hashlife.populations(pattern, times) == [growth.population(t) for t in times]
    first = max(since - 1, 0)
    for time, count in enumerate(naive_populations(pattern, first, 6), first):
        assert (count == growth._law.population(time)) == (time >= since)
    if result.proved and result.period:
        # Twelve periods bring every object here back to its phase.
        early = pattern.advance(10**15)
        gained = counts(early.advance(12 * result.period))
        gained.subtract(counts(early))
        output = result.ships + (result.debris or ())
        assert +gained == {(t.apgcode, t.heading): 12 * t.count for t in output}
        assert not -gained


def check_ash(pattern, result):
    since, then = result.since, pattern.advance(result.since)
    assert then.population == result.population
    if result.kind == "settles":
        far = pattern.advance(10**30)
        assert hashlife.census(far).unidentified == 0
        assert {(t.apgcode, t.heading): t.count for t in result.ships} == {
            key: count for key, count in counts(far).items() if key[1]
        }
        if then.population > MOST_LISTED:
            return
        # Each object, taken back along its course from far ahead.
        final = list(hashlife.objects(far))

        def course(time):
            cells = Counter()
            for item in final:
                periods, phase = divmod(time - 10**30, item.period)
                dx, dy = (periods * move for move in item.displacement)
                cells.update(item.pattern.advance(phase).shift(dx, dy).cells())
            return cells

        first = max(since - 1, 0)
        cells = set(pattern.advance(first).cells())
        for time in range(first, since + 8):
            assert (Counter(cells) == course(time)) == (time >= since)
            cells = naive.step(cells)
    elif result.kind == "dies":
        assert not then
        assert pattern.advance(since - 1)
    else:
        period, move = result.period, result.displacement
        assert then.advance(period * 10**9) == then.shift(*(10**9 * cells for cells in move))
        assert all(then.advance(t).normalized() != then.normalized() for t in range(1, period))
        if since:
            before = pattern.advance(since - 1)
            assert naive.run(before.cells(), period) != set(before.shift(*move).cells())


def checked_kinds(names):
    """Checks the fates of 20 ambushes, and counts those that are proved by their kind."""
    kinds = Counter()

    @settings(max_examples=20)
    @given(ambushes(names))
    def check(pattern):
        result = fate(pattern, limit=LIMIT)
        kinds[result.kind] += result.proved
        assert result.proved == (result.checked_to is None)
        if result.growth:
            check_growth(pattern, result)
        elif result.proved:
            check_ash(pattern, result)

    check()
    return kinds


def test_guns_rakes_and_puffers_with_obstacles():
    kinds = checked_kinds(SOURCES)
    assert kinds.total() >= 14, kinds
    assert min(kinds["gun"], kinds["grows"]) >= 3, kinds


def test_ash_with_obstacles():
    kinds = checked_kinds(ASH)
    assert kinds.total() >= 18, kinds
    assert kinds["settles"] >= 5, kinds
