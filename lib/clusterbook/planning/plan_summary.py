"""What a plan is called and says: its columns, and the sentences about its best option."""

from typing import Any

import numpy as np
import pandas as pd

from clusterbook.cluster.jobs import active_gpus, job_count, largest_job
from clusterbook.cluster.slices import slice_block, suits_job
from clusterbook.models.failure.recovery import LOSSES
from clusterbook.scenario import Scenario, fmt
from clusterbook.tables.table import counted

COLUMNS = {  # of Plan.options, with their labels and units
    "slice": ("slice", "count"),
    "spare_domains": ("spare domains", "count"),
    "reserve": ("reserve", "fraction"),
    "interval": ("checkpoint every", "s"),
    "replicas": ("replicas", "count"),
    "active_gpus": ("active GPUs", "count"),
    "domains": ("domains", "count"),
    "racks": ("racks", "count"),
    "gpus_provisioned": ("GPUs installed", "count"),
    "price_of_gpus": ("cost of servers", "USD"),
    "capex": ("cost in all", "USD"),
    "availability": ("availability", "fraction"),
    "goodput": ("goodput", "fraction"),
    "time_to_train": ("time to train", "s"),
}
Targets = dict[str, float]


def is_owned(s: Scenario) -> bool:
    """Whether the site's GPUs are given, so that the plan says how many to promise and not how many to buy."""
    return bool(s["site.gpus"] > 0)


def pool_count(s: Scenario) -> int:
    """Pools of spares: one for a mix, and otherwise one for each job."""
    return 1 if s["job.mix"] else int(np.max(job_count(s)))


def out_of_reach(best: pd.Series, targets: Targets, losses: dict[str, Any]) -> tuple[str, str]:
    """What binds, and the summary."""
    reached = " and ".join(f"{_said(best, name)} {name}" for name in targets)
    summary = f"{_aims(targets)} is out of reach: the closest plan gives about {reached}."
    if max(targets, key=lambda name: targets[name] - best[name]) == "availability":
        why = "Too much hardware is down at once, even for a reserve of 100%. Repair it sooner or lower its fault rate."
        return "availability", f"{summary} {why}"
    name = max(LOSSES, key=lambda name: float(losses[f"lost_{name}"]))
    share = fmt(float(losses[f"lost_{name}"]), "fraction")
    return f"lost_{name}", f"{summary} The largest loss, {share} of the time, is to {LOSSES[name]}."


def in_reach(s: Scenario, best: pd.Series, targets: Targets) -> str:
    in_jobs = f" in {pool_count(s)} jobs" if pool_count(s) > 1 else ""
    if not is_owned(s):
        return (
            f"For {counted(int(best['active_gpus']), 'active GPU')}{in_jobs} at {_aims(targets)}, install "
            f"{_said(best, 'gpus_provisioned')} GPUs in {counted(int(best['racks']), 'rack')}. "
            f"The servers cost {_said(best, 'price_of_gpus')}, "
            f"or {_said(best, 'capex')} with network, storage and buildings."
        )
    summary = f"Of {s['site.gpus']:,} GPUs, promise {_said(best, 'active_gpus')}{in_jobs} for {_aims(targets)}."
    if s["job.mix"]:
        fits = "fits" if active_gpus(s) <= best["active_gpus"] else "does not fit"
        summary += f" The mix needs {active_gpus(s):,}, so it {fits}."
    else:
        summary += " That job trains fastest with its layout, and the rest are spares."
    return summary


def remarks_on(s: Scenario, best: pd.Series, targets: Targets, unsuited: bool) -> list[str]:
    remarks = []
    if "availability" not in targets and best["availability"] < s["spares.target"]:
        share = _said(best, "availability")
        remarks.append(f"Availability is then only {share}; give a target for that too if it matters.")
    if s["hardware.tray_gpus"] < s["hardware.domain_gpus"]:  # a server of one tray has only one slice
        if not suits_job(largest_job(s), best["slice"]):
            remarks.append(f"This slice does not suit {_tiles(s)}, so the job may run slower than it could.")
        elif unsuited:
            remarks.append(f"Slices that do not suit {_tiles(s)} were left out.")
    if best["speed"] < 1:
        speed = fmt(best["speed"], "fraction")
        remarks.append(f"The racks' power holds this slice to {speed} of full speed, which the ranking counts.")
    return remarks


def _said(best: pd.Series, name: str) -> str:
    return fmt(round(best[name], 9), COLUMNS[name][1])


def _aims(targets: Targets) -> str:
    return " and ".join(f"{fmt(aim, 'fraction')} {name}" for name, aim in targets.items())


def _tiles(s: Scenario) -> str:
    block = slice_block(largest_job(s))
    tiles = [f"the layout's blocks of {block:,.0f} GPUs"] if block > 1 else []
    if s["spares.group_gpus"] > 0:
        tiles.append(f"groups of {s['spares.group_gpus']:,} GPUs")
    return " and ".join(tiles)
