"""The best layouts of an array of problems of any shape. Each is what that problem would get alone."""

from typing import Any

import numpy as np

from clusterbook.errors import InputError
from clusterbook.layouts.floors import MEMORY_MODELS, TIME_MODELS, are_ours
from clusterbook.layouts.options import AUTO, Problem
from clusterbook.layouts.search import Search
from clusterbook.layouts.trees import arrays_in, is_array, map_leaves, pick
from clusterbook.models.training.layout import Layout
from clusterbook.record import remembered

TOGETHER = 128  # problems in one search


def best_layouts(problem: Problem) -> Layout:
    """The fastest layout that keeps what is given, launches and fits. If none fits, one that needs least memory."""
    given = problem.given
    if is_stated(given):
        data = problem.gpus / (given.tensor * given.context * given.pipeline)
        return given._replace(data=data, interleave=np.where(given.pipeline > 1, given.interleave, 1.0)[()])
    problems, shape = flattened(problem)
    return shaped(searched(problems) if shape else _search(problems, 1), shape)


def is_stated(given: Layout) -> bool:
    return all(np.all(choice != AUTO) for choice in given._replace(data=1))


def flattened(problem: Problem) -> tuple[Problem, tuple[int, ...]]:
    """The problems in one row, in which a number that they all share is no array, and the shape that they had."""
    shape = np.broadcast_shapes(*(array.shape for array in arrays_in(problem)))

    def flat(leaf: Any) -> Any:
        if not isinstance(leaf, np.ndarray | np.generic):
            return leaf
        is_shared = leaf.size == 1 or np.all(leaf == leaf.flat[0])
        return leaf.flat[0].item() if is_shared else np.broadcast_to(leaf, shape).astype(float).ravel()

    return map_leaves(flat, problem), shape


def shaped(layouts: np.ndarray, shape: tuple[int, ...]) -> Layout:
    """From a row for each field. A single column serves all the problems."""
    if layouts.shape[1] == 1:
        return Layout(*(np.full(shape, field) if shape else field for field in layouts[:, 0].tolist()))
    return Layout(*(field.reshape(shape) for field in layouts))


def searched(problems: Problem) -> np.ndarray:
    """A row for each field of the layouts, and a column for each of a flat array of problems."""
    first, which = _distinct(problems)
    size = TOGETHER if are_ours(TIME_MODELS + MEMORY_MODELS) else 1  # with no floors, one problem fills the arrays
    groups = [first[start : start + size] for start in range(0, len(first), size)]
    found = [_search(packed(flattened(pick(problems, group))[0]), len(group)) for group in groups]
    return np.hstack(found)[:, which]


@remembered(1024)
def _search(key: Problem, count: int) -> np.ndarray:
    """Most problems have a layout that fits and meets every wish. The others are searched again for less."""
    problems = unpacked(key)
    layouts = Search(problems, count).best()
    if len(left := np.flatnonzero(np.isnan(layouts[0]))):
        rest = pick(problems, left)
        least = Search(rest, len(left)).least_memory()
        if np.isinf(least).any():
            raise InputError(
                "job.expert: no layout shares job.batch among whole groups of experts. Change one, or use auto."
            )
        rest = rest._replace(memory=np.maximum(rest.memory, least * (1 + 1e-12)))
        layouts[:, left] = Search(rest, len(left)).best(ceiling=np.inf)
    if np.isnan(layouts).any():
        raise InputError("no layout has a step of finite length. Check the speeds, and any formula that you replaced.")
    return layouts


def as_bytes(problems: Problem) -> np.ndarray:
    """For each of a flat array of problems, the numbers in which they differ."""
    columns = np.column_stack(list(arrays_in(problems)) or [np.zeros(1)])
    return columns.view(f"V{columns.shape[1] * columns.itemsize}").ravel()


def packed(problems: Problem) -> Problem:
    """With bytes for arrays, so that the problems can be a key."""
    return map_leaves(lambda leaf: leaf.tobytes() if is_array(leaf) else leaf, problems)


def unpacked(key: Problem) -> Problem:
    return map_leaves(lambda leaf: np.frombuffer(leaf) if isinstance(leaf, bytes) else leaf, key)


def _distinct(problems: Problem) -> tuple[np.ndarray, np.ndarray]:
    """The first position of each distinct problem, in order, and which of those each problem is."""
    _, first, which = np.unique(as_bytes(problems), return_index=True, return_inverse=True)
    in_order = np.sort(first)
    return in_order, np.searchsorted(in_order, first[which])
