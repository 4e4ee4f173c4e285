"""The scenario values that a run supports. Intervals are at 95%."""

import math

import numpy as np
import pandas as pd
from scipy import special

from clusterbook.cluster.goodput import job_goodput
from clusterbook.cluster.recovery import stores
from clusterbook.logs.result import Estimate, Fit
from clusterbook.logs.run.account import Account
from clusterbook.logs.run.restarts import resume_points
from clusterbook.scenario import Scenario
from clusterbook.scenario.units import fmt
from clusterbook.tables.table import counted

LOOSE = 10  # restarts, below which the rate is said to be loose
COUNTED_TWICE = 0.002  # share of the time in waits for spares, from which the model must not add them to the log's
LONG = 6  # times the median downtime, past which a stop is taken to have waited for a person or a part
MOST_WEIGHT = 50  # restarts, that the scenario's share of such stops is worth
PARTS = 8  # of a run, whose paces show how far the pace wanders
SHIFT = 0.03  # of the pace, from which a lasting change sets the pace to come
# The spread, over the mean, that is expected before any is seen, and how many observations that is worth.
RESTART_SPREAD, PAUSE_SPREAD, PACE_SPREAD, WEIGHT = 0.7, 0.2, 0.01, 2


def add_values(fit: Fit, run: Account, base: Scenario) -> None:
    gpus = run.log.setting("gpus")
    if gpus >= 1:
        fit.values["job.gpus"] = Estimate(gpus, "as the log states")
    else:
        gpus = base["job.gpus"]
        fit.remarks.append(f"The log does not state its GPUs, so rates for each GPU are for job.gpus, {gpus:,.0f}.")
    pauses_stored = _checkpoints(fit, run)
    _progress_and_speed(fit, run, base, gpus, pauses_stored)
    if run.log.clock:
        _interruptions(fit, run, base, gpus)


def mean_interval(sample: np.ndarray, spread: float) -> tuple[float, float]:
    """Student's interval of a mean, on a log scale, pooled with an expected spread so that few claim little."""
    count, mean = len(sample), sample.mean()
    variance = (WEIGHT * spread**2 + np.sum((sample / mean - 1) ** 2)) / (WEIGHT + count - 1)
    width = np.exp(special.stdtrit(WEIGHT + count + 3, 0.975) * np.sqrt(variance / count))
    return mean / width, mean * width


def _interruptions(fit: Fit, run: Account, base: Scenario, gpus: float) -> None:
    """A Poisson rate over the time that the job was up, with Garwood's exact interval."""
    stops = run.rows[run.rows["restart"]]
    count, up = len(stops), run.span - stops["downtime"].sum()
    least = up / special.gammaincinv(count + 1, 0.975)
    most = up / special.gammaincinv(count, 0.025) if count else math.nan
    fit.add("time_between", "time between interruptions", up / count if count else math.nan, "s")
    fit.add("time_between_low", "  at least", least, "s")
    fit.add("time_between_high", "  at most", most, "s")
    if not count:
        bound = f"With no restart, the log gives only a bound: at least {fmt(least, 's')} between interruptions."
        fit.remarks.append(bound)
        if least * gpus > base["failures.mtbi"]:
            fit.values["failures.mtbi"] = Estimate(least * gpus, "a lower bound, from no restart", doubt=bound)
        return
    why = f"{counted(count, 'restart')} in {fmt(up, 's')} on {gpus:,.0f} GPUs"
    fit.values["failures.mtbi"] = Estimate(up / count * gpus, why, (least * gpus, most * gpus))
    if count < LOOSE:
        fit.remarks.append(
            f"From {counted(count, 'restart')} the rate is known only loosely: one every {fmt(least, 's')} to "
            f"{fmt(most, 's')}."
        )
    unlogged_work = run.log.stride / 2 * stops["pace"]  # with the step that the fault cut short
    downtimes = np.maximum(stops["downtime"] - unlogged_work, stops["downtime"] / 2).clip(lower=1)
    fit.add("restart_time", "mean downtime of a restart", downtimes.mean(), "s")
    _restart(fit, _without_long_waits(fit, downtimes, base), up / count, base)
    for key in ("recovery.maintenance_interval", "recovery.divergence_interval"):
        if base[key] < run.span:
            fit.values[key] = Estimate("never", "such stops are among the restarts")
    at_this_rate = base.quietly().with_si({"job.gpus": gpus, "failures.mtbi": up / count * gpus})
    if base.entry("recovery.shortage").origin != "yours" or job_goodput(at_this_rate)["lost_waiting"] > COUNTED_TWICE:
        fit.values["recovery.shortage"] = Estimate("borrow", "waits for hardware are in the logged downtime")


