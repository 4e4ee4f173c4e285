"""From a name or a file to a scenario."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import Any

from clusterbook import workbook
from clusterbook.errors import InputError
from clusterbook.files import read_text
from clusterbook.scenario.layers import Extends, Layer, defaults, is_path, named_files, read_layers
from clusterbook.scenario.scenario import Scenario
from clusterbook.workbook import DEFAULT


def load(name: Extends = DEFAULT, values: Mapping[str, Any] | None = None) -> Scenario:
    """A shipped scenario or a scenario file, with `values` on top. None gives the defaults alone.

    A list lays each over those before it, as in `load(["h100-cluster", "fp8", "mine.yaml"])`.
    """
    if isinstance(name, Mapping):
        raise InputError('Values go on top of a named scenario, as in load("h100-cluster", {"job.gpus": 4096}).')
    layers = read_layers(name, "scenario")
    scenario = with_layers(Scenario("", defaults()), layers)
    return replace(scenario, name=scenario.name or "defaults").with_values(values)


def with_changes(scenario: Scenario, changes: Extends, place: str = "changes") -> Scenario:
    """A copy with these changes on top, in their order: names from the catalogue, or files."""
    return with_layers(scenario, read_layers(changes, place, as_change=True))


def with_layers(scenario: Scenario, layers: list[Layer]) -> Scenario:
    stated, titles = scenario.stated, [scenario.name]
    for layer in layers:
        scenario = scenario.with_layer(layer.entries)
        if name := layer.named_as:
            titles.append(Path(name).stem if is_path(name) else name)
        if name and not _is_shipped_scenario(name):
            stated = stated | dict.fromkeys(layer.entries, name)
    return replace(scenario, name=" + ".join(filter(None, titles)), stated=stated)


def _is_shipped_scenario(name: str) -> bool:
    """Whether this is one of our scenarios, or a workbook's copy of one. Its values are not the user's statements."""
    return not is_path(name) and (workbook.SHIPPED / "params" / f"{name}.yaml").exists()


def shipped(shelf: str = "") -> dict[str, str]:
    """The scenarios (or catalogue entries) that load by name, each with the comment on its first line."""
    return {name: heading(path).partition("\n")[0] for name, path in named_files(shelf).items()}


def heading(path: Path) -> str:
    """The comment that opens a file: what it is on the first line, then any more about it."""
    comments = takewhile(lambda line: line.startswith("#"), read_text(path).splitlines())
    return "\n".join(line.lstrip("# ") for line in comments)
