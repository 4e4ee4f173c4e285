"""A question's answers at many draws of its uncertain inputs."""

from pathlib import Path

import numpy as np
import xarray as xr

from clusterbook.questions import Asked, as_posed
from clusterbook.scenario import Scenario
from clusterbook.scenario.ranges import draw, unit_cube
from clusterbook.study.sampling import evaluate, ranges_of, require_power_of_two
from clusterbook.study.sweep import refuse_if_large
from clusterbook.workbook import DEFAULT


def draws(question: Asked, scenario: Scenario | str | Path = DEFAULT, samples: int = 256) -> xr.Dataset:
    """Every result along `draw`, with a coordinate for each input that has a range. The draws are seeded."""
    asked, scenario = as_posed(question, scenario)
    require_power_of_two(samples)
    refuse_if_large(1 if asked.broadcasts else samples, samples, "samples")
    ranges = ranges_of(asked, scenario)
    inputs = draw(ranges, unit_cube(samples, len(ranges)))
    answers = asked.dataset(evaluate(asked, scenario, inputs), scenario, {"draw": np.arange(samples)})
    return answers.assign_coords({key: ("draw", values) for key, values in inputs.items()})
