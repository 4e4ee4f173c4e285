"""What is paid once, and what that comes to in each second of its life."""

from typing import NamedTuple

import numpy as np
from scipy.special import exprel

from clusterbook.models.quantities import YEAR, Fraction, Number, Seconds
from clusterbook.record import formula


class Capital(NamedTuple):
    """USD paid before the first job runs."""

    servers: Number  # the active GPUs, with their share of servers and racks
    spares: Number  # the other GPUs, likewise
    network: Number
    storage: Number
    building: Number

    @property
    def hardware(self) -> Number:
        return self.servers + self.spares + self.network + self.storage

    @property
    def total(self) -> Number:
        return self.hardware + self.building


@formula
def write_off(price: Number, life: Seconds, resale: Fraction = 0.0) -> Number:
    """USD a second that use up a price evenly over its life, down to its resale value: P (1 - resale) / life."""
    return price * (1 - resale) / life


@formula
def annuity(price: Number, life: Seconds, rate: Fraction, resale: Fraction = 0.0) -> Number:
    """USD a second that repay a price with interest: P (1 - resale (1 + r)^-n) r / (1 - (1 + r)^-n) a year.

    The life is n years, and the yearly rate r is 0 or more. This is the capital recovery factor of engineering
    economics, with payments at the end of each year. At r = 0 it is `write_off`.
    """
    growth, years = np.log1p(rate), life / YEAR
    resale_today = resale * np.exp(-growth * years)
    recovery_factor = exprel(growth) / (years * exprel(-growth * years))  # this form is exact at r = 0 too
    return price * (1 - resale_today) * recovery_factor / YEAR
