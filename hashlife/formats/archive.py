"""Golly's zip files: a pattern, with the rule files that it needs. We only read them.

Members are read in memory, so nothing reaches the disk. A script among them is never run.
"""

import io
import zlib
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

from hashlife.base.errors import FormatError, LimitError
from hashlife.base.limits import MAX_FILE_BYTES, MAX_RULE_FILE_BYTES
from hashlife.formats.text import Text
from hashlife.formats.unpacking import as_text, past_size_limit, read_bytes
from hashlife.rules.rule import RuleText

if TYPE_CHECKING:
    from zipfile import ZipFile

_PATTERNS = {".rle", ".mc", ".mcl", ".lif", ".life", ".cells", ".gz"}
_PERHAPS_PATTERNS = {"", ".txt", ".l"}
_SCRIPTS = {".lua", ".py", ".pl"}
# Before Golly had `.rule` files, a table or a tree was a file of its own, with no heading.
_RULE_HEADINGS = {".rule": "", ".table": "@TABLE\n", ".tree": "@TREE\n"}
_NAMES_SHOWN = 12
_OTHER_SIGNS_OF_DAMAGE = zlib.error, EOFError, NotImplementedError, OverflowError, UnicodeError


class Contents(NamedTuple):
    """The text of the pattern to open, the rule files that came with it, and any warnings."""

    text: Text
    rule_files: list[RuleText]
    warnings: list[str]


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\3\4", b"PK\5\6"))


def read(data: bytes, label: str, member: str | None) -> Contents:
    """Opens the member with that name, or else the first pattern."""
    import zipfile

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            # zipfile gives no more of a member than its stated size, so the sum is a true bound.
            if sum(entry.file_size for entry in archive.infolist()) > MAX_FILE_BYTES:
                raise past_size_limit(f"{label}: ")
            return _contents(archive, label, member)
    except (zipfile.BadZipFile, *_OTHER_SIGNS_OF_DAMAGE) as error:
        raise FormatError(f"{label}: the zip archive is damaged or cut short ({error})") from None


def _contents(archive: "ZipFile", label: str, member: str | None) -> Contents:
    names = [name for name in dict.fromkeys(archive.namelist()) if _is_visible_file(name)]
    patterns = _pattern_names(names)
    warnings = []
    if member is None:
        if not patterns:
            has_script = any(_extension(name) in _SCRIPTS for name in names)
            cause = "; a script in it may make one, but scripts are never run" if has_script else ""
            raise FormatError(f"{label}: the zip archive holds no pattern{cause}")
        member, *others = patterns
        if others:
            warnings.append(
                f"{label} holds {len(patterns):,} patterns, and {member!r} was opened; for "
                f"another, add its name to the path after a '/': {_listed(others)}"
            )
    elif member not in names:
        raise FormatError(f"{label}: it holds no {member!r}; its patterns are {_listed(patterns)}")
    rule_files = [
        _rule_file(archive, label, name)
        for extension in _RULE_HEADINGS
        for name in names
        if _extension(name) == extension
    ]
    return Contents(
        as_text(_unzipped(archive, label, member), f"{label}/{member}"), rule_files, warnings
    )


def _pattern_names(names: list[str]) -> list[str]:
    """The members that look like patterns, those at the top of the archive first."""
    found = [name for name in names if _extension(name) in _PATTERNS] or [
        name
        for name in names
        if _extension(name) in _PERHAPS_PATTERNS and "readme" not in name.lower()
    ]
    return sorted(found, key=lambda name: name.count("/"))


def _rule_file(archive: "ZipFile", label: str, name: str) -> RuleText:
    if archive.getinfo(name).file_size > MAX_RULE_FILE_BYTES:
        raise LimitError(
            f"{label}: {name!r} is past the limit of {MAX_RULE_FILE_BYTES >> 20} MB for a rule"
        )
    heading = _RULE_HEADINGS[_extension(name)]
    text = _unzipped(archive, label, name).decode("utf-8-sig", "replace")
    return RuleText(
        heading + text, f"{label}/{name}", 0 if heading else 1, PurePosixPath(name).stem
    )


def _unzipped(archive: "ZipFile", label: str, name: str) -> bytes:
    from zipfile import ZIP_DEFLATED, ZIP_STORED

    entry = archive.getinfo(name)
    if entry.flag_bits & 1:
        raise FormatError(f"{label}: {name!r} is encrypted")
    # Under the other methods, zipfile expands a block whole before it looks at the stated size.
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise FormatError(f"{label}: {name!r} is not packed by zip's usual method, deflate")
    if entry.header_offset < 0:
        raise FormatError(f"{label}: the zip archive is damaged (its start is missing)")
    with archive.open(entry) as file:
        return read_bytes(file, f"{label}/{name}")


def _is_visible_file(name: str) -> bool:
    """False for folders, and for the hidden files that macOS adds."""
    return bool(name) and not name.endswith("/") and not PurePosixPath(name).name.startswith(".")


def _extension(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def _listed(names: list[str]) -> str:
    shown = ", ".join(map(repr, names[:_NAMES_SHOWN])) or "none"
    return shown + (", ..." if len(names) > _NAMES_SHOWN else "")
