"""Layouts for arrays of problems, as in a sweep or a sample.

A few distinct problems are each searched. Of many, some scouts are searched; every problem takes the fastest of their
layouts, and improves on it by small changes. That may end a few per cent slower than a search of its own would.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np

from clusterbook.layouts.choice import by_rule
from clusterbook.layouts.climb import Choices, unless_stated
from clusterbook.layouts.options import AUTO
from clusterbook.layouts.search import Problem, fastest_layout
from clusterbook.layouts.trees import leaves, map_leaves, pick
from clusterbook.models.training.layout import FULL, Layout
from clusterbook.record import remembered

EACH_SEARCHED = 64  # distinct problems
SCOUTS = 10
KEPT_SCOUTS = 16  # under `same_scouts`, where no problem climbs

_shortlists: ContextVar[dict[Problem, list[Layout]] | None] = ContextVar("shortlists", default=None)


@contextmanager
def same_scouts() -> Iterator[None]:
    """Within this, the first large array of problems sends the scouts for every later one that varies the same inputs.

    That saves the searches, and a problem gets the same layout whatever else is in its array.
    """
    token = _shortlists.set({})
    try:
        yield
    finally:
        _shortlists.reset(token)


def fastest_layouts(problem: Problem) -> Layout:
    """`fastest_layout` for a problem whose numbers may be arrays. The latest answers are remembered."""
    given = problem.given
    if all(np.all(choice != AUTO) for choice in given._replace(data=1)):
        data = problem.gpus / (given.tensor * given.context * given.pipeline)
        return given._replace(data=data, interleave=np.where(given.pipeline > 1, given.interleave, 1.0)[()])
    arrays = [leaf for leaf in leaves(problem) if np.ndim(leaf)]
    if not arrays:
        return fastest_layout(map_leaves(_plain, problem))
    shape = np.broadcast_shapes(*(array.shape for array in arrays))
    packed = map_leaves(lambda leaf: _packed(leaf, shape), problem)
    shortlists = _shortlists.get()
    found = _solve(packed) if shortlists is None else _solve_with(packed, shortlists)
    return Layout(*(column.reshape(shape) for column in found))


@remembered(8)
def _solve(packed: Problem) -> np.ndarray:
    """A row for each field of the layouts, and a column for each problem."""
    distinct, which = _unpacked(packed)
    count = which.max() + 1
    if count <= EACH_SEARCHED:
        found = np.transpose([_search_one(distinct, index) for index in range(count)])
    else:
        choices = _best_of(_scouted(distinct, np.arange(count), SCOUTS), distinct, count, more_scouts=True)
        choices.climb()
        found = choices.layouts
    found = found[:, which]
    found.flags.writeable = False
    return found


def _solve_with(packed: Problem, shortlists: dict[Problem, list[Layout]]) -> np.ndarray:
    kind = map_leaves(lambda leaf: None if isinstance(leaf, bytes) else leaf, packed)
    distinct, which = _unpacked(packed)
    count = which.max() + 1
    if kind not in shortlists:
        if count <= EACH_SEARCHED:
            return _solve(packed)
        shortlists[kind] = _scouted(distinct, np.arange(count), KEPT_SCOUTS)
    return _best_of(shortlists[kind], distinct, count, more_scouts=False).layouts[:, which]


def _unpacked(packed: Problem) -> tuple[Problem, np.ndarray]:
    """The distinct problems, and which of them each problem is."""
    problems = map_leaves(lambda leaf: np.frombuffer(leaf) if isinstance(leaf, bytes) else leaf, packed)
    first, which = _distinct(problems)
    return pick(problems, first), which


def _search_one(problems: Problem, index: int) -> Layout:
    return fastest_layout(map_leaves(_plain, pick(problems, index)))


def _scouted(problems: Problem, positions: np.ndarray, scouts: int) -> list[Layout]:
    spread = np.unique(positions[np.linspace(0, len(positions) - 1, scouts).astype(int)])
    return [_search_one(problems, index) for index in spread]


def _best_of(shortlist: list[Layout], problems: Problem, count: int, more_scouts: bool) -> Choices:
    """Each problem's fastest layout of the list. Where none fits, they are tried in less memory, and then the rule."""
    everyone, choices = np.arange(count), Choices(problems, count)
    choices.offer(shortlist, everyone)
    if len(left := choices.without_layout()):
        if more_scouts:
            shortlist = shortlist + _scouted(problems, left, SCOUTS)
        choices.offer(shortlist + [layout._replace(recompute=FULL, sharding=FULL) for layout in shortlist], left)
    if len(left := choices.without_layout()):
        choices.layouts[:, left] = np.broadcast_arrays(*_by_rule(pick(problems, left)), left)[:-1]
    return choices


def _by_rule(problems: Problem) -> Layout:
    job, given, cluster, gpus, memory = problems
    blank = Layout(*(unless_stated(stated, np.nan) for stated in given))
    blank = blank._replace(crossing=unless_stated(given.crossing, 0))
    return by_rule(job, blank, gpus, cluster.domain_gpus, memory, given.batch * job.sequence)


def _distinct(problems: Problem) -> tuple[np.ndarray, np.ndarray]:
    """The first position of each distinct problem, in order, and which of those each problem is."""
    columns = np.column_stack([leaf for leaf in leaves(problems) if np.ndim(leaf)])
    rows = columns.view(f"V{columns.shape[1] * columns.itemsize}").ravel()
    _, first, which = np.unique(rows, return_index=True, return_inverse=True)
    in_order = np.sort(first)
    return in_order, np.searchsorted(in_order, first[which])


def _packed(leaf: Any, shape: tuple[int, ...]) -> Any:
    """A number as it is, and an array as bytes, so that a problem can be a key."""
    return np.broadcast_to(leaf, shape).astype(float).tobytes() if np.ndim(leaf) else _plain(leaf)


def _plain(leaf: Any) -> Any:
    return leaf.item() if isinstance(leaf, np.ndarray | np.generic) else leaf
