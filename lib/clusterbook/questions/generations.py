"""How peak, bandwidths and work per watt have grown since a baseline platform."""

import numpy as np

from clusterbook.cluster.results import Answer, Result
from clusterbook.cluster.sizing import on_platform
from clusterbook.models.hardware.roofline import blended_peak, growth, peak_per_watt
from clusterbook.models.quantities import FlopsPerSecond, Fraction, Number
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

RESULTS = {
    "compute_growth": Result("number", "factor per two years in a GPU's peak, each with its own narrowest format"),
    "yearly_growth": Result("fraction", "rise per year in a GPU's peak"),
    "memory_growth": Result("number", "factor per two years in memory bandwidth"),
    "nvlink_growth": Result("number", "factor per two years in NVLink bandwidth"),
    "network_growth": Result("number", "factor per two years in network bandwidth"),
    "per_watt_gain": Result("fraction", "gain in peak per watt of domain power, in formats that both have"),
}


@derived
def baseline(s: Scenario) -> Scenario:
    """The same scenario on the baseline platform."""
    return on_platform(s, "hardware.baseline", s["hardware.baseline"])


@derived
def answer(s: Scenario) -> Answer:
    old, narrow_share = baseline(s), s["hardware.narrow_share"]
    years = s["hardware.year"] - old["hardware.year"]

    def ratio(key: str) -> Number:
        return np.divide(s[key], old[key])

    in_own_formats = _peak(s, s, narrow_share) / _peak(old, old, narrow_share)
    return {
        "compute_growth": growth(in_own_formats, years, 2),
        "yearly_growth": growth(in_own_formats, years, 1) - 1,
        "memory_growth": growth(ratio("hardware.memory_bandwidth"), years, 2),
        "nvlink_growth": growth(ratio("hardware.nvlink_bandwidth"), years, 2),
        "network_growth": growth(ratio("hardware.network_bandwidth"), years, 2),
        "per_watt_gain": _per_watt(s, old, narrow_share) / _per_watt(old, s, narrow_share) - 1,
    }


def _peak(platform: Scenario, other: Scenario, narrow_share: Fraction) -> FlopsPerSecond:
    """A GPU's peak, with a share of the work in the narrowest format that the other platform has too."""
    narrow = wide = platform["hardware.flops_bf16"]
    for key in ("hardware.flops_fp8", "hardware.flops_fp4"):
        both_have_it = (platform[key] > 0) & (other[key] > 0)
        narrow = np.where(both_have_it, platform[key], narrow)
    return blended_peak(wide, narrow, narrow_share)


def _per_watt(platform: Scenario, other: Scenario, narrow_share: Fraction) -> Number:
    peak = _peak(platform, other, narrow_share)
    return peak_per_watt(platform["hardware.domain_gpus"], peak, platform["hardware.domain_power"])
