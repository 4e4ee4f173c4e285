"""Two plain ways to choose a layout: a rule of thumb, and the list of all that are valid."""

from functools import reduce

import numpy as np
import pandas as pd

from clusterbook.errors import InputError
from clusterbook.layouts.options import (
    FREE,
    MOST,
    SERVER,
    can_interleave,
    gcd,
    grids,
    options,
    replicas_together,
    room_for_chunks,
)
from clusterbook.models.quantities import Bytes, Count, Number
from clusterbook.models.training.layout import FULL, OPTIMIZER_BYTES, Layout, Workload, layer_activations, state_memory
from clusterbook.models.training.memory import peak_memory


def by_rule(
    job: Workload, given: Layout, gpus: Count, domain_gpus: Count, memory: Bytes, batch_tokens: Count
) -> Layout:
    """Fill in what is NaN with no search. The step may be twice that of the fastest layout.

    Tensor (up to 8), then context parallelism grow until one sequence's activations take half the memory. Experts
    spread over a domain. The pipeline deepens until unsharded state takes a third. The rest is data parallelism.
    """
    layout = _split_layers(job, given, gpus, domain_gpus, memory)
    layout = _split_stages(job, layout, gpus, memory)
    layout = _split_batch(job, given, layout, gpus, batch_tokens)
    return _make_room(job, layout, memory)


def _split_layers(job: Workload, given: Layout, gpus: Count, domain_gpus: Count, memory: Bytes) -> Layout:
    model = job.model
    stated_context, stated_pipeline = _given(given.context, 1), _given(given.pipeline, 1)
    ways = model.layers * job.sequence * layer_activations(job, 1, keeps_scores=False) / (memory / 2)
    widest = _power_of_two(ways / stated_context, SERVER, domain_gpus, gpus / (stated_context * stated_pipeline))
    tensor = _given(given.tensor, gcd(model.heads, widest))
    context = _power_of_two(ways / tensor, job.sequence / 1024, gpus / (tensor * stated_pipeline))
    expert = gcd(np.maximum(model.experts, 1), _power_of_two(domain_gpus, domain_gpus, gpus))
    return given._replace(tensor=tensor, context=_given(given.context, context), expert=_given(given.expert, expert))


def _split_stages(job: Workload, layout: Layout, gpus: Count, memory: Bytes) -> Layout:
    model = job.model
    weights = model.parameters(0) / layout.tensor + model.layers * model.expert_weights(model.experts) / layout.expert
    bytes_each = 2 + job.gradient_bytes + OPTIMIZER_BYTES * (layout.sharding == 0)
    deepest = (model.layers + 2) / _given(layout.interleave, 1)
    smallest_stage = layout.tensor * layout.context * replicas_together(layout)
    pipeline = _given(
        layout.pipeline, _power_of_two(bytes_each * weights / (memory / 3), deepest, gpus / smallest_stage)
    )
    interleave = _given(layout.interleave, np.clip(room_for_chunks(model.layers, pipeline), 1, 8))
    return layout._replace(pipeline=pipeline, interleave=np.where(pipeline > 1, interleave, 1))


def _split_batch(job: Workload, given: Layout, layout: Layout, gpus: Count, batch_tokens: Count) -> Layout:
    microbatch = _given(given.microbatch, 1)
    room = gpus // (layout.tensor * layout.context * layout.pipeline)
    turns = np.ceil(given.batch / microbatch / room)  # more replicas than this needs would gain nothing
    data = _given(np.ceil(given.batch / microbatch / turns), room)
    together = replicas_together(layout)
    may_idle = np.isnan(given.tensor + given.context + given.pipeline)
    data = np.where(may_idle & (data >= together), data // together * together, data)

    microbatches = np.maximum(np.ceil(batch_tokens / (job.sequence * data * microbatch)), layout.pipeline)
    batch = _given(given.batch, microbatches * data * microbatch)
    expert = gcd(layout.expert, layout.tensor * layout.context * data)
    return layout._replace(data=data, microbatch=microbatch, batch=batch, expert=expert)


def _make_room(job: Workload, given: Layout, memory: Bytes) -> Layout:
    """Shard everything, and then recompute more, only if memory requires it."""
    layout = given._replace(recompute=_given(given.recompute, 0), sharding=_given(given.sharding, 1))
    layout = layout._replace(sharding=_given(given.sharding, 1 + (state_memory(job, layout) > memory)))
    for recompute in range(1, FULL + 1):
        needed = np.where(peak_memory(job, layout) > memory, recompute, layout.recompute)
        layout = layout._replace(recompute=_given(given.recompute, needed))
    return layout


def _given(stated: Number, otherwise: Number) -> Number:
    return np.where(np.isnan(stated), otherwise, stated)


def _power_of_two(wanted: Number, *limits: Number) -> Count:
    """The least that reaches `wanted`, or the greatest within the limits."""
    reaching, within = np.ceil(np.log2(wanted)), np.floor(np.log2(reduce(np.minimum, limits)))
    return 2 ** np.maximum(np.minimum(reaching, within), 0)


def valid_layouts(job: Workload, gpus: float, fewest: float, batch: float, buildings: float) -> pd.DataFrame:
    """Every way to divide the batch exactly among at least `fewest` of the GPUs, or among the most that any can use.

    Recomputation and sharding are left out, since they change no other choice.
    """
    given = FREE._replace(batch=batch)
    tried = options(job, given, buildings)
    found = grids(given, tried, gpus, job.model.layers)
    table = pd.DataFrame(found.where(found.gpus >= min(fewest, found.gpus.max()))._asdict())

    table = _with_each(table, "microbatch", tried.microbatch)
    table = table[batch / table.data % table.microbatch == 0]
    table = _with_each(table, "expert", tried.expert)
    table = table[table.tensor * table.context * table.data % table.expert == 0]
    table = _with_each(table, "interleave", tried.interleave)
    table = table[can_interleave(table.pipeline, table.interleave, job.model.layers)]
    table = table[(table.pipeline > 1) | (table.interleave == 1)]
    table = _with_each(table, "crossing", tried.crossing)
    return table[(table.pipeline > 1) | (table.crossing == 0)].assign(batch=batch)


def _with_each(table: pd.DataFrame, name: str, values: np.ndarray) -> pd.DataFrame:
    if len(table) * len(values) > MOST["rows"]:
        raise InputError("there are too many layouts to search. State a job.batch with fewer divisors.")
    repeated = {column: np.repeat(table[column].to_numpy(), len(values)) for column in table}
    return pd.DataFrame(repeated | {name: np.tile(values, len(table))}, copy=False)
