"""Every gun, puffer, rake and breeder that comes with Golly, and two engineered patterns.

Each is run once, in a fresh process.
"""

import json
import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import hashlife
from benchmarks.harness import GOLLY_PATTERNS, agree, print_table, run, timed

_FOLDERS = "Guns", "Puffers", "Rakes", "Breeders"
_ENGINEERED = {
    "demonoid-c512-hashlife-friendly.mc.gz": ("spaceship", 2**21),
    "loafer-gun-p8388608-linear.mc.gz": ("gun", 2**23),
}
_GIVE_UP_SECONDS = 120
_LAWS = {1: "linear", 2: "quadratic"}


def _measured(path: Path, limit: int) -> tuple[float, str, int | None, int | None, bool]:
    """The seconds, kind, period, degree of growth and whether it is proved."""
    try:
        output = run([sys.executable, "-m", __name__, path, limit], _GIVE_UP_SECONDS).answer
    except TimeoutError:
        return _GIVE_UP_SECONDS, "stopped", None, None, False
    seconds, kind, period, degree, proved = json.loads(output)
    return seconds, kind, period, degree, proved


def _collection(laws: Counter[tuple[int | None, bool]]) -> Iterator[list[str]]:
    for folder in _FOLDERS:
        for path in sorted((GOLLY_PATTERNS / "Life" / folder).iterdir()):
            seconds, kind, period, degree, proved = _measured(path, 10**6)
            # A breeder whose law wasn't found still counts against us.
            laws[degree or (2 if folder == "Breeders" else None), proved] += 1
            law = _LAWS[degree] if degree else ""
            cells = [kind, f"{period:,}" if period else "", law, "yes" if proved else "no"]
            yield [f"{folder}/{path.name}", *cells, f"{seconds:.2f}"]


def _engineered() -> Iterator[list[str]]:
    for name, expected in _ENGINEERED.items():
        seconds, kind, period, _, proved = _measured(GOLLY_PATTERNS / "HashLife" / name, 10**9)
        agree(name, (kind, period, proved), (*expected, True))
        yield [name, kind, f"{period:,}", f"{seconds:.1f}"]


def main() -> None:
    laws: Counter[tuple[int | None, bool]] = Counter()
    heads = ["pattern", "kind", "period", "law", "proved", "seconds"]
    print_table("The fates of Golly's growing patterns", heads, _collection(laws))
    rows = (
        [name, f"{laws[degree, True]} of {laws[degree, True] + laws[degree, False]}"]
        for degree, name in _LAWS.items()
    )
    print_table("Laws proved", ["law", "proved"], rows)
    print_table("Engineered patterns", ["pattern", "kind", "period", "seconds"], _engineered())


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # one file holds a second pattern
    _pattern, _find = hashlife.load(sys.argv[1]), hashlife.fate
    _seconds, _fate = timed(lambda: _find(_pattern, limit=int(sys.argv[2])))
    _degree = _fate.growth and _fate.growth.degree
    print(json.dumps([_seconds, _fate.kind, _fate.period, _degree, _fate.proved]))
