"""Figures for a paper or a wiki: sizes, margins, grids, titles, strips, and vector cells."""

import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from click import UsageError
from matplotlib import pyplot
from matplotlib.path import Path
from PIL import Image, ImageSequence

import naive
from hashlife import LimitError, Pattern, animate, load, plot, soup, strip
from hashlife.cli.animate import animate as animate_command
from hashlife.cli.image import image as image_command
from pictures import drawn, green_points, grid, inside, is_green, new_axes

GLIDER, GUN = load("glider"), load("gosper-gun")
SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(autouse=True)
def figures_closed():
    yield
    pyplot.close("all")


@pytest.fixture
def saved(tmp_path):
    """Runs `image` or, for a GIF, `animate`, and returns the file."""

    def save(arguments, name="a.png"):
        command = animate_command if name.endswith(".gif") else image_command
        command.main([*arguments.split(), "-o", str(tmp_path / name)], standalone_mode=False)
        return tmp_path / name

    return save


def frames_of(file):
    with Image.open(file) as picture:
        return [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(picture)]


def is_whole(figure):
    """Whether no text or legend reaches past the figure's edge."""
    drawn(figure)
    left, bottom, right, top = figure.get_tightbbox().extents * figure.dpi
    return min(left, bottom, figure.bbox.width - right, figure.bbox.height - top) > -0.01


@pytest.mark.parametrize("name", ["a.png", "a.gif"])
def test_a_wiki_figure_has_whole_cells_a_margin_and_lines_all_round(saved, name):
    wiki = "--bare --grid --margin 1 --cell-size 16 --color black --background white"
    (pixels,) = frames_of(saved(f"gosper-gun -g 0 {wiki}", name))
    assert pixels.shape == (11 * 16, 38 * 16, 3)
    assert np.array_equal(pixels[8::16, 8::16, 0] == 0, np.pad(GUN.to_array(), 1))
    is_line = (pixels[..., 0] > 150) & (pixels[..., 0] < 215)
    assert [*np.flatnonzero(is_line.all(axis=0))] == [*range(0, 608, 16), 607]
    assert [*np.flatnonzero(is_line.all(axis=1))] == [*range(0, 176, 16), 175]


def test_a_bare_plot_is_the_cells_alone_unless_a_grid_is_asked_for():
    figure = plot(GLIDER, bare=True, margin=2, cell_size=3).figure
    assert np.array_equal(
        is_green(drawn(figure)), np.kron(np.pad(GLIDER.to_array(), 2), np.ones((3, 3)))
    )
    assert len(np.unique(drawn(figure)[..., 0])) == 2
    assert (
        len(np.unique(drawn(plot(GLIDER, bare=True, cell_size=3, grid=True).figure)[..., 0])) == 3
    )


def test_a_bare_picture_with_no_background_is_transparent(saved):
    with Image.open(saved("glider --bare --cell-size 1 --background none")) as picture:
        assert np.array_equal(np.array(picture)[..., 3], 255 * GLIDER.to_array())


def test_a_margin_replaces_the_usual_one_and_widens_a_region():
    assert plot(GUN, ax=new_axes(), margin=0).get_ylim() == (8.5, -0.5)
    assert plot(GUN, ax=new_axes(), margin=7).get_xlim() == (-7.5, 42.5)
    assert plot(GUN, (0, 0, 5, 5), ax=new_axes(), margin=1).get_xlim() == (-1.5, 5.5)


@pytest.mark.parametrize(
    "options", [{}, {"color_by": "age"}, {"bare": True, "title": "A long title " * 9}]
)
def test_the_figure_grows_round_cells_of_a_given_size(options):
    ax = plot(GLIDER.shift(0, 10**9).advance(10**6), cell_size=11, margin=1, **options)
    assert is_whole(ax.figure)
    assert inside(ax).shape == (55, 55, 3)


def test_the_title_counts_the_cells_in_view_and_follows_a_pan():
    later = GUN.advance(10**9)
    ax = plot(later, (-5, -5, 45, 14), ax=new_axes((8, 4)))
    home = later.crop((-5, -5, 45, 14)).population
    assert ax.get_title().endswith(f"population 166,666,713, {home} in view")
    ax.set(xlim=(999.5, 1059.5), ylim=(1049.5, 969.5))
    assert ax.get_title().endswith(f", {later.crop((1000, 970, 60, 80)).population} in view")
    ax.set_title("mine")
    ax.set_xlim(0, 5)
    assert ax.get_title() == "mine"
    assert "in view" not in plot(GUN, (-5, -5, 45, 14), ax=new_axes()).get_title()


def test_the_count_in_view_is_exact_where_floats_are_not():
    later, region = GUN.advance(10**19), (10**17 + 3, 0, 10**18 + 41, 10**19)
    title = plot(later, region, ax=new_axes((12, 4))).get_title()
    assert f"{later.crop(region).population:,} in view" in title


