import base64
import io
import itertools
import shutil
import subprocess
import sys
import time

import matplotlib
import numpy as np
import pytest
from click import UsageError
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from matplotlib import pyplot
from PIL import Image, ImageSequence

import naive
from conftest import require
from hashlife import Box, FormatError, HashLifeError, LimitError, Pattern, animate, load
from hashlife.cli.animate import animate as animate_command
from hashlife.viewer.animation import frame_generations
from hashlife.viewer.camera import following
from hashlife.viewer.frames import whole_frame
from hashlife.viewer.gif import gif_pieces
from pictures import grid, is_green, new_axes
from systems import OWN_CONSOLE, not_on_windows, press_ctrl_c

GLIDER, GUN = load("glider"), load("gosper-gun")


def small(pattern, generations, region=None, **options):
    return animate(pattern, generations, region, ax=new_axes((3, 3), 60), **options)


def frames_of(file):
    with Image.open(file) as gif:
        return [is_green(frame.convert("RGB")) for frame in ImageSequence.Iterator(gif)]


def holds(view, box):
    return (
        view.x <= box.x
        and view.y <= box.y
        and box.right <= view.x + view.width
        and box.bottom <= view.y + view.height
    )


@pytest.fixture
def ffmpeg():
    require(shutil.which("ffmpeg"), "ffmpeg is not on the PATH")


def test_each_frame_of_a_gif_shows_its_generation_in_any_order(tmp_path):
    ax, generations, cells = new_axes((3, 3), 60), [0, 1, 14, 6], grid(-1, -1, 9, 9)
    start = GLIDER.replace(generation=100)
    animate(start, iter(generations), (-1, -1, 9, 9), ax=ax).save(tmp_path / "a.gif")
    places = dict(zip(cells, ax.transData.transform(cells).astype(int), strict=True))
    seen = [
        {cell for cell, (x, y) in places.items() if green[-y, x]}
        for green in frames_of(tmp_path / "a.gif")
    ]
    assert seen == [naive.run(GLIDER.cells(), count) for count in generations]
    assert ax.get_title("left") == "glider\ngeneration 106, population 5"


def test_the_default_view_holds_every_frame(tmp_path):
    small(GLIDER, [0, 40, 80]).save(tmp_path / "a.gif")
    assert [green.any() for green in frames_of(tmp_path / "a.gif")] == [True] * 3


def test_a_following_camera_keeps_a_ship_large_however_far_it_goes(tmp_path):
    small(GLIDER, 10**40, frames=5, log=True, follow=True).save(tmp_path / "a.gif")
    assert [green.sum() > 80 for green in frames_of(tmp_path / "a.gif")] == [True] * 5


def test_a_pattern_that_dies_leaves_empty_frames(tmp_path):
    small(load("diehard"), [129, 130, 131], follow=True).save(tmp_path / "a.gif")
    assert [green.any() for green in frames_of(tmp_path / "a.gif")] == [True, False, False]


def rgb_frames(file):
    with Image.open(file) as gif:
        return [np.array(frame.convert("RGB"), int) for frame in ImageSequence.Iterator(gif)]


def as_rgb(pixels):
    return pixels[..., np.newaxis].view(np.uint8)[..., :3].astype(int)


@pytest.mark.parametrize(("colors", "error"), [(1, 0), (255, 0), (700, 3)])
def test_a_gif_keeps_each_frames_colours_as_far_as_a_palette_can(colors, error):
    shades = np.arange(colors, dtype=np.uint32)
    palette = 0xFF000000 | shades // 3 * 0x010101 + shades % 3
    frames = [np.random.default_rng(seed).choice(palette, (40, 50)) for seed in (1, 1, 1, 2)]
    frames[2][7:9, 30] = palette[0]
    seen = rgb_frames(io.BytesIO(b"".join(gif_pieces(iter(frames), 10))))
    assert np.abs(np.array(seen) - as_rgb(np.array(frames))).max() <= error


@pytest.mark.parametrize("options", [{}, {"follow": True}, {"color_by": "history"}])
def test_quick_frames_are_matplotlibs_own_to_within_a_pixel(tmp_path, options):
    movie = animate(GUN, [0, 1, 7, 1234], **options)
    movie.save(tmp_path / "a.gif")
    figure = pyplot.gcf()
    quick, whole = rgb_frames(tmp_path / "a.gif")[-1], as_rgb(whole_frame(figure))
    pyplot.close(figure)
    for first, second in (quick, whole), (whole, quick):
        ink = second.min(axis=2) < 200
        shifts = itertools.product(range(-2, 3), repeat=2)
        near_ink = np.any([np.roll(ink, shift, (0, 1)) for shift in shifts], axis=0)
        assert near_ink[first.min(axis=2) < 120].all()


