"""What the runs of jobs say about interruptions and restarts."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from clusterbook.errors import InputError
from clusterbook.logs import hostlists
from clusterbook.logs.plausible import KEEP_ODD, odd_ones_out, places
from clusterbook.logs.result import Estimate, Fit
from clusterbook.logs.slurm import STATES
from clusterbook.models.failure.rates import poisson_interval
from clusterbook.scenario import fmt
from clusterbook.tables import Notes, Reading
from clusterbook.tables.table import counted
from clusterbook.tables.times import DAY

FEWEST_GAPS = 10
SAME_FAULT = 120.0  # seconds within which the jobs of one failed node end
LONGEST_WAIT = 30 * DAY  # after which a JobID that appears again belongs to another job
USUAL_NODE = 8  # GPUs


def fit_jobs(runs: pd.DataFrame, interruptions: Sequence[str], reading: Reading, notes: Notes) -> Fit:
    """GPU time between interruptions: the faults that ended runs on GPUs in one of the given states."""
    for state in set(interruptions) - set(STATES):
        raise InputError(f"--states: {state} is not a state of a job. Choose from: {', '.join(STATES)}.")
    fit = Fit({})
    runs = _with_next_run(runs, notes)
    gpu_time = runs["gpus"] * runs["elapsed"]
    stopped = runs["state"].isin(interruptions) & (runs["gpus"] != 0)
    faults = _one_for_each_fault(runs[stopped])
    notes.understood.append(
        f"{counted(len(runs), 'run')}; {stopped.sum():,} were interrupted, in {counted(len(faults), 'incident')}"
    )

    total, count = gpu_time.sum(min_count=1), int(gpu_time[faults.index].notna().sum())
    with np.errstate(divide="ignore", invalid="ignore"):
        high, mtbi, low = total / np.insert(poisson_interval(count), 1, count)
    fit.add("jobs", "jobs", int(runs["wait"].isna().sum() - runs["unclear_wait"].sum()))
    fit.add("gpu_hours", "GPU-hours", total / 3600)
    fit.add("states", "runs by state", runs["state"].value_counts().sort_index().to_dict())
    fit.add("interrupted_runs", f"runs on GPUs that ended in {', '.join(interruptions)}", int(stopped.sum()))
    fit.add("interruptions", "interruptions, one for each fault", len(faults))
    fit.add("mtbi", "GPU time between interruptions", mtbi if count else np.nan, "GPU-s")
    fit.add("mtbi_low", "exact 95% interval, from", low, "GPU-s")
    fit.add("mtbi_high", "exact 95% interval, to", high if count else np.nan, "GPU-s")
    if count and total:
        fit.values["failures.mtbi"] = Estimate(mtbi, f"GPU time over {count:,} interruptions", (low, high))

    requeued = (stopped & (runs["state"] != "RESIZING")) | (runs["state"] == "REQUEUED")
    _fit_restarts(fit, runs[requeued].dropna(subset="wait"), reading.keep_odd)
    _doubt_shared_nodes(fit, faults, reading.gpus_per_node or USUAL_NODE)
    _say_what_may_be_missed(fit, runs, interruptions)
    return fit


def _with_next_run(runs: pd.DataFrame, notes: Notes) -> pd.DataFrame:
    """Add the wait until the same job ran again. Slurm's ids wrap round, so a later run may be another job.

    It is another job if it comes a month later, or a day later with another size or after a job that had completed.
    """
    following = runs.assign(exists=True).groupby("job")[["start", "gpus", "exists"]].shift(-1)
    wait = (following["start"] - runs["start"] - runs["elapsed"]).clip(lower=0)
    unlike = ((following["gpus"] - runs["gpus"]).abs() > 0) | (runs["state"] == "COMPLETED")
    reused = (wait > LONGEST_WAIT) | ((wait > DAY) & unlike)
    if reused.any():
        notes.warnings.append(
            f"{places(runs[reused])}: its JobID appears again up to {fmt(wait[reused].max(), 's')} later. "
            "That is taken for another job, and not for a restart."
        )
    return runs.assign(wait=wait.mask(reused), unclear_wait=following["exists"].notna() & wait.isna())


def _one_for_each_fault(stopped: pd.DataFrame) -> pd.DataFrame:
    """Of the runs that held one node and ended together, the first. Slurm's FailedNode decides, where it is given."""
    stopped = stopped.sort_values("end", kind="stable")
    close = stopped["end"].diff() <= SAME_FAULT
    suspects = stopped[close | close.shift(-1, fill_value=False)]
    failed_at: dict[tuple[str, str], float] = {}
    repeats = []
    for run in suspects.itertuples():
        hosts = [(run.cluster, host) for host in hostlists.expand(run.failed or run.hosts) if _is_whole(host)]
        earlier = [failed_at[host] for host in hosts if host in failed_at]
        if any(run.end - time <= SAME_FAULT and run.start < time for time in earlier):
            repeats.append(run.Index)
        else:
            failed_at |= dict.fromkeys(hosts, run.end)
    return stopped.drop(repeats)