def _without_long_waits(fit: Fit, downtimes: pd.Series, base: Scenario) -> pd.Series:
    """The ordinary restarts. The few that took hours more are rare events, which a mean would make routine.

    Their share and length are pooled with the scenario's, since a log holds few of them or none.
    """
    usual, count = downtimes.median(), len(downtimes)
    long = downtimes > max(LONG * usual, usual + 3600)
    prior = base["recovery.manual_share"]
    if not prior and not long.any():
        return downtimes
    weight = min(1 / prior, MOST_WEIGHT) if prior else 1  # restarts, among which the scenario expects one such wait
    seen, others = long.sum() + weight * prior, (~long).sum() + weight * (1 - prior)
    share, why = seen / (seen + others), f"{long.sum()} of {counted(count, 'restart')} took hours more than the rest"
    low, high = special.betaincinv(seen, others, [0.025, 0.975]) if others else (1.0, 1.0)
    fit.values["recovery.manual_share"] = Estimate(share, why, (min(low, share), max(high, share)))
    waits = np.r_[downtimes[long] - usual, [base["recovery.manual_wait"]] * (WEIGHT if prior else 0)]
    if long.any():
        fit.values["recovery.manual_wait"] = Estimate(waits.mean(), why, mean_interval(waits, RESTART_SPREAD))
    return downtimes[~long]


def _restart(fit: Fit, downtimes: pd.Series, between: float, base: Scenario) -> None:
    """The model adds a load, and faults that strike a restart, so both are taken off: R = M ln(1 + D/M)."""
    known = base.quietly().with_si({key: value.value for key, value in fit.values.items() if key == "job.gpus"})
    load = float(stores(known)[0].load)
    ends = np.array([downtimes.mean(), *mean_interval(downtimes.to_numpy(), RESTART_SPREAD)])
    whole = between * np.log1p(ends / between)
    mean, low, high = np.maximum(whole - load, whole / 2)
    why = f"{counted(len(downtimes), 'restart')}, from the last step to the next, less the checkpoint's load"
    fit.values["recovery.restart"] = Estimate(mean, why, (low, high))
    for key in ("recovery.detection", "recovery.restart_per_gpu"):
        fit.values[key] = Estimate(0.0, "the log cannot tell it from recovery.restart, which holds it")


def _checkpoints(fit: Fit, run: Account) -> bool:
    """Store the cadence and the pause. Gives whether they come from regular pauses that the log does not name."""
    rows, shares = run.rows, run.shares()
    resumed_at = resume_points(run.log)[rows["restart"]]
    after_pause = np.isin(resumed_at, rows["step"].shift()[rows["regular"]])
    unnamed = not rows["save"].any() and after_pause.any() and after_pause.mean() > 0.5
    saving = rows["regular"] if unnamed else rows["save"]
    pauses = (rows["unexplained" if unnamed else "checkpoint"])[saving & ~rows["restart"]]
    if not unnamed:
        pauses = pauses[rows["unexplained"][pauses.index] == 0]
    distances = np.diff(np.unique(rows["step"].shift()[saving].dropna()))
    what = "regular pauses from which restarts resume" if unnamed else "saves"
    if len(distances):
        interval = np.median(distances) * rows["pace"].iloc[-1]
        low, high = np.quantile(distances, [0.1, 0.9]) * rows["pace"].iloc[-1]
        fit.add("checkpoint_interval", "work between checkpoints", interval, "s")
        reach = (min(low, interval * (1 - PACE_SPREAD)), max(high, interval * (1 + PACE_SPREAD)))
        fit.values["checkpoint.interval"] = Estimate(interval, f"{saving.sum():,} {what}", reach)
    if run.log.clock and pauses.mean() > 0:
        fit.add("checkpoint_pause", "pause for a checkpoint", pauses.mean(), "s")
        reach = mean_interval(pauses.to_numpy(), PAUSE_SPREAD)
        fit.values["checkpoint.pause"] = Estimate(pauses.mean(), f"{len(pauses):,} {what}", reach)
    if run.log.clock and (shares["evaluation"] > 0 or len(distances) > 2):
        share = shares["evaluation"] / (shares["evaluation"] + shares["kept"] + shares["redone"] + shares["slow"])
        fit.values["recovery.evaluation"] = Estimate(share, "the time in evaluations that the log names")
    return bool(unnamed)


