"""Makes the pictures in this folder: python docs/gallery/make.py"""

from pathlib import Path

from matplotlib import pyplot

import hashlife
from hashlife.viewer.window.screen import INCHES
from hashlife.viewer.window.window import Window

FOLDER = Path(__file__).parent


def save(figure: pyplot.Figure, name: str) -> None:
    figure.savefig(FOLDER / name, dpi=150, bbox_inches="tight", pad_inches=0.15)


def breeder() -> None:
    """One pattern at four scales. Red marks where the next panel lies."""
    pattern = hashlife.load("breeder").advance(10**9)
    head = pattern.box.right
    panels = {
        "The whole": (-2 * 10**7, -26 * 10**7, 54 * 10**7, 27 * 10**7),
        "Its eastern tip": (head - 2100, -660, 2200, 1100),
        "The puffers that build guns": (head - 900, -60, 920, 460),
        "The newest guns and their gliders": (head - 888, 138, 104, 52),
    }
    figure, grid = pyplot.subplots(2, 2, figsize=(12, 7.1), layout="constrained")
    for ax, (title, region) in zip(grid.flat, panels.items(), strict=True):
        hashlife.plot(pattern, region, ax=ax, title=title)
    for ax, (x, y, width, height) in zip(grid.flat, list(panels.values())[1:], strict=False):
        if ax is grid[0, 0]:
            ax.plot(x, y, "o", markersize=11, fillstyle="none", color="crimson")
        else:
            ax.add_patch(pyplot.Rectangle((x, y), width, height, fill=False, color="crimson"))
    figure.suptitle(f"Gosper's breeder at generation 10⁹: {pattern.population:,} live cells")
    save(figure, "breeder.png")


def gun() -> None:
    pattern = hashlife.load("gosper-gun").advance(10**30)
    figure, (home, far) = pyplot.subplots(1, 2, figsize=(10, 4.3), layout="constrained")
    hashlife.plot(pattern, (-3, -3, 60, 45), ax=home, title="At home")
    hashlife.plot(
        pattern, (10**29, 10**29 - 10, 60, 45), ax=far, title="10²⁹ cells down the stream"
    )
    figure.suptitle("The Gosper gun at generation 10³⁰")
    save(figure, "gun.png")


def window() -> None:
    figure = pyplot.figure(figsize=INCHES, dpi=100)
    Window(figure, hashlife.load("gosper-gun").advance(210))
    figure.savefig(FOLDER / "window.png")


def zoom() -> None:
    pattern = hashlife.load("gosper-gun")
    zooming = [round(60 * 1.12**frame) for frame in range(50)]
    leaping = [int(zooming[-1] * (10**12 / zooming[-1]) ** (frame / 25)) for frame in range(1, 25)]
    generations = [*range(0, 60, 2), *zooming, *leaping, *[10**12] * 15]
    hashlife.animate(pattern, generations, follow=True, progress=True).save(FOLDER / "zoom.gif")


if __name__ == "__main__":
    for make in breeder, gun, zoom, window:
        make()
