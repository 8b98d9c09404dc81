import pytest
from hypothesis import given
from hypothesis import strategies as st

from hashlife.rules.circuit import compile_circuit
from hashlife.rules.rule import LIFE, Rule


def evaluate(circuit, index):
    """The circuit's output for one neighbourhood. A wire that is not driven yet is a KeyError."""
    if circuit.counted:
        inputs = [index.bit_count() >> bit & 1 for bit in range(4)] + [index >> 4 & 1]
    else:
        inputs = [index >> bit & 1 for bit in range(9)]
    wires = dict(enumerate([0, 1, *inputs]))
    for wire, (select, low, high) in enumerate(circuit.gates, 11):
        wires[wire] = (wires[low], wires[high])[wires[select]]
    return wires[10 + len(circuit.gates)]


def checked_circuit(table):
    circuit = compile_circuit(table)
    assert 1 <= len(circuit.gates) <= 141
    assert sum(evaluate(circuit, index) << index for index in range(512)) == table
    return circuit


@given(st.sets(st.sampled_from("12345678")), st.sets(st.sampled_from("012345678")))
def test_life_like_rules_compile_to_counted_circuits(birth, survival):
    assert checked_circuit(Rule(f"B{''.join(birth)}/S{''.join(survival)}")._table).counted


@given(st.binary(min_size=64, max_size=64))
def test_any_table_compiles(data):
    checked_circuit(int.from_bytes(data) & ~1)


@pytest.mark.parametrize("text", ["B2-a/S12", "B3/S234c", "B2/S34H", "B13/S012V"])
def test_rules_that_counts_do_not_decide_are_not_counted(text):
    assert not checked_circuit(Rule(text)._table).counted


@pytest.mark.parametrize("bit", range(9))
def test_copying_one_cell_takes_one_gate(bit):
    table = sum(1 << index for index in range(512) if index >> bit & 1)
    assert len(checked_circuit(table).gates) == 1


def test_the_rule_in_which_everything_dies_still_has_an_output_gate():
    assert len(checked_circuit(0).gates) == 1


def test_impossible_counts_make_circuits_smaller():
    assert len(checked_circuit(LIFE._table).gates) <= 4
