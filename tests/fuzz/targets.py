"""What the fuzzer calls: any bytes give a result or one of our errors, and results round-trip.

test_formats_fuzz.py runs the same targets briefly, under hypothesis.
"""

import gzip
import io
import warnings
import zipfile
from contextlib import suppress

import hashlife
from hashlife.base.integers import digits, parse_integer

ROUND_TRIP_CELLS = 300


def any_text(data, marks=False):
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "<text>")  # ours, which name the file
            pattern = hashlife.loads(data, marks=marks)
    except hashlife.HashLifeError as error:
        assert str(error).startswith("<text>"), error
        return
    small = pattern.population <= ROUND_TRIP_CELLS and pattern._tree.level < 100
    small = small and not pattern.rule.bounds  # RLE refuses cells that lie far off the grid
    for format in ["macrocell", "rle"] if small else ["macrocell"]:
        try:
            text = hashlife.dumps(pattern, format)
        except hashlife.FormatError as error:  # an odd rule file may be refused, but nothing else
            assert pattern.rule.source
            assert "would reopen" in str(error)
            continue
        again = hashlife.loads(text, marks=True)
        assert (again, again.generation) == (pattern, pattern.generation)


def rule(data):
    with suppress(hashlife.RuleError):
        parsed = hashlife.Rule(data.decode(errors="replace"))
        if hashlife.Rule(str(parsed)) != parsed:
            raise AssertionError(f"{parsed} is not the rule that was read")


def integer(data):
    text = data.decode(errors="replace")
    try:
        number = parse_integer(text)
    except ValueError as error:
        assert str(error).startswith(("'", '"'))  # ours quote the text, and Python's don't
    else:
        assert parse_integer(digits(number)) == number


def _zipped(members, method):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, method)
    return packed.getvalue()


def _after(opening, marks=False):
    """A target that keeps the fuzzer inside one format."""
    return lambda data: any_text(opening + data, marks)


BIG = b"1" + b"0" * 22  # past 64 bits; seeds near the limit would slow the fuzzer a hundredfold
TABLE = b"n_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\nvar a={0,1,2}\n0,1,a,0,0,a\n"
TREE = b"num_states=2\nnum_neighbors=4\nnum_nodes=5\n1 0 1\n2 0 0\n3 1 1\n4 2 2\n5 3 3\n"
ZIPPED = {
    "a.rle": b"x = 1, y = 1, rule = T\nAB!",
    "T.table": TABLE,
    "b/T.rule": b"?",
    "b/c.cells": b"OOO",
}

