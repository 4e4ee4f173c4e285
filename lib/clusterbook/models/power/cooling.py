"""What a building adds to its IT load. Every figure is a yearly mean."""

from typing import NamedTuple

import numpy as np

from clusterbook.models.quantities import Count, Fraction, Number, Watts
from clusterbook.record import formula

LATENT_HEAT = 2.43e6  # J/L, water at 30 °C
BLOWDOWN = 1 / 3  # litres drained per litre evaporated, which holds minerals to four times the supply's


class Cooling(NamedTuple):
    overhead: Fraction  # power of pumps, fans and chillers, over IT power
    evaporation: Fraction  # share of the IT heat that leaves by evaporating water
    recovery: Fraction  # share that could be piped to another user


@formula
def pue(conversion_loss: Fraction, cooling_overhead: Fraction) -> Number:
    """Power at the meter over power at the racks: 1 / (1 - loss) + overhead, for a loss under 1."""
    return 1 / (1 - conversion_loss) + cooling_overhead


@formula
def water_use(heat: Watts, evaporated: Fraction) -> Number:
    """Litres a second taken in to evaporate this share of the heat: heat x share / latent heat, and a third drained."""
    return heat * evaporated / LATENT_HEAT * (1 + BLOWDOWN)


@formula
def turn_shares(buildings: Count, turns: int) -> list[Fraction]:
    """Share of B buildings that falls to each place i of a list of n that repeats: ceil((B - i) / n) / B."""
    return [np.ceil((buildings - turn) / turns) / buildings for turn in range(turns)]


@formula
def mean_cooling(kinds: list[Cooling], buildings: Count) -> Cooling:
    """The mean over equal buildings that take these kinds of cooling in turn."""
    mix = list(zip(kinds, turn_shares(buildings, len(kinds)), strict=True))
    return Cooling(
        overhead=sum(share * kind.overhead for kind, share in mix),
        evaporation=sum(share * kind.evaporation for kind, share in mix),
        recovery=sum(share * kind.recovery for kind, share in mix),
    )


@formula
def worst_overhead(kinds: list[Cooling], buildings: Count) -> Fraction:
    """The highest cooling overhead among the kinds that some building has."""
    worst: Fraction = 0.0
    for turn, kind in enumerate(kinds):
        worst = np.maximum(worst, np.where(turn < buildings, kind.overhead, 0))
    return worst
