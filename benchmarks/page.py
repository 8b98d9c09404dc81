"""The size of a saved page, and how long it takes to redraw in Chromium, without a GPU."""

import shutil
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

import hashlife
from benchmarks.harness import REPEATS, print_table, timed

# Times the page's own work for a frame, until the canvas has its last pixel.
STOPWATCH = """
const request = requestAnimationFrame;
window.requestAnimationFrame = (draw) => request((now) => {
  const start = performance.now();
  draw(now);
  const canvas = document.getElementById("cells");
  canvas.getContext("2d").getImageData(0, 0, 1, 1);
  window.onRedraw?.(performance.now() - start);
});
"""
PRESS = """(key) => new Promise((resolve) => {
  window.onRedraw = resolve;
  dispatchEvent(new KeyboardEvent("keydown", { key }));
})"""
SCREENS = {"desktop, 1920 x 1080": (1920, 1080, 1), "phone, 390 x 844 at 3x": (390, 844, 3)}
DOUBLINGS = 52  # from the whole breeder at 10^18 down to its cells


def redraws(browser: Browser, page: Path, width: int, height: int, ratio: int) -> list[float]:
    """The milliseconds for each frame of a zoom from the whole pattern to its cells."""
    with browser.new_context(
        viewport={"width": width, "height": height}, device_scale_factor=ratio
    ) as context:
        context.add_init_script(STOPWATCH)
        tab = context.new_page()
        tab.goto(page.as_uri())
        tab.wait_for_url(lambda url: "#" in url)
        return [tab.evaluate(PRESS, key) for key in ["ArrowLeft", *"+" * DOUBLINGS]]


def main() -> None:
    breeder, save = hashlife.load("breeder"), hashlife.save_page
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        page = Path(folder, "breeder.html")
        seconds, _ = timed(lambda: save(breeder, page, generations=[10**18, 0]))
        print_table(
            "A page of the breeder at 0 and 10^18, which must be under 2 MB",
            ["page", "kB", "seconds to save"],
            [["breeder", f"{page.stat().st_size / 1024:.0f}", f"{seconds:.2f}"]],
        )
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu"]
        )

        def rows() -> Iterator[list[str]]:
            for label, screen in SCREENS.items():
                sweeps = [redraws(browser, page, *screen) for _ in range(REPEATS)]
                times = [min(frame) for frame in zip(*sweeps, strict=True)]
                yield [
                    label,
                    *(f"{t:.1f}" for t in (times[0], statistics.median(times), max(times))),
                ]

        print_table(
            "Milliseconds to redraw it at 10^18, at each zoom down to cells; the target is 50",
            ["screen", "the whole", "median", "slowest"],
            rows(),
        )
