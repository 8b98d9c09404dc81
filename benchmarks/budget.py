"""Both tables of jumps, in a half and a quarter of the memory that each takes when it is free."""

from collections.abc import Iterator
from functools import partial
from statistics import geometric_mean
from typing import Any

from benchmarks import jumps, others, suite
from benchmarks.harness import ROOT, agree, best, fastest, once, print_table, timed

MIN_MEGABYTES = 16
GIVE_UP_SECONDS = 20


def _idle() -> tuple[float, Any]:
    import hashlife

    return timed(lambda: hashlife.load("block").population)


def _rows() -> Iterator[list[str]]:
    idle = best(_idle).megabytes
    slowdowns = []
    with jumps.plain_files([*suite.CASES, *others.CASES]) as files:
        for case, path in files:
            free = jumps.ours(path, case.generations)
            row, ratios = [case.name, f"{free.megabytes:.0f}", f"{free.seconds:.2f}"], []
            for divisor in 2, 4:
                megabytes = max(MIN_MEGABYTES, round(free.megabytes / divisor))
                arguments = [path, case.generations, 1, megabytes << 20]
                try:
                    tight = fastest(partial(once, jumps.our_jump, arguments, ROOT, GIVE_UP_SECONDS))
                except TimeoutError:
                    ratios.append(GIVE_UP_SECONDS / free.seconds)
                    row += [str(megabytes), f"over {GIVE_UP_SECONDS}"]
                    continue
                agree(case.name, free.answer, tight.answer)
                ratios.append(tight.seconds / free.seconds)
                row += [
                    f"{megabytes} ({tight.megabytes - idle:.0f})",
                    f"{tight.seconds:.2f} ({ratios[-1]:.1f}x)",
                ]
            slowdowns.append(ratios)
            yield row
    half, quarter = (
        f"**{geometric_mean(column):.2f}x**" for column in zip(*slowdowns, strict=True)
    )
    yield ["geometric mean", "", "", "", half, "", quarter]


def main() -> None:
    heads = ["pattern", "free MB", "free", "half MB (grew)", "half", "quarter MB (grew)", "quarter"]
    print_table("Less memory (seconds; one thread)", heads, _rows())
