"""What Megatron-Core launches, and what else makes one layout preferable to another that is as fast.

The rules are those of Megatron-Core 0.20 (`core/pipeline_parallel/schedules.py`, `training/arguments.py`).
"""

from collections.abc import Callable

import numpy as np

from clusterbook.models.quantities import Count, Number
from clusterbook.models.training.layout import Layout, Workload

Rule = Callable[[Workload, Layout], Number]
UNEVEN = 1.03  # layers that do not divide evenly are chosen only if every even split takes this much longer


def launches(job: Workload, layout: Layout) -> Number:
    """Whether the schedule runs. An interleaved one sends microbatches in whole rounds of one for each stage."""
    if job.schedule == "dualpipe":  # not Megatron-Core's: it feeds an even number of stages from both ends
        both_ends = (layout.pipeline % 2 == 0) & (layout.microbatches >= 2 * layout.pipeline)
        return (layout.interleave == 1) & (both_ends | (layout.pipeline == 1))
    return (layout.interleave == 1) | (layout.microbatches % layout.pipeline == 0)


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
