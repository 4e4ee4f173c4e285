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

    It maximises `capped_speed` / (limit + other) by bisection on its slope, so the curve must have one peak.
    """

    def per_watt(limit: Watts) -> Number:
        return capped_speed(limit, high, idle, exponent) / (limit + other)

    limit, stride = (idle + high) / 2, (high - idle) / 4
    for _ in range(20):
        limit = limit + stride * np.sign(per_watt(limit * (1 + 1e-7)) - per_watt(limit))
        stride = stride / 2
    return limit
