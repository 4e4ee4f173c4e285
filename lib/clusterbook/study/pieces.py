"""A grid of many different jobs, cut into pieces so that it can use every core and show how far it has come."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from clusterbook.cluster.jobs import largest_job
from clusterbook.cluster.results import Answer
from clusterbook.cluster.step import training_step
from clusterbook.errors import InputError
from clusterbook.models.training.step import step_times
from clusterbook.questions import Question
from clusterbook.record import Record
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import recorded

JOBS_IN_A_PIECE = 500  # each needs a search for its layout; fewer take less time than a process takes to start
MOST_JOBS = 200_000
Grid = dict[str, np.ndarray]  # each key's values, along a dimension of its own


def cut(question: Question, scenario: Scenario, grid: Grid) -> list[Grid]:
    """The grid in pieces along its longest axis of jobs, or whole if it takes few searches."""
    if math.prod(values.size for values in grid.values()) < 2 * JOBS_IN_A_PIECE:
        return [grid]
    of_the_step = keys_of_the_step(question, scenario.with_si({key: values.item(0) for key, values in grid.items()}))
    axes = [key for key in grid if key in of_the_step]
    jobs = math.prod(grid[key].size for key in axes)
    if jobs < 2 * JOBS_IN_A_PIECE:
        return [grid]
    if jobs > MOST_JOBS:
        problem = f"{jobs:,} different jobs are past the limit of {MOST_JOBS:,}. Use fewer values."
        raise InputError(f"{', '.join(axes)}: {problem}")
    longest = max(axes, key=lambda key: grid[key].size)
    count = min(jobs // JOBS_IN_A_PIECE, grid[longest].size)
    return [grid | {longest: part} for part in np.array_split(grid[longest], count, list(grid).index(longest))]


def joined(pieces: Sequence[Grid], outcomes: Sequence[Any]) -> Any:
    """The answer and the record of the whole grid, or the first error."""
    errors = [outcome for outcome in outcomes if isinstance(outcome, Exception)]
    if errors or len(pieces) == 1:
        return [*errors, *outcomes][0]
    dimension = next(at for at, key in enumerate(pieces[0]) if pieces[0][key] is not pieces[1][key])
    shapes = [tuple(values.size for values in piece.values()) for piece in pieces]

    def whole(parts: Sequence[Any]) -> np.ndarray:
        return np.concatenate(
            [np.broadcast_to(part, shape) for part, shape in zip(parts, shapes, strict=True)], dimension
        )

    answers, records = zip(*outcomes, strict=True)
    answer: Answer = {name: whole([each[name] for each in answers]) for name in answers[0]}
    record = Record()
    for each in reversed(records):  # so that a doubt keeps the figures of its first point
        record.read |= each.read
        record.formulas |= each.formulas
        record.doubts |= each.doubts
    for wording, doubt in record.doubts.items():
        holds = [each.doubts[wording].where if wording in each.doubts else False for each in records]
        with suppress(ValueError):  # the question added dimensions of its own
            record.doubts[wording] = doubt._replace(where=whole(holds))
    return answer, record


def keys_of_the_step(question: Question, point: Scenario) -> set[str]:
    """The keys that the job's step depends on, if the question needs that step."""
    try:
        if step_times.__name__ not in recorded(question.answer, point)[1].formulas:
            return set()
        return {"job.gpus"} | recorded(lambda s: training_step(largest_job(s)), point)[1].read
    except InputError:
        return set()
