"""Interruption rates, and how well a count fixes one."""

import numpy as np
from scipy import special

from clusterbook.models.quantities import Count, Fraction, Number, PerSecond, Seconds
from clusterbook.record import formula

GPU_SECONDS_IN_8K_GPU_DAY = 8_000 * 86_400


@formula
def per_8k_gpu_day(mtbi: Seconds) -> Number:
    """Interruptions per 8,000 GPUs a day, or 192,000 GPU-hours over the GPU time between them. Its own inverse."""
    return GPU_SECONDS_IN_8K_GPU_DAY / mtbi


@formula
def fall_in_rate(baseline: Number, rate: Number) -> Fraction:
    """How far a rate has fallen since the baseline: 1 - rate / baseline. It is negative if the rate has risen."""
    return 1 - rate / baseline


@formula
def split_by_reach(total: PerSecond, hardware: tuple[PerSecond, ...]) -> tuple[PerSecond, ...]:
    """Interruptions a second from software, then from each kind of hardware fault, summing to `total`.

    Software makes up what hardware leaves. Hardware faults beyond the total pass unnoticed, each kind in proportion.
    """
    noticed = np.minimum(total / sum(hardware), 1)
    software = np.maximum(total - sum(hardware), 0)
    return software, *(noticed * rate for rate in hardware)


@formula
def poisson_interval(count: Count, confidence: Fraction = 0.95) -> tuple[Number, Number]:
    """Exact interval for the mean behind a Poisson count (Garwood 1936). A count of zero still has an upper end."""
    tail = (1 - confidence) / 2
    low = np.where(count > 0, special.gammaincinv(np.maximum(count, 1), tail), 0.0)
    return low[()], special.gammaincinv(count + 1, 1 - tail)


@formula
def least_cut(share: Fraction, total_cut: Fraction) -> Fraction:
    """How far one cause must fall for the total to fall by `total_cut`, even if every other cause vanishes.

    It is 1 - (1 - cut) / share, and zero for a cause that fits in what the cut leaves.
    """
    return 1 - (1 - total_cut) / np.maximum(share, 1 - total_cut)
