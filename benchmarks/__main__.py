import argparse
import importlib

NAMES = [
    "suite",
    "others",
    "rules",
    "budget",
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
]

parser = argparse.ArgumentParser(
    prog="python -m benchmarks",
    description="Measure beside Golly and lifelib. Let nothing else run meanwhile.",
)
parser.add_argument("names", nargs="*", metavar="NAME", help=f"all, or any of {', '.join(NAMES)}")
names = parser.parse_args().names or ["suite"]
if unknown := set(names) - {"all", *NAMES}:
    parser.error(f"no benchmark is named {unknown.pop()}")
for name in NAMES if "all" in names else names:
    importlib.import_module(f"benchmarks.{name}").main()
