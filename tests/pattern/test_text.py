"""`str(pattern)`."""

from hypothesis import given
from hypothesis import strategies as st

from hashlife import Pattern, load, loads


def test_a_small_pattern_prints_its_cells_below_its_summary():
    glider = load("glider").shift(10**30, -5)
    assert str(glider) == f"{glider!r}\n.O.\n..O\nOOO"
    assert "\n" not in repr(glider)


@given(st.sets(st.tuples(st.integers(0, 79), st.integers(0, 39)), min_size=1))
def test_the_printed_cells_are_the_pattern(cells):
    rows = str(Pattern(cells)).partition("\n")[2]
    assert loads(rows).normalized() == Pattern(cells).normalized()


def test_an_empty_or_large_pattern_prints_only_its_summary():
    huge = load("gosper-gun").advance(10**30)
    for pattern in Pattern(), Pattern([(0, 0), (80, 0)]), Pattern([(0, 0), (0, 40)]), huge:
        assert str(pattern) == repr(pattern)


def test_states_have_the_letters_of_rle():
    assert str(Pattern.from_array([[1, 0, 3]], rule="WireWorld")).endswith("\nA.C")
    many = Pattern.from_array([[1, 0], [25, 255]], rule="/2/256")
    assert str(many).endswith("\n A .\npAyO")
    assert "\n" not in str(many | many.shift(39, 0))
