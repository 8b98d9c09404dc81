"""Choosing a format, and writing a pattern in it."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import Path

from hashlife.base.errors import FormatError, RuleError
from hashlife.base.files import FilePath, replacing
from hashlife.base.limits import MAX_FILE_BYTES
from hashlife.base.progress import Progress, begin_part, report_done, tracking
from hashlife.formats import apgcode, life106, macrocell, plaintext, rle
from hashlife.formats.rule_files import rule_file_to_carry
from hashlife.formats.text import PIECE_BYTES
from hashlife.formats.unpacking import past_size_limit
from hashlife.pattern.pattern import Pattern, as_pattern
from hashlife.rules.rule import LIFE, Rule, RuleText, read_rule, without_marks


@dataclass(frozen=True)
class _Format:
    name: str
    extensions: tuple[str, ...]
    # Given the pattern, and the text of a rule file to carry in it.
    write: Callable[[Pattern, str | None], Iterator[str]]
    holds_rule: bool = False
    built_in_memory: bool = False  # the core makes all the cells' text before any is written


_FORMATS = [
    _Format("rle", (".rle",), rle.write, holds_rule=True, built_in_memory=True),
    _Format("macrocell", (".mc",), macrocell.write, holds_rule=True, built_in_memory=True),
    _Format("plaintext", (".cells",), lambda pattern, _: plaintext.write(pattern)),
    _Format("life106", (".lif", ".life"), lambda pattern, _: life106.write(pattern)),
    _Format("apgcode", (), lambda pattern, _: apgcode.write(pattern)),
]


def dumps(pattern: Pattern, format: str = "rle", *, progress: Progress = None) -> str:
    """The pattern as text: `rle`, `macrocell`, `plaintext`, `life106` or `apgcode`.

    >>> dumps(Pattern([(0, 0), (1, 0), (2, 0)]))
    'x = 3, y = 1, rule = B3/S23\\n3o!\\n'
    """
    as_pattern(pattern)
    chosen = _named(format)
    # An apgcode names an object within a rule, and people quote the two side by side.
    if chosen.name != "apgcode" or pattern.rule.states > 2:
        _check_rule(chosen, pattern.rule)
    rule_file = rule_file_to_carry(pattern.rule, None)
    with tracking(progress, "Writing"):
        return "".join(_pieces(chosen, pattern, rule_file))


def save(
    pattern: Pattern, path: FilePath, format: str | None = None, *, progress: Progress = None
) -> None:
    """Write the pattern to a file, which is replaced whole or not at all.

    The extension gives the format, unless `format` names one as for `dumps`: `.rle`, `.mc`,
    `.cells` or `.lif`. A further `.gz` compresses it. A format that would lose the rule is refused.
    """
    as_pattern(pattern)
    chosen = _format_for(path, format)
    check_savable(path, pattern.rule, format)
    _save(pattern, path, chosen, rule_file_to_carry(pattern.rule, _folder(path)), progress)


def save_checkpoint(pattern: Pattern, path: Path) -> None:
    """Saves as macrocell, with the rule's file in it even if that is installed."""
    check_savable(path, pattern.rule, "macrocell")
    _save(pattern, path, _named("macrocell"), pattern.rule.source, None)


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
            if size > MAX_FILE_BYTES:  # we could not open it again
                raise past_size_limit(f"{path}: ")


def format_name(path: FilePath, format: str | None = None) -> str:
    """The name of the format that `save` would choose."""
    return _format_for(path, format).name


def check_savable(path: FilePath, rule: Rule, format: str | None = None) -> None:
    """Raises what `save` would for the format and the rule, before any long work."""
    _check_rule(_format_for(path, format), rule)
    _check_not_shadowed(path, rule)


def _pieces(chosen: _Format, pattern: Pattern, rule_file: str | None) -> Iterator[str]:
    """The text in pieces short enough that Ctrl-C, or a progress function, can stop us between."""
    begin_part(0, 0.5 if chosen.built_in_memory else 1)
    for part in chosen.write(pattern, rule_file):
        for start in range(0, len(part), PIECE_BYTES):
            yield part[start : start + PIECE_BYTES]
            report_done(0.5 + 0.5 * start / len(part) if chosen.built_in_memory and start else 0)


def _check_rule(chosen: _Format, rule: Rule) -> None:
    _check_name_is_free(rule)
    if rule == LIFE or chosen.holds_rule:
        return
    if rule.states > 2:
        loss = f"the {rule.states} states of {rule}"
    else:
        loss = f"the rule {rule}, so the pattern would reopen as Life"
    advice = "use RLE (.rle) or macrocell (.mc)"
    if without_marks(rule) == LIFE:
        advice += ", or open the pattern without its marks"
    raise FormatError(f"the {chosen.name} format can't hold {loss}; {advice}")


def _check_name_is_free(rule: Rule) -> None:
    """Refuses a rule file that is named as a notation is, since the notation wins on reopening."""
    # Under two states, `Rule.from_file` has already compared the two.
    if rule.source is None or rule.states == 2:
        return
    if read_rule(str(rule), inline=[RuleText(rule.source, str(rule))]) != rule:
        raise FormatError(
            f"the pattern would reopen under the built-in {rule}, not the rule file of that name; "
            "give the file another name on its @RULE line"
        )


def _check_not_shadowed(path: FilePath, rule: Rule) -> None:
    """Refuses a built-in rule whose name a different rule file would claim when it is reopened."""
    with suppress(RuleError):
        if rule.source is None and read_rule(str(rule), folder=_folder(path)) != rule:
            raise FormatError(
                f"{path}: the pattern would reopen under another rule, since a rule file beside it "
                f"or in HASHLIFE_RULES is also named {rule}; rename that file"
            )


def _folder(path: FilePath) -> Path:
    return Path(path).expanduser().parent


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
