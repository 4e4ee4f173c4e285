"""The scenario values that a run's stops support, held to giving back the goodput that was measured."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from scipy import optimize, special

from clusterbook.cluster.goodput import job_goodput
from clusterbook.cluster.recovery import job, stores
from clusterbook.logs.result import Estimate, Fit
from clusterbook.logs.run.account import Account
from clusterbook.logs.run.restarts import launch_lengths
from clusterbook.logs.run.values import PAUSE_SPREAD, RESTART_SPREAD, mean_interval, with_fitted
from clusterbook.models.failure.rates import poisson_interval
from clusterbook.scenario import Scenario, schema
from clusterbook.scenario.units import fmt
from clusterbook.tables.table import counted

LOOSE = 10  # restarts, below which the rate is said to be loose
COUNTED_TWICE = 0.002  # share of the time in waits for spares, from which the model must not add them to the log's
LONG = 6  # times the median downtime, past which a stop is taken to have waited for a person or a part
MOST_LONG = 0.05  # share of such stops that a log with none leaves open, unless the scenario's is less
GIVES_BACK, NEAR = 0.02, 0.014  # of goodput. To come NEAR, the LOOSEST values move in turn, each within its interval
NO_FAULTS = 1e18  # GPU-seconds between them
QUEUE = ("recovery.time_limit", "recovery.queue_wait")
MAINTENANCE = ("recovery.maintenance_interval", "recovery.maintenance_stop")
LOOSEST = ("recovery.queue_wait", "recovery.maintenance_stop", "recovery.restart", "failures.mtbi")
# What stays as the scenario has it if the log is too short to hold one: its name, and the value that switches it off.
UNSEEN = {
    "failures.mtbi": ("faults", NO_FAULTS),
    "checkpoint.pause": ("checkpoints", 0.0),
    "recovery.evaluation": ("evaluation", 0.0),
    "recovery.maintenance_interval": ("maintenance", math.inf),
    "recovery.time_limit": ("the queue", math.inf),
    "recovery.divergence_interval": ("divergences", math.inf),
}
# Losses that a scenario may only assume, in the order in which they give way to a log that kept more
GIVE_WAY = {
    "recovery.manual_share": 0.0,
    "recovery.shortage": "borrow",
    "recovery.divergence_interval": math.inf,
    "recovery.maintenance_interval": math.inf,
    "recovery.evaluation": 0.0,
    "checkpoint.pause": 0.0,
}


def add_stops(fit: Fit, run: Account, base: Scenario) -> None:
    stops = run.rows[run.rows["restart"]]
    planned, faults = stops[stops["cause"] == "planned"], stops[stops["cause"] != "planned"]
    known = with_fitted(fit, base)
    between = _fault_rate(fit, len(faults), run.span - stops["downtime"].sum(), known)
    if len(stops):
        for key in ("recovery.maintenance_interval", "recovery.time_limit", "recovery.divergence_interval"):
            if base[key] < run.span or (len(planned) and key == "recovery.maintenance_interval"):
                fit.values[key] = Estimate(math.inf, "such stops are among the restarts")
        for key in ("recovery.detection", "recovery.restart_per_gpu"):
            fit.values[key] = Estimate(0.0, "the log cannot tell it from recovery.restart, which holds it")
        fit.values["recovery.manual_share"] = Estimate(0.0, "no restart waited for a person")
    if len(faults):
        unlogged_work = run.log.stride / 2 * faults["pace"]  # with the step that the fault cut short
        downtimes = np.maximum(faults["downtime"] - unlogged_work, faults["downtime"] / 2).clip(lower=1)
        fit.add("restart_time", "mean downtime after a fault", downtimes.mean(), "s")
        _restart(fit, _without_long_waits(fit, downtimes, known), between, known)
    if len(planned):
        _planned_stops(fit, run, planned, known)
    if len(stops):
        stated = base.entry("recovery.shortage").origin == "yours"
        if not stated or job_goodput(with_fitted(fit, base))["lost_waiting"] > COUNTED_TWICE:
            fit.values["recovery.shortage"] = Estimate("borrow", "waits for hardware are in the logged downtime")
    _give_back(fit, run, base)


def _fault_rate(fit: Fit, count: int, up: float, known: Scenario) -> float:
    """A Poisson rate over the time that the job was up, with Garwood's exact interval. Gives the time between."""
    gpus, between = known["job.gpus"], up / count if count else math.nan
    fewest_faults, most_faults = poisson_interval(count)
    least, most = up / most_faults, up / (fewest_faults or math.nan)
    fit.add("time_between", "time between interruptions", between, "s")
    fit.add("time_between_low", "  at least", least, "s")
    fit.add("time_between_high", "  at most", most, "s")
    if not count:
        bound = f"With no fault, the log gives only a bound: at least {fmt(least, 's')} between interruptions."
        fit.remarks.append(bound)
        if least * gpus > known["failures.mtbi"]:
            fit.values["failures.mtbi"] = Estimate(least * gpus, "a lower bound, from no fault", doubt=bound)
        return between
    restarts = counted(count, "unplanned restart")
    why = f"{restarts} in {fmt(up, 's')} on {gpus:,.0f} GPUs"
    fit.values["failures.mtbi"] = Estimate(between * gpus, why, (least * gpus, most * gpus))
    if count < LOOSE:
        one_every = f"one every {fmt(least, 's')} to {fmt(most, 's')}"
        fit.remarks.append(f"From {restarts} the rate is known only loosely: {one_every}.")
    return between


