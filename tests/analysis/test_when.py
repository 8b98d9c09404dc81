"""`when` beside a look at every generation, and at spans where no such look is possible."""

import gc
import json
import pickle
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hashlife
import naive
from hashlife import Box, Pattern, _core, load, soup, when

GUN, GLIDER, BLOCK = load("gosper-gun"), load("glider"), load("block")
EATEN = GUN | load("eater").shift(113, 100)
RULES = [
    *["Life", "HighLife", "B2/S34H", "B34/S34", "B013568/S01", "B0123478/S01234678"],
    *["345/2/4", "23/3/40", "LifeHistory", "WireWorld", "R2,C2,S6-9,B7-8", "R5,C2,S33-57,B34-45"],
    *[f"Life:{grid}" for grid in ["P30,24", "T30,24", "T20+3,18", "T0,20", "P0,20", "K24*,20"]],
    *["Life:C24,20", "Life:S20", "W30:K20*,20", "345/2/4:P40,40", "B013568/S01:T24,20"],
]


def states_of(pattern):
    return {(x, y): state for x, y, state in pattern._tree.items()}


def history(pattern, generations):
    for _ in range(generations + 1):
        yield pattern
        pattern = pattern.advance()


def assert_events(events, expected):
    assert list(events) == expected
    assert (events.first, events.count) == (next(iter(expected), None), len(expected))


@st.composite
def soups(draw):
    rule = hashlife.Rule(draw(st.sampled_from(RULES)))
    cells = soup(12, 12, seed=draw(st.integers(0, 999)), density=0.4).shift(-6, -6).cells()
    states = {(x, y): 1 + (x * y % 3 == 0) * (x + 9) % (rule.states - 1) for x, y in cells}
    return Pattern(states, rule=rule, generation=draw(st.sampled_from([0, 1, 10**20 + 1])))


