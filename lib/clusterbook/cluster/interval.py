"""How a real team's run differs from its predicted steps and stops, and the 90% interval of its time."""

from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtri

from clusterbook.cluster.goodput import AFTER_A_FAULT
from clusterbook.cluster.jobs import largest_job
from clusterbook.cluster.results import Answer
from clusterbook.models.failure.recovery import share_by_hand
from clusterbook.models.quantities import Fraction, Number
from clusterbook.models.training.waterfall import joint_error, team_shortfall, time_moved
from clusterbook.scenario import Scenario, schema
from clusterbook.scenario.ranges import values_about, values_at
from clusterbook.scenario.recording import derived

ENDS = np.array([0.05, 0.95])
STEPS, LOG = "step times (clusterbook fit steps)", "a log of the run (clusterbook fit run)"
DOWNTIME = {  # the inputs whose ranges move it: the losses that each multiplies, and to what power
    "failures.mtbi": ((*AFTER_A_FAULT, "lost_unattended", "lost_waiting"), -1),
    "failures.repair": (("lost_waiting",), 1),
    "checkpoint.pause": (("lost_checkpoint", "lost_redone"), 0.5),
    "recovery.detection": (("lost_detection",), 1),
    "recovery.restart": (("lost_restart",), 1),
    "recovery.manual_share": (("lost_unattended",), 1),
    "recovery.manual_wait": (("lost_unattended",), 1),
    "recovery.divergence_interval": (("lost_divergence",), -1),
    "recovery.divergence_loss": (("lost_divergence",), 1),
}
Ends = tuple[Number, Number]  # the time at the 5% and 95% points of one error, over the time as stated


class Interval(NamedTuple):
    low: Number  # the run's time at each end, over the time as stated
    high: Number
    narrowed_by: Any  # text: the measurement that removes the widest errors


@derived
def shortfall(s: Scenario, quantile: Fraction | None = None) -> Number:
    """`team_shortfall` for the losses that nothing stated or measured has replaced."""
    software_unknown = s.where_auto("job.logged_speed") & (not _steps_are_fitted(s))
    if not np.any(software_unknown):
        return 1.0
    layout_unknown = software_unknown & (s.where_auto("job.tensor") | s.where_auto("job.pipeline"))
    loss = (1 + s["job.layout_loss"] * layout_unknown) * (1 + s["job.software_loss"] * software_unknown) - 1
    return team_shortfall(loss, s["job.loss_spread"], s["job.run_quantile"] if quantile is None else quantile)


@derived
def run_interval(s: Scenario, step: Ends, shares: Answer) -> Interval:
    """The errors of the step and the team, joined with the ranges of the inputs behind the `shares` of downtime.

    Sampling draws the same errors and ranges. The step's error was measured, so it holds the ranges of its own inputs.
    """
    usual = shortfall(s)
    of_speed = [step, (shortfall(s, ENDS[0]) / usual, shortfall(s, ENDS[1]) / usual)]
    of_run = [_over_range(s, "job.logged_speed", 1.0, -1), _over_automation(s, shares["lost_unattended"])]
    for key, (losses, power) in DOWNTIME.items():
        of_run.append(_over_range(s, key, sum(shares[name] for name in losses), power))

    low, high = _joined(of_speed + of_run)
    (speed_low, speed_high), (run_low, run_high) = _joined(of_speed), _joined(of_run)
    steps_would_help = (speed_high / speed_low > run_high / run_low) & (not _steps_are_fitted(s))
    return Interval(low, high, np.where(steps_would_help, STEPS, LOG))


def _steps_are_fitted(s: Scenario) -> bool:
    return s.entry("job.step_error").origin == "fitted"


@derived
def likely_values(s: Scenario, key: str, shares: np.ndarray) -> np.ndarray:
    """The values below which these shares of a key's draws lie. A fitted one is likeliest near its estimate."""
    entry, whole = s.entry(key), schema()[key].unit == "count"
    low, high = entry.range or (entry.value, entry.value)
    if whole or entry.origin != "fitted" or not low <= entry.value <= high:
        return values_at(shares, (low, high), whole)
    if low > 0:
        return values_about(shares, entry.value, (low, high))
    return np.interp(ndtri(shares) / ndtri(0.975), [-1, 0, 1], [low, entry.value, high])  # zero has no logarithm


def _over_range(s: Scenario, key: str, share: Fraction, power: float) -> Ends:
    """What the key's range does to the time, if this share of it goes with the key to this power."""
    entry = s.entry(key)
    if not entry.range or not 0 < entry.value < np.inf:
        return 1.0, 1.0
    least, most = np.sort((likely_values(s, key, ENDS) / entry.value) ** power)
    return time_moved(share, min(least, 1)), time_moved(share, max(most, 1))


def _over_automation(s: Scenario, unattended: Fraction) -> Ends:
    """The same for how far a team of this size has automated its recovery, unless its share by hand is stated."""
    key = "recovery.automated_from"
    if not s.is_auto("recovery.manual_share") or not s.entry(key).range:
        return 1.0, 1.0
    gpus = largest_job(s)["job.gpus"]
    usual = share_by_hand(gpus, s[key])
    least, most = (share_by_hand(gpus, size) / usual for size in likely_values(s, key, ENDS))
    return time_moved(unattended, np.minimum(least, 1)), time_moved(unattended, np.maximum(most, 1))


def _joined(errors: list[Ends]) -> Ends:
    return 1 / joint_error([low for low, _ in errors]), joint_error([high for _, high in errors])
