"""How long the jobs wait for their dataset: after a full copy, and when they start on a part of it."""

import numpy as np

from clusterbook.cluster.dataset import (
    dataset,
    describes_a_run,
    doubt_passes,
    hydration_rate,
    jobs_ahead,
    metadata,
)
from clusterbook.cluster.jobs import largest_job, total_over_jobs
from clusterbook.cluster.reads import at_pace, disk_read, objects_opened, read_rate, step_time
from clusterbook.cluster.results import Answer, Result
from clusterbook.models.quantities import Bytes, BytesPerSecond, Seconds
from clusterbook.models.storage.ingestion import (
    disk_stall,
    early_start_wait,
    first_bytes,
    first_pass_stall,
    full_copy_wait,
)
from clusterbook.models.storage.latency import hedged, mean_wait, slowest
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

NEVER = 1e-15  # a chance of a late read that is too small to count
RESULTS = {
    "before": Result("s", "wait when the whole snapshot is copied first", better="lower"),
    "after": Result("s", "wait when the job starts on a part of the dataset", better="lower"),
    "stall": Result("s", "time that the first pass then waits because data arrives more slowly than it is read"),
    "time_stalled": Result(
        "fraction", "share of the first pass lost to the link or to the disks, whichever costs more", better="lower"
    ),
    "dataset": Result("B", "size of the dataset"),
    "hydration_rate": Result("B/s", "rate at which data reaches the region"),
    "disk_stall": Result("s", "time that the first pass waits for disk reads that were not sent far enough ahead"),
    "read_rate": Result("B/s", "rate at which all the jobs read while they are not stalled"),
    "fetched_first": Result("B", "data that reaches the region before the start"),
    "jobs_ahead": Result("number", "other jobs whose transfers cross the link first"),
    "after_setup": Result("s", "the part of the new wait that is spent setting up"),
    "after_listing": Result("s", "the part spent listing the dataset's objects"),
    "after_lead": Result("s", "the part spent fetching the lead window"),
    "after_staging": Result("s", "the part spent fetching the rest of the staged share"),
    "after_queue": Result("s", "the part spent behind other jobs"),
}


@derived
def answer(s: Scenario) -> Answer:
    size, rate, ahead, setup = dataset(s), hydration_rate(s), jobs_ahead(s), s["storage.ingest_setup"]
    reading = total_over_jobs(s, read_rate)
    if describes_a_run(s) and not s.is_auto("storage.dataset"):  # the observed wait may be another job's
        doubt_passes(largest_job(s), size)

    first = first_bytes(size, reading, s["storage.lead_window"], s["storage.ingest_staged"])
    on_link = first_pass_stall(size, first, rate, reading)
    on_disks = _stall_on_disks(s, size - first, reading)
    stalled = np.maximum(on_link, on_disks)
    return {
        "before": full_copy_wait(setup, size, metadata(s, "storage.ingest_copy_metadata"), ahead, rate),
        "after": early_start_wait(setup, size, metadata(s, "storage.ingest_list_metadata"), ahead, first, rate),
        "stall": on_link,
        "time_stalled": stalled / (stalled + size / reading),
        "dataset": size,
        "hydration_rate": rate,
        "disk_stall": on_disks,
        "read_rate": reading,
        "fetched_first": first,
        "jobs_ahead": ahead,
    } | parts_of_wait(s, size, first, reading)


@derived
def parts_of_wait(s: Scenario, size: Bytes, first: Bytes, reading: BytesPerSecond) -> Answer:
    """What each cause adds to the new wait, when they are switched on one after another."""
    setup, listing, rate = s["storage.ingest_setup"], metadata(s, "storage.ingest_list_metadata"), hydration_rate(s)
    lead = first_bytes(size, reading, s["storage.lead_window"], staged=0)
    set_up = early_start_wait(setup, size, 0, 0, 0, rate)
    listed = early_start_wait(setup, size, listing, 0, 0, rate)
    with_lead = early_start_wait(setup, size, listing, 0, lead, rate)
    staged = early_start_wait(setup, size, listing, 0, first, rate)
    queued = early_start_wait(setup, size, listing, jobs_ahead(s), first, rate)
    return {
        "after_setup": set_up,
        "after_listing": listed - set_up,
        "after_lead": with_lead - listed,
        "after_staging": staged - with_lead,
        "after_queue": queued - staged,
    }


def _stall_on_disks(s: Scenario, unfetched: Bytes, reading: BytesPerSecond) -> Seconds:
    """The first pass misses every cache, so each step waits for its slowest disk read unless that was sent ahead."""
    job = at_pace(largest_job(s))
    ahead = np.maximum(s["storage.lead_window"], s["storage.deep_prefetch"])
    resent = hedged(disk_read(job), s["storage.timeout"])
    last = slowest(resent, objects_opened(job))
    step_wait = mean_wait(last, ahead) if np.any(last(ahead) > NEVER) else 0.0  # the integral is most of the work
    return np.round(disk_stall(unfetched, reading * step_time(job), step_wait), 6)  # less is only the far tail
