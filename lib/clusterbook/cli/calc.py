"""`calc`: numbers without a notebook."""

from pathlib import Path
from typing import Annotated, Any

import typer
import xarray as xr

from clusterbook.cli.common import (
    Cases,
    Json,
    ScenarioName,
    Scheduler,
    Set,
    With,
    Workers,
    changes,
    exit_code,
    pairs,
    print_json,
    print_table,
    printed_warnings,
    scenario_with,
    warn,
)
from clusterbook.errors import InputError
from clusterbook.files import csv_text, write_whole
from clusterbook.questions import NAMES, Question, find_question
from clusterbook.scenario import Scenario, fmt, schema
from clusterbook.study import uncertainty as sobol
from clusterbook.study.batch import Pool, show_progress
from clusterbook.study.cases import Case, read_cases
from clusterbook.study.records import describe_inputs, frame, netcdf_bytes, records
from clusterbook.study.sweep import sweep_each
from clusterbook.workbook import DEFAULT

MOST_ROWS = 200
MOST_SIDE_BY_SIDE = 6
QUIET = 2  # seconds between lines of progress, where each answer is quick


def calc(
    question: Annotated[str, typer.Argument(metavar="QUESTION", help=f"One of: {', '.join(NAMES)}.")],
    scenario: ScenarioName = DEFAULT,
    with_: With = None,
    set_: Set = None,
    over: Annotated[list[str] | None, typer.Option(metavar="'K=A;B;C'", help="Sweep a key. May be repeated.")] = None,
    cases: Cases = None,
    uncertainty: Annotated[bool, typer.Option("--uncertainty", help="Carry the inputs' ranges to intervals.")] = False,
    samples: Annotated[int | None, typer.Option(help="Base samples for --uncertainty: a power of two.")] = None,
    as_json: Json = False,
    out: Annotated[Path | None, typer.Option(metavar="FILE.nc|FILE.csv", help="Save the results.")] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Answer a question in numbers, without a notebook."""
    asked, base, errors = find_question(question), scenario_with(scenario, set_, with_), list[Exception]()
    axes = {key: _axis(key, values) for key, values in pairs(over, "--over").items()}
    if out and out.suffix.lower() not in (".nc", ".csv"):
        raise InputError(f"--out: {out} must end in .nc or .csv.")
    if out and cases and out.resolve() == cases.resolve():
        raise InputError(f"--out: {out} is the table of cases, and would be lost. Choose another name.")
    if both := axes.keys() & changes(set_).keys():
        raise InputError(f"{both.pop()} is in both --set and --over. Keep one.")
    if (uncertainty and (axes or cases)) or (samples is not None and not uncertainty):
        raise InputError("--uncertainty takes one scenario, without --over or --cases, and --samples goes with it.")

    if uncertainty:
        with printed_warnings():
            dataset = sobol.uncertainty(question, base, samples=samples, workers=workers, scheduler=scheduler)
        scenarios: list[Any] = [base]
    else:
        with printed_warnings():
            table = read_cases(cases, scenario, changes(set_), with_=with_) if cases else []
        scenarios = [case.scenario for case in table] or [base]
        pool = Pool(workers, scheduler, show_progress(QUIET if asked.broadcasts and not scheduler else 0))
        dataset, errors = sweep_each(asked, scenarios, axes, pool, "--over")
        dataset = _with_columns(dataset, table) if table else dataset.isel(case=0)
        if table and not table[0].columns.keys() & {"scenario", *schema()}:
            warn(f"warning: no column of {cases} is a scenario key, such as job.gpus, so all cases are the same.")
    for caveat in dataset.attrs.get("warnings", []):
        warn(f"warning: {caveat}")
    for error in dict.fromkeys(map(str, errors)):
        warn(f"error: {error}")

    if out and out.suffix.lower() == ".csv":
        write_whole(out, csv_text(frame(dataset)))
    elif out:
        inputs = [describe_inputs(s, schema().keys() - axes)["inputs"] for s in scenarios if isinstance(s, Scenario)]
        write_whole(out, netcdf_bytes(dataset, inputs if cases else inputs[0], {}))
    if as_json:
        print_json([_uncertain_record(dataset)] if uncertainty else records(dataset))
    elif out:
        warn(f"Wrote {out}")
    elif uncertainty:
        _print_uncertainty(dataset)
    else:
        _print_results(asked, dataset)
    raise typer.Exit(exit_code(errors))


def _axis(key: str, values: str) -> list[str]:
    if "," in values and ";" not in values:
        raise InputError(f"--over: separate the values of {key} with semicolons, in quotes: --over '{key}=A;B;C'.")
    return [value.strip() for value in values.split(";") if value.strip()]


def _with_columns(dataset: xr.Dataset, cases: list[Case]) -> xr.Dataset:
    """The table's own columns beside the results. One that has a result's name gains `_given`."""
    coords = {}
    for name in cases[0].columns:
        cells = [case.columns[name] for case in cases]
        if name in dataset.sizes and name != "case":
            raise InputError(f"{name} is in both --cases and --over. Keep one.")
        coords[f"{name}_given" if name in dataset.data_vars else name] = xr.Variable(
            "case", _column(cells), {"units": schema()[name].unit} if name in schema() else {}
        )
    return dataset.assign_coords(coords)


def _column(cells: list[Any]) -> list[Any]:
    if all(isinstance(cell, int | float | None) for cell in cells):
        return [float("nan") if cell is None else cell for cell in cells]
    return ["" if cell is None else str(cell) for cell in cells]


def _print_results(question: Question, dataset: xr.Dataset) -> None:
    table = frame(dataset)

    def cell(name: str, value: Any) -> str:
        if name in question.results:
            return fmt(value, question.results[name].unit, 4)
        return schema()[name].format(value, 6) if name in schema() else fmt(value, digits=15)

    columns = {name: [cell(name, value) for value in values[:MOST_ROWS]] for name, values in table.items()}
    if len(table) > MOST_SIDE_BY_SIDE:
        print_table(list(columns), zip(*columns.values(), strict=True))
    else:
        meanings = {name: result.meaning for name, result in question.results.items()}
        first = next(iter(dataset.sizes), None)
        header = [str(first), *columns.pop(first), ""] if first else [question.name, dataset.attrs["scenario"], ""]
        print_table(header, [(name, *cells, meanings.get(name, "")) for name, cells in columns.items()])
    if len(table) > MOST_ROWS:
        warn(f"The first {MOST_ROWS} of {len(table):,} rows are shown. Use --out or --json for all.")


def _uncertain_record(dataset: xr.Dataset) -> dict[str, Any]:
    """Each result, its interval as NAME_p05, NAME_p50 and NAME_p95, and its total indices as NAME_sobol.KEY."""
    record: dict[str, Any] = {}
    for row in records(dataset[["central", "low", "median", "high"]]):
        name, indices = row["result"], dataset.sobol_total.sel(result=row["result"]).to_series()
        record |= {name: row["central"], f"{name}_p05": row["low"], f"{name}_p50": row["median"]}
        record |= {f"{name}_p95": row["high"]}
        record |= {f"{name}_sobol.{key}": index for key, index in indices.nlargest(len(indices)).items() if index > 0}
    return record


def _print_uncertainty(dataset: xr.Dataset) -> None:
    rows = []
    for name in dataset.result.values:
        one = dataset.sel(result=name)
        largest = one.sobol_total.to_series().nlargest(3)
        ranked = ", ".join(f"{key} {index:.2f}" for key, index in largest.items() if index >= 0.005)
        rows.append([name, *(fmt(one[end], one.unit.item()) for end in ("central", "low", "median", "high")), ranked])
    print_table(["result", "as stated", "5%", "median", "95%", "inputs that matter most (total Sobol index)"], rows)
    if not dataset.sizes["input"]:
        warn("No input of this question has a range in this scenario, so there is no spread.")
