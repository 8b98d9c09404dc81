"""Everything at once, in a store small enough to be collected all the time."""

import operator
from contextlib import suppress
from itertools import count

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    Bundle,
    RuleBasedStateMachine,
    consumes,
    invariant,
    rule,
    run_state_machine_as_test,
)

import naive
import strategies
from hashlife import MemoryBudgetError, Pattern, configure, soup, stats

MAX_CELLS = 1500  # what the naive stepper can keep up with


class Interrupted(Exception):
    pass


class Patterns(RuleBasedStateMachine):
    """Holds patterns, each beside the set of cells that it should have."""

    keys = Bundle("keys")
    seeds = count()

    def __init__(self):
        super().__init__()
        self.held = {}
        self.next_key = count()
        configure(memory="1MB")

    def hold(self, pattern, cells):
        key = next(self.next_key)
        self.held[key] = pattern, cells
        return key

    @rule(target=keys, cells=strategies.cells)
    def create(self, cells):
        return self.hold(Pattern(cells), cells)

    @rule(target=keys, key=keys, generations=st.integers(0, 33))
    def advance(self, key, generations):
        pattern, cells = self.held[key]
        generations = generations if len(cells) < MAX_CELLS else 0
        return self.hold(
            pattern.advance(generations), naive.run(cells, generations, str(pattern.rule))
        )

    @rule(
        target=keys,
        first=keys,
        second=keys,
        combine=st.sampled_from([operator.or_, operator.and_, operator.sub, operator.xor]),
    )
    def combine(self, first, second, combine):
        (a, a_cells), (b, b_cells) = self.held[first], self.held[second]
        return self.hold(combine(a, b.replace(rule=a.rule)), combine(a_cells, b_cells))

    @rule(target=keys, key=keys, dx=strategies.offsets, dy=strategies.offsets)
    def move(self, key, dx, dy):
        pattern, cells = self.held[key]
        return self.hold(
            pattern.shift(dx, dy).transform("transpose"), {(y + dy, x + dx) for x, y in cells}
        )

    @rule(target=keys, key=keys, new_rule=strategies.rules)
    def change_rule(self, key, new_rule):
        pattern, cells = self.held[key]
        return self.hold(pattern.replace(rule=new_rule), cells)

    @rule(key=consumes(keys))
    def drop(self, key):
        del self.held[key]

    @rule(memory=st.sampled_from(["1MB", "1.5MB", "4MB"]), threads=st.integers(1, 5))
    def change_settings(self, memory, threads):
        configure(memory=memory, threads=threads)

    @rule(key=keys)
    def interrupt_or_run_out_of_memory(self, key):
        """A jump that shares nodes with a held pattern, fills the store, and can never finish."""
        calls = count()

        def interrupt(_):
            if next(calls):
                raise Interrupted

        pattern, _ = self.held[key]

        def endless_jump():
            chaos = soup(60, 60, seed=next(self.seeds), rule="B34/S34").shift(300, 300)
            (pattern.replace(rule=chaos.rule) | chaos).advance(10**6, progress=interrupt)

        with pytest.raises((Interrupted, MemoryBudgetError)):
            endless_jump()

    @rule(key=keys, generations=st.integers(20, 40))
    def interrupt_beside(self, key, generations):
        """Leaves half-done work under the pattern's own rule, where later jumps will meet it."""

        def interrupt(done):
            if 0 < done < 1:
                raise Interrupted

        pattern, _ = self.held[key]
        with suppress(Interrupted, MemoryBudgetError):
            noise = soup(600, 600, seed=next(self.seeds), rule=pattern.rule).shift(200, 200)
            (pattern | noise).advance(generations * 16, progress=interrupt)

    @invariant()
    def every_pattern_has_its_cells(self):
        for pattern, cells in self.held.values():
            assert pattern.population == len(cells)
            assert pattern == Pattern(cells, rule=pattern.rule)


@pytest.mark.usefixtures("settings_restored")
def test_any_mixture_agrees_with_the_naive_stepper():
    before = stats().collections
    run_state_machine_as_test(Patterns, settings=settings(max_examples=25, stateful_step_count=25))
    assert stats().collections > before + 50
