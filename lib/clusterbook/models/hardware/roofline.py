"""What a GPU's peak figures allow, and how they grow between generations."""

import numpy as np

from clusterbook.models.quantities import BytesPerSecond, Count, FlopsPerSecond, Fraction, Number, Watts
from clusterbook.record import formula


@formula
def attainable(intensity: Number, peak: FlopsPerSecond, bandwidth: BytesPerSecond) -> FlopsPerSecond:
    """Highest rate for work that does `intensity` FLOP for each byte it moves: min(peak, intensity x bandwidth).

    In FLOP/s. A bound, which no real kernel reaches (Williams et al. 2009).
    """
    return np.minimum(peak, intensity * bandwidth)


@formula
def domain_peak(gpus: Count, peak: FlopsPerSecond) -> FlopsPerSecond:
    """Dense peak of a domain: its GPUs x the peak of one."""
    return gpus * peak


@formula
def peak_per_watt(gpus: Count, peak: FlopsPerSecond, domain_power: Watts) -> Number:
    """FLOP for each joule: `domain_peak` / the domain's rated power, which includes its hosts and switches."""
    return domain_peak(gpus, peak) / domain_power


@formula
def bytes_per_flop(bandwidth: BytesPerSecond, peak: FlopsPerSecond) -> Number:
    """Bytes that a path moves for each FLOP at the peak: bandwidth / peak. Work that needs more waits for the path."""
    return bandwidth / peak


@formula
def blended_peak(wide: FlopsPerSecond, narrow: FlopsPerSecond, narrow_share: Fraction) -> FlopsPerSecond:
    """Peak for work with a share of its FLOPs in a narrower format. Times add, so the mean is harmonic.

    1 / (share / narrow + (1 - share) / wide), in FLOP/s, for a share from 0 to 1: Amdahl's law.
    """
    return 1 / (narrow_share / narrow + (1 - narrow_share) / wide)


@formula
def growth(ratio: Number, elapsed: Number, period: Number) -> Number:
    """Factor per `period` that compounds to `ratio` over `elapsed`: ratio ^ (period / elapsed).

    The two times are in any one unit. NaN if no time has elapsed.
    """
    with np.errstate(over="ignore"):
        return np.where(elapsed == 0, np.nan, ratio ** (period / np.where(elapsed == 0, 1, elapsed)))
