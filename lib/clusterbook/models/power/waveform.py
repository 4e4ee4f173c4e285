"""A site's draw over time: what sets up the loops in `kernels`, in watts and seconds."""

from typing import NamedTuple

import numpy as np

from clusterbook.models.power import kernels
from clusterbook.models.power.budget import Budget, it_draw
from clusterbook.models.power.swings import EnergyStore
from clusterbook.models.quantities import Fraction, Seconds, Watts
from clusterbook.record import formula

PERIOD_SPREAD = 0.1  # the other jobs' steps are up to this much longer or shorter, so that they drift


class Meter(NamedTuple):
    """The site's draw as a straight line in the draw of a busy GPU."""

    base: Watts
    gain: float  # site watts for one more watt on every busy GPU

    def reads(self, gpu: Watts) -> Watts:
        return self.base + self.gain * gpu

    def allows(self, site: Watts) -> Watts:
        return (site - self.base) / self.gain


@formula
def meter(budget: Budget, mean_gpu: Watts, conversion_loss: Fraction) -> Meter:
    """The line IT power / (1 - loss) + cooling. Cooling is too slow to follow a swing, so it stays at its mean."""
    conversion = 1 / (1 - conversion_loss)
    cooling = it_draw(budget, mean_gpu) * (budget.pue - conversion)
    return Meter(base=cooling + conversion * it_draw(budget, 0.0), gain=conversion * budget.busy)


@formula
def at_each_step(starts: np.ndarray, values: list[int], steps: int, time_step: Seconds) -> np.ndarray:
    """The value in force at each step, from stretches that start at these times."""
    first_steps = np.minimum(np.round(starts / time_step).astype(int), steps)
    return np.repeat(values, np.diff(first_steps, append=steps))


@formula
def drifting(rng: np.random.Generator, periods: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A random phase for each job, and its period. All but the first are moved by up to `PERIOD_SPREAD`."""
    phases, paces = rng.random((2, periods.size))
    stretch = 1 + PERIOD_SPREAD * (2 * paces - 1)
    stretch[0] = 1
    return phases, periods * stretch


@formula
def share_training(jobs: kernels.Jobs) -> np.ndarray:
    """The share of the jobs' GPUs that train, at each step."""
    training = np.zeros(len(jobs.states))
    for states, size in zip(jobs.states.T, jobs.sizes, strict=True):
        training += size * (states == kernels.TRAINING)
    return training / jobs.sizes.sum()


@formula
def curtailed(ceilings: np.ndarray, request: Watts, length: Seconds, time_step: Seconds) -> np.ndarray:
    """The ceilings, lowered to a utility's request for a time, from a quarter of the way through."""
    start = ceilings.size // 4
    during = slice(start, start + round(length / time_step))
    lowered = ceilings.copy()
    lowered[during] = np.minimum(ceilings[during], request)
    return lowered


@formula
def through_stores(
    load: np.ndarray,
    ceilings: np.ndarray,
    span: tuple[Watts, Watts],
    stores: list[EnergyStore],
    lag: Seconds,
    dt: Seconds,
) -> tuple[np.ndarray, np.ndarray]:
    """What the grid supplies to a load that stays within `span`, and a row of charge in joules for each store.

    Each store makes the grid follow with the time constant `lag`, or with the longest that its energy allows.
    """
    idle, top = span
    rows = []
    for store in stores:
        size, one_way = store.energy / dt, np.sqrt(store.efficiency)  # the loops count time in steps
        wanted, longest, shortest = lag / dt / one_way, size / (top - idle), 1 / one_way
        rows.append((size, store.power, one_way, max(min(wanted, longest), shortest)))
    grid, charges = kernels.run_stores(load, ceilings, idle, top, np.array(rows))
    return grid, charges.T * dt
