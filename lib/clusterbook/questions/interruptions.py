"""How often a job is interrupted, how far that has fallen, and which remedies explain the fall."""

from clusterbook.cluster.fleet import weak_trays
from clusterbook.cluster.jobs import largest_job
from clusterbook.cluster.results import Answer, Result
from clusterbook.models.failure.decline import Decline, decline, fixes_to_reach, left_after_fixes
from clusterbook.models.failure.rates import least_cut, per_8k_gpu_day
from clusterbook.models.quantities import Fraction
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
    "after_masking": Result("number", "that rate after scrubbing and rebalancing too"),
    "explained_cut": Result("fraction", "fall since the baseline that those four remedies give", evidence="assumed"),
    "unexplained": Result("number", "the rate that they leave, over today's"),
    "fixes_to_today": Result("number", "fixes since the baseline that would leave nothing unexplained"),
    "fixes_to_target": Result("number", "further fixes that would reach the target rate"),
} | {
    f"least_cut_{cause}": Result("fraction", f"least fall in {name} interruptions that this cut needs")
    for cause, name in CAUSES.items()
}


@derived
def answer(s: Scenario) -> Answer:
    gpus = largest_job(s)["job.gpus"]
    mtbi, target = s["failures.mtbi"], s["failures.target_per_8k_gpu_day"]
    today, baseline = per_8k_gpu_day(mtbi), per_8k_gpu_day(s["failures.baseline_mtbi"])
    cut = 1 - s["failures.baseline_mtbi"] / mtbi
    left = _decline(s, fixed=left_after_fixes(s["failures.fix_share"], s["failures.fixes"]))
    without_fixes = baseline * _decline(s, fixed=1.0).masking
    return {
        "per_8k_gpu_day": today,
        "job_gpus": gpus,
        "job_mtbi": mtbi / gpus,
        "cut": cut,
        "target_mtbi": per_8k_gpu_day(target),
        "baseline": baseline,
        "after_burn_in": baseline * left.burn_in,
        "after_retirement": baseline * left.retirement,
        "after_fixes": baseline * left.fixes,
        "after_masking": baseline * left.masking,
        "explained_cut": 1 - left.masking,
        "unexplained": baseline * left.masking / today,
        "fixes_to_today": fixes_to_reach(today / without_fixes, s["failures.fix_share"]),
        "fixes_to_target": fixes_to_reach(target / today, s["failures.fix_share"]),
    } | {f"least_cut_{cause}": least_cut(share, cut) for cause, share in baseline_shares(s).items()}


def _decline(s: Scenario, fixed: Fraction) -> Decline:
    masked = {
        "memory": s["failures.memory_masked"],
        "nvlink_signal": s["failures.link_masked"],
        "nvlink_fabric": s["failures.link_masked"],
    }
    return decline(baseline_shares(s), weak_trays(s), fixed, masked)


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
