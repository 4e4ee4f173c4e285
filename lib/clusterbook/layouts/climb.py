"""Improving the layouts of many problems at once: each takes a layout that is offered to it, if that is faster."""

from typing import Any

import numpy as np

from clusterbook.layouts.options import AUTO, MOST, gcd, replicas, room_for_chunks
from clusterbook.layouts.search import Problem
from clusterbook.layouts.trees import pick
from clusterbook.models.quantities import Number, Seconds
from clusterbook.models.training.layout import CROSSING, FULL, Layout
from clusterbook.models.training.memory import peak_memory
from clusterbook.models.training.step import whole_step

CHUNK = 1024  # problems at a time, so that the arrays stay in the processor's cache
ROUNDS = 4
WORTH_GOING_ON = 0.995  # a problem climbs again if its step fell below this share of what it was


class Choices:
    """The best layout so far of each problem in a flat array, as a row for each field, and its step."""

    def __init__(self, problems: Problem, count: int) -> None:
        self.problems = problems
        self.layouts = np.ones((len(Layout._fields), count))
        self.steps = np.full(count, np.inf)

    def without_layout(self) -> np.ndarray:
        return np.flatnonzero(self.steps == np.inf)

    def offer(self, shortlist: list[Layout], takers: np.ndarray) -> None:
        """Offer the same layouts to each of these problems."""
        listed = Layout(*np.transpose(list(dict.fromkeys(shortlist)))[..., None])
        for chunk in _chunks(takers):
            self._take_fastest(chunk, listed)

    def climb(self) -> None:
        """Offer each problem the neighbours of its own layout, while that helps."""
        climbers = np.flatnonzero(self.steps < np.inf)
        for _ in range(ROUNDS):
            before = self.steps[climbers]
            for chunk in _chunks(climbers):
                self._take_fastest(chunk, _neighbours(Layout(*self.layouts[:, chunk]), self.problems.given))
            climbers = climbers[self.steps[climbers] < WORTH_GOING_ON * before]

    def _take_fastest(self, chunk: np.ndarray, offered: Layout) -> None:
        layouts, steps = _adapted(pick(self.problems, chunk), offered, len(chunk))
        fastest, columns = steps.argmin(axis=0), np.arange(len(chunk))
        better = steps[fastest, columns] < self.steps[chunk]
        self.steps[chunk[better]] = steps[fastest, columns][better]
        self.layouts[:, chunk[better]] = np.array([field[fastest, columns] for field in layouts])[:, better]


def _chunks(positions: np.ndarray) -> list[np.ndarray]:
    return [positions[start : start + CHUNK] for start in range(0, len(positions), CHUNK)]


def _neighbours(now: Layout, given: Layout) -> Layout:
    """A row for each small change to the layouts. A stated crossing axis never shrinks."""

    def half(size: Number) -> Number:
        return np.ceil(size / 2)

    def with_stages(pipeline: Number, **changes: Number) -> Layout:
        return now._replace(pipeline=np.maximum(pipeline, 1), interleave=MOST["interleave"], **changes)

    changed = [
        with_stages(now.pipeline),
        with_stages(now.pipeline + 1),
        with_stages(now.pipeline - 1),
        with_stages(now.pipeline * 2),
        with_stages(half(now.pipeline)),
        with_stages(now.pipeline * 2, tensor=half(now.tensor)),
        with_stages(half(now.pipeline), tensor=now.tensor * 2),
        now._replace(tensor=now.tensor * 2, microbatch=np.minimum(now.microbatch * 2, MOST["microbatch"])),
        now._replace(tensor=half(now.tensor), microbatch=half(now.microbatch)),
        now._replace(tensor=now.tensor * 2),
        now._replace(microbatch=np.minimum(now.microbatch * 2, MOST["microbatch"])),
        now._replace(expert=now.expert * 2),
        now._replace(expert=half(now.expert)),
        now._replace(tensor=now.tensor * 2, recompute=np.where(now.recompute == FULL, 0, now.recompute)),
    ]
    listed = Layout(*(np.array(np.broadcast_arrays(now.data, *field)[1:]) for field in zip(*changed, strict=True)))
    if given.crossing in (AUTO, 0):
        return listed
    axis = CROSSING[int(given.crossing)]
    return listed._replace(**{axis: np.maximum(getattr(listed, axis), getattr(now, axis))})


def _adapted(problems: Problem, listed: Layout, count: int) -> tuple[Layout, Seconds]:
    """Each listed layout (a row) as each problem (a column) can run it, and its step; infinite where it cannot."""
    job, given, cluster, gpus, memory = problems
    model = job.model
    layouts = Layout(*(unless_stated(stated, other) for stated, other in zip(given, listed, strict=True)))
    smallest = layouts._replace(expert=unless_stated(given.expert, 1), microbatch=unless_stated(given.microbatch, 1))
    data = replicas(smallest, gpus)
    possible = (data > 0) & (model.heads % layouts.tensor == 0) & (layouts.pipeline <= model.layers)
    layouts = layouts._replace(data=np.maximum(data, 1))

    most_chunks = np.where(layouts.pipeline > 1, np.maximum(room_for_chunks(model.layers, layouts.pipeline), 1), 1)
    layouts = layouts._replace(
        expert=gcd(gcd(layouts.expert, np.maximum(model.experts, 1)), layouts.stage_gpus),
        microbatch=gcd(layouts.microbatch, layouts.batch / layouts.data),
        interleave=np.minimum(layouts.interleave, most_chunks),
    )
    possible = possible & (given.interleave <= layouts.interleave) & (peak_memory(job, layouts) <= memory)
    steps = np.where(possible, whole_step(job, layouts, cluster), np.inf)
    shape = (len(listed.tensor), count)
    return Layout(*(np.broadcast_to(field, shape) for field in layouts)), np.broadcast_to(steps, shape)


def unless_stated(stated: Any, other: Any) -> Any:
    """A stated choice, or the other where it is `AUTO`."""
    return np.where(stated == AUTO, other, stated)
