"""`hashlife view` for real: on a virtual X display, worked with xdotool, and looked at."""

import ctypes
import operator
import os
import re
import shutil
import signal
import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest
from PIL import ImageGrab

from benchmarks.pictures import display as virtual_display
from conftest import require
from hashlife import Pattern, catalogue, load, save, soup
from pictures import grid, is_floating, is_green, wait_for
from systems import skip_on_windows
from window_user import User

CLIENT_MESSAGE, CLOSE_ATOMS = 33, (b"WM_PROTOCOLS", b"WM_DELETE_WINDOW")
QUESTION, ANSWER = (255, 243, 196), (227, 239, 251)


@pytest.fixture(scope="module")
def display():
    skip_on_windows("X server; test_windows.py drives its window")
    present = shutil.which("Xvfb") and shutil.which("xdotool") and find_spec("_tkinter")
    require(present, "Xvfb, xdotool or tkinter is missing")
    with virtual_display() as name:
        yield name


@pytest.fixture
def start(display):
    opened = []

    def start(*arguments):
        opened.append(Desktop(display, arguments))
        opened[-1].wait_for_title("generation")
        wait_for(lambda: is_green(ImageGrab.grab(xdisplay=display)).any(), bool)  # it takes keys
        return opened[-1]

    yield start
    for desktop in opened:
        desktop.process.kill()
        desktop.process.communicate()


class Desktop:
    """With no window manager, the window lies at the screen's corner and keys go to the mouse."""

    def __init__(self, display, arguments):
        self.display = display
        self.environment = os.environ | {"DISPLAY": display, "MPLBACKEND": "tkagg"}
        # A twin of the window tells where its buttons lie.
        self.twin = User(load("glider"))
        wait_for(self.title, lambda title: not title)
        command = [sys.executable, "-m", "hashlife", "view", *map(str, arguments)]
        self.process = subprocess.Popen(
            command, env=self.environment, stderr=subprocess.PIPE, text=True
        )

    def xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(
            command, env=self.environment, capture_output=True, text=True, errors="replace"
        ).stdout

    def title(self):
        return self.xdotool(
            "search", "--onlyvisible", "--name", "hashlife", "getwindowname"
        ).strip()

    def wait_for_title(self, wanted):
        return wait_for(self.title, lambda title: re.search(wanted, title))

    def place(self, transform, point):
        x, y = transform.transform(point)
        return int(x), int(self.twin.canvas.figure.bbox.height - y)

    def cell(self, cell):
        return self.place(self.twin.screen.ax.transData, cell)

    def click(self, place):
        self.xdotool("mousemove", *place, "click", 1)

    def drag(self, start, end, button=1):
        press, release = ("mousedown", button), ("mouseup", button)
        self.xdotool("mousemove", *self.cell(start), *press, "mousemove", *self.cell(end), *release)

    def another_program(self, script):
        """Runs a Tk program on the same display, with its main window as `tk`."""
        start = "import tkinter; tk = tkinter.Tk(); tk.withdraw(); "
        command = [sys.executable, "-u", "-c", start + script]
        return subprocess.Popen(command, env=self.environment, stdout=subprocess.PIPE, text=True)

    def push(self, label):
        self.click(self.place(self.twin.panel.buttons[label].within, (0.5, 0.5)))

    def keys(self, *keys):
        self.xdotool("mousemove", *self.cell((0, 0)), "key", *keys)

    def wait_for_cells(self, cells):
        def look():
            green = is_green(ImageGrab.grab(xdisplay=self.display))
            return {cell for cell in grid(-9, -9, 20, 20) if green[self.cell(cell)[::-1]]}

        wait_for(look, set(cells).__eq__)

    def wait_for_notice(self, color):
        def look():
            return (np.asarray(ImageGrab.grab(xdisplay=self.display)) == color).all(axis=2).sum()

        wait_for(look, lambda pixels: pixels > 5000)

    def press_close_button(self):
        """Sends the ClientMessage that a window manager would, as there is none here."""
        x11, long = ctypes.CDLL("libX11.so.6"), ctypes.c_long
        x11.XOpenDisplay.restype = ctypes.c_void_p
        server = ctypes.c_void_p(x11.XOpenDisplay(self.display.encode()))
        window = int(self.xdotool("search", "--onlyvisible", "--name", "hashlife"))
        kind, request = (x11.XInternAtom(server, name, 0) for name in CLOSE_ATOMS)
        event = (long * 24)(CLIENT_MESSAGE, 0, 1, 0, window, kind, 32, request)
        x11.XSendEvent(server, long(window), 0, long(0), event)
        x11.XCloseDisplay(server)

    def end(self):
        return self.process.communicate(timeout=60)[1].strip(), self.process.returncode


def test_draw_a_blinker_then_step_run_stop_reset_and_clear(start):
    desktop = start("glider")
    desktop.wait_for_cells(load("glider").cells())
    desktop.push("Clear the grid")
    desktop.wait_for_cells([])
    phases = grid(3, -2, 3, 1), grid(4, -3, 1, 3)
    for cell in phases[0]:
        desktop.click(desktop.cell(cell))
    desktop.wait_for_cells(phases[0])
    desktop.push("Run a generation")
    desktop.wait_for_title("generation 1, population 3")
    desktop.wait_for_cells(phases[1])

    desktop.push("Run")
    desktop.wait_for_title(r"generation \d\d.*running")
    desktop.push("Stop")
    stopped = desktop.wait_for_title("step 1 - ")
    generation = int(re.search(r"generation ([\d,]+),", stopped)[1].replace(",", ""))
    desktop.wait_for_cells(phases[generation % 2])
    desktop.push("Step back")
    desktop.wait_for_title(f"generation {generation - 1:,}, population 3")
    desktop.wait_for_cells(phases[1 - generation % 2])

    desktop.push("Reset")
    desktop.wait_for_title("generation 0, population 3")
    desktop.wait_for_cells(phases[0])
    desktop.drag((0, 0), (-5, 4), button=3)
    desktop.wait_for_cells(grid(-2, 2, 3, 1))
    desktop.push("Clear the grid")
    desktop.wait_for_title("generation 0, population 0")
    desktop.wait_for_cells([])
    desktop.keys("q", "y")  # the blinker was never saved
    assert desktop.end() == ("", 0)


