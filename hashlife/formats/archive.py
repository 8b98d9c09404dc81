"""Golly's zip files: a pattern, with the rule files that it needs. We only read them.

Only the members that are needed are read. They are read in memory, so nothing reaches the disk, and
a script is never run.
"""

import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from hashlife.base.errors import FormatError, LimitError
from hashlife.base.limits import MAX_RULE_FILE_BYTES
from hashlife.base.text import printable
from hashlife.formats.text import Text
from hashlife.formats.unpacking import as_text, check_file_size, read_bytes
from hashlife.rules.rule import RuleText

_PATTERNS = {".rle", ".mc", ".mcl", ".lif", ".life", ".cells", ".gz"}
_PERHAPS_PATTERNS = {"", ".txt", ".l"}
_SCRIPTS = {".lua", ".py", ".pl"}
# Before Golly had `.rule` files, a table or a tree was a file of its own, with no heading.
_RULE_HEADINGS = {".rule": "", ".table": "@TABLE\n", ".tree": "@TREE\n"}
_NAMES_SHOWN = 12
_SIGNS_OF_DAMAGE = (
    BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    OverflowError,
    UnicodeError,
)


class Archive:
    """A zip file, opened at the member with that name, or else at its first pattern."""

    def __init__(self, data: bytes, where: str, member: str | None) -> None:
        self._where, self.warnings = printable(where), []
        with self._reporting_damage():
            self._zip = ZipFile(io.BytesIO(data))
        self._names = list(filter(_is_visible_file, dict.fromkeys(self._zip.namelist())))
        patterns = _pattern_names(self._names)
        if member is None and not patterns:
            has_script = any(_extension(name) in _SCRIPTS for name in self._names)
            cause = "; a script in it may make one, but scripts are never run" if has_script else ""
            raise FormatError(f"{self._where}: the zip archive holds no pattern{cause}")
        if member is None and len(patterns) > 1:
            self.warnings = [
                f"{self._where} holds {len(patterns):,} patterns, and {patterns[0]!r} was opened; "
                f"for another, add its name to the path after a '/': {_listed(patterns[1:])}"
            ]
        self._member = member or patterns[0]
        if self._member not in self._names:
            cause = f"it holds no {member!r}; its patterns are {_listed(patterns)}"
            raise FormatError(f"{self._where}: {cause}")

    def text(self) -> Text:
        return as_text(self._unzipped(self._member), self._path(self._member))

    def rule_files(self, rule_name: str) -> Iterator[RuleText]:
        """The rule file of that name that is nearest to the pattern, if there is any."""
        wanted = (name for name in self._names if _extension(name) in _RULE_HEADINGS)
        names = [name for name in wanted if PurePosixPath(name).stem == rule_name]
        if not names:
            return
        name = min(names, key=self._distance)
        rivals = [other for other in names if self._distance(other) == self._distance(name)]
        if len({self._zip.getinfo(rival).CRC for rival in rivals}) > 1:
            raise FormatError(f"the rule files {_listed(rivals)} differ, and are equally near")
        if self._zip.getinfo(name).file_size > MAX_RULE_FILE_BYTES:
            raise LimitError(
                f"{name!r} is past the limit of {MAX_RULE_FILE_BYTES >> 20} MB for a rule"
            )
        heading = _RULE_HEADINGS[_extension(name)]
        text = heading + self._unzipped(name).decode("utf-8-sig", "replace")
        yield RuleText(text, self._path(name), 0 if heading else 1, rule_name)

    def _distance(self, rule_file: str) -> tuple[int, int, int]:
        """Less for more folders in common with the pattern, then fewer others, then `.rule`."""
        path, pattern = PurePosixPath(rule_file), PurePosixPath(self._member)
        in_common = len({*path.parents} & {*pattern.parents})
        return -in_common, len(path.parts), list(_RULE_HEADINGS).index(_extension(rule_file))

    def _path(self, name: str) -> str:
        return f"{self._where}/{printable(name)}"

    def _unzipped(self, name: str) -> bytes:
        entry, place = self._zip.getinfo(name), f"{self._where}: {name!r}"
        check_file_size(entry.file_size, f"{place}: ")  # zipfile gives no more than that
        if entry.flag_bits & 1:
            raise FormatError(f"{place} is encrypted")
        # Under the other methods, zipfile expands a block whole before it looks at the stated size.
        if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise FormatError(f"{place} is not packed by zip's usual method, deflate")
        with self._reporting_damage():
            if entry.header_offset < 0:
                raise BadZipFile("its start is missing")
            with self._zip.open(entry) as file:
                return read_bytes(file, self._path(name))

    @contextmanager
    def _reporting_damage(self) -> Iterator[None]:
        try:
            yield
        except _SIGNS_OF_DAMAGE as error:
            cause = f"the zip archive is damaged or cut short ({printable(str(error))})"
            raise FormatError(f"{self._where}: {cause}") from None


def _pattern_names(names: list[str]) -> list[str]:
    """The members that look like patterns, those at the top of the archive first."""
    found = [name for name in names if _extension(name) in _PATTERNS] or [
        name
        for name in names
        if _extension(name) in _PERHAPS_PATTERNS and "readme" not in name.lower()
    ]
    return sorted(found, key=lambda name: name.count("/"))


def _is_visible_file(name: str) -> bool:
    """False for folders, and for the hidden files that macOS adds."""
    return bool(name) and not name.endswith("/") and not PurePosixPath(name).name.startswith(".")


def _extension(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def _listed(names: list[str]) -> str:
    shown = ", ".join(map(repr, names[:_NAMES_SHOWN])) or "none"
    return shown + (", ..." if len(names) > _NAMES_SHOWN else "")
