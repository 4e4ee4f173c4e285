"""The problem of laying out a job, and the ways in which it can be done, whatever its memory and speeds."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from clusterbook.layouts.rules import Rule, launches, tensor_suits
from clusterbook.models.quantities import Bytes, Count, Number
from clusterbook.models.training.cluster import Cluster
from clusterbook.models.training.layout import CROSSING, FULL, SELECTIVE, SHARDING, Layout, Workload

AUTO = -1.0  # in a layout, a choice that is left to the search
FREE = Layout(*[AUTO] * len(Layout._fields))
ONE_TO_16 = np.arange(1.0, 17)[:, None]  # the interleaves and the microbatches that are tried
CONTEXTS = np.array([1.0, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256])[:, None]
SERVER = 8  # GPUs
LEAST_USE = 0.75  # a layout that uses less than this share of the GPUs is a last resort


class Problem(NamedTuple):
    """One problem, or an array of them."""

    job: Workload
    given: Layout  # AUTO wherever the search chooses. The batch is always stated, and `data` never
    cluster: Cluster
    gpus: Count
    memory: Bytes  # that a layout may use
    launches: Rule = launches


class Choice(NamedTuple):
    values: np.ndarray  # ascending
    allowed: np.ndarray  # a row for each value, and a column for each problem


def options(problems: Problem, count: int, like: Layout | None = None) -> dict[str, Choice]:
    """For each choice in a flat array of problems, what is stated, or else all that is worth trying.

    Selective recomputation saves nothing once attention is fused. Only the data and pipeline axes are tried across
    buildings, since the others send more than the pipeline would, in every layer. With `like`, a choice takes only
    the values that those layouts have, apart from the interleave.
    """
    job, given, model = problems.job, problems.given, problems.job.model
    tensor, pipeline, expert = _divisors_of_any(model.heads), _up_to(model.layers), _divisors_of_any(model.experts)
    is_padded = (np.log2(CONTEXTS) % 1 == 0) & (job.sequence >= CONTEXTS)  # a sequence is padded for a power of two
    recompute = np.array([[0], [SELECTIVE], [FULL]])
    crossing = np.array([[CROSSING.index("data")], [CROSSING.index("pipeline")]])
    worth_trying = {
        "tensor": (tensor, (model.heads % tensor == 0) & tensor_suits(job, tensor)),
        "context": (CONTEXTS, is_padded | (job.sequence % (2 * CONTEXTS) == 0)),
        "pipeline": (pipeline, pipeline <= model.layers),
        "expert": (expert, np.maximum(model.experts, 1) % expert == 0),
        "interleave": (ONE_TO_16, True),
        "microbatch": (ONE_TO_16, given.batch % ONE_TO_16 == 0),
        "recompute": (recompute, (recompute != SELECTIVE) | (not job.fused_attention)),
        "sharding": (np.array([[SHARDING.index("optimizer")], [FULL]]), True),
        "crossing": (crossing, (crossing == 0) | (problems.gpus > problems.cluster.building_gpus)),
    }
    if like is not None:
        for name in worth_trying.keys() - {"interleave"}:
            tried, suits = worth_trying[name]
            worth_trying[name] = tried, suits & np.isin(tried, getattr(like, name))
    return {name: _choice(getattr(given, name), *tried, count) for name, tried in worth_trying.items()}


def _choice(stated: Number, tried: np.ndarray, suits: Number, count: int) -> Choice:
    values = np.union1d(tried, stated).astype(float)
    allowed = np.broadcast_to(values[:, None] == stated, (len(values), count)).copy()
    allowed[np.searchsorted(values, tried.ravel())] |= suits & np.equal(stated, AUTO)
    wanted = allowed.any(axis=1) & (values != AUTO)
    return Choice(values[wanted], allowed[wanted])


def _up_to(numbers: Count) -> np.ndarray:
    return np.arange(1.0, np.max(numbers) + 1)[:, None]


def _divisors_of_any(numbers: Count) -> np.ndarray:
    return np.unique(np.concatenate([divisors(max(number, 1)) for number in np.unique(numbers)]))[:, None]


@lru_cache(4096)
def divisors(number: float) -> np.ndarray:
    """The whole numbers that divide a number, ascending."""
    small = np.arange(1.0, np.sqrt(number) + 1)
    small = small[number % small == 0]
    return np.union1d(small, number / small)


def gcd(a: Count, b: Count) -> Count:
    """The greatest common divisor of whole numbers that are held as floats."""
    return np.gcd(np.int64(a), np.int64(b)) * 1.0


def largest_divisor(number: Count, limit: Count) -> Count:
    """The largest divisor of a whole number that is at most `limit`, or 0 if the limit is under 1."""
    distinct, which = np.unique(number, return_inverse=True)
    # One ascending list holds 0 and the divisors of every number, each number's in a band of its own.
    band = distinct[-1] + 1
    found = [divisors(each) for each in distinct.tolist()]
    starts = band * np.arange(len(distinct))
    listed = np.sort(np.append(starts, np.concatenate(found) + np.repeat(starts, [len(each) for each in found])))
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


def replicas(problem: Problem, layout: Layout) -> Count:
    """The most replicas of this grid that share the batch evenly, in any stated microbatch and experts; or 0."""
    least = least_layout(problem.given)
    together = replicas_together(layout._replace(expert=least.expert))
    shares = least.batch / (least.microbatch * together)
    whole = shares % 1 == 0
    room = np.floor(problem.gpus / (layout.tensor * layout.context * together * layout.pipeline))
    return whole * together * largest_divisor(np.where(whole, shares, 1), room)


def fewest_gpus(problem: Problem) -> Count:
    """The fewest that a layout should use: most of them, unless the batch is too small for that."""
    return LEAST_USE * np.minimum(problem.gpus, SERVER * problem.given.batch)


def unmet_wishes(problem: Problem, layout: Layout) -> Count:
    """How many of these a layout fails. Speed decides only among those that fail the fewest.

    It uses `fewest_gpus`. A stated interleave gets a pipeline. A stated crossing axis reaches every building.
    """
    given, used = problem.given, layout.gpus
    unmet = 1 * (used < fewest_gpus(problem))
    unmet = unmet + ((given.interleave > 1) & (layout.pipeline == 1))
    crossing = np.max(given.crossing)  # a word, and so the same in every problem
    if crossing != AUTO:
        unmet = unmet + (getattr(layout, CROSSING[int(crossing)]) < problem.cluster.holding(used).buildings)
    return unmet
