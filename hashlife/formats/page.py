"""Reading a web page that `save_page` wrote. Nothing in the page is run.

One element of the page holds its contents, compressed and in base 64: a line of JSON, and then the
macrocell lines of one tree in which the saved generations stand side by side. The writer is
viewer/page/contents.py.
"""

import base64
import json
import zlib
from typing import Any

from hashlife.base.integers import as_count
from hashlife.base.limits import MAX_PAGE_BYTES
from hashlife.base.text import printable
from hashlife.formats.metadata import Metadata
from hashlife.pattern.pattern import Pattern
from hashlife.rules.rule import RuleText
from hashlife.tree.codecs import MacrocellError
from hashlife.tree.states import as_cells
from hashlife.tree.tree import LEAF_LEVEL, Tree

_CONTENTS = b'<script id="contents" type="application/octet-stream">'
# What bad base 64, zlib data, JSON or tree lines raise, or JSON of the wrong shape.
_DAMAGE = ValueError, LookupError, TypeError, RecursionError, zlib.error, MacrocellError


def read(metadata: Metadata) -> Pattern:
    """The generation at which the page opens."""
    text = metadata.text
    try:
        packed = text.data.partition(_CONTENTS)[2].partition(b"<")[0]
        unpacker = zlib.decompressobj()
        contents = unpacker.decompress(base64.b64decode(packed), MAX_PAGE_BYTES + 1)
        if not unpacker.eof:
            raise ValueError
        line, _, lines = contents.partition(b"\n")
        facts = json.loads(line)
        _note(facts, metadata)
        tree = _first_tree(facts, lines)
    except _DAMAGE as error:
        if isinstance(error, MacrocellError) and error.args[0] == "level":
            cause = "side by side, its generations are wider than the plane"
            raise text.error(f"{cause}; open it in a browser, and download one") from None
        raise text.error("the page is damaged or cut short") from None
    return metadata.pattern(tree, (0, 0))


def _note(facts: dict[str, Any], metadata: Metadata) -> None:
    metadata.name = facts["name"] and str(facts["name"])
    metadata.comments = [str(comment) for comment in facts["comments"]]
    metadata.generation = as_count(_integer(facts["frames"][facts["first"]]["generation"]), "")
    rule = str(facts["rule"])
    metadata.note_rule(rule, None)
    # Older pages hold only the rule's name, which is looked up as for any other file.
    if source := facts.get("ruleFile"):
        origin = printable(metadata.text.name)
        metadata.rule_files.append(RuleText(str(source), origin, name=rule.partition(":")[0]))
    elif "ruleFile" in facts and metadata.options.rule is None:
        metadata.options = metadata.options._replace(folder=None)  # the rule is a built-in one


def _first_tree(facts: dict[str, Any], lines: bytes) -> Tree:
    """In the lines, a cell is a square of 2^patchLevel bits a side."""
    root, place = facts["frames"][facts["first"]]["root"], facts["places"][facts["first"]]
    patch_level = (0, 1, 2)[facts["patchLevel"]]
    whole = Tree.from_macrocell_lines(lines)
    level = min(max(root["level"] + patch_level, LEAF_LEVEL + 1), whole.level)
    bits = Tree(whole.square(_integer(place["x"]) << patch_level, 0, level))
    return as_cells(bits, patch_level).shift(_integer(root["x"]), _integer(root["y"]))


def _integer(exact: dict[str, str]) -> int:
    return int(exact["hex"], 16)
