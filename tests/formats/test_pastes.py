"""Patterns as they are pasted from forums, mail and chat: quoted, fenced, among prose, or two."""

import html
import re

import pytest

from hashlife import FormatError, Pattern, Rule, RuleError, dumps, load, loads

GLIDER = Pattern([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])
BLOCK = Pattern([(0, 0), (1, 0), (0, 1), (1, 1)])
FAR = GLIDER.shift(-7, 11).replace(rule="B36/S23", generation=500)

# By format: a glider's text and what it gives, and a block's text.
GLIDERS = {
    "rle": ("#CXRLE Pos=-7,11 Gen=500\n#N g\nx = 3, y = 3, rule = B36/S23\nbo$2bo$\n3o!", FAR),
    "rle with no rule": ("x = 3, y = 3\nbo$2bo$3o!", GLIDER),
    "rle with no header": ("bo$2bo$\n3o!", GLIDER),
    "macrocell": (dumps(FAR, "macrocell").rstrip(), FAR),
    "plaintext": ("!Name: g\n!\n.O\n..O\nOOO", GLIDER),
    "picture": (".*.\n..*\n***", GLIDER),
    "life105": ("#Life 1.05\n#P -7 11\n.*\n..*\n***", GLIDER.shift(-7, 11)),
    "life106": ("#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2", GLIDER),
    "mcell": ("#MCell 4.20\n#RULE 23/36\n#L .A$..A\n#L $3A", GLIDER.replace(rule="B36/S23")),
    "dblife": ("! g\n2k@!\n.O\n2.O\n3O", GLIDER.shift(0, 1)),
    "apgcode": ("xq4_153", load("xq4_153")),
}
BLOCKS = {
    "rle": "#N b\n#CXRLE Gen=9\nx = 2, y = 2, rule = NoSuchRule\n2o$2o!",
    "rle with no header": "2o$2o!",
    "macrocell": "[M2] (x)\n#R B2/S\n**$**$\n4 1 0 0 0",
    "plaintext": "!Name: b\nOO\nOO",
    "life105": "#Life 1.05\n#R 2/3\n#P 9 9\n**\n**",
    "life106": "#Life 1.06\n8 8\n9 8\n8 9\n9 9",
    "mcell": "#MCell 4.20\n#L 2A$2A",
    "apgcode": "xs4_33",
}


def quoted(text, mark="> "):
    return re.sub("(?m)^", mark, text)


