"""The ways in which a job can be laid out, whatever its memory and speeds."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from clusterbook.errors import InputError
from clusterbook.models.quantities import Count, Number
from clusterbook.models.training.layout import CROSSING, FULL, SELECTIVE, SHARDING, Layout, Workload

AUTO = -1.0  # in a layout, a choice that is left to the search
FREE = Layout(*[AUTO] * len(Layout._fields))
MOST = {"context": 256, "interleave": 16, "microbatch": 16, "rows": 10_000_000}  # that a search tries
SERVER = 8  # GPUs
LEAST_USE = 0.75  # a search passes over layouts that use less than this share of the GPUs that could be used


class Options(NamedTuple):
    """The values that each choice can take."""

    tensor: np.ndarray
    context: np.ndarray
    pipeline: np.ndarray
    expert: np.ndarray
    interleave: np.ndarray
    microbatch: np.ndarray
    recompute: np.ndarray
    sharding: np.ndarray
    crossing: np.ndarray


class Grids(NamedTuple):
    """Ways to arrange the GPUs, one to a row."""

    tensor: np.ndarray
    context: np.ndarray
    pipeline: np.ndarray
    data: np.ndarray

    @property
    def gpus(self) -> np.ndarray:
        return self.tensor * self.context * self.pipeline * self.data

    def where(self, rows: np.ndarray) -> "Grids":
        return Grids(*(column[rows] for column in self))


@lru_cache(4096)
def _all_divisors(number: float) -> np.ndarray:
    small = np.arange(1.0, np.sqrt(number) + 1)
    small = small[number % small == 0]
    return np.union1d(small, number / small)


def divisors(number: float, most: float = np.inf) -> np.ndarray:
    """The whole numbers up to `most` that divide a number, ascending."""
    found = _all_divisors(float(number))
    return found[found <= most]


def gcd(a: Count, b: Count) -> Count:
    """The greatest common divisor of whole numbers that are held as floats."""
    return np.gcd(np.int64(a), np.int64(b)) * 1.0


def largest_divisor(number: Count, limit: Count) -> Count:
    """The largest divisor of a whole number that is at most `limit`, or 0 if the limit is under 1."""
    distinct, which = np.unique(number, return_inverse=True)
    # One ascending list holds 0 and the divisors of every number, each number's in a band of its own.
    band = distinct[-1] + 1
    listed = np.concatenate([n * band + np.append(0, divisors(each)) for n, each in enumerate(distinct)])
    start = which.reshape(np.shape(number)) * band
    return listed[np.searchsorted(listed, start + np.minimum(limit, number), side="right") - 1] - start


def least_layout(given: Layout) -> Layout:
    """The stated sizes, and 1 for each that is `AUTO`."""
    return Layout(*(np.maximum(size, 1) for size in given))


def grid_is_stated(given: Layout) -> Number:
    """Whether tensor, context and pipeline parallelism are all stated, which fixes the replicas."""
    return (given.tensor != AUTO) & (given.context != AUTO) & (given.pipeline != AUTO)


def replicas_together(layout: Layout) -> Count:
    """Replicas that it takes to hold one copy of the experts: expert / gcd(expert, tensor x context)."""
    return layout.expert / gcd(layout.expert, layout.tensor * layout.context)


def options(job: Workload, given: Layout, buildings: float) -> Options:
    """What is stated, or else all that is worth trying. Every number is a scalar.

    Selective recomputation saves nothing once attention is fused. Only the data and pipeline axes are tried across
    buildings, since the others send more than the pipeline would, in every layer.
    """
    model = job.model
    tensor = divisors(model.heads)
    if model.heads % model.kv_heads == 0:
        tensor = tensor[(model.kv_heads % tensor == 0) | (tensor % model.kv_heads == 0)]
    longest = min(MOST["context"], job.sequence)
    padded = 2.0 ** np.arange(np.floor(np.log2(longest)) + 1)  # a sequence is padded to suit a power of two
    worth_trying = {
        "tensor": tensor,
        "context": np.union1d(divisors(job.sequence, longest), padded),
        "pipeline": np.arange(1.0, model.layers + 1),
        "expert": divisors(max(model.experts, 1)),
        "interleave": np.arange(1.0, MOST["interleave"] + 1),
        "microbatch": divisors(given.batch, MOST["microbatch"]),
        "recompute": [0, FULL] if job.fused_attention else [0, SELECTIVE, FULL],
        "sharding": [SHARDING.index("optimizer"), FULL],
        "crossing": [CROSSING.index("data"), CROSSING.index("pipeline")] if buildings > 1 else [0],
    }
    found = {}
    for name, values in worth_trying.items():
        stated = getattr(given, name)
        found[name] = np.array(values if stated == AUTO else [stated], float)
    return Options(**found)


def replicas(layout: Layout, gpus: Count) -> Count:
    """The most replicas that share the batch evenly and fill whole groups of `layout.expert`; 0 if there are none."""
    per_stage = layout.tensor * layout.context
    together = replicas_together(layout)
    shares = layout.batch / (layout.microbatch * together)
    whole = shares % 1 == 0
    room = gpus // (per_stage * layout.pipeline * together)
    return whole * together * largest_divisor(np.where(whole, shares, 1), room)


def grids(given: Layout, tried: Options, gpus: float, layers: float) -> Grids:
    """Each combination of tensor, context and pipeline degrees that can run, with as many replicas as it can have."""
    tensor, context, pipeline = np.ix_(tried.tensor, tried.context, tried.pipeline)
    least = given._replace(expert=tried.expert[0], microbatch=tried.microbatch[0])
    data = replicas(least._replace(tensor=tensor, context=context, pipeline=pipeline), gpus)
    rows = np.nonzero(data * can_interleave(pipeline, given.interleave, layers))
    if not len(rows[0]):
        raise InputError(
            "job.expert: no layout shares job.batch among whole groups of experts. Change one, or use auto."
        )
    return Grids(tried.tensor[rows[0]], tried.context[rows[1]], tried.pipeline[rows[2]], data[rows])


def room_for_chunks(layers: Count, pipeline: Count) -> Count:
    """Most chunks that a stage can have, floor((layers + 2) / stages): the embedding and the head count as layers."""
    return (layers + 2) // pipeline


def can_interleave(pipeline: Count, interleave: Count, layers: Count) -> Number:
    """Whether every chunk has a layer, the embedding or the head. A single stage has one chunk, whatever is asked."""
    return (pipeline == 1) | (interleave <= 1) | (pipeline * interleave <= layers + 2)


def fewest_gpus(most: float, batch: float) -> float:
    """The fewest GPUs that a search may use, where some layout uses `most`. A small batch may leave far more idle."""
    return LEAST_USE * min(most, SERVER * batch)
