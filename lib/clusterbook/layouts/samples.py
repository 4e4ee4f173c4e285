"""Layouts for samples of uncertain inputs, which are too many for a search each.

A team picks its layout before it learns how fast things are. So a job of a fixed shape, in one building, keeps the
layout of the stated inputs wherever that fits. Any other sample has a short search, among the values that some
pilots chose.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np

from clusterbook.layouts.floors import MEMORY_MODELS, TIME_MODELS, are_ours
from clusterbook.layouts.many import as_bytes, best_layouts, flattened, is_stated, packed, searched, shaped, unpacked
from clusterbook.layouts.options import Problem
from clusterbook.layouts.search import Search
from clusterbook.layouts.trees import arrays_in, pick
from clusterbook.models.training.layout import Layout
from clusterbook.models.training.memory import peak_memory
from clusterbook.record import remembered

PILOTS = 33  # the stated inputs, and then fixed draws from their ranges
TOGETHER = 4096  # samples in one short search
MOST_KNOWN = 20_000  # samples whose layouts are kept for the next question

_length: ContextVar[int | None] = ContextVar("length", default=None)


@contextmanager
def sampling(length: int | None) -> Iterator[None]:
    """Within this, an array of problems of this length is `PILOTS` pilots and then samples."""
    token = _length.set(length)
    try:
        yield
    finally:
        _length.reset(token)


def layouts_for(problem: Problem) -> Layout:
    """`best_layouts`, unless the problems are samples."""
    if _length.get() is None or is_stated(problem.given):
        return best_layouts(problem)
    problems, shape = flattened(problem)
    if shape != (_length.get(),):
        return best_layouts(problem)
    return shaped(_of_samples(problems, *shape), shape)


def _of_samples(problems: Problem, count: int) -> np.ndarray:
    if not _has_fixed_shape(problems):
        return _from_pilots(problems, np.arange(count))
    held = searched(pick(problems, slice(1)))
    overflows = np.broadcast_to(peak_memory(problems.job, Layout(*held)) > problems.memory, count)
    layouts = np.repeat(held, count, axis=1)
    if overflows.any():
        layouts[:, overflows] = _from_pilots(problems, np.flatnonzero(overflows))
    return layouts


def _has_fixed_shape(problems: Problem) -> bool:
    job, given, cluster, gpus, *_ = problems
    shape = (job.model, job.sequence, given, gpus, cluster.domain_gpus)
    return not list(arrays_in(shape)) and bool(np.all(gpus <= cluster.building_gpus))


def _from_pilots(problems: Problem, positions: np.ndarray) -> np.ndarray:
    pilots, samples = pick(problems, slice(PILOTS)), pick(problems, positions)
    like, known = _piloted(packed(pilots))
    if len(known) > MOST_KNOWN:
        known.clear()
    rows = np.broadcast_to(as_bytes(samples), len(positions)).tolist()
    new = list({row: place for place, row in enumerate(rows) if row not in known}.values())
    size = TOGETHER if are_ours(TIME_MODELS + MEMORY_MODELS) else TOGETHER // 128
    for start in range(0, len(new), size):
        group = new[start : start + size]
        layouts = _short_search(pick(samples, np.array(group)), len(group), like)
        known.update(zip([rows[place] for place in group], layouts.T, strict=True))
    return np.transpose([known[row] for row in rows])


@remembered(8)
def _piloted(pilots: Problem) -> tuple[Layout, dict[bytes, np.ndarray]]:
    """The pilots' layouts, and a place for those of their latest samples, of which several questions may be asked."""
    found = Layout(*searched(unpacked(pilots)))
    # The samples with the smallest batches split a layer further than any pilot does.
    tensor, context = (np.append(degrees, 2 * degrees.max()) for degrees in (found.tensor, found.context))
    return found._replace(tensor=tensor, context=context), {}


def _short_search(problems: Problem, count: int, like: Layout) -> np.ndarray:
    """A sample that none of the pilots' values suit has a whole search."""
    layouts = Search(problems, count, like).best()
    if len(unsuited := np.flatnonzero(np.isnan(layouts[0]))):
        layouts[:, unsuited] = searched(pick(problems, unsuited))
    return layouts
