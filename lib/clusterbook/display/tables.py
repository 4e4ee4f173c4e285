"""Tables of results, with each value in the unit that suits it."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import xarray as xr
from IPython.display import HTML, display

from clusterbook.display.stale import refuse_if_stale
from clusterbook.display.text import capital, in_words
from clusterbook.files import csv_text
from clusterbook.pages import part
from clusterbook.scenario import fmt

Units = dict[Any, str]
USUAL_UNITS = {"i": "count", "b": "flag"}  # by the kind of a column's dtype


def stack(answers: Mapping[Any, Any], dimension: str) -> Any:
    """Named answers, as one Dataset or DataArray with a new first dimension."""
    return xr.concat(list(answers.values()), pd.Index(list(answers), name=dimension))


def table(
    frame: pd.DataFrame | pd.Series | xr.Dataset | xr.DataArray,
    units: Mapping[str, str] | str | None = None,
    columns: Mapping[str, str] | None = None,
    flip: bool = False,
) -> None:
    """Show a table of SI values. `columns` picks the columns or results to show, and gives their headings.

    Results bring their units. For other values `units` gives the unit of each column, or one for all. One answer has
    a row for each result, and a DataArray of two dimensions has a column for each value of its second. `flip` turns
    the columns into rows, which suits many results of a few cases.
    """
    refuse_if_stale()
    if isinstance(frame, xr.Dataset) and not frame.sizes:
        table(_one_answer(frame, columns))
        return
    cells, known = _cells_and_units(frame)
    known |= dict.fromkeys(cells.columns, units) if isinstance(units, str) else dict(units or {})
    cells = cells[list(columns)] if columns else cells
    numbered = cells.index.names == [None] and pd.api.types.is_integer_dtype(cells.index)
    if not numbered:
        cells = cells.reset_index(names=[name or "" for name in cells.index.names])
    cells = cells.infer_objects()

    headings = [(columns or {}).get(name) or _heading(frame, name) for name in cells.columns]
    kinds = [known.get(name, USUAL_UNITS.get(dtype.kind, "number")) for name, dtype in cells.dtypes.items()]
    rows = [[fmt(cell, unit) for cell, unit in zip(row, kinds, strict=True)] for row in cells.itertuples(index=False)]
    numeric = [dtype.kind in "iuf" for dtype in cells.dtypes]
    if flip:
        headings, *rows = map(list, zip(headings, *rows, strict=True))
        numeric = [False] + [True] * (len(headings) - 1)
    display(HTML(part("table", headings, rows, numeric)))


def download(table: pd.DataFrame, name: str, text: str) -> None:
    """Show `text` as a link that saves the table's columns under the file name `name`."""
    refuse_if_stale()
    display(HTML(f"<p>{part('download', name, csv_text(table), text)}</p>"))


def as_dataset(data: xr.Dataset | xr.DataArray) -> xr.Dataset:
    if isinstance(data, xr.Dataset):
        return data
    return data.to_dataset(name="value" if not data.name or data.name in data.coords else data.name)


def _one_answer(answer: xr.Dataset, names: Mapping[str, str] | None) -> pd.DataFrame:
    names = names or {str(name): capital(result.attrs.get("long_name", name)) for name, result in answer.items()}
    values = [fmt(answer[name].item(), answer[name].attrs.get("units")) for name in names]
    return pd.DataFrame({"Result": list(names.values()), "Value": values})


def _cells_and_units(data: Any) -> tuple[pd.DataFrame, Units]:
    if isinstance(data, pd.DataFrame | pd.Series):
        return pd.DataFrame(data), {}
    if isinstance(data, xr.DataArray) and data.ndim == 2:
        across = data[data.dims[1]]
        headings = [fmt(value, across.attrs.get("units")) for value in across.values.tolist()]
        data = data.assign_coords({across.name: headings})
        cells = data.to_pandas().rename_axis(columns=None)
        return cells, _units(data.coords) | dict.fromkeys(headings, data.attrs.get("units", "number"))
    dataset = as_dataset(data)
    return dataset.reset_coords(drop=True).to_dataframe(), _units(dataset.variables)


def _units(variables: Mapping[Any, Any]) -> Units:
    return {name: variable.attrs["units"] for name, variable in variables.items() if "units" in variable.attrs}


def _heading(data: Any, name: Any) -> Any:
    if isinstance(data, pd.DataFrame | pd.Series):
        return name
    label = data.coords[name].attrs.get("long_name") if name in data.coords else None
    return capital(label) if label else in_words(name)
