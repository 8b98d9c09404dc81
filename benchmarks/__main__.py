import argparse
import importlib

from benchmarks.harness import OPTIONS
from benchmarks.jumps import PEERS

NAMES = [
    "suite",
    "others",
    "long",
    "rules",
    "kernels",
    "budget",
    "cliff",
    "large",
    "engine",
    "files",
    "pictures",
    "page",
    "objects",
    "events",
    "studies",
    "fates",
    "surveys",
    "building",
    "windows",
]

parser = argparse.ArgumentParser(
    prog="python -m benchmarks",
    description="Measure beside Golly and lifelib. Let nothing else run meanwhile.",
)
parser.add_argument("names", nargs="*", metavar="NAME", help=f"all, or any of {', '.join(NAMES)}")
parser.add_argument("--repeats", type=int, metavar="N", help="take the best of N runs")
jumps = parser.add_argument_group("for the tables of jumps: suite, others, long, large and cliff")
jumps.add_argument("--only", nargs="+", metavar="ROW", help="these rows; * is a wildcard")
jumps.add_argument("--peers", nargs="*", choices=PEERS, help="these peers, or with no names none")
jumps.add_argument("--threads", nargs="+", type=int, metavar="N", help="our numbers of threads")
jumps.add_argument("--beside", metavar="BUILD", help="also run a commit, or an installed folder")
jumps.add_argument(
    "--stop-at", type=float, metavar="X", help="stop the others at X times our time (default 10)"
)
names = vars(parser.parse_args(namespace=OPTIONS)).pop("names") or ["suite"]
if unknown := set(names) - {"all", *NAMES}:
    parser.error(f"no benchmark is named {unknown.pop()}")
for name in NAMES if "all" in names else names:
    importlib.import_module(f"benchmarks.{name}").main()