def test_what_the_user_draws_on_the_axes_stays_on_top(tmp_path):
    movie = animate(GLIDER, 2, ax=(ax := new_axes((3, 3), 60)))
    ax.plot([0, 2], [1, 1], color="red", linewidth=4)
    movie.save(tmp_path / "a.gif", dpi=80)
    frames = rgb_frames(tmp_path / "a.gif")
    assert [(frame == (255, 0, 0)).all(axis=2).sum() > 50 for frame in frames] == [True] * 3
    assert (frames[0].shape, ax.figure.dpi) == ((240, 240, 3), 60)


def test_a_bare_animation_is_just_the_cells_of_its_region(command, tmp_path):
    arguments = ["-g", 8, "--frames", 3, "--region", "0,0,4,4", "--size", "24x12", "--bare"]
    assert command("animate", "glider", *arguments, "-o", tmp_path / "a.gif").returncode == 0
    for green, generation in zip(frames_of(tmp_path / "a.gif"), (0, 4, 8), strict=True):
        cells = GLIDER.advance(generation).to_array((0, 0, 4, 4))
        assert np.array_equal(green, np.pad(np.kron(cells, np.ones((3, 3))), ((0, 0), (6, 6))))


@pytest.mark.parametrize(("follow", "shape"), [(False, (1024, 1024)), (True, (600, 800))])
def test_a_bare_animation_holds_every_frame_in_two_colours(tmp_path, follow, shape):
    animate(GLIDER, [0, 4], follow=follow, bare=True).save(tmp_path / "a.gif")
    pyplot.close()
    first, last = frames_of(tmp_path / "a.gif")
    assert first.shape == shape
    assert first.sum() == pytest.approx(last.sum(), rel=0.1)
    with Image.open(tmp_path / "a.gif") as gif:
        assert len(gif.convert("RGB").getcolors()) == 2


far = st.integers(-(10**25), 10**25) | st.integers(-50, 50)
lengths = st.integers(1, 10**25) | st.integers(1, 50)
boxes = st.none() | st.builds(Box, far, far, lengths, lengths)


@given(st.lists(st.tuples(st.integers(0, 10**20) | st.integers(0, 5), boxes), min_size=1))
def test_a_following_camera_always_holds_the_pattern_and_stays_close(frames):
    generations, boxes = zip(*frames, strict=True)
    for view, box in zip(following(generations, boxes), boxes, strict=True):
        if box:
            assert holds(view, box)
            assert max(view.width, view.height) < 4 * max(box.width, box.height, 16)


def test_a_following_camera_glides_where_the_box_jumps():
    ship = load("lwss")
    views = following(range(60), [ship.advance(count).box for count in range(60)])[12:-12]
    for before, after in itertools.pairwise(views):
        assert abs(after.x - before.x) == pytest.approx(0.5, abs=0.05)
        assert abs(after.y - before.y) < 0.05


@given(st.integers(0, 300) | st.integers(0, 2**9999), st.integers(2, 60), st.booleans())
def test_spread_frames_are_distinct_and_reach_both_ends(last, frames, log):
    chosen = frame_generations(last, frames, log)
    assert chosen == sorted(set(chosen))
    assert (chosen[0], chosen[-1], len(chosen)) == (0, last, min(frames, last + 1))


def test_frames_are_even_in_time_or_in_its_logarithm():
    assert frame_generations(4, None, False) == [0, 1, 2, 3, 4]
    assert frame_generations(10**30, 3, False) == [0, 5 * 10**29, 10**30]
    assert frame_generations(10**12, 5, True) == pytest.approx([0, 1e3, 1e6, 1e9, 1e12], rel=0.01)


@pytest.mark.parametrize(
    ("generations", "options", "error", "words"),
    [
        (range(10**30), {}, LimitError, "10,000 frames"),
        (itertools.count(), {}, LimitError, "10,000 frames"),
        (10**9, {"frames": 10**9}, LimitError, "10,000 frames"),
        ([], {}, ValueError, "at least one"),
        (5, {"frames": 0}, ValueError, "at least one"),
        ([-1], {}, ValueError, "negative"),
        ([1.5], {}, ValueError, "whole"),
        ([1], {"log": True}, ValueError, "not with a list"),
        ([1], {"fps": 0}, ValueError, "frames a second"),
        ([1], {"color": "no such"}, ValueError, "no such"),
        ([1], {"region": (0, 0, 5, 5), "follow": True}, ValueError, "follow"),
    ],
)
def test_bad_arguments_are_refused_before_any_work(monkeypatch, generations, options, error, words):
    monkeypatch.setattr(Pattern, "advance", lambda *_, **__: pytest.fail("the jump began"))
    with pytest.raises(error, match=words):
        animate(GUN, generations, **options)


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        (["-o", "a.avi"], UsageError, ".gif or .mp4"),
        (["-o", "a.mp4"], FormatError, "needs ffmpeg"),
        (["-o", "missing/a.gif"], FileNotFoundError, "missing/a.gif"),
        (["-o", "a.gif", "--frames", "1e6"], LimitError, "frames"),
        (["-o", "a.gif", "--fps", "60"], LimitError, "frames a second"),
    ],
)
def test_the_command_refuses_before_any_work(tmp_path, monkeypatch, arguments, error, words):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(matplotlib.rcParams, "animation.ffmpeg_path", str(tmp_path / "ffmpeg"))
    monkeypatch.setattr(Pattern, "advance", lambda *_, **__: pytest.fail("the jump began"))
    with pytest.raises(error, match=words):
        CliRunner().invoke(
            animate_command,
            ["glider", "-g", "1e9", *arguments],
            catch_exceptions=False,
            standalone_mode=False,
        )
    assert not list(tmp_path.iterdir())


