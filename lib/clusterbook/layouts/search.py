"""The best layout that fits, for many problems at once, by branch and bound. Trying every layout gives the same.

A layout is chosen in stages. Each stage makes some choices in every way, and puts a floor under the cost of all that
can follow. What cannot beat its problem's best so far is dropped. The lowest floors go on first, in ever wider rounds.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from clusterbook.layouts import floors
from clusterbook.layouts.floors import LAST_RESORT, MEMORY_MODELS, TIME_MODELS, are_ours, cost, least_cost
from clusterbook.layouts.options import Problem, fewest_gpus, options, replicas
from clusterbook.layouts.rules import can_interleave, handicap
from clusterbook.layouts.trees import joined, map_leaves, pick
from clusterbook.models.quantities import Bytes, Number
from clusterbook.models.training.layout import FULL, Layout
from clusterbook.models.training.memory import peak_memory
from clusterbook.models.training.step import whole_step

SLACKS = (0.02, 0.02, 0.02, 0.0)  # over the lowest floor, of the rows that enter each stage in the first round
CHEAP = (80, 128, 160, 16)  # rows that each stage takes in hardly more time than it takes one
BLOCK = 2**16  # layouts that a stage tries together, so that its arrays stay in the processor's cache


class Rows(NamedTuple):
    """Partly chosen layouts. A choice that is still open has the value that needs least memory."""

    owner: np.ndarray  # which problem each is for
    split: np.ndarray  # its place in the tables of the times of a layer and of the head
    layout: Layout
    floor: np.ndarray  # under the cost of every layout that it can become


Stage = Callable[[Rows], Rows]


class Search:
    """A flat array of problems. With `like`, only the values that those layouts have are tried: it is not exact."""

    def __init__(self, problems: Problem, count: int, like: Layout | None = None) -> None:
        self.problems, self.count = problems, count
        self.choices = options(problems, count, like)
        self.most_chunks = self.choices["interleave"].values[-1]
        self.costs = np.full(count, np.inf)  # to beat

    def best(self, ceiling: float = LAST_RESORT) -> np.ndarray:
        """A row for each field of the layouts. A problem's column is NaN if nothing that fits costs under `ceiling`."""
        self.costs = np.full(self.count, ceiling)
        stages = self._stages()
        first = self._splits()
        best = nothing = pick(first, slice(0))
        waiting, slacks = [first, nothing, nothing, nothing], np.array(SLACKS)
        while any(len(rows.owner) for rows in waiting):
            arriving = nothing
            for place, stage in enumerate(stages):
                going, waiting[place] = self._lowest(joined([waiting[place], arriving]), slacks[place], CHEAP[place])
                arriving = stage(going)
            best = _cheapest_of_each(joined([best, arriving]), self.count)
            self.costs[best.owner] = np.nextafter(best.floor, np.inf)  # so that a tie still arrives
            slacks = 2 * slacks + 0.005
        layouts = np.full((len(Layout._fields), self.count), np.nan)
        layouts[:, best.owner] = best.layout
        return layouts

    def least_memory(self) -> Bytes:
        """The least that any layout of each problem needs. It is infinite for a problem that has no layout at all."""
        unlimited = Search(self.problems._replace(memory=np.inf), self.count)
        pipelines, experts, *_ = unlimited._stages()
        rows = experts(pipelines(unlimited._splits()))
        layout, allowed = self._each(rows.layout, rows.owner, "sharding")
        needed = np.where(allowed, peak_memory(pick(self.problems.job, rows.owner), layout), np.inf)
        return _least_of_each(needed.min(axis=0), rows.owner, self.count)

    def _stages(self) -> list[Stage]:
        """Those that follow `_splits`."""
        ways = {name: len(choice.values) for name, choice in self.choices.items()}
        return [
            partial(_in_blocks, self._pipelines, ways["pipeline"]),
            partial(_in_blocks, self._experts, ways["expert"]),
            partial(_in_blocks, self._shardings, 2 * ways["sharding"] * ways["crossing"]),
            partial(_in_blocks, self._interleaves, ways["interleave"]),
        ]

    def _splits(self) -> Rows:
        """How a layer is split and run. Its time depends on little else, so later stages look it up."""
        problem, everyone = self.problems, np.arange(self.count)
        names = ("tensor", "context", "microbatch", "recompute")
        layout, allowed = self._each(problem.given, everyone, *names)
        layer, head = floors.layer_and_head(problem, self._each(problem.given, everyone, "expert", *names)[0])
        table = (*allowed.shape[:-1], max(layer.shape[-1], head.shape[-1]))  # one column, if all problems agree
        experts = self.choices["expert"].values
        self.layer_by_expert = np.broadcast_to(layer, (len(experts), *table)).reshape(len(experts), -1)
        self.layer, self.head = self.layer_by_expert.min(axis=0), np.broadcast_to(head, (1, *table)).ravel()
        split = np.arange(len(self.head)).reshape(table)

        rounds = layout.batch / layout.microbatch * layout.tensor * layout.context / problem.gpus
        floor = floors.perfectly_shared(problem, rounds, self.layer[split], self.head[split])
        layout = layout._replace(expert=experts[-1], sharding=self.choices["sharding"].values[-1], crossing=0.0)
        return self._kept(everyone, split, layout, floor, allowed & (layout.tensor * layout.context <= problem.gpus))

    def _pipelines(self, rows: Rows) -> Rows:
        """The stages, and with them the replicas. A quick floor rules out most, and a better one sorts the rest."""
        problem = pick(self.problems, rows.owner)
        layout, allowed = self._each(rows.layout, rows.owner, "pipeline")
        layout = layout._replace(data=replicas(problem, layout))
        microbatches = layout.batch / layout.microbatch / np.maximum(layout.data, 1)
        layer, head = self.layer[rows.split], self.head[rows.split]
        floor = floors.perfectly_shared(problem, microbatches / layout.pipeline, layer, head)
        floor = np.where(layout.gpus < fewest_gpus(problem), LAST_RESORT, floor)
        is_shared = (layout.data > 0) & (microbatches == np.floor(microbatches))
        owner, split, layout, _ = self._kept(rows.owner, rows.split, layout, floor, allowed & is_shared)

        problem = pick(self.problems, owner)
        layout = layout._replace(interleave=np.where(layout.pipeline > 1, np.maximum(layout.interleave, 1), 1.0))
        least = floors.without_traffic(problem, layout, self.layer[split], self.head[split], self.most_chunks)
        possible = can_interleave(layout.pipeline, layout.interleave, problem.job.model.layers)
        return self._kept(owner, split, layout, least_cost(problem, layout, least), possible)

    def _experts(self, rows: Rows) -> Rows:
        if len(self.choices["expert"].values) == 1:
            return rows
        problem = pick(self.problems, rows.owner)
        layout, allowed = self._each(rows.layout, rows.owner, "expert")
        layer, head = self.layer_by_expert[:, rows.split], self.head[rows.split]
        floor = least_cost(problem, layout, floors.without_traffic(problem, layout, layer, head, self.most_chunks))
        return self._kept(rows.owner, rows.split, layout, floor, allowed & (layout.stage_gpus % layout.expert == 0))

    def _shardings(self, rows: Rows) -> Rows:
        """Sharding, and the axis that crosses buildings."""
        problem = pick(self.problems, rows.owner)
        layout, allowed = self._each(rows.layout, rows.owner, "sharding", "crossing")
        if len(self.choices["sharding"].values) > 1 and are_ours(TIME_MODELS + MEMORY_MODELS):
            # In a pipeline, full sharding saves only the 32-bit copy of narrower gradients.
            allowed = allowed & ((layout.sharding != FULL) | (layout.pipeline == 1) | (problem.job.gradient_bytes < 4))
        floor = least_cost(problem, layout, floors.at_best_interleave(problem, layout, self.most_chunks))
        return self._kept(rows.owner, rows.split, layout, floor, allowed & (layout.stage_gpus % layout.expert == 0))

    def _interleaves(self, rows: Rows) -> Rows:
        """The last choice, after which the floor is the cost itself."""
        problem = pick(self.problems, rows.owner)
        layout, allowed = self._each(rows.layout, rows.owner, "interleave")
        allowed = allowed & ((layout.pipeline > 1) | (allowed.cumsum(axis=0) == 1))  # a single stage is tried once
        layout = layout._replace(interleave=np.where(layout.pipeline > 1, layout.interleave, 1.0))
        possible = allowed & can_interleave(layout.pipeline, layout.interleave, problem.job.model.layers)
        least = rows.floor % LAST_RESORT / handicap(problem.job, rows.layout)
        owner, split, layout, _ = self._kept(rows.owner, rows.split, layout, cost(problem, layout, least), possible)
        if not len(owner):
            return pick(rows, slice(0))

        job, _, cluster, _, memory, _ = problem = pick(self.problems, owner)
        costs = cost(problem, layout, whole_step(job, layout, cluster))
        return self._kept(owner, split, layout, costs, peak_memory(job, layout) <= memory)

    def _each(self, layout: Layout, owner: np.ndarray, *names: str) -> tuple[Layout, np.ndarray]:
        """The layouts with a new leading axis for each of these choices, and which of the combinations are allowed."""
        allowed = np.ones(len(owner), bool)
        for depth, name in enumerate(reversed(names)):
            values, by_problem = self.choices[name]
            axis = (len(values), *[1] * depth)
            layout = layout._replace(**{name: values.reshape(*axis, 1)})
            allowed = allowed & by_problem[:, owner].reshape(*axis, len(owner))
        return layout, allowed

    def _kept(self, owner: np.ndarray, split: np.ndarray, layout: Layout, floor: Number, possible: Number) -> Rows:
        """A row for each entry of a table that is possible, and could beat its problem's best."""
        can_win = possible & (floor < self.costs[owner])
        place = np.nonzero(can_win)

        def entries(column: Any) -> np.ndarray:
            if np.shape(column) == owner.shape:  # the commonest, and much quicker so
                return column[place[-1]]
            return np.broadcast_to(column, can_win.shape)[place]

        return map_leaves(entries, Rows(owner, split, layout, floor))

    def _lowest(self, rows: Rows, slack: float, at_least: int) -> tuple[Rows, Rows]:
        """Of the rows that can still win: those whose floor is near the lowest of their problem, and the others."""
        hopeful = np.flatnonzero(rows.floor < self.costs[rows.owner])
        floor, owner = rows.floor[hopeful], rows.owner[hopeful]
        excess = floor - _least_of_each(floor, owner, self.count)[owner] * (1 + slack)
        allowed = max(np.partition(excess, at_least)[at_least], 0) if len(hopeful) > at_least else np.inf
        return pick(rows, hopeful[excess <= allowed]), pick(rows, hopeful[excess > allowed])


def _in_blocks(stage: Stage, ways: int, rows: Rows) -> Rows:
    size = BLOCK // ways + 1
    return joined([stage(pick(rows, slice(at, at + size))) for at in range(0, len(rows.owner), size)] or [rows])


def _least_of_each(values: np.ndarray, owner: np.ndarray, count: int) -> np.ndarray:
    least = np.full(count, np.inf)
    np.minimum.at(least, owner, values)
    return least


def _cheapest_of_each(rows: Rows, count: int) -> Rows:
    """A tie goes to the smallest sizes, so that it does not matter which was found first."""
    tied = np.flatnonzero(rows.floor == _least_of_each(rows.floor, rows.owner, count)[rows.owner])
    in_order = tied[np.lexsort([sizes[tied] for sizes in reversed(rows.layout)])]
    return pick(rows, in_order[np.unique(rows.owner[in_order], return_index=True)[1]])
