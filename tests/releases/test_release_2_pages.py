"""The pages that format version 2 saved still open. See samples_2.py for how they were written."""

import shutil
from pathlib import Path

import pytest
import samples_2 as samples

import hashlife

FOLDER = Path(__file__).with_name("2")


@pytest.mark.parametrize("name", samples.page_patterns())
def test_a_page_opens_at_its_first_generation(name, tmp_path):
    pattern, generations = samples.page_patterns()[name]
    path = shutil.copy(FOLDER / f"page-{name}.html", tmp_path)
    if pattern.rule.source:  # these pages hold only the name of a rule file
        with pytest.raises(hashlife.RuleError, match=str(pattern.rule)):
            hashlife.load(path)
        (tmp_path / f"{pattern.rule}.rule").write_text(pattern.rule.source)
    found, expected = hashlife.load(path), pattern.advance(generations[0])
    assert (found, found.generation, found.rule) == (expected, expected.generation, expected.rule)
    assert (found.name, found.comments) == (expected.name or "Pattern", expected.comments)
