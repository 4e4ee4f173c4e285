"""Synthetic ways to read a dataset, as traces and as hit rates once a cache has filled.

`held` is the share of the dataset that the cache holds. `idle` is how long it keeps an unread object, and `lag` how
far one job trails another, both as shares of the dataset read.
"""

import numpy as np

from clusterbook.models.quantities import Count, Fraction, Number
from clusterbook.models.storage.latency import exceeded
from clusterbook.record import formula


@formula
def synthetic(kind: str, objects: int, passes: int, exponent: float, lag: Fraction, seed: int) -> np.ndarray:
    """The objects that a workload reads, in order. `kind` is one_pass, epochs, zipf or shared."""
    rng = np.random.default_rng(seed)
    if kind == "zipf":
        weights = np.arange(1.0, objects + 1) ** -exponent
        return rng.choice(objects, objects * passes, p=weights / weights.sum())
    if kind == "shared":
        lags = rng.exponential(lag, (passes, objects)).cumsum(axis=0)
        times = np.arange(objects) / objects + lags
        return np.argsort(times, axis=None) % objects
    epochs = passes if kind == "epochs" else 1
    return np.concatenate([rng.permutation(objects) for _ in range(epochs)])


@formula
def epoch_hits(held: Fraction, idle: Number) -> Fraction:
    """LRU after the first of freshly shuffled epochs: held + (1 - held) ln(1 - held), exact for many objects.

    Gaps between two reads of an object are triangular on two epochs, which gives the hits that expiry allows.
    """
    by_capacity = held + (1 - held) * np.log1p(-np.minimum(held, 1 - 1e-16))
    by_expiry = np.where(idle < 1, idle**2 / 2, 1 - np.maximum(2 - idle, 0) ** 2 / 2)
    return np.minimum(by_capacity, by_expiry)


@formula
def shared_hits(held: Fraction, idle: Number, jobs: Count, lag: Fraction) -> Fraction:
    """LRU when each job rereads an object an exponential lag after the last: (1 - 1 / jobs) (1 - exp(-kept / lag)).

    `kept` is how long an object stays, which is the time that fills the cache (Che, Tung and Wang 2002).
    """

    def room_left(time: Number) -> Fraction:
        return held - time + (jobs - 1) * lag * np.expm1(-time / lag)

    kept = np.minimum(exceeded(room_left, 0), idle / jobs)
    never_dropped = (held >= 1) & np.isinf(idle)
    rereads = 1 - 1 / jobs
    return rereads * np.where(never_dropped, 1, -np.expm1(-kept / lag))


@formula
def zipf_hits(held: Fraction, idle: Number, objects: Count, exponent: Number) -> Fraction:
    """Independent Zipf reads: the sum over objects of p (1 - exp(-p T)), where T reads fill the cache.

    That is Che's approximation (Che, Tung and Wang 2002), summed here over ranks in 64 geometric bins.
    """
    edges = np.round(np.expand_dims(objects + 1.0, -1) ** np.linspace(0, 1, 65))
    counts = np.diff(edges)
    ranks = np.sqrt(edges[..., :-1] * np.maximum(edges[..., 1:] - 1, 1))
    weights = ranks ** -np.expand_dims(exponent, -1)
    chances = weights / (counts * weights).sum(axis=-1, keepdims=True)

    def present(reads: Number) -> Number:
        return -counts * np.expm1(-chances * np.expand_dims(reads * objects, -1))

    kept = exceeded(lambda reads: held * objects - present(reads).sum(axis=-1), 0)
    return (chances * present(np.minimum(kept, idle))).sum(axis=-1)


@formula
def pinned_hits(held: Fraction, jobs: Count = np.inf) -> Fraction:
    """A cache that keeps what came first hits on the share that it holds, less the first of `jobs` reads of each.

    That is held x (1 - 1 / jobs), for `held` from 0 to 1.
    """
    return held * (1 - 1 / jobs)
