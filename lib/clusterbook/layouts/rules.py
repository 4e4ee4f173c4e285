"""What Megatron-Core launches, and what else makes one layout preferable to another that is as fast.

The rules are those of Megatron-Core 0.20 (`core/pipeline_parallel/schedules.py`, `training/arguments.py`).
"""

from collections.abc import Callable
from functools import reduce

import numpy as np

from clusterbook.models.quantities import Count, Number
from clusterbook.models.training.layout import Layout, Workload

Rule = Callable[[Workload, Layout], Number]
UNEVEN = 1.03  # layers that do not divide evenly are chosen only if every even split takes this much longer
NO_INTERLEAVE = (
    "to be interleaved on Megatron-Core's defaults, a replica's {microbatches} microbatches must be a multiple of its "
    "{stages} stages. Change job.batch, or set job.interleave to 1."
)
NO_DUALPIPE = (
    "DualPipe needs an even number of stages, twice as many microbatches and no interleave, and it has {stages} stages "
    "and {microbatches} microbatches. Change them, or job.schedule."
)
NO_TENSOR = "job.tensor must divide model.ffn, and be a divisor or a multiple of model.kv_heads."
NO_SEQUENCE = "job.sequence does not divide among the GPUs of job.context and job.tensor."


def refusals(job: Workload, layout: Layout) -> dict[str, Number]:
    """Each reason why a layout would not launch, with its remedy, and whether it holds."""
    microbatches, stages, interleaved = layout.microbatches, layout.pipeline, layout.interleave > 1
    if job.schedule == "dualpipe":  # DeepSeek's, which feeds the pipeline from both ends
        both_ends = (stages % 2 == 0) & (microbatches >= 2 * stages)
        schedule = {NO_DUALPIPE: interleaved | (stages > 1) & np.logical_not(both_ends)}
    else:
        schedule = {NO_INTERLEAVE: interleaved & (microbatches % stages != 0)}
    odd_context = _odd_part(layout.context)
    pieces = odd_context * np.where(job.sequence_parallel, _odd_part(layout.tensor), 1)
    return schedule | {
        NO_TENSOR: np.logical_not(tensor_suits(job, layout.tensor)),
        NO_SEQUENCE: job.sequence % pieces != 0,
    }


def launches(job: Workload, layout: Layout) -> Number:
    return np.logical_not(reduce(np.logical_or, refusals(job, layout).values()))


def tensor_suits(job: Workload, tensor: Count) -> Number:
    """Whether it is a divisor or a multiple of the key-value heads, and divides the feed-forward width."""
    model = job.model
    groups = (model.kv_heads % tensor == 0) | (tensor % model.kv_heads == 0) | (model.heads % model.kv_heads != 0)
    return groups & (model.ffn % _odd_part(tensor) == 0)


def _odd_part(number: Count) -> Count:
    """What is left once every 2 is divided out. A length is taken to be padded to suit a power of two."""
    whole = np.int64(number)
    return whole // (whole & -whole)


def divides_evenly(job: Workload, layout: Layout) -> Number:
    """Whether every chunk has the same number of layers. If not, the trainer needs a written pipeline layout."""
    return job.model.layers % (layout.pipeline * layout.interleave) == 0


def handicap(job: Workload, layout: Layout) -> Number:
    """What a step is multiplied by when layouts are compared. Its last digits give a tie to the plainest layout."""
    extras = layout.recompute + layout.sharding + layout.crossing + layout.interleave - 1
    return np.where(divides_evenly(job, layout), 1, UNEVEN) + 1e-11 * extras


def room_for_chunks(layers: Count, pipeline: Count) -> Count:
    """Most chunks that a stage can have, floor((layers + 2) / stages): the embedding and the head count as layers."""
    return (layers + 2) // pipeline


def can_interleave(pipeline: Count, interleave: Count, layers: Count) -> Number:
    """Whether every chunk has a layer, the embedding or the head. A single stage has one chunk, whatever is asked."""
    return (pipeline == 1) | (interleave <= 1) | (pipeline * interleave <= layers + 2)