def _is_whole(host: str) -> bool:
    return bool(host) and not host.endswith("+") and host != "None assigned"


def _doubt_shared_nodes(fit: Fit, faults: pd.DataFrame, gpus_per_node: int) -> None:
    """Without the names of nodes, small jobs that end together may be one fault or several."""
    unnamed = faults[~(faults["failed"] + faults["hosts"]).map(_is_whole).astype(bool)]
    small = unnamed[unnamed["gpus"] / unnamed["nodes"].fillna(1) < gpus_per_node]
    together = int((small["end"].diff() <= 1).sum())
    if together:
        reason = (
            f"{together:,} interrupted runs use part of a node and end in the same second as another, so they may "
            "share one fault. Export NodeList too, with sacct -P."
        )
        if together > len(faults) / 10:
            fit.doubt(reason, "failures.mtbi")
        else:
            fit.warnings.append(reason)


def _fit_restarts(fit: Fit, requeued: pd.DataFrame, keep_odd: bool) -> None:
    odd = requeued.iloc[[] if keep_odd else odd_ones_out(requeued["wait"].to_numpy())]
    gaps = requeued["wait"].drop(odd.index)
    if len(odd):
        fit.warnings.append(
            f"{places(odd)}: restarts after {fmt(odd['wait'].max(), 's')}, where the others average "
            f"{fmt(gaps.mean(), 's')}. Left out of the restarts. {KEEP_ODD}"
        )
    fit.add("restarts", "restarts of a requeued job", len(gaps))
    fit.add("restart_gap_median", "median gap before a restart", gaps.median(), "s")
    fit.add("restart_gap_mean", "mean gap before a restart", gaps.mean(), "s")
    if len(gaps) >= FEWEST_GAPS and gaps.mean() > 0:
        interval = tuple(gaps.mean() * np.exp(np.array([-2, 2]) * gaps.sem() / gaps.mean()))
        fit.values["recovery.restart"] = Estimate(gaps.mean(), f"mean of {len(gaps):,} gaps, without warm-up", interval)
        fit.remarks.append("A gap ends when Slurm starts the job again. Add your job's warm-up to recovery.restart.")


def _say_what_may_be_missed(fit: Fit, runs: pd.DataFrame, interruptions: Sequence[str]) -> None:
    uncounted = runs["state"][~runs["state"].isin(interruptions)]
    said = fit.remarks if fit.figures["interruptions"].value else fit.warnings
    if not runs["job"].duplicated().any():
        said.append("No job appears twice. Without -D, sacct hides node failures that were requeued.")
    if others := uncounted.isin(["FAILED", "REQUEUED"]).sum():
        said.append(
            f"{counted(others, 'run')} ended as FAILED or REQUEUED. If faults end jobs so, add these to --states."
        )
    if resized := (uncounted == "RESIZING").sum():
        fit.warnings.append(
            f"{counted(resized, 'run')} ended as RESIZING, which is how Slurm logs a node failure that a job survives "
            f"(--no-kill). If they are such failures, add --states {','.join([*interruptions, 'RESIZING'])}."
        )
    if unknown := (runs["gpus"] * runs["elapsed"]).isna().sum():
        fit.warnings.append(
            f"No GPU time is known for {counted(unknown, 'run')}. Export Elapsed and AllocTRES or, if jobs take "
            "whole nodes, add --gpus-per-node."
        )
