"""A short run of the fuzzer's targets, on their seeds with random edits."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fuzz.targets import TARGETS

edits = st.lists(
    st.tuples(st.integers(0, 200), st.integers(0, 3), st.text("0159bo$!.*#- \nxyP", max_size=3)),
    max_size=3,
)


@pytest.mark.parametrize("name", TARGETS)
@given(choice=st.integers(0, 20), edits=edits)
def test_any_input_gives_a_result_or_one_of_our_errors(name, choice, edits):
    target, seeds = TARGETS[name]
    data = seeds[choice % len(seeds)]
    for place, removed, added in edits:
        place %= len(data) + 1
        data = data[:place] + added.encode() + data[place + removed :]
    target(data)
