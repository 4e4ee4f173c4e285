"""The chance that a run is on time, over its inputs' ranges, the errors of the model and the luck of faults."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq

from clusterbook.cluster.goodput import AFTER_A_FAULT, site_goodput
from clusterbook.cluster.interval import likely_values
from clusterbook.cluster.jobs import largest_job
from clusterbook.cluster.recovery import interruption_rates
from clusterbook.cluster.results import Answer
from clusterbook.layouts.samples import sampling
from clusterbook.models.failure.luck import Luck, Stops, chance_within, luck_of_run, swing_after_watching
from clusterbook.models.failure.recovery import TRAY
from clusterbook.models.quantities import TINY, Fraction, Seconds
from clusterbook.scenario import Scenario
from clusterbook.scenario.ranges import Samples, ranges_among, unit_cube
from clusterbook.scenario.recording import derived, recorded

DRAWS = 256
DECIDED = ("job.tokens", "job.gpus", "spares.slice", "spares.reserve")  # the task and the order, whatever their ranges
WEIGHTIEST = ("job.run_quantile", "job.step_quantile")  # they take the cube's most even dimensions
LAYOUT = ("job.tensor", "job.context", "job.pipeline", "job.expert", "job.interleave")
SHORTEST, FOREVER = 1e-20, 1e15  # s


class Odds(NamedTuple):
    """A run at each draw of the inputs."""

    luck: Luck
    inputs: Samples

    def chance(self, deadline: Seconds) -> Fraction:
        return float(np.mean(chance_within(self.luck, deadline)))

    def time(self, chance: Fraction) -> Seconds:
        """The time within which the run ends with this chance."""
        return 0.0 if self.chance(SHORTEST) >= chance else least_to_reach(self.chance, chance)


def least_to_reach(rising: Callable[[float], Fraction], chance: Fraction) -> float:
    """The least positive number at which a rising chance reaches this one, rounded up. Infinite if it never does."""
    if rising(FOREVER) < chance:
        return np.inf
    precision, ends = 1e-9, np.log([SHORTEST, FOREVER])
    logarithm = brentq(lambda each: rising(np.exp(each)) - chance, *ends, xtol=precision)
    return float(np.exp(logarithm + 2 * precision))


@derived
def run_luck(s: Scenario, mean: Seconds, watched: Seconds = 0.0) -> Luck:
    """The spread of a run whose wall time is `mean` on average.

    If the fault rate is that of the time `watched` just before, good and bad weeks swing about that rate. Several jobs
    are taken to have the luck of the largest, which overstates the spread.
    """
    shares, spread = site_goodput(s), s["failures.bad_spread"]
    if 0 < watched < np.inf:
        spread = spread * swing_after_watching(watched, np.clip(mean, 1, 1e12), s["failures.bad_length"])
    rates = interruption_rates(largest_job(s))
    rate = sum(rates) + TINY
    faults = sum(shares[name] for name in AFTER_A_FAULT)
    waiting = Stops(shares["lost_waiting"], s["failures.repair"])
    unattended = Stops(shares["lost_unattended"], s["recovery.manual_wait"])
    diverged = Stops(shares["lost_divergence"], s["recovery.divergence_loss"])

    # A bad spell multiplies tray faults, and nearly all waiting for hardware falls in such spells.
    swing = spread * (rates[TRAY] / rate * (faults + unattended.share) + waiting.share)
    return luck_of_run(mean, faults, rate, [waiting, unattended, diverged], swing, s["failures.bad_length"])


def odds_of(answer: Callable[[Scenario], Answer], s: Scenario, left: Fraction = 1.0, watched: Seconds = 0.0) -> Odds:
    """The odds for the share `left` of the answer's `time_to_train`. `watched` is as for `run_luck`."""
    central, record = recorded(answer, s)
    inputs = _draws(s, record.read)
    stated_first = s.quietly().with_samples({key: np.append(s[key], values) for key, values in inputs.items()})
    with sampling(1 + DRAWS):  # the first few are the pilots
        drawn = np.broadcast_to(answer(stated_first)["time_to_train"], 1 + DRAWS)[1:]
        times = np.append(central["time_to_train"], _centred(drawn, central))
        luck = run_luck(stated_first, left * times if left else np.zeros_like(times), watched)
    return Odds(_centred_luck(luck), inputs)


def _centred(times: np.ndarray, central: Answer) -> np.ndarray:
    """The stated values give the centre, and the ranges the spread.

    Each half of the times is stretched, on a log scale, to run from the stated time to that end of its 90% interval, or
    of the draws' own where further ranges make that wider.
    """
    stated = central["time_to_train"]
    low, median, high = np.quantile(times, [0.05, 0.5, 0.95], method="nearest")
    if not (low < median < high < np.inf and np.isfinite(stated)):
        return times
    below = np.log(min(low, central["time_to_train_low"]) / stated) / np.log(low / median)
    above = np.log(max(high, central["time_to_train_high"]) / stated) / np.log(high / median)
    return stated * (times / median) ** np.where(times < median, below, above)


def _centred_luck(stated_first: Luck) -> Luck:
    """The median draw gets the variance of the stated values, which need not lie in the middle of their ranges."""
    as_stated, luck = stated_first.variance[0], Luck(*(field[1:] for field in stated_first))
    median = np.median(luck.variance)
    if not (0 < median < np.inf and 0 < as_stated < np.inf):
        return luck
    return luck._replace(variance=luck.variance * as_stated / median)


def _draws(s: Scenario, read: set[str]) -> Samples:
    """Draws of the inputs that are in doubt. A stated layout was made for one model and sequence, so it fixes those."""
    keys = [key for key in s if key in read and key not in DECIDED]
    if "job.speed" in keys and "job.speed" not in s.stated:  # the measured error of the step holds our range for it
        keys.remove("job.speed")
    if not all(s.is_auto(key) for key in LAYOUT):
        keys = [key for key in keys if key != "job.sequence" and not key.startswith("model.")]
    ranges = ranges_among(sorted(keys, key=lambda key: key not in WEIGHTIEST), s)
    cube = unit_cube(DRAWS, len(ranges))
    return {key: likely_values(s, key, shares) for key, shares in zip(ranges, cube, strict=True)}