def test_an_animations_title_has_the_users_heading_and_the_cells_in_view():
    ax = new_axes((6, 4))
    movie = animate(GLIDER, [0, 40], (0, 0, 5, 5), ax=ax, title="Away $5")
    movie._show(1)
    movie._draw_was_started = True
    assert ax.get_title("left") == "Away $5\ngeneration 40, population 5, 0 in view"


@pytest.mark.parametrize("size", ["300x300", "400x200", "800x300"])
def test_text_in_a_small_picture_is_readable_and_whole(saved, monkeypatch, size):
    figures = []
    monkeypatch.setattr(
        "hashlife.viewer.plotting.write_picture", lambda figure, *_: figures.append(figure)
    )
    saved(f"breeder -g 1e9 --region 0,0,1000,1000 --size {size}")
    (ax,) = figures[0].axes
    assert ax.title.get_fontsize() * ax.figure.dpi / 72 >= 11
    figures[0].draw_without_rendering()
    title = ax.title.get_window_extent()
    assert 0 <= title.x0 < title.x1 <= ax.figure.bbox.width


@pytest.mark.parametrize("options", ["", "--bare", "--strip 0..2"])
def test_a_title_on_the_command_line_stays_text(saved, options):
    with pyplot.rc_context({"svg.fonttype": "none"}):
        file = saved(f"glider --title $\\x<b>{{$\x1b {options}", "a.svg")
    assert "$\\x<b>{$\\x1b" in [text.text for text in ElementTree.parse(file).iter(f"{SVG}text")]


def filled_cells(file, color, cell_points, columns, rows):
    """Which cells of a bare SVG have their middles inside a path of the colour."""
    middles = (np.array(grid(0, 0, columns, rows)) + 0.5) * cell_points
    filled = np.zeros(len(middles), bool)
    for path in ElementTree.parse(file).iter(f"{SVG}path"):
        if f"fill: {color}" in path.get("style", ""):
            for outline in path.get("d").split("M")[1:]:
                corners = np.array(re.findall(r"[-\d.]+", outline), float).reshape(-1, 2)
                filled |= Path(corners).contains_points(middles)
    return filled.reshape(rows, columns)


def test_an_svg_holds_each_cell_as_a_shape_even_far_from_home(saved):
    region = (10**29, 10**29 - 9, 57, 29)
    file = saved(
        f"gosper-gun -g 1e30 --bare --cell-size 16 --region {','.join(map(str, region))}", "a.svg"
    )
    assert "<image" not in file.read_text()
    cells = GUN.advance(10**30).to_array(region)
    assert np.array_equal(filled_cells(file, "#0b7a34", 12, 57, 29), cells)


def test_an_svg_keeps_the_colour_of_each_state():
    wire = Pattern.from_array([[1, 2, 3, 3], [3, 0, 1, 2]], rule="WireWorld")
    plot(wire, bare=True, cell_size=8).figure.savefig(
        file := io.BytesIO(), format="svg", facecolor="none"
    )
    for state in 1, 2, 3:
        color = "#" + bytes(wire.rule.colors[state]).hex()
        found = filled_cells(io.BytesIO(file.getvalue()), color, 6, 4, 2)
        assert np.array_equal(found, wire.to_array() == state)


@pytest.mark.parametrize(
    ("arguments", "has_image"),
    [
        ("gosper-gun -g 500", False),
        ("gosper-gun -g 99 --color-by age --rotate 45", False),
        ("glider --rule B3/S23:T20,20 --strip 0..3", False),
        ("gosper-gun -g 1e6", True),
    ],
)
def test_a_pdf_has_an_image_only_when_the_cells_are_too_small_to_see(saved, arguments, has_image):
    assert (b"/Subtype /Image" in saved(arguments, "a.pdf").read_bytes()) == has_image


def test_two_patterns_on_one_axes_both_stay_shapes():
    ax = plot(GUN, ax=new_axes())
    plot(GLIDER, GUN.box, ax=ax, color="red", background="none")
    ax.figure.savefig(file := io.StringIO(), format="svg")
    assert "<image" not in file.getvalue()
    assert "fill: #ff0000" in file.getvalue()


def test_a_strip_shows_each_generation_on_one_region_in_the_order_given():
    start, generations = soup(6, 6, seed=2).replace(generation=100, name="mine"), [0, 9, 3, 9]
    figure = strip(start, iter(generations))
    assert figure.get_suptitle() == "mine"
    assert [ax.get_title() for ax in figure.axes] == [f"generation {100 + n}" for n in generations]
    (limits,) = {(*ax.get_xlim(), *ax.get_ylim()) for ax in figure.axes}
    left, right, bottom, top = (round(limit + 0.5) for limit in limits)
    for ax, count in zip(figure.axes, generations, strict=True):
        seen = green_points(ax, grid(left, top, right - left, bottom - top))
        assert seen == naive.run(start.cells(), count)


