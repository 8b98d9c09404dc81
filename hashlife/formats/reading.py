"""Opening a pattern: from a path, a name or a text, to the reader of its format."""

import errno
import os
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import IO

from hashlife.base.errors import FormatError
from hashlife.base.files import FilePath
from hashlife.base.limits import MAX_FILE_BYTES
from hashlife.base.progress import Progress, begin_part, tracking
from hashlife.formats import (
    apgcode,
    archive,
    finding,
    life105,
    life106,
    macrocell,
    markup,
    mcell,
    plaintext,
    rle,
)
from hashlife.formats.finding import Opening
from hashlife.formats.labels import Labels, Options
from hashlife.formats.names import catalogue_file, named_object, nearest_names
from hashlife.formats.rule_files import inline_rule_files
from hashlife.formats.text import BadLineError, Text, shortened
from hashlife.formats.unpacking import as_text, past_size_limit, read_bytes
from hashlife.pattern.pattern import Pattern
from hashlife.rules.rule import Rule

_READERS: dict[str, Callable[[Text, Labels], Pattern]] = {
    "rle": rle.read,
    "macrocell": macrocell.read,
    "plaintext": plaintext.read,
    "life105": life105.read,
    "life106": life106.read,
    "mcell": mcell.read,
    "apgcode": apgcode.read,
}
_NOT_PATTERNS = {
    ("<!doctype", "<html"): "this is a web page (HTML), not a pattern; download the raw file",
    ("@rule",): "this is a rule file, not a pattern; put it beside a pattern that names the rule",
}


def load(
    source: FilePath | IO[str] | IO[bytes],
    *,
    rule: Rule | str | None = None,
    marks: bool = False,
    progress: Progress = None,
) -> Pattern:
    """The pattern in a file, given by its path or open; or else with that name or apgcode.

    The format is told from the contents, gzipped, zipped or not. A path may lead on into a zip
    file, as in `guns.zip/p46.rle`. `rule` replaces the file's own. A History or Super file opens
    under its plain rule unless `marks` is true. A pattern with no name takes its file's.

    >>> load("Gosper gun")
    <Pattern 'gosper-gun': generation 0, population 36, 36 by 9 at (0, 0), B3/S23>
    """
    options = Options(rule, marks)
    if not isinstance(source, str | os.PathLike):
        if not hasattr(source, "read"):
            raise TypeError(
                f"load takes a path, a name or an open file, not {type(source).__name__}"
            )
        name = getattr(source, "name", None)
        label = os.fspath(name) if name and isinstance(name, str | os.PathLike) else "<file>"
        folder = None if label.startswith("<") else Path(label).parent
        return _read(source, label, options._replace(folder=folder), progress)
    label, member = os.fspath(source), None
    path = Path(os.path.expanduser(label))  # noqa: PTH111 (Path's raises at an unknown user)
    exists = os.path.exists(path)  # noqa: PTH110 (Path's raises at a name that is too long)
    if not exists or path.is_dir():
        if known := catalogue_file(label):
            path = known
        elif found := (label, label) if apgcode.is_apgcode(label) else named_object(label):
            name, code = found
            return Labels(Text(b"", label), options, name=name).pattern(apgcode.decode(code))
        elif zip_file := _zip_file_above(path):
            label, member, path = str(zip_file), path.relative_to(zip_file).as_posix(), zip_file
        elif not exists or not label:
            raise _not_found(label)
    with path.open("rb") as file:
        if os.fstat(file.fileno()).st_size > MAX_FILE_BYTES:
            raise past_size_limit(f"{label}: ")
        return _read(file, label, options._replace(folder=path.parent), progress, member)


def loads(
    text: str | bytes,
    *,
    rule: Rule | str | None = None,
    marks: bool = False,
    progress: Progress = None,
) -> Pattern:
    """The pattern in a text of any format, or with that apgcode. The options are as for `load`.

    The text may be pasted from a forum or a mail, with its quoting, code tags and prose.

    >>> loads("bo$2bo$3o!") == loads("Here it is:\\n> .O\\n> ..O\\n> OOO")
    True
    """
    if not isinstance(text, str | bytes):
        raise TypeError(f"loads takes text, not {type(text).__name__}; for a file use load()")
    data = text.encode(errors="replace") if isinstance(text, str) else text
    if len(data) > MAX_FILE_BYTES:
        raise past_size_limit("<text>: ")
    return _read(data, "<text>", Options(rule, marks), progress)


