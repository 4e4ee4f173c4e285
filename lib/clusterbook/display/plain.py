"""Shows a bare Dataset or DataArray as one of our tables, in a notebook and so in its report."""

import math
from itertools import islice, product

import xarray as xr
from IPython import get_ipython
from markupsafe import Markup

from clusterbook.display.tables import as_dataset
from clusterbook.pages import part
from clusterbook.scenario import fmt

MOST_ROWS = 60


def show_datasets_as_tables() -> None:
    """Teach the running IPython, if there is one. xarray's own display needs styles that a report cannot keep."""
    if shell := get_ipython():
        html = shell.display_formatter.formatters["text/html"]
        html.for_type(xr.Dataset, dataset_html)
        html.for_type(xr.DataArray, dataset_html)


def dataset_html(data: xr.Dataset | xr.DataArray) -> str:
    """One answer has a row for each result. A sweep has a row for each of its first points."""
    dataset = as_dataset(data)
    if not dataset.sizes:
        rows = [[_described(name, each), _cell(each)] for name, each in dataset.variables.items()]
        return part("table", ["Result", "Value"], rows, [False, True])

    names = [*dataset.sizes, *(name for name in dataset.variables if name not in dataset.sizes)]
    columns = [dataset[name].variable for name in names]
    points = islice(product(*map(range, dataset.sizes.values())), MOST_ROWS)
    places = [dict(zip(dataset.sizes, point, strict=True)) for point in points]
    rows = [[_cell(column.isel(place, missing_dims="ignore")) for column in columns] for place in places]
    html = part("table", names, rows, [column.dtype.kind in "iuf" for column in columns])
    if (total := math.prod(dataset.sizes.values())) > MOST_ROWS:
        html += f'<p class="cb-small">The first {MOST_ROWS} of {total:,} rows.</p>'
    return html


def _described(name: object, result: xr.Variable) -> Markup:
    return Markup('{}<br><span class="cb-small">{}</span>').format(name, result.attrs.get("long_name", ""))


def _cell(value: xr.Variable) -> str:
    if value.dtype.kind not in "iufb":
        return str(value.values)
    if "source" in value.encoding:  # an untouched result, which knows its unit
        return fmt(value)
    return fmt(value.values.item(), {"i": "count", "b": "flag"}.get(value.dtype.kind, "number"))