sides = st.one_of(st.just(1), st.integers(0, 12), st.integers(1, 700))
boxes = st.builds(
    lambda x, y, width, height, share: Box(x - width * share // 2, y, width, height),
    st.integers(-20, 20),
    st.integers(-20, 20),
    sides,
    sides,
    st.integers(0, 2),
)


@given(soups(), boxes, st.one_of(st.integers(0, 70), st.integers(120, 300)))
@settings(max_examples=200)
def test_a_region_is_watched_as_by_a_look_at_every_generation(pattern, region, generations):
    seen = {p.generation: states_of(p.crop(region)) for p in history(pattern, generations)}
    start = seen[pattern.generation]
    tests = {"occupied": bool, "empty": lambda cells: not cells, "changes": start.__ne__}
    for condition, holds in tests.items():
        expected = [generation for generation, cells in seen.items() if holds(cells)]
        assert_events(when(pattern, generations, **{condition: region}), expected)


@given(st.integers(0, 999), st.integers(0, 260), st.integers(0, 99), st.booleans())
@settings(max_examples=40)
def test_a_pattern_shows_as_the_naive_stepper_has_it(seed, generation, pick, whole):
    cells = [set(soup(10, 10, seed=seed).cells())]
    for _ in range(260):
        cells.append(naive.run(cells[-1], 1, "B3/S23"))

    def ring(places):
        return {(x + dx, y + dy) for x, y in places for dx in (-1, 0, 1) for dy in (-1, 0, 1)}

    source = cells[generation] or {(0, 0)}
    wanted = {sorted(source)[pick % len(source)]}
    while whole and (grown := ring(wanted) & source) != wanted:
        wanted = grown
    expected = [time for time, alive in enumerate(cells) if ring(wanted) & alive == wanted]
    assert_events(when(Pattern(cells[0]), 260, shows=Pattern(wanted)), expected)


def test_shows_compares_states_and_sees_across_a_join():
    wire = Pattern({(x, 0): 3 for x in range(2, 300)} | {(0, 0): 2, (1, 0): 1}, rule="WireWorld")
    assert list(when(wire, 10**9, shows=wire.advance(200))) == [200]
    torus = "Life:T12,12"
    block = BLOCK.shift(4, 0).replace(rule=torus)
    assert when(block, 10**30, shows=block).count == 10**30 + 1
    touched = block | Pattern([(-6, -1)], rule=torus)
    assert when(touched, 0, shows=block).first is None


def test_the_first_glider_gets_there_and_hits_a_far_block():
    region = Box(10**9, 10**9 - 13, 3, 3)
    first = when(GUN, 10**12, occupied=region).first
    assert GUN.advance(first).crop(region)
    assert not any(p.crop(region) for p in history(GUN.advance(first - 200), 199))
    block = BLOCK.shift(10**12 + 13, 10**12)
    hit = when(GUN | block, 10**15, changes=block.box).first
    around = history((GUN | block).advance(hit - 100), 100)
    assert [p.crop(block.box) == block for p in around] == [True] * 100 + [False]


@pytest.mark.parametrize("generations", [2**40, 10**18 + 7, 10**60])
def test_a_glider_shows_once_a_period_at_any_span(generations):
    glider = next(hashlife.objects(GUN.advance(200), "glider")).pattern
    near = [p.generation for p in history(EATEN, 400) if p.find(glider) & Pattern([glider.box[:2]])]
    events = when(EATEN, generations, shows=glider)
    assert list(islice(events, len(near))) == near
    assert events.count == (generations - near[0]) // 30 + 1


def test_a_span_of_thousands_of_levels():
    assert when(load("blinker"), 2**3000, changes=(-5, -5, 10, 10)).count == 2**2999


def test_a_vast_region_costs_by_its_distinct_nodes():
    half_plane = Box(-(10**30), 10**6, 10**31, 10**30)
    first = when(GUN, 10**18, occupied=half_plane).first
    assert [bool(GUN.advance(first - back).crop(half_plane)) for back in (0, 1)] == [True, False]
    assert when(GUN, 10**18, empty=half_plane).count == first


def test_first_does_no_work_past_the_answer():
    explosion = soup(16, 16, seed=1, rule="B2/S")
    before = hashlife.stats().cache_misses
    assert when(explosion, 10**18, occupied=(-(10**9), 100, 2 * 10**9, 10**9)).first < 200
    assert hashlife.stats().cache_misses - before < 100_000


@pytest.mark.parametrize(("grid", "period"), [("T30,20", 240), ("K30*,20", 240), ("T0,20", None)])
def test_a_grid_is_watched_over_any_span(grid, period):
    glider, region = GLIDER.replace(rule=f"Life:{grid}"), Box(4, 4, 3, 3)
    near = [p.generation for p in history(glider, 479) if p.crop(region)]
    events = when(glider, 480 * 10**20 - 1, occupied=region)
    assert events.count == len(near) * (10**20 if period else 1)
    later = [time + 480 * lap for lap in range(9 if period else 1) for time in near]
    assert list(islice(events, 9 * len(near))) == later


def test_cells_outside_a_grid_are_there_for_one_generation():
    outside = BLOCK.shift(50, 0).replace(rule="Life:P20,20")
    with pytest.warns(UserWarning, match="vanish"):
        assert list(when(outside, 10**9, occupied=outside.box)) == [0]
    with pytest.warns(UserWarning, match="vanish"):
        assert when(outside, 10**9, changes=outside.box).count == 10**9


def test_a_population_is_reached():
    expected = [p.generation for p in history(GUN, 600) if p.population >= 130]
    assert_events(when(GUN, 600, population=130), expected)


def test_a_small_budget_gives_the_same_answer(settings_restored):
    acorn, region = load("acorn"), Box(-40, -40, 9, 300)
    expected = when(acorn, 10**9, changes=region).count
    hashlife.configure(memory="2MB")
    assert when(acorn, 10**9, changes=region).count == expected


def test_progress_rises_to_one_and_can_cancel():
    heard = []
    assert when(load("acorn"), 5000, empty=(0, 0, 9, 9), progress=heard.append).count
    assert (heard, heard[-1]) == (sorted(heard), 1)

    def cancel(_):
        raise TimeoutError

    endless = when(soup(16, 16, seed=1, rule="B2/S"), 10**9, empty=(0, 0, 99, 99), progress=cancel)
    with pytest.raises(TimeoutError):
        list(endless)


def test_events_show_themselves_and_pickle():
    events = when(GUN, 1000, occupied=(100, 87, 3, 3), progress=lambda done: None)
    assert "from 0 to 1,000 at which the region 3 by 3 at (100, 87) is occupied" in repr(events)
    assert str(events).endswith(f"is occupied is {events.first}.")
    assert str(events.first) in events._repr_html_()
    data = pickle.dumps(events)
    assert b"hashlife." not in data
    assert (pickle.loads(data), list(pickle.loads(data))) == (events, list(events))
    never = when(BLOCK, 10**9, changes=BLOCK.box)
    assert not never
    assert str(never).startswith("There is no generation from 0 to 1,000,000,000")


def test_wrong_calls_are_refused_at_once():
    for conditions in {}, {"empty": BLOCK.box, "population": 3}:
        with pytest.raises(TypeError, match="exactly one"):
            when(GUN, 10, **conditions)
    with pytest.raises(ValueError, match="empty pattern"):
        when(GUN, 10, shows=Pattern())
    with pytest.raises(hashlife.RuleError, match="state 3"):
        when(GUN, 10, shows=Pattern({(0, 0): 3}, rule="WireWorld"))


def test_the_command(command, tmp_path):
    events = when(GUN, 10**12, occupied=(100, 87, 3, 3))
    call = "when", "gosper-gun", "-g", "1e12", "--occupied", "100,87,3,3"
    assert json.loads(command(*call, "--count", "--first", 2, "--json").stdout) == {
        "start": 0,
        "end": 10**12,
        "first": events.first,
        "count": events.count,
        "generations": list(islice(events, 2)),
    }
    hashlife.save(GUN.advance(45), shown := tmp_path / "shown.rle")
    listed = command("when", "gosper-gun", "--to", 99, "--shows", shown, "--first", 5)
    assert listed.stdout == "45\n75\n"
    assert command("when", "gosper-gun", "--population", 99).returncode == 2
    assert command("when", "gosper-gun", "-g", 9).returncode == 2


@pytest.mark.parametrize("rule", ["LifeHistory", "LifeSuper:P40,40", "LifeHistory:C30,30"])
def test_the_command_counts_no_marks_that_state_6_keeps(command, tmp_path, rule):
    cells = dict.fromkeys(GLIDER.cells(), 3) | {(-9, 9): 6, (6, 5): 4, (5, 6): 4}
    hashlife.save(Pattern(cells, rule=rule), marked := tmp_path / "marked.rle")
    hashlife.save(GLIDER.shift(4, 4), shown := tmp_path / "shown.rle")
    region = Box(4, 4, 3, 3)
    visits = list(when(GLIDER, 40, occupied=region))

    def listed(*condition):
        lines = command("when", marked, "-g", 40, "--first", 99, *condition).stdout
        return list(map(int, lines.split()))

    assert listed("--changes", "4,4,3,3") == visits != []
    assert listed("--population", 6) == []
    if rule == "LifeHistory":
        assert listed("--shows", shown) == [16]
        assert listed("--occupied", "4,4,3,3", "--marks") == list(range(41))


def test_a_long_range_is_not_run_far_past_the_answer(settings_restored):
    hashlife.configure(memory="30MB")
    pattern, region = GLIDER.replace(rule="R60,C0,M1,S2..5,B1..5,NC"), (100, -50, 50, 100)
    expected = [later.generation for later in history(pattern, 3) if later.crop(region)]
    assert_events(when(pattern, 3, occupied=region), expected)
    assert when(pattern, 10**9, occupied=region).first == expected[0]


def test_nothing_stays_in_the_store_afterwards(settings_restored):
    def live_nodes():
        gc.collect()
        _core.collect()
        return hashlife.stats().nodes

    before = live_nodes()
    assert when(soup(30, 30, seed=77), 3000, changes=(3, 5, 7, 1)).count
    assert live_nodes() <= before
