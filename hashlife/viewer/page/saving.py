"""Saves a page: the HTML, style and script of this folder, with the pattern packed among them."""

import base64
import hashlib
import html
import re
import zlib
from collections.abc import Iterable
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

# Each module comes after those that it imports.
_MODULES = (
    "numbers",
    "quadtree",
    "contents",
    "camera",
    "blocks",
    "painting",
    "gestures",
    "explorer",
    "main",
)
_ADVANCING_SHARE = 0.9  # of the progress; the rest is packing
_PIECE_BYTES = 1 << 20  # compressed at once, so that Ctrl-C is never kept waiting


def save_page(
    pattern: Pattern,
    path: FilePath,
    *,
    generations: Iterable[IntLike] = (0,),
    progress: Progress = None,
) -> None:
    """Saves one HTML file in which anyone can explore the pattern, with no network or server.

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


def _html(title: str, contents: str) -> str:
    def source(name: str) -> str:
        return files(__package__).joinpath(name).read_text(encoding="utf-8")

    # One file can't import another, so the modules become one, in which they see each other.
    modules = "\n".join(source(f"{module}.js") for module in _MODULES)
    script = re.sub(r"^import [^;]*;\n", "", modules, flags=re.MULTILINE)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    # The browser is told to run this script alone, and to fetch nothing.
    policy = (
        f"default-src 'none'; script-src 'sha256-{digest}'; "
        "style-src 'unsafe-inline'; img-src data:"
    )
    return Template(source("page.html")).substitute(
        policy=policy,
        title=html.escape(title),
        style=source("page.css"),
        contents=contents,
        script=script,
    )
