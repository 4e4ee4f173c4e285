"""The balls-in-bins result for flows that are hashed onto links."""

import numpy as np
from scipy.special import gammaln

from clusterbook.models.quantities import Fraction, Number
from clusterbook.record import formula


@formula
def expected_busiest(flows: int, links: int) -> float:
    """Exact mean number of flows on the busiest link, when each picks a link at random.

    Link loads are independent Poisson counts given that they sum to `flows`. So P(max <= k) is the chance
    that counts cut off at k reach that sum, over the chance that uncut ones do (Levin 1981).
    """
    mean = flows / links
    load = np.arange(int(mean + 12 * np.sqrt(mean)) + 20)
    poisson = np.exp(load * np.log(mean) - mean - gammaln(load + 1))
    cut_off = np.where(load <= load[:, None], poisson, 0)
    size = len(load) + int(16 * np.sqrt(flows))  # sums that wrap round to `flows` are too far off to count
    reaches_sum = np.fft.irfft(np.fft.rfft(cut_off, size) ** links, size)[:, flows % size]
    return float(np.sum(1 - reaches_sum / reaches_sum[-1]))


@formula
def uplink_use(mean_load: Number, busiest_load: Number) -> Fraction:
    """Share of the links' capacity that is used when all flows wait for the busiest link: mean load / its load."""
    return mean_load / busiest_load