@pytest.mark.parametrize(
    ("pattern", "generations", "options"),
    [
        (GLIDER, 4, {}),
        (GLIDER, 0, {"title": "A title that is a good deal wider than one glider"}),
        (GUN, range(0, 150, 30), {"color_by": "object"}),
        (GUN.advance(10**18), 6, {"region": (0, 0, 36, 9), "columns": 4}),
        (GUN, [0, 10**6, 10**40], {"rotate": 45, "aspect": "auto"}),
        (Pattern(), 2, {}),
    ],
)
def test_a_strip_fits_a_notebook_and_nothing_in_it_overlaps(pattern, generations, options):
    figure = strip(pattern, generations, **options)
    assert is_whole(figure)
    assert figure.bbox.width <= 801
    parts = [part for ax in figure.axes for part in (ax.bbox, ax.title.get_window_extent())]
    assert [part.count_overlaps(parts) for part in parts] == [1] * len(parts)


def test_a_strip_has_the_columns_and_the_cells_asked_for():
    figure = strip(GLIDER, 4, columns=2, cell_size=10, margin=0, bare=True)
    assert [inside(ax).shape for ax in figure.axes] == [(40, 40, 3)] * 5
    assert (len({ax.bbox.x0 for ax in figure.axes}), len({ax.bbox.y0 for ax in figure.axes})) == (
        2,
        3,
    )
    assert not figure.get_suptitle() + "".join(ax.get_title() for ax in figure.axes)


def test_a_strips_legend_explains_every_panel():
    figure = strip(load("diehard"), [129, 130], color_by="heading")
    (legend,) = filter(None, (ax.get_legend() for ax in figure.axes))
    assert [text.get_text() for text in legend.get_texts()] == ["unidentified"]


def test_a_strip_reports_progress_and_a_cancelled_one_leaves_no_figure():
    strip(GUN, [0, 10, 20], progress=(seen := []).append)
    assert (seen == sorted(seen), seen[-1]) == (True, 1)
    pyplot.close("all")
    with pytest.raises(ZeroDivisionError):
        strip(GUN, 3, progress=lambda done: 1 / 0)
    assert not pyplot.get_fignums()


def test_the_commands_strip_counts_from_the_jump_and_includes_both_ends(saved):
    with pyplot.rc_context({"svg.fonttype": "none"}):
        file = saved("glider -g 5 --strip 0..2,1e3", "a.svg")
    assert re.findall(r"generation ([\d,]+)<", file.read_text()) == ["5", "6", "7", "1,005"]
    assert frames_of(saved("glider --strip 0..9 --size 501x303"))[0].shape == (303, 501, 3)


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ("--strip 0..1e30", LimitError, "400 panels"),
        ("--strip 5..2", UsageError, "backwards"),
        ("--strip 1,000", UsageError, "1e3"),
        ("--strip 0...3", UsageError, "not a number"),
        ("--strip 1,,2", UsageError, "not a number"),
        ("--columns 2", UsageError, "goes with --strip"),
        ("--cell-size 4 --size 300x300", UsageError, "only one"),
        ("--cell-size 4 --aspect auto", UsageError, "not square"),
        ("--cell-size 0", UsageError, "at least 1"),
        ("--rotate 30", UsageError, "45"),
        ("--dot 1000", LimitError, "64 pixels"),
        ("--margin -1", UsageError, "negative"),
    ],
)
def test_bad_options_are_refused_before_any_work(saved, monkeypatch, arguments, error, words):
    monkeypatch.setattr(Pattern, "advance", lambda *_, **__: pytest.fail("the jump began"))
    with pytest.raises(error, match=words):
        saved(f"gosper-gun -g 1e9 {arguments}")


@pytest.mark.parametrize("option", ["--strip 0..3", "--grid", "--title a", "--rotate 45"])
def test_a_page_refuses_what_is_only_for_a_picture(saved, option):
    with pytest.raises(UsageError, match=f"{option.split()[0]}.* is not for a page"):
        saved(f"glider {option}", "a.html")


@pytest.mark.parametrize(
    ("draw", "error", "words"),
    [
        (lambda: plot(GUN.advance(10**9), cell_size=16), LimitError, "pixels"),
        (lambda: strip(GUN, [0, 10**9], cell_size=16), LimitError, "pixels"),
        (lambda: plot(GUN, ax=new_axes(), cell_size=16), ValueError, "with ax"),
        (lambda: plot(GUN, rotate=90), ValueError, "0 or 45"),
        (lambda: plot(GUN, aspect=2), ValueError, "'auto'"),
        (lambda: plot(GUN, rotate=45, quadtree=True), ValueError, "quadtree"),
        (lambda: animate(GUN, 3, follow=True, cell_size=4), ValueError, "follow"),
        (lambda: strip(GUN, []), ValueError, "at least one"),
        (lambda: strip(GUN, 3, columns=0), ValueError, "one column"),
    ],
)
def test_what_cannot_be_drawn_is_refused_and_leaves_no_figure(draw, error, words):
    with pytest.raises(error, match=words):
        draw()
    assert not pyplot.get_fignums()
