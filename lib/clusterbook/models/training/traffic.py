"""Time on the wire for each parallel axis, before any of it is hidden. Volumes follow Narayanan et al. 2021."""

from typing import NamedTuple

import numpy as np

from clusterbook.models.quantities import Bytes, Count, Seconds
from clusterbook.models.training.cluster import Cluster, Spans, transfer_time
from clusterbook.models.training.layout import Layout, Workload, microbatch_tokens, weights_held
from clusterbook.record import formula


class _Copies(NamedTuple):
    """The GPUs that hold copies of the same weights."""

    weights: Count
    gpus: Count
    stride: Count
    buildings: Count


@formula
def stream_bytes(job: Workload, layout: Layout) -> Bytes:
    """One microbatch of the residual stream, in 16 bits: 2 x tokens x width."""
    return 2 * microbatch_tokens(job, layout) * job.model.hidden


@formula
def tensor_traffic(job: Workload, layout: Layout, cluster: Cluster, span: Spans) -> Seconds:
    """One layer and microbatch: in each pass, attention and the feed-forward network each sum the stream.

    That is 2 x passes all-reduces of `stream_bytes`, or a gather and a scatter for each (Korthikanti et al. 2022).
    """
    stream = stream_bytes(job, layout)
    if job.sequence_parallel:  # a gather before and a scatter after
        summing = 2 * transfer_time(cluster, "all_gather", stream, layout.tensor, buildings=span.tensor)
    else:
        summing = transfer_time(cluster, "all_reduce", stream, layout.tensor, buildings=span.tensor)
    return 2 * layout.passes * summing


@formula
def context_traffic(job: Workload, layout: Layout, cluster: Cluster, span: Spans) -> Seconds:
    """One layer and microbatch: each pass gathers the whole sequence's keys and values, and their gradients return.

    That is passes + 1 all-gathers of 4 bytes x tokens x key-value heads x head size / tensor.
    """
    model = job.model
    keys_and_values = 4 * layout.microbatch * job.sequence * model.kv_heads * model.head_size / layout.tensor
    gathering = transfer_time(cluster, "all_gather", keys_and_values, layout.context, layout.tensor, span.context)
    return (layout.passes + 1) * gathering


@formula
def expert_traffic(job: Workload, layout: Layout, cluster: Cluster, span: Spans) -> Seconds:
    """One layer and microbatch: in each pass, a copy of each token goes to each of its experts and comes back.

    A token's k copies reach D (1 - (1 - 1/D)^k) of the D domains that the router lets it go to. A dispatcher that
    merges them sends only that many over the network, and fans them out over NVLink (DeepSeek-V3 report, 3.2.2).
    """
    model = job.model
    if not np.any(model.experts):
        return 0.0
    tokens = stream_bytes(job, layout) / layout.tensor
    copies = model.active_experts
    domains = np.maximum(layout.expert / cluster.domain_gpus, 1)
    allowed = np.minimum(domains, model.expert_nodes)
    reached = allowed * (1 - (1 - 1 / allowed) ** copies)
    sent = copies - cluster.dispatch_merging * (copies - reached)

    between_domains = transfer_time(cluster, "alltoall", tokens * sent, layout.expert, buildings=span.expert)
    in_domain = transfer_time(cluster, "alltoall", tokens * copies, layout.expert / domains)
    one_way = np.maximum(between_domains, in_domain) / cluster.dispatch_efficiency
    return 2 * layout.passes * model.expert_share * one_way


@formula
def sharding_traffic(job: Workload, layout: Layout, cluster: Cluster, span: Spans) -> Seconds:
    """One layer and microbatch under full sharding: two gathers of its weights and a scatter of its gradients.

    They stay inside each building (hybrid sharding, Zhao et al. 2023).
    """
    if not np.any(layout.regathers):
        return 0.0
    layers = job.model.layers / layout.pipeline
    mean_bytes = (2 + 2 + job.gradient_bytes) / 3
    total = 0.0
    for weights, gpus, stride, buildings in _copies(job, layout, span):
        in_building = np.maximum(gpus / np.maximum(buildings, 1), 1)
        one = transfer_time(cluster, "all_gather", mean_bytes * weights / layers, in_building, stride)
        total = total + (weights > 0) * 3 * one
    return layout.regathers * total


@formula
def gradient_bucket(job: Workload, layout: Layout, cluster: Cluster, span: Spans, buckets: Count) -> Seconds:
    """One of the equal buckets in which replicas sum their gradients, once a step.

    With a sharded optimiser, what comes back is the weights, in 16 bits. A layout that regathers has only the sum
    between buildings left to do.
    """
    mean_bytes = np.where(layout.sharding > 0, (job.gradient_bytes + 2) / 2, job.gradient_bytes)
    total = 0.0
    for weights, gpus, stride, buildings in _copies(job, layout, span):
        needed = (weights > 0) & (np.logical_not(layout.regathers) | (buildings > 1))
        summing = transfer_time(cluster, "all_reduce", mean_bytes * weights / buckets, gpus, stride, buildings)
        total = total + needed * summing
    return total


def _copies(job: Workload, layout: Layout, span: Spans) -> list[_Copies]:
    """Those of the dense weights, and those of the experts if there are any."""
    dense, experts, _ = weights_held(job.model, layout)
    found = [_Copies(dense, layout.data * layout.context, layout.tensor, span.stage / span.tensor)]
    if np.any(job.model.experts):
        found.append(_Copies(experts, layout.stage_gpus / layout.expert, layout.expert, span.stage / span.expert))
    return found
