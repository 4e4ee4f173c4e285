"""Every host at once: loading and saving a checkpoint, loading hot data, and pods that share the link."""

import numpy as np

from clusterbook.cluster.jobs import largest_job, total_over_jobs
from clusterbook.cluster.reads import hosts
from clusterbook.cluster.recovery import checkpoint_size
from clusterbook.cluster.results import Answer, Result
from clusterbook.cluster.storage import copies, load_time, save_time
from clusterbook.models.quantities import Bytes, BytesPerSecond
from clusterbook.models.storage.transfer import share_link, time_to_fill
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

RESULTS = {
    "start_time": Result("s", "time to load the hot data, then the checkpoint, on to every host", better="lower"),
    "storage_reads": Result("B", "what storage serves for that, to all the jobs"),
    "save_time": Result("s", "time to write the checkpoint", better="lower", evidence="measured"),
    "pod_share": Result("B/s", "what a pod gets when all ask for all they can", evidence="assumed"),
    "pods_guaranteed": Result("count", "pods whose floors the link can honour at once"),
    "back_pressure_after": Result("s", "how long all pods can write flat out before they are slowed to their share"),
}


@derived
def answer(s: Scenario) -> Answer:
    job, pods = largest_job(s), s["storage.pods"]
    size, hot = checkpoint_size(job), s["storage.hot_data"]
    share = _pod_share(s)
    pod_writes = total_over_jobs(s, hosts) * s["storage.host_bandwidth"] / pods
    return {
        "start_time": load_time(job, hot, hosts(job)) + load_time(job, size),
        "storage_reads": total_over_jobs(s, _reads_at_start),
        "save_time": save_time(job, size),
        "pod_share": share,
        "pods_guaranteed": np.floor(s["storage.bandwidth"] / s["storage.pod_floor"]),
        "back_pressure_after": time_to_fill(s["storage.pod_buffer"], pod_writes, share),
    }


def _pod_share(s: Scenario) -> BytesPerSecond:
    """Equal pods fare as one would on its part of the link."""
    keys = ("storage.bandwidth", "storage.pods", "storage.pod_floor", "storage.pod_ceiling")
    link, pods, floor, ceiling = (np.expand_dims(s[key], -1) for key in keys)
    return share_link(link / pods, link, floor, ceiling)[..., 0]


def _reads_at_start(job: Scenario) -> Bytes:
    size, hot = checkpoint_size(job), job["storage.hot_data"]
    if job["storage.peer_sharing"]:
        return hot + size
    return hot * hosts(job) + size * copies(job)
