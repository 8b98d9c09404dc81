"""`color_by`, the colours of states, the edge of a grid and `quadtree`, read back from pictures."""

import itertools
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.colors import to_rgb
from PIL import Image, ImageSequence

import naive
from hashlife import Box, Pattern, RuleError, animate, census, load, plot, save, soup
from hashlife.viewer import coloring
from hashlife.viewer.coloring import new_colorer
from hashlife.viewer.painting import GREY
from hashlife.viewer.quadtree import nodes_in
from pictures import color_at, colors_at, drawn, grid, inside, new_axes

GLIDER, GUN, BLOCK = load("glider"), load("gosper-gun"), load("block")


def rgb(color):
    return tuple(round(255 * part) for part in to_rgb(color))


def legend_of(ax):
    """The label for each colour."""
    legend = ax.get_legend()
    return {
        rgb(patch.get_facecolor()): text.get_text()
        for patch, text in zip(legend.get_patches(), legend.get_texts(), strict=True)
    }


def labels_at(ax, points):
    return [legend_of(ax).get(color) for color in colors_at(ax, list(points))]


def labels_by_cell(colored):
    pairs = [(cell, layer.label) for layer in colored.layers for cell in layer.cells.cells()]
    assert len(pairs) == len(dict(pairs)) == colored.cells.population
    return dict(pairs)


def lifetime(start, generations):
    """The live cells of each generation, by the naive stepper."""
    return list(
        itertools.accumulate(
            range(generations), lambda cells, _: naive.run(cells, 1), initial=set(start.cells())
        )
    )


@settings(max_examples=12)
@given(st.integers(0, 99), st.lists(st.integers(0, 70), min_size=1, max_size=4))
def test_age_and_history_agree_with_the_naive_stepper_in_any_order(seed, generations):
    start = (soup(6, 6, seed=seed) | BLOCK.shift(40, 0)).replace(generation=seed % 2 * 1000)
    past = lifetime(start, max(generations))
    by_age, by_history = new_colorer("age"), new_colorer("history")
    for generation in generations:
        now, *earlier = past[generation::-1]
        ages = {}
        for cell in now:
            age = 1 + len(list(itertools.takewhile(lambda then, c=cell: c in then, earlier)))
            bins = {32: "32 or more", 12: "12 to 31", 4: "4 to 11", 2: "2 to 3", 1: "1 (newborn)"}
            ages[cell] = next(label for least, label in bins.items() if age >= least)
            if start.generation and generation < age < 32:  # it was there when the record began
                ages[cell] = "unknown"
        assert labels_by_cell(by_age(start.advance(generation))) == ages
        history = dict.fromkeys(set().union(*earlier), "died earlier")
        history |= dict.fromkeys(set().union(*earlier[:8]), "died recently")
        history |= dict.fromkeys(now, "alive")
        assert labels_by_cell(by_history(start.advance(generation))) == history


def test_with_many_states_age_is_the_time_in_one_state():
    wire = Pattern.from_array([[2, 1] + [3] * 60], rule="WireWorld")
    ages = labels_by_cell(new_colorer("age")(wire.advance(40)))
    assert [ages[x, 0] for x in (42, 41, 40, 39, 38, 0)] == [
        "32 or more", "1 (newborn)", "1 (newborn)", "1 (newborn)", "2 to 3", "32 or more"
    ]  # fmt: skip


def test_the_legend_says_where_the_known_past_begins():
    edited = GUN.advance(500) | BLOCK.shift(0, 30)
    for color_by in "age", "history":
        ax = plot(edited.advance(5), ax=new_axes(), color_by=color_by)
        assert "from generation 500" in ax.get_legend().get_title().get_text()


@pytest.mark.parametrize("color_by", ["age", "history"])
def test_a_pattern_keeps_its_past_when_it_is_moved_turned_or_cropped(color_by):
    start, box = soup(12, 12, seed=1), Box(-4, 2, 14, 30)
    later, colorer = start.advance(50), new_colorer(color_by)
    whole = labels_by_cell(colorer(later))
    kept = {cell: label for cell, label in whole.items() if cell in set(grid(*box))}
    assert len(set(kept.values())) >= 3
    assert labels_by_cell(colorer(later.crop(box))) == kept
    moved = later.crop(box).shift(5, -9).transform("rotate_cw").crop((-99, -99, 199, 199))
    assert labels_by_cell(colorer(moved)) == {(9 - y, x + 5): kind for (x, y), kind in kept.items()}
    onward = start.advance(20).shift(3, 0).transform("flip_y").advance(30)
    assert labels_by_cell(colorer(onward)) == {(x + 3, -y): kind for (x, y), kind in whole.items()}
    assert labels_by_cell(colorer(later)) == whole