# By name: the target, and inputs to start from.
TARGETS = {
    "rle": (
        any_text,
        [
            b"#CXRLE Pos=-7,12 Gen=345\n#N a\n#O b\n#C c\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!",
            b"#P 1 2\n#r 23/36\nx=0,y=0\n99999999999o3b$400o12345678901234567890$2\n0o",
            b"x = 3, y = 3, rule = LifeSuper\r\nHGX$J.pA$\r\n#C in\r\nIOW!",
            b"```\nx = 1, y = 1, rule = LifeHistory 2A.C$D2E!\n```",
            b"#R -%s 0\n%sbo$o!" % (BIG, BIG),
            gzip.compress(b"bo$2bo$3o!", mtime=0),
        ],
    ),
    "states": (
        _after(b"x = 3, y = 2, rule = ", marks=True),
        [
            b"/2/256\n2.A3pX$yOp\nBx%syA2$o!" % BIG,
            b"LifeHistory:K8*+1,6, origin = (1, 2)\n2AF$9C.E!",
            b"B0/S2:T0,5\n#CXRLE Gen=1\nbo$3o!",
        ],
    ),
    "macrocell": (
        _after(b"[M2]\n"),
        [
            b"#R B36/S23\n#G 12\n#N a\n.*$***$\n$$*$\n4 1 0 2 1\n5 3 0 0 3\n6 4 4 0 0\n7 0 5 5 0",
            b"#R LifeHistory\n1 2 1 0 4\n1 0 0 3 0\n2 1 2 0 0\n3 0 0 0 3\n4 4 4 4 4\n",
            b"#R /2/200\n#C a\\\n#C+b\n1 199 1 0 17\n2 1 0 0 1\n3 2 2 0 0\n4 0 3 3 0\n",
            b"#R T\n#@ @RULE T\n#@ @TABLE\n#@ %s\n1 0 2 1 0\n" % TABLE.replace(b"\n", b"\n#@ "),
            b"10000 0 0 0 0\n10001 1 0 0 1\n",
        ],
    ),
    "plaintext": (
        _after(b"!"),
        [
            b"Name: a\n!b\n.O\n\n..*\n!c\nOOo\n",
            b"\r\n\xc2\xa0 .O\r\n",
            b"a\n5k10h@!\n23.O15.3O\n\n!b\n2O9\n",
        ],
    ),
    "life105": (
        _after(b"#Life 1.05\n"),
        [b"#D a\n#N\n#R 23/3\n#P -1 -1\n.*\n\n..*\n#P\n***\n#P 99999999999999999999 4\n*\n"],
    ),
    "life106": (
        _after(b"#Life 1.06\n"),
        [b"#D a\n#N b\n0 -1\n1 0\n-99999999999999999 1\n", b"+1 2\n-%s 5\n" % BIG],
    ),
    "mcell": (
        _after(b"#MCell 4.20\n"),
        [
            b"#GAME Generations\n#RULE 345/2/40\n#BOARD 14x11\n#WRAP 1\n#D a\n#L .2A$aB3\n#L $ jO",
            b"#GOLLY WireWorld\n#RULE 1,0,0\n#L 99999999999C2$H",
        ],
    ),
    "zip": (any_text, [_zipped(ZIPPED, zipfile.ZIP_STORED), _zipped(ZIPPED, zipfile.ZIP_DEFLATED)]),
    "paste": (
        any_text,
        [
            b"Ann wrote:\n> > [code]#CXRLE Gen=5\n> > x = 3, y = 3\n> > bo$2bo$3o![/code]\n>\nOk",
            b"Look\n```life\n!Name: a\n.O\nOOO\n!Name: b\nOO\n```\n<pre>xs4_33<br>&gt;</pre>",
            b"So: 2o$2o! and\n[M2]\n*$\n4 1 0 0 0\n\nThanks\n#Life 1.06\n1 2\nSee xp2_7.",
            b"Rule: HighLife\n#CXRLE Gen=-1,000\n```\nbo\\$2bo\\$3o!\n```\nIn b3s23 [[ PASTE o! ]]",
            b"Here: .O.\n..O\n\nOOO\n\nAnd this:\nOO\nOO\n\n[Message clipped]",
            b"See <https://example.org/object/xq4_153/b36s23>, or `xs4_33`.",
        ],
    ),
    "rulefile": (
        _after(b"x = 1, y = 1, rule = T\nA!\n@RULE T\n"),
        [b"@TABLE\n" + TABLE + b"@COLORS\n1 255 0 0\n", b"Some prose\n@TREE\n" + TREE],
    ),
    "apgcode": (
        _after(b"x"),
        [b"q4_153", b"s4_33", b"p15_4r4z4r4", b"p2_7yzw7xzz0y07", b"q1_3_03/g3b2s"],
    ),
    "rule": (
        rule,
        [b"B3/S23", b"23/36", b"b2-a3ceS12", b"B2/S34H", b"B13/S012V", b"Life", b"345/2/4"]
        + [b"W30", b"B0/S8:K9*+1,4", b"B36/S23History:T0,5", b"R2,C3,M1,S3..5,B3..4,NN:P9,9"]
        + [b"MAP" + data for data in (b"FgF/aGgXfugXfugWgIDoAA==", b"AAD//w", b"AR" * 43)],
    ),
    "integer": (integer, [b"2.5e30", b"10^9", b"2**40", b"1,000,000", b"1_000", b"-3*2^10+1e-0"]),
}
