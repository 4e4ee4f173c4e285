"""How often a job is interrupted, how far that has fallen, and which remedies explain the fall."""

from typing import NamedTuple

import numpy as np

from clusterbook.cluster.jobs import largest_job
from clusterbook.cluster.results import Answer, Result
from clusterbook.cluster.sizing import weak_trays
from clusterbook.models.failure import decline
from clusterbook.models.failure.fleet import faults_until_retired
from clusterbook.models.failure.rates import fall_in_rate, least_cut, per_8k_gpu_day
from clusterbook.models.quantities import TINY, Fraction, Number
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

CAUSES = {
    "nvlink_signal": "NVLink signal",
    "memory": "HBM and LPDDR",
    "nvlink_fabric": "NVLink fabric",
    "network": "back-end network",
    "hosts": "hosts",
    "software": "software",
}
RESULTS = {
    "per_8k_gpu_day": Result("number", "interruptions per 8,000 GPUs a day", better="lower"),
    "job_gpus": Result("count", "GPUs of the largest job"),
    "job_mtbi": Result("s", "time between interruptions of the largest job", better="higher"),
    "cut": Result("fraction", "fall in the rate since the baseline"),
    "target_mtbi": Result("GPU-s", "GPU time between interruptions at the target rate"),
    "baseline": Result("number", "interruptions per 8,000 GPUs a day at the baseline"),
    "after_burn_in": Result("number", "that rate after burn-in has screened out weak trays"),
    "after_retirement": Result("number", "that rate after telemetry and retirement too"),
    "after_fixes": Result("number", "that rate after link and firmware fixes too"),
    "after_masking": Result("number", "interruptions per 8,000 GPUs a day after all four remedies"),
    "explained_cut": Result("fraction", "fall since the baseline that those four remedies give", evidence="assumed"),
    "unexplained": Result("number", "the rate that they leave, over today's"),
    "fixes_to_today": Result("number", "fixes since the baseline that would leave nothing unexplained"),
    "fixes_to_target": Result("number", "further fixes that would reach the target rate"),
} | {
    f"least_cut_{cause}": Result("fraction", f"least fall in {name} interruptions that this cut needs")
    for cause, name in CAUSES.items()
}


class Screened(NamedTuple):
    """The rate as weak trays are taken out, and the shares of what is left that can be masked."""

    after_burn_in: Number
    after_retirement: Number
    on_memory: Fraction
    on_links: Fraction


@derived
def answer(s: Scenario) -> Answer:
    gpus = largest_job(s)["job.gpus"]
    mtbi, target, each_fix = s["failures.mtbi"], s["failures.target_per_8k_gpu_day"], s["failures.fix_share"]
    today, baseline = per_8k_gpu_day(mtbi), per_8k_gpu_day(s["failures.baseline_mtbi"])
    cut = fall_in_rate(baseline, today)

    left = screened(s, baseline)
    masks = left.on_memory, s["failures.memory_masked"], left.on_links, s["failures.link_masked"]
    fixed = decline.rate_after_fixes(left.after_retirement, each_fix, s["failures.fixes"])
    masked = decline.rate_after_masking(fixed, *masks)
    without_fixes = decline.rate_after_masking(left.after_retirement, *masks)
    return {
        "per_8k_gpu_day": today,
        "job_gpus": gpus,
        "job_mtbi": mtbi / gpus,
        "cut": cut,
        "target_mtbi": per_8k_gpu_day(target),
        "baseline": baseline,
        "after_burn_in": left.after_burn_in,
        "after_retirement": left.after_retirement,
        "after_fixes": fixed,
        "after_masking": masked,
        "explained_cut": fall_in_rate(baseline, masked),
        "unexplained": masked / today,
        "fixes_to_today": decline.fixes_to_reach(today / without_fixes, each_fix),
        "fixes_to_target": decline.fixes_to_reach(target / today, each_fix),
    } | {f"least_cut_{cause}": least_cut(share, cut) for cause, share in baseline_shares(s).items()}


@derived
def screened(s: Scenario, baseline: Number) -> Screened:
    """What burn-in and retirement leave of the baseline's rate. They act on the causes that sit on trays."""
    shares, weak = baseline_shares(s), weak_trays(s)
    on_trays = shares["nvlink_signal"] + shares["memory"] + shares["hosts"]
    from_weak = decline.rate_from_weak_trays(baseline, on_trays, weak.share, weak.factor)
    burnt_in = decline.rate_after_burn_in(baseline, from_weak, weak.rate, weak.stress, weak.burn_in)

    still_from_weak = from_weak - (baseline - burnt_in)
    faults_if_kept = weak.rate * weak.life
    before_retired = faults_until_retired(faults_if_kept, weak.strikes) / faults_if_kept
    retired = decline.rate_after_retirement(burnt_in, still_from_weak, weak.flagged, before_retired)

    left_on_trays = 1 - (baseline - retired) / np.maximum(baseline * on_trays, TINY)
    memory = baseline * shares["memory"] * left_on_trays
    links = baseline * (shares["nvlink_signal"] * left_on_trays + shares["nvlink_fabric"])
    return Screened(burnt_in, retired, memory / retired, links / retired)


@derived
def baseline_shares(s: Scenario) -> dict[str, Fraction]:
    """Each cause's share of the baseline's interruptions, scaled to sum to one."""
    weights = {
        "nvlink_signal": s["failures.baseline_share_nvlink_signal"],
        "memory": s["failures.baseline_share_memory"],
        "nvlink_fabric": s["failures.baseline_share_nvlink_fabric"],
        "network": s["failures.baseline_share_network"],
        "hosts": s["failures.baseline_share_hosts"],
        "software": s["failures.baseline_share_software"],
    }
    total = sum(weights.values())
    s.require(total > 0, "failures.baseline_share_software", "all six shares are zero. Raise at least one.")
    return {cause: weight / total for cause, weight in weights.items()}
