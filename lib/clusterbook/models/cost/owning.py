"""What it costs to own a cluster, and the share of the time in use at which renting costs the same."""

from typing import NamedTuple

import numpy as np

from clusterbook.models.cost.capital import Capital, annuity, write_off
from clusterbook.models.quantities import TINY, YEAR, Fraction, Number, Seconds, Watts
from clusterbook.record import formula


class Terms(NamedTuple):
    hardware_life: Seconds
    building_life: Seconds
    resale: Fraction  # of the hardware's price, at the end of its life
    capital_rate: Fraction  # a year
    repairs: Fraction  # of the hardware's price, a year


class Standing(NamedTuple):
    """USD a second that are paid whether or not a job runs."""

    servers: Number
    spares: Number
    network: Number
    storage: Number
    building: Number  # its write-off, or the fee for colocation
    interest: Number
    staff: Number
    repairs: Number


@formula
def standing_costs(capital: Capital, terms: Terms, staff: Number, colocation: Number) -> Standing:
    """Each part's write-off, the interest that an annuity adds to them, and upkeep. Staff and colocation are USD/s."""
    life, resale, rate = terms.hardware_life, terms.resale, terms.capital_rate
    building = write_off(capital.building, terms.building_life)
    hardware_interest = annuity(capital.hardware, life, rate, resale) - write_off(capital.hardware, life, resale)
    building_interest = annuity(capital.building, terms.building_life, rate) - building
    return Standing(
        servers=write_off(capital.servers, life, resale),
        spares=write_off(capital.spares, life, resale),
        network=write_off(capital.network, life, resale),
        storage=write_off(capital.storage, life, resale),
        building=building + colocation,
        interest=np.where(rate > 0, hardware_interest + building_interest, 0),
        staff=staff,
        repairs=capital.hardware * terms.repairs / YEAR,
    )


@formula
def electricity(price: Number, in_use: Watts, idle: Watts, use: Fraction) -> Number:
    """USD a second at a price in USD/J, for a site that runs jobs for the share u of the time and idles otherwise."""
    return price * (use * in_use + (1 - use) * idle)


@formula
def break_even_use(owned_idle: Number, owned_in_use: Number, rented_in_use: Number) -> Fraction:
    """The share of the time in use above which owning is cheaper: I / (R - (U - I)). All three are in USD/s.

    An owner pays I while idle and U while in use; a renter pays R, and only while in use. Above 1, renting is always
    cheaper. It is infinite if the rent does not even cover the electricity that a job adds.
    """
    saved_in_use = rented_in_use - (owned_in_use - owned_idle)
    return np.where(saved_in_use > 0, owned_idle / np.maximum(saved_in_use, TINY), np.inf)


@formula
def unit_cost(cost: Number, output: Number) -> Number:
    """Cost over output in the same time, such as USD a token. It is infinite if nothing comes out."""
    return np.where(output > 1e-30, cost / np.maximum(output, TINY), np.inf)
