"""What the fuzzer calls: any bytes give a result or one of our errors, and results round-trip.

test_formats_fuzz.py runs the same targets briefly, under hypothesis.
"""

import gzip
import warnings
from contextlib import suppress

import hashlife
from hashlife.base.integers import digits, parse_integer

ROUND_TRIP_CELLS = 300


def any_text(data):
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".* may be cut short")
            pattern = hashlife.loads(data)
    except hashlife.HashLifeError as error:
        assert str(error).startswith("<text>")
        return
    small = pattern.population <= ROUND_TRIP_CELLS and pattern._tree.node.level < 100
    for format in ["macrocell", "rle"] if small else ["macrocell"]:
        again = hashlife.loads(hashlife.dumps(pattern, format))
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


def _after(opening):
    """A target that keeps the fuzzer inside one format."""
    return lambda data: any_text(opening + data)


BIG = b"1" + b"0" * 22  # past 64 bits; seeds near the limit would slow the fuzzer a hundredfold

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
    "macrocell": (
        _after(b"[M2]\n"),
        [
            b"#R B36/S23\n#G 12\n#N a\n.*$***$\n$$*$\n4 1 0 2 1\n5 3 0 0 3\n6 4 4 0 0\n7 0 5 5 0",
            b"#R LifeHistory\n1 2 1 0 4\n1 0 0 3 0\n2 1 2 0 0\n3 0 0 0 3\n4 4 4 4 4\n",
            b"10000 0 0 0 0\n10001 1 0 0 1\n",
        ],
    ),
    "plaintext": (_after(b"!"), [b"Name: a\n!b\n.O\n\n..*\n!c\nOOo\n", b"\r\n\xc2\xa0 .O\r\n"]),
    "life105": (
        _after(b"#Life 1.05\n"),
        [b"#D a\n#N\n#R 23/3\n#P -1 -1\n.*\n\n..*\n#P\n***\n#P 99999999999999999999 4\n*\n"],
    ),
    "life106": (
        _after(b"#Life 1.06\n"),
        [b"#D a\n#N b\n0 -1\n1 0\n-99999999999999999 1\n", b"+1 2\n-%s 5\n" % BIG],
    ),
    "apgcode": (_after(b"x"), [b"q4_153", b"s4_33", b"p15_4r4z4r4", b"p2_7yzw7xzz0y07"]),
    "rule": (
        rule,
        [b"B3/S23", b"23/36", b"b2-a3ceS12", b"B2/S34H", b"B13/S012V", b"Life", b"345/2/4"]
        + [b"MAP" + data for data in (b"FgF/aGgXfugXfugWgIDoAA==", b"AAD//w", b"AR" * 43)],
    ),
    "integer": (integer, [b"2.5e30", b"10^9", b"2**40", b"1,000,000", b"1_000", b"-3*2^10+1e-0"]),
}
