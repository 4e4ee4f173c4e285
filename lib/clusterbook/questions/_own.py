"""A reader's own question: a function of a scenario, in place of a question's name."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
import xarray as xr

from clusterbook.cluster.results import Answer, Result
from clusterbook.errors import InputError
from clusterbook.questions._question import Question
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import recorded
from clusterbook.scenario.units import units_of

OwnQuestion = Callable[[Scenario], Any]


def own_question(function: OwnQuestion, scenario: Scenario) -> Question:
    """The function is called once, to learn what it gives. It always gets one point at a time, and never arrays."""
    results = {}
    for name, value in recorded(partial(_named_values, function), scenario)[0].items():
        unit = "text" if np.asarray(value).dtype.kind == "U" else units_of(value)[0]
        meaning = value.attrs.get("long_name") if unit != "number" and isinstance(value, xr.DataArray) else None
        results[name] = Result(unit, meaning or name.replace("_", " "))
    return Question(_name(function), "", results, partial(_answer, function), broadcasts=False, is_own=True)


def _name(function: OwnQuestion) -> str:
    name = getattr(function, "__name__", "")
    return name if name.isidentifier() else "value"  # a lambda has no name


def _named_values(function: OwnQuestion, scenario: Scenario) -> dict[str, Any]:
    given = function(scenario)
    if isinstance(given, Mapping):  # a Dataset is one too
        values = {str(name): value for name, value in given.items()}
    elif isinstance(given, xr.DataArray) and _name(function) == "value":
        values = {str(given.name or "value"): given}
    else:
        values = {_name(function): given}
    if not values or any(np.ndim(each) or np.asarray(each).dtype.kind not in "iufbU" for each in values.values()):
        raise InputError(
            f"Your question gave {str(given)[:60]}. It must return one number, a result of `ask`, or a dict of those."
        )
    return values


def _answer(function: OwnQuestion, scenario: Scenario) -> Answer:
    return {name: np.asarray(value).item() for name, value in _named_values(function, scenario).items()}
