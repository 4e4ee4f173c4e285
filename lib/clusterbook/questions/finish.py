"""When the run will end, what the rest will cost, and the chance of meeting the deadline."""

import numpy as np

from clusterbook.cluster.goodput import site_goodput
from clusterbook.cluster.luck import run_luck
from clusterbook.cluster.results import Answer, Result
from clusterbook.models.failure.forecast import swing_after_watching
from clusterbook.models.failure.luck import Luck, chance_within, time_at
from clusterbook.models.quantities import Seconds
from clusterbook.questions import cluster
from clusterbook.scenario import Scenario, schema
from clusterbook.scenario.ranges import draw, ranges_among, unit_cube, values_about
from clusterbook.scenario.recording import derived, recorded

BROADCASTS = False
DRAWS, LEVELS = 128, 200  # of the inputs, and of luck at each draw
DECIDED = ("job.tokens", "job.tokens_done", "job.elapsed", "job.deadline")  # these set the task, and are not in doubt
RESULTS = {
    "remaining_p50": Result("s", "time within which the run is as likely as not to end"),
    "remaining_p90": Result("s", "time within which it ends nine times in ten"),
    "remaining_p10": Result("s", "time within which it ends one time in ten"),
    "remaining": Result("s", "mean time left at the stated inputs; with nothing done, `cluster`'s time_to_train"),
    "remaining_p90_luck": Result("s", "remaining_p90 from the luck of faults alone, if the inputs are exact"),
    "remaining_cost": Result("USD", "mean cost of the rest at the stated inputs; with nothing done, `cluster`'s cost"),
    "remaining_cost_p90": Result("USD", "cost of running for remaining_p90, at the stated prices"),
    "deadline_chance": Result("fraction", "chance of ending within job.deadline of the start; 100% if there is none"),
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
    luck = _luck_at_draws(s, remaining, watched)
    levels = (np.arange(LEVELS)[:, None] + 0.5) / LEVELS
    p10, p50, p90 = np.quantile(time_at(luck, levels), [0.1, 0.5, 0.9], method="inverted_cdf")
    deadline = s["job.deadline"]
    return {
        "remaining_p50": p50,
        "remaining_p90": p90,
        "remaining_p10": p10,
        "remaining": remaining,
        "remaining_p90_luck": time_at(_luck(s, remaining, watched), 0.9),
        "remaining_cost": cost,
        "remaining_cost_p90": cost * p90 / remaining if 0 < remaining < np.inf else cost,
        "deadline_chance": np.mean(chance_within(luck, deadline - elapsed)) if np.isfinite(deadline) else 1.0,
        "done": done,
        "elapsed": elapsed,
    }


def _share_of(whole: float, share: float) -> float:
    """No part of an endless run is nothing."""
    return float(whole * share) if share else 0.0


def _luck(s: Scenario, remaining: Seconds, watched: float) -> Luck:
    if 0 < watched < np.inf:
        ahead = np.clip(remaining, 1, 1e12)
        swing = s["failures.bad_spread"] * swing_after_watching(watched, ahead, s["failures.bad_length"])
        return run_luck(s.with_si({"failures.bad_spread": swing}), remaining, site_goodput(s))
    return run_luck(s, remaining)


def _luck_at_draws(s: Scenario, remaining: float, watched: float) -> Luck:
    """The rest of the run at each draw of the inputs.

    The ranges give the spread and the stated values the centre: times are scaled so that their median is `remaining`.
    """
    s = s.quietly()
    read = recorded(lambda s: (cluster.answer(s), run_luck(s, remaining)), s)[1].read
    ranges = ranges_among([key for key in s if key in read and key not in DECIDED], s)
    if not ranges or not 0 < remaining < np.inf:
        return _luck(s, remaining, watched)
    cube = unit_cube(DRAWS, len(ranges))
    samples = draw(ranges, cube)
    for (key, span), shares in zip(ranges.items(), cube, strict=True):
        if s.entry(key).origin == "fitted" and 0 < span[0] <= s[key] <= span[1] and schema()[key].unit != "count":
            samples[key] = values_about(shares, s[key], span)  # an estimate is likeliest near its value
    drawn = s.with_si(samples)
    times = np.broadcast_to(cluster.answer(drawn)["time_to_train"], DRAWS)
    return _luck(drawn, remaining * times / np.median(times[np.isfinite(times)]), watched)
