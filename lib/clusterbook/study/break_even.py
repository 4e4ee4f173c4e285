"""The values of one input at which a result starts or stops meeting a test."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from clusterbook.errors import InputError
from clusterbook.questions import Asked, as_posed
from clusterbook.scenario import Scenario, schema
from clusterbook.study.sampling import evaluate_exactly

REACH = 30  # the search looks this many times past each end of the input's range
PRECISION = 1e-4


@dataclass(frozen=True)
class BreakEven:
    """The test is met from `low` to `high`, with all other inputs at their stated values. None is an open end."""

    key: str
    low: float | None
    high: float | None

    def __str__(self) -> str:
        key = schema()[self.key]
        low, high = (None if end is None else key.format(end) for end in (self.low, self.high))
        if low and high:
            return f"the {key.label} is between {low} and {high}"
        return f"the {key.label} is at least {low}" if low else f"the {key.label} is at most {high}"


def break_even(
    question: Asked, scenario: Scenario, key: str, result: str, meets: Callable[[np.ndarray], np.ndarray]
) -> BreakEven | None:
    """The stretch of `key` nearest its stated value in which `meets(result)`; None if that is everywhere or nowhere."""
    asked, scenario = as_posed(question, scenario)
    whole = schema()[key].unit == "count"
    what_if = scenario.with_si({key: scenario[key]})  # so that what was worked back from its value stays

    def met(values: np.ndarray) -> np.ndarray:
        with np.errstate(all="ignore"):
            return meets(evaluate_exactly(asked, what_if, {key: values})[result])

    def edge(inside: float, outside: float) -> float:
        for _ in range(20):
            if abs(outside - inside) <= (1 if whole else PRECISION * abs(inside)):
                break
            steps = np.linspace(inside, outside, 9 if asked.broadcasts else 3)  # each may need a layout search
            steps = np.round(steps) if whole else steps
            first_miss = 1 + int(np.argmin([*met(steps[1:-1]), False]))
            inside, outside = steps[first_miss - 1], steps[first_miss]
        return float(inside)

    for reach in (REACH, 1):
        grid = _grid(scenario, key, reach, 96 if asked.broadcasts else 12)
        try:
            passing = met(grid) if grid.size else grid
            break
        except InputError:  # so far out that other inputs rule it out
            passing = np.array([])
    if passing.all() or not passing.any():
        return None
    hits, misses = np.flatnonzero(passing), np.flatnonzero(~passing)
    nearest = hits[np.argmin(np.abs(hits - np.searchsorted(grid, scenario[key])))]
    below, above = misses[misses < nearest], misses[misses > nearest]
    low = edge(grid[below[-1] + 1], grid[below[-1]]) if below.size else None
    high = edge(grid[above[0] - 1], grid[above[0]]) if above.size else None
    return BreakEven(key, low, high)


def _grid(scenario: Scenario, key: str, reach: float, points: int) -> np.ndarray:
    entry, spec = scenario.entry(key), schema()[key]
    low, high = entry.range or (entry.value, entry.value)
    if not 0 < high < np.inf:
        return np.array([])
    wide = np.geomspace((low or high / 1000) / reach, high * reach, points)
    grid = np.concatenate([wide, np.linspace(low, high, points // 3), [entry.value]])
    grid = np.unique(np.round(grid) if spec.unit == "count" else grid)
    return grid[spec.allows(grid)]
