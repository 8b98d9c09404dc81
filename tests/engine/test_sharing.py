"""The trial that keeps a second thread from slowing a narrow pattern, on a made-up clock."""

import random

import pytest

from hashlife import _core

SPELL = 8192  # the windows that the first thread computes in each


def run(phases, seed):
    """Whether each spell was shared. A phase is a number of spells, the share of the work that the
    first thread does when sharing, and the speed then. Alone, the speed is 1."""
    chance, trial = random.Random(seed), _core.SharingTrial()
    own, everyones, seconds, sharing, shared = 0, 0, 0, True, []
    for spells, share, speed in phases:
        for _ in range(spells):
            work = round(SPELL / share) if sharing else SPELL
            noise = chance.uniform(0.85, 1.15) * (10 if chance.random() < 0.02 else 1)
            own, everyones = own + SPELL, everyones + work
            seconds += work / (speed if sharing else 1) * noise
            shared.append(sharing)
            sharing = trial.next_spell(own, everyones, seconds)
    return shared


@pytest.mark.parametrize("seed", range(10))
def test_sharing_stops_where_it_costs(seed):
    assert sum(run([(300, 0.75, 1 / 1.27)], seed)) < 45


@pytest.mark.parametrize("seed", range(10))
def test_sharing_goes_on_where_it_pays(seed):
    assert sum(run([(300, 0.75, 1.25)], seed)) > 255


def test_a_wide_pattern_is_never_run_alone():
    assert all(run([(300, 0.55, 1.8)], seed=1))


def test_sharing_comes_back_when_a_narrow_pattern_widens():
    assert all(run([(300, 0.75, 0.7), (300, 0.5, 1.9)], seed=1)[-200:])
