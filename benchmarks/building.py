"""Envelopes, rewinding, finding and identifying, with a plain jump for comparison."""

from collections.abc import Callable
from typing import Any

import hashlife
from benchmarks.harness import best, print_table, timed
from hashlife import Pattern, load


def _stream() -> Pattern:
    later = load("gosper-gun").advance(10**18)
    return later - later.crop((0, 0, 43, 30))


def _soup() -> Pattern:
    return hashlife.soup(512, 512, seed=1)


def _ash() -> Pattern:
    return _soup().advance(10**6)


# Each job is what to prepare, and then what to time.
_JOBS: dict[str, tuple[Callable[[], Pattern], Callable[[Pattern], object]]] = {
    "envelope of the gun, 10^18 generations": (
        lambda: load("gosper-gun"),
        lambda gun: gun.envelope(10**18),
    ),
    "envelope of a 512x512 soup, 10^4 generations": (_soup, lambda soup: soup.envelope(10**4)),
    "a jump of that soup": (_soup, lambda soup: soup.advance(10**4)),
    "rewind its ash by 10^5": (_ash, lambda ash: ash.rewind(10**5)),
    "rewind 3 x 10^16 gliders by 10^17": (_stream, lambda stream: stream.rewind(10**17)),
    "find gliders in that ash, in 16 forms": (
        _ash,
        lambda ash: ash.find(load("glider"), phases=True, orientations=True),
    ),
    "identify the Cordership": (lambda: load("cordership"), lambda ship: hashlife.identify(ship)),
}


def probe(name: str) -> tuple[float, Any]:
    prepare, job = _JOBS[name]
    pattern = prepare()
    hashlife.identify(load("block"))  # imports
    return timed(lambda: bool(job(pattern)))


def main() -> None:
    rows = ([name, f"{best(probe, name).seconds:.3f}"] for name in _JOBS)
    print_table("Building", ["job", "seconds"], rows)
