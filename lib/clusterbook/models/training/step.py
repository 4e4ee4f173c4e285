"""Time of one training step, in parts that add up."""

import numpy as np

from clusterbook.models.quantities import Count, Fraction, Seconds
from clusterbook.models.training import traffic
from clusterbook.models.training.cluster import Cluster, Spans, exposed, spans
from clusterbook.models.training.kernels import expert_time, head_time, layer_times, optimizer_time
from clusterbook.models.training.layout import FULL, Layout, Workload
from clusterbook.models.training.pipeline import filling_time, head_share, sending_time, slowest_stage
from clusterbook.record import formula

DISPATCH_HIDDEN = 0.5  # only the backward pass has other work, the weights' gradients, to hide a dispatch behind


@formula
def step_times(job: Workload, layout: Layout, cluster: Cluster) -> dict[str, Seconds]:
    """Seconds in each part of a step, for the mean GPU. Their sum is the step.

    step = microbatches x slowest stage + filling + exposed sends + exposed gradients + optimiser + stragglers
    + a fixed overhead.
    Any number may be an array. The layout is taken to be valid, and to fit in memory.
    """
    span = spans(layout, cluster.buildings)
    layers, microbatches = job.model.layers / layout.pipeline, layout.microbatches
    parts = layer_parts(job, layout, cluster, span)
    layer = sum(parts.values())
    head = head_time(job, layout, cluster.gpu)
    stage = slowest_stage(layers, layer, head * head_share(layout, job.schedule))
    mean_stage = layers * layer + head / layout.pipeline

    times = {name: microbatches * layers * time for name, time in parts.items()}
    times["matmul"] = times["matmul"] + microbatches * head / layout.pipeline
    times["optimizer"] = optimizer_time(job, layout, cluster.gpu)
    times["pipeline"] = sending_time(job, layout, cluster, span, stage)
    pace = stage + times["pipeline"] / microbatches
    times["data"] = times["data"] + gradient_time(job, layout, cluster, span, pace)
    filling = filling_time(layout, layers, layer, job.schedule)
    times["bubble"] = microbatches * np.maximum(stage - mean_stage, 0) + filling
    times["host"] = times["host"] + cluster.step_overhead
    times["stragglers"] = times["stragglers"] + straggler_share(layout.gpus, cluster.jitter) * microbatches * stage
    return times


def whole_step(job: Workload, layout: Layout, cluster: Cluster) -> Seconds:
    """The sum of `step_times`, with the layout's GPUs spread over as few buildings as hold them.

    It is not a formula of its own, since a step must stay the sum of its parts. Replace `step_times`.
    """
    return sum(step_times(job, layout, cluster.holding(layout.gpus)).values())


@formula
def layer_parts(job: Workload, layout: Layout, cluster: Cluster, span: Spans) -> dict[str, Seconds]:
    """One microbatch in one layer, forward and backward: its kernels, and the waits that they do not hide.

    Tensor traffic hides behind products, and only inside a domain. Experts' traffic hides behind the products that
    are left, keys and values behind attention, and the next layer's gathers behind the whole of this one. DualPipe
    pairs each microbatch with another, behind all of whose kernels the experts' traffic runs in the background.
    """
    parts = layer_times(job, layout, cluster.gpu)
    products, kernels = parts["matmul"], sum(parts.values())
    summing = traffic.tensor_traffic(job, layout, cluster, span)
    over_nvlink = (layout.tensor <= cluster.domain_gpus) & (span.tensor == 1)
    parts["tensor"] = exposed(summing, products * over_nvlink, cluster.layer_overlap)
    products_left = np.maximum(products - summing * over_nvlink, 0)
    dispatching = traffic.expert_traffic(job, layout, cluster, span)
    parts["expert"] = exposed(dispatching, products_left, DISPATCH_HIDDEN * cluster.layer_overlap)
    if job.schedule == "dualpipe":
        paired = exposed(dispatching, kernels - products + products_left, cluster.overlap)
        parts["expert"] = np.where(layout.microbatches > 1, paired, parts["expert"])
    parts["context"] = exposed(traffic.context_traffic(job, layout, cluster, span), parts["attention"], cluster.overlap)
    parts["stragglers"] = _busiest_experts_wait(job, layout, cluster)

    busy = sum(parts.values())
    parts["host"] = host_wait(job, layout, cluster, busy)
    parts["data"] = exposed(traffic.sharding_traffic(job, layout, cluster, span), busy + parts["host"], cluster.overlap)
    return parts


@formula
def host_wait(job: Workload, layout: Layout, cluster: Cluster, computing: Seconds) -> Seconds:
    """A GPU's wait in one layer for its host to launch kernels: (launching^4 + computing^4)^(1/4) - computing.

    The host runs ahead of long kernels and falls behind short ones, so the layer takes a soft maximum of the two.
    """
    recomputing = 1 + (layout.recompute == FULL) / 3
    launching = (cluster.host_time + job.model.expert_share * cluster.expert_host_time) * recomputing
    together = np.sqrt(np.sqrt(np.square(launching**2) + np.square(computing**2)))
    return np.maximum(together - computing, 0)


def _busiest_experts_wait(job: Workload, layout: Layout, cluster: Cluster) -> Seconds:
    """The busiest of e GPUs with n experts each is sqrt(2 ln e / n) standard deviations of an expert's load over."""
    if not np.any(job.model.experts):
        return 0.0
    local_experts = np.maximum(job.model.experts / layout.expert, 1)
    excess = cluster.expert_imbalance * np.sqrt(2 * np.log(layout.expert) / local_experts)
    return excess * expert_time(job, layout, cluster.gpu)


@formula
def gradient_time(job: Workload, layout: Layout, cluster: Cluster, span: Spans, pace: Seconds) -> Seconds:
    """The exposed part of summing the gradients, which go out a chunk of a pipeline, or else a layer, at a time."""
    buckets = np.where(layout.pipeline > 1, layout.interleave, job.model.layers)
    bucket = traffic.gradient_bucket(job, layout, cluster, span, buckets)
    return exposed_buckets(layout, cluster, bucket, buckets, pace)


@formula
def exposed_buckets(layout: Layout, cluster: Cluster, bucket: Seconds, buckets: Count, pace: Seconds) -> Seconds:
    """What is left of b buckets: bucket + `exposed`((b - 1) x bucket, min(microbatches, stages) x pace).

    Only the last microbatches are left to hide them behind, each of which takes `pace`. The last is never hidden.
    """
    last_microbatches = np.minimum(layout.microbatches, layout.pipeline) * pace
    return bucket + exposed((buckets - 1) * bucket, last_microbatches, cluster.overlap)


@formula
def straggler_share(gpus: Count, jitter: Fraction) -> Fraction:
    """Share by which the slowest GPU lags: jitter x log2(GPUs / 8). Efficiencies already hold the lag of one server."""
    return jitter * np.log2(np.maximum(gpus / 8, 1))
