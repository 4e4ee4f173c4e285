"""The dataset, and the rate at which it can reach the job's region. Everything here broadcasts."""

from typing import Any

import numpy as np

from clusterbook.cluster.reads import bytes_read
from clusterbook.models.quantities import Bytes, BytesPerSecond, Number
from clusterbook.models.storage.ingestion import full_copy_wait, metadata_per_byte, queue_from_wait, size_from_wait
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

LEEWAY = 1.5  # the factor by which a run's reads may differ from its passes over the dataset without remark


@derived
def hydration_rate(s: Scenario) -> BytesPerSecond:
    """The lower of what the link between regions and the source disks give."""
    return np.minimum(s["storage.copy_bandwidth"], s["storage.ingest_disk_bandwidth"])


@derived
def metadata(s: Scenario, lookup_key: str) -> Number:
    """Seconds of metadata work for each byte of the dataset, when one object takes the time under this key."""
    return metadata_per_byte(s[lookup_key], s["storage.object_size"], s["storage.ingest_streams"])


@derived
def dataset(s: Scenario) -> Bytes:
    """The dataset's size: as stated, or worked back from the wait for a full copy, where that wait was stated."""
    return s.unless_auto("storage.dataset", lambda: _fitted_size(s.as_stated("storage.ingest_before")))


@derived
def jobs_ahead(s: Scenario) -> Number:
    """Jobs whose transfers cross the link first: as stated, or worked back in the same way."""
    return s.unless_auto("storage.ingest_queue", lambda: _fitted_queue(s.as_stated("storage.ingest_before")))


@derived
def describes_a_run(s: Scenario) -> bool:
    """Whether the reads belong to the scenario's training run, and are not a workload that is stated on its own."""
    is_auto = [s.is_auto(key) for key in ("storage.consumption", "storage.step_time")]
    return any(is_auto) or s.entry("job.tokens").place != "default"


@derived
def doubt_passes(job: Scenario, size: Bytes, size_matters: bool = True) -> None:
    """Warn if the run's tokens are not the scenario's passes over a dataset of this size.

    The default dataset is only a roomy guess. A run that reads less of it draws a warning only if you stated the
    passes, or stated the tokens and ask a question to which the size matters.
    """
    if job["storage.trace"]:
        return
    workload = job["storage.workload"]
    most = 1 if workload == "one_pass" else job["storage.passes"]
    fewest = 1 if workload == "shared" else most  # the other passes may be made by other people's jobs
    read = bytes_read(job)
    figures: dict[str, Any] = {"read": (read, "B"), "size": (size, "B"), "made": (read / size, "number")}
    mismatch = "job.tokens takes {read} of data, which is {made} passes over the {size} dataset"
    fix = "Make storage.dataset, storage.passes and job.tokens agree with what is read for each token."
    stated = any(job.entry(key).place != "default" for key in ("storage.dataset", "storage.passes"))
    stated |= size_matters and job.entry("job.tokens").origin == "yours"
    job.doubt(
        read > size * most * LEEWAY,
        mismatch + ", but the workload makes {passes}. The data ends long before the run does. " + fix,
        passes=(most, "count"),
        **figures,
    )
    job.doubt(
        (read < size * fewest / LEEWAY) & stated,
        mismatch + ", but the workload makes {passes}. The run ends long before the data does. " + fix,
        passes=(fewest, "count"),
        **figures,
    )


def _fitted_size(s: Scenario) -> Bytes:
    observed, setup, ahead = s["storage.ingest_before"], s["storage.ingest_setup"], s["storage.ingest_queue"]
    s.require(observed > setup, "storage.ingest_before", "must be longer than storage.ingest_setup. Raise it.")
    both = "is auto, and so is storage.dataset, but one wait can fix only one of them. State the other."
    s.require(~(s.where_auto("storage.ingest_queue") & s.where_auto("storage.dataset")), "storage.ingest_queue", both)
    return size_from_wait(observed, setup, metadata(s, "storage.ingest_copy_metadata"), ahead, hydration_rate(s))


def _fitted_queue(s: Scenario) -> Number:
    size, rate = dataset(s), hydration_rate(s)
    alone = full_copy_wait(s["storage.ingest_setup"], size, metadata(s, "storage.ingest_copy_metadata"), 0, rate)
    s.doubt(
        alone > s["storage.ingest_before"] * (1 + 1e-6),
        "With no job ahead, a full copy already takes {alone}, which is longer than storage.ingest_before.",
        alone=(alone, "s"),
    )
    return queue_from_wait(s["storage.ingest_before"], alone, size, rate)
