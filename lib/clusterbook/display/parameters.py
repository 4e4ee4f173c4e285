"""A notebook's two parameters: the scenario that they give, and the command line that gives the same one."""

import ast
import os
import pickle
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from IPython import get_ipython

from clusterbook import workbook
from clusterbook.errors import InputError
from clusterbook.scenario import Scenario, load, schema, shipped
from clusterbook.scenario.layers import Extends
from clusterbook.scenario.stated import as_options, moved, plain_values
from clusterbook.study.records import describe_inputs

SNAPSHOT = "CLUSTERBOOK_SNAPSHOT"
PARAMETERS = {"extends", "values"}
PAPERMILL_HEADING = "# Parameters\n"


class NotebookRun(NamedTuple):
    """A notebook's file on one scenario."""

    name: str  # of the file, without .ipynb
    address: str  # what `clusterbook report` takes to find it
    scenario: Scenario
    arguments: list[str]  # the scenario and its --set options


def find_run(name: str, extends: Extends, values: Mapping[str, Any] | None) -> NotebookRun:
    """What is running: as the publisher says, or else as the parameters and the lab do."""
    if snapshot := os.environ.get(SNAPSHOT):
        name, address, parameters, scenario = pickle.loads(Path(snapshot).read_bytes())
        if parameters == {"extends": extends, "values": values}:  # loaded already, perhaps on another machine
            return NotebookRun(name, address, scenario, as_options(extends, values or {}))
    else:
        refuse_other_parameters()
        name, address = _open_notebook(name)

    scenario, changes = load(extends, values), plain_values(values)
    if any(isinstance(value, dict) and "origin" in value for value in changes.values()):
        for known in map(load, shipped()):  # papermill -f, perhaps of a shipped file
            if describe_inputs(known, schema()) == describe_inputs(scenario, schema()):
                return NotebookRun(name, address, known, [known.name])
    # A terminal and a `!` cell start in different folders, so only a whole path works in both.
    return NotebookRun(name, address, scenario, as_options(*moved(extends, changes, Path(), os.path.abspath)))


def _open_notebook(name: str) -> tuple[str, str]:
    """The name and address of the file that JupyterLab has open, which may be a copy of the report `name`."""
    path = Path(Path(os.environ.get("JPY_SESSION_NAME", "")).name)
    if path.suffix != ".ipynb" or not path.is_file() or name.encode() not in path.read_bytes():
        return name, name
    in_workbook = Path.cwd() == (workbook.home() / "notebooks").resolve()
    return path.stem, path.stem if in_workbook else str(path.absolute())


def refuse_other_parameters() -> None:
    """papermill only warns of a parameter that a notebook cannot take, and goes on with the notebook's own scenario.

    It puts its cell, of plain values under one heading, after the cell tagged `parameters`, or else first of all.
    """
    shell = get_ipython()
    if not hasattr(shell, "kernel") or shell.get_parent().get("content", {}).get("allow_stdin"):
        return  # a person runs these cells, and nothing is injected
    cells = shell.user_ns["In"][1:]
    setting = [number for number, cell in enumerate(cells) if PARAMETERS & set(_names(cell, ast.Store))]
    for number, cell in enumerate(cells):
        if not (setting and _looks_injected(cell)):
            continue
        if number == setting[0] == 0 and len(setting) > 1 and not _looks_injected(cells[setting[1]]):
            raise InputError("This notebook's own extends and values replace those given. Tag their cell `parameters`.")
        used = {name for later in cells[number + 1 :] for name in _names(later, ast.Load)}
        unknown = [name for name in _names(cell, ast.Store) if name not in PARAMETERS | used]
        unknown = [name for name in unknown if not name.startswith("PAPERMILL_")]
        if unknown and number > setting[0]:
            raise InputError(
                f"{unknown[0]} is not a parameter: notebooks take only extends and values. "
                f"Use -p extends my.yaml, -f my.yaml or -y 'values: {{{_likely_key(unknown[0])}: ...}}'."
            )


def _looks_injected(cell: str) -> bool:
    calculates = set(_names(cell, ast.Load)) - {"float"}  # papermill writes infinity as float("inf")
    return cell.startswith(PAPERMILL_HEADING) and not calculates


def _names(cell: str, use: type[ast.expr_context]) -> list[str]:
    """The names that a cell sets (`ast.Store`) or reads (`ast.Load`)."""
    try:
        nodes = ast.walk(ast.parse(cell))
    except SyntaxError:
        return []
    return [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, use)]


def _likely_key(name: str) -> str:
    return next((key for key in (f"job.{name}", *schema()) if key in schema() and key.endswith(name)), "job.gpus")
