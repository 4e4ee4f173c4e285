"""One platform's answer: the job, what it takes and costs, and a few sentences about it."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from clusterbook.cluster.job import PEAKS
from clusterbook.cluster.schedule import Route, Schedule
from clusterbook.planning.sizing.candidates import Candidate
from clusterbook.planning.sizing.remedies import WHY, Change, changes, what_binds, written
from clusterbook.planning.sizing.sizer import Sized, Sizer
from clusterbook.planning.sizing.trials import MOST_GPUS, batch_binds, batch_of
from clusterbook.questions import cluster, ownership, pool
from clusterbook.scenario import Scenario, fmt
from clusterbook.scenario.recording import recorded
from clusterbook.study.records import finite
from clusterbook.tables.table import counted

FROM_CLUSTER = ("time_to_train", "site_power", "capex", "cost", "goodput", "mfu", "token_worth")
WAITING = {"buy": "A bought cluster is ready in", "rent": "Rented GPUs are ready in"}


@dataclass(frozen=True)
class Design:
    """The smallest job that meets the deadline, or else the fastest. If no job can run, its figures are None."""

    platform: str
    reachable: bool
    binds: str  # in reach, the largest loss, as in `cluster`; otherwise what keeps the deadline out of reach
    summary: str
    values: dict[str, Any]  # laid over the scenario, they make `cluster` give these figures
    route: Route = "buy"  # whose wait counts against a date
    wait: float = 0.0  # from the order to the start of the run; 0 if the deadline is not a date
    gpus: int | None = None
    gpus_provisioned: int | None = None
    racks: int | None = None
    time_to_train: float | None = None  # the central estimate
    site_power: float | None = None
    capex: float | None = None
    cost: float | None = None
    rent_cost: float | None = None  # cash to rent for this run
    rent_term: float | None = None
    batch: int | None = None
    tokens: float | None = None  # job.tokens, or more if this batch needs them to learn as much
    token_worth: float | None = None
    goodput: float | None = None
    mfu: float | None = None
    chance: float | None = None  # of being on time
    time_low: float | None = None  # the 90% interval of the time to train; None for an end that is never reached
    time_high: float | None = None
    earliest: float | None = None  # out of reach, the shortest deadline that can be met
    changes: list[dict[str, Any]] = field(default_factory=list)  # each meets the deadline; the smallest is first
    warnings: list[str] = field(default_factory=list)


def design(candidate: Candidate, sizer: Sizer, schedule: Schedule) -> Design:
    s = sizer.scenario
    if not schedule.leaves_time(sizer.confidence):
        summary = f"{WAITING[schedule.route]} about {fmt(schedule.wait, 's')}, which leaves too little before the date."
        found = Design(candidate.platform, False, "delivery", summary, candidate.values)
    elif not s[PEAKS[s["job.precision"]]]:
        found = _lacks_precision(candidate, s, schedule)
    elif not np.isfinite(sizer.within(schedule.window).end):
        found = _cannot_run(candidate, sizer, schedule)
    else:
        found = _sized(candidate, sizer, schedule)
    return replace(found, route=schedule.route, wait=schedule.wait)


def _sized(candidate: Candidate, sizer: Sizer, schedule: Schedule) -> Design:
    found = sizer.size(schedule)
    figures, largest_loss, doubts = _figures(sizer, found.gpus, schedule)
    values = candidate.values | {"job.gpus": found.gpus}
    if figures["tokens"] > sizer.scenario["job.tokens"]:
        values["job.tokens"] = written("job.tokens", figures["tokens"])
        doubts.append(
            "A token teaches less in a larger batch than is usual, or in replicas that train apart. To learn as much "
            f"as from {sizer.scenario.text('job.tokens')} tokens, this design trains on {values['job.tokens']}."
        )
    figures |= {"values": values, "warnings": candidate.notes + doubts}
    held = " The batch binds, so more GPUs would add little speed." if largest_loss == "batch" else ""
    if found.in_time:
        return Design(candidate.platform, True, largest_loss, _in_reach(figures, schedule) + held, **figures)
    binds = what_binds(sizer, found.gpus)
    remedies = changes(sizer, found.gpus, binds, schedule)
    summary = f"{_out_of_reach(found, binds, sizer.confidence)}{held} {_said(remedies)}"
    figures |= {"earliest": finite(found.end), "changes": [change.values for change in remedies]}
    return Design(candidate.platform, False, binds, summary, **figures)


def _figures(sizer: Sizer, gpus: int, schedule: Schedule) -> tuple[dict[str, Any], str, list[str]]:
    """The figures of a job, its largest loss, and the doubts about it."""
    s = sizer.job(gpus)
    answer, notes = recorded(cluster.answer, s)
    order, rented, odds = pool.answer(s), ownership.answer(s), sizer.odds(gpus)
    doubts = [doubt.text for doubt in notes.doubts.values()]
    if order["availability"] < s["spares.target"] and 1 - answer["goodput"] > 0.25:
        doubts.append(
            f"With a reserve of {s.text('spares.reserve')}, the job has all its GPUs for only "
            f"{fmt(order['availability'], 'fraction')} of the time. `plan` finds the reserve that it needs."
        )
    figures = {name: float(answer[name]) for name in FROM_CLUSTER} | {
        "gpus": gpus,
        "gpus_provisioned": int(answer["gpus_provisioned"]),
        "racks": int(order["racks"]),
        "rent_cost": float(rented["rent_cost"]),
        "rent_term": float(rented["rent_term"]),
        "tokens": float(s["job.tokens"]),
        "batch": int(batch_of(s)),
        "chance": schedule.chance(odds),
        "time_low": finite(odds.time(0.05)),
        "time_high": finite(odds.time(0.95)),
    }
    return figures, "batch" if batch_binds(s) else str(answer["binds"]), doubts


def _lacks_precision(candidate: Candidate, s: Scenario, schedule: Schedule) -> Design:
    summary, remedies = f"It has no {s['job.precision']} units.", []
    precision = "fp8" if s["hardware.flops_fp8"] else "bf16"
    sizer = Sizer(s.with_values({"job.precision": precision}))
    found = sizer.size(schedule)
    if found.in_time:
        summary += f" In {precision}, {fmt(found.gpus, 'count')} GPUs would meet the deadline."
        remedies = [Change("job.precision", precision, 1, sizer.job(found.gpus)).values]
    else:
        summary += f" In {precision}, its earliest finish would be {fmt(found.end, 's')}."
    return Design(candidate.platform, False, "precision", summary, candidate.values, changes=remedies)


def _cannot_run(candidate: Candidate, sizer: Sizer, schedule: Schedule) -> Design:
    """No job of any size ends: none fits in memory, or the ceiling leaves nothing for work."""
    s, trials = sizer.scenario, sizer.search.tried
    fitting = [int(sizer.sizes[position]) for position, trial in trials.items() if trial.fits]
    if fitting:
        binds = "power ceiling" if trials[min(at for at in trials if trials[at].fits)].kept == 0 else "faults"
        remedies = changes(sizer, min(fitting), binds, schedule)
        summary = f"No job that fits in memory ever ends, because {WHY[binds]}. {_said(remedies)}"
        values = [change.values for change in remedies]
        return Design(candidate.platform, False, binds, summary, candidate.values, changes=values)
    refusal = trials[max(trials)].refusal
    if refusal and "optimiser state" not in str(refusal):
        raise refusal
    summary = (
        f"The job does not fit in its {s.text('hardware.memory')} at any size up to {MOST_GPUS:,} GPUs. "
        "Leave the layout on auto, or shorten job.sequence."
    )
    return Design(candidate.platform, False, "memory", summary, candidate.values)


def _in_reach(figures: dict[str, Any], schedule: Schedule) -> str:
    racks = counted(figures["racks"], "rack")
    run = (
        f"{figures['gpus']:,} GPUs finish in {fmt(figures['time_to_train'], 's')}, and are on time with a chance of "
        f"{figures['chance']:.0%}."
    )
    waiting = f"{WAITING[schedule.route]} about {fmt(schedule.wait, 's')}. " if schedule.wait else ""
    rent = fmt(figures["rent_cost"], "USD")
    if schedule.route == "rent":
        return f"{waiting}{run} Rent them for {rent}."
    install = f"Install {figures['gpus_provisioned']:,} in {racks}"
    return (
        f"{waiting}{run} {install}, for {fmt(figures['capex'], 'USD')} and {fmt(figures['site_power'], 'W')}, "
        f"or rent for {rent}."
    )


def _out_of_reach(fastest: Sized, binds: str, confidence: float | None) -> str:
    sure = "" if confidence is None else f" at {fmt(confidence, 'fraction')} confidence"
    if np.isinf(fastest.end):
        return f"No date can be met{sure}, since too many draws of the inputs never finish."
    return (
        f"Out of reach, because {WHY[binds]}. "
        f"The earliest finish{sure} is {fmt(fastest.end, 's')}, on {fastest.gpus:,} GPUs."
    )


def _said(remedies: list[Change]) -> str:
    if not remedies:
        return "No single change that was tried meets the deadline."
    options = [f"{change.key} to {change.value} (on {change.values['job.gpus']:,} GPUs)" for change in remedies]
    return f"To meet the deadline, set {', or '.join(options)}."
