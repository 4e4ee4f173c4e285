"""From a model and a deadline to the smallest job on each platform.

candidates  the scenario on each platform
trials      the sizes that a job may have, and the time of each
search      the smallest size that is in time
sizer       those together, for one platform
remedies    what binds a deadline that is out of reach, and what would meet it
design      one platform's answer
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from html import escape
from pathlib import Path

import numpy as np
import pandas as pd

from clusterbook.cluster.schedule import schedule
from clusterbook.errors import InputError
from clusterbook.planning.sizing.candidates import Candidate, candidates, set_aside
from clusterbook.planning.sizing.design import Design, design
from clusterbook.planning.sizing.sizer import Sizer
from clusterbook.questions import as_scenario
from clusterbook.scenario import Scenario, fmt
from clusterbook.scenario.caveats import with_caveats

ROWS = {  # of Sizing.table, with their labels and units
    "reachable": ("deadline in reach", "flag"),
    "gpus": ("GPUs in the job", "count"),
    "gpus_provisioned": ("GPUs installed", "count"),
    "racks": ("racks", "count"),
    "time_to_train": ("time to train", "s"),
    "chance": ("chance of being on time", "fraction"),
    "site_power": ("site power", "W"),
    "capex": ("capital", "USD"),
    "cost": ("owner's cost of the run", "USD"),
    "rent_cost": ("rent for the run", "USD"),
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
        return f"The smallest job that finishes within {fmt(self.deadline, 's')}, at {basis}"

    def table(self) -> pd.DataFrame:
        """The designs as people write them, a column for each."""
        rows = {label: [fmt(getattr(each, name), unit) for each in self] for name, (label, unit) in ROWS.items()}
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

    The deadline is a time such as "90 d", a number of seconds, or a date, against which the wait for the cluster
    counts too. An argument that is left out comes from `job.deadline`, `hardware.candidates` or `job.confidence`.
    """
    s = as_scenario(scenario)
    if deadline is not None:
        written = f"{deadline} s" if isinstance(deadline, int | float) else str(deadline)
        s = s.with_values({"job.deadline": written}, "deadline")
    if platforms:
        names = [platforms] if isinstance(platforms, str) else list(platforms)
        s = s.with_values({"hardware.candidates": names}, "platform")
    if confidence is not None:
        s = s.with_values({"job.confidence": confidence}, "confidence")
    found, warnings = with_caveats("size", _sizing, s)
    return replace(found, warnings=tuple(warnings))


def _sizing(s: Scenario) -> Sizing:
    deadline = schedule(s, "buy").deadline
    if np.isinf(deadline):
        raise InputError('There is no deadline. Give one, such as --deadline "90 d", or set job.deadline.')
    found = [_bought_or_rented(each) for each in candidates(s)]
    for sentence in remarks(s, found):
        s.doubt(True, sentence)
    return Sizing(deadline, None if s.is_auto("job.confidence") else s["job.confidence"], tuple(found))


def _bought_or_rented(candidate: Candidate) -> Design:
    """The job to buy, unless it would be too late and rented GPUs come sooner."""
    s = candidate.scenario.quietly()
    sizer, buying, renting = Sizer(s), schedule(s, "buy"), schedule(s, "rent")
    bought = design(candidate, sizer, buying)
    if bought.reachable or renting.wait >= buying.wait:
        return bought
    rented = design(candidate, sizer, renting)
    too_late = f"A bought cluster takes about {fmt(buying.wait, 's')} to be ready, which is too late."
    return replace(rented, summary=f"{too_late} {rented.summary}")


def remarks(s: Scenario, designs: Sequence[Design]) -> list[str]:
    """What was set aside, and then each warning once, after the platforms that it is about."""
    platforms_by_warning: dict[str, list[str]] = {}
    for each in designs:
        for warning in each.warnings:
            platforms_by_warning.setdefault(warning, []).append(each.platform)
    said = [f"{', '.join(platforms)}: {warning}" for warning, platforms in platforms_by_warning.items()]
    if keys := set_aside(s):
        said.insert(0, f"One new job is sized, on one platform at a time, so this sets aside {', '.join(keys)}.")
    return said
