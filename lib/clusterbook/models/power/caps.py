"""What a power limit costs in speed."""

import numpy as np

from clusterbook.models.quantities import Fraction, Number, Watts
from clusterbook.record import formula


@formula
def capped_speed(limit: Watts, high: Watts, idle: Watts, exponent: Number) -> Fraction:
    """Speed under a limit, over full speed: 1 - u^n, where the limit removes the share u of the draw above idle.

    It holds from `idle` to `high`. Published figures for GB200 (arXiv 2605.24461) give n = 1.82.
    """
    removed = np.clip((high - limit) / (high - idle), 0, 1)
    return 1 - removed**exponent


@formula
def best_limit(high: Watts, idle: Watts, other: Watts, exponent: Number) -> Watts:
    """The limit that gives the most speed per watt, when each GPU also needs `other` watts.

    Each round moves to where the curve's slope equals the last round's speed per watt (Dinkelbach's method). It
    maximises `capped_speed` / (limit + other), for an exponent over 1.
    """
    limit = high
    for _ in range(10):
        per_watt = capped_speed(limit, high, idle, exponent) / (limit + other)
        removed = (per_watt * (high - idle) / exponent) ** (1 / (exponent - 1))
        limit = high - (high - idle) * removed
    return limit
