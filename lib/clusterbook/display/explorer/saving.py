"""The explorer's changes as a scenario file, and the words for what they replace."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from clusterbook.errors import InputError
from clusterbook.logs.scenario_file import update
from clusterbook.scenario import Entry, Scenario, schema, shipped
from clusterbook.scenario.layers import files_of
from clusterbook.scenario.stated import moved, plain_values


@dataclass(frozen=True)
class Saving:
    """A save that has been asked for, and may still need the user's consent."""

    path: Path
    scenario: str | None  # the open one, by name or path
    changes: Mapping[str, Any]
    described: list[str]  # each change, with what it replaces

    def check(self) -> None:
        if self.path.suffix.lower() not in (".yaml", ".yml"):
            raise InputError(f"the name of a scenario file ends in .yaml, and {self.path.name!r} does not.")
        if self.path.is_dir():
            raise InputError(f"{self.path} is a folder. Choose another name.")
        if self.path.exists() and not self._is_open() and any(map(self.path.samefile, files_of(self.scenario))):
            raise InputError(f"{self.scenario} is built on {self.path}. Choose another name.")

    def what_is_lost(self) -> str:
        if self._is_open():
            lost = "Their old values, ranges and reasons are lost, and the rest is kept."
            return f"{self.path} exists. Overwrite writes the changes listed above into it. {lost}"
        return f"{self.path} exists. Overwrite replaces all of it with {self.scenario} and your changes."

    def write(self) -> None:
        changes, folder = plain_values(self.changes), self.path.parent.resolve()
        extends, values = moved(self.scenario, changes, Path(), lambda path: os.path.relpath(path, folder))
        update(self.path, values, extends, anew=not self._is_open())

    def _is_open(self) -> bool:
        if self.scenario is None or self.scenario in shipped() or not self.path.exists():
            return False
        return self.path.samefile(files_of(self.scenario)[0])


def describe_change(name: str, before: Scenario, after: Scenario) -> str:
    """Such as: tray repair time 2 d, in place of 3 d (assumed; range 1 d to 7 d; vendor swap times)."""
    return f"{schema()[name].label} {after.text(name)}, in place of {before.text(name)}{_notes(before.entry(name))}"


def _notes(entry: Entry) -> str:
    notes = [entry.origin] if entry.origin != "yours" else []
    if entry.range:
        notes.append(f"range {entry.range_text}")
    if entry.why:
        notes.append(entry.why)
    return f" ({'; '.join(notes)})" if notes else ""
