"""From the installed peak FLOP/s to useful training: stages that each pass on a share of what reaches them."""

import numpy as np
from scipy.special import ndtri

from clusterbook.models.quantities import TINY, Count, Fraction, Number, PerSecond, Seconds
from clusterbook.record import formula

SLACK = 1e-9  # keeps a job that ends just where a platform does from being counted on the next


@formula
def losses(kept: dict[str, Fraction]) -> tuple[dict[str, Fraction], Fraction]:
    """What each stage in turn loses, (1 - k_i) k_1 ... k_(i-1), and what is left. Together they make 1."""
    lost, left = {}, 1.0
    for stage, share in kept.items():
        lost[stage] = left * (1 - share)
        left = left * share
    return lost, left


@formula
def paced(rates: list[Number], jobs: Count, start: Fraction = 0.0, share: Fraction = 1.0) -> Number:
    """Mean rate of equal jobs that fill equal platforms, slowest first. Each runs at the rate of its slowest part.

    `rates` are those of one job that is wholly on each platform. The jobs take `share` of the GPUs, from `start` on.
    """
    ascending = np.sort(np.broadcast_arrays(*rates), axis=0)
    total, placed = 0.0, 0.0
    for filled, rate in enumerate(ascending, start=1):
        end_of_platform = (filled / len(rates) - start) / share
        started = np.clip(np.ceil(jobs * end_of_platform - SLACK), 0, jobs)
        total = total + (started - placed) * rate
        placed = started
    return total / jobs


@formula
def mixed_pace(rates: list[list[Number]], jobs: list[Count], shares: list[Fraction]) -> Fraction:
    """The jobs' `paced` rates, summed, over the same sum if no platform had to wait for another. At most 1.

    The jobs come in groups. Each has a list of `rates`, one for each platform, a number of jobs and a share of GPUs.
    """
    together, apart, start = 0.0, 0.0, 0.0
    for on_each, number, share in zip(rates, jobs, shares, strict=True):
        together = together + number * paced(on_each, number, start, share)
        apart = apart + number * (sum(on_each) / len(on_each))
        start = start + share
    return np.minimum(np.round(together / apart, 14), 1)


@formula
def time_to_train(tokens: Count, rate: PerSecond) -> Seconds:
    """Tokens over the rate at which they are kept. A run that makes no progress takes for ever."""
    return np.where(rate > 1e-30, tokens / np.maximum(rate, TINY), np.inf)


@formula
def combined(kept: list[dict[str, Fraction]], weights: list[Number]) -> dict[str, Fraction]:
    """The stages of several jobs as those of one. At each stage, a job weighs as much as is left of it."""
    together = {}
    for stage in kept[0]:
        whole = sum(weights)
        weights = [weight / whole for weight in weights]
        together[stage] = sum(weight * job[stage] for weight, job in zip(weights, kept, strict=True))
        weights = [weight * np.maximum(job[stage], TINY) for weight, job in zip(weights, kept, strict=True)]
    return together


@formula
def step_stages(unblocked: Fraction, computing: Fraction, mfu: Fraction) -> dict[str, Fraction]:
    """Three stages whose product is the MFU, from the shares of GPU time outside exposed traffic and inside kernels.

    They are network = unblocked, bubbles = computing / unblocked, and kernels = MFU / computing.
    """
    return {"network": unblocked, "bubbles": computing / unblocked, "kernels": mfu / computing}


@formula
def weighted_mean(values: list[Number], weights: list[Number]) -> Number:
    """The sum of w x over the sum of w, for arrays that broadcast together."""
    return sum(weight * value for weight, value in zip(weights, values, strict=True)) / sum(weights)


@formula
def team_shortfall(loss: Fraction, spread: Number, quantile: Fraction) -> Number:
    """A real team's time over that of the predicted steps and stops, at a quantile of all teams.

    What a team loses is lognormal: 1 + loss x spread^(z / 1.645), with z the normal deviate of the quantile. So it is
    `loss` at the median and `spread` times that at 95%, and no team gains.
    """
    return 1 + loss * spread ** (ndtri(quantile) / ndtri(0.95))


@formula
def time_moved(share: Fraction, factor: Number) -> Number:
    """A run's time, over what it was, once this share of it is multiplied by `factor`: 1 + share (factor - 1)."""
    return 1 + share * (factor - 1)


@formula
def joint_error(factors: list[Number]) -> Number:
    """The factor, of 1 or more, by which independent errors move a time together: exp(sqrt(sum of ln(factor)^2))."""
    return np.exp(np.sqrt(sum(np.log(factor) ** 2 for factor in factors)))