def _without_long_waits(fit: Fit, downtimes: pd.Series, known: Scenario) -> pd.Series:
    """The ordinary restarts. The few that took hours more are rare events, which a mean would make routine."""
    usual, count = downtimes.median(), len(downtimes)
    long = downtimes > max(LONG * usual, usual + 3600)
    why = f"{long.sum()} of {counted(count, 'restart')} took hours more than the rest"
    if long.any():
        low, high = special.betaincinv(long.sum(), count - long.sum(), [0.025, 0.975])
        waits = downtimes[long].to_numpy() - usual
        fit.values["recovery.manual_wait"] = Estimate(waits.mean(), why, mean_interval(waits, RESTART_SPREAD))
    else:
        low, high = 0.0, min(float(job(known).manual_share), MOST_LONG, 3 / count)
    fit.values["recovery.manual_share"] = Estimate(long.mean(), why, (low, high) if high else None)
    return downtimes[~long]


def _restart(fit: Fit, downtimes: pd.Series, between: float, known: Scenario) -> None:
    """The model adds a load, and faults that strike a restart, so both are taken off: R = M ln(1 + D/M)."""
    ends = np.array([downtimes.mean(), *mean_interval(downtimes.to_numpy(), RESTART_SPREAD)])
    whole = between * np.log1p(ends / between)
    mean, low, high = np.maximum(whole - float(stores(known)[0].load), whole / 2)
    why = f"{counted(len(downtimes), 'restart')}, from the last step to the next, less the checkpoint's load"
    fit.values["recovery.restart"] = Estimate(mean, why, (low, high))


def _planned_stops(fit: Fit, run: Account, stops: pd.DataFrame, known: Scenario) -> None:
    """A queue's time limit if the launches that end so are the longest and alike, and otherwise maintenance."""
    rows, lengths = run.rows, launch_lengths(run.rows)
    launch = rows["restart"].cumsum()
    undone = rows["redone"].groupby(launch).sum()[launch[stops.index] - 1].to_numpy()  # by a kill at the limit
    costs = np.maximum((stops["downtime"] + stops["evaluation"]).to_numpy() + undone, 1)
    fit.add("planned_stop_time", "mean time lost to a planned stop", costs.mean(), "s")
    why, load = counted(len(stops), "planned stop"), float(stores(known)[0].load)
    usual = fit.values["recovery.restart"].value if "recovery.restart" in fit.values else known["recovery.restart"]
    restart = min(usual, max(costs.mean() - load, costs.mean() / 2))
    if restart < usual and "recovery.restart" not in fit.values:
        fit.values["recovery.restart"] = Estimate(restart, f"no longer than {why}")
    wait, low, high = np.maximum(np.array([costs.mean(), *mean_interval(costs, RESTART_SPREAD)]) - restart - load, 0)
    at_limit = np.median(lengths[stops.index]) > 0.9 * lengths.max() and len(stops) > 1
    every = (run.span - costs.sum()) / len(stops) + restart + load
    if at_limit and len(stops) == len(lengths):  # else faults, which start the limit again, make such stops rarer
        every = np.median(lengths) + restart + load
    how_often, how_long = QUEUE if at_limit else MAINTENANCE
    reach = np.maximum(mean_interval(np.full(len(stops), every), PAUSE_SPREAD / 10 if at_limit else RESTART_SPREAD), 60)
    fit.values[how_often] = Estimate(max(every, 60), why, tuple(reach))
    fit.values[how_long] = Estimate(wait, f"{why}, less the restart", (low, high) if high else None)


