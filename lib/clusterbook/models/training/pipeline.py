"""What a pipeline adds to a step: waiting for the slowest stage, filling, and sending between stages."""

import numpy as np

from clusterbook.models.quantities import Count, Fraction, Seconds
from clusterbook.models.training.cluster import Cluster, Spans, exposed, transfer_time
from clusterbook.models.training.layout import Layout, Workload
from clusterbook.models.training.traffic import stream_bytes
from clusterbook.record import formula


@formula
def slowest_stage(layers: Count, layer: Seconds, head: Seconds) -> Seconds:
    """One microbatch in the stage that sets the pace: one with an extra layer, or the last, which also has the head.

    `layers` is the mean for a stage, and need not be whole. It is max(ceil(layers) x layer, floor(layers) x layer +
    head).
    """
    return np.maximum(np.ceil(layers) * layer, np.floor(layers) * layer + head)


@formula
def head_share(layout: Layout, schedule: str) -> Fraction:
    """Share of the microbatches whose head falls to one stage: all, or half if the pipeline is fed from both ends.

    Under DualPipe the GPUs at each end hold the first stage for one direction and the last for the other.
    """
    return 1 / np.minimum(layout.pipeline, 2) if schedule == "dualpipe" else 1.0


@formula
def filling_time(layout: Layout, layers: Count, layer: Seconds, schedule: str = "overlapped") -> Seconds:
    """Filling and draining: (stages - 1) chunks of layers (Narayanan et al. 2021, section 2.2).

    With fewer microbatches than stages, an interleaved pipeline also waits between its rounds. DualPipe fills from
    both ends, with the weights' gradients in the gaps: (stages / 2 - 1)(F + 2B - 3W), which is about a third as long.
    """
    chunk = np.minimum(np.ceil(layers / layout.interleave), layers) * layer
    if_few = (layout.pipeline - layout.microbatches) * layout.interleave + layout.microbatches - 1
    return np.maximum(chunks_to_fill(layout, schedule), if_few * (layout.microbatches < layout.pipeline)) * chunk


@formula
def chunks_to_fill(layout: Layout, schedule: str) -> Count:
    """Forward and backward passes of one chunk that a stage waits for, if there are microbatches for all stages."""
    if schedule == "dualpipe":  # a forward pass F, and the weights' part W of a backward pass B, are a third each
        return np.maximum(layout.pipeline / 2 - 1, 0) * 2 / 3
    return layout.pipeline - 1


@formula
def sending_time(job: Workload, layout: Layout, cluster: Cluster, span: Spans, stage: Seconds) -> Seconds:
    """Exposed traffic between stages in one step: one trip down the pipeline and back, and each microbatch's sends.

    Under plain 1F1B a stage cannot go on until a gradient returns, so the two stages beside the slowest link pay its
    round trip, delay and all, for every two microbatches (Chen et al. 2025, CrossPipe). An overlapped schedule keeps
    enough microbatches in flight to hide the sends behind computation. It gives each pair of stages a communicator of
    its own, so that no send is short of channels.
    """
    if job.schedule != "1f1b":
        cluster = cluster._replace(fabric=cluster.fabric._replace(channel=np.inf))
    stream, stages = stream_bytes(job, layout), layout.pipeline
    near = transfer_time(cluster, "sendrecv", stream / layout.tensor, stages, layout.stage_gpus)
    far = transfer_time(cluster, "sendrecv", stream / layout.tensor, stages, layout.stage_gpus, span.pipeline)
    hop = near
    if not job.sequence_parallel:  # each GPU sends its share of the stream, and the next stage gathers them
        hop = near + (stages > 1) * transfer_time(cluster, "all_gather", stream, layout.tensor, buildings=span.tensor)
    crossings = span.pipeline - (layout.interleave == 1)  # an interleaved pipeline also goes from last stage to first
    round_trip = 2 * (stages * hop + crossings * (far - near))

    if job.schedule == "1f1b":
        waits = layout.interleave * np.maximum(round_trip / stages, far)
        return round_trip + np.maximum(layout.microbatches - 2, 0) * waits
    delay = cluster.fabric.latency[2]
    acknowledged = (span.pipeline > 1) * 2 * delay * stream / (layout.tensor * cluster.fabric.window)
    long_link_busy = np.maximum(far - delay, acknowledged)
    sends = layout.interleave * np.maximum(round_trip / stages, long_link_busy)
    return round_trip + layout.microbatches * exposed(sends, stage, cluster.overlap)
