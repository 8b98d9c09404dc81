import json
import math
import pickle
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

import hashlife
from hashlife import LimitError, Pattern, RuleError, census, fate, hashsoup, load, survey

# Of 438,358 objects in 20,000 other soups, as lifelib counted them.
LIFELIB_TOTAL = 438358
LIFELIB_COUNTS = {
    "block": 135462,
    "blinker": 125624,
    "beehive": 71622,
    "glider": 38533,
    "loaf": 20941,
    "boat": 19928,
    "ship": 13456,
    "pond": 4219,
    "tub": 4211,
    "long boat": 1372,
}


@pytest.fixture(scope="module")
def small():
    return survey(300, seed=3)


def test_a_survey_is_the_sum_of_its_soups():
    result = survey(40, seed=2, size=12, density=0.4)
    seeds = range(2 * 10**12, 2 * 10**12 + 40)
    soups = {seed: hashlife.soup(12, 12, density=0.4, seed=seed) for seed in seeds}
    objects = Counter()
    for soup in soups.values():
        for tally in census(soup.advance(10**6)).objects:
            objects[tally.apgcode] += tally.count
    assert {tally.apgcode: tally.count for tally in result.objects} == objects
    lifespans = sorted((-fate(soup).since, seed) for seed, soup in soups.items())
    assert [(-soup.lifespan, soup.seed) for soup in result.longest] == lifespans[:10]
    assert (result.soups, result.unsettled, result.unidentified) == (40, 0, 0)


def test_the_soups_that_it_names_can_be_loaded_again(small):
    assert fate(small.longest[0].pattern).since == small.longest[0].lifespan
    assert small.rarest[0].object.count == small.objects[-1].count
    for find in small.rarest:
        assert census(find.soup.pattern.advance(10**6)).count(find.object.apgcode)


def test_soups_that_do_not_settle_are_counted_and_named():
    result = survey(12, limit=300)
    expected = [n for n in range(12) if not fate(hashlife.soup(16, 16, seed=n), limit=300).proved]
    assert [soup.seed for soup in result.unsettled_soups] == expected
    assert result.unsettled == dict(result.fates)["unknown"] == len(expected) > 0
    assert "Unsettled soups" in str(result)


def test_soups_that_explode_are_given_up():
    result = survey(2, rule="B2/S")
    assert (result.soups, result.unsettled, result.objects) == (2, 2, ())
    assert [find.soup.seed for find in result.finds] == [0, 1]
    assert result.finds[0].verdict.startswith("It was given up at ")


def test_growth_that_has_no_law_is_a_find():
    replicator = hashlife.loads("2b3o$bo2bo$o3bo$o2bo$3o!", rule="B36/S23")
    [find] = survey([replicator], limit=20_000).finds
    assert (find.soup.kind, find.verdict) == ("unknown", str(fate(replicator, limit=20_000)))


def test_an_interruption_carries_what_was_done():
    def interrupt(done):
        if done > 0.02:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as caught:
        survey(10_000, progress=interrupt)
    assert 200 < caught.value.survey.soups < 10_000
    assert caught.value.survey == survey(caught.value.survey.soups)


def test_a_survey_is_a_readable_value(small):
    assert str(small).startswith("300 soups: ")
    assert small._repr_html_().count("<table>") == 3
    assert pickle.loads(pickle.dumps(small)) == small
    assert survey(0).soups == 0


def test_wrong_arguments_are_refused_before_any_work():
    with pytest.raises(ValueError, match="density"):
        survey(10, density=2)
    with pytest.raises(RuleError):
        survey(10, rule="B9/S")
    with pytest.raises(LimitError, match="size"):
        survey(10, size=10**6)
    with pytest.raises(TypeError, match="get_executor"):
        survey(10, executor=4)


def test_frequencies_over_20000_soups_agree_with_lifelib(command):
    result = json.loads(command("survey", "--soups", 20000, "--json", timeout=600).stdout)
    counts = {tally["name"]: tally["count"] for tally in result["objects"]}
    total = sum(tally["count"] for tally in result["objects"])
    assert result["soups"] == 20000
    assert result["unsettled"] == len(result["unsettled_soups"]) < 10
    assert total == pytest.approx(LIFELIB_TOTAL, rel=0.04)
    for name, theirs in LIFELIB_COUNTS.items():
        share = theirs / LIFELIB_TOTAL
        # Objects come in groups of up to four, which at most doubles the error of a share.
        error = 2 * math.sqrt(share * (1 - share) * (1 / total + 1 / LIFELIB_TOTAL))
        assert abs(counts[name] / total - share) < 3 * error, name
    longest = result["longest"][0]
    assert fate(hashlife.loads(longest["rle"])).since == longest["lifespan"]


def test_symmetric_soups_and_a_text_seed():
    def as_given(result):
        return result.objects, [(one.lifespan, one.pattern) for one in result.longest]

    ours = [hashlife.soup(9, 9, seed=n, symmetry="C4_1") for n in range(30)]
    assert as_given(survey(30, size=9, symmetry="c4_1")) == as_given(survey(ours))
    catagolues = [hashsoup(f"k_abc{n}", symmetry="C2_2") for n in range(30)]
    result = survey(30, seed="k_abc", symmetry="C2_2")
    assert as_given(result) == as_given(survey(catagolues))
    assert hashsoup(result.longest[0].seed, symmetry="C2_2") == result.longest[0].pattern
    assert 'hashsoup(SEED, rule="B3/S23", symmetry="C2_2")' in str(result)


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("B3/S23:T40,40", "bounded torus"),
        ("B03/S23", "background flips"),
        ("345/2/4", "4 states"),
        ("R2,C0,M1,S6..9,B7..8,NM", "Larger than Life"),
    ],
)
def test_a_rule_with_no_census_is_refused_with_the_reason(rule, words):
    for soups in 5, [hashlife.soup(4, 4, seed=1, rule=rule)]:
        with pytest.raises(RuleError, match=f"a survey, which takes a census.*{words}"):
            survey(soups, rule=rule)