def test_the_command_zooms_out_in_logarithmic_time(command, tmp_path):
    arguments = ["-g", "1e12", "--log", "--frames", "4", "--size", "301x201"]
    done = command("animate", "gosper-gun", *arguments, "-o", tmp_path / "a.gif")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    frames = frames_of(tmp_path / "a.gif")
    assert [(green.shape, green.sum() > 50) for green in frames] == [((201, 301), True)] * 4


def test_an_mp4_too_wide_to_encode_is_refused_before_any_work(ffmpeg, tmp_path, monkeypatch):
    movie = animate(GLIDER, 4, ax=new_axes((170, 2), 100))
    monkeypatch.setattr(Pattern, "advance", lambda *_, **__: pytest.fail("the jump began"))
    with pytest.raises(LimitError, match="16,384 pixels, not 17,000"):
        movie.save(tmp_path / "a.mp4")
    call = ["glider", "--size", "17000x200", "-o", str(tmp_path / "a.mp4")]
    with pytest.raises(LimitError, match="16,384 pixels, not 17,000"):
        animate_command.main(call, standalone_mode=False)
    assert not list(tmp_path.iterdir())
    movie._draw_was_started = True  # or matplotlib warns that it was never shown


def test_an_mp4_of_odd_size_has_every_frame(ffmpeg, tmp_path):
    animate(GLIDER, 4, ax=new_axes((3, 3), 61)).save(tmp_path / "a.mp4")
    subprocess.run(["ffmpeg", "-v", "error", "-i", "a.mp4", "%d.png"], cwd=tmp_path, check=True)
    assert [frames_of(file)[0].any() for file in tmp_path.glob("*.png")] == [True] * 5


@not_on_windows("/dev/full")
def test_a_failure_of_ffmpeg_is_reported(ffmpeg, tmp_path):
    (tmp_path / "full.mp4").symlink_to("/dev/full")
    with pytest.raises(HashLifeError, match="No space left"):
        small(GLIDER, 2).save(tmp_path / "full.mp4")


@pytest.mark.parametrize("name", ["a.gif", "a.mp4"])
def test_a_cancelled_save_leaves_the_old_file(ffmpeg, tmp_path, name):
    def cancel(done):
        if done > 0.1:
            raise KeyboardInterrupt

    (tmp_path / name).write_text("old")
    with pytest.raises(KeyboardInterrupt):
        small(GLIDER, 20).save(tmp_path / name, progress=cancel)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_ctrl_c_ends_the_command_and_leaves_nothing(tmp_path):
    arguments = ["animate", "glider", "-g", "3000", "--frames", "3000", "-o", tmp_path / "a.gif"]
    with subprocess.Popen(
        [sys.executable, "-m", "hashlife", *arguments], stderr=subprocess.PIPE, **OWN_CONSOLE
    ) as process:
        while not list(tmp_path.iterdir()) and process.poll() is None:
            time.sleep(0.01)
        time.sleep(0.05)  # it may be stopped at any moment from here on
        press_ctrl_c(process)
        assert process.communicate(timeout=60)[1].strip() == b"hashlife: interrupted"
    assert (process.returncode, list(tmp_path.iterdir())) == (130, [])


def test_it_is_a_matplotlib_animation_and_plays_in_a_notebook(tmp_path):
    movie = small(GLIDER, 2)
    movie.save(tmp_path / "a.gif", writer="pillow")
    assert len(frames_of(tmp_path / "a.gif")) == movie.to_jshtml().count("data:image/png") == 3
    gif = base64.b64decode(movie._repr_html_().split("base64,")[1].rstrip('">'))
    assert len(frames_of(io.BytesIO(gif))) == 3


def test_a_count_of_zero_is_a_wrong_call(command, tmp_path):
    done = command("animate", "glider", "--frames", 0, "-o", tmp_path / "a.gif")
    assert done.returncode == 2
    assert "--frames must be at least 1" in done.stderr


@pytest.mark.parametrize("fps", [0.3, 7, 12.5, 30, 40, 49, 50])
def test_a_gif_keeps_the_mean_rate_that_was_asked_for(fps):
    frames = (np.full((2, 2), 0xFF000000 + number, np.uint32) for number in range(60))
    with Image.open(io.BytesIO(b"".join(gif_pieces(frames, fps)))) as gif:
        milliseconds = [frame.info["duration"] for frame in ImageSequence.Iterator(gif)]
    assert sum(milliseconds) == pytest.approx(60_000 / fps, abs=5)
    assert min(milliseconds) >= 20  # browsers slow down a shorter frame
