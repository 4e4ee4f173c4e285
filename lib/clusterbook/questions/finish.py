"""When the run will end, what the rest will cost, and the chance of meeting the deadline."""

from datetime import date

import numpy as np

from clusterbook.cluster.odds import Odds, odds_of, run_luck
from clusterbook.cluster.results import Answer, Result
from clusterbook.cluster.schedule import due_date, schedule
from clusterbook.models.failure.luck import time_at
from clusterbook.models.quantities import DAY, Fraction, Seconds
from clusterbook.questions import cluster
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived
from clusterbook.scenario.units import fmt

BROADCASTS = False
NOTABLE, FAR = 0.005, 0.1  # shares of the time left, from which a reason is named, and an unmeasured pace is doubted
RESULTS = {
    "remaining_p50": Result("s", "time within which the run is as likely as not to end"),
    "remaining_p90": Result("s", "time within which it ends nine times in ten"),
    "remaining_p10": Result("s", "time within which it ends one time in ten"),
    "remaining": Result("s", "mean time left at the stated inputs; with nothing done, `cluster`'s time_to_train"),
    "remaining_at_pace": Result("s", "time left if the rest goes exactly as the run has so far"),
    "added_by_stops": Result("s", "time that the rest adds to that, because stops should take another share of it"),
    "added_by_speed": Result("s", "time that it adds because its steps should go at another speed"),
    "differs_because": Result("text", "each reason why the rest should not go as the run has so far"),
    "remaining_p90_luck": Result("s", "remaining_p90 from the luck of faults alone, if the inputs are exact"),
    "remaining_cost": Result("USD", "mean cost of the rest at the stated inputs; with nothing done, `cluster`'s cost"),
    "remaining_cost_p90": Result("USD", "cost of running for remaining_p90, at the stated prices"),
    "deadline_chance": Result("fraction", "chance of meeting job.deadline or job.due_date; 100% if there is neither"),
    "done": Result("fraction", "share of job.tokens that is done"),
    "elapsed": Result("s", "time since the run began"),
}


@derived
def answer(s: Scenario) -> Answer:
    s.require(s["job.tokens_done"] <= s["job.tokens"], "job.tokens_done", "is more than job.tokens. Raise job.tokens.")
    done = s["job.tokens_done"] / s["job.tokens"]
    whole = cluster.answer(s)
    remaining = _share_of(whole["time_to_train"], 1 - done)
    elapsed = s.unless_auto("job.elapsed", _share_of(whole["time_to_train"], done))
    cost = _share_of(whole["cost"], 1 - done)

    # A rate that was fitted to this run's own log is that of its present spell, good or bad.
    watched = elapsed if s.entry("failures.mtbi").origin == "fitted" and s["job.logs"] else 0.0
    odds = odds_of(cluster.answer, s, 1 - done, watched)
    p90 = odds.time(0.9)
    return _against_the_past(s, remaining, elapsed, done, whole["goodput"]) | {
        "remaining_p50": odds.time(0.5),
        "remaining_p90": p90,
        "remaining_p10": odds.time(0.1),
        "remaining": remaining,
        "remaining_p90_luck": time_at(run_luck(s, remaining, watched), 0.9),
        "remaining_cost": cost,
        "remaining_cost_p90": cost * p90 / remaining if 0 < remaining < np.inf else cost,
        "deadline_chance": _deadline_chance(s, odds, elapsed, remaining),
        "done": done,
        "elapsed": elapsed,
    }


def _deadline_chance(s: Scenario, odds: Odds, elapsed: Seconds, remaining: Seconds) -> Fraction:
    """Against a date, a job that has its GPUs goes on from today. Any other first waits for them, as in `size`."""
    due = due_date(s)
    if due is None:
        return odds.chance(s["job.deadline"] - elapsed) if np.isfinite(s["job.deadline"]) else 1.0
    if elapsed > 0 or s["site.gpus"] > 0:
        return odds.chance((due - date.today()).days * DAY)
    buying, renting = schedule(s, "buy"), schedule(s, "rent")
    in_time = remaining <= buying.window if s.is_auto("job.confidence") else buying.chance(odds) >= s["job.confidence"]
    chosen = buying if in_time or renting.wait >= buying.wait else renting
    s.doubt(
        True,
        f"The chance counts a wait of about {fmt(chosen.wait, 's')} to {chosen.route} the GPUs. "
        "If you have them, set site.gpus.",
    )
    return chosen.chance(odds)


def _share_of(whole: float, share: float) -> float:
    """No part of an endless run is nothing."""
    return float(whole * share) if share else 0.0


def _against_the_past(s: Scenario, remaining: Seconds, elapsed: Seconds, done: Fraction, goodput: Fraction) -> Answer:
    """From the pace so far to the forecast, one reason at a time: first the stops, then the speed of the steps."""
    if not (done > 0 and elapsed > 0 and 0 < remaining < np.inf):
        return {
            "remaining_at_pace": remaining,
            "added_by_stops": 0.0,
            "added_by_speed": 0.0,
            "differs_because": "nothing",
        }
    at_pace = elapsed * (1 - done) / done
    stopped = s.unless_auto("job.stopped_so_far", 1 - goodput)
    by_stops = at_pace * ((1 - stopped) / goodput - 1)
    by_speed = remaining - at_pace - by_stops

    reasons = []
    if abs(by_stops) > NOTABLE * remaining:
        ahead, so_far = fmt(1 - goodput, "fraction"), fmt(stopped, "fraction")
        reasons.append(f"at their long-run rates, stops take {ahead} of the time, against {so_far} so far")
    if abs(by_speed) > NOTABLE * remaining:
        steps = "predicted" if s.is_auto("job.logged_speed") else "latest"
        change = f"{fmt(abs(by_speed) / (at_pace + by_stops), 'fraction', 2)} {'more' if by_speed > 0 else 'less'}"
        reasons.append(f"the {steps} steps take {change} time for each token than the run's mean so far")
    s.doubt(
        s.is_auto("job.logged_speed") and abs(by_speed) > FAR * remaining,
        "At the pace so far the rest takes {at_pace}. To forecast from that, fit the log or set job.logged_speed.",
        at_pace=(at_pace, "s"),
    )
    return {
        "remaining_at_pace": at_pace,
        "added_by_stops": by_stops,
        "added_by_speed": by_speed,
        "differs_because": "; ".join(reasons) or "nothing",
    }
