"""The compiled core. Big integers cross as little-endian bytes. See `_native` for the details."""

import enum
from array import array
from collections.abc import Callable, Sequence
from typing import final

import numpy as np
from numpy.typing import NDArray

LEAF_LEVEL: int
MAX_WORD_LEVEL: int

@final
class Node:
    """A canonical square of 2^level cells a side. Equal nodes have the same cells."""

    @property
    def level(self) -> int: ...
    def children(self) -> tuple[Node, Node, Node, Node]: ...
    def __bool__(self) -> bool: ...

class Rule:
    """A base case for the recursion. Rules with one name share their cached results."""

@final
class TwoStateRule(Rule):
    def __init__(self, name: bytes, circuits: list[tuple[bool, bytes]], /) -> None: ...

@final
class Automaton:
    """A rule that steps cells of a byte each. `kernel/automaton.hpp` describes the arguments."""

    @staticmethod
    def by_verdict(states: int, turns: list[bytes], /) -> Automaton: ...
    @staticmethod
    def by_table(
        states: int, cells: list[int], sets: bytes, inputs: bytes, results: bytes, /
    ) -> Automaton: ...
    @staticmethod
    def by_tree(states: int, cells: list[int], entries: bytes, /) -> Automaton: ...
    @staticmethod
    def with_super_marks(table: bytes, neighbours: int, /) -> Automaton: ...
    @staticmethod
    def by_counting(
        states: int,
        reach: int,
        state_weights: bytes,
        span: int,
        directions: bytes,
        terms: bytes,
        turns: list[bytes],
        /,
    ) -> Automaton: ...

@final
class ByteRule(Rule):
    def __init__(
        self,
        name: bytes,
        automaton: Automaton,
        patch_level: int,
        base_level: int,
        base_step_log2: int,
        wall: int,
        /,
    ) -> None: ...

class Operation(enum.Enum):
    EITHER = 0
    BOTH = 1
    FIRST_ONLY = 2
    JUST_ONE = 3

class MacrocellError(Exception):
    """Its arguments are the name of the cause and the offset of the line."""

# The engine
def connect(
    progress: Callable[[float], None],
    budget_warning: Callable[[int], None],
    budget_error: Callable[[str], Exception],
    /,
) -> None: ...
def advance(node: Node, rule: Rule, generations: bytes, threads: int, /) -> Node: ...
def set_budget(max_bytes: int, /) -> None: ...
def set_core_count(cores: int, /) -> None: ...
def collect() -> None: ...
def stats() -> tuple[int, int, int, int, int]: ...
def kernels() -> list[str]: ...
def kernel() -> str: ...
def choose_kernel(place: int, /) -> None: ...

# The case for opposing streams, for its tests.
class StreamUse(enum.Enum):
    WHEN_IT_PAYS = 0
    NEVER = 1
    ALWAYS = 2

def set_stream_use(use: StreamUse, /) -> None: ...
def windows_copied() -> int: ...

@final
class SharingTrial:
    """Decides whether threads share a jump's work. It is here for its tests."""

    def __init__(self) -> None: ...
    def next_spell(self, own: int, everyones: int, seconds: float, /) -> bool: ...

# The store's sizing policy, for its tests. The parts are nodes, leaves, index and result table.
def allowance_for(budget: int, live_bytes: int, call_bytes: int, /) -> int: ...
def next_sizes(
    allowance: int,
    current: Sequence[int],
    used: Sequence[int],
    least: Sequence[int],
    recent: Sequence[int],
    /,
) -> tuple[int, int, int, int]: ...

# Making nodes
def empty(level: int, /) -> Node: ...
def join(nw: Node, ne: Node, sw: Node, se: Node, /) -> Node: ...
def from_cells(xy_by_row: NDArray[np.uint64] | array[int], /) -> Node: ...
def from_words(words: NDArray[np.uint32], /) -> Node: ...
def combine(operation: Operation, first: Node, second: Node, /) -> Node: ...
def square_at(node: Node, reach: int, x: bytes, y: bytes, level: int, /) -> Node: ...
def cut(node: Node, vertical: bool, place: bytes, keep_after: bool, /) -> Node: ...
def reorient(
    node: Node, transpose: bool, flip_x: bool, flip_y: bool, patch_level: int, /
) -> Node: ...
def match(node: Node, wanted_leaf: Node, mask_leaf: Node, /) -> Node: ...

# Reading nodes
def population(node: Node, /) -> bytes: ...
def bounds(node: Node, /) -> tuple[bytes, bytes, bytes, bytes]: ...
def paint_cells(node: Node, cells: NDArray[np.bool_], /) -> None: ...
def count_blocks(
    node: Node, block_level: int, places: NDArray[np.uint32], /
) -> tuple[int, bytes]: ...
def list_cells(node: Node, /) -> bytes: ...

# Envelopes and rule ranges
def envelope(
    node: Node, rule: Rule, generations: bytes, max_results: int, /
) -> tuple[Node, Node] | None: ...
def neighbourhoods(node: Node, /) -> bytes: ...

# The probe through time
def base_of(rule: Rule, /) -> tuple[int, int]: ...
def differing_generations(tile: Node, rule: Rule, mask: Node, expected: Node, /) -> int: ...
def later_quarters(
    tile: Node, rule: Rule, generations: bytes, wanted: Sequence[bool], threads: int, /
) -> list[Node]: ...

# Cells of many states, and bounded grids
def from_states(cells: NDArray[np.uint8], patch_level: int, /) -> Node: ...
def paint_states(node: Node, patch_level: int, cells: NDArray[np.uint8], /) -> None: ...
def recode(node: Node, from_level: int, to_level: int, new_states: bytes, /) -> Node: ...
def count_states(node: Node, patch_level: int, /) -> bytes: ...
def run_grid(
    node: Node,
    automaton: Automaton,
    patch_level: int,
    width: int,
    height: int,
    halo: bytes,
    generations: int,
    /,
) -> tuple[Node, int, int]: ...

# The bodies of files. The writers give their text in pages of a few megabytes.
def read_rle(text: bytes, start: int, end: int, /) -> tuple[Node, int, int, int]: ...
def read_macrocell(text: bytes, /) -> tuple[Node, int, list[int]]: ...
def write_macrocell(node: Node, /) -> list[str]: ...
def read_state_rle(
    text: bytes, start: int, end: int, states: int, /
) -> tuple[list[Node], int, int, int]: ...
def write_state_rle(edges: Node, patch_level: int, left: int, top: int, /) -> list[str]: ...
def read_state_macrocell(text: bytes, patch_level: int, /) -> tuple[Node, int, list[int]]: ...
def write_state_macrocell(node: Node, patch_level: int, /) -> list[str]: ...

# Separating objects
class Goal(enum.Enum):
    LARGEST_OBJECTS = 0
    ANY_OBJECTS = 1
    OBJECTS_AND_SHIPS = 2
    SHIPS = 3

def separate(
    node: Node,
    table: bytes,
    touching: int,
    goal: Goal,
    core: tuple[int, int, int, int],
    min_generations: int,
    max_generations: int,
    max_span: int,
    held_bytes: int,
    /,
) -> tuple[dict[bytes, bytes], dict[bytes, bytes], dict[bytes, bytes]]: ...
def split_tile(tile: Node, /) -> list[Node]: ...

# Running soups until they settle
MAX_BOARD_START: int

@final
class Board:
    def __init__(self, counted: bool, gates: bytes, /) -> None: ...
    def settle(self, cells: NDArray[np.bool_], limit: int, /) -> tuple[int, list[bytes]] | None: ...
