"""Makes the pictures in this folder: python docs/gallery/make.py"""

import io
import shutil
from pathlib import Path

from matplotlib import pyplot
from PIL import Image, ImageOps
from playwright.sync_api import sync_playwright

import hashlife
from hashlife.viewer.window.layout import INCHES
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


def strips() -> None:
    """The five patterns of the first tour, one above another."""
    generations = {
        "glider": range(5),
        "pulsar": range(4),
        "tetromino": [0, 2, 4, 6, 8, 9],
        "diehard": [0, 30, 60, 90, 120, 130],
        "gosper-gun": [0, 30, 60],
    }
    rows = []
    for name, chosen in generations.items():
        hashlife.strip(hashlife.load(name), chosen).savefig(png := io.BytesIO())
        rows.append(Image.open(png))
    picture, top = Image.new("RGB", (800, sum(row.height for row in rows)), "white"), 0
    for row in rows:
        picture.paste(row, ((picture.width - row.width) // 2, top))
        top += row.height
    picture.save(FOLDER / "strips.png", optimize=True)


def wiki() -> None:
    looks = {"color": "black", "background": "white"}
    ax = hashlife.plot(
        hashlife.load("loafer"), bare=True, grid=True, margin=1, cell_size=16, **looks
    )
    ax.figure.savefig(FOLDER / "wiki.png")


def thin() -> None:
    gun = hashlife.load("gosper-gun")
    guns = gun.advance(10**6) | hashlife.load("p46-gun").shift(120, 0).advance(6 * 10**5)
    guns |= hashlife.load("p22-gun").shift(-90, 0).advance(8 * 10**5)
    figure, (plain, turned) = pyplot.subplots(1, 2, figsize=(10, 4.3), layout="constrained")
    hashlife.plot(guns, ax=plain, title="Three guns")
    hashlife.plot(
        guns, ax=turned, title='With rotate=45 and aspect="auto"', rotate=45, aspect="auto"
    )
    save(figure, "thin.png")


def colours() -> None:
    gun = hashlife.load("gosper-gun")
    guns = gun.shift(8, 6) | gun.transform("flip_x").shift(-8, 6)
    guns |= guns.transform("flip_y")
    guns |= hashlife.load("p44-mwss-gun").transform("flip_y").shift(-20, 62)
    panels = {
        "object": (
            "The ash of a soup",
            hashlife.soup(80, 64, seed=3).advance(3000),
            (0, 0, 80, 64),
        ),
        "heading": ("Five guns", guns.advance(300), (-115, -75, 230, 184)),
        "age": (
            "A soup that is settling",
            hashlife.soup(80, 64, seed=3).advance(300),
            (0, 0, 80, 64),
        ),
        "history": (
            "The R-pentomino",
            hashlife.load("r-pentomino").advance(400),
            (-70, -56, 140, 112),
        ),
    }
    figure, grid = pyplot.subplots(2, 2, figsize=(12.5, 8), layout="constrained")
    for ax, (color_by, (title, pattern, region)) in zip(grid.flat, panels.items(), strict=True):
        hashlife.plot(pattern, region, ax=ax, color_by=color_by, title=f"{title}, by {color_by}")
    save(figure, "colours.png")


def rules() -> None:
    loops = hashlife.loads(
        "x = 30, y = 17, rule = WireWorld\n"
        ".BA3C$C5.15C$.5C15.C$20.4C$20.C2.7C$20.4C$.BA6C12.C$C8.12C$.8C!"
    )
    torus = hashlife.soup(60, 44, seed=2).shift(-30, -22).replace(rule="B3/S23:T60,44")
    patterns = {
        "WireWorld: two clocks and a gate": loops.advance(34),
        "Star Wars, of four states": hashlife.soup(24, 24, seed=4, rule="345/2/4").advance(30),
        "Life on a torus": torus.advance(100),
    }
    figure, panels = pyplot.subplots(1, 3, figsize=(12.5, 3.9), layout="constrained")
    for ax, (title, pattern) in zip(panels, patterns.items(), strict=True):
        hashlife.plot(pattern, ax=ax, title=title)
    save(figure, "rules.png")


def quadtree() -> None:
    figure, (left, right) = pyplot.subplots(1, 2, figsize=(11, 6), layout="constrained")
    order = hashlife.load("breeder").advance(4096)
    hashlife.plot(
        order, (1040, -340, 256, 256), ax=left, quadtree=True, title="A breeder's gliders"
    )
    chaos = hashlife.soup(256, 256, seed=1).advance(100)
    hashlife.plot(chaos, (0, 0, 256, 256), ax=right, quadtree=True, title="A young soup")
    save(figure, "quadtree.png")


def window() -> None:
    figure = pyplot.figure(figsize=INCHES, dpi=100)
    window = Window(figure, hashlife.load("gosper-gun").advance(210))
    commands = window._commands
    commands.editor.select(hashlife.Box(-1, -1, 38, 10))
    commands.describe()
    while commands.jobs:
        commands.jobs[0].join()
        window._show()
    commands.fit()
    window._show()
    figure.savefig(FOLDER / "window.png")


def page() -> None:
    """The sample page, and a picture of it on a desktop and on a phone. This needs Chromium."""
    path = FOLDER / "breeder.html"
    generations = [10**18, 0, *(10**power for power in (3, 4, 5, 6, 9, 12))]
    hashlife.save_page(hashlife.load("breeder"), path, generations=generations)
    screens = [
        (0, 900, "light", f"x={5 * 10**17 + 50}&y=60&zoom=0.9"),
        (924, 340, "dark", "x=2e17&y=-1e17&zoom=-2.6"),
    ]
    picture = Image.new("RGBA", (1266, 562))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for left, width, theme, view in screens:
            tab = browser.new_page(viewport={"width": width, "height": 560}, color_scheme=theme)
            tab.goto(f"{path.resolve().as_uri()}#{view}")
            if theme == "dark":
                tab.click("#understood")  # the desktop shows the introduction already
                tab.mouse.move(0, 0)
            tab.wait_for_url("**generation=*")
            screen = Image.open(io.BytesIO(tab.screenshot()))
            picture.paste(ImageOps.expand(screen, 1, "grey"), (left, 0))
    picture.save(FOLDER / "page.png", optimize=True)


def metapixels() -> None:
    """It needs the two OTCA tiles, from the folder of samples beside the repository."""
    large = FOLDER.parents[2] / "shared/large"
    off, on = (hashlife.load(large / f"otca_{state}.mc.gz") for state in (0, 1))
    meta = hashlife.metafy(hashlife.load("glider"), off, on, margin=2)
    figure, (*wholes, close) = pyplot.subplots(1, 3, figsize=(12, 4), layout="constrained")
    for ax, generation in zip(wholes, (35_328, 5 * 35_328), strict=True):
        later, title = meta.advance(generation), f"Generation {generation:,}"
        hashlife.plot(later, (-3072, -3071, 12288, 12288), ax=ax, title=title)
    hashlife.plot(later, (4840, 4840, 560, 560), ax=close, title="Where four tiles meet")
    save(figure, "metapixels.png")


def zoom() -> None:
    pattern = hashlife.load("gosper-gun")
    zooming = [round(60 * 1.12**frame) for frame in range(50)]
    leaping = [int(zooming[-1] * (10**12 / zooming[-1]) ** (frame / 25)) for frame in range(1, 25)]
    generations = [*range(0, 60, 2), *zooming, *leaping, *[10**12] * 15]
    hashlife.animate(pattern, generations, follow=True, progress=True).save(FOLDER / "zoom.gif")


if __name__ == "__main__":
    for make in (
        breeder,
        gun,
        strips,
        wiki,
        thin,
        colours,
        rules,
        quadtree,
        metapixels,
        zoom,
        window,
        page,
    ):
        make()
