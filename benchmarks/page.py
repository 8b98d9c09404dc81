"""A saved page's size, and how fast it redraws, jumps and plays in Chromium, without a GPU."""

import shutil
import statistics
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

import hashlife
from benchmarks.harness import REPEATS, agree, print_table, timed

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
# The seconds from asking for a generation until it has been drawn.
JUMP = """(target) => new Promise((resolve) => {
  const start = performance.now();
  window.onRedraw = () => {
    if (!document.querySelector("[aria-busy=true]")) resolve((performance.now() - start) / 1000);
  };
  document.getElementById("wanted").value = target;
  document.getElementById("when").requestSubmit();
})"""
# How many different generations are drawn in each second of play.
PLAY = """async (seconds) => {
  const drawn = new Set();
  window.onRedraw = () => drawn.add(document.getElementById("generation").textContent);
  document.getElementById("play").click();
  await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
  return drawn.size / seconds;
}"""
SCREENS = {"desktop, 1920 x 1080": (1920, 1080, 1), "phone, 390 x 844 at 3x": (390, 844, 3)}
DOUBLINGS = 52  # from the whole breeder at 10^18 down to its cells
PLAY_SECONDS = 2

Screen = tuple[int, int, int]  # the width, the height, and device pixels to a CSS pixel


@contextmanager
def opened(browser: Browser, page: Path, screen: Screen) -> Iterator[Page]:
    width, height, ratio = screen
    with browser.new_context(
        viewport={"width": width, "height": height}, device_scale_factor=ratio
    ) as context:
        context.add_init_script(STOPWATCH)
        tab = context.new_page()
        tab.goto(page.as_uri())
        tab.wait_for_url(lambda url: "#generation" in url)
        yield tab


def redraws(browser: Browser, page: Path, screen: Screen) -> list[float]:
    """The milliseconds for each frame of a zoom from the whole pattern to its cells."""
    with opened(browser, page, screen) as tab:
        return [tab.evaluate(PRESS, key) for key in ["ArrowLeft", *"+" * DOUBLINGS]]


def running(browser: Browser, page: Path, name: str) -> list[str]:
    """A row of the table: the seconds to jump to 10^18, and frames a second before and after."""
    pattern, desktop = hashlife.load(name), next(iter(SCREENS.values()))
    hashlife.save_page(pattern, page)
    with opened(browser, page, desktop) as tab:
        frames_at_first = tab.evaluate(PLAY, PLAY_SECONDS)
    seconds = []
    for _ in range(REPEATS):
        with opened(browser, page, desktop) as tab:
            seconds.append(tab.evaluate(JUMP, "1e18"))
            tab.keyboard.press("?")
            agree(
                name,
                tab.text_content("#exact-population"),
                f"{pattern.advance(10**18).population:,}",
            )
            tab.keyboard.press("Escape")
            frames_later = tab.evaluate(PLAY, PLAY_SECONDS)
    return [name, f"{min(seconds):.2f}", f"{frames_at_first:.0f}", f"{frames_later:.0f}"]


def main() -> None:
    breeder, save = hashlife.load("breeder"), hashlife.save_page
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        page = Path(folder, "breeder.html")
        seconds, _ = timed(lambda: save(breeder, page, generations=[10**18, 0]))
        print_table(
            "A page of the breeder at 0 and 10^18",
            ["page", "kB", "seconds to save"],
            [["breeder", f"{page.stat().st_size / 1024:.0f}", f"{seconds:.2f}"]],
        )
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu"]
        )

        def rows() -> Iterator[list[str]]:
            for label, screen in SCREENS.items():
                sweeps = [redraws(browser, page, screen) for _ in range(REPEATS)]
                times = [min(frame) for frame in zip(*sweeps, strict=True)]
                yield [
                    label,
                    *(f"{t:.1f}" for t in (times[0], statistics.median(times), max(times))),
                ]

        print_table(
            "Milliseconds to redraw it at 10^18, at each zoom down to cells",
            ["screen", "the whole", "median", "slowest"],
            rows(),
        )
        print_table(
            "Running in the page, at 1920 x 1080",
            ["pattern", "seconds from 0 to 10^18", "frames a second, from 0", "from 10^18"],
            (running(browser, page, name) for name in ("gosper-gun", "breeder")),
        )
