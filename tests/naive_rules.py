"""Steppers for the other families, on dicts from (x, y) to state. They share no code with hashlife.

A rule here is a function of `see`, which gives the state at an offset from the cell.
"""

import naive

RING = naive.RING


def step(cells, rule, reach=1, grid=None):
    """One generation. On a grid every cell is visited, so empty space may turn on."""
    if grid and grid.width and grid.height:
        places = grid.places()
    else:
        near = range(-reach, reach + 1)
        places = {(x + dx, y + dy) for x, y in cells for dx in near for dy in near}
        places = {grid.fold(*place) for place in places} - {None} if grid else places
    fold = grid.fold if grid else lambda x, y: (x, y)
    later = {
        (x, y): rule(lambda dx, dy, x=x, y=y: cells.get(fold(x + dx, y + dy), 0)) for x, y in places
    }
    return {place: state for place, state in later.items() if state}


def run(cells, generations, rule, reach=1, grid=None):
    for _ in range(generations):
        cells = step(cells, rule, reach, grid)
    return cells


def run_b0(cells, start, generations, rule, reach=1, grid=None):
    """Follows the background, and keeps the cells that differ from it."""
    always_on = rule(lambda dx, dy: 1)
    for generation in range(start, start + generations):
        now, then = (1, 1) if always_on else (generation % 2, 1 - generation % 2)

        def stored(see, now=now, then=then):
            return rule(lambda dx, dy: see(dx, dy) ^ now) ^ then

        cells = step(cells, stored, reach, grid)
    return cells


class Grid:
    """`twisted` is "x" if a Klein bottle's top and bottom are twisted, and "y" for its sides."""

    def __init__(self, kind, width, height, shift_x=0, shift_y=0, twisted=""):
        self.kind, self.width, self.height = kind, width, height
        self.shift_x, self.shift_y, self.twisted = shift_x, shift_y, twisted

    def __repr__(self):
        sides = [
            f"{side}{'*' * (self.twisted == axis)}{f'{shift:+}' if shift else ''}"
            for side, axis, shift in [
                (self.width, "x", self.shift_x),
                (self.height, "y", self.shift_y),
            ]
        ]
        return f":{self.kind}{sides[0]},{sides[1]}"

    def places(self):
        left, top = -(self.width // 2), -(self.height // 2)
        return [(left + x, top + y) for x in range(self.width) for y in range(self.height)]

    def fold(self, x, y):
        """The cell that is seen at a place on the grid or next to it, or None."""
        w, h = self.width, self.height
        x, y = x + w // 2, y + h // 2
        off_x, off_y = w and not 0 <= x < w, h and not 0 <= y < h
        if self.kind == "P" and (off_x or off_y):
            return None
        if self.kind in "CS" and off_x and off_y:
            x, y = min(max(x, 0), w - 1), min(max(y, 0), h - 1)
        elif self.kind == "S" and off_y:
            x, y = 0 if y < 0 else w - 1, x
        elif self.kind == "S" and off_x:
            x, y = y, 0 if x < 0 else h - 1
        elif self.kind == "T":
            x, y = x + (off_y and y // h) * self.shift_x, y + (off_x and x // w) * self.shift_y
        else:
            if off_y and (self.kind == "C" or self.twisted == "x"):
                x = w - 1 - x - (self.shift_x != 0 and w % 2 == 0)
            if off_x and (self.kind == "C" or self.twisted == "y"):
                y = h - 1 - y - (self.shift_y != 0 and h % 2 == 0)
        return (x % w if w else x) - w // 2, (y % h if h else y) - h // 2


def two_state(text, is_alive=bool):
    return lambda see: int(
        naive.lives(frozenset(c for c in naive.BLOCK if is_alive(see(*c))), text)
    )


def decaying(verdict, states):
    def rule(see):
        state = see(0, 0)
        return 1 if state < 2 and verdict(see) else state and (state + 1) % states

    return rule


def generations(text, states):
    return decaying(two_state(text, lambda state: state == 1), states)


def larger_than_life(reach, states, middle, survivals, births, shape):
    inside = {
        "M": lambda x, y: True,
        "N": lambda x, y: abs(x) + abs(y) <= reach,
        "C": lambda x, y: x * x + y * y <= reach * reach + reach,
    }[shape]
    near = range(-reach, reach + 1)
    offsets = [(x, y) for x in near for y in near if inside(x, y) and (middle or x or y)]

    def verdict(see):
        count = sum(see(*offset) == 1 for offset in offsets)
        return count in (survivals if see(0, 0) else births)

    return decaying(verdict, states)


def wireworld(see):
    heads = sum(see(*cell) == 1 for cell in RING)
    return [0, 2, 3, 1 if heads in (1, 2) else 3][see(0, 0)]


def neighbours_of(text):
    kind = {9: "V", 25: "H"}.get(len(text)) if text.startswith("MAP") else text[-1]
    return [(x, y) for x, y in RING if not {"V": x and y, "H": x * y < 0}.get(kind)]


def marked(text):
    """Super, and so History, which is its first seven states."""
    verdict, ring = two_state(text, lambda state: state % 2), neighbours_of(text)

    def rule(see):
        state, near = see(0, 0), {see(*cell) for cell in ring}
        live = {other for other in near if other % 2}
        dead = {1: 2, 3: 4, 5: 4, 7: 8, 9: 10, 11: 12}.get(state, 0)
        if state == 6:
            return 6
        if 6 in near and (state % 2 or state == 8 or state >= 13):
            return 0 if state == 7 else dead
        if state % 2:
            return state if verdict(see) else dead
        if verdict(see):
            return {4: 3, 8: 7}.get(state) or _child(live)
        changes = {
            14: (0, True),
            16: (14, live or 14 in near),
            24: (18, live or near & {14, 18}),
            18: (22, 22 in near),
            20: (18, 18 in near),
            22: (20, 20 in near),
        }
        later, happens = changes.get(state, (state, True))
        return later if happens else state

    return rule


def investigator(text):
    ring = neighbours_of(text)

    def rule(see):
        state, near = see(0, 0), {see(*cell) for cell in ring}
        if state > 1:
            return {6: 7, 7: 6, 10: 11, 11: 10, 12: 13, 13: 12, 19: 20, 20: 19}.get(state, state)
        if near & ({2, 3, 6, 7, 14, 16} if state else {8, 9, 12, 13, 14}):
            return 1 - state
        if not state and near & {15, 16} and 1 not in near:
            return 0
        alive = {1, 2, 4, 6, 8, 10, 12, 15, 16, 17 + state, 19 + state}
        return two_state(text, lambda other: other in alive)(see)

    return rule


def _child(live):
    top = max(live, default=0)
    if (
        (live == {top} and top >= 9)
        or (live == {3, top} and top >= 13)
        or live in ({7, 9}, {7, 11})
    ):
        return top
    return 13 if live and not live & {1, 3, 5, 9, 11} else 1
