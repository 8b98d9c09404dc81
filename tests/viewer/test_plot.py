import io

import numpy as np
import pytest
from click import UsageError
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import pyplot
from PIL import Image

from hashlife import LimitError, Pattern, load, plot, raster, soup
from hashlife.cli.image import image
from hashlife.viewer.artist import CellImage
from hashlife.viewer.camera import Extent
from hashlife.viewer.painting import paint
from hashlife.viewer.style import Style
from pictures import drawn, green_points, grid, inside, is_green, new_axes

MINUS, TIMES = "\N{MINUS SIGN}", "\N{MULTIPLICATION SIGN}"
GLIDER, GUN = load("glider"), load("gosper-gun")
PALETTE = CellImage(new_axes(), Pattern(), Style()).palette(1)


def painted(pattern, region, width, height):
    pixels = paint(pattern._tree, Extent.of(region), width, height, PALETTE)
    return pixels.view(np.uint8).reshape(height, width, 4)


def save_image(*arguments):
    CliRunner().invoke(
        image, list(map(str, arguments)), catch_exceptions=False, standalone_mode=False
    )


def ticks(axis):
    drawn(axis.figure)
    return {
        label.get_text(): place
        for label, place in zip(axis.get_ticklabels(), axis.get_ticklocs(), strict=True)
    }


def test_a_cell_is_centred_on_its_coordinates_with_y_downward():
    pattern = soup(20, 15, seed=3).shift(-7, 100)
    ax = plot(pattern, (-9, 98, 25, 20), ax=new_axes())
    assert green_points(ax, grid(-9, 98, 25, 20)) == set(pattern.cells())
    assert (ax.get_xlim(), ax.get_ylim()) == ((-9.5, 15.5), (117.5, 97.5))


def test_a_pan_a_zoom_or_a_flip_draws_again_from_the_pattern():
    stream = GUN.advance(10**9)
    ax = plot(stream, ax=new_axes())
    drawn(ax.figure)
    region = (10**8, 10**8 - 20, 40, 40)
    ax.set(xlim=(10**8 - 0.5, 10**8 + 39.5), ylim=(10**8 + 19.5, 10**8 - 20.5))
    assert green_points(ax, grid(*region)) == set(stream.cells(region)) != set()
    ax.invert_xaxis()
    ax.invert_yaxis()
    assert green_points(ax, grid(*region)) == set(stream.cells(region))


def test_a_larger_figure_shows_more_detail():
    pattern = soup(200, 200, seed=1)
    ax = plot(pattern, ax=new_axes((1.5, 1.5)))
    assert green_points(ax, grid(0, 0, 40, 40)) != set(pattern.cells((0, 0, 40, 40)))
    ax.figure.set_size_inches(9, 9)
    assert green_points(ax, grid(0, 0, 40, 40)) == set(pattern.cells((0, 0, 40, 40)))


def test_far_from_home_the_origin_is_the_corner_and_the_labels_say_so():
    far = GLIDER.shift(10**30 + 2, -(10**30) + 8)
    ax = plot(far, (10**30, -(10**30) + 7, 8, 8), ax=new_axes())
    assert green_points(ax, grid(0, 0, 8, 8)) == set(GLIDER.shift(2, 1).cells())
    assert (ax.get_xlabel(), ax.get_ylabel()) == (f"x {MINUS} 10³⁰", f"y + (10³⁰ {MINUS} 7)")


def test_an_origin_can_be_given_but_not_one_that_would_blur_the_cells():
    ax = plot(GLIDER.shift(1000, 0), ax=new_axes(), origin=(1000, 0))
    assert green_points(ax, grid(-1, -1, 5, 5)) == set(GLIDER.cells())
    assert (ax.get_xlabel(), ax.get_ylabel()) == (f"x {MINUS} 1,000", "y")
    with pytest.raises(ValueError, match="origin is too far"):
        plot(GLIDER.shift(10**30, 0), ax=new_axes(), origin=(0, 0))


@pytest.mark.parametrize(
    "distance", [10**6, 10**11, 4 * 10**12 + 3, 10**15, 2**53, 2**9999], ids=int.bit_length
)
def test_cells_are_right_at_every_distance(distance):
    ax = plot(GLIDER.shift(distance, distance), (distance, distance, 5, 5), ax=new_axes())
    start = distance if ax.get_xlabel() == "x" else 0
    assert green_points(ax, grid(start, start, 5, 5)) == set(GLIDER.shift(start, start).cells())


def test_ticks_are_short_and_true():
    assert ticks(plot(GLIDER, (-1, 0, 3, 3), ax=new_axes()).xaxis) == {
        f"{MINUS}1": -1,
        "0": 0,
        "1": 1,
    }
    assert ticks(plot(GUN.advance(10**30), ax=new_axes()).yaxis)[f"2{TIMES}10²⁹"] == pytest.approx(
        2e29
    )
    assert (
        ticks(plot(GLIDER, (0, 10**9, 50, 50), ax=new_axes()).yaxis)["1,000,000,020"] == 10**9 + 20
    )
    axis = plot(GLIDER, (10**12 + 500, 0, 50, 50), ax=new_axes()).xaxis
    assert ticks(axis)["20"] == 10**12 + 520
    assert axis.get_offset_text().get_text() == "+ (10¹² + 500)"


