"""One question over a grid of values, or over a list of cases."""

import math
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from clusterbook.cluster.results import Answer
from clusterbook.errors import InputError
from clusterbook.questions import Asked, Question, as_posed, find_question
from clusterbook.record import Record
from clusterbook.scenario import Key, Scenario, schema
from clusterbook.scenario.caveats import doubts_about_inputs, issue, speaks_for_itself, unread_keys, unused
from clusterbook.scenario.recording import pass_on, recorded
from clusterbook.scenario.schema import find_key
from clusterbook.study.batch import Pool, Task, run_batch, run_here, show_progress
from clusterbook.study.pieces import Grid, cut, joined

MAX_POINTS = 5_000_000  # of a closed form, which takes them as arrays
MAX_CALLS = 20_000  # answers that are computed one at a time
MAX_RETRIES = 2_000  # points that are asked one at a time, if an array that holds them is refused
LONG = 5  # seconds between lines of progress
Axes = dict[str, Any]
Shape = tuple[int, ...]


def sweep(
    question: Asked,
    scenario: Scenario | str | Path,
    over: Mapping[str, Iterable[Any]],
    *,
    workers: int | None = None,
    scheduler: str | None = None,
) -> xr.Dataset:
    """Answer a question at every combination of values, with one dimension a key.

    Values are written as in a scenario file, or given as a numpy array of SI numbers. A point that fails is NaN,
    with the reason in the variable `error`. Simulations and long grids run on `workers` processes, or on Dask.
    """
    asked, scenario = as_posed(question, scenario)
    progress = show_progress(LONG if speaks_for_itself(scenario) else math.inf)  # a report's page stays free of it
    dataset, errors = sweep_each(asked, [scenario], over, Pool(workers, scheduler, progress))
    if scenario.report and not asked.is_own:
        scenario.report.record.questions.append(asked.name)
    if speaks_for_itself(scenario):
        issue(dataset.attrs.get("warnings", []), stacklevel=2)
    if errors:
        warnings.warn(f"{len(errors)} point(s) failed; see the variable `error`. The first: {errors[0]}", stacklevel=2)
    return dataset.isel(case=0)


def sweep_each(
    question: Question,
    scenarios: Sequence[Scenario | InputError],
    over: Mapping[str, Iterable[Any]],
    pool: Pool,
    place: str = "over",
) -> tuple[xr.Dataset, list[Exception]]:
    """The same sweep of several scenarios along the dimension `case`, and what went wrong in it."""
    if not isinstance(over, Mapping):
        raise InputError(f'{place}: must map keys to lists of values, such as {{"job.gpus": [1024, 4096]}}.')
    axes = {name: _axis(find_key(name, place), values, place) for name, values in over.items()}
    return _swept(question, scenarios, axes, question.broadcasts, pool, place)


def _swept(
    question: Question, scenarios: Sequence[Scenario | InputError], axes: Axes, as_arrays: bool, pool: Pool, place: str
) -> tuple[xr.Dataset, list[Exception]]:
    arrays = {name: axis for name, axis in axes.items() if as_arrays and schema()[name].numeric}
    looped = {name: axis for name, axis in axes.items() if name not in arrays}
    loop_shape = (len(scenarios), *map(len, looped.values()))
    array_shape = tuple(map(len, arrays.values()))
    refuse_if_large(math.prod(loop_shape), math.prod(loop_shape + array_shape), place)

    grid = dict(zip(arrays, np.ix_(*arrays.values()), strict=True))
    points = [
        _at_point(scenario, dict(zip(looped, values, strict=True)), grid, place)
        for scenario, *values in product(scenarios, *looped.values())
    ]
    outcomes, notes = answer_all(question, points, pool, grid, place)
    errors = [outcome for outcome in outcomes if isinstance(outcome, Exception)]
    array_failed = arrays and len(notes) < sum(isinstance(point, Scenario) for point in points)
    if array_failed and math.prod(loop_shape + array_shape) <= MAX_RETRIES:  # one impossible point fails them all
        return _swept(question, scenarios, axes, False, pool, place)
    if len(errors) == len(outcomes):
        raise errors[0]

    def stacked(values: list[Any]) -> np.ndarray:
        blocks = [np.broadcast_to(value, array_shape) for value in values]
        return (blocks[0] if len(blocks) == 1 else np.stack(blocks)).reshape(loop_shape + array_shape)

    blank = {name: "" if each.unit in ("text", "choice") else np.nan for name, each in question.results.items()}
    answers = [blank if isinstance(outcome, Exception) else outcome for outcome in outcomes]
    answer = {name: stacked([each[name] for each in answers]) for name in question.results}
    coords = {"case": np.arange(len(scenarios))} | {name: _coord(name, axes[name]) for name in [*looped, *arrays]}
    dataset = question.dataset(answer, next(each for each in scenarios if isinstance(each, Scenario)), coords)
    if errors:
        reasons = [str(outcome) if isinstance(outcome, Exception) else "" for outcome in outcomes]
        dataset["error"] = tuple(coords), stacked(reasons)
    answered = [(points[index], notes[index]) for index in sorted(notes)]
    caveats = _doubts(notes, coords, loop_shape, array_shape) + _about_inputs(question, answered)
    if caveats:
        dataset.attrs["warnings"] = caveats
    return dataset.drop_vars("case").transpose("case", *axes), errors


