"""What a layout costs, and floors under the cost of one that is only partly chosen.

The floors hold for our formulas. Where a reader has replaced one that they rest on, they rule nothing out.
"""

from collections.abc import Sequence

import numpy as np

from clusterbook.layouts.options import Problem, fewest_gpus, unmet_wishes
from clusterbook.layouts.rules import handicap, room_for_chunks
from clusterbook.models.quantities import Count, Number, Seconds
from clusterbook.models.training.cluster import Spans, spans
from clusterbook.models.training.kernels import head_time, optimizer_time
from clusterbook.models.training.layout import Layout
from clusterbook.models.training.memory import peak_memory
from clusterbook.models.training.pipeline import chunks_to_fill, head_share, sending_time, slowest_stage
from clusterbook.models.training.step import exposed_buckets, layer_parts, straggler_share
from clusterbook.models.training.traffic import gradient_bucket
from clusterbook.record import FORMULAS, replaced

LAST_RESORT = 1e9  # s that are added to a layout's cost for each wish that it leaves unmet
REFUSED = 4  # wishes that a layout which would not launch counts for: more than there are
UNDER = 1 - 1e-9  # keeps a floor under its step in spite of rounding
MEMORY_MODELS = ("training.layout", "training.memory")
TIME_MODELS = (
    *("training.layout", "training.kernels", "training.traffic", "training.pipeline", "training.step"),
    *("training.cluster", "fabric.collectives"),
)
AS_IN_THE_STEP = {"product_flops", "straggler_share"}  # the floors assume nothing of these, and call them as it does


def cost(problem: Problem, layout: Layout, step: Seconds) -> Number:
    """What the search minimises: the step with its handicap, among layouts that launch and meet the most wishes."""
    unmet = unmet_wishes(problem, layout) + REFUSED * np.logical_not(problem.launches(problem.job, layout))
    return step * handicap(problem.job, layout) + LAST_RESORT * unmet


def are_ours(models: Sequence[str]) -> bool:
    """Whether the answer under way has replaced nothing in these modules that a floor rests on."""
    return not any(FORMULAS[name].__module__.endswith(tuple(models)) for name in set(replaced()) - AS_IN_THE_STEP)


def least_cost(problem: Problem, layout: Layout, least: Seconds) -> Number:
    """A floor under the cost, from one under the step. It is infinite if no choice that is left can save the memory."""
    floor = UNDER * least * handicap(problem.job, layout) + LAST_RESORT * unmet_wishes(problem, layout)
    if not are_ours(MEMORY_MODELS):
        return floor
    return np.where(peak_memory(problem.job, layout) <= problem.memory, floor, np.inf)


def layer_and_head(problem: Problem, layout: Layout) -> tuple[Seconds, Seconds]:
    """One microbatch in one layer and in the head, at their fastest: unsharded, and in one building."""
    if not are_ours(TIME_MODELS):
        return np.zeros(1), np.zeros(1)
    job, cluster = problem.job, problem.cluster
    layout = layout._replace(pipeline=2.0, data=1.0, interleave=1.0, sharding=0.0, crossing=0.0, batch=1e12)
    return sum(layer_parts(job, layout, cluster, Spans(1, 1, 1, 1, 1)).values()), head_time(job, layout, cluster.gpu)


def perfectly_shared(problem: Problem, rounds: Number, layer: Seconds, head: Seconds) -> Seconds:
    """So many microbatches for each stage, with no bubble, but no less than one takes to pass through all layers."""
    if "straggler_share" in replaced():  # it may not grow with the GPUs
        return 0 * rounds
    layers = problem.job.model.layers * layer
    lagging = 1 + straggler_share(fewest_gpus(problem), problem.cluster.jitter)
    return UNDER * np.maximum(rounds * ((layers + head) * lagging), layers)


def without_traffic(problem: Problem, layout: Layout, layer: Seconds, head: Seconds, most_chunks: Count) -> Seconds:
    """The layers in a pipeline that sends nothing, and whose replicas sum nothing."""
    if not are_ours(TIME_MODELS):
        return 0.0
    job, layers = problem.job, problem.job.model.layers / layout.pipeline
    lagging = 1 + straggler_share(layout.gpus, problem.cluster.jitter)
    working = layout.microbatches * slowest_stage(layers, layer, head * head_share(layout, job.schedule)) * lagging
    return working + least_filling(layout, layers, layer, _chunks(problem, layout, most_chunks), job.schedule)


def at_best_interleave(problem: Problem, layout: Layout, most_chunks: Count) -> Seconds:
    """The whole step, with each part at the best that any interleave could make it.

    It has the sends of one chunk a stage, and the bubble and the gradients' overlap of the most.
    """
    if not are_ours(TIME_MODELS):
        return 0.0
    job, cluster = problem.job, problem.cluster.holding(layout.gpus)
    span = spans(layout, cluster.buildings)
    layer, head = sum(layer_parts(job, layout, cluster, span).values()), head_time(job, layout, cluster.gpu)
    stage = slowest_stage(job.model.layers / layout.pipeline, layer, head * head_share(layout, job.schedule))
    sending = sending_time(job, layout, cluster, span, stage)

    buckets = np.where(layout.pipeline > 1, _chunks(problem, layout, most_chunks), job.model.layers)
    bucket = gradient_bucket(job, layout, cluster, span, buckets=1) / buckets
    gradients = exposed_buckets(layout, cluster, bucket, buckets, stage + sending / layout.microbatches)
    fixed = optimizer_time(job, layout, cluster.gpu) + cluster.step_overhead
    return without_traffic(problem, layout, layer, head, most_chunks) + sending + gradients + fixed


def least_filling(layout: Layout, layers: Count, layer: Seconds, most_chunks: Count, schedule: str) -> Seconds:
    """A floor under `filling_time` for every interleave up to `most_chunks`."""
    smallest_chunk = np.minimum(np.ceil(layers / most_chunks), layers)
    busy_stages = np.minimum(layout.microbatches, layout.pipeline)
    if_few = (layout.pipeline - busy_stages) * layers + (busy_stages - 1) * smallest_chunk
    return np.where(busy_stages < layout.pipeline, if_few, chunks_to_fill(layout, schedule) * smallest_chunk) * layer


def _chunks(problem: Problem, layout: Layout, most: Count) -> Count:
    """The most chunks for each stage with which the layout launches."""
    most = np.minimum(most, room_for_chunks(problem.job.model.layers, layout.pipeline))
    return np.where(layout.microbatches % layout.pipeline == 0, most, layout.interleave)
