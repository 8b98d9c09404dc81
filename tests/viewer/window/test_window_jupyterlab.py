"""Pictures and the window under `%matplotlib widget`: a real JupyterLab, in a real browser."""

import io
import json
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import nbformat
import numpy as np
import pytest
from PIL import Image

import hashlife
from conftest import require
from pictures import grid, is_floating, is_green, wait_for
from window_user import User

CELLS = [
    "%matplotlib widget\nimport hashlife\nglider, windows = hashlife.load('glider'), []",
    "windows.append(hashlife.view(glider))",
    "print([window._commands.session.running for window in windows], *windows[0].pattern.cells())",
    "hashlife.animate(glider, 2)",
    "ax = hashlife.plot(glider.shift(0, -10**9))",
    "from matplotlib import pyplot\npyplot.plot([0, 1])\nprint(pyplot.gcf() is windows[0].figure)",
]
SET_UP, VIEW, REPORT, ANIMATE, PLOT, CURVE = range(len(CELLS))
READ_CLIPBOARD = "navigator.clipboard.readText()"


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """Of a notebook with those cells, on a server that knows nothing of the user's own settings."""
    require(find_spec("jupyterlab") and find_spec("ipympl"), "install the test extra")
    folder = tmp_path_factory.mktemp("lab")
    kernel = {"name": "python3", "display_name": "Python 3"}
    cells = [nbformat.v4.new_code_cell(source) for source in CELLS]
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
    nbformat.write(notebook, folder / "a.ipynb")
    preferences = folder / "settings/lab/user-settings/@jupyterlab/apputils-extension"
    preferences.mkdir(parents=True)
    (preferences / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
    settings = "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"
    environment = os.environ | dict.fromkeys(settings, str(folder / "settings"))
    environment["PYTHONPATH"] = str(Path(hashlife.__file__).parents[1])
    environment["TMPDIR"] = str(folder)
    environment.pop("MPLBACKEND", None)
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        "--expose-app-in-browser",
        "--LabApp.extension_manager=readonly",  # these three keep it off the network
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=folder, env=environment) as server:
        try:
            file = folder / "settings" / f"jpserver-{server.pid}.json"
            wait_for(lambda: file.exists() and file.read_text().rstrip().endswith("}"), bool)
            about = json.loads(file.read_text())
            yield f"http://127.0.0.1:{about['port']}/lab/tree/a.ipynb?token={about['token']}"
        finally:
            server.terminate()


class Lab:
    def __init__(self, tab):
        self.tab, self.twin = tab, User(hashlife.load("glider"), dpi=80)
        self.wait_until_idle()

    def wait_until_idle(self):
        self.tab.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"
        )

    def cell(self, index):
        return self.tab.locator(f".jp-Cell[data-windowed-list-index='{index}']")

    def show(self, index):
        self.tab.evaluate(
            "i => jupyterapp.shell.currentWidget.content.scrollToItem(i, 'start')", index
        )

    def run(self, index):
        self.tab.evaluate(
            """async (index) => {
                const notebook = jupyterapp.shell.currentWidget.content;
                notebook.activeCellIndex = index;
                await notebook.scrollToItem(index, "start");
                await jupyterapp.commands.execute("notebook:run-cell");
            }""",
            index,
        )
        return self.cell(index)

    def canvas(self, index=VIEW):
        canvas = self.cell(index).locator("canvas").first
        canvas.scroll_into_view_if_needed()
        return canvas

    def places(self, transform, points):
        """Where points in the twin of the window lie on the page."""
        box, figure = self.canvas().bounding_box(), self.twin.canvas.figure
        return [
            (int(box["x"] + x * box["width"]), int(box["y"] + (1 - y) * box["height"]))
            for x, y in figure.transFigure.inverted().transform(transform.transform(points))
        ]

    def push(self, label):
        self.tab.mouse.click(*self.places(self.twin.panel.buttons[label].within, [(0.5, 0.5)])[0])

    def picture(self):
        return Image.open(io.BytesIO(self.tab.screenshot())).convert("RGB")

    def report(self):
        return self.run(REPORT).locator(".jp-OutputArea-output").inner_text().strip()

    def wait_for_cells(self, cells, is_shown=is_green):
        near = grid(-6, -6, 13, 13)
        places = self.places(self.twin.screen.ax.transData, near)

        def look():
            shown = is_shown(self.picture())
            return {cell for cell, (x, y) in zip(near, places, strict=True) if shown[y, x]}

        wait_for(look, set(cells).__eq__)


