"""The scenario values that a run's steps and saves support. Intervals are at 95%."""

import math

import numpy as np
import pandas as pd
from scipy import special

from clusterbook.cluster.logged import logged_on
from clusterbook.cluster.recovery import job
from clusterbook.logs.result import Estimate, Fit
from clusterbook.logs.run.account import Account
from clusterbook.logs.run.checks import Counts, counts
from clusterbook.logs.run.restarts import resume_points
from clusterbook.scenario import Scenario
from clusterbook.scenario.units import fmt
from clusterbook.tables.table import counted

PARTS = 8  # of a run, whose paces show how far the pace wanders
SHIFT = 0.03  # of the pace, from which a lasting change sets the pace to come
TOKENS_PER_GPU = 4096  # in a step, where neither the log nor the scenario gives a batch
# The spread, over the mean, that is expected before any is seen, and how many observations that is worth.
RESTART_SPREAD, PAUSE_SPREAD, PACE_SPREAD, WEIGHT = 0.7, 0.2, 0.01, 2


def add_values(fit: Fit, run: Account, base: Scenario) -> None:
    gpus = run.log.setting("gpus")
    if gpus >= 1:
        fit.values["job.gpus"] = Estimate(gpus, "as the log states")
    else:
        gpus = base["job.gpus"]
        fit.remarks.append(f"The log does not state its GPUs, so rates for each GPU are for job.gpus, {gpus:,.0f}.")
    _pauses(fit, run, with_fitted(fit, base))
    _progress_and_speed(fit, run, base, gpus)


def with_fitted(fit: Fit, base: Scenario) -> Scenario:
    """The scenario with the size of the job and what is fitted so far of its stops."""
    about_stops = ("job.gpus", "failures.", "recovery.", "checkpoint.")
    values = {key: each.value for key, each in fit.values.items() if key.startswith(about_stops) and not each.doubt}
    return base.quietly().with_si(values)


def mean_interval(sample: np.ndarray, spread: float) -> tuple[float, float]:
    """Student's interval of a mean, on a log scale, pooled with an expected spread so that few claim little."""
    count, mean = len(sample), sample.mean()
    variance = (WEIGHT * spread**2 + np.sum((sample / mean - 1) ** 2)) / (WEIGHT + count - 1)
    width = np.exp(special.stdtrit(WEIGHT + count + 3, 0.975) * np.sqrt(variance / count))
    return mean / width, mean * width


def _pauses(fit: Fit, run: Account, known: Scenario) -> None:
    """The cadence of checkpoints and their pause. Evaluation takes the other pauses, so that each counts once."""
    rows, running = run.rows, run.rows[~run.rows["restart"]]
    after_pause = np.isin(resume_points(run.log)[rows["restart"]], rows["step"].shift()[rows["regular"]])
    unnamed = not rows["save"].any() and after_pause.any() and after_pause.mean() > 0.5
    saving = rows["regular"] if unnamed else rows["save"]
    what = "regular pauses from which restarts resume" if unnamed else "saves"
    distances = np.diff(np.unique(rows["step"].shift()[saving].dropna()))
    if len(distances):
        interval = np.median(distances) * rows["pace"].iloc[-1]
        low, high = np.quantile(distances, [0.1, 0.9]) * rows["pace"].iloc[-1]
        fit.add("checkpoint_interval", "work between checkpoints", interval, "s")
        reach = (min(low, interval * (1 - PACE_SPREAD)), max(high, interval * (1 + PACE_SPREAD)))
        fit.values["checkpoint.interval"] = Estimate(interval, f"{saving.sum():,} {what}", reach)
    elif (failures := (rows["cause"] == "failed").sum()) and rows["redone"].sum() > 0:
        twice = 2 * rows["redone"].sum() / failures + run.log.stride * rows["pace"].iloc[-1]
        why = f"twice the work that a stop undid, in {counted(failures, 'stop')}"
        fit.values["checkpoint.interval"] = Estimate(
            twice, why, mean_interval(np.full(failures, twice), RESTART_SPREAD)
        )
    if not run.log.clock:
        return

    saves = running[saving[running.index]]
    pauses = saves["unexplained"] if unnamed else saves["checkpoint"][saves["unexplained"] == 0]
    others = running["evaluation"].sum() + running["unexplained"].sum() - unnamed * pauses.sum()
    holds_saves = len(distances) > 0 or rows["restart"].any() or run.span > 2 * job(known).interval
    if pauses.mean() > 0:
        fit.add("checkpoint_pause", "pause for a checkpoint", pauses.mean(), "s")
        reach = mean_interval(pauses.to_numpy(), PAUSE_SPREAD)
        fit.values["checkpoint.pause"] = Estimate(pauses.mean(), f"{len(pauses):,} {what}", reach)
    elif holds_saves:
        fit.values["checkpoint.pause"] = Estimate(0.0, "the log shows none apart from its steps and other pauses")
    if others > 0 or holds_saves:
        share = max(others, 0) / (max(others, 0) + _busy(rows).sum())
        fit.values["recovery.evaluation"] = Estimate(share, "evaluations, and pauses that the log does not name")


def _busy(rows: pd.DataFrame) -> pd.Series:
    return rows["kept"] + rows["redone"] + rows["slow"]


