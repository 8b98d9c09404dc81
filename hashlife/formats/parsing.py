"""From a text to its first pattern: unwrap it, find the pattern, and call its format's reader."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from hashlife.base.limits import MAX_PROSE_LINES
from hashlife.formats import apgcode, lif, macrocell, mcell, plaintext, rle
from hashlife.formats.finding import Opening, find_end, find_opening, find_start, guess_opening
from hashlife.formats.metadata import Metadata
from hashlife.formats.paste import unwrap
from hashlife.formats.rule_files import split_off_rule_files
from hashlife.formats.text import Line, Text, shortened
from hashlife.pattern.pattern import Pattern

_READERS = {
    "macrocell": macrocell.read,
    "plaintext": plaintext.read,
    "life105": lif.read_105,
    "life106": lif.read_106,
    "mcell": mcell.read,
    "apgcode": apgcode.read,
}
# A page of ours forbids the browser to fetch anything, in these words and near its start.
_OUR_PAGE = rb"(?s)\s*+<(?i:!doctype html).{0,1000}default-src 'none'; script-src 'sha256-"
_NOT_PATTERNS = {
    ("<!doctype", "<html"): "this is a web page (HTML), not a pattern; download the raw file",
    ("@rule",): "this is a rule file, not a pattern; put it beside a pattern that names the rule",
}
_CELLS_IN_HEADING = r"[*A-X]\$|[.*O] [.*O]++(?!\S)| -?\d++ -?\d++(?!\S)|#L "


def first_pattern(metadata: Metadata) -> Pattern:
    """The first pattern in the metadata's text. What the user should know goes in its warnings."""
    text = metadata.text
    if re.match(_OUR_PAGE, text.data):
        from hashlife.formats import page  # slow to import

        return page.read(metadata)
    blocks, metadata.rule_files = split_off_rule_files(unwrap(text))
    place, opening = _first_opening(text, blocks)
    block = blocks[place]
    start = find_start(block, opening)
    end = find_end(block, opening, start)
    for line in _lines([*blocks[:place], block.excerpt(0, start)]):
        is_own_comment = line.text[0] == "#" and line.number >= block.first_line
        if opening.format in _READERS or not is_own_comment:
            metadata.note_line_above(line)
    below = [block.excerpt(end)] if end < len(block.data) else []
    _examine_text_below(metadata, below + blocks[place + 1 :], opening)
    script = text.data.find(b"[", 1)  # one character is far quicker to look for than two
    if script >= 0 and b"[[" in text.data and (paste := text.data.find(b"PASTE ", script)) >= 0:
        metadata.warn("the cells of LifeViewer's PASTE are left out", text.line_number(paste))
    if opening.format not in _READERS:
        return rle.read(block.excerpt(0, end), metadata, start)
    is_one_line = opening.sign.number == block.first_line and not next(
        block.lines(opening.sign.end), None
    )
    if is_one_line and re.search(_CELLS_IN_HEADING, opening.sign.text):
        raise block.error("it is all on one line, but the format needs its line breaks")
    return _READERS[opening.format](block.excerpt(start, end), metadata)


def _first_opening(text: Text, blocks: list[Text]) -> tuple[int, Opening]:
    """The first pattern and the place of its block. An apgcode in a sentence is the last resort."""
    doubted = next(text.lines(), None)
    if not doubted:
        raise text.error("it is empty")
    cause = next((c for s, c in _NOT_PATTERNS.items() if doubted.text.lower().startswith(s)), None)
    searches = find_opening, guess_opening, lambda block: next(_apgcodes_in([block]), None)
    for place, opening in (
        (at, find(block)) for find in searches for at, block in enumerate(blocks)
    ):
        if opening and opening.format:
            return place, opening
        if opening:
            doubted = opening.sign
            break
    raise text.error(
        cause
        or "not a pattern in a format that we know (RLE, macrocell, plaintext, Life 1.05, Life "
        f"1.06, MCell, dblife or an apgcode); line {doubted.number} is {shortened(doubted.text)}"
    )


def _examine_text_below(metadata: Metadata, blocks: list[Text], first: Opening) -> None:
    """Warns of a second pattern. If there is none, any rule named here is meant for the first."""
    in_sentence = first.format == "apgcode" and not find_opening(metadata.text)
    codes = _apgcodes_in(blocks if in_sentence else [])
    other_codes = (code for code in codes if code.sign.text != first.sign.text)
    if second := next(filter(None, chain(map(find_opening, blocks), other_codes)), None):
        metadata.warn("a second pattern follows; only the first was read", second.sign.number)
        return
    for line in _lines(blocks):
        if not line.text.startswith(("#C", "#D", "!")):
            metadata.note_mentions(line)


def _apgcodes_in(blocks: list[Text]) -> Iterator[Opening]:
    return (Opening("apgcode", code) for line in _lines(blocks) for code in apgcode.codes_in(line))


def _lines(blocks: list[Text]) -> Iterator[Line]:
    return islice(chain.from_iterable(block.lines() for block in blocks), MAX_PROSE_LINES)
