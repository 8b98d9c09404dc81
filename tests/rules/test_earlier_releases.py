"""Rules whose spelling or meaning changed in version 2.0, and the checkpoints from before it."""

import pytest

from hashlife import Rule, load
from hashlife.formats.checkpoint import advance_with_checkpoint
from hashlife.rules.earlier_releases import spelling_in_digests


@pytest.mark.parametrize(
    "earlier",
    ["R2,C0,M1,S0..0,B3..3,NM:T9,9", "R2,C0,M1,S3..6,B0..3,NN", "R2,C3,S,B3,5", "B3/S23:P5,5"],
)
def test_a_digest_keeps_the_earlier_spelling(earlier):
    assert spelling_in_digests(Rule(earlier)) == earlier


def test_a_run_starts_again_if_its_checkpoint_stored_other_cells(tmp_path):
    start, path = load("glider").replace(rule="R2,C2,S2-5,B0-3:T20,20"), tmp_path / "run.mc"
    advance_with_checkpoint(start, 3, path)
    assert advance_with_checkpoint(start, 5, path) == start.advance(5)
    path.write_text(path.read_text().replace(" v2", ""))
    with pytest.warns(UserWarning, match="starts again"):
        assert advance_with_checkpoint(start, 7, path) == start.advance(7)


def test_a_digest_keeps_the_control_characters_in_a_name(tmp_path):
    path = tmp_path / "a.rule"
    table = "@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:none\n"
    path.write_text(f"@RULE a\x1b1\u200b2\n{table}", encoding="utf-8")
    assert spelling_in_digests(Rule.from_file(path)) == "a\x1b1\u200b2"
