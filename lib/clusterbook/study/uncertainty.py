"""Carries the inputs' ranges through a question, and ranks the inputs by how much of the spread they cause."""

from pathlib import Path

import numpy as np
import xarray as xr

from clusterbook.questions import Asked, as_posed
from clusterbook.scenario import Scenario
from clusterbook.scenario.caveats import with_caveats
from clusterbook.scenario.ranges import draw, unit_cube
from clusterbook.study.batch import Pool
from clusterbook.study.sampling import evaluate, ranges_of, require_power_of_two
from clusterbook.study.sweep import refuse_if_large
from clusterbook.workbook import DEFAULT

QUANTILES = {"low": 0.05, "median": 0.5, "high": 0.95}


def uncertainty(
    question: Asked,
    scenario: Scenario | str | Path = DEFAULT,
    *,
    samples: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> xr.Dataset:
    """Each numeric result's `central` value, its 90% interval (`low`, `median`, `high`) and its Sobol indices.

    `sobol_total` is the share of a result's variance in which an input takes part, and `sobol_first` the share that it
    causes alone. The question is answered `samples` x (inputs + 2) times.
    """
    asked, scenario = as_posed(question, scenario)
    samples = (1024 if asked.broadcasts else 32) if samples is None else samples
    require_power_of_two(samples)
    central, _ = with_caveats(asked.name, asked.answer, scenario)
    ranges = ranges_of(asked, scenario)
    names = [name for name, result in asked.results.items() if result.unit not in ("text", "choice")]
    runs = samples * (len(ranges) + 2)
    refuse_if_large(1 if asked.broadcasts else runs, runs, "samples")

    answers = evaluate(asked, scenario, draw(ranges, _saltelli(samples, len(ranges))), Pool(workers, scheduler))
    values = np.array([np.broadcast_to(answers[name], runs) for name in names], float).reshape(len(names), -1, samples)
    spread = np.quantile(values[:, :2], list(QUANTILES.values()), axis=(1, 2), method="nearest")
    first, total = _sobol_indices(values)
    return xr.Dataset(
        {"central": ("result", [float(central[name]) for name in names])}
        | {name: ("result", row) for name, row in zip(QUANTILES, spread, strict=True)}
        | {"sobol_first": (("result", "input"), first), "sobol_total": (("result", "input"), total)},
        {"result": names, "input": list(ranges), "unit": ("result", [asked.results[name].unit for name in names])},
        asked.dataset(central, scenario).attrs | {"samples": samples},
    )


def _saltelli(samples: int, inputs: int) -> np.ndarray:
    """Two independent designs A and B, then for each input A with that input taken from B."""
    a, b = np.split(unit_cube(samples, 2 * inputs), 2)
    mixed = [np.where(np.arange(inputs)[:, None] == swapped, b, a) for swapped in range(inputs)]
    return np.hstack([a, b, *mixed])


def _sobol_indices(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """First-order and total indices from values by result, design and sample. NaN where a result is not finite."""
    from scipy.stats import sobol_indices

    results, designs, samples = values.shape
    first, total = np.zeros((2, results, designs - 2))
    for row, (a, b, *mixed) in enumerate(values):
        if not np.isfinite(values[row]).all():
            first[row] = total[row] = np.nan
        elif np.ptp([a, b]) > 1e-12 * np.abs(a).max():
            # Two rows, because scipy cannot index the one-result, one-input case
            outputs = {"f_A": [a, a], "f_B": [b, b], "f_AB": [[each, each] for each in mixed]}
            indices = sobol_indices(func={name: np.array(each) for name, each in outputs.items()}, n=samples)
            first[row], total[row] = indices.first_order[0], indices.total_order[0]
    return first, total
