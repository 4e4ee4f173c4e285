"""From a model and a deadline to the smallest job on each platform.

candidates  the scenario on each platform
trials      the sizes that a job may have, and the time of each
search      the smallest size that is in time
odds        the chance of being on time
sizer       those three together, for one platform
remedies    what binds a deadline that is out of reach, and what would meet it
design      one platform's answer
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from clusterbook.errors import InputError
from clusterbook.planning.sizing.candidates import candidates, set_aside
from clusterbook.planning.sizing.design import Design, design
from clusterbook.planning.sizing.sizer import Sizer
from clusterbook.questions import as_scenario
from clusterbook.scenario import Scenario, fmt
from clusterbook.scenario.caveats import with_caveats

ROWS = {  # of Sizing.table, with their labels and units
    "reachable": ("meets the deadline", "flag"),
    "gpus": ("GPUs in the job", "count"),
    "gpus_provisioned": ("GPUs installed", "count"),
    "racks": ("racks", "count"),
    "time_to_train": ("time to train", "s"),
    "chance": ("chance of being on time", "fraction"),
    "site_power": ("site power", "W"),
    "capex": ("capital", "USD"),
    "cost": ("cost of the run", "USD"),
    "binds": ("what binds", "text"),
}


@dataclass(frozen=True)
class Sizing:
    """A design for each platform. Loop over it, or pick one by its position or its platform's name."""

    deadline: float
    confidence: float | None
    designs: tuple[Design, ...]
    warnings: tuple[str, ...] = ()

    def __iter__(self) -> Iterator[Design]:
        return iter(self.designs)

    def __len__(self) -> int:
        return len(self.designs)

    def __getitem__(self, which: int | str) -> Design:
        if isinstance(which, str):
            return {each.platform: each for each in self.designs}[which]
        return self.designs[which]

    @property
    def heading(self) -> str:
        basis = "the central estimate" if self.confidence is None else f"{fmt(self.confidence, 'fraction')} confidence"
        return f"The smallest job that finishes in {fmt(self.deadline, 's')}, at {basis}"

    def table(self) -> pd.DataFrame:
        """The designs as people write them, a column for each."""
        rows = {}
        for name, (label, unit) in ROWS.items():
            rows[label] = [fmt(getattr(each, name), unit, digits=2 if name == "chance" else 3) for each in self]
        return pd.DataFrame(rows, [each.platform for each in self]).T

    def _repr_html_(self) -> str:
        summaries = "".join(f"<p><b>{escape(each.platform)}</b>: {escape(each.summary)}</p>" for each in self)
        return f"<p><b>{escape(self.heading)}</b></p>{self.table().to_html(border=0)}{summaries}"


def size(
    scenario: Scenario | str | Path,
    deadline: str | float | date | None = None,
    platforms: Sequence[str] | str | None = None,
    confidence: str | float | None = None,
) -> Sizing:
    """For each platform, the smallest job that finishes by the deadline, through the model of `cluster`.

    >>> size("h100-cluster", "30 d", ["h100", "gb300"], confidence=0.9)["gb300"].racks

    The deadline is a time such as "90 d", a number of seconds, or a date, which counts from today. An argument that is
    left out comes from `job.deadline`, `hardware.candidates` or `job.confidence`.
    """
    s = as_scenario(scenario)
    for argument, values in _arguments(deadline, platforms, confidence).items():
        s = s.with_values(values, argument)
    if np.isinf(s["job.deadline"]):
        raise InputError('There is no deadline. Give one, such as --deadline "90 d", or set job.deadline.')
    designs, warnings = with_caveats("size", _designs, s)
    sure = None if s.is_auto("job.confidence") else s["job.confidence"]
    return Sizing(s["job.deadline"], sure, designs, tuple(warnings))


def _arguments(deadline: Any, platforms: Any, confidence: Any) -> dict[str, dict[str, Any]]:
    """Each argument that was given, as the scenario value that it stands for."""
    given: dict[str, dict[str, Any]] = {}
    if deadline is not None:
        given["deadline"] = {"job.deadline": _duration(deadline)}
    if platforms:
        given["platform"] = {"hardware.candidates": [platforms] if isinstance(platforms, str) else list(platforms)}
    if confidence is not None:
        given["confidence"] = {"job.confidence": confidence}
    return given


def _duration(deadline: str | float | date) -> str:
    if isinstance(deadline, int | float):
        return f"{deadline} s"
    written = re.match(r"\d{4}-\d\d-\d\d", str(deadline).strip())
    if not written:
        return str(deadline)
    try:
        days = (date.fromisoformat(written[0]) - date.today()).days
    except ValueError:
        raise InputError(f"deadline: {written[0]} is not a date. Write it as year-month-day.") from None
    if days < 1:
        raise InputError(f"deadline: {written[0]} is not after today. Give a later date, or a time such as 90 d.")
    return f"{days} d"


def _designs(s: Scenario) -> tuple[Design, ...]:
    found = [design(each, Sizer(each.scenario.quietly()), s["job.deadline"]) for each in candidates(s)]
    for sentence in remarks(s, found):
        s.doubt(True, sentence)
    return tuple(found)


def remarks(s: Scenario, designs: list[Design]) -> list[str]:
    """What was set aside, and then each warning once, after the platforms that it is about."""
    platforms_by_warning: dict[str, list[str]] = {}
    for each in designs:
        for warning in each.warnings:
            platforms_by_warning.setdefault(warning, []).append(each.platform)
    said = [f"{', '.join(platforms)}: {warning}" for warning, platforms in platforms_by_warning.items()]
    if keys := set_aside(s):
        said.insert(0, f"One new job is sized, on one platform at a time, so this sets aside {', '.join(keys)}.")
    return said
