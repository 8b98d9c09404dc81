"""Opening a pattern: from a path, a name or a text, to the text that is parsed."""

import errno
import os
import re
import warnings
from pathlib import Path
from typing import IO

from hashlife.base.files import FilePath, with_home
from hashlife.base.progress import Progress, begin_part, tracking
from hashlife.formats.apgcode import is_apgcode
from hashlife.formats.metadata import Metadata, Options
from hashlife.formats.names import catalogue_file, named_object, nearest_names
from hashlife.formats.parsing import first_pattern
from hashlife.formats.text import shortened
from hashlife.formats.unpacking import as_text, check_file_size, read_bytes
from hashlife.pattern.pattern import Pattern
from hashlife.rules.rule import Rule

_ZIP_STARTS = b"PK\3\4", b"PK\5\6"


def load(
    source: FilePath | IO[str] | IO[bytes],
    *,
    rule: Rule | str | None = None,
    marks: bool = False,
    progress: Progress = None,
) -> Pattern:
    """The pattern in a file, given by its path or open; or else with that name or apgcode.

    The address of an object's page on Catagolue gives that object and rule; nothing is fetched.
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
        where = os.fspath(name) if name and isinstance(name, str | os.PathLike) else "<file>"
        folder = None if where.startswith("<") else Path(where).parent
        return _opened(source, where, options._replace(folder=folder), progress)
    where, member = os.fspath(source), None
    path = Path(with_home(where))
    exists = os.path.exists(path)  # noqa: PTH110 (Path's raises at a name that is too long)
    if not exists or path.is_dir():
        if known := catalogue_file(where):
            path = known
        elif is_apgcode(where) or re.fullmatch(r"\S+/object/x[spq][0-9]+_\S+", where):
            return _opened(where.encode(errors="replace"), where, options, progress)
        elif found := named_object(where):
            name, code = found
            return _opened(code.encode(), where, options, progress).replace(name=name)
        elif zip_file := _zip_file_above(path):
            where, member, path = str(zip_file), path.relative_to(zip_file).as_posix(), zip_file
        elif not exists or not where:
            raise _not_found(where)
    with path.open("rb") as file:
        check_file_size(os.fstat(file.fileno()).st_size, f"{where}: ")
        return _opened(file, where, options._replace(folder=path.parent), progress, member)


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
    check_file_size(len(data), "<text>: ")
    return _opened(data, "<text>", Options(rule, marks), progress)


def read_pattern(
    source: IO[str] | IO[bytes] | bytes, where: str, options: Options, member: str | None = None
) -> tuple[Pattern, list[str]]:
    """The pattern in a file or its bytes, and any warnings. `where` names it in messages."""
    data = source if isinstance(source, bytes) else read_bytes(source, where)
    if member is not None or data.startswith(_ZIP_STARTS):
        from hashlife.formats.archive import Archive  # slow to import

        archive = Archive(data, where, member)
        options = options._replace(archived_rules=archive.rule_files)
        metadata = Metadata(archive.text(), options, warnings=archive.warnings)
    else:
        metadata = Metadata(as_text(data, where), options)
    del data  # a large file is then held only once, as text
    begin_part(0, 1)
    pattern = first_pattern(metadata)
    if not pattern.name and not metadata.text.name.startswith("<"):
        pattern = pattern.replace(name=_stem(metadata.text.name))
    return pattern, metadata.warnings


def _opened(
    source: IO[str] | IO[bytes] | bytes,
    where: str,
    options: Options,
    progress: Progress,
    member: str | None = None,
) -> Pattern:
    with tracking(progress, "Loading"):
        pattern, cautions = read_pattern(source, where, options, member)
    for caution in cautions:
        warnings.warn(caution, stacklevel=3)
    return pattern


def _zip_file_above(path: Path) -> Path | None:
    archives = (above for above in path.parents if above.suffix.lower() == ".zip")
    return next(filter(os.path.isfile, archives), None)


def _stem(path: str) -> str:
    name = Path(path)
    return Path(name.stem).stem if name.suffix.lower() == ".gz" else name.stem


def _not_found(where: str) -> FileNotFoundError:
    if "\n" in where or where.endswith("!"):
        hint = "for a pattern's own text, use loads() or standard input"
        where = shortened(where)[1:-1]
    elif names := nearest_names(_stem(where)):
        hint = f"the nearest in the catalogue: {', '.join(names)}"
    else:
        hint = "`hashlife patterns` lists the names"
    return FileNotFoundError(errno.ENOENT, f"no such file or catalogue name ({hint})", where)