def _work_in_a_step(fit: Fit, work: Counts, base: Scenario, gpus: float) -> tuple[float, list[str]]:
    """Store the batch and the sequence. Gives the tokens in a step, and the keys that had to be assumed for it."""
    fit.remarks += [work.overruled] if work.overruled else []
    sequence = work.sequence if work.sequence >= 1 else base["job.sequence"]
    if work.sequence >= 1:
        fit.values["job.sequence"] = Estimate(sequence, "as the log states")
    if work.batch >= 1:
        fit.values["job.batch"] = Estimate(work.batch, "as the log states")
    elif work.tokens % sequence == 0 and work.tokens >= gpus * TOKENS_PER_GPU / 4:  # else the GPUs are surely fewer
        fit.values["job.batch"] = Estimate(work.tokens / sequence, "the log's tokens in a step, over job.sequence")
    if work.tokens > 0:
        return work.tokens, []
    assumed = [] if work.batch >= 1 or not base.is_auto("job.batch") else ["job.batch"]
    assumed += [] if work.sequence >= 1 or base.entry("job.sequence").range is None else ["job.sequence"]
    usual = round(gpus * base.unless_auto("job.tokens_per_gpu", TOKENS_PER_GPU) / sequence) or 1
    return sequence * (work.batch if work.batch >= 1 else base.unless_auto("job.batch", usual)), assumed


def _progress_and_speed(fit: Fit, run: Account, base: Scenario, gpus: float) -> None:
    log, rows, work = run.log, run.rows, counts(run.log)
    in_a_step, assumed = _work_in_a_step(fit, work, base, gpus)
    size = (rows["batch"] / rows["batch"].iloc[-1]).fillna(1)  # of each step, over that of the last
    before_log = (rows["step"] - rows["steps"]).min() * size.iloc[0]
    in_log = ((rows["steps"] - rows["undone"]) * size).sum()
    final, last = log.steps.iloc[-1], rows["step"].iloc[-1]
    counters = [final["tokens"], final["samples"] * in_a_step / work.batch]
    done = next((tokens for tokens in counters if tokens > 2 * in_a_step), (before_log + in_log) * in_a_step)
    if log.wall:
        why = "the span of the log" + (", and the steps before it at the same rate" if before_log else "")
        fit.values["job.elapsed"] = Estimate(run.span * (1 + before_log / max(in_log, 1)), why)
        stopped = max(1 - run.shares()["kept"] - run.shares()["slow"], 0)
        fit.values["job.stopped_so_far"] = Estimate(stopped, "all that the log lost, apart from slow steps")
    fit.add("tokens_per_step", "tokens in a step", math.nan if assumed else in_a_step)
    fit.add("tokens_done", "tokens done", math.nan if assumed else done)
    fit.values["job.tokens_done"] = Estimate(done, f"at step {last:,.0f}")
    if (total := log.setting("total")) >= last and base.entry("job.tokens").origin != "yours":
        fit.values["job.tokens"] = Estimate(done + (total - last) * in_a_step, f"{total:,.0f} steps at the last batch")

    paces = _paces_to_come(rows[size == 1])
    quick, slow = mean_interval(paces, PACE_SPREAD)
    fit.add("step_to_come", "mean step to expect, slow ones included", paces.mean(), "s")
    each_gpu = in_a_step / gpus
    why = f"a step of {fmt(paces.mean(), 's')} on {gpus:,.0f} GPUs, slow steps included"
    fit.values["job.logged_speed"] = Estimate(each_gpu / paces.mean(), why, (each_gpu / slow, each_gpu / quick))
    fit.values["job.logged_on"] = Estimate(logged_on(base, gpus), "the job that was logged")
    if assumed:
        unknown = (
            f"The log does not give the tokens in a step, so they are taken to be {in_a_step:,.0f}. State "
            f"{' and '.join(assumed)} in the scenario, and fit again."
        )
        if "job.tokens" in fit.values:  # all three share the error, which leaves the time to finish as it is
            fit.remarks.append(unknown)
        else:
            fit.doubt(unknown, "job.tokens_done", "job.logged_speed", "job.logged_on")


def _paces_to_come(rows: pd.DataFrame) -> np.ndarray:
    """The mean step in each part of the run, slow ones included.

    If the last quarter differs from all that came before its level began, only that level counts.
    """
    rows = rows.assign(busy=_busy(rows))
    rows = rows[1:] if len(rows) > 1 else rows  # the first step compiles
    part = (PARTS * (rows["steps"].cumsum() - rows["steps"]) / rows["steps"].sum()).astype(int)
    sums = rows.groupby(part)[["busy", "steps"]].sum()
    paces = (sums["busy"] / sums["steps"]).dropna().to_numpy()
    level = np.abs(paces / paces[-2:].mean() - 1) < SHIFT / 2
    lasting = int(np.cumprod(level[::-1]).sum())
    earlier = paces[: len(paces) - lasting]
    noise = (rows["busy"] / rows["steps"]).std() / paces.mean() / np.sqrt(len(rows) * 2 / PARTS)
    shifted = lasting >= 2 and len(earlier) and abs(np.median(earlier) / paces[-lasting:].mean() - 1) > SHIFT + noise
    return paces[-lasting:] if shifted else paces
