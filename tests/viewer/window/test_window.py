"""The window's behaviour, driven by matplotlib's own events with no display."""

import io
import os
import time
from importlib.util import find_spec
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest
from matplotlib.backend_bases import MouseEvent, ResizeEvent, TimerBase
from matplotlib.backends.backend_webagg_core import FigureCanvasWebAggCore, FigureManagerWebAgg
from matplotlib.figure import Figure
from PIL import Image

import naive
from conftest import require
from hashlife import Pattern, catalogue, load, soup
from hashlife.viewer.window.layout import INCHES
from hashlife.viewer.window.session import Session
from pictures import drawn, green_points, grid, is_green
from systems import not_on_windows
from window_user import User, finish

GLIDER, GUN = load("glider"), load("gosper-gun")
ENDLESS = soup(64, 64, seed=1, rule="B34/S34")  # it grows chaotically, so a far jump never ends


def test_steps_asked_for_in_haste_add_up():
    session = Session(GLIDER)
    for generations in 1, 1, 8, -3, 1:
        session.step(generations)
    assert set(finish(session).cells()) == naive.run(GLIDER.cells(), 8)


def test_going_back_keeps_earlier_edits_and_can_be_undone():
    session = Session(GLIDER)
    session.go_to(4)
    finish(session)
    block = Pattern(grid(20, 0, 2, 2))
    session.edit(session.pattern | block, None)
    session.go_to(10**9)
    finish(session)
    session.step(-1)
    assert finish(session) == GLIDER.advance(10**9 - 1) | block
    session.go_to(2)
    assert finish(session) == GLIDER.advance(2)
    session.undo()
    assert session.pattern == GLIDER.advance(4) | block


def test_stop_cancels_a_jump_and_ends_its_thread():
    session = Session(ENDLESS)
    session.go_to(10**9)
    job = session.job
    time.sleep(0.05)
    session.stop()
    job.join(60)
    session.poll()
    assert not job.is_alive()
    assert session.pattern is ENDLESS
    session.step(1)
    assert finish(session) == ENDLESS.advance()


def test_a_jump_that_fails_stops_the_run_and_loses_nothing():
    user = User(start := GLIDER.shift(2**10000 - 10, 0))
    user.session.change_speed(10)
    assert user.press("r") is start
    assert "too large" in user.message
    assert not user.session.running


def test_the_step_size_goes_in_powers_of_two_and_one_generation_stays_one():
    user = User(GUN)
    assert user.press("]", "]", "]", ".").generation == 8
    assert user.press("n").generation == 9
    assert user.press("[", ",") == GUN.advance(5)
    assert user.screen._status.get_text() == f"Generation 5, population {GUN.advance(5).population}"
    assert user.panel._speed._line.get_text() == "Full speed, step 4"
    assert user.press(",", ",").generation == 0
    user.press(",")
    assert "no step back" in user.message


def test_a_typed_generation_is_exact_and_a_bad_one_is_explained():
    user = User(GUN.replace(generation=10))
    assert user.type("g", "1e30").generation == 10**30
    for text, words in (
        ("soon", "not a number"),
        ("5", "starts at generation 10"),
        ("10^10^10", "too large"),
    ):
        assert user.type("g", text).generation == 10**30
        assert words in user.message
    assert user.press("g", "c", "escape").population > 0  # a key in a box is only text


def test_a_box_takes_a_click_and_the_editing_keys():
    user = User(GLIDER)
    place = user.panel.go_to.within.transform((0.5, 0.5))
    user.drag(place, place)
    assert (
        user.press("shift", "end", "backspace", "3", "home", "delete", "4", "enter").generation
        == 4000
    )
    user.press("g", "7")
    user.click(1, 1)
    assert user.press("n").generation == 4001


def test_quick_redraws_leave_what_a_whole_drawing_would():
    user = User(GUN)
    user.canvas.draw()
    user.type("g", "1e12")
    user.canvas.draw()
    for key in "f", "right", "+", "n", "]", "up", "u":
        user.press(key)
    quick = np.array(user.canvas.buffer_rgba())[..., :3]
    assert np.array_equal(quick, drawn(user.canvas.figure))


def test_reset_clear_and_undo():
    user = User(GLIDER.replace(rule="B36/S23"))
    drawn = user.click(-3, -3)
    assert user.press("n", "n").generation == 2
    assert user.press("0") == drawn
    assert user.press("c") == Pattern(rule="B36/S23")
    assert user.press("u") == drawn


@pytest.mark.parametrize("distance", [0, 10**40])
def test_a_click_toggles_the_cell_that_is_drawn_there(distance):
    user = User(start := GLIDER.shift(distance, distance))
    assert green_points(user.screen.ax, grid(-5, -5, 12, 12)) == set(GLIDER.cells())
    for dx, dy in (0, 0), (-0.45, 0.45), (0.45, -0.45):
        assert list((user.click(4 + dx, -2 + dy) ^ start).cells()) == [(distance + 4, distance - 2)]
        assert user.click(4 + dx, -2 + dy) == start


@pytest.mark.parametrize(("tool", "button"), [("h", 1), ("d", 2), ("d", 3)])
def test_the_pan_tool_and_the_other_buttons_pan_and_draw_nothing(tool, button):
    user = User(GLIDER)
    user.press(tool)
    start, end = user.screen.ax.transData.transform([(0, 0), (3, 2)])
    assert user.drag(start, end, button=button) == GLIDER
    assert user.screen.ax.transData.transform((0, 0)) == pytest.approx(end)