def _progress_and_speed(fit: Fit, run: Account, base: Scenario, gpus: float, pauses_stored: bool) -> None:
    log, rows = run.log, run.rows
    batches = rows["batch"].ffill().bfill().fillna(log.setting("batch"))
    batch, sequence, tokens = batches.iloc[-1], log.setting("sequence"), log.setting("tokens")
    if math.isnan(sequence) and tokens > 0 and log.setting("samples") > 0:
        sequence = round(tokens / log.setting("samples"))
    for key, value in {"job.batch": batch, "job.sequence": sequence}.items():
        if value >= 1 and sequence != 1:  # a table that counts only tokens has them as its batch
            fit.values[key] = Estimate(value, "as the log states")
    assumed = [] if batch >= 1 or not base.is_auto("job.batch") else ["job.batch"]
    assumed += [] if sequence >= 1 or base.entry("job.sequence").range is None else ["job.sequence"]
    sequence = sequence if sequence >= 1 else base["job.sequence"]
    batches = batches.fillna(base.unless_auto("job.batch", round(gpus * base["job.tokens_per_gpu"] / sequence) or 1))

    before_log = (rows["step"] - rows["steps"]).min() * batches.iloc[0]
    samples = before_log + ((rows["steps"] - rows["undone"]) * batches).sum()
    done = tokens if tokens > 0 else sequence * (log.setting("samples") if log.setting("samples") > 0 else samples)
    if log.clock:
        elapsed = run.span * samples / max(samples - before_log, 1)
        why = "the span of the log" + (", and the steps before it at the same rate" if before_log else "")
        fit.values["job.elapsed"] = Estimate(elapsed, why)
    in_a_step, last = batches.iloc[-1] * sequence, rows["step"].iloc[-1]
    fit.add("tokens_done", "tokens done", math.nan if assumed else done)
    fit.values["job.tokens_done"] = Estimate(done, f"at step {last:,.0f}")
    if (total := log.setting("total")) >= last and base.entry("job.tokens").origin != "yours":
        fit.values["job.tokens"] = Estimate(done + (total - last) * in_a_step, f"{total:,.0f} steps at the last batch")

    paces = _paces_to_come(rows[batches == batches.iloc[-1]], pauses_stored)
    quick, slow = mean_interval(paces, PACE_SPREAD)
    fit.add("step_to_come", "mean step to expect, slow ones included", paces.mean(), "s")
    each_gpu = in_a_step / gpus
    why = f"a step of {fmt(paces.mean(), 's')} on {gpus:,.0f} GPUs, slow steps included"
    fit.values["job.logged_speed"] = Estimate(each_gpu / paces.mean(), why, (each_gpu / slow, each_gpu / quick))
    if assumed:
        unknown = (
            f"The log does not give the tokens in a step, so they are taken to be {in_a_step:,.0f}. State "
            f"{' and '.join(assumed)} in the scenario, and fit again."
        )
        if "job.tokens" in fit.values:  # all three share the error, which leaves the time to finish as it is
            fit.remarks.append(unknown)
        else:
            fit.doubt(unknown, "job.tokens_done", "job.logged_speed")


def _paces_to_come(rows: pd.DataFrame, pauses_stored: bool) -> np.ndarray:
    """The mean step in each part of the run, with the losses that no other key holds.

    If the last quarter differs from all that came before its level began, only that level counts.
    """
    unexplained = rows["unexplained"].where(~(rows["regular"] & pauses_stored), 0)
    rows = rows.assign(busy=rows["kept"] + rows["redone"] + rows["slow"] + unexplained)
    rows = rows[1:] if len(rows) > 1 else rows  # the first step compiles
    part = (PARTS * (rows["steps"].cumsum() - rows["steps"]) / rows["steps"].sum()).astype(int)
    sums = rows.groupby(part)[["busy", "steps"]].sum()
    paces = (sums["busy"] / sums["steps"]).dropna().to_numpy()
    level = np.abs(paces / paces[-2:].mean() - 1) < SHIFT / 2
    lasting = int(np.cumprod(level[::-1]).sum())
    earlier = paces[: len(paces) - lasting]
    shifted = lasting >= 2 and len(earlier) and abs(np.median(earlier) / paces[-lasting:].mean() - 1) > SHIFT
    return paces[-lasting:] if shifted else paces
