"""One jump that fills a budget of 8 GB. It is run once."""

from benchmarks.contest import compare
from benchmarks.jumps import Case

CASE = Case("Life/Puffers/line-puffer-unstable.rle", 10**7, memory=8 << 30, for_peers=False)


def main() -> None:
    compare("10^7 generations in 8 GB (seconds)", [CASE], [], repeats=1)
