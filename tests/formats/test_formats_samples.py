"""The sample files beside the repository: each opens as expected, or is refused with its cause."""

import json

import pytest

import hashlife


def samples(shared, refused):
    expected = json.loads((shared / "inputs/expected.json").read_text())
    chosen = {name: facts for name, facts in expected.items() if ("refuse" in facts) == refused}
    assert len(chosen) >= 24
    return [(shared / "inputs" / name, facts) for name, facts in chosen.items()]


@pytest.mark.filterwarnings("ignore:.*text_after_bang.*a second pattern follows")
def test_every_good_sample_gives_its_cells_rule_and_generation(shared):
    for path, facts in samples(shared, refused=False):
        pattern = hashlife.load(path)
        assert sorted(map(list, pattern.cells())) == sorted(facts["cells"]), path
        assert (str(pattern.rule), pattern.generation) == (facts["rule"], facts["generation"]), path


def test_every_bad_sample_is_refused_with_its_name_and_cause(shared):
    for path, facts in samples(shared, refused=True):
        with pytest.raises(hashlife.HashLifeError) as refusal:
            hashlife.load(path)
        assert str(refusal.value).startswith(str(path))
        cause = str(refusal.value).removeprefix(str(path)).lower()
        assert any(word in cause for word in facts["refuse"]), refusal.value
