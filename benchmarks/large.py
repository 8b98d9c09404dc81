"""One jump that fills a budget of 8 GB, beside release 1.0. Each is run once."""

from collections.abc import Iterator

from benchmarks import harness, jumps
from hashlife import stats

SOURCE, GENERATIONS = "Life/Puffers/line-puffer-unstable.rle", 10**7
BUDGET = 8 << 30


def _rows() -> Iterator[list[str]]:
    arguments = [harness.GOLLY_PATTERNS / SOURCE, GENERATIONS, stats().threads, BUDGET]
    populations = []
    for name, folder in ("1.0", harness.release_folder()), ("now", harness.ROOT):
        jump = harness.once(jumps.our_jump, arguments, folder)
        populations.append(jump.answer)
        yield [name, f"{jump.seconds:.1f}", f"{jump.megabytes:.0f}"]
    harness.agree(SOURCE, *populations)


def main() -> None:
    harness.print_table(f"{SOURCE} to 10^7, in 8 GB", ["build", "seconds", "MB"], _rows())