WRAPPINGS = {
    "quoted": quoted,
    "quoted with a name": lambda text: quoted(text, "Bob> "),
    "quoted with colons": lambda text: quoted(text, ": "),
    "in a program's comment": lambda text: quoted(text, "// "),
    "quoted tightly": lambda text: quoted(text, ">>"),
    "quoted twice": lambda text: quoted(quoted(text)),
    "quoted with bars": lambda text: quoted(text, " | "),
    "quoted but for its first line": lambda text: quoted(text)[2:],
    "a thread": lambda text: (
        f"On 2 May 2024, 10:15, Bob <bob@example.org> wrote:\n> Ann wrote:\n{quoted(text, '> > ')}"
        "\n>\n> Is it new?\n\nNo, it's from 1970.\n-- \nBob\nhttps://example.org/\n"
    ),
    "code tag": lambda text: f"[code]{text}[/code]",
    "nested tags": lambda text: f'[quote="Ann"]See:[CODE=rle]\n{text}\n[/CODE][/quote]Nice!',
    "a forum's page": lambda text: f"Posted 2024\nCode: Select all{text}\n\nTop",
    "fence": lambda text: f"```\n{text}\n```",
    "fence among prose": lambda text: (
        f"# Found\n\nLook:\n\n~~~~ {{.life}}\n{text}\n~~~~\n***\n1. So"
    ),
    "fence in a chat": lambda text: f"look ```{text}``` neat",
    "quoted fence": lambda text: quoted(f"Try\n```text\n{text}\n```\n"),
    "quoted, between lines that are not": lambda text: f"Ann wrote\n{quoted(text)}\nNo, sorry.",
    "escaped for Markdown": lambda text: re.sub("([$*_])", r"\\\1", text),
    "after a colon": lambda text: f"Here it is: {text}".replace(": !", ":\n!"),
    "backticks": lambda text: f"`{text}`",
    "html": lambda text: f'<p>A <b>ship</b>:</p><pre class="a"><code>{text}</code></pre><p>Bye</p>',
    "html with breaks": lambda text: f"<div>{html.escape(quoted(text))}</div>".replace(
        "\n", "<br>"
    ),
    "html paragraphs": lambda text: "<p>" + text.replace("\n", "</p><p>") + "</p>",
    "html blocks": lambda text: "<div>" + text.replace("\n", "<br></div>\n<div>") + "</div>",
    "wiki": lambda text: f"{{{{{{\n{text}\n}}}}}}",
    "python": lambda text: f'text = """{text}"""\nprint(text)',
    "prose": lambda text: (
        f"Oh, a glider, at x = 5, y = 7\nx = the column\nLook:\n{text}\n\nThanks!"
    ),
    "prose apart": lambda text: (
        f"Figure 2\n2024-05-02\nBob, 2 of our books:\n\n{text}\n\n3 more to come"
    ),
    "prose in Chinese": lambda text: f"这是\uff0c滑翔机\uff1a\n{text}\n\n谢谢。",
    "a code named in prose": lambda text: (
        f"It isn't xs4_33 this time.\n\n{text}\n\nNor is it xp2_7."
    ),
}


@pytest.mark.parametrize("wrapping", WRAPPINGS)
def test_a_wrapped_pattern_is_the_same_pattern(wrapping):
    for format, (text, expected) in GLIDERS.items():
        pattern = loads(WRAPPINGS[wrapping](text))
        assert (pattern, pattern.generation) == (expected, expected.generation), format


@pytest.mark.parametrize(
    "text",
    [
        "Here it is: bo$2bo$3o! Enjoy.",
        'Run loads("bo$2bo$3o!") to see it',
        "Generation four bo$2bo$\n3o!",
        "Try this: x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!",
        "One line: x = 3, y = 3, rule = B3/S23 bo$2bo$3o! and that's all",
        "x = 5, y = 7 is where it goes\nx = 3, y = 3\nbo$2bo$3o!",
        "The line x = 1, y = 1, rule = B2/S is a header.\n\nx = 3, y = 3, rule = Life\nbo$2bo$3o!",
        "Moved: #CXRLE Pos=-1,0\nx = 4, y = 3\n2bo$3bo$b3o!",
        "#CXRLE Pos=-1,0\nA title among the comments\nx = 4, y = 3\n2bo$3bo$b3o!",
        "xq4_153\nx = 3, y = 3\nbo$2bo$3o!",
        "x = 3, y = 3\nbo$2bo$3o\n\nIt lost its last character!",
        "! a remark\nbo$2bo$3o!",
        "> x = 3, y = 3\n> bo$2b\no$3o!",
    ],
)
def test_prose_may_touch_the_pattern(text):
    assert loads(text) == GLIDER


def test_an_apgcode_in_a_sentence_counts_when_nothing_else_does():
    assert loads("The block is `xs4_33`, I think.") == BLOCK
    with pytest.warns(UserWarning, match="second pattern"):
        assert loads("Either xs4_33 or xp2_7.") == BLOCK


