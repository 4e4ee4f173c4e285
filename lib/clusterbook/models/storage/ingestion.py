"""The wait for a dataset: copy it all and then start, or start once a part of it is in place."""

import numpy as np

from clusterbook.models.quantities import Bytes, BytesPerSecond, Count, Fraction, Number, Seconds
from clusterbook.record import formula


@formula
def metadata_per_byte(lookup: Seconds, object_size: Bytes, streams: Count) -> Number:
    """Seconds of metadata work that each byte of a dataset brings: lookup / (object size x parallel lookups)."""
    return lookup / (object_size * streams)


@formula
def full_copy_wait(
    setup: Seconds, dataset: Bytes, copy_metadata: Number, jobs_ahead: Number, rate: BytesPerSecond
) -> Seconds:
    """Wait for a whole dataset: setup + metadata a byte x dataset + (1 + jobs ahead) x dataset / rate.

    The three do not overlap, and each job ahead on the link makes an equal copy first.
    """
    return setup + copy_metadata * dataset + (1 + jobs_ahead) * dataset / rate


@formula
def size_from_wait(
    copy_wait: Seconds, setup: Seconds, copy_metadata: Number, jobs_ahead: Number, rate: BytesPerSecond
) -> Bytes:
    """The dataset whose full copy takes `copy_wait`: `full_copy_wait`, solved for the size.

    It is (wait - setup) / (metadata a byte + (1 + jobs ahead) / rate), for a wait that is longer than the set-up.
    """
    return (copy_wait - setup) / (copy_metadata + (1 + jobs_ahead) / rate)


@formula
def queue_from_wait(copy_wait: Seconds, alone: Seconds, dataset: Bytes, rate: BytesPerSecond) -> Number:
    """The equal copies ahead that stretch a wait from `alone` to `copy_wait`. None, if it takes that long alone.

    They are (wait - alone) x rate / dataset.
    """
    return np.maximum(copy_wait - alone, 0) * rate / dataset


@formula
def first_bytes(dataset: Bytes, read_rate: BytesPerSecond, lead_window: Seconds, staged: Fraction) -> Bytes:
    """What must arrive before the start: min(max(read rate x lead window, staged share x dataset), dataset)."""
    return np.minimum(np.maximum(read_rate * lead_window, staged * dataset), dataset)


@formula
def early_start_wait(
    setup: Seconds, dataset: Bytes, list_metadata: Number, jobs_ahead: Number, first: Bytes, rate: BytesPerSecond
) -> Seconds:
    """Wait for the `first` bytes: setup + metadata a byte x dataset + (1 + jobs ahead) x first / rate.

    Each job ahead on the link moves as many bytes first. Rates are steady, and no measured system checks this.
    """
    return setup + list_metadata * dataset + (1 + jobs_ahead) * first / rate


@formula
def first_pass_stall(dataset: Bytes, first: Bytes, rate: BytesPerSecond, read_rate: BytesPerSecond) -> Seconds:
    """Time that the first pass waits for the link, as it cannot end before the last byte arrives.

    With the `first` bytes there at the start, that is (dataset - first) / rate - dataset / read rate, or none.
    """
    return np.maximum((dataset - first) / rate - dataset / read_rate, 0)


@formula
def disk_stall(unfetched: Bytes, step_bytes: Bytes, step_wait: Seconds) -> Seconds:
    """Time that the first pass waits for late disk reads: the mean wait of a step, for each step of unfetched data.

    It is wait x unfetched / bytes a step.
    """
    return step_wait * unfetched / step_bytes
