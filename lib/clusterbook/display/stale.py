"""Keeps an old scenario's answers from standing when a notebook's parameters do not give a new one.

Run All may send further cells after one has failed, and they would go on with whatever the kernel still holds.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any

import xarray as xr
from IPython import get_ipython

from clusterbook.errors import InputError
from clusterbook.scenario import Scenario
from clusterbook.scenario.schema import SECTIONS

FAILURE = "_clusterbook_failure"  # the names under which the kernel keeps the error,
LAST_VALUES = "_clusterbook_values"  # and the `values` of the last report


@contextmanager
def loading(values: Mapping[str, Any] | None) -> Iterator[None]:
    """Around the loading of a report's scenario. If that fails, the old scenario and its answers leave the kernel."""
    names = _names()
    try:
        _refuse_misspelt_parameters(names)
        _refuse_values_left_over(values, names)
        yield
    except InputError as error:
        for name in [name for name, value in names.items() if _is_of_old_scenario(value)]:
            del names[name]
        names[FAILURE] = str(error).rstrip(".")
        raise
    names.pop(FAILURE, None)
    names[LAST_VALUES] = values


def refuse_if_stale() -> None:
    if failure := _names().get(FAILURE):
        raise InputError(f"The scenario did not load ({failure}). Fix that, and run the notebook again from the top.")


def _names() -> dict[str, Any]:
    shell = get_ipython()
    return shell.user_ns if shell else {}


def _is_of_old_scenario(value: Any) -> bool:
    return isinstance(value, Scenario | xr.Dataset | xr.DataArray) or type(value).__name__ == "Report"


def _refuse_values_left_over(values: Mapping[str, Any] | None, names: dict[str, Any]) -> None:
    """A parameters cell that fails leaves the very `values` that the last report had."""
    if values is not None and names.get(LAST_VALUES) is values and not get_ipython().last_execution_succeeded:
        raise InputError("The last cell failed, so `values` may be out of date. Run the parameters cell again.")


def _refuse_misspelt_parameters(names: dict[str, Any]) -> None:
    """`value = {...}` leaves `values` as it was. The slip is removed, so that it is gone once the cell is mended."""
    for name, value in list(names.items()):
        meant = "values" if _holds_keys(value) else "extends" if isinstance(value, str) else name
        is_slip = name != meant and abs(len(name) - len(meant)) <= 1
        if is_slip and get_close_matches(name.lower(), [meant], cutoff=0.8):
            del names[name]
            raise InputError(f"`{name}` is not a parameter, and nothing would read it. Did you mean `{meant}`?")


def _holds_keys(value: Any) -> bool:
    return isinstance(value, dict) and any(str(key).partition(".")[0] in SECTIONS for key in value)
