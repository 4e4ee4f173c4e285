"""What to build: a notebook, and the case that the command line or its own parameters cell gives it."""

import ast
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from clusterbook.errors import InputError
from clusterbook.publish.notebooks import Notebook, is_parameters
from clusterbook.scenario import Scenario, load
from clusterbook.scenario.layers import names_in, read_layers
from clusterbook.scenario.loading import DEFAULT
from clusterbook.scenario.stated import joined, moved, plain_values
from clusterbook.study.cases import Case, read_cases


@dataclass(frozen=True, eq=False)
class Order:
    """One notebook to run on one case, and the folder that its files go to."""

    notebook: Notebook
    case: Case
    folder: Path

    @property
    def parameters(self) -> dict[str, Any]:
        """What papermill injects: nothing, if there is no cell for it to follow."""
        if not self.notebook.takes_parameters:
            return {}
        return {"extends": self.case.extends, "values": self.case.values}

    def path(self, ending: str) -> Path:
        return self.folder / f"{self.notebook.name}.{ending}"


def require_parameters_cell(notebook: Notebook) -> None:
    if not notebook.takes_parameters:
        raise InputError(
            f"{notebook.name}.ipynb has no cell tagged `parameters`, so it cannot take a scenario. In JupyterLab, "
            "select the cell that sets extends and values, open the Property Inspector, and add that tag."
        )


def new_case(extends: str | list[str], values: dict[str, Any]) -> Case:
    """A scenario from the command line, with the values of --set."""
    scenario = load(extends).with_values(values, "--set")
    return Case(scenario.name, extends, values, scenario, {})


def own_case(notebook: Notebook, changes: dict[str, Any], timeout: int, with_: Sequence[str] = ()) -> Case:
    """The scenario of the notebook's parameters cell, with the changes of --with and the values of --set on top."""
    if not notebook.takes_parameters:  # it loads its scenario itself, and is given none
        return replace(new_case(DEFAULT, {}), name=notebook.name)
    place, own = f"{notebook.name}.ipynb, parameters", _own_parameters(notebook, timeout)
    if own.keys() != {"extends", "values"} or not isinstance(own["extends"], str | list | tuple | None):
        raise InputError(f'{place}: the cell must set two names, as in extends = "h100-cluster" and values = {{}}.')
    extends, values = moved(own["extends"], plain_values(own["values"], place), notebook.folder, os.path.relpath)
    changes = plain_values(changes, "--set")
    replaced = {key for layer in read_layers(with_, "--with", as_change=True) for key in layer.entries}
    values = {key: value for key, value in values.items() if key not in changes and key not in replaced}
    extends = joined(extends, with_)
    try:
        base = load(extends)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    scenario = base.with_values(values | changes, f"{place} and --set" if changes else place)
    return Case(scenario.name, extends, values | changes, scenario, {})


def _own_parameters(notebook: Notebook, timeout: int) -> dict[str, Any]:
    """Plain values are read from the cell. Only a cell that calculates has to be run."""
    source = "\n".join(cell["source"] for cell in notebook.cells if is_parameters(cell))
    found = {}
    try:
        for line in ast.parse(source).body:
            match line:
                case ast.Assign(targets=[ast.Name(id=name)], value=value):
                    found[name] = ast.literal_eval(value)
                case _:
                    raise ValueError("not an assignment")
        return {"extends": found["extends"], "values": found["values"]}
    except (SyntaxError, ValueError, TypeError, KeyError):
        from clusterbook.publish.execute import evaluate_parameters

        return evaluate_parameters(notebook, timeout)


def cases_on(base: Case, table: Path, changes: Mapping[str, Any], with_: Sequence[str] = ()) -> list[Case]:
    """The cases of a table. The notebook's own values lie under each row that names no scenario of its own."""
    own = {key: value for key, value in base.values.items() if key not in changes}
    names = names_in(base.extends)
    cases = read_cases(table, names[: len(names) - len(with_)], changes, with_=with_)
    for index, case in enumerate(cases):
        if own and isinstance(case.scenario, Scenario) and not case.columns.get("scenario"):
            under = {key: value for key, value in own.items() if key not in case.values}
            try:
                scenario = load(base.extends).with_values(under | case.values, f"{table}, {case.name}")
                cases[index] = replace(case, values=under | case.values, scenario=scenario)
            except InputError as error:
                cases[index] = replace(case, scenario=error)
    return cases
