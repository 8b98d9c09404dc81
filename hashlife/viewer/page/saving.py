"""Saves a page: the HTML, style and script of this folder, with the pattern packed among them."""

import base64
import hashlib
import html
import re
import zlib
from collections.abc import Iterable
from graphlib import TopologicalSorter
from importlib.resources import files
from itertools import islice
from pathlib import Path
from string import Template

from hashlife.base.errors import FormatError, LimitError
from hashlife.base.files import FilePath, replacing
from hashlife.base.geometry import Box
from hashlife.base.integers import IntLike, as_count
from hashlife.base.limits import MAX_PAGE_GENERATIONS
from hashlife.base.progress import Progress, begin_part, report_part_done, tracking
from hashlife.pattern.pattern import Pattern, as_pattern
from hashlife.viewer.page.contents import page_contents, title_of

PAGE_SUFFIXES = (".html", ".htm")

_IMPORT = re.compile(r'^import [^;]* from "\./([\w.]+)";\n', re.MULTILINE)
_ADVANCING_SHARE = 0.9  # of the progress; the rest is packing
_PIECE_BYTES = 1 << 20  # Ctrl-C is checked after compressing each piece of this size


def save_page(
    pattern: Pattern,
    path: FilePath,
    *,
    generations: Iterable[IntLike] = (0,),
    progress: Progress = None,
) -> None:
    """Saves one HTML file in which anyone can run and explore the pattern, with no network.

    It holds the pattern after each of these numbers of generations, and opens at the first that is
    listed. Its size follows the distinct nodes, never the area or the population.
    """
    write_page(as_pattern(pattern), path, generations, None, progress)


def write_page(
    pattern: Pattern,
    path: FilePath,
    generations: Iterable[IntLike],
    region: Box | None,
    progress: Progress,
) -> None:
    """As `save_page`. The page opens on the region, if there is one."""
    if Path(path).suffix.lower() not in PAGE_SUFFIXES:
        raise FormatError(f"{path}: the name of a page must end in .html")
    offsets = _as_offsets(generations)
    as_count(pattern.generation + max(offsets), "the generation")
    with replacing(path) as file, tracking(progress, "Saving"):
        begin_part(0, _ADVANCING_SHARE)
        contents = page_contents(pattern, offsets, region)
        begin_part(_ADVANCING_SHARE, 1)
        page = _html(title_of(pattern), _packed(contents))
        # A name that came from a file's name may not be valid Unicode.
        file.write_bytes(page.encode(errors="replace"))


def _as_offsets(generations: Iterable[IntLike]) -> list[int]:
    if not isinstance(generations, Iterable) or isinstance(generations, str | bytes):
        raise TypeError("generations are several whole numbers, such as range(30) or [0, 10**9]")
    listed = list(islice(generations, MAX_PAGE_GENERATIONS + 1))
    if not listed:
        raise ValueError("a page needs at least one generation")
    if len(listed) > MAX_PAGE_GENERATIONS:
        raise LimitError(f"a page holds at most {MAX_PAGE_GENERATIONS:,} generations")
    return [as_count(offset, "a number of generations") for offset in listed]


def _packed(contents: bytes) -> str:
    """Compressed, and in base 64, which has no character that means anything in HTML."""
    compressor, pieces = zlib.compressobj(), []
    for start in range(0, len(contents), _PIECE_BYTES):
        report_part_done(start / len(contents))
        pieces.append(compressor.compress(contents[start : start + _PIECE_BYTES]))
    return base64.b64encode(b"".join([*pieces, compressor.flush()])).decode()


def _source(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _script() -> str:
    """main.js and all that it imports, as one module, since a page can't import from itself."""
    sources, imports, wanted = {}, {}, ["main.js"]
    for name in wanted:
        sources[name] = _source(name)
        imports[name] = _IMPORT.findall(sources[name])
        wanted += [other for other in imports[name] if other not in wanted]
    in_order = TopologicalSorter(imports).static_order()
    return _IMPORT.sub("", "\n".join(sources[name] for name in in_order))


def _html(title: str, contents: str) -> str:
    scripts = {"guard": _source("guard.js"), "script": _script()}
    digests = (hashlib.sha256(script.encode()).digest() for script in scripts.values())
    allowed = " ".join(f"'sha256-{base64.b64encode(digest).decode()}'" for digest in digests)
    # The browser is told to run these scripts alone, and to fetch nothing.
    policy = f"default-src 'none'; script-src {allowed}; style-src 'unsafe-inline'; img-src data:"
    return Template(_source("page.html")).substitute(
        scripts,
        policy=policy,
        title=html.escape(title),
        style=_source("controls.css") + _source("page.css"),
        contents=contents,
    )
