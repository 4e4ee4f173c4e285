"""The fastest layout that fits, found by branch and bound. It is the one that trying every layout would find.

Each stage puts a floor under the step, and passes on only what could still beat the best so far:
1. a grid and a microbatch, by the time of its layers;
2. those with experts, recomputation, sharding and a crossing axis, by all but the interleave;
3. those with each interleave, in full.
"""

from typing import NamedTuple

import numpy as np

from clusterbook.layouts.options import (
    AUTO,
    Grids,
    Options,
    can_interleave,
    fewest_gpus,
    grids,
    options,
    room_for_chunks,
)
from clusterbook.models.quantities import Bytes, Count, Number, Seconds
from clusterbook.models.training.cluster import Cluster, Spans
from clusterbook.models.training.kernels import head_time
from clusterbook.models.training.layout import CROSSING, Layout, Workload
from clusterbook.models.training.memory import peak_memory
from clusterbook.models.training.pipeline import least_filling, slowest_stage
from clusterbook.models.training.step import layer_parts, least_step, straggler_share, whole_step
from clusterbook.record import remembered

FIRST_BATCH, BATCH = 32, 512  # rows at a time: a few to find a good step, and then many to rule out the rest
ROUNDING = 1 - 1e-12  # a later layout must be faster by more than this, so that ties go to the first


class Problem(NamedTuple):
    job: Workload
    given: Layout  # AUTO wherever the search chooses. The batch is always stated, and `data` never
    cluster: Cluster
    gpus: Count
    memory: Bytes  # that a layout may use


class _Best(NamedTuple):
    step: Seconds
    layout: Layout | None


@remembered(4096)
def fastest_layout(problem: Problem) -> Layout:
    """The fastest layout that keeps what is given. If none fits, the fastest of those that need least memory.

    Every number is a scalar. More memory or bandwidth never gives a slower step, since the candidates stay the same.
    """
    rows, tried = _candidates(problem)
    layout = _search(problem, rows, tried).layout
    if layout is None:
        layout = _search(problem._replace(memory=_least_memory(problem, rows, tried)), rows, tried).layout
    assert layout is not None
    return layout


def _candidates(problem: Problem) -> tuple[Layout, Options]:
    """A row for each grid and microbatch, and the options for the rest."""
    job, given, cluster, gpus, _ = problem
    tried = options(job, given, cluster.holding(gpus).buildings)
    found = grids(given, tried, gpus, job.model.layers)
    found = found.where(found.gpus >= fewest_gpus(found.gpus.max(), given.batch))
    found, tried = _giving_effect(problem, found, tried)
    rows, sizes = np.nonzero(given.batch / found.data[:, None] % tried.microbatch == 0)
    return given._replace(**found.where(rows)._asdict(), microbatch=tried.microbatch[sizes], interleave=1.0), tried


def _giving_effect(problem: Problem, found: Grids, tried: Options) -> tuple[Grids, Options]:
    """Where it can be done, a stated interleave gets a pipeline, and a stated crossing axis reaches every building."""

    def if_any(wanted: np.ndarray) -> np.ndarray:
        return wanted | ~wanted.any()

    if problem.given.interleave > 1:
        found = found.where(if_any(found.pipeline > 1))
    if problem.given.crossing == AUTO:
        return found, tried
    axis = CROSSING[int(problem.given.crossing)]
    buildings = problem.cluster.holding(found.gpus).buildings
    if axis != "expert":
        return found.where(if_any(getattr(found, axis) >= buildings)), tried
    divides = (found.gpus / found.pipeline)[:, None] % tried.expert == 0
    reaches = divides & (tried.expert >= buildings.max())
    if not reaches.any():
        return found, tried
    return found.where(reaches.any(axis=1)), tried._replace(expert=tried.expert[reaches.any(axis=0)])


def _search(problem: Problem, rows: Layout, tried: Options) -> _Best:
    best = _Best(np.inf, None)
    floors = _floor_of_layers(problem, rows, tried)
    size = FIRST_BATCH
    while len(batch := _remove_lowest(floors, size, best.step)):
        size = BATCH
        best = _search_variants(problem, _variants(_take(rows, batch), tried), tried, best)
    return best


def _search_variants(problem: Problem, variants: Layout, tried: Options, best: _Best) -> _Best:
    job, _, cluster, _, memory = problem
    possible = _experts_divide(variants) & (peak_memory(job, _fewest_chunks(variants, tried)) <= memory)
    if not possible.any():
        return best
    most_chunks = np.minimum(tried.interleave[-1], room_for_chunks(job.model.layers, variants.pipeline))
    floors = np.where(possible, least_step(job, variants, cluster.holding(variants.gpus), most_chunks), np.inf)
    floors = np.broadcast_to(floors, _shape(variants)).flatten()
    size = FIRST_BATCH
    while len(batch := _remove_lowest(floors, size, best.step)):
        size = BATCH
        best = _search_interleaves(problem, _take(variants, batch), tried, best)
    return best