def answer_all(
    question: Question,
    scenarios: Sequence[Scenario | InputError],
    pool: Pool,
    grid: Grid | None = None,
    place: str = "",
) -> tuple[list[Any], dict[int, Record]]:
    """Each scenario's answer or error, and by index the records of those that have an answer."""
    valid = {index: each for index, each in enumerate(scenarios) if isinstance(each, Scenario)}
    pieces = cut(question, next(iter(valid.values())), grid) if valid and grid else [{}]
    asked = question if question.is_own else question.name
    tasks = [Task(_answer, each.with_si(piece, place), (asked,)) for each in valid.values() for piece in pieces]
    is_quick = len(pieces) == 1 and (question.broadcasts or (question.is_own and not pool.workers))
    run = run_here if is_quick and not pool.scheduler else run_batch
    done = dict(run(tasks, pool))

    outcomes: list[Any] = list(scenarios)
    notes: dict[int, Record] = {}
    for position, (index, scenario) in enumerate(valid.items()):
        outcome = joined(pieces, [done[position * len(pieces) + piece] for piece in range(len(pieces))])
        if isinstance(outcome, Exception):
            outcomes[index] = outcome
        else:
            outcomes[index], notes[index] = outcome
            pass_on(notes[index], scenario)
    return outcomes, notes


def _answer(scenario: Scenario, question: Question | str) -> tuple[Answer, Record]:
    asked = find_question(question) if isinstance(question, str) else question
    return recorded(asked.answer, scenario)


def _doubts(notes: dict[int, Record], coords: Axes, loop_shape: Shape, array_shape: Shape) -> list[str]:
    """Each kind of doubt once, with the number of points at which it holds and the figures of the first."""
    shape = loop_shape + array_shape
    texts: dict[str, str] = {}
    holds: dict[str, np.ndarray] = {}
    for index in sorted(notes):
        for wording, doubt in notes[index].doubts.items():
            if wording not in texts:
                texts[wording], holds[wording] = doubt.text, np.zeros(shape, bool)
            try:
                where = np.broadcast_to(doubt.where, array_shape)
            except ValueError:  # the question added dimensions of its own
                where = np.ones(array_shape, bool)
            holds[wording][np.unravel_index(index, loop_shape)] = where
    if math.prod(shape) == 1:
        return list(texts.values())
    return [
        f"At {where.sum():,} of {where.size:,} points, first at {_first_point(where, coords)}: {texts[wording]}"
        for wording, where in holds.items()
    ]


def _first_point(where: np.ndarray, coords: Axes) -> str:
    case, *positions = np.unravel_index(np.argmax(where), where.shape)
    parts = [f"case {case + 1}"] if len(coords["case"]) > 1 else []
    for (name, values, _), position in zip(list(coords.values())[1:], positions, strict=True):
        parts.append(f"{name} = {schema()[name].format(values[position].item())}")
    return ", ".join(parts)


def _about_inputs(question: Question, answered: list[tuple[Any, Record]]) -> list[str]:
    """The doubts stored with the inputs, and the stated values that were read at no point."""
    doubts: dict[str, None] = {}
    stated: dict[str, str] = {}
    used, whole = set[str](), Record()
    for scenario, notes in answered:
        doubts |= dict.fromkeys(doubts_about_inputs(scenario, notes.read))
        stated = scenario.stated | stated
        used |= scenario.stated.keys() - unread_keys(scenario, notes.read)
        whole.read |= notes.read
        whole.formulas |= notes.formulas
    if not speaks_for_itself(answered[0][0]):
        return list(doubts)
    never_used = {key: place for key, place in stated.items() if key not in used}
    return [*doubts, *unused(question.name, replace(answered[0][0], stated=never_used), whole)]


def _axis(key: Key, values: Iterable[Any], place: str) -> Any:
    if isinstance(values, str) or not isinstance(values, Iterable) or not np.size(values := _listed(values)):
        raise InputError(f"{place}: {key.name} needs a list of one or more values.")
    if key.many:
        raise InputError(f"{place}: {key.name} is a list, so it cannot be swept. Use a table of cases.")
    if not (key.numeric and isinstance(values, np.ndarray) and values.dtype.kind in "iuf"):
        parsed = [key.entry(value, place).value for value in values]
        return np.array(parsed) if key.numeric else parsed
    valid = np.isfinite(values) & key.allows(values) & (key.unit != "count" or values == np.round(values))
    if values.ndim != 1 or not valid.all():
        whole = " and whole" if key.unit == "count" else ""
        raise InputError(f"{place}: {key.name} needs a flat array of SI numbers that are {key.takes()}{whole}.")
    return values


def _listed(values: Iterable[Any]) -> Any:
    if isinstance(values, range):
        refuse_if_large(1, len(values), "over")
    return np.asarray(values) if hasattr(values, "__array__") else list(values)


def refuse_if_large(calls: int, points: int, place: str) -> None:
    for size, limit, what in (points, MAX_POINTS, "points"), (calls, MAX_CALLS, "separate runs"):
        if size > limit:
            raise InputError(f"{place}: {size:,} {what} are past the limit of {limit:,}. Use fewer values.")


def _at_point(scenario: Scenario | InputError, point: Axes, grid: Axes, place: str) -> Scenario | InputError:
    if isinstance(scenario, InputError):
        return scenario
    numbers = {name: value.item() for name, value in point.items() if schema()[name].numeric}
    others = {name: value for name, value in point.items() if name not in numbers}
    return scenario.with_values(others, place).with_si(numbers | grid, place)


def _coord(name: str, axis: Any) -> tuple[str, Any, dict[str, str]]:
    return name, np.asarray(axis), {"units": schema()[name].unit, "long_name": schema()[name].label}
