"""Patterns from outside the suite, on which nothing was tuned."""

from benchmarks.contest import compare
from benchmarks.harness import REPEATS
from benchmarks.jumps import Case

MOSQUITO = Case("HashLife/mosquito5.mc", 10**8)
CASES = [
    Case("HashLife/catacryst.mc", 10**8),
    Case("HashLife/nick-gotts-1.mc", 10**6),
    Case("HashLife/totalperiodic.mc", 10**6),
    Case("HashLife/broken-lines.mc", 10**6),
    Case("Life/Miscellaneous/twinprimes.rle", 300_000),
    MOSQUITO,
    Case("HashLife/metapixel-galaxy.mc.gz", 500_000),
    Case("Life/Signal-Circuitry/Turing-Machine-3-state.rle", 10**6),
]


def main() -> None:
    compare("Outside the suite (seconds)", CASES, ["Golly", "lifelib"], REPEATS)
