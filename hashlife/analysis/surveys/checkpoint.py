"""A survey's checkpoint: its settings, and what its first so many soups gave, as JSON.

Patterns that were given to the survey are not in the file. It holds a digest of those that were
run. A survey that resumes reads that many patterns again, and checks that their digest is the same.
The file's "seal" is a hash of all its other content, and shows whether it was damaged or edited.
"""

import hashlib
import json
import time
from collections import Counter
from contextlib import suppress
from functools import reduce
from itertools import islice
from pathlib import Path
from typing import Any

from hashlife.analysis.surveys.findings import Soup
from hashlife.analysis.surveys.sources import Batch, GivenPatterns, RandomSoups, Source
from hashlife.analysis.surveys.totals import Totals
from hashlife.base.errors import FormatError
from hashlife.base.files import FilePath, replacing, with_home
from hashlife.base.progress import check_cancelled
from hashlife.formats.checkpoint import pattern_digest
from hashlife.pattern.pattern import Pattern

_FORMAT = "hashlife survey checkpoint 1"
_OPENING = json.dumps({"format": _FORMAT})[:-1].encode()
_SAVE_SECONDS = 1


class Checkpoint:
    def __init__(self, path: FilePath, source: Source, limit: int) -> None:
        self._path, self._source = Path(with_home(path)), source
        self._settings = source.settings() | {"rule": str(source.rule), "limit": limit}
        # The totals and the digest are one value, so that Ctrl-C can't update just one of them.
        self._state = Totals(), ""
        self._next_save = 0.0

    def resume(self) -> Totals:
        """The totals so far, with the source moved past their soups. A missing file is created."""
        saved = self._read()
        if saved is None:
            self.save()
            return Totals()
        for name, ours in self._settings.items():
            if (theirs := saved["settings"][name]) != ours:
                raise self._refusal(f"its {name} is {theirs!r}, not {ours!r}")
        done = sum(saved["fates"].values())
        given: dict[int, Pattern | None] = {}
        if isinstance(self._source, RandomSoups):
            if done > self._source.count:
                raise self._refusal(f"it holds {done:,} soups, more than {self._source.count:,}")
            self._source.take(done)
        else:
            given = self._read_again(self._source, done, saved)
        self._state = _from_json(saved, given), saved["patterns"]
        return self._state[0]

    def note(self, found: Totals, batch: Batch) -> None:
        """Records the new totals, which include this batch, and saves them if a save is due."""
        digest = self._state[1]
        if not isinstance(self._source, RandomSoups):
            digest = reduce(_extended, batch, digest)
        self._state = found, digest
        if time.monotonic() >= self._next_save:
            self.save()

    def save(self) -> None:
        found, digest = self._state
        content = {"format": _FORMAT, "settings": self._settings, "patterns": digest}
        content |= _to_json(found)
        with replacing(self._path) as temporary:
            temporary.write_text(json.dumps(content | {"seal": _seal(content)}) + "\n")
        self._next_save = time.monotonic() + _SAVE_SECONDS

    def _read(self) -> dict[str, Any] | None:
        if not self._path.is_file() or not self._path.stat().st_size:
            return None
        with self._path.open("rb") as file:
            if file.read(len(_OPENING)) != _OPENING:
                raise FormatError(
                    f"{self._path} is not a survey's checkpoint; name another file, or delete it"
                )
        with suppress(ValueError, RecursionError):
            saved: dict[str, Any] = json.loads(self._path.read_bytes())
            if saved.pop("seal", None) == _seal(saved):
                return saved
        raise FormatError(f"the checkpoint {self._path} is damaged; delete it to start again")

    def _read_again(
        self, source: GivenPatterns, done: int, saved: dict[str, Any]
    ) -> dict[int, Pattern | None]:
        """Checks the patterns that were run already, and returns those that the totals name."""
        named = dict.fromkeys(soup["seed"] for soup in saved["soups"])
        digest = ""
        for soup in islice(source.soups, done):
            check_cancelled()
            digest = _extended(digest, soup)
            if soup.seed in named:
                named[soup.seed] = soup.given
        if digest != saved["patterns"]:
            raise self._refusal(f"the first {done:,} patterns are not those that it ran")
        return named

    def _refusal(self, cause: str) -> ValueError:
        return ValueError(
            f"the checkpoint {self._path} is from another survey: {cause}; "
            "name another file, or delete it"
        )


def _extended(digest: str, soup: Soup) -> str:
    assert soup.given is not None
    return hashlib.sha256((digest + pattern_digest(soup.given)).encode()).hexdigest()


def _seal(content: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()


def _to_json(found: Totals) -> dict[str, Any]:
    """Each soup that the totals name is written once, under "soups", and elsewhere as an index."""
    named = [*found.sources.values(), *found.longest, *found.unsettled]
    soups = {soup.seed: soup for soup in [*named, *(soup for soup, _ in found.growing)]}
    places = {seed: place for place, seed in enumerate(soups)}
    fields = "seed", "size", "density", "rule", "kind", "lifespan", "symmetry"
    return {
        "fates": dict(found.fates),
        "objects": [[*identity, count] for identity, count in found.objects.items()],
        "unidentified": found.unidentified,
        "soups": [{name: getattr(soup, name) for name in fields} for soup in soups.values()],
        "sources": {code: places[soup.seed] for code, soup in found.sources.items()},
        "longest": [places[soup.seed] for soup in found.longest],
        "unsettled": [places[soup.seed] for soup in found.unsettled],
        "growing": [[places[soup.seed], verdict] for soup, verdict in found.growing],
    }


def _from_json(saved: dict[str, Any], given: dict[int, Pattern | None]) -> Totals:
    soups = [Soup(**fields, given=given.get(fields["seed"])) for fields in saved["soups"]]
    objects = {(code, period, (dx, dy)): n for code, period, (dx, dy), n in saved["objects"]}
    return Totals(
        fates=Counter(saved["fates"]),
        objects=Counter(objects),
        sources={code: soups[place] for code, place in saved["sources"].items()},
        unidentified=saved["unidentified"],
        longest=[soups[place] for place in saved["longest"]],
        unsettled=[soups[place] for place in saved["unsettled"]],
        growing=[(soups[place], verdict) for place, verdict in saved["growing"]],
    )
