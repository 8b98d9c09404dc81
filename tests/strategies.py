"""What hypothesis draws from."""

import base64

from hypothesis import strategies as st


def digits(counts):
    return st.sets(st.sampled_from(counts)).map(lambda chosen: "".join(sorted(chosen)))


def _map_rule(table):
    return "MAP" + base64.b64encode(bytes([table[0] & 0x7F]) + table[1:]).decode().rstrip("=")


life_like_rules = st.builds("B{}/S{}".format, digits("12345678"), digits("012345678"))
rules = st.one_of(
    st.just("B3/S23"),
    life_like_rules,
    st.sampled_from(["B2-a/S12", "B3/S2-i34q", "B2ce3aiy/S23", "B2/S34H", "B13/S012V"]),
    st.binary(min_size=64, max_size=64).map(_map_rule),
)

offsets = st.one_of(
    st.integers(-100, 100),
    st.builds(
        lambda sign, power, near: sign * 2**power + near,
        st.sampled_from([-1, 1]),
        st.sampled_from([31, 32, 62, 63, 64, 65, 200]),
        st.integers(-40, 40),
    ),
)


def _placed(cells, dx, dy):
    return {(x + dx, y + dy) for x, y in cells}


def _cells_within(side, most):
    return st.sets(st.tuples(st.integers(0, side), st.integers(0, side)), max_size=most)


clumps = _cells_within(9, 60)
near_cells = st.lists(
    st.builds(_placed, clumps, st.integers(-70, 70), st.integers(-70, 70)), max_size=4
).map(lambda parts: set().union(*parts))
far_cells = st.lists(st.builds(_placed, clumps, offsets, offsets), max_size=4).map(
    lambda parts: set().union(*parts)
)
cells = st.one_of(near_cells, far_cells)