@pytest.mark.parametrize(
    "pattern",
    [
        GUN.replace(generation=90),
        GUN.advance(90) | BLOCK.shift(0, 30),
        GUN.replace(rule="B3/S23:T99,99").advance(90).shift(1, 0),
        soup(9, 9, seed=1, rule="B2/S34H").advance(3).transform("flip_x"),
    ],
    ids=["loaded", "edited", "moved on a torus", "mirrored against its rule"],
)
def test_with_no_past_the_legend_says_so_and_no_cell_is_called_newborn(pattern):
    colored = new_colorer("age")(pattern)
    assert colored.title == "Age, with no past known"
    assert set(labels_by_cell(colored).values()) == {"unknown"}


def test_a_cropped_pattern_that_runs_on_begins_a_new_past():
    colored = new_colorer("history")(GUN.advance(90).crop((0, 0, 20, 9)).advance(5))
    assert colored.title == "History, from generation 90"
    assert colored.cells.box.right < 25


def test_an_oscillator_of_a_long_period_is_one_object_as_in_the_census():
    assert [layer.label for layer in new_colorer("object")(load("centinal")).layers] == ["centinal"]


def test_age_and_history_reach_any_generation():
    later = GUN.advance(10**18)
    ax = plot(later, (-2, -2, 40, 30), ax=new_axes(), color_by="age")
    assert labels_at(ax, [(0, 4), (0, 0)]) == ["32 or more", None]
    far = 10**17
    ax = plot(later, (far, far - 20, 40, 40), ax=new_axes(), color_by="history", origin=(far, far))
    assert {"alive", "died earlier"} <= set(labels_at(ax, grid(0, -20, 40, 40)))


def test_each_object_has_the_colour_that_the_legend_gives_it():
    parts = {
        "glider": GLIDER | GLIDER.transform("flip_x").shift(-10, 0),
        "block": BLOCK.shift(0, -10),
        "blinker": load("blinker").shift(12, -10),
        "unidentified": load("r-pentomino").shift(-20, -20),
    }
    whole = parts["glider"] | parts["block"] | parts["blinker"] | parts["unidentified"]
    ax = plot(whole, ax=new_axes((7, 5)), color_by="object")
    for name, part in parts.items():
        assert set(labels_at(ax, part.cells())) == {name}
    ax = plot(whole, ax=new_axes((7, 5)), color_by="heading")
    assert labels_at(ax, [(1, 0), (-11, 0), (0, -10)]) == ["SE", "SW", "stationary"]
    assert ax.get_legend().get_window_extent().x1 <= ax.figure.bbox.x1


def test_rare_objects_share_a_colour_and_every_cell_has_one():
    ash = soup(300, 300, seed=5).advance(6000)
    counted = census(ash)
    counts = Counter()
    for tally in counted.objects:
        counts[tally.name or tally.apgcode] += tally.count
    layers = new_colorer("object")(ash).layers
    assert len(counts) > 8
    assert [layer.label for layer in layers[:3]] == [name for name, _ in counts.most_common(3)]
    assert layers[8].label == "other objects"
    assert layers[0].cells.population == counts[layers[0].label] * load(layers[0].label).population
    assert sum(layer.cells.population for layer in layers) == ash.population


