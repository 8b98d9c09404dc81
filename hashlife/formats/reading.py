"""Finding a pattern's text, and telling its format from its contents."""

import errno
import io
import os
from collections.abc import Callable
from pathlib import Path
from typing import IO

from hashlife.base.files import FilePath
from hashlife.base.limits import MAX_FILE_BYTES
from hashlife.engine.progress import Progress, tracking
from hashlife.formats import apgcode, life105, life106, macrocell, plaintext, rle
from hashlife.formats.labels import Labels
from hashlife.formats.names import catalogue_file, nearest_names
from hashlife.formats.text import Text, past_size_limit, shortened
from hashlife.pattern.pattern import Pattern, from_tree
from hashlife.rules.rule import LIFE, Rule, as_rule

Reader = Callable[[Text, Labels], Pattern]

_SIGNATURES: dict[str, Reader] = {
    "[m2]": macrocell.read,
    "#life1.05": life105.read,
    "#life1.06": life106.read,
}
_FOREIGN_SIGNATURES = {
    ("<!doctype", "<html"): "this is a web page (HTML), not a pattern; download the raw file",
    ("#mcell",): "the MCell format is not supported; save it as RLE from Golly",
}


def load(
    source: FilePath | IO[str] | IO[bytes],
    *,
    rule: Rule | str | None = None,
    progress: Progress = None,
) -> Pattern:
    """The pattern in a file, given by its path or open; or else with that name or apgcode.

    The format is told from the contents, gzipped or not. `rule` replaces the file's own. A pattern
    with no name takes its file's.

    >>> load("Gosper gun")
    <Pattern 'gosper-gun': generation 0, population 36, 36 by 9 at (0, 0), B3/S23>
    """
    chosen = None if rule is None else as_rule(rule)
    if not isinstance(source, str | os.PathLike):
        if not hasattr(source, "read"):
            raise TypeError(
                f"load takes a path, a name or an open file, not {type(source).__name__}"
            )
        name = getattr(source, "name", None)
        label = os.fspath(name) if name and isinstance(name, str | os.PathLike) else "<file>"
        return _read(source, label, chosen, progress)
    label = os.fspath(source)
    path = Path(os.path.expanduser(label))  # noqa: PTH111 (Path's raises at an unknown user)
    exists = os.path.exists(path)  # noqa: PTH110 (Path's raises at a name that is too long)
    if not exists or path.is_dir():
        if known := catalogue_file(label):
            path = known
        elif apgcode.is_apgcode(label):
            return from_tree(apgcode.decode(label), chosen or LIFE, name=label)
        elif not exists or not label:
            raise _not_found(label)
    with path.open("rb") as file:
        if os.fstat(file.fileno()).st_size > MAX_FILE_BYTES:
            raise past_size_limit(f"{label}: ")
        return _read(file, label, chosen, progress)


def loads(
    text: str | bytes, *, rule: Rule | str | None = None, progress: Progress = None
) -> Pattern:
    """The pattern in a text of any format, or with that apgcode. `rule` replaces the text's own.

    >>> loads("bo$2bo$3o!") == loads(".O\\n..O\\nOOO")
    True
    """
    if not isinstance(text, str | bytes):
        raise TypeError(f"loads takes text, not {type(text).__name__}; for a file use load()")
    data = text.encode(errors="replace") if isinstance(text, str) else text
    return _read(io.BytesIO(data), "<text>", None if rule is None else as_rule(rule), progress)


def _read(file: IO[str] | IO[bytes], label: str, rule: Rule | None, progress: Progress) -> Pattern:
    with tracking(progress, "Loading") as tracker:
        tracker.begin(0, 0)
        text = Text(file, label)
        read = _reader_for(text)
        tracker.begin(0, 1)
        pattern = read(text, Labels(text, rule))
    if pattern.name or label.startswith("<"):
        return pattern
    return pattern.replace(name=_stem(label))


def _reader_for(text: Text) -> Reader:
    number, first, _ = next(text.lines(), (0, "", 0))
    if not first:
        raise text.error("it is empty")
    opening = "".join(first[:40].lower().split())
    for signature, reader in _SIGNATURES.items():
        if opening.startswith(signature):
            return reader
    if rle.header_line(text):
        return rle.read
    if plaintext.is_picture(text):
        return plaintext.read
    if rle.is_bare_runs(text):
        return rle.read
    if apgcode.is_apgcode(first):
        return apgcode.read
    for openings, cause in _FOREIGN_SIGNATURES.items():
        if opening.startswith(openings):
            raise text.error(cause)
    if first.startswith("!"):  # it was meant as plaintext, and that reader can name the line
        return plaintext.read
    raise text.error(
        "not a pattern in a format that we know (RLE, macrocell, plaintext, Life 1.05, Life 1.06 "
        f"or an apgcode); line {number} is {shortened(first)}"
    )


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