def _search_interleaves(problem: Problem, rows: Layout, tried: Options, best: _Best) -> _Best:
    job, _, cluster, _, memory = problem
    layouts = rows._replace(interleave=np.where(rows.pipeline > 1, tried.interleave[:, None], 1.0))
    possible = can_interleave(layouts.pipeline, layouts.interleave, job.model.layers)
    possible = possible & (peak_memory(job, layouts) <= memory)
    steps = np.where(possible, whole_step(job, layouts, cluster), np.inf)
    first = int(np.argmax(steps * ROUNDING <= steps.min()))
    if steps.flat[first] >= ROUNDING * best.step:
        return best
    return _Best(steps.flat[first], Layout(*map(float, _take(layouts, first))))


def _floor_of_layers(problem: Problem, rows: Layout, tried: Options) -> np.ndarray:
    """A floor under each row's step: its layers at their fastest, in a pipeline that sends nothing.

    A layer's time depends on few choices, so it is worked out for a small table and looked up.
    """
    job, _, cluster, _, _ = problem
    if len(rows.data) <= FIRST_BATCH:
        return np.zeros(len(rows.data))
    tensor, context, microbatch, expert = np.ix_(tried.tensor, tried.context, tried.microbatch, tried.expert)
    table = rows._replace(tensor=tensor, context=context, microbatch=microbatch, expert=expert)
    table = table._replace(recompute=tried.recompute[0], sharding=0)
    in_one_building = Spans(1, 1, 1, 1, 1)
    layer = np.min(sum(layer_parts(job, table, cluster, in_one_building).values()), axis=-1)
    head = head_time(job, table, cluster.gpu)[..., 0]
    place = (
        np.searchsorted(tried.tensor, rows.tensor),
        np.searchsorted(tried.context, rows.context),
        np.searchsorted(tried.microbatch, rows.microbatch),
    )

    layers = job.model.layers / rows.pipeline
    stage = slowest_stage(layers, layer[place], head[place])
    working = rows.microbatches * stage * (1 + straggler_share(rows.gpus, cluster.jitter))
    return working + least_filling(rows, layers, layer[place], tried.interleave[-1])


def _least_memory(problem: Problem, rows: Layout, tried: Options) -> Bytes:
    variants = _fewest_chunks(_variants(rows, tried._replace(crossing=tried.crossing[:1])), tried)
    return np.where(_experts_divide(variants), peak_memory(problem.job, variants), np.inf).min()


def _variants(rows: Layout, tried: Options) -> Layout:
    """The rows along the last axis, and an axis for each choice but the interleave."""
    recompute, sharding, crossing, expert, _ = np.ix_(
        tried.recompute, tried.sharding, tried.crossing, tried.expert, np.zeros(1)
    )
    return rows._replace(recompute=recompute, sharding=sharding, crossing=crossing, expert=expert)


def _fewest_chunks(layouts: Layout, tried: Options) -> Layout:
    """The same layouts with the interleave that needs least memory: none, unless one is stated."""
    return layouts._replace(interleave=np.where(layouts.pipeline > 1, tried.interleave[0], 1.0))


def _experts_divide(layouts: Layout) -> Number:
    return layouts.stage_gpus % layouts.expert == 0


def _remove_lowest(floors: np.ndarray, size: int, to_beat: Seconds) -> np.ndarray:
    """The positions of about `size` of the lowest floors under a step, rising. Those floors become infinite."""
    positions = np.flatnonzero(floors < ROUNDING * to_beat)
    if len(positions) > size:
        positions = positions[floors[positions] <= np.partition(floors[positions], size)[size]]
    positions = positions[np.argsort(floors[positions], kind="stable")]
    floors[positions] = np.inf
    return positions


def _shape(layouts: Layout) -> tuple[int, ...]:
    return np.broadcast(*layouts).shape


def _take(layouts: Layout, positions: np.ndarray | int) -> Layout:
    """The layouts at these positions, counted through all the axes."""
    place = np.unravel_index(positions, _shape(layouts))

    def along(column: np.ndarray) -> Number:
        axes = zip(place[len(place) - column.ndim :], column.shape, strict=True)
        return column[tuple(at % length for at, length in axes)]

    return Layout(*(along(column) if np.ndim(column) else np.full(np.shape(positions), column) for column in layouts))