def _give_back(fit: Fit, run: Account, base: Scenario) -> None:
    """Hold the scenario to the measured goodput, with what the log is too short to show switched off."""
    shares = run.shares()
    undisturbed = shares["kept"] / (shares["kept"] + shares["slow"])  # slow steps are in job.logged_speed
    unseen: dict[str, object] = {
        key: off for key, (_, off) in UNSEEN.items() if key not in fit.values or fit.values[key].doubt
    }
    if "failures.mtbi" in unseen:
        unseen["recovery.shortage"] = "borrow"

    def goodput(changes: dict[str, object]) -> float:
        return undisturbed * float(job_goodput(with_fitted(fit, base).with_si(changes))["goodput"])

    def miss(key: str, value: float) -> float:
        return goodput(unseen | {key: value}) - aim

    aim = np.clip(goodput(unseen), shares["kept"] - NEAR, shares["kept"] + NEAR)
    for key in [key for key in LOOSEST if key in fit.values and key not in unseen]:
        was, why, reach, _ = fit.values[key]
        if reach and abs(miss(key, was)) > NEAR / 20:
            off = partial(miss, key)
            within = off(reach[0]) * off(reach[1]) < 0
            value = optimize.brentq(off, *reach, rtol=1e-4) if within else min(reach, key=lambda end: abs(off(end)))
            fit.values[key] = Estimate(
                value, f"{why}; moved from {schema()[key].format(was)} to fit the goodput", reach
            )
    fitted, measured = goodput(unseen), fmt(shares["kept"], "fraction")
    if abs(fitted - shares["kept"]) <= GIVES_BACK:
        _drop_assumed_losses(fit, run, base, goodput)
    whole = goodput({})
    fit.add("scenario_goodput", "goodput of the fitted scenario", whole, "fraction")
    if abs(fitted - shares["kept"]) > GIVES_BACK:
        reason = (
            f"The fitted stops give a goodput of {fmt(fitted, 'fraction')}, but {measured} was measured. If the log "
            "joins separate experiments, pick one with --attempt. Check also the scenario's recovery keys."
        )
        fit.doubt(reason, *(key for key in fit.values if not key.startswith("job.")))
    elif abs(whole - shares["kept"]) > GIVES_BACK:
        costly = [UNSEEN[key][0] for key in UNSEEN.keys() & unseen if goodput({key: unseen[key]}) - whole > 0.002]
        fit.remarks.append(
            f"The scenario keeps {fmt(whole, 'fraction')} where the log kept {measured}, since it goes on expecting "
            f"what the log is too short to measure: {', '.join(sorted(costly)) or 'rare stops'}."
        )


def _drop_assumed_losses(fit: Fit, run: Account, base: Scenario, goodput: Callable[[dict[str, object]], float]) -> None:
    """Switch off losses that the log does not show, until the scenario keeps nearly as much as the log did.

    Faults give way last, and only as far as the log is evidence, since their rate decides the spares and the goodput
    of every larger job.
    """
    kept = run.shares()["kept"]

    def gives_way(key: str, value: object) -> bool:
        """A value that the user stated, or that was fitted or published for this cluster, stays."""
        is_a_default = base.entry(key).origin in ("assumed", "measured") and key not in base.stated
        is_fitted = key in fit.values and not fit.values[key].doubt
        if is_fitted or not is_a_default:
            return False
        now = goodput({})
        return now < kept - GIVES_BACK and goodput({key: value}) > now + NEAR / 20

    before, dropped = goodput({}), []
    for key, off in GIVE_WAY.items():
        if gives_way(key, off):
            fit.values[key] = Estimate(off, "the log shows no such loss, though it may be too short to")
            dropped.append(key)
    if dropped:
        fit.remarks.append(
            f"To give back the measured goodput, losses that the log does not show are switched off: "
            f"{', '.join(dropped)}. With them the scenario keeps {fmt(before, 'fraction')}, which a longer run may be "
            "nearer to. A value that you state yourself is kept."
        )
    # The assumed rate counts as one fault, and the log adds its GPU time without another.
    key, assumed = "failures.mtbi", base["failures.mtbi"]
    watched = run.span * kept * with_fitted(fit, base)["job.gpus"]
    if watched > assumed and gives_way(key, assumed + watched):
        why = f"no fault where the assumed rate expects {fmt(watched / assumed, digits=2)}"
        lowest = (base.entry(key).range or [assumed])[0]
        fit.values[key] = Estimate(assumed + watched, why, (lowest, assumed + watched))
