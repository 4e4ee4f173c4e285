"""The machine that a step runs on, and where each parallel axis lies in it.

Ranks are placed in the order tensor, context, data, pipeline. Experts take neighbouring GPUs of a stage.
"""

from typing import NamedTuple

import numpy as np

from clusterbook.models.fabric.collectives import Fabric, Group, collective_time
from clusterbook.models.quantities import Bytes, BytesPerSecond, Count, Fraction, Seconds
from clusterbook.models.training.kernels import Gpu
from clusterbook.models.training.layout import CROSSING, Layout
from clusterbook.record import formula


class Cluster(NamedTuple):
    gpu: Gpu
    fabric: Fabric
    domain_gpus: Count
    buildings: Count
    layer_overlap: Fraction  # how much of a transfer is hidden, if a layer waits for it
    overlap: Fraction  # and if it can run in the background
    jitter: Fraction
    host_time: Seconds = 0.0  # to launch one dense layer's kernels, forward and backward
    expert_host_time: Seconds = 0.0  # that a layer with experts adds to it
    step_overhead: Seconds = 0.0
    expert_imbalance: Fraction = 0.0  # standard deviation of an expert's load, over the mean
    dispatch_efficiency: Fraction = 1.0  # of sending tokens to experts, against a plain all-to-all
    dispatch_merging: Fraction = 0.0  # share of a token's copies for one domain that travel there as one
    building_gpus: Count = np.inf  # active GPUs that a building holds
    site_link: BytesPerSecond = np.inf  # that the job achieves out of a building, all its GPUs together

    def holding(self, gpus: Count) -> "Cluster":
        """The cluster with a job of so many GPUs spread evenly over the fewest buildings, sharing their links."""
        buildings = np.maximum(np.ceil(gpus / self.building_gpus), 1)
        uplink = np.minimum(self.fabric.uplink, self.site_link * buildings / gpus)
        return self._replace(buildings=buildings, fabric=self.fabric._replace(uplink=uplink))


class Spans(NamedTuple):
    """Buildings that each axis spans, and that one whole stage spans."""

    tensor: Count
    context: Count
    expert: Count
    pipeline: Count
    stage: Count


@formula
def spans(layout: Layout, buildings: Count) -> Spans:
    """The chosen axis crosses as many buildings as it can.

    Data parallelism crosses the rest, and then the pipeline, the context and the tensor axis.
    """
    if np.all(buildings == 1):
        return Spans(1, 1, 1, 1, 1)

    def if_chosen(axis: str, degree: Count) -> Count:
        chosen = layout.crossing == CROSSING.index(axis)
        return np.where(chosen, np.minimum(buildings, degree), 1) if np.any(chosen) else 1

    def at_least(span: Count, left_over: Count, degree: Count) -> Count:
        return np.clip(left_over, span, degree) if np.any(left_over > span) else span

    tensor = if_chosen("tensor", layout.tensor)
    context = if_chosen("context", layout.context)
    pipeline = if_chosen("pipeline", layout.pipeline)
    pipeline = at_least(pipeline, buildings / (layout.data * tensor * context), layout.pipeline)
    stage = buildings / pipeline
    context = at_least(context, stage / (layout.data * tensor), layout.context)
    tensor = at_least(tensor, stage / (layout.data * context), layout.tensor)
    expert = at_least(if_chosen("expert", layout.expert), stage * layout.expert / layout.stage_gpus, layout.expert)
    return Spans(tensor, context, expert, pipeline, stage)


@formula
def transfer_time(
    cluster: Cluster, operation: str, size: Bytes, gpus: Count, stride: Count = 1, buildings: Count = 1
) -> Seconds:
    """One collective among `gpus` GPUs that lie `stride` ranks apart, spread evenly over `buildings`."""
    per_building = np.maximum(gpus / np.maximum(buildings, 1), 1)
    per_domain = np.minimum(np.maximum(np.floor(cluster.domain_gpus / stride), 1), per_building)
    return collective_time(operation, size, Group(gpus, per_domain, per_building), cluster.fabric)


@formula
def exposed(transfer: Seconds, cover: Seconds, overlap: Fraction) -> Seconds:
    """What is left of a transfer that runs beside `cover` of computation: transfer - overlap min(transfer, cover)."""
    return transfer - overlap * np.minimum(transfer, cover)
