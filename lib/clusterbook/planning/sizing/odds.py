"""The chance that a design is on time, over its inputs' ranges, the step model's error and the luck of faults."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq

from clusterbook.cluster.luck import run_luck
from clusterbook.models.failure.luck import Luck, chance_within
from clusterbook.models.quantities import Fraction, Seconds
from clusterbook.questions import find_question
from clusterbook.scenario import Scenario
from clusterbook.study.sampling import Ranges, Samples, draw, evaluate, ranges_of, unit_cube

DRAWS = 256
ORDERED = ("job.gpus", "spares.slice", "spares.reserve")  # the order fixes these, whatever their ranges
WEIGHTIEST = ("job.step_quantile", "job.tokens", "job.speed")  # they take the cube's most even dimensions
LAYOUT = ("job.tensor", "job.context", "job.pipeline", "job.expert", "job.interleave")
FOREVER = 1e15  # s


class Odds(NamedTuple):
    """A run at each draw of the inputs. One whose layout does not fit never ends."""

    luck: Luck
    inputs: Samples
    results: Samples  # of `cluster`

    def chance(self, deadline: Seconds) -> Fraction:
        return float(np.mean(chance_within(self.luck, deadline)))

    def time(self, chance: Fraction) -> Seconds:
        """The time within which the run ends with this chance."""
        if self.chance(FOREVER) < chance:
            return np.inf
        precision = 1e-9
        logarithm = brentq(lambda each: self.chance(np.exp(each)) - chance, -50, np.log(FOREVER), xtol=precision)
        return float(np.exp(logarithm + 2 * precision))


def uncertain(s: Scenario) -> Ranges:
    """The ranges that `cluster` reads. A stated layout was made for one model and sequence, so it holds those fixed."""
    ranges = ranges_of(find_question("cluster"), s)
    keys = [key for key in ranges if key not in ORDERED]
    if not np.isnan([s[key] for key in LAYOUT]).all():
        keys = [key for key in keys if key != "job.sequence" and not key.startswith("model.")]
    return {key: ranges[key] for key in sorted(keys, key=lambda key: key not in WEIGHTIEST)}


def odds(s: Scenario, ranges: Ranges) -> Odds:
    inputs = draw(ranges, unit_cube(DRAWS, len(ranges)))
    results = evaluate(find_question("cluster"), s, inputs)
    mean = np.where(results["fits"], results["time_to_train"], np.inf)
    return Odds(run_luck(s.with_si(inputs), mean), inputs, results)