def test_a_rule_file_and_a_live_background(tmp_path):
    file = tmp_path / "Lonely.rule"
    head = "@RULE Lonely\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:permute\n"
    file.write_text(head + "1,0,0,0,0,0,0,0,0,0\n")
    for rule in hashlife.Rule.from_file(file), "B0123478/S01234678":
        result = survey(20, size=6, density=0.3, rule=rule)
        champion = result.longest[0]
        again = hashlife.soup(6, 6, density=0.3, seed=champion.seed, rule=rule)
        assert fate(champion.pattern).since == fate(again).since == champion.lifespan > 0
        assert result.count(result.objects[0].apgcode) == result.objects[0].count


def test_each_object_of_a_hexagonal_rule_has_one_row():
    assert len(survey(40, rule="B2/S34H").objects) == 9
    ship = load("xq3_30ba", rule="B2/S2H")
    turned = Pattern([(x - y, x) for x, y in ship.cells()], rule=ship.rule)  # by 60 degrees
    twice_turned = Pattern([(x - y, x) for x, y in turned.cells()], rule=ship.rule)
    [row] = survey([ship, turned, twice_turned]).objects
    assert (row.apgcode, row.count) == ("xq3_30ba", 3)


def test_a_text_seed_stays_text():
    result = survey(1, seed="<b>\x1b[2J")
    assert "\x1b" not in str(result)
    assert "<b>" not in result._repr_html_()


def test_given_patterns_are_named_by_index_and_kept():
    patterns = [load("block"), Pattern(), load("acorn").advance(6), load("glider")]
    result = survey(iter(patterns))
    assert dict(result.fates) == {"still life": 1, "dies": 1, "settles": 1, "spaceship": 1}
    assert (result.count("glider"), result.count("block")) == (14, 35)
    first = result.longest[0]
    assert (first.seed, first.lifespan, first.pattern.name) == (2, 5206, "acorn")
    assert pickle.loads(pickle.dumps(result)) == result
    assert survey([]).soups == 0


def test_given_patterns_keep_their_rule_unless_one_is_given():
    high = hashlife.soup(6, 6, seed=1, rule="B36/S23")
    assert survey([high]).rule == "B36/S23"
    assert survey([high, load("block")], rule="B3/S23").longest[0].pattern.rule == Pattern().rule
    with pytest.raises(RuleError, match="pattern 1 is under B3/S23"):
        survey([high, load("block")])


@pytest.mark.parametrize("threads", [0, 2])
def test_an_endless_iterable_is_read_as_it_is_needed(threads):
    numbers = count()
    endless = (hashlife.soup(5, 5, seed=n) for n in numbers)
    turns = count()

    def stop_in_time(_):
        if next(turns) > 5 and next(numbers) > 300:
            raise InterruptedError

    with ThreadPoolExecutor(2) as pool, pytest.raises(InterruptedError) as caught:
        survey(endless, executor=pool if threads else None, progress=stop_in_time)
    assert caught.value.survey.soups > 0


def test_high_periods_and_growth_are_finds():
    names = "pulsar", "figure-eight", "gosper-gun", "pentadecathlon", "pentadecathlon", "lwss"
    result = survey([load(name) for name in names] + [load("block-laying-switch-engine")])
    assert [find.soup.seed for find in result.finds] == [3, 1, 2, 6]
    assert [(find.object.period, find.object.count) for find in result.finds[:2]] == [
        (15, 2),
        (8, 1),
    ]
    gun = result.finds[2]
    assert (gun.object, gun.soup.kind, gun.verdict) == (None, "gun", str(fate(gun.soup.pattern)))
    assert str(result.finds[0]) == "Soup 3: Period 15: 2 pentadecathlons in the survey."
    for shown in str(result), result._repr_html_():
        assert "objects of high period" in shown
        assert "A gun of period 30" in shown


@pytest.mark.parametrize(
    ("soups", "options", "error", "words"),
    [
        (load("block"), {}, TypeError, "iterable of Patterns, not Pattern"),
        ("100", {}, TypeError, "not str"),
        ([load("block"), "glider"], {}, TypeError, "item 1 is str"),
        ([load("block")], {"symmetry": "D8_1"}, ValueError, "for random soups"),
        (10, {"seed": "k_", "size": 20}, ValueError, "size 16"),
        (10, {"symmetry": "D9"}, ValueError, "no symmetry"),
    ],
)
def test_wrong_soups_are_refused(soups, options, error, words):
    with pytest.raises(error, match=words):
        survey(soups, **options)


def test_the_command_takes_a_text_seed_and_a_symmetry(command):
    call = "survey", "--soups", 10, "--seed", "k_abc98", "--symmetry", "D8_1", "--json"
    result, expected = (
        json.loads(command(*call).stdout),
        survey(10, seed="k_abc98", symmetry="D8_1"),
    )
    assert [tally["count"] for tally in result["objects"]] == [t.count for t in expected.objects]
    find = result["finds"][0]
    assert find["object"]["period"] == expected.finds[0].object.period > 4
    assert hashlife.loads(find["soup"]["rle"]) == hashsoup(find["soup"]["seed"], symmetry="D8_1")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("--size 0", "--size must be at least 1"),
        ("--seed -1", "can't be negative"),
        ("--seed k_ --size 8", "take no --size"),
        ("--symmetry D9", "try C1, C2_1"),
    ],
)
def test_a_wrong_call_of_the_command(command, call, words):
    done = command("survey", *call.split())
    assert done.returncode == 2
    assert words in done.stderr
