"""Choosing a format, and writing a pattern in it."""

import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from io import BufferedIOBase
from pathlib import Path
from typing import NamedTuple

from hashlife.base.errors import FormatError, LimitError, RuleError
from hashlife.base.files import FilePath, replacing, with_home
from hashlife.base.progress import Progress, begin_part, report_done, tracking
from hashlife.formats import apgcode, lif, macrocell, plaintext, rle
from hashlife.formats.metadata import Options
from hashlife.formats.reading import read_pattern
from hashlife.formats.rule_files import rule_file_to_carry
from hashlife.formats.text import PIECE_BYTES
from hashlife.formats.unpacking import GZIP_START, check_file_size
from hashlife.pattern.marks import has_marks
from hashlife.pattern.pattern import Pattern, as_pattern
from hashlife.rules.rule import LIFE, Rule, without_marks


class _Format(NamedTuple):
    name: str
    extensions: tuple[str, ...]
    # Given the pattern, and the text of a rule file to carry in it.
    write: Callable[[Pattern, str | None], Iterator[str]]
    holds_rule: bool = False


_FORMATS = [
    _Format("rle", (".rle",), rle.write, holds_rule=True),
    _Format("macrocell", (".mc",), macrocell.write, holds_rule=True),
    _Format("plaintext", (".cells",), lambda pattern, _: plaintext.write(pattern)),
    _Format("life106", (".lif", ".life"), lambda pattern, _: lif.write_106(pattern)),
    _Format("apgcode", (), lambda pattern, _: apgcode.write(pattern)),
]
# A file can have marks only if its rule is History or Super, or MCell's table of numbers for one.
_SIGNS_OF_MARKS = b"history", b"super", b"#mcell"


def dumps(pattern: Pattern, format: str = "rle", *, progress: Progress = None) -> str:
    """The pattern as text: `rle`, `macrocell`, `plaintext`, `life106` or `apgcode`.

    >>> dumps(Pattern([(0, 0), (1, 0), (2, 0)]))
    'x = 3, y = 1, rule = B3/S23\\n3o!\\n'
    """
    check_savable(None, as_pattern(pattern).rule, format)
    rule_file = rule_file_to_carry(pattern.rule, None)
    with tracking(progress, "Writing"):
        return "".join(_pieces(format_for(None, format), pattern, rule_file))


def save(
    pattern: Pattern, path: FilePath, format: str | None = None, *, progress: Progress = None
) -> None:
    """Write the pattern to a file, which is replaced whole or not at all.

    The extension gives the format, unless `format` names one as for `dumps`: `.rle`, `.mc`,
    `.cells` or `.lif`. A further `.gz` compresses it. A format that would lose the rule is refused,
    and so is replacing a file that has History or Super marks with a pattern that has none.
    """
    check_savable(path, as_pattern(pattern).rule, format)
    if without_marks(pattern.rule) and not has_marks(pattern):
        _check_no_marks_in(path)
    rule_file = rule_file_to_carry(pattern.rule, _folder(path))
    _save(pattern, path, format_for(path, format), rule_file, progress)


def save_checkpoint(pattern: Pattern, path: Path) -> None:
    """Saves as macrocell, with the rule's file in it even if that is installed."""
    chosen = format_for(path, "macrocell")
    _check_reopens(chosen, pattern.rule, _folder(path))
    _save(pattern, path, chosen, pattern.rule.source, None)


def _save(
    pattern: Pattern, path: FilePath, chosen: _Format, rule_file: str | None, progress: Progress
) -> None:
    with (
        replacing(path) as temporary,
        tracking(progress, "Saving"),
        ExitStack() as files,
    ):
        file: BufferedIOBase = files.enter_context(temporary.open("wb"))
        if os.fspath(path).lower().endswith(".gz"):
            import gzip

            file = files.enter_context(gzip.GzipFile("", "wb", 6, file, mtime=0))
        size = 0
        for piece in _pieces(chosen, pattern, rule_file):
            size += file.write(piece.encode(errors="replace"))
            check_file_size(size, f"{path}: ")  # or we could not open it again


