"""What a question's module is made of.

It has a docstring, `RESULTS` and `answer(scenario)`. One whose answer cannot take arrays sets `BROADCASTS = False`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr

from clusterbook.cluster.results import Answer, Result
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import recorded

FORMAT = 1  # of result JSON and NetCDF


@dataclass(frozen=True)
class Question:
    name: str
    summary: str
    results: dict[str, Result]
    answer: Callable[[Scenario], Answer]
    broadcasts: bool
    is_own: bool = False  # a reader's function, whose code may change between one call and the next

    def label(self, result: str) -> str:
        """A result in words: its own name if that is also the question's, or else the start of its meaning."""
        return result.replace("_", " ") if result == self.name else self.results[result].meaning.partition(";")[0]

    def inputs(self, scenario: Scenario) -> list[str]:
        """The keys that the answer reads from this scenario, in the order of the schema."""
        read = recorded(self.answer, scenario)[1].read
        return [key for key in scenario.entries if key in read]

    def dataset(self, answer: Answer, scenario: Scenario, coords: dict[str, Any] | None = None) -> xr.Dataset:
        """An answer with its units, spread over the coordinates."""
        attrs = {"format": FORMAT, "question": self.name, "scenario": scenario.name}
        if scenario.changed_formulas:
            attrs["formulas_changed"] = ", ".join(scenario.changed_formulas)
        axes = xr.Coordinates(coords) if coords else None
        dimensions, shape = (tuple(axes.sizes), tuple(axes.sizes.values())) if axes else ((), ())
        variables = {}
        for name, result in self.results.items():
            values = np.broadcast_to(answer[name], shape) if shape else np.array(answer[name])
            described = {"units": result.unit, "long_name": result.meaning}
            variables[name] = xr.Variable(dimensions, values, described, fastpath=True)
        dataset = xr.Dataset(variables, axes, attrs)
        for variable in dataset.variables.values():
            variable.encoding["source"] = self.name  # arithmetic drops this and keeps `units`, so `fmt` can tell
        return dataset
