"""Someone who has a saved page open, and knows only what it shows and what its address says."""

import base64
import io
import json
import time
from urllib.parse import parse_qsl

import numpy as np
from PIL import Image

import hashlife
from hashlife import Box

PAINTED = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


class Reader:
    """Its tab is Playwright's page, or the `Tab` of firefox.py."""

    def __init__(self, tab):
        self.tab = tab
        self.wait_until("document.getElementById('status').hidden")

    def wait_until(self, condition):
        deadline = time.monotonic() + 120  # only a hang should fail, never a busy machine
        while not self.tab.evaluate(f"{PAINTED}.then(() => Boolean({condition}))"):
            assert time.monotonic() < deadline, f"still waiting for {condition}"

    def of(self, id, expression):
        """Some property of an element, once the page has been painted."""
        return self.tab.evaluate(
            f"{PAINTED}.then(() => document.getElementById('{id}').{expression})"
        )

    def text(self, id):
        return self.of(id, "textContent")

    def box(self, id):
        return self.of(id, "getBoundingClientRect().toJSON()")

    def is_shown(self, id):
        return self.box(id)["height"] > 0

    def click(self, id):
        box = self.box(id)
        assert box["height"], f"{id} is hidden"
        self.tab.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def fill(self, id, text):
        self.tab.evaluate(f"document.getElementById('{id}').value = {json.dumps(str(text))}")

    def choose_speed(self, label):
        self.of(
            "speed", f"selectedIndex = [...speed.options].findIndex((o) => o.text == '{label}')"
        )
        self.of("speed", "dispatchEvent(new Event('change'))")

    def jump(self, generation):
        """Asks for a generation, and doesn't wait for it."""
        self.press("j")
        self.fill("wanted", generation)
        self.press("Enter")

    def settle(self):
        """Waits until the generation that was asked for is on show, or the page has given up."""
        self.wait_until("!document.querySelector('main[aria-busy=true]')")

    def file(self):
        """The text that Copy gives."""
        self.press("d")
        self.wait_until("!document.getElementById('export-ready').hidden")
        self.click("copy")
        self.wait_until("document.getElementById('copy').textContent == 'Copied'")
        self.press("Escape")
        return self.tab.evaluate("navigator.clipboard.readText()")

    def check_file(self, expected):
        """Asserts that what it copies reopens as this pattern, and returns the text."""
        text = self.file()
        pattern = hashlife.loads(text, marks=True)
        assert (pattern.generation, pattern.rule) == (expected.generation, expected.rule)
        assert pattern == expected
        return text

    def press(self, *keys):
        for key in keys:
            self.tab.keyboard.press(key)

    def pixels(self):
        """The canvas, as [row, column, channel]."""
        url = self.tab.evaluate(f"{PAINTED}.then(() => cells.toDataURL())")
        image = Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2])))
        return np.asarray(image.convert("RGB"), int)

    def background(self):
        color = self.tab.evaluate("getComputedStyle(cells).backgroundColor")
        return [int(channel) for channel in color[4:-1].split(",")]

    def inked(self):
        return (self.pixels() != self.background()).any(axis=2)

    def on_screen(self, dx=0, dy=0):
        """The window's coordinates of a place so many pixels from the middle of the canvas."""
        box = self.box("cells")
        return box["x"] + box["width"] / 2 + dx, box["y"] + box["height"] / 2 + dy

    def address(self):
        """The fields of the address, once the page has had time to write them."""
        self.tab.evaluate(f"{PAINTED}.then(() => new Promise((done) => setTimeout(done, 351)))")
        return dict(parse_qsl(self.tab.evaluate("location.hash.slice(1)")))

    def view(self):
        """The x and y in the middle, and the zoom."""
        fields = self.address()
        return int(fields["x"]), int(fields["y"]), float(fields["zoom"])

    def follow(self, fields):
        """Follows a link within the page."""
        self.tab.evaluate(
            f"""new Promise((done) => {{
                history.replaceState(null, "", "#");
                addEventListener("hashchange", () => done(), {{ once: true }});
                location.hash = {json.dumps(fields)};
            }})"""
        )

    def look_at(self, x, y, zoom):
        """Follows a link to a view, in which a pixel is 2^zoom cells wide."""
        self.follow(f"x={x}&y={y}&zoom={zoom}")

    def cell_colors(self, x, y):
        """The region round the cell in the middle, and its cells' colours, at 8 pixels a cell."""
        pixels = self.pixels()
        rows, columns = (side // 2 for side in pixels.shape[:2])
        colors = pixels[rows % 8 :: 8, columns % 8 :: 8]
        return Box(x - columns // 8, y - rows // 8, *colors.shape[1::-1]), colors

    def check_cells(self, pattern, x, y):
        """Asserts that it shows just the cells that `raster` finds there, and at least one."""
        region, colors = self.cell_colors(x, y)
        counts = hashlife.raster(pattern, region, size=region[2:]).counts
        assert counts.any()
        np.testing.assert_array_equal((colors != self.background()).any(axis=2), counts == 1)

    def check_blocks(self, pattern, level):
        """Shows the middle of a pattern at 2^level cells a pixel, and compares it with `raster`.

        It returns the pixels and the counts.
        """
        box, tree = pattern.box, pattern._tree
        x, y = box.x + box.width // 2, box.y + box.height // 2
        x, y = x - (x - tree.x) % 2**level, y - (y - tree.y) % 2**level  # blocks are nodes
        self.look_at(x, y, level)
        pixels = self.pixels()
        rows, columns = pixels.shape[:2]
        assert rows % 2 == columns % 2 == 0, "the middle must lie between pixels"
        corner = x - (columns // 2 << level), y - (rows // 2 << level)
        region = Box(*corner, columns << level, rows << level)
        counts = hashlife.raster(pattern, region, size=(columns, rows)).counts
        live, inked = counts != 0, (pixels != self.background()).any(axis=2)
        assert live.any()
        assert inked[live].all()
        # What is thin is drawn bolder, by up to three pixels.
        near = np.lib.stride_tricks.sliding_window_view(np.pad(live, 3), (7, 7)).any(axis=(2, 3))
        assert not (inked & ~near)[3:-3, 3:-3].any()
        return pixels, counts