def test_the_wheel_zooms_about_the_mouse_from_any_distance():
    user = User(GLIDER)
    place = user.screen.ax.transData.transform((5, -4))
    for step in [-1] * 200:
        user.send(MouseEvent, "scroll_event", *place, step=step)
    assert user.screen.extent.width > 10**55
    assert user.drag(place, place) == GLIDER
    assert "zoom in" in user.message
    for step in [1] * 200:
        user.send(MouseEvent, "scroll_event", *place, step=step)
    assert list((user.drag(place, place) ^ GLIDER).cells()) == [(5, -4)]


def test_fit_shows_the_whole_pattern_and_cells_stay_square_on_resize():
    user = User(GUN)
    stream = user.type("g", "1e30")
    user.press("f")
    assert stream.crop(user.screen.extent.box) == stream
    assert user.screen.extent.height < 2.5 * stream.box.height
    user.canvas.figure.set_size_inches(7, 9)
    user.send(ResizeEvent, "resize_event")
    (width, height), extent = user.screen.size, user.screen.extent
    assert width < height
    assert extent.width / width == extent.height / height
    user.canvas.figure.set_size_inches(0.5, 0.3)
    user.send(ResizeEvent, "resize_event")
    user.canvas.draw()
    assert user.press("f", "n") == stream.advance()


def test_the_menu_opens_the_catalogues_pattern_and_not_a_file(tmp_path, monkeypatch):
    names = catalogue()
    first, third = load(names[0]), load(names[2])
    monkeypatch.chdir(tmp_path)
    (tmp_path / names[2]).write_text("o!")
    user = User(GLIDER)
    assert user.press("p", "down", "escape") == GLIDER
    assert user.press("p", "down", "enter") == third
    user.press("p")
    place = user.commands.menu.items[0].get_window_extent().get_points().mean(axis=0)
    assert user.drag(place, place) == first


def test_the_menus_names_do_not_overlap():
    user = User(Pattern(rule="WireWorld"), "age")  # which leaves it the least room
    user.press("p")
    boxes = [item.get_window_extent() for item in user.commands.menu.items]
    assert not any(first.fully_overlaps(second) for first, second in combinations(boxes, 2))
    assert max(box.x1 for box in boxes) < user.commands.menu.bbox.x1


def test_saving_asks_before_it_replaces_and_reports_failures(tmp_path):
    user = User(GUN)
    file = tmp_path / "a.rle"
    user.type("w", str(file))
    later = user.press("n", "ctrl+s")
    assert "Replace it?" in user.notice
    assert load(file) == GUN
    user.press("y")
    assert load(file) == later
    user.type("w", str(tmp_path / "a.png"))
    with Image.open(tmp_path / "a.png") as picture:
        assert is_green(picture).any()
    user.type("w", str(tmp_path / "missing" / "a.mc"))
    assert "No such file" in user.notice


def test_a_name_that_starts_with_a_tilde_can_be_saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    User(GUN).type("w", "~old.rle")
    assert load(tmp_path / "~old.rle") == GUN


@not_on_windows("DISPLAY variable to take the screen away")
@pytest.mark.parametrize("backend", [{}, {"MPLBACKEND": "tkagg"}])
def test_with_no_display_the_command_points_to_image(command, backend):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "MPLBACKEND")
    done = command("view", env={k: v for k, v in os.environ.items() if k not in hidden} | backend)
    assert done.returncode == 1
    assert "no display" in done.stderr
    assert "hashlife image" in done.stderr.splitlines()[1]


def test_a_browser_gets_a_frame_only_when_it_asks_and_then_the_latest():
    canvas, sent = FigureCanvasWebAggCore(Figure(INCHES, 50)), []
    manager = FigureManagerWebAgg(canvas, 1)
    manager.web_sockets = [SimpleNamespace(send_json=sent.append, send_binary=sent.append)]
    canvas.new_timer = TimerBase
    user = User(GLIDER, canvas=canvas)
    canvas.handle_event({"type": "draw"})
    sent.clear()
    for _ in range(20):
        user.press("n")
    assert not any(isinstance(message, bytes) for message in sent)
    assert {"type": "draw"} in sent
    canvas.handle_event({"type": "draw"})
    (frame,) = (message for message in sent if isinstance(message, bytes))
    assert np.array_equal(Image.open(io.BytesIO(frame)).convert("RGB"), drawn(canvas.figure))
    assert green_points(user.screen.ax, grid(-5, -5, 15, 15)) == set(GLIDER.advance(20).cells())


NOTEBOOK = [
    """
%matplotlib inline
import asyncio, hashlife
try:
    hashlife.view()
except hashlife.HashLifeError as error:
    print(error)
""",
    """
%matplotlib widget
window = hashlife.view(hashlife.load("gosper-gun"))
""",
    """
canvas = window.figure.canvas  # these are the messages that a browser sends
canvas._handle_message(canvas, {"type": "key_press", "key": "kr"}, [])
async with asyncio.timeout(60):
    while window.pattern.generation < 5:
        await asyncio.sleep(0.01)
canvas._handle_message(canvas, {"type": "key_press", "key": "ks"}, [])
print(window.pattern == hashlife.load("gosper-gun").advance(window.pattern.generation))
""",
]


def test_it_runs_in_a_notebook_with_ipympl():
    require(find_spec("ipympl") and find_spec("nbclient"), "install the notebook extra")
    from nbclient import NotebookClient
    from nbformat import v4

    notebook = v4.new_notebook(cells=[v4.new_code_cell(source) for source in NOTEBOOK])
    inline, opened, ran = (cell.outputs for cell in NotebookClient(notebook).execute().cells)
    assert "%matplotlib widget" in inline[0].text
    # The figure, and the box for the clipboard.
    assert ["application/vnd.jupyter.widget-view+json" in out.data for out in opened] == [
        True,
        True,
    ]
    assert ran[0].text == "True\n"
