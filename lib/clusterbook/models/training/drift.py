"""Whether a job's step time has changed: suddenly, gradually, or not at all."""

from typing import NamedTuple

import numpy as np

from clusterbook.models.quantities import Fraction
from clusterbook.record import formula

LEAST_CHANGE = 0.01
FEWEST_POINTS = 8
STANDS_OUT = 15  # an F statistic that noise reaches in under 1% of series, though the best of many cuts is taken


class Change(NamedTuple):
    kind: str  # steady, drift or jump
    size: Fraction  # the last pace over the first, less one
    at: int  # the first point after a jump


@formula
def pace_change(pace: np.ndarray) -> Change:
    """The better least-squares fit to evenly spaced step times: a straight line, or two levels.

    It counts if it is at least 1%, and F = (n - 2) x (squares explained) / (squares left) is at least 15.
    """
    count = len(pace)
    if count < FEWEST_POINTS:
        return Change("steady", 0.0, 0)
    place = np.arange(count)
    fits = {("drift", 0): np.polyval(np.polyfit(place, pace, 1), place)}
    for at in range(2, count - 1):
        fits["jump", at] = np.where(place < at, pace[:at].mean(), pace[at:].mean())
    (kind, at), best = min(fits.items(), key=lambda fit: np.sum((pace - fit[1]) ** 2))
    left, explained = np.sum((pace - best) ** 2), np.sum((best - pace.mean()) ** 2)
    size = float(best[-1] / best[0] - 1)
    if abs(size) < LEAST_CHANGE or (count - 2) * explained < STANDS_OUT * left:
        return Change("steady", 0.0, 0)
    return Change(kind, size, at)
