"""Dots, and pictures that are turned or stretched."""

import random
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import pyplot
from PIL import Image, ImageSequence

from hashlife import Box, Pattern, animate, load, plot, save, soup
from hashlife.cli.image import image
from hashlife.viewer.projection import Bins, count_in_bins, turned_box
from pictures import colors_at, drawn, green_points, inside, is_green, new_axes

GLIDER, GUN = load("glider"), load("gosper-gun")


@pytest.fixture(autouse=True)
def figures_closed():
    yield
    pyplot.close("all")


def scattered(name, step, count=83, side=2200):
    """Copies of an object, some in crowds and some alone, and the cell at the middle of each."""
    chance, one = random.Random(step), load(name).normalized()
    lattice = [
        (x, y) for x in range(step, side - step, step) for y in range(step, side - step, step)
    ]
    places = [*lattice[: count // 2], *chance.sample(lattice[count // 2 :], count - count // 2)]
    places = [(x + chance.randrange(8), y + chance.randrange(8)) for x, y in places]
    cells = [(x + dx, y + dy) for x, y in places for dx, dy in one.cells()]
    return Pattern(cells), [(x + one.box.width / 2, y + one.box.height / 2) for x, y in places]


def looks(pixels, middles, scale, reach):
    """What is drawn near each point: its pixels, cut down to those that are not background."""
    found = Counter()
    for x, y in middles:
        column, row = int(x / scale), int(y / scale)
        near = pixels[row - reach : row + reach + 1, column - reach : column + reach + 1]
        rows, columns = np.nonzero(is_green(near))
        near = near[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
        found[near.shape[:2], near.tobytes()] += 1
    return found


@pytest.mark.parametrize("name", ["block", "glider", "beehive", "pulsar", "pentadecathlon"])
@pytest.mark.parametrize("dot", [None, 7])
def test_equal_objects_are_drawn_alike(tmp_path, name, dot):
    pattern, middles = scattered(name, 90)
    save(pattern, tmp_path / "a.mc")
    options = ["--region", "0,0,2200,2200", "--bare", "--size", "400x400"]
    options += ["--dot", str(dot)] if dot else []
    image.main(
        [str(tmp_path / "a.mc"), *options, "-o", str(tmp_path / "a.png")], standalone_mode=False
    )
    with Image.open(tmp_path / "a.png") as picture:
        (((size, _), count),) = looks(np.array(picture), middles, 5.5, 7).items()
    assert count == 83
    assert size == (dot or 5, dot or 5)


def test_crowded_dots_shrink_so_that_they_stay_apart():
    pattern, middles = scattered("block", 44, count=1500)
    ax = new_axes((4, 4))
    ax.set_position((0, 0, 1, 1))
    pixels = drawn(plot(pattern, (0, 0, 2200, 2200), ax=ax, bare=True).figure)
    assert is_green(pixels).sum() / len(middles) in (9, 12)  # discs of 3 or 4 pixels, none touching


def test_a_lone_glider_is_a_dot_even_beside_crowded_ash():
    pattern = soup(200, 200, seed=2).advance(4000).crop((-99, -99, 400, 400)) | GLIDER.shift(
        1900, 1900
    )
    corner = inside(plot(pattern, ax=new_axes()))[-60:, -60:]
    assert (corner == (11, 122, 52)).all(axis=2).sum() >= 9


@pytest.mark.parametrize("generation", [600, 10**9])
def test_nothing_alive_is_smaller_than_the_dot(generation):
    later = GUN.advance(generation)
    green = is_green(inside(plot(later, ax=new_axes(), dot=9)))
    assert np.percentile(green.sum(axis=1)[green.any(axis=1)], 70) >= 9
    green = is_green(inside(plot(later, ax=new_axes(), dot=1)))
    assert np.percentile(green.sum(axis=1)[green.any(axis=1)], 70) < 7


PRINTOUT = [  # without its empty columns
    " OOOO     OO  ",
    "OOOOOO   OOO  ",
    "OO  OO  OOOO  ",
    "    OO    OO  ",
    "  OOO OO  OO  ",
    "  OOO OO  OO  ",
    "    OO    OO  ",
    "OO  OO    OO  ",
    "OOOOOO  OOOOOO",
    " OOOO   OOOOOO",
]


def test_the_recipe_for_the_pi_calculator_reads_3_point_1(shared, tmp_path, monkeypatch):
    recipes = (Path(__file__).parents[2] / "docs/recipes.md").read_text(encoding="utf-8")
    source, *options = re.search(r"^hashlife image (pi\.mc\.gz .*)$", recipes, re.M)[1].split()
    monkeypatch.chdir(tmp_path)
    image.main([str(shared / "large" / source), *options], standalone_mode=False)
    with Image.open("pi.png") as picture:
        green = is_green(picture)

    def middles(is_inked):
        return np.flatnonzero(np.diff(is_inked.astype(int))).reshape(-1, 2).mean(axis=1)

    columns = middles(green.any(axis=0))[:-1]  # the last column is not a digit
    rows = middles(green[:, : int(columns[-1])].any(axis=1))
    lines = ["".join(" O"[int(green[int(y), int(x)])] for x in columns) for y in rows]
    assert lines == PRINTOUT


small = st.integers(-300, 300)
cell_sets = st.sets(
    st.tuples(small, small) | st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=1
)


@settings(max_examples=40)
@given(cell_sets, st.integers(0, 80))
def test_a_turned_box_holds_just_the_turned_cells(cells, power):
    cells = cells | {(x * 2**power, y) for x, y in list(cells)[:2]}
    us, vs = zip(*((x - y, x + y) for x, y in cells), strict=True)
    expected = Box(min(us), min(vs), max(us) - min(us) + 1, max(vs) - min(vs) + 1)
    assert turned_box(Pattern(cells)._tree) == expected


@settings(max_examples=60)
@given(cell_sets, st.booleans(), st.tuples(small, small), st.integers(0, 70), st.booleans())
def test_bins_of_single_lanes_count_each_cell_exactly(cells, is_turned, corner, level, is_wide):
    levels, shape = ((level, 0) if is_wide else (0, level)), (230, 170)
    places = [(x - y, x + y) if is_turned else (x, y) for x, y in cells]
    expected = Counter((v - corner[1] >> levels[1], u - corner[0] >> levels[0]) for u, v in places)
    bins = Bins(levels[0], shape[1]), Bins(levels[1], shape[0])
    counts = count_in_bins(Pattern(cells)._tree, is_turned, corner, *bins)
    found = {(row, column): counts[row, column] for row, column in np.argwhere(counts).tolist()}
    assert found == {
        place: n
        for place, n in expected.items()
        if 0 <= place[0] < shape[0] and 0 <= place[1] < shape[1]
    }


@pytest.mark.parametrize("power", [9, 40, 310])
def test_bins_along_a_stream_of_any_length_add_up_to_its_population(power):
    stream = GUN.advance(10**power)
    box = turned_box(stream._tree)
    down = Bins((box.height // 20).bit_length(), 21)
    counts = count_in_bins(stream._tree, True, box[:2], Bins(0, box.width), down)
    assert sum(counts.ravel().tolist()) == stream.population


def test_turned_cells_are_diamonds_at_x_minus_y_and_x_plus_y():
    pattern = soup(12, 9, seed=4).shift(-3, 50)
    ax = plot(pattern, ax=new_axes(), rotate=45, grid=False)
    cells = [(x, y) for x in range(-3, 9) for y in range(50, 59)]
    for du, dv in (0, 0), (0.7, 0), (0, -0.7):
        places = {(x - y + du, x + y + dv): (x, y) for x, y in cells}
        assert {places[point] for point in green_points(ax, list(places))} == set(pattern.cells())
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("x \N{MINUS SIGN} y", "x + y")
    assert ax.format_coord(2 - 53 + 0.6, 2 + 53) == "x = 2, y = 53"


def test_a_turned_picture_frames_the_cells_of_its_region_at_any_distance():
    far = 10**29
    later, region = GUN.advance(10**30), (far, far - 20, 60, 80)
    ax = plot(later, region, ax=new_axes((9, 4)), rotate=45, origin=(far, far))
    places = [(x - y, x + y - 2 * far) for x, y in later.cells(region)]
    assert green_points(ax, places) == set(places)
    assert ax.get_title().endswith(f", {len(places)} in view")


@pytest.mark.parametrize("distance", [40, 10**6, 10**40])
def test_no_cell_vanishes_at_the_edge_of_a_turned_or_stretched_picture(distance):
    pattern = Pattern([(0, 0), (distance, 3), (distance, distance + 7), (-5, distance)])
    for options in {"rotate": 45}, {"aspect": "auto"}, {"rotate": 45, "aspect": "auto"}:
        green = is_green(inside(plot(pattern, ax=new_axes((3, 1)), bare=True, **options)))
        edges = green[:5], green[-5:], green[:, :9], green[:, -9:]
        assert all(edge.any() for edge in edges), options


def test_stretching_shows_the_lanes_of_a_long_thin_pattern():
    guns = (GUN | GUN.shift(100, 0) | GUN.shift(300, 0)).advance(10**15)
    ax = plot(guns, ax=new_axes(), rotate=45, aspect="auto")
    lanes = [(lane, 3 * 10**14) for lane in (14, 64, 114, 214, 314)]
    assert {lane for lane, _ in green_points(ax, lanes)} == {14, 114, 314}
    rows = Pattern([(x * 10**9, 0) for x in range(50)] + [(0, 20), (49 * 10**9, 40)])
    ax = plot(rows, ax=new_axes(), aspect="auto")
    assert ax.bbox.height > 300
    green = is_green(inside(ax))
    assert np.count_nonzero(np.diff(green.any(axis=1).astype(int)) == 1) == 3


def test_a_turned_picture_keeps_states_colours_and_a_grids_edge():
    wire = Pattern.from_array([[1, 2, 3]], rule="WireWorld:T8,8")
    ax = plot(wire, ax=new_axes(), rotate=45, margin=9)
    *states, outside = colors_at(ax, [(-1, -1), (0, 0), (1, 1), (2, 2), (10, 10)])
    assert states == [tuple(color) for color in wire.rule.colors]
    assert outside not in states
    apart = Pattern({(0, 0): 1, (10**20, 10**20): 3}, rule="WireWorld")
    seen = {*map(tuple, inside(plot(apart, ax=new_axes(), rotate=45)).reshape(-1, 3).tolist())}
    assert {states[1], states[3]} <= seen


@pytest.mark.parametrize("follow", [False, True])
def test_an_animation_can_be_turned_and_stretched(tmp_path, follow):
    options = {"rotate": 45, "aspect": "auto", "bare": True, "follow": follow}
    animate(GUN, [10**5, 10**6], ax=new_axes((3, 2)), **options).save(tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as gif:
        first, last = (is_green(frame.convert("RGB")) for frame in ImageSequence.Iterator(gif))
    assert 5 < last[100].sum() < 50  # the stream is upright, and a few lanes wide
    assert first[100].any() == follow