@pytest.mark.parametrize("between", ["\n", "\n\n", "\n\nAnd then this:\n", "\n```\n```\n"])
@pytest.mark.parametrize("first", GLIDERS)
def test_of_two_patterns_the_first_is_read_with_a_warning(first, between):
    text, expected = GLIDERS[first]
    for format, second in BLOCKS.items():
        if between == "\n" and first == "apgcode" and format != "apgcode":
            continue  # there the code is the title of what follows
        if between == "\n" and format in ("rle with no header", "apgcode"):
            continue  # with no heading, it may be a damaged part of the first
        with pytest.warns(UserWarning, match=r"^<text>, line \d+: a second pattern") as caught:
            pattern = loads(text + between + second)
        assert (pattern, pattern.generation) == (expected, expected.generation), format
        assert pattern.comments == loads(text).comments, format
        assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (".O\n..O\nOOO\n\nand:\nOO\nOO", 6),
        ("!one\n.O\n..O\nOOO\n\n!two\nOO\nOO", 6),
        ("> .O\n> ..O\n> OOO\n\nOO\nOO", 5),
        ("x = 3, y = 3\nbo$2bo$3o\nx = 2, y = 2\n2o$2o!", 3),
        ("bo$2bo$3o! 2o$2o!", 1),
    ],
)
def test_the_warning_gives_the_second_patterns_line(text, line):
    with pytest.warns(UserWarning, match=f"line {line}: a second pattern"):
        assert loads(text) == GLIDER


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("Look:\n.X.\n..O\nOOO", 2),
        ("Look:\n.O.\n..O\nOOQ\nBye", 4),
        (".O.\n..O\nOOO  <- the front", 3),
        ("Look:\nbo$2b?o$\n3o!", 2),
        ("Look:\n> x = 3, y = 3\n> bo$2bo$\n> [message clipped]\n> 3o!", 4),
        ("x = 3, y = three, rule = B36/S23\nbo$2bo$3o!", 1),
        ("x = 2, y = 1, rule = LifeHistory\nAH!", 2),
        ("```\n#Life 1.06\n1 0\nand so on\n2 1\n```", 4),
        ("#Life 1.05\n.*\nsome more\n***", 3),
        ("[M2]\n*$\n4 1 0 0 0\n(snip)\n5 2 0 0 0", 4),
        ("#MCell 4.20\n#L .A$..\nA$3A", 3),
        ("#P 4 4\n.*\n..*\n***", 1),
    ],
)
def test_a_damaged_line_is_never_skipped_as_prose(text, line):
    with pytest.raises(FormatError, match=f"^<text>, line {line}: ") as refusal:
        loads(text)
    assert type(refusal.value) is FormatError


@pytest.mark.parametrize(
    ("keys", "rule"),
    [
        ("rule = B36/S23, origin = (4, 5)", "B36/S23"),
        ("origin = 4, 5, rule = B36/S23", "B36/S23"),
        ("rule=B36/S23,h=1,v=-2,color=0,128,255", "B36/S23"),
        ('name = "a, rule = B2/S", rule = B36/S23; by = Bob Boo', "B36/S23"),
        ("rule = B36/S23:T20,30, view = [1, 2, 3]", "B36/S23:T20,30"),
        ("rule = R2,C0,M1,S3..5,B3..4,NM, speed = 1,5", "R2,C0,M1,S3..5,B3..4,NM"),
        ("rule = MAPFgF/aGgXfugXfugWgIDoAA==, a = 1,2", "MAPFgF/aGgXfugXfugWgIDoAA"),
        ("rule: B36/S23", "B36/S23"),
        ("rule B36/S23", "B36/S23"),
        ("rule = Day & Night", "B3678/S34678"),
        ("rule = , origin = 1,2", "B3/S23"),
    ],
)
@pytest.mark.parametrize("space", ["\n", " "])
def test_a_header_may_have_more_keys_with_commas_in_their_values(keys, rule, space):
    pattern = loads(f"#CXRLE Pos=0,0\nx = 3, y = 3, {keys}{space}bo$2bo$3o!")
    assert pattern == GLIDER.replace(rule=Rule(rule))


