"""Measured training runs: a table of cases in which each row also gives its step time, or its tokens a second."""

import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from clusterbook.cluster.jobs import largest_job
from clusterbook.cluster.layout import chosen_layout, layout_problem
from clusterbook.errors import InputError, suggest
from clusterbook.models.training.layout import Layout
from clusterbook.scenario import Scenario
from clusterbook.scenario.units import parse
from clusterbook.study.cases import Case

STEP = "measured_step"
RATES = ("measured_tokens_per_second", "tokens_per_second")
RATES_PER_GPU = ("measured_tokens_per_second_per_gpu", "tokens_per_second_per_gpu")
RATE_UNIT = re.compile(r"(.*?)\s*tok(?:en)?s?\s*(?:/|per |a )\s*s(?:ec|econd)?\s*((?:/|per )\s*gpu)?", re.IGNORECASE)


class MeasuredRun(NamedTuple):
    name: str
    extends: str
    scenario: Scenario
    stated: dict[str, str]  # the row's own keys
    layout: Layout
    measured: float  # seconds a step
    columns: dict[str, Any]


class Runs(NamedTuple):
    usable: list[MeasuredRun]
    refused: list[tuple[Case, str]]  # runs that took place, but that the model finds impossible, each with its reason
    unmeasured: list[Case]


def measured_runs(cases: Sequence[Case], time_unit: str = "s") -> Runs:
    """Each case with its layout and its step. A row that cannot be read is refused, and all others with it."""
    found = Runs([], [], [])
    for case in cases:
        if isinstance(case.scenario, InputError):
            raise case.scenario
        measurement = _measurement(case)
        if not measurement:
            found.unmeasured.append(case)
            continue
        s = largest_job(case.scenario)
        try:
            layout = Layout(*map(float, chosen_layout(s, layout_problem(s))))
        except InputError as error:
            found.refused.append((case, str(error)))
            continue
        step = _step(case.name, *measurement, s, time_unit)
        found.usable.append(MeasuredRun(case.name, case.extends, s, case.values, layout, step, case.columns))
    return found


def _measurement(case: Case) -> tuple[str, str] | None:
    """The first measuring column that is filled in, and its cell."""
    cells = {re.sub(r"[\s-]+", "_", name.lower()): cell for name, cell in case.columns.items() if "." not in name}
    present = [name for name in (STEP, *RATES, *RATES_PER_GPU) if name in cells]
    if not present:
        raise InputError(
            f"No column is called {STEP} or {RATES[0]}. Add one, or rename yours. {suggest(STEP, case.columns)}"
        )
    filled = [(name, str(cells[name])) for name in present if cells[name] not in (None, "")]
    return filled[0] if filled else None


def _step(name: str, column: str, cell: str, s: Scenario, time_unit: str) -> float:
    rate = RATE_UNIT.fullmatch(cell)
    try:
        if column == STEP and not rate:
            return _positive(parse(f"{cell} {time_unit}" if cell[-1].isdigit() else cell, "s"))
        if s.is_auto("job.batch"):
            raise InputError("tokens a second give a step only with the batch. Add a column job.batch.")
        per_gpu = column in RATES_PER_GPU or (rate and rate[2])
        tokens_per_second = _positive(parse(rate[1] if rate else cell, "number")) * (s["job.gpus"] if per_gpu else 1)
    except InputError as error:
        raise InputError(f"run {name}: {column}: {error}") from None
    return s["job.batch"] * s["job.sequence"] / tokens_per_second


def _positive(value: float) -> float:
    if not 0 < value < math.inf:
        raise InputError("must be more than zero. Leave it empty for a run that did not finish.")
    return value
