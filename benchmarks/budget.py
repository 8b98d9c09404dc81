"""The suite in a quarter of the memory that each pattern takes when it has all it wants."""

from collections.abc import Iterator
from statistics import geometric_mean
from typing import Any

from benchmarks import jumps, suite
from benchmarks.harness import agree, best, print_table, timed

MIN_MEGABYTES = 16
PATIENCE = 3  # Golly is stopped when it has taken this many times as long as we did


def _idle() -> tuple[float, Any]:
    import hashlife

    return timed(lambda: hashlife.load("block").population)


def _rows() -> Iterator[list[str]]:
    idle = best(_idle).megabytes
    slowdowns = []
    with jumps.plain_files(suite.CASES) as files:
        for case, path in files:
            free = jumps.ours(path, case.generations)
            megabytes = max(MIN_MEGABYTES, round(free.megabytes / 4))
            tight = jumps.ours(path, case.generations, memory=megabytes << 20)
            agree(case.name, case.population, free.answer, tight.answer)
            slowdowns.append(tight.seconds / free.seconds)
            timeout = round(PATIENCE * tight.seconds + 1)
            try:
                run = jumps.golly(path, case.generations, megabytes=megabytes, timeout=timeout)
                golly = f"{run.seconds:.2f}"
            except TimeoutError:
                golly = f"over {timeout}"
            yield [
                case.name,
                f"{free.megabytes:.0f}",
                str(megabytes),
                f"{tight.megabytes - idle:.1f}",
                f"{free.seconds:.2f}",
                f"{tight.seconds:.2f} ({slowdowns[-1]:.1f}x)",
                golly,
            ]
    yield ["geometric mean", "", "", "", "", f"**{geometric_mean(slowdowns):.2f}x**", ""]


def main() -> None:
    heads = ["pattern", "free MB", "budget MB", "grew MB", "free", "in budget", "Golly in budget"]
    print_table("A quarter of the memory (seconds; one thread)", heads, _rows())
