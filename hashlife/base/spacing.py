"""Generations spread over a span, for the points of a curve or the frames of an animation."""

from decimal import Context, Decimal

# A generation can be too large for a float, so we use decimals. Rounding away the last six digits
# makes a result that should be a power of ten come out as one.
_WORKING, _KEPT = Context(prec=18), Context(prec=12)


def equal_steps(last: int, count: int) -> list[int]:
    """`count` numbers from 0 to `last`, evenly spaced. A count of 1 gives just `last`.

    >>> equal_steps(10, 4)
    [0, 3, 6, 10]
    """
    return [last * place // (count - 1) for place in range(count - 1)] + [last]


def equal_ratios(last: int, count: int) -> list[int]:
    """`count` different numbers from 1 to `last`, in equal ratios. A count of 1 gives just `last`.

    At the start, equal ratios may give steps of under 1. We take steps of 1 there, and spread the
    remaining numbers over what is left.

    >>> equal_ratios(1000, 4), equal_ratios(16, 8)
    ([1, 10, 100, 1000], [1, 2, 3, 4, 6, 8, 11, 16])
    """
    chosen = [1]
    for remaining in range(count - 1, 1, -1):
        now = Decimal(chosen[-1])
        ratio = _WORKING.power(_WORKING.divide(last, now), _WORKING.divide(1, remaining))
        wanted = round(_KEPT.multiply(now, ratio))
        chosen.append(min(max(wanted, chosen[-1] + 1), last - remaining + 1))
    return [*chosen[: count - 1], last]
