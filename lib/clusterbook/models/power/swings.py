"""A job's square wave, and the stores that smooth it.

A host computes for the share `duty`, d, of each period T. Hosts change phase evenly over `jitter`, j, so together
they draw one host's wave averaged over that time. The results are exact for that wave, at any jitter.
"""

from typing import NamedTuple

import numpy as np

from clusterbook.models.quantities import Fraction, Joules, Number, Seconds, Watts
from clusterbook.record import formula


class EnergyStore(NamedTuple):
    """Capacitors or batteries."""

    energy: Joules
    power: Watts
    efficiency: Fraction = 1.0  # of a round trip, lost equally on the way in and out


@formula
def computing_extremes(period: Seconds, duty: Fraction, jitter: Seconds) -> tuple[Fraction, Fraction]:
    """The least and the greatest share of hosts that compute at once.

    Each whole period in the jitter adds d, and the part left over lies in the low phase or in the high one.
    """
    spread = np.maximum(jitter / period, 1e-15)
    whole, part = np.divmod(spread, 1)
    least = whole * duty + np.maximum(part - (1 - duty), 0)
    most = whole * duty + np.minimum(part, duty)
    return least / spread, most / spread


@formula
def flattening_energy(drop: Watts, period: Seconds, duty: Fraction, jitter: Seconds) -> Joules:
    """The lossless store that makes the draw flat, which is the area between the wave and its mean.

    For j < T that is drop x d (1 - d) (T - j). Of a longer jitter, only the remainder after whole periods counts.
    """
    spread = np.maximum(jitter / period, 1e-15)
    part = spread % 1
    return drop * period * duty * (1 - duty) * part * (1 - part) / spread


@formula
def flattening_store(drop: Watts, period: Seconds, duty: Fraction, jitter: Seconds) -> EnergyStore:
    """That energy, with the power that it takes: the wave's greatest distance from its mean.

    The power is drop x max(most - d, d - least), for the shares of `computing_extremes`.
    """
    least, most = computing_extremes(period, duty, jitter)
    return EnergyStore(flattening_energy(drop, period, duty, jitter), drop * np.maximum(most - duty, duty - least))


@formula
def swing_absorbed(stores: list[EnergyStore], needed: EnergyStore) -> Fraction:
    """Most of a swing that ideally controlled stores take: the sum of min(E / E needed, P / P needed), up to 1."""
    absorbed = 0.0
    for store in stores:
        by_energy = store.energy / np.maximum(needed.energy, 1e-9)
        by_power = store.power / np.maximum(needed.power, 1e-9)
        absorbed = absorbed + np.minimum(by_energy, by_power)
    return np.minimum(absorbed, 1)


@formula
def smoothing_time(drop: Watts, jitter: Seconds, ramp_limit: Number, swing_limit: Watts, window: Seconds) -> Seconds:
    """The least time constant with which the grid may follow any load that stays within `drop`, and meet both limits.

    With a lag tau, the ramp is at most drop / tau, and the swing in a window W at most drop (1 - exp(-W / tau)).
    """
    with np.errstate(divide="ignore"):
        for_ramp = np.where(np.divide(drop, ramp_limit) > jitter, np.divide(drop, ramp_limit), 0)
        for_swing = -window / np.log1p(-np.minimum(np.divide(swing_limit, drop), 1))
    return np.maximum(for_ramp, for_swing)


@formula
def smoothing_store(drop: Watts, lag: Seconds, efficiency: Fraction) -> EnergyStore:
    """The store that gives this lag: the power `drop`, and the energy drop x lag, plus the loss on the way out."""
    return EnergyStore(drop * lag / np.sqrt(efficiency), drop * (lag > 0), efficiency)
