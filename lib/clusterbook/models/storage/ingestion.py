"""The wait for a dataset: copy it all and then start, or start once a part of it is in place."""

from typing import NamedTuple

import numpy as np

from clusterbook.models.quantities import Bytes, BytesPerSecond, Count, Fraction, Number, Seconds
from clusterbook.record import formula


class EarlyStart(NamedTuple):
    """The parts of the wait of a job that starts before its dataset has arrived. Their sum is the wait."""

    setup: Seconds
    listing: Seconds
    lead: Seconds
    staging: Seconds
    queue: Seconds


@formula
def metadata_per_byte(lookup: Seconds, object_size: Bytes, streams: Count) -> Number:
    """Seconds of metadata work that each byte of a dataset brings: lookup / (object size x parallel lookups)."""
    return lookup / (object_size * streams)


@formula
def wait(setup: Seconds, dataset: Bytes, metadata: Number, fetched: Bytes, rate: BytesPerSecond) -> Seconds:
    """Time until a job starts: set-up + dataset x metadata a byte + fetched / rate. The three do not overlap."""
    return setup + dataset * metadata + fetched / rate


@formula
def queued_rate(rate: BytesPerSecond, jobs_ahead: Number) -> BytesPerSecond:
    """A job's own bytes over the time that they take, when so many equal transfers go first: rate / (1 + ahead)."""
    return rate / (1 + jobs_ahead)


@formula
def size_from_wait(copy_wait: Seconds, setup: Seconds, metadata: Number, rate: BytesPerSecond) -> Bytes:
    """The dataset whose full copy takes `copy_wait`: `wait`, solved for the size.

    It is (wait - set-up) / (metadata + 1 / rate), for a wait that is longer than the set-up.
    """
    return (copy_wait - setup) / (metadata + 1 / rate)


@formula
def queue_from_wait(copy_wait: Seconds, alone: Seconds, dataset: Bytes, rate: BytesPerSecond) -> Number:
    """The equal copies ahead that stretch a wait from `alone` to `copy_wait`. None, if it takes that long alone.

    They are (wait - alone) x rate / dataset.
    """
    return np.maximum(copy_wait - alone, 0) * rate / dataset


@formula
def first_bytes(dataset: Bytes, lead: Bytes, staged: Fraction) -> Bytes:
    """What must have arrived before the start: the lead or the staged share of the dataset, whichever is more."""
    return np.minimum(np.maximum(lead, staged * dataset), dataset)


@formula
def early_start(
    setup: Seconds, listing: Seconds, lead: Bytes, first: Bytes, rate: BytesPerSecond, jobs_ahead: Number
) -> EarlyStart:
    """The wait for the `first` bytes, which include the `lead`: setup + listing + (1 + jobs ahead) x first / rate.

    Each job ahead on the link moves as many bytes first. Rates are steady, and no measured system checks this.
    """
    lead = np.minimum(lead, first)
    return EarlyStart(setup, listing, lead / rate, (first - lead) / rate, jobs_ahead * first / rate)


@formula
def stall(dataset: Bytes, lead: Bytes, rate: BytesPerSecond, consumption: BytesPerSecond) -> Seconds:
    """Time that the first pass waits for the link, as it cannot end before the last byte arrives.

    With `lead` bytes there at the start, that is (dataset - lead) / rate - dataset / consumption, or none.
    """
    return np.maximum((dataset - lead) / rate - dataset / consumption, 0)


@formula
def disk_stall(unfetched: Bytes, step_bytes: Bytes, step_wait: Seconds) -> Seconds:
    """Time that the first pass waits for late disk reads: the mean wait of a step, for each step of unfetched data.

    It is wait x unfetched / bytes a step.
    """
    return step_wait * unfetched / step_bytes


@formula
def chunk_timeline(fetch: np.ndarray, train: np.ndarray, ready: Seconds, lead: int) -> tuple[np.ndarray, np.ndarray]:
    """When each chunk arrives and when training on it begins, from each one's fetch and training time.

    Fetching begins at `ready`. Training begins when `lead` chunks are in, and waits for any that comes late.
    """
    arrived = ready + np.cumsum(fetch)
    begun = np.empty_like(arrived)
    free = arrived[max(lead, 1) - 1]
    for chunk, duration in enumerate(train):
        begun[chunk] = max(free, arrived[chunk])
        free = begun[chunk] + duration
    return arrived, begun
