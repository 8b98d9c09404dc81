"""The jumps that people wait for. Each is run once, and most of the files are in ../shared."""

from dataclasses import replace

from benchmarks.contest import compare
from benchmarks.harness import ROOT
from benchmarks.jumps import OPPOSING_GUNS, Case

LARGE = ROOT.parent / "shared" / "large"
GEMINI = Case(f"{LARGE}/gemini.mc.gz", 33699586, 846278, moves_by=(-1024, -5120))
HEX_COUNTER = Case(f"{LARGE}/hex-3digit-7seg.mc.gz", 100_000, 321687)
CASES = [
    Case(f"{LARGE}/0hd-demonoid-p438852.mc.gz", 438852, 27730, moves_by=(65, -65)),
    GEMINI,
    Case("HashLife/linear-propagator-p237228340.mc.gz", 237228340, 580192),
    Case(f"{LARGE}/pi.mc.gz", 10**9, 1189507, title="pi-to-1e9"),
    Case(f"{LARGE}/pi.mc.gz", 10**11, title="pi-to-1e11"),
    HEX_COUNTER,
    replace(GEMINI, title="gemini-in-2GB", memory=2 << 30, for_peers=False),
    Case(OPPOSING_GUNS, 10**18, title="opposing-guns-to-1e18", for_peers=False),
]


def main() -> None:
    compare("Long jobs (seconds)", CASES, ["Golly", "lifelib", "StreamLife"], repeats=1)
