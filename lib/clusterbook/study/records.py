"""Datasets and inputs in the forms in which they are stored: flat records for JSON and CSV, and NetCDF."""

import json
import math
from collections.abc import Container, Mapping
from typing import Any

import pandas as pd
import xarray as xr

from clusterbook.questions import FORMAT
from clusterbook.scenario import Scenario, schema

REPORT_TYPE = "application/vnd.clusterbook.report+json"  # the notebook output that carries a report's results


def frame(dataset: xr.Dataset) -> pd.DataFrame:
    """One row a point, with a column for each coordinate and result."""
    if not dataset.sizes:
        return pd.DataFrame([{name: variable.values.item() for name, variable in dataset.variables.items()}])
    dimensions = list(max(dataset.data_vars.values(), key=lambda variable: variable.ndim).dims)
    return dataset.to_dataframe(dimensions if len(dimensions) == len(dataset.sizes) else None).reset_index()


def records(dataset: xr.Dataset) -> list[dict[str, Any]]:
    """One flat object a point, with bare SI numbers."""
    units = {name: variable.attrs.get("units") for name, variable in dataset.variables.items()}
    rows = frame(dataset).to_dict("records")
    return [{name: plain(name, value, units.get(name)) for name, value in row.items()} for row in rows]


def plain(name: str, value: Any, unit: str | None) -> Any:
    """A value for JSON. A key that is not finite gives its word, such as auto, and a result gives None."""
    if not isinstance(value, float):
        return value
    if not math.isfinite(value):
        return schema()[name].format(value) if name in schema() else None
    if unit == "flag":
        return bool(value)
    return int(value) if unit == "count" and value.is_integer() else value


def finite(value: float | None) -> float | None:
    """A number for JSON, which has none that is infinite or NaN."""
    return float(value) if value is not None and math.isfinite(value) else None


def describe_inputs(scenario: Scenario, keys: Container[str]) -> dict[str, Any]:
    """The `inputs` of a stored result, as bare values, and their `origins`."""
    entries = {key: entry for key, entry in scenario.entries.items() if key in keys}
    fields = ("text", "origin", "range", "why", "source")
    return {
        "inputs": {key: scenario.plain(key) for key in entries},
        "origins": {key: {name: getattr(entry, name) or None for name in fields} for key, entry in entries.items()},
    }


def netcdf_bytes(dataset: xr.Dataset, inputs: Any, groups: Mapping[str, xr.Dataset | xr.DataArray]) -> bytes:
    """A NetCDF 4 file with the dataset at its root and the inputs as a JSON attribute."""
    nodes = {"/": dataset.assign_attrs(format=FORMAT, inputs=json.dumps(inputs))}
    for name, group in groups.items():
        nodes[name] = group.to_dataset(name=group.name or name) if isinstance(group, xr.DataArray) else group
    for name, node in nodes.items():
        nodes[name] = node.rename({old: str(old).replace("/", " per ") for old in node.variables if "/" in str(old)})
    return bytes(xr.DataTree.from_dict(nodes).to_netcdf(engine="h5netcdf"))
