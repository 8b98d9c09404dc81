"""Each kernel that this processor runs, on one thread, beside the one for AVX2."""

from collections.abc import Iterator
from typing import Any

from benchmarks.harness import GOLLY_PATTERNS, agree, best, print_table, timed
from hashlife import _core, configure, load, soup

SOUP = "a Life soup of 1024 by 1024"
GENERATIONS = {
    SOUP: 4096,
    "Generations/Delta.rle": 3072,
    "Generations/Lava.mcl": 1000,
    "WireWorld/primes.mc": 1 << 17,
    "Loops/Evoloop.rle": 4096,
    "Larger-than-Life/GunCollection.rle": 2000,
}


def _jump(source: str) -> tuple[float, Any]:
    configure(threads=1)
    pattern = soup(1024, 1024, seed=1) if source == SOUP else load(GOLLY_PATTERNS / source)
    pattern.advance(1)  # so that preparing the rule is not timed
    return timed(lambda: pattern.advance(GENERATIONS[source]).population)


def main() -> None:
    kernels = _core.kernels()
    standard = "avx2" if "avx2" in kernels else "portable"

    def rows() -> Iterator[list[str]]:
        for source, generations in GENERATIONS.items():
            runs = {kernel: best(_jump, source, HASHLIFE_KERNEL=kernel) for kernel in kernels}
            agree(source, *(run.answer for run in runs.values()))
            unit = runs[standard].seconds
            times = [f"{run.seconds:.3f} ({run.seconds / unit:.1f})" for run in runs.values()]
            yield [source, f"{generations:,}", *times]

    title = f"The kernels on one thread: seconds, and in brackets as a multiple of `{standard}`'s"
    print_table(title, ["pattern", "generations", *(f"`{kernel}`" for kernel in kernels)], rows())
