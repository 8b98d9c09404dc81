"""Files at and past the limits, progress, and stopping a load or a save."""

import gzip
import io
import signal
import threading
import tracemalloc

import pytest

from hashlife import FormatError, LimitError, Pattern, Rule, dumps, load, loads, save, soup
from hashlife.base import progress
from hashlife.formats import apgcode, finding, unpacking

EXTENSIONS = [".rle", ".mc", ".cells", ".lif", ".rle.gz"]


def test_a_gzip_bomb_is_refused_without_being_held(monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_FILE_BYTES", 200 << 20)
    bomb = gzip.compress(b"b" * (1 << 24)) * 1000
    tracemalloc.start()
    try:
        with pytest.raises(LimitError, match="limit is 200 MB"):
            loads(bomb)
        assert tracemalloc.get_traced_memory()[1] < 100 << 20
    finally:
        tracemalloc.stop()


def test_large_gzip_within_the_limit_is_read_whole(monkeypatch):
    monkeypatch.setattr(unpacking, "_UNMEASURED_GZIP_PIECES", 1)
    pattern = soup(1000, 1000, seed=1)
    assert loads(gzip.compress(dumps(pattern).encode(), 1)) == pattern


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "vast.rle").open("wb") as file:
        file.truncate(unpacking.MAX_FILE_BYTES + 1)
    with pytest.raises(LimitError, match=r"vast\.rle: the file is too large"):
        load(tmp_path / "vast.rle", progress=lambda done: pytest.fail("it began to read"))


def test_the_limit_holds_for_streams_and_for_what_we_write(monkeypatch, tmp_path):
    monkeypatch.setattr(unpacking, "MAX_FILE_BYTES", 100)
    assert load(io.StringIO("o" * 100)).population == 100
    with pytest.raises(LimitError):
        load(io.StringIO("o" * 101))
    with pytest.raises(LimitError):
        save(load("breeder"), tmp_path / "a.mc")
    assert not list(tmp_path.iterdir())


def test_an_overlong_apgcode_is_refused():
    with pytest.raises(LimitError, match="apgcode"):
        loads("xp2_" + "7" * apgcode.MAX_APGCODE_LENGTH)


def test_the_deepest_files_need_little_stack():
    pattern = Pattern([(1 - 2**10000, 0), (2**10000 - 1, 2**10000 - 1)])
    results = []

    def round_trips():
        results.extend(loads(dumps(pattern, format)) for format in ("rle", "macrocell", "life106"))

    usual = threading.stack_size(1 << 17)
    try:
        thread = threading.Thread(target=round_trips)
        thread.start()
    finally:
        threading.stack_size(usual)
    thread.join()
    assert results == [pattern] * 3


@pytest.fixture
def eager_progress(monkeypatch):
    monkeypatch.setattr(progress, "_REPORT_SECONDS", 0)


@pytest.mark.usefixtures("eager_progress")
@pytest.mark.parametrize("extension", EXTENSIONS)
def test_progress_rises_to_one(tmp_path, extension):
    path = tmp_path / f"soup{extension}"
    saving, loading = [], []
    save(soup(700, 700, seed=1), path, progress=saving.append)
    load(path, progress=loading.append)
    for reports in saving, loading:
        assert len(reports) > 3
        assert reports == sorted(reports)
        assert (reports[0], reports[-1]) == (0, 1)


@pytest.mark.usefixtures("eager_progress")
@pytest.mark.parametrize("extension", EXTENSIONS)
def test_ctrl_c_stops_a_save_or_a_load_and_loses_nothing(tmp_path, extension):
    def ctrl_c_at_third_report():
        reports = iter([False, False, True])
        return lambda done: next(reports) and signal.raise_signal(signal.SIGINT)

    path, old = tmp_path / f"soup{extension}", soup(600, 600, seed=1)
    save(old, path)
    with pytest.raises(KeyboardInterrupt):
        save(soup(700, 700, seed=2), path, progress=ctrl_c_at_third_report())
    with pytest.raises(KeyboardInterrupt):
        load(path, progress=ctrl_c_at_third_report())
    assert list(tmp_path.iterdir()) == [path]
    assert load(path) == old


@pytest.mark.parametrize("format", ["rle", "plaintext"])
def test_comments_do_not_count_against_the_limit_for_prose(monkeypatch, format):
    monkeypatch.setattr(finding, "MAX_PROSE_LINES", 10)
    text = dumps(load("glider").replace(comments=["a"] * 200), format)
    assert loads("Some words\n" * 5 + text) == load("glider")
    with pytest.raises(FormatError, match="not a pattern"):
        loads("Some words\n" * 11 + text)


@pytest.mark.parametrize("format", ["rle", "macrocell"])
def test_a_long_rule_file_costs_a_small_multiple_of_its_size(tmp_path, format):
    table = "@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n0,1,0,0,0,2\n"
    source = "@RULE Long\n" + "a b\n\n #@ c\n" * 100_000 + table
    (tmp_path / "Long.rule").write_text(source)
    pattern = Pattern([(0, 0)], rule=Rule.from_file(tmp_path / "Long.rule"))
    tracemalloc.start()
    try:
        assert loads(dumps(pattern, format)).rule.source == source
        assert tracemalloc.get_traced_memory()[1] < 20 * len(source)
    finally:
        tracemalloc.stop()