@pytest.fixture
def lab(chromium, address, open_tab):  # the browser comes first: without one, no server need start
    lab = Lab(open_tab(address, 1280, 800, permissions=["clipboard-read", "clipboard-write"]))
    lab.run(SET_UP)
    return lab


def test_a_session_with_the_window_an_animation_and_a_plot(lab):
    """One test, as JupyterLab takes seconds to start."""
    check_that_the_window_fits_and_is_edited(lab)
    check_that_a_later_plot_gets_a_figure_of_its_own(lab)
    check_that_a_reload_leaves_the_clipboard_alone(lab)
    check_that_running_again_or_closing_ends_a_window(lab)
    check_that_an_animation_shows_once(lab)
    check_that_the_toolbar_covers_no_tick(lab)


def check_that_the_window_fits_and_is_edited(lab):
    tab, glider = lab.tab, set(hashlife.load("glider").cells())
    output = lab.run(VIEW).locator(".jp-OutputArea-output").first
    lab.wait_for_cells(glider)
    window, room = lab.canvas().bounding_box(), output.bounding_box()
    assert window["x"] + window["width"] <= room["x"] + room["width"] < 1280

    start, end = lab.places(lab.twin.screen.ax.transData, [(-5, -4), (-3, -4)])
    tab.mouse.move(*start)
    tab.mouse.down()
    tab.mouse.move(*end)
    tab.mouse.up()
    lab.wait_for_cells(glider | set(grid(-5, -4, 3, 1)))
    lab.push("Select all")
    tab.keyboard.press("Control+x")
    lab.wait_for_cells([])
    wait_for(
        lambda: tab.evaluate(READ_CLIPBOARD),
        lambda text: text.endswith("3o4$6bo$7bo$5b3o!\n"),
    )

    tab.evaluate("navigator.clipboard.writeText('3o!')")
    tab.keyboard.press("k")
    tab.keyboard.press("Control+v")
    lab.wait_for_cells(grid(0, 1, 3, 1), is_floating)
    tab.mouse.click(*start)
    tab.keyboard.press("k")
    lab.push("Run a generation")
    lab.wait_for_cells(grid(-4, -5, 1, 3))
    assert lab.report() == "[False] (-4, -5) (-4, -4) (-4, -3)"


def check_that_a_later_plot_gets_a_figure_of_its_own(lab):
    cell = lab.run(CURVE)
    assert cell.locator(".jp-RenderedText").first.inner_text().strip() == "False"
    lab.canvas(CURVE)


def check_that_a_reload_leaves_the_clipboard_alone(lab):
    tab = lab.tab
    lab.show(VIEW)
    lab.push("Select all")
    tab.keyboard.press("Control+c")
    wait_for(lambda: tab.evaluate(READ_CLIPBOARD), lambda text: text.endswith("o$o$o!\n"))
    tab.keyboard.press("k")
    tab.evaluate("navigator.clipboard.writeText('something else')")
    lab.report()  # by its end the kernel has heard that the copy is done
    tab.evaluate("jupyterapp.commands.execute('docmanager:save')")
    tab.reload()
    lab.wait_until_idle()
    lab.show(VIEW)
    lab.push("Run a generation")
    lab.wait_for_cells(grid(-5, -4, 3, 1))
    assert tab.evaluate(READ_CLIPBOARD) == "something else"


def check_that_running_again_or_closing_ends_a_window(lab):
    lab.push("Run")
    wait_for(lab.report, lambda text: text.startswith("[True]"))
    cell = lab.run(VIEW)
    assert "unsaved edits, which are kept in" in cell.inner_text()
    assert lab.report().startswith("[False, False]")
    lab.wait_for_cells(hashlife.load("glider").cells())
    lab.push("Fit the pattern")
    lab.tab.keyboard.press("q")
    still = Image.open(io.BytesIO(cell.locator(".jp-RenderedImage img").screenshot()))
    assert np.mean(np.asarray(still.convert("L")) < 170) < 0.01  # all is pale but a few words
    assert cell.locator("canvas").count() == 0


def check_that_an_animation_shows_once(lab):
    outputs = lab.run(ANIMATE).locator(".jp-OutputArea-output")
    outputs.locator("img[src^='data:image/gif']").wait_for()
    assert outputs.count() == 1


def check_that_the_toolbar_covers_no_tick(lab):
    cell = lab.run(PLOT)
    lab.canvas(PLOT).hover(force=True)
    toolbar = cell.locator(".jupyter-matplotlib-toolbar").bounding_box()
    figure = lab.canvas(PLOT).bounding_box()
    assert toolbar["y"] + toolbar["height"] < figure["y"] + 12  # the figure's margin is 10 pixels
