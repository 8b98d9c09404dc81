"""How far a search for objects goes: the longest period, and the widest object.

A search has one reach for the whole pattern, so what it says of one place holds for every other.
Its cost is about the cells times the period, so the default period falls as the population rises.
"""

from typing import NamedTuple

from hashlife.rules.rule import Rule
from hashlife.step import stepper_for
from hashlife.tree.tiling import Tiling
from hashlife.tree.tree import Tree

INTERACTION = 2  # cells farther apart than this have no neighbour in common
ANY_SPAN = 1 << 29  # wider than any object that could be run cell by cell

_CRASH_MARGIN = 41  # kCrashMargin in separation_ships.hpp
_LEAST_LEVEL = 9  # smaller tiles are so many that they cost more in Python than they save

_LONGEST_PERIOD = 1024
_CHEAP_WORK = 10_000 * _LONGEST_PERIOD  # cells times generations: a few tenths of a second
# A longer period is not chosen if the pattern would grow so much within it that the work came to
# over this many times _CHEAP_WORK.
_EXPLOSION = 4
# A search for every ship is cheap up to this many cells, summed over the distinct tiles. A cell
# lies in four tiles, so any pattern of up to 250,000 cells qualifies.
_CHEAP_TILE_CELLS = 10**6
# Past that, we settle for small objects only if their search has this many times fewer cells to
# look at. That is so in a dense and regular field, where small tiles repeat and large ones don't.
# The ratio is about 1 for ash, 2 for Gemini, up to 6 for metapixels, and 16 for a breeder.
_WORTHWHILE_SAVING = 8


class Reach(NamedTuple):
    """The longest period that is sought, and the most cells across that an object may cover."""

    period: int
    span: int

    @property
    def margin(self) -> int:
        """What is found in a box depends on no cell that is farther than this from the box."""
        return self.span + max(self.period + INTERACTION, _CRASH_MARGIN)

    @property
    def level(self) -> int:
        """The level of tiles that have such a margin round their cores."""
        return max((self.margin - 1).bit_length() + 2, _LEAST_LEVEL)


# Each of these is the most that fits one level of tiles. The larger finds Corderships, which have
# period 96, but on a dense field of gliders, such as a breeder's, it takes 14 times as long.
SMALL_OBJECTS = Reach(64, 62)
ANY_SHIP = Reach(128, 382)


def reach_for(tree: Tree, rule: Rule, max_period: int | None) -> Reach:
    """How far a census of these cells searches, by default or with the user's `max_period`."""
    period = max_period or _default_period(tree, rule)
    if tree.population * period <= _CHEAP_WORK:
        return Reach(period, ANY_SPAN)  # one tile holds it all, so no margin limits the width
    if period <= SMALL_OBJECTS.period and least_period(tree) < ANY_SHIP.period:
        return Reach(period, SMALL_OBJECTS.span)
    return Reach(period, max(ANY_SHIP.span, period - INTERACTION))


def least_period(tree: Tree) -> int:
    """The period that a default search reaches, however the pattern grows."""
    is_dense_field = (
        4 * tree.population > _CHEAP_TILE_CELLS
        and (cells := _cells_searched(tree, ANY_SHIP)) > _CHEAP_TILE_CELLS
        and cells > _WORTHWHILE_SAVING * _cells_searched(tree, SMALL_OBJECTS)
    )
    return (SMALL_OBJECTS if is_dense_field else ANY_SHIP).period


def _cells_searched(tree: Tree, reach: Reach) -> int:
    """Equal tiles are searched once, so this may be far fewer than the population."""
    return sum(Tree(tile.node).population for tile in Tiling(tree, None, reach.level).counts)


def _default_period(tree: Tree, rule: Rule) -> int:
    period, stepper = least_period(tree), stepper_for(rule, threads=1)
    while (
        (longer := 2 * period) <= _LONGEST_PERIOD
        and tree.population * longer <= _CHEAP_WORK
        and stepper.advance(tree, longer).population * longer <= _EXPLOSION * _CHEAP_WORK
    ):
        period = longer
    return period
