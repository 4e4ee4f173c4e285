"""Which single change buys the most goodput."""

from pathlib import Path

import numpy as np
import pandas as pd

from clusterbook.cluster.goodput import site_goodput
from clusterbook.cluster.jobs import largest_job, spare_pools
from clusterbook.cluster.recovery import job
from clusterbook.cluster.sizing import needed_domains
from clusterbook.cluster.supply import domains_for_target
from clusterbook.questions import as_scenario
from clusterbook.scenario import Scenario

MEMORY_PAUSE = 3.0  # seconds; Gemini saves to host memory in less
RETUNE = "Use the best checkpoint interval"


def improvements(s: Scenario | str | Path) -> pd.DataFrame:
    """The `goodput` after each single change to the scenario as it is stated, and its `gain`, best first.

    Changes that gain nothing are left out. Retuning the checkpoint interval costs nothing, so it goes first if it gains
    half as much as any other change. What the others cost is not counted.
    """
    s = as_scenario(s).quietly()
    pause = job(largest_job(s)).pause

    def scaled(factor: float, *keys: str) -> dict[str, float]:
        return {key: factor * s[key] for key in keys}

    changes = {
        "Halve the restart time": scaled(0.5, "recovery.restart", "recovery.restart_per_gpu"),
        "Halve the detection time": scaled(0.5, "recovery.detection"),
        "Halve the PAFT stall time": scaled(0.5, "recovery.stall"),
        "Halve the interruption rate": scaled(2, "failures.mtbi", "failures.mtbf"),
        "Halve the checkpoint pause": {"checkpoint.pause": pause / 2},
        RETUNE: {"checkpoint.interval": np.nan},
        "Drop replicas (PAFT)": {"recovery.paft": True},
        "Halve the replica size": {"recovery.replica_gpus": s["recovery.replica_gpus"] // 2},
        "Halve the repair times": scaled(0.5, "failures.repair", "failures.domain_repair"),
        "Add 2% of spare domains": {"spares.reserve": s["spares.reserve"] + 0.02},
        "Raise the reserve to meet the target": {"spares.reserve": _reserve_for_target(s)},
        "Halve the planned stops": scaled(2, "recovery.maintenance_interval"),
        "Halve the stops that need a person": scaled(0.5, "recovery.manual_share"),
        "Halve the time lost to a divergence": scaled(0.5, "recovery.divergence_loss"),
        "Halve the evaluation": scaled(0.5, "recovery.evaluation"),
    }
    if s["checkpoint.memory_survives"] == "unused":
        in_memory = {"checkpoint.memory_survives": "tray", "checkpoint.pause": min(pause, MEMORY_PAUSE)}
        changes["Keep checkpoints in memory"] = in_memory
    after = pd.Series({name: float(site_goodput(s.with_si(change))["goodput"]) for name, change in changes.items()})
    ranked = pd.DataFrame({"goodput": after, "gain": after - site_goodput(s)["goodput"]}).rename_axis("change")
    ranked = ranked.sort_values("gain", ascending=False)
    if 2 * ranked["gain"][RETUNE] >= ranked["gain"].max():
        ranked = pd.concat([ranked.loc[[RETUNE]], ranked.drop(RETUNE)])
    return ranked[ranked["gain"] > 1e-9]


def _reserve_for_target(s: Scenario) -> float:
    """The least reserve that meets `spares.target`, or the stated one if that is enough or if none is."""
    pool = spare_pools(s).scenario
    least = domains_for_target(pool) / needed_domains(pool) - 1
    return max(least, s["spares.reserve"]) if np.isfinite(least) else s["spares.reserve"]
