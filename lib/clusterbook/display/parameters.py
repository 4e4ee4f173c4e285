"""A notebook's two parameters: the scenario that they give, and the command line that gives the same one."""

import ast
import json
import os
import pickle
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple
from urllib.request import ProxyHandler, Request, build_opener

from ipykernel.connect import get_connection_file
from IPython import get_ipython
from jupyter_core.paths import jupyter_runtime_dir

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
    arguments: list[str]  # the scenario and its options

    @property
    def is_open(self) -> bool:
        """Whether it runs in JupyterLab, where it may have edits that are not saved."""
        return "JPY_SESSION_NAME" in os.environ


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
    path = Path(Path(_path_now() or os.environ.get("JPY_SESSION_NAME", "")).name)
    if path.suffix != ".ipynb" or not path.is_file() or name.encode() not in path.read_bytes():
        return name, name
    in_workbook = Path.cwd() == (workbook.home() / "notebooks").resolve()
    return path.stem, path.stem if in_workbook else str(path.absolute())


def _path_now() -> str:
    """This kernel's notebook, according to the server that started it. The kernel is not told of a renaming."""
    try:
        about = Path(jupyter_runtime_dir(), f"jpserver-{os.environ['JPY_PARENT_PID']}.json")
        server, kernel_file = json.loads(about.read_bytes()), get_connection_file()
        request = Request(f"{server['url']}api/sessions", headers={"Authorization": f"token {server['token']}"})
        with build_opener(ProxyHandler({})).open(request, timeout=2) as reply:
            return next((each["path"] for each in json.load(reply) if each["kernel"]["id"] in kernel_file), "")
    except (KeyError, OSError, RuntimeError, TypeError, ValueError):  # no such server, or none that answers
        return ""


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
                f"Use -p extends my.yaml, -y 'values: {{{_likely_key(unknown[0])}: ...}}', or both."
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
