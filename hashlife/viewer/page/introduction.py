"""What a page tells someone who has never heard of Life: cells, generations and the rule."""

import re
from itertools import groupby

from hashlife.rules.rule import LIFE, Rule, without_grid, without_marks

_NEIGHBOURS = {"": "eight neighbours", "V": "four side neighbours", "H": "six hexagonal neighbours"}
# These match the canonical spellings, which are those of `str(rule)`.
_LIFE_LIKE = re.compile(r"B(?P<birth>\d*)/S(?P<survival>\d*)(?P<suffix>[HV]?)")
_GENERATIONS = re.compile(r"(?P<survival>\d*)/(?P<birth>\d*)/\d+(?P<suffix>[HV]?)")
_LARGER_THAN_LIFE = re.compile(
    r"R\d+,C\d+,M(?P<own>\d),S(?P<survival>[\d.]+),B(?P<birth>[\d.]+),N."
)
_WIREWORLD = (
    "an electron's head becomes a tail, a tail becomes wire, and wire becomes a head if one or "
    "two of its eight neighbours are heads."
)


def introduction(rule: Rule) -> str:
    on_plane = without_grid(rule)
    plain = without_marks(on_plane) or on_plane
    game = "Conway's Game of Life" if plain == LIFE else "a relative of Conway's Game of Life"
    grid = f"a bounded grid (a {rule.grid.name})" if rule.grid else "an endless grid"
    states = "alive (coloured) or dead" if plain.states == 2 else f"in one of {rule.states} states"
    sentences = [
        f"This is {game}: {grid} of square cells, each {states}, that changes by itself in steps "
        "called generations.",
        f"In each generation, {_in_words(plain)}",
    ]
    if plain != on_plane:
        sentences.append("Extra colours mark cells, such as those that were once alive.")
    if rule.has_b0:
        sentences.append(
            "Empty space comes alive too, so here a coloured cell is one that differs from the "
            "background."
        )
    return " ".join(sentences)


def _in_words(rule: Rule) -> str:
    name = "" if rule.source else str(rule)  # a rule file may have any name
    if name == "WireWorld":
        return _WIREWORLD
    if match := _LIFE_LIKE.fullmatch(name) or _GENERATIONS.fullmatch(name):
        neighbours = _NEIGHBOURS[match["suffix"]]
        birth, survival = _counts(match["birth"]), _counts(match["survival"])
    elif match := _LARGER_THAN_LIFE.fullmatch(name):
        itself = " (and itself)" if match["own"] == "1" else ""
        neighbours = f"neighbours within range {rule.range}{itself}"
        birth, survival = (match[half].replace("..", " to ") for half in ("birth", "survival"))
    else:
        return (
            "a fixed rule gives every cell its next state, from its own state and those of the "
            "cells around it."
        )
    born = f"a dead cell is born with {birth}" if birth else "no cell is ever born"
    dies = "dies" if rule.states == 2 else "fades away through the other states"
    survives = (
        f"a live cell survives with {survival} and otherwise {dies}"
        if survival
        else f"a live cell always {dies}"
    )
    return f"every cell counts how many of its {neighbours} are alive: {born}, and {survives}."


def _counts(digits: str) -> str:
    """The counts of a rule's spelling, in words.

    >>> _counts("3"), _counts("23"), _counts("035678")
    ('exactly 3', '2 or 3', '0, 3 or 5 to 8')
    """
    parts = []
    for _, consecutive in groupby(enumerate(digits), lambda pair: int(pair[1]) - pair[0]):
        run = [digit for _, digit in consecutive]
        parts += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else run
    if len(parts) > 1:
        return f"{', '.join(parts[:-1])} or {parts[-1]}"
    return f"exactly {digits}" if len(digits) == 1 else "".join(parts)
