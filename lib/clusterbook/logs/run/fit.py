"""What `fit run` finds in a training log."""

import numpy as np

from clusterbook.errors import InputError
from clusterbook.logs.result import Figure, Fit
from clusterbook.logs.run.account import LOSSES, Account, account
from clusterbook.logs.run.log import SAVING, Log
from clusterbook.logs.run.stops import add_stops
from clusterbook.logs.run.values import add_values
from clusterbook.scenario import Scenario
from clusterbook.scenario.units import fmt
from clusterbook.tables.table import counted

NOTABLE = 0.01  # share of the span


def fit_run(runs: list[Log], base: Scenario) -> tuple[Fit, Account]:
    """The findings and values of the latest run, and its account."""
    accounts = [account(run) for run in runs]
    accounts = [each for each in accounts if each.span > 0 and each.step > 0]
    if not accounts:
        raise InputError(f"{runs[-1].name}: its clock stands still. Check the times, or give --column time=NAME.")
    latest = accounts[-1]
    fit = Fit(_headline(latest))
    shares = latest.shares()
    for name in _told_losses(latest):
        fit.add(f"lost_{name}", f"lost to {LOSSES[name]}", shares[name], "fraction")
    if len(accounts) > 1:
        fit.rows = [{"ended": _ended(each)} | _headline(each) for each in accounts]
        fit.warnings.append(
            f"The log holds {len(accounts)} separate experiments, which are not counted as restarts. The findings are "
            "those of the last. Add --attempt with another's number or time, or --attempt all to join them."
        )
    _say_limits(fit, latest)
    add_values(fit, latest, base)
    if latest.log.wall:
        add_stops(fit, latest, base)
    return fit, latest


def _told_losses(run: Account) -> list[str]:
    """The losses that this log can measure. One that shows no saves, say, cannot tell what they cost."""
    can_tell = {
        "downtime": run.log.wall,
        "checkpoint": len(run.log.marked(*SAVING)) > 0,
        "evaluation": len(run.log.marked("evaluate", "evaluated")) > 0,
    }
    return [name for name in LOSSES if can_tell.get(name, True)]


def _headline(run: Account) -> dict[str, Figure]:
    rows = run.rows
    return {
        "goodput": Figure("goodput" if run.log.wall else "goodput, at most", run.shares()["kept"], "fraction"),
        "step": Figure("typical step", run.step, "s"),
        "steps": Figure("steps kept", int((rows["steps"] - rows["undone"]).sum())),
        "span": Figure("span", run.span, "s"),
        "restarts": Figure("restarts", int(rows["restart"].sum())),
        "planned_stops": Figure("  planned", int((rows["cause"] == "planned").sum())),
        "failed_stops": Figure("  failed", int((rows["cause"] == "failed").sum())),
        "unknown_stops": Figure("  of unknown cause", int((rows["cause"] == "unknown").sum())),
        "steps_redone": Figure("steps redone", int(rows["undone"].sum())),
    }


def _ended(run: Account) -> Figure:
    when = run.log.date(-1)
    return Figure("ended", f"{when:%Y-%m-%d %H:%M}" if when else "unknown", "text")


def _say_limits(fit: Fit, run: Account) -> None:
    log, rows, shares = run.log, run.rows, run.shares()
    restarts = int(rows["restart"].sum())
    if not log.clock:
        fit.warnings.append(
            "The log has no clock, so the span is the sum of the step times that it states. It cannot show downtime, "
            "or pauses that those times leave out, and the goodput is an upper bound."
        )
    elif not log.wall:
        fit.warnings.append(
            "The log's clock runs only while the job does, so it cannot show downtime. The goodput is an upper bound, "
            "and no fault rate is fitted. Export the wall time too or, if this is it, add --clock wall."
        )
    elif rows["cause"].isin(["failed", "unknown"]).any() and log.stride > 1:
        fit.remarks.append(
            f"One step in {log.stride:,} is logged, so up to {restarts * (log.stride - 1):,} more steps were redone. "
            "Their time is counted as downtime."
        )
    if run.inferred:
        fit.remarks.append(
            f"At {counted(run.inferred, 'restart')} the counter does not go back. The sign is a wait as long as a "
            "restart, straight after a checkpoint."
        )
    if shares["unexplained"] > NOTABLE:
        longest = rows.loc[rows["unexplained"].idxmax()]
        fit.warnings.append(
            f"{fmt(shares['unexplained'], 'fraction')} of the time went in pauses that the log does not tell apart: "
            "saves, evaluation, stalls, or restarts that lost no logged step. The longest is "
            f"{fmt(longest['unexplained'], 's')}, before step {longest['step']:,.0f}."
        )
    leaps = rows[rows["restart"] & (rows["steps"] > 3 * log.stride)]
    if len(leaps):
        fit.warnings.append(
            f"{leaps['steps'].iloc[0]:,.0f} steps before step {leaps['step'].iloc[0]:,.0f} are not in the log. If a "
            "file is missing, add it: restarts in it are not counted."
        )
    each = rows.loc[rows["clean"], "each"].to_numpy()
    if len(each) >= 20 and rows["batch"].isna().all():
        first, last = np.mean(each[: len(each) // 10]), np.mean(each[-(len(each) // 10) :])
        if last > 1.3 * first:
            fit.warnings.append(
                f"The step grew from {fmt(first, 's')} to {fmt(last, 's')}, and the log gives no batch. If the batch "
                "grew too, that is no loss: add a column for it."
            )
