"""Choosing a format, and writing a pattern in it."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from io import BufferedIOBase

from hashlife.base.errors import FormatError
from hashlife.base.files import FilePath, replacing
from hashlife.base.limits import MAX_FILE_BYTES
from hashlife.engine.progress import Progress, Tracker, tracking
from hashlife.formats import apgcode, life106, macrocell, plaintext, rle
from hashlife.formats.text import PIECE_BYTES, past_size_limit
from hashlife.pattern.pattern import Pattern, as_pattern
from hashlife.rules.rule import LIFE, Rule


@dataclass(frozen=True)
class _Format:
    name: str
    extensions: tuple[str, ...]
    write: Callable[[Pattern], Iterator[str]]
    holds_rule: bool = False
    made_whole: bool = False  # the core makes all the cells' text before any is written


_FORMATS = [
    _Format("rle", (".rle",), rle.write, holds_rule=True, made_whole=True),
    _Format("macrocell", (".mc",), macrocell.write, holds_rule=True, made_whole=True),
    _Format("plaintext", (".cells",), plaintext.write),
    _Format("life106", (".lif", ".life"), life106.write),
    _Format("apgcode", (), apgcode.write),
]


def dumps(pattern: Pattern, format: str = "rle", *, progress: Progress = None) -> str:
    """The pattern as text: `rle`, `macrocell`, `plaintext`, `life106` or `apgcode`.

    >>> dumps(Pattern([(0, 0), (1, 0), (2, 0)]))
    'x = 3, y = 1, rule = B3/S23\\n3o!\\n'
    """
    as_pattern(pattern)
    chosen = _named(format)
    if chosen.name != "apgcode":  # a code is a name within a rule, and is quoted beside it
        _check_rule(chosen, pattern.rule)
    with tracking(progress, "Writing") as tracker:
        return "".join(_pieces(chosen, pattern, tracker))


def save(
    pattern: Pattern, path: FilePath, format: str | None = None, *, progress: Progress = None
) -> None:
    """Write the pattern to a file, which is replaced whole or not at all.

    The extension gives the format, unless `format` names one as for `dumps`: `.rle`, `.mc`,
    `.cells` or `.lif`. A further `.gz` compresses it. A format that would lose the rule is refused.
    """
    as_pattern(pattern)
    chosen = _format_for(path, format)
    _check_rule(chosen, pattern.rule)
    with (
        replacing(path) as temporary,
        tracking(progress, "Saving") as tracker,
        ExitStack() as files,
    ):
        file: BufferedIOBase = files.enter_context(temporary.open("wb"))
        if os.fspath(path).lower().endswith(".gz"):
            import gzip

            file = files.enter_context(gzip.GzipFile("", "wb", 6, file, mtime=0))
        size = 0
        for piece in _pieces(chosen, pattern, tracker):
            size += file.write(piece.encode(errors="replace"))
            if size > MAX_FILE_BYTES:  # we could not open it again
                raise past_size_limit(f"{path}: ")


def format_name(path: FilePath, format: str | None = None) -> str:
    """The name of the format that `save` would choose."""
    return _format_for(path, format).name


def check_savable(path: FilePath, rule: Rule, format: str | None = None) -> None:
    """Raises what `save` would for the format and the rule, before any long work."""
    _check_rule(_format_for(path, format), rule)


def _pieces(chosen: _Format, pattern: Pattern, tracker: Tracker) -> Iterator[str]:
    """The text in pieces short enough that Ctrl-C, or a progress function, can stop us between."""
    tracker.begin(0, 0.5 if chosen.made_whole else 1)
    for part in chosen.write(pattern):
        for start in range(0, len(part), PIECE_BYTES):
            yield part[start : start + PIECE_BYTES]
            tracker.update(0.5 + 0.5 * start / len(part) if chosen.made_whole and start else 0)


def _check_rule(chosen: _Format, rule: Rule) -> None:
    if rule != LIFE and not chosen.holds_rule:
        raise FormatError(
            f"the {chosen.name} format can't hold the rule {rule}, so the pattern would reopen as "
            "Life; use RLE (.rle) or macrocell (.mc)"
        )


def _named(name: str) -> _Format:
    word = str(name).lower().lstrip(".")
    for known in _FORMATS:
        if word == known.name or f".{word}" in known.extensions:
            return known
    names = ", ".join(known.name for known in _FORMATS)
    raise FormatError(f"no format is named {name!r}; the formats are {names}")


def _format_for(path: FilePath, name: str | None) -> _Format:
    plain = os.fspath(path).lower().removesuffix(".gz")
    if name is not None:
        return _named(name)
    for known in _FORMATS:
        if plain.endswith(known.extensions):
            return known
    raise FormatError(
        f"{path}: the extension names no format; use .rle, .mc, .cells or .lif, with .gz or not"
    )