def test_a_lone_tick_or_an_offset_is_never_a_long_row_of_zeros():
    axis = plot(GLIDER, (123456 * 10**45, 0, 10**41, 10**41), ax=new_axes()).xaxis
    ticks(axis)
    assert axis.get_offset_text().get_text() == f"+ 1.23456{TIMES}10⁵⁰"
    assert axis.get_major_formatter().format_ticks([2e50]) == [f"2{TIMES}10⁵⁰"]


def test_a_region_wider_than_any_float_is_measured_in_a_unit():
    ax = plot(Pattern([(0, 0), (10**3000, 10**3000)]), ax=new_axes())
    assert ax.get_xlabel() == "x / 10²⁹⁹⁸"
    assert green_points(ax, [(0, 0), (50, 50), (100, 100), (100, 0)]) == {(0, 0), (100, 100)}


@settings(max_examples=150)
@given(st.integers(0, 300), st.integers(30, 90), st.data())
def test_no_live_cell_vanishes_even_at_the_edge(power, pixels, data):
    side = data.draw(st.integers(2**power, 2 ** (power + 1)))
    place = st.one_of(st.sampled_from([0, side - 1]), st.integers(0, side - 1))
    x, y, off_grid = data.draw(place), data.draw(place), data.draw(st.integers(1, side))
    pattern = Pattern([(x, y), (-off_grid, -off_grid)])
    rows, columns = np.nonzero(is_green(painted(pattern, (0, 0, side, side), pixels, pixels)))
    assert len(rows) > 0
    assert abs(columns.mean() + 0.5 - (x + 0.5) / side * pixels) < 4
    assert abs(rows.mean() + 0.5 - (y + 0.5) / side * pixels) < 4


def test_cells_just_outside_a_far_view_stay_out_of_it():
    pattern = Pattern([(-1, 5), (10**12, 5), (-7, -7)])
    assert not is_green(painted(pattern, (0, 0, 10**12, 10**12), 50, 50)).any()


