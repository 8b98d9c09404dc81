"""Running cells forward in time, under any rule. Start with `Stepper`, in stepper.py."""

from functools import lru_cache

from hashlife.rules.rule import Rule
from hashlife.step.stepper import Stepper

__all__ = ["Stepper", "stepper_for"]


def stepper_for(rule: Rule, generation: int = 0, threads: int | None = None) -> Stepper:
    """The stepper for cells that are at this generation. `threads` overrides the setting."""
    return _stepper(rule, rule.strobes and generation % 2 == 1, threads)


@lru_cache(maxsize=64)
def _stepper(rule: Rule, odd: bool, threads: int | None) -> Stepper:
    if rule.grid is None:
        return Stepper(rule, odd, threads)
    from hashlife.step.grids import GridStepper  # not at the top, so that Life starts without it

    return GridStepper(rule, odd, threads)