def check_savable(path: FilePath | None, rule: Rule, format: str | None = None) -> None:
    """Raises what `save` would, or with no path `dumps`, for any pattern under this rule.

    A command calls it before a long jump, so that the refusal does not come after.
    """
    chosen = format_for(path, format)
    # As text, an apgcode names an object within a rule, and people quote the two side by side.
    is_quoted_code = path is None and chosen.name == "apgcode" and not without_marks(rule)
    if chosen.holds_rule:
        _check_reopens(chosen, rule, None if path is None else _folder(path))
    elif rule != LIFE and not is_quoted_code:
        _refuse_lost_rule(chosen, rule)
    if path is not None and not without_marks(rule):
        _check_no_marks_in(path)


def _pieces(chosen: _Format, pattern: Pattern, rule_file: str | None) -> Iterator[str]:
    """The text in pieces short enough that Ctrl-C, or a progress function, can stop us between."""
    # The core makes all the text of RLE or macrocell before any is written: half of the work.
    begin_part(0, 0.5 if chosen.holds_rule else 1)
    for part in chosen.write(pattern, rule_file):
        for start in range(0, len(part), PIECE_BYTES):
            yield part[start : start + PIECE_BYTES]
            report_done(0)


def _refuse_lost_rule(chosen: _Format, rule: Rule) -> None:
    if rule.states > 2 and (chosen.name != "apgcode" or without_marks(rule)):
        loss = f"the {rule.states} states of {rule}"
    else:
        loss = f"the rule {rule}, so the pattern would reopen as Life"
    advice = "use RLE (.rle) or macrocell (.mc)"
    if without_marks(rule) == LIFE:
        advice += ", or drop the marks with replace(rule='Life') or --no-marks"
    raise FormatError(f"the {chosen.name} format can't hold {loss}; {advice}")


def _check_reopens(chosen: _Format, rule: Rule, folder: Path | None) -> None:
    """Writes one cell under the rule, and refuses unless it reads back as it was."""
    if rule.states == 2 and rule.source is None:
        return  # a notation always does
    cell = Pattern([(0, 0)], rule=rule)
    text = "".join(chosen.write(cell, rule_file_to_carry(rule, folder))).encode(errors="replace")
    with suppress(FormatError, RuleError):
        if read_pattern(text, "<text>", Options(marks=True, folder=folder))[0] == cell:
            return
    if rule.source is None:
        raise FormatError(
            "the pattern would reopen under another rule, since a rule file beside it or in "
            f"HASHLIFE_RULES is also named {rule}; rename that file"
        )
    raise FormatError(
        f"the pattern would reopen under the built-in rule named {str(rule)!r}, if there is one, "
        "or not at all; give its rule file one @RULE line with a plain name of its own, and no NUL"
    )


def _check_no_marks_in(path: FilePath) -> None:
    """Refuses to replace a file that has marks. They are drawn by hand, and `load` drops them."""
    import gzip

    file = with_home(path)
    if not os.path.isfile(file):  # noqa: PTH113 (Path's raises at a name that is too long)
        return
    found = Pattern()
    with (
        suppress(FormatError, RuleError, LimitError, OSError, EOFError, zlib.error),
        Path(file).open("rb") as old,
    ):
        # Most files are ruled out by the comments and the header, without reading their cells.
        lines = gzip.GzipFile(fileobj=old) if old.peek().startswith(GZIP_START) else old
        start, has_sign = b"#", False
        while b"#" in start and not has_sign:
            start = (lines.read(1 << 16) + lines.readline(1 << 16)).lower()
            has_sign = any(sign in start for sign in _SIGNS_OF_MARKS)
        if has_sign:
            old.seek(0)
            found, _ = read_pattern(old, file, Options(marks=True, folder=_folder(path)))
    if has_marks(found):
        raise FormatError(
            f"{path}: the file has the marks of {found.rule}, and this pattern has none, so they "
            "would be lost; open it with its marks, save under another name, or remove the file"
        )


def _folder(path: FilePath) -> Path:
    return Path(with_home(path)).parent


def format_for(path: FilePath | None, name: str | None) -> _Format:
    """The format with that name or extension, or with no name, the one for the path."""
    file = os.fspath(path or "").lower().removesuffix(".gz")
    word = str(name).lower().lstrip(".")
    for known in _FORMATS:
        is_named = word == known.name or f".{word}" in known.extensions
        if file.endswith(known.extensions) if name is None else is_named:
            return known
    if name is None:
        cause = "the extension names no format; use .rle, .mc, .cells or .lif, with .gz or not"
        raise FormatError(f"{path}: {cause}")
    names = ", ".join(known.name for known in _FORMATS)
    raise FormatError(f"no format is named {name!r}; the formats are {names}")