def test_editing_by_mouse_and_keys_and_the_clipboard_of_other_programs(start):
    desktop, glider = start("glider"), load("glider")
    desktop.wait_for_cells(glider.cells())
    desktop.drag((-6, -5), (-2, -5))
    desktop.wait_for_cells([*glider.cells(), *grid(-6, -5, 5, 1)])
    desktop.push("Select")
    desktop.drag((-6, -7), (-2, -3))
    desktop.keys("greater", "shift+Right")
    column = grid(-3, -7, 1, 5)
    desktop.wait_for_cells([*glider.cells(), *column])
    desktop.keys("ctrl+x")
    desktop.wait_for_cells(glider.cells())
    with desktop.another_program("print(tk.clipboard_get())") as reader:
        assert reader.stdout.read().split()[-1] == "o$o$o$o$o!"

    script = "tk.clipboard_clear(); tk.clipboard_append('2o$2o!'); tk.update(); print(); "
    with desktop.another_program(script + "tk.mainloop()") as writer:
        try:
            writer.stdout.readline()
            desktop.keys("ctrl+v")
            wait_for(lambda: is_floating(ImageGrab.grab(xdisplay=desktop.display)).any(), bool)
            desktop.click(desktop.cell((6, 6)))
            desktop.wait_for_cells([*glider.cells(), *grid(6, 6, 2, 2)])
        finally:
            writer.kill()
    desktop.keys("ctrl+z", "ctrl+z")
    desktop.wait_for_cells([*glider.cells(), *column])
    desktop.keys("ctrl+shift+z")
    desktop.wait_for_cells(glider.cells())
    desktop.keys("shift+Delete")
    desktop.wait_for_cells([])
    desktop.keys("b", *"B36", "slash", *"S23", "Return")
    desktop.wait_for_title(r"glider \(B36/S23\)")
    desktop.keys("o", *"acorn", "Return")
    desktop.wait_for_title("^acorn")
    desktop.keys("q", "y")
    assert desktop.end() == ("", 0)


def test_a_lesson_at_600_pixels_that_ends_with_the_close_button(start, tmp_path):
    desktop = start("glider")
    desktop.xdotool("search", "--onlyvisible", "--name", "hashlife", "windowsize", 600, 600)
    wait_for(
        lambda: is_green(ImageGrab.grab(xdisplay=desktop.display))[:, 600:].any(), operator.not_
    )
    desktop.twin = User(load("glider"), inches=(6, 6))
    desktop.wait_for_cells(load("glider").cells())
    desktop.keys("g", *"1000", "Return")
    desktop.wait_for_title("generation 1,000,")
    desktop.wait_for_cells(load("glider").cells())  # Follow has gone with it
    desktop.keys(*["bracketleft"] * 4)
    desktop.wait_for_title("1 generation a second")
    desktop.click(desktop.cell((-4, -4)))
    desktop.push("What is this?")
    desktop.wait_for_notice(ANSWER)

    desktop.press_close_button()
    desktop.wait_for_notice(QUESTION)
    desktop.keys("w", "x", "ctrl+a")
    desktop.xdotool("type", tmp_path / "lesson.rle")
    desktop.keys("ctrl+s")
    desktop.press_close_button()
    assert desktop.end() == ("", 0)
    assert load(tmp_path / "lesson.rle") == load("glider").advance(1000) | Pattern([(246, 246)])


def test_it_opens_on_a_soup_and_takes_a_typed_generation(start):
    desktop = start()
    desktop.wait_for_title(r"^soup - generation 0, population 1,\d\d\d")
    desktop.keys("p", "Down", "Return")
    desktop.wait_for_title(f"^{catalogue()[1]} ")
    desktop.keys("o", *"gosper", "minus", *"gun", "Return")
    desktop.wait_for_title("^gosper-gun")
    desktop.keys("g", "1", "e", "9", "Return")
    desktop.wait_for_title("generation 1,000,000,000, population 166,666,713")


def test_it_answers_during_an_endless_jump_which_stop_or_ctrl_c_ends(start, tmp_path):
    save(soup(64, 64, seed=1, rule="B34/S34"), tmp_path / "endless.rle")
    desktop = start(tmp_path / "endless.rle", "--threads", 1, "--memory", "200MB")
    desktop.keys("g", "1", "e", "9", "Return")
    desktop.wait_for_title("busy")
    desktop.keys("bracketright")
    desktop.wait_for_title("step 2, busy")
    desktop.push("Stop")
    desktop.wait_for_title("generation 0, .* step 2 - ")
    desktop.keys("g", "1", "e", "9", "Return")
    desktop.wait_for_title("busy")
    desktop.process.send_signal(signal.SIGINT)
    assert desktop.end() == ("hashlife: interrupted", 130)