@pytest.mark.parametrize("between", ["\n", "\nThe rule is\n"])
def test_a_header_that_gives_no_sizes_is_refused(between):
    with pytest.raises(FormatError, match=r"line [12]: .* touches the cells"):
        loads(f"x = ?, y = ?, rule = B36/S23{between}bo$2bo$3o!")


@pytest.mark.parametrize("rule", ["rule = B36/S23, ", "rule = B36/S23\n", "Rule: HighLife\n"])
def test_a_rule_may_come_before_the_sizes(rule):
    pattern = loads(f"#CXRLE Pos=0,0\n{rule}x = 3, y = 3\nbo$2bo$3o!")
    assert pattern == GLIDER.replace(rule="B36/S23")


def test_a_rule_may_stand_alone_above_the_runs():
    assert loads("rule = B36/S23\nbo$2bo$3o!") == GLIDER.replace(rule="B36/S23")


def test_a_fault_in_a_paste_is_reported_on_its_own_line():
    with pytest.raises(RuleError, match=r"^<text>, line 4: rule 'B9/S'"):
        loads("Hi\n\n> ```\n> x = 1, y = 1, rule = B9/S\n> o!\n> ```")


def test_markup_in_a_comment_is_only_text():
    comments = ("> [code]a[/code] ``` <pre> &amp; `b`", "Code: Select all")
    for format in "rle", "macrocell", "plaintext", "life106":
        text = dumps(GLIDER.replace(comments=comments), format)
        assert loads(text).comments == loads(quoted(text)).comments == comments


def test_the_sample_pastes(shared):
    def opened(name):
        return load(shared / "cases" / name)

    assert opened("paste-quoted.rle") == opened("paste-prose.rle") == GLIDER
    assert opened("header-extra-key.rle") == GLIDER.replace(rule="B36/S23")
    tagged = opened("paste-code-tag.rle")
    assert (tagged, tagged.generation) == (GLIDER.shift(-7, 11), 500)
    for name in "paste-two-first-headerless.rle", "paste-two.cells":
        with pytest.warns(UserWarning, match="second pattern"):
            assert opened(name) == GLIDER


@pytest.mark.parametrize("wrapping", ['"{}"', "\u201c{}\u201d", "\\{}", "Start from {}"])
def test_a_position_is_found_behind_a_quotation_mark_or_prose(wrapping):
    pattern = loads(wrapping.format(GLIDERS["rle"][0]))
    assert (pattern, pattern.generation) == (FAR, 500)


@pytest.mark.parametrize("format", ["macrocell", "plaintext", "life105", "life106", "mcell"])
def test_a_paste_that_has_lost_its_line_breaks_is_not_an_empty_pattern(format):
    with pytest.raises(FormatError, match="needs its line breaks"):
        loads(GLIDERS[format][0].replace("\n", " "))


@pytest.mark.parametrize("format", ["rle", "macrocell", "plaintext", "life106"])
def test_a_mark_that_we_do_not_know_on_every_line_is_refused(format):
    with pytest.raises(FormatError, match="line"):
        loads(quoted(GLIDERS[format][0], "[10:31] bob: "))


@pytest.mark.parametrize("format", ["rle", "macrocell", "life105", "life106", "mcell"])
def test_a_pattern_sent_as_two_chat_messages_is_not_cut_short(format):
    start, _, last = GLIDERS[format][0].rpartition("\n")
    with pytest.raises(FormatError, match="line"):
        loads(f"[10:31] bob: {start}\n[10:32] bob: {last}")


@pytest.mark.parametrize("gap", [" ", "\t"])
def test_line_numbers_are_not_taken_for_counts(gap):
    with pytest.raises(FormatError, match="line 1"):
        loads(f"1{gap}x = 3, y = 3\n2{gap}bo$2bo$3o!")


def test_a_comment_among_runs_with_no_header_drops_none_of_them():
    assert loads("2$\n# a note\nbo$2bo$3o!") == GLIDER.shift(0, 2)