def test_one_glider_is_a_dot_even_beside_something_dense():
    dense = load("spacefiller").advance(10**11).shift(2 * 10**11, 2 * 10**11)
    pattern = dense | GLIDER.shift(8 * 10**11, 8 * 10**11)
    pixels = inside(plot(pattern, (0, 0, 10**12, 10**12), ax=new_axes()))
    corner = pixels[len(pixels) // 2 :, len(pixels) // 2 :]
    assert (corner.sum(axis=2) == pixels.sum(axis=2).min()).sum() >= 9


def test_a_regular_pattern_gets_no_false_stripes():
    stripes = Pattern.from_array(np.tile([1, 1, 1, 1, 0, 0, 0, 0], (1000, 125)))
    for pixels in 260, 333, 480:
        row = painted(stripes, (0, 0, 1000, 1000), pixels, pixels)[9, :, 0].astype(float)
        ink = np.cumsum(row - row.mean())
        assert np.ptp(ink) < 0.6 * np.ptp(row) * pixels / 250  # a true stripe accounts for 0.5


def test_denser_is_darker():
    pattern = Pattern()
    for place, density in enumerate([0.01, 0.1, 0.5]):
        pattern |= soup(512, 512, density=density, seed=1).shift(512 * place, 0)
    pixels = painted(pattern, (0, 0, 2048, 512), 64, 16)[..., :3]
    sparse, middle, dense, empty = (part.mean() for part in np.split(pixels, 4, axis=1))
    assert empty - 30 > sparse > middle + 15 > dense + 30


def test_colours_the_grid_and_drawing_over_another_pattern():
    def colours(ax):
        return {
            tuple(colour) for colour in np.unique(inside(ax)[1:-1, 1:-1].reshape(-1, 3), axis=0)
        }

    ax = plot(GUN, GUN.box, ax=new_axes(), color="red", background="black", grid=False)
    assert colours(ax) == {(255, 0, 0), (0, 0, 0)}
    plot(GLIDER, GUN.box, ax=ax, color="blue", background="none")
    assert colours(ax) == {(255, 0, 0), (0, 0, 0), (0, 0, 255)}
    assert len(colours(plot(GUN, ax=new_axes()))) == 3
    assert (253, 231, 37) in colours(plot(GUN, ax=new_axes(), cmap="viridis"))


def test_a_colour_bar_runs_from_nothing_to_the_fullest_pixel():
    ax = plot(GUN.advance(10**9), ax=new_axes())
    bar = ax.figure.colorbar(ax.images[0])
    assert is_green(inside(ax)).any()
    assert bar.ax.get_ylim() == (0, 1)


@pytest.mark.parametrize("name", ["$5 or $10", r"$\nonsense{$", r"a\$b\n", "<b>&amp;"])
def test_the_title_has_the_name_as_typed(name):
    ax = plot(GUN.advance(10**9).replace(name=name), ax=new_axes())
    assert ax.get_title() == f"{name}\ngeneration 1,000,000,000, population 166,666,713"
    with pyplot.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(svg := io.StringIO(), format="svg")
    assert (
        f">{name.replace('&', '&amp;').replace('<', '&lt;').replace('>', '&gt;')}<"
        in svg.getvalue()
    )


def test_the_title_names_another_rule_and_spells_out_control_characters():
    ax = plot(GLIDER.replace(name="a\0b", rule="B36/S23"), ax=new_axes())
    drawn(ax.figure)
    assert ax.get_title().startswith("a\\x00b (B36/S23)\n")


@pytest.mark.parametrize(("pattern", "region"), [(Pattern(), None), (GLIDER, (9, 9, 0, 0))])
def test_an_empty_pattern_or_region_gives_an_empty_picture(pattern, region):
    pixels = inside(plot(pattern, region, ax=new_axes()))
    assert pixels.size
    assert not is_green(pixels).any()


def test_a_very_thin_region_is_widened_enough_to_see():
    assert is_green(inside(plot(GLIDER, (0, 0, 10**12, 3), ax=new_axes()))).any()


def test_notebook_pictures_and_refusals_leave_no_figure_behind():
    before = pyplot.get_fignums()
    for value in GUN, raster(GUN):
        assert is_green(Image.open(io.BytesIO(value._repr_png_()))).any()
    assert not is_green(Image.open(io.BytesIO(raster(Pattern())._repr_png_()))).any()
    for bad in {"region": (0, 0, -1, 1)}, {"color": "no such"}, {"cmap": "no such"}:
        with pytest.raises(ValueError):
            plot(GLIDER, **bad)
    with pytest.raises(TypeError, match="load"):
        plot("glider")
    assert pyplot.get_fignums() == before


@pytest.mark.parametrize("size", [(100, 100), (333, 257), (1001, 130)])
def test_the_command_saves_just_the_size_asked_for(tmp_path, size):
    save_image("gosper-gun", "-g", "1e9", "-o", tmp_path / "a.png", "--size", "{}x{}".format(*size))
    with Image.open(tmp_path / "a.png") as picture:
        assert picture.size == size
        assert is_green(picture).any()


@pytest.mark.parametrize(("name", "mark"), [("a.svg", b"<svg"), ("a.PDF", b"%PDF")])
def test_the_extension_chooses_the_format(tmp_path, name, mark):
    save_image("glider", "-o", tmp_path / name)
    assert mark in (tmp_path / name).read_bytes()[:400]


@pytest.mark.parametrize("times", [1, 3])
def test_a_bare_picture_is_the_cells_and_nothing_else(tmp_path, times):
    region = (10**29, 10**29 - 9, 57, 29)
    arguments = ["--region", ",".join(map(str, region)), "--size", f"{57 * times}x{29 * times}"]
    save_image("gosper-gun", "-g", "1e30", "--bare", *arguments, "-o", tmp_path / "a.png")
    cells = GUN.advance(10**30).to_array(region).repeat(times, 0).repeat(times, 1)
    with Image.open(tmp_path / "a.png") as picture:
        assert np.array_equal(is_green(picture), cells)
        assert len(picture.getcolors()) == 2


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        (["-o", "a.bmp"], UsageError, r"a.bmp: the name must end in .png, .svg, .pdf or .html"),
        (["-o", "missing/a.png"], FileNotFoundError, "missing/a.png"),
        (["-o", "a.png", "--size", "1e5x1e5"], LimitError, "pixels"),
        (["-o", "a.png", "--size", "70000x100"], LimitError, "side"),
        (["-o", "a.png", "--size", "20x20"], ValueError, "at least 100"),
        (["-o", "a.png", "--size", "800"], Exception, "WIDTHxHEIGHT"),
        (["-o", "a.png", "--region", "0,0,-1,1"], Exception, "negative"),
        (["-o", "a.png", "--color", "grean"], Exception, "not a colour"),
    ],
)
def test_bad_options_are_refused_before_any_work(tmp_path, monkeypatch, arguments, error, words):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Pattern, "advance", lambda *_, **__: pytest.fail("the jump began"))
    with pytest.raises(error, match=words):
        save_image("gosper-gun", "-g", "1e9", *arguments)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("verb", "name"),
    [("image", "a.png"), ("image", "a.pdf"), ("image", "a.svg"), ("animate", "a.gif")],
)
def test_a_save_that_runs_out_of_room_leaves_the_old_file(command, tmp_path, verb, name):
    resource = pytest.importorskip("resource", reason="Windows has no limit on a file's size")
    (tmp_path / name).write_text("old")
    arguments = [verb, "gosper-gun", "-g", "2", "-o", tmp_path / name]
    done = command(
        *arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (900, 900))
    )
    assert (done.returncode, done.stderr) == (1, f"hashlife: {tmp_path / name}: File too large\n")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
