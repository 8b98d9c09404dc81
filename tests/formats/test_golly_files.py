"""Golly's own collection opens as it does in Golly, and Golly reads what we save of it."""

import subprocess
import warnings
import zipfile

import pytest

from hashlife import FormatError, RuleError, load, save

RULES = "/usr/share/golly/Rules/"
LARGE_BYTES = 40_000  # Golly is slow to start on these, so they are only opened


def algorithm_for(rule):
    name = str(rule).partition(":")[0]
    if name in ("JvN29", "Nobili32"):
        return "JvN"
    if name.startswith("R") and "," in name:
        return "Larger than Life"
    if name.count("/") == 2:
        return "Generations"
    if rule.states == 2 and not rule.source:
        return "QuickLife" if rule.strobes else "HashLife"
    return "RuleLoader"


def through_golly(bgolly, path, rule, output, rules=RULES):
    """What Golly makes of a file. Its RLE loses the position, but not every algorithm has `.mc`."""
    algorithm = algorithm_for(rule)
    output = output.with_suffix(".rle" if algorithm in ("QuickLife", "Larger than Life") else ".mc")
    command = [bgolly, "-a", algorithm, "-s", rules, "-q", "-q", "-m", "0", "-o", output, path]
    subprocess.run(command, check=True, capture_output=True, timeout=120)
    return load(output, marks=True), output.suffix == ".mc"


def assert_golly_agrees(bgolly, path, pattern, tmp_path):
    theirs, has_position = through_golly(bgolly, path, pattern.rule, tmp_path / "golly")
    if has_position:
        assert (theirs, theirs.generation) == (pattern, pattern.generation), path
    else:
        assert theirs.to_array().tolist() == pattern.to_array().tolist(), path
    return has_position


@pytest.mark.filterwarnings("ignore:.*line-puffer-unstable.*a second pattern follows")
def test_every_pattern_opens_and_golly_reads_our_copy(bgolly, golly_patterns, tmp_path):
    refused, compared, seen = set(), 0, set()
    for path in sorted(golly_patterns.rglob("*.*")):
        if path.suffix in (".lua", ".zip"):
            continue
        try:
            pattern = load(path, marks=True)
        except RuleError as error:
            refused.add(str(error).split("'")[1])
            continue
        # One file of each format under each rule is enough, and plain Life is tested elsewhere.
        kind = path.suffix, str(pattern.rule)
        if kind in seen or path.stat().st_size > LARGE_BYTES or pattern.rule.range > 50:
            continue
        seen.add(kind)
        has_macrocell = assert_golly_agrees(bgolly, path, pattern, tmp_path)
        for name in ["ours.rle", "ours.mc"] if has_macrocell else ["ours.rle"]:
            save(pattern, tmp_path / name)
            assert_golly_agrees(bgolly, tmp_path / name, pattern, tmp_path)
        compared += 1
    assert refused == {"Hutton32"}
    assert compared > 100


@pytest.mark.parametrize("extension", [".rle", ".mc"])
def test_golly_skips_the_rule_file_that_a_save_carries(bgolly, golly_patterns, tmp_path, extension):
    archive, path = golly_patterns / "Other-Rules/NoTimeAtAll-demo.zip", tmp_path / f"a{extension}"
    pattern = load(archive)
    save(pattern, path)
    assert "@RULE NoTimeAtAll" in path.read_text(encoding="utf-8")
    with zipfile.ZipFile(archive) as members:
        members.extract("NoTimeAtAll.rule", tmp_path)
    theirs, _ = through_golly(bgolly, path, pattern.rule, tmp_path / "golly", f"{tmp_path}/")
    assert theirs == pattern


def test_every_zip_opens_as_its_unpacked_pattern_does(golly_patterns, tmp_path):
    opened = 0
    for path in golly_patterns.rglob("*.zip"):
        with zipfile.ZipFile(path) as archive:
            archive.extractall(tmp_path / path.stem)
            names = [name for name in archive.namelist() if name.endswith((".rle", ".mc"))]
        if not names:
            with pytest.raises(FormatError, match="scripts are never run"):
                load(path)
            continue
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".* holds 10 patterns")
            assert load(path) == load(path / names[0])
        for name in names:
            pattern = load(path / name)
            assert pattern == load(tmp_path / path.stem / name, rule=pattern.rule)
            opened += 1
    assert opened >= 18
