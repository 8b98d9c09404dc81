"""The sample files beside the repository: each opens as expected, or is refused with its cause."""

import json

import pytest

import hashlife


def test_every_sample_gives_its_cells_or_its_refusal(shared, subtests):
    folder = shared / "inputs"
    samples = json.loads((folder / "expected.json").read_text())
    assert set(samples) == {path.name for path in folder.iterdir()} - {"expected.json"}
    for name, expected in samples.items():
        path = folder / name
        with subtests.test(name):
            if "refuse" in expected:
                with pytest.raises(hashlife.HashLifeError) as refusal:
                    hashlife.load(path)
                assert str(refusal.value).startswith(str(path))
                cause = str(refusal.value).removeprefix(str(path)).lower()
                assert any(word in cause for word in expected["refuse"])
            else:
                pattern = hashlife.load(path)
                assert sorted(map(list, pattern.cells())) == sorted(expected["cells"])
                assert str(pattern.rule) == expected["rule"]
                assert pattern.generation == expected["generation"]