def _read(
    source: IO[str] | IO[bytes] | bytes,
    label: str,
    options: Options,
    progress: Progress,
    member: str | None = None,
) -> Pattern:
    with tracking(progress, "Loading"):
        begin_part(0, 0)
        try:
            text, rule_files, cautions = _unpacked(source, label, member)
            begin_part(0, 1)
            pattern = _first_pattern(text, options._replace(rule_files=rule_files), cautions)
        except BadLineError as error:
            raise FormatError(str(error)) from None
    for caution in cautions:
        warnings.warn(caution, stacklevel=3)
    if pattern.name or text.name.startswith("<"):
        return pattern
    return pattern.replace(name=_stem(text.name))


def _unpacked(
    source: IO[str] | IO[bytes] | bytes, label: str, member: str | None
) -> archive.Contents:
    data = source if isinstance(source, bytes) else read_bytes(source, label)
    if member is not None or archive.is_zip(data):
        return archive.read(data, label, member)
    return archive.Contents(as_text(data, label), [], [])


def _first_pattern(text: Text, options: Options, cautions: list[str]) -> Pattern:
    """Reads the first pattern in the text, and adds to `cautions` what the user should know."""
    blocks = markup.blocks(text)
    place, opening = _first_opening(text, blocks)
    block = blocks[place]
    options = options._replace(rule_files=[*inline_rule_files(blocks), *options.rule_files])

    def read_up_to(end: int) -> Pattern:
        own_text = finding.pattern_text(block, opening, end)
        labels = Labels(own_text, options)
        pattern = _READERS[opening.format](own_text, labels)
        cautions.extend(labels.warnings)
        return pattern

    # Looking for prose after the cells would slow every large file, so the reader is left to
    # stumble on it.
    try:
        pattern = read_up_to(end := finding.find_end(block, opening))
    except BadLineError as error:
        earlier = error.line and finding.end_at_refused_line(block, opening, error.line)
        # With no cells above it, the line is more likely to be damaged cells than prose.
        if not earlier or not (pattern := read_up_to(end := earlier)):
            raise
    if not pattern and finding.has_lost_line_breaks(block):
        raise block.error("it is all on one line, but the format needs its line breaks")
    if line := _second_pattern_line(blocks, place, end, opening):
        cautions.append(f"{text.place(line)}: a second pattern follows; only the first was read")
    return pattern


def _first_opening(text: Text, blocks: list[Text]) -> tuple[int, Opening]:
    """The place of the block that holds the first pattern, and where in it that starts."""
    for place, block in enumerate(blocks):
        if opening := finding.find_opening(block):
            return place, opening
    suspects = [place for place, block in enumerate(blocks) if not finding.is_all_prose(block)]
    if suspects and (opening := finding.guess_opening(blocks[suspects[0]])):
        return suspects[0], opening
    for place, block in enumerate([] if suspects else blocks):
        for _, opening in finding.apgcodes_named(block):
            return place, opening
    raise _no_pattern(text, blocks[suspects[0]] if suspects else text)


def _second_pattern_line(blocks: list[Text], place: int, end: int, first: Opening) -> int | None:
    # If the first was only an apgcode in a sentence, another such counts as a second.
    only_named = first.format == "apgcode" and not finding.find_opening(blocks[place])
    code = blocks[place].data[first.start : end] if only_named else None
    for block in blocks[place:]:
        opening = finding.find_opening(block, end)
        if code and not opening:
            named = finding.apgcodes_named(block)
            opening = next((at for other, at in named if other.encode() != code), None)
        if opening:
            return block.line_number(opening.start)
        end = 0
    return None


def _no_pattern(text: Text, likeliest: Text) -> FormatError:
    _, first, _ = next(text.lines(), (0, "", 0))
    for openings, cause in _NOT_PATTERNS.items():
        if first[:20].lower().startswith(openings):
            return text.error(cause)
    number, line, _ = next(likeliest.lines(), (0, "", 0))
    if not line:
        return text.error("it is empty")
    return text.error(
        "not a pattern in a format that we know (RLE, macrocell, plaintext, Life 1.05, Life 1.06, "
        f"MCell, dblife or an apgcode); line {number} is {shortened(line)}"
    )


def _zip_file_above(path: Path) -> Path | None:
    archives = (above for above in path.parents if above.suffix.lower() == ".zip")
    return next(filter(os.path.isfile, archives), None)


def _stem(path: str) -> str:
    name = Path(path)
    return Path(name.stem).stem if name.suffix.lower() == ".gz" else name.stem


def _not_found(label: str) -> FileNotFoundError:
    if "\n" in label or label.endswith("!"):
        hint = "for a pattern's own text, use loads() or standard input"
        label = shortened(label)[1:-1]
    elif names := nearest_names(_stem(label)):
        hint = f"the nearest in the catalogue: {', '.join(names)}"
    else:
        hint = "`hashlife patterns` lists the names"
    return FileNotFoundError(errno.ENOENT, f"no such file or catalogue name ({hint})", label)