def test_streams_are_told_apart_at_any_distance():
    guns = GUN.shift(50, 50) | GUN.transform("flip_x").shift(-50, 50)
    ax = plot(guns.advance(10**12), ax=new_axes((8, 4)), color_by="heading")
    pixels, colors = inside(ax), {label: color for color, label in legend_of(ax).items()}
    west, east = np.array_split(pixels[len(pixels) // 4 :], 2, axis=1)
    for side, wanted, unwanted in (west, "SW", "SE"), (east, "SE", "SW"):
        assert (side == colors[wanted]).all(axis=2).sum() > 50
        assert not (side == colors[unwanted]).all(axis=2).any()


def test_an_object_keeps_its_colour_through_an_animation(tmp_path):
    ax, start = new_axes((6, 4), 60), GUN | load("beehive").shift(0, 20)
    animate(start, [0, 300], (-2, -2, 60, 45), ax=ax, color_by="object").save(tmp_path / "a.gif")
    x, y = ax.transData.transform((1, 20)).astype(int)
    with Image.open(tmp_path / "a.gif") as gif:
        seen = {
            frame.convert("RGB").getpixel((x, 240 - y)) for frame in ImageSequence.Iterator(gif)
        }
    assert [legend_of(ax)[color] for color in seen] == ["beehive"]
    assert "glider" in legend_of(ax).values()


@pytest.mark.parametrize(
    ("pattern", "options", "error", "words"),
    [
        (GLIDER, {"color_by": "speed"}, ValueError, "try object, heading, age, history"),
        (GLIDER, {"color_by": "age", "cmap": "magma"}, ValueError, "its own colours"),
        (Pattern({(0, 0): 3}, rule="WireWorld"), {"color_by": "object"}, RuleError, "WireWorld"),
    ],
)
def test_what_cannot_be_coloured_is_refused(pattern, options, error, words):
    with pytest.raises(error, match=words):
        plot(pattern, ax=new_axes(), **options)
    with pytest.raises(error, match=words):
        animate(pattern, 1, ax=new_axes(), **options)


def test_the_commands_take_color_by(command, tmp_path):
    for name, file in ("image", tmp_path / "a.png"), ("animate", tmp_path / "a.gif"):
        done = command(name, "glider", "-g", 14, "--color-by", "history", "--bare", "-o", file)
        assert (done.returncode, done.stderr) == (0, "")
        with Image.open(file) as picture:
            picture.seek(picture.n_frames - 1)
            colors = {color for _, color in picture.convert("RGB").getcolors()}
            assert colors == {*map(rgb, [GREY, coloring.BLACK, coloring.VERMILION, "#8fc1e8"])}


# How protanopes, deuteranopes and tritanopes see linear RGB (Machado et al., 2009).
VISIONS = [
    np.eye(3),
    [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
]
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def least_difference(colors, vision):
    """In CIELAB, where about 2 is just noticeable."""
    values = np.array([to_rgb(color) for color in colors])
    linear = np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)
    xyz = (linear @ np.transpose(vision)).clip(0, 1) @ TO_XYZ.T / TO_XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116).T
    lab = np.stack([116 * y, 500 * (x - y), 200 * (y - z)], axis=1)
    return min(np.linalg.norm(a - b) for a, b in itertools.combinations(lab, 2))


def test_the_colours_of_each_legend_stay_apart_for_the_colour_blind():
    legends = [
        [*coloring._OBJECT_COLORS, coloring.BLACK, coloring.NEUTRAL],
        coloring._HEADING_COLORS.values(),
        [layer.color for layer in new_colorer("age")(GLIDER.replace(generation=9)).layers],
        [layer.color for layer in new_colorer("history")(GLIDER).layers],
    ]
    for colors, vision in itertools.product(legends, VISIONS):
        assert least_difference([GREY, *colors], vision) > 20
    assert least_difference(["#cc4400", "#558800"], VISIONS[2]) < 20  # red and green do not


def test_states_take_their_rules_colours_near_and_far_unless_a_colour_is_given():
    wire = Pattern.from_array([[1, 2, 3]], rule="WireWorld")
    colors = [tuple(color) for color in wire.rule.colors]
    points = [(-1, 0), (0, 0), (1, 0), (2, 0)]
    assert colors_at(plot(wire, ax=new_axes()), points) == colors
    plain = plot(wire, ax=new_axes(), color="red")
    assert colors_at(plain, points) == [rgb(GREY), *[rgb("red")] * 3]
    apart = Pattern({(0, 0): 1, (10**20, 10**20): 3}, rule="WireWorld")
    seen = {*map(tuple, inside(plot(apart, ax=new_axes())).reshape(-1, 3).tolist())}
    assert {colors[1], colors[3]} <= seen
    assert colors[2] not in seen


def test_a_two_state_rule_file_has_its_own_colours_near_and_far(tmp_path):
    table = "n_states:2\nneighborhood:vonNeumann\nsymmetries:permute\n0,1,0,0,0,1"
    (tmp_path / "Ember.rule").write_text(
        f"@RULE Ember\n@TABLE\n{table}\n@COLORS\n0 0 0 90\n1 255 128 0"
    )
    ember = Pattern([(0, 0)], rule=str(tmp_path / "Ember.rule"))
    points = [(0, 0), (2, 2)]
    assert colors_at(plot(ember, ax=new_axes()), points) == [(255, 128, 0), (0, 0, 90)]
    assert colors_at(plot(ember, ax=new_axes(), color="red"), points) == [rgb("red"), rgb(GREY)]
    far = plot(ember, (-(10**9), -(10**9), 2 * 10**9, 2 * 10**9), ax=new_axes())
    assert colors_at(far, [(0, 0), (10**8, 0)]) == [(255, 128, 0), (0, 0, 90)]


MARKED_GLIDER = GLIDER.replace(rule="LifeHistory").advance(20)


def test_marks_are_drawn_but_the_title_counts_them_apart():
    ax = plot(MARKED_GLIDER, ax=new_axes())
    marked = len(set().union(*lifetime(GLIDER, 20))) - 5
    assert ax.get_title().endswith(f"generation 20, population 5, {marked} only marked")
    assert color_at(ax, (1, 0)) == tuple(MARKED_GLIDER.rule.colors[2])


def test_far_out_a_live_cell_shows_over_the_marks_round_it():
    pixels = inside(plot(MARKED_GLIDER.advance(10**6), ax=new_axes()))
    assert (pixels == MARKED_GLIDER.rule.colors[1]).all(axis=2).sum() > 12


def test_in_one_colour_a_mark_does_not_pass_for_a_live_cell():
    ax, cells = plot(MARKED_GLIDER, ax=new_axes(), color="red"), grid(0, 0, 8, 8)
    red = {cell for cell, color in zip(cells, colors_at(ax, cells), strict=True) if color[1] == 0}
    assert red == set(GLIDER.advance(20).cells())


@pytest.mark.parametrize("color_by", coloring.COLORERS)
def test_marks_change_no_colouring(color_by):
    marked = (
        GLIDER.replace(rule="LifeHistory") | Pattern({(9, 0): 4}, rule="LifeHistory")
    ).advance(40)
    expected = labels_by_cell(new_colorer(color_by)(GLIDER.advance(40)))
    assert labels_by_cell(new_colorer(color_by)(marked)) == expected


def test_history_beside_a_boundary_has_only_cells_that_lived():
    start = GLIDER.replace(rule="LifeHistory") | Pattern({(6, 7): 6, (9, 0): 2}, rule="LifeHistory")
    lived = {cell for count in range(41) for cell in start.advance(count).only(1).cells()}
    assert set(labels_by_cell(new_colorer("history")(start.advance(40)))) == lived
    assert lived != set().union(*lifetime(GLIDER, 40))


def test_the_commands_show_a_files_marks(command, tmp_path):
    save(MARKED_GLIDER, tmp_path / "h.rle")
    for name, file in ("image", tmp_path / "a.png"), ("animate", tmp_path / "a.gif"):
        assert command(name, tmp_path / "h.rle", "-g", 1, "--bare", "-o", file).returncode == 0
        with Image.open(file) as picture:
            colors = {color for _, color in picture.convert("RGB").getcolors()}
        assert colors == set(map(tuple, MARKED_GLIDER.rule.colors[:3]))


@pytest.mark.parametrize(
    ("rule", "within", "beyond"),
    [("T10,8", [(-5, -4), (4, 3)], [(-6, 0), (5, 0), (0, 4)]), ("T0,8", [(6, -4)], [(0, -5)])],
)
def test_a_bounded_grid_shows_its_edge(rule, within, beyond):
    ax = plot(GLIDER.replace(rule=f"B3/S23:{rule}"), (-8, -8, 16, 16), ax=new_axes())
    assert set(colors_at(ax, within)) == {rgb(GREY)}
    assert rgb(GREY) not in colors_at(ax, beyond)
    whole = plot(GLIDER.replace(rule=f"B3/S23:{rule}"), ax=new_axes())
    assert whole.get_ylim()[1] < -4.5 < 3.5 < whole.get_ylim()[0]


@given(st.sets(st.tuples(st.integers(0, 20), st.integers(0, 20))), st.integers(2, 5))
def test_nodes_are_equal_just_when_their_cells_are(cells, level):
    pattern = Pattern(cells) | Pattern(cells).shift(32, 0)
    tiles = dict(nodes_in(pattern._tree, Box(0, 0, 53, 21), level))
    assert sum(pattern.crop(tile).population for tile in tiles) == pattern.population
    for first, second in itertools.combinations(tiles, 2):
        same = np.array_equal(pattern.to_array(first), pattern.to_array(second))
        assert (tiles[first] == tiles[second]) == same


def test_the_quadtree_tints_equal_nodes_alike_and_follows_a_zoom():
    pattern = BLOCK | BLOCK.shift(16, 0) | BLOCK.shift(0, 16)
    pattern |= GLIDER.shift(8, 8) | GLIDER.shift(24, 24) | load("beehive").shift(24, 8)
    ax = plot(pattern, (0, 0, 32, 32), ax=new_axes((2, 2)), quadtree=True, grid=False)
    blocks, gliders = colors_at(ax, [(3, 3), (19, 3), (3, 19)]), colors_at(ax, [(11, 11), (27, 27)])
    assert len({*blocks}) == len({*gliders}) == 1
    assert len({blocks[0], gliders[0], rgb(GREY)}) == 3
    assert color_at(ax, (27, 11)) == rgb(GREY)  # the beehive's node occurs once
    assert ax.texts[0].get_text().startswith("6 occupied nodes of 4")
    ax.set(xlim=(-1e40, 1e40), ylim=(1e40, -1e40))
    drawn(ax.figure)
    assert ax.texts[0].get_text().endswith("1 distinct")


@pytest.mark.parametrize("color_by", ["object", "heading"])
def test_a_region_has_the_colours_that_it_has_in_the_whole(color_by):
    pattern = soup(40, 40, seed=3).advance(300) | load("3-engine Cordership").shift(200, 200)
    whole = labels_by_cell(new_colorer(color_by)(pattern))
    assert len(set(whole.values())) <= 9  # so that none is among the "other objects"
    for x, y, side in (0, 0, 21), (215, 225, 30), (-500, 0, 5):
        cells = set(pattern.cells((x, y, side, side)))
        part = labels_by_cell(new_colorer(color_by)(pattern, Box(x, y, side, side)))
        assert part == {cell: whole[cell] for cell in cells}


def test_only_the_region_is_searched_until_the_user_pans_away():
    pattern, far = GLIDER | BLOCK.shift(10**4, 0), (10**4, 0)
    ax = plot(pattern, (-5, -5, 20, 20), ax=new_axes(), color_by="object")
    assert list(legend_of(ax).values()) == ["glider"]
    ax.set_xlim(far[0] - 5, far[0] + 15)
    assert labels_at(ax, [far]) == ["block"]


def test_an_animation_of_a_region_colours_what_the_user_pans_to():
    ax, far = new_axes(), (10**4, 0)
    movie = animate(GLIDER | BLOCK.shift(*far), 2, (-5, -5, 20, 20), ax=ax, color_by="object")
    movie._show(0)
    assert list(legend_of(ax).values()) == ["glider"]
    ax.set_xlim(far[0] - 5, far[0] + 15)
    movie._show(1)
    assert labels_at(ax, [far]) == ["block"]


@pytest.mark.parametrize("color_by", ["heading", "age", "history"])
@pytest.mark.parametrize("background", ["black", "#303030"])
def test_no_layer_vanishes_on_a_dark_background(color_by, background):
    ax = plot(BLOCK.advance(40), ax=new_axes(), color_by=color_by, background=background)
    assert color_at(ax, (0, 0)) == (255, 255, 255)
    assert labels_at(ax, [(0, 0)])[0] in ("stationary", "32 or more", "alive")


@pytest.mark.parametrize("background", ["white", "lightgrey", "none"])
def test_a_pale_background_changes_no_colour(background):
    ax = plot(BLOCK.advance(40), ax=new_axes(), color_by="history", background=background)
    assert list(legend_of(ax)) == [rgb(coloring.BLACK), rgb(coloring.VERMILION), rgb("#8fc1e8")]


def test_far_out_a_ship_is_a_dot_at_the_end_of_its_trail():
    ax = plot(GLIDER.advance(10**30), ax=new_axes(), color_by="history")
    assert (inside(ax) == rgb(coloring.BLACK)).all(axis=2).sum() > 12
