"""Rasters of huge patterns, animations, and the window's frame rate. Neither peer draws these."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager

import hashlife
from benchmarks.harness import GOLLY_PATTERNS, agree, best, fastest, print_table, run, timed

BREEDER = str(GOLLY_PATTERNS / "Life/Breeders/breeder.lif")
RASTERS = [
    ("Gosper gun at 10^30", "gosper-gun", 10**30),
    ("breeder at 10^9", BREEDER, 10**9),
    ("breeder at 10^30", BREEDER, 10**30),
]
WATCHED_SECONDS = 3


def raster(source: str, generations: int) -> tuple[float, list[int]]:
    """The first raster of a pattern, with no population counted beforehand."""
    pattern, draw = hashlife.load(source).advance(generations), hashlife.raster
    seconds, result = timed(lambda: draw(pattern, size=(1024, 1024)))
    agree("the raster's sum", sum(result.counts.ravel().tolist()), pattern.population)
    return seconds, list(result.counts.shape)


def animation(frames: int, *options: str) -> float:
    """The seconds that the whole command takes."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "hashlife", "animate", "gosper-gun", *options]
        return fastest(lambda: run([*command, "--frames", frames, "-o", f"{folder}/a.gif"])).seconds


def frame(source: str, generations: int, zoom_out: int, keys: str) -> tuple[float, None]:
    """The seconds for a frame of a running pattern in a real window. Each shows one generation."""
    from matplotlib import pyplot
    from matplotlib.backend_bases import KeyEvent

    with pyplot.ion():
        window = hashlife.view(hashlife.load(source).advance(generations))
    canvas, marks = window.figure.canvas, []
    for key in "-" * zoom_out + keys + "r":
        canvas.callbacks.process("key_press_event", KeyEvent("key_press_event", canvas, key))

    def mark() -> None:
        marks.append((time.perf_counter(), window.pattern.generation))
        if len(marks) > WATCHED_SECONDS:
            pyplot.close(window.figure)

    timer = canvas.new_timer(1000)
    timer.add_callback(mark)
    timer.start()
    pyplot.show(block=True)
    (began, first), (ended, last) = marks[0], marks[-1]
    return (ended - began) / (last - first), None


@contextmanager
def display() -> Iterator[str]:
    """The name of a virtual X display."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x960x24", "-dpi", "96", "-noreset"]
    command.append("-r")  # no key repeats, however long a busy machine holds it down
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


def main() -> None:
    def raster_row(label: str, source: str, generations: int) -> list[str]:
        measured = best(raster, source, generations)
        rows, columns = measured.answer
        return [label, f"{columns} x {rows}", f"{measured.seconds:.4f}"]

    print_table(
        "A raster of the whole pattern, within 1024 x 1024",
        ["pattern", "pixels", "seconds"],
        (raster_row(*case) for case in RASTERS),
    )

    def animation_row(*options: str) -> list[str]:
        few, many = animation(31, *options), animation(131, *options)
        return [" ".join(options), f"{few:.2f}", f"{(many - few) * 10:.1f}"]

    print_table(
        "`hashlife animate gosper-gun` to a GIF",
        ["options", "seconds for 31 frames", "ms for each further frame"],
        (
            animation_row("-g", *options)
            for options in (["130"], ["130", "--follow"], ["1e12", "--log"])
        ),
    )
    runs = [
        ("Gosper gun, close up", "gosper-gun", 0, 2, "t"),  # t turns Follow off
        ("the same, all selected", "gosper-gun", 0, 2, "ta"),
        ("the same, coloured by age", "gosper-gun", 0, 2, "tlll"),
        ("Gosper gun, followed", "gosper-gun", 0, 0, ""),
        ("glider, followed", "glider", 0, 0, ""),
        ("Gosper gun at 10^9, whole", "gosper-gun", 10**9, 0, ""),
        ("breeder at 4,000, whole", BREEDER, 4000, 0, ""),
    ]
    with display() as name:
        print_table(
            "The running window (Tk on Xvfb), which is held to 40 frames a second",
            ["pattern", "frames a second"],
            (
                [label, f"{1 / best(frame, *case, DISPLAY=name, MPLBACKEND='tkagg').seconds:.1f}"]
                for label, *case in runs
            ),
        )
