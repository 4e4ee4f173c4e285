"""The model, the software and the machine of a training job, as a scenario describes them."""

import numpy as np

from clusterbook.cluster.links import fabric, site_link
from clusterbook.cluster.replicas import at_one_site
from clusterbook.cluster.sizing import building_domains, slice_gpus
from clusterbook.models.quantities import Bytes, FlopsPerSecond
from clusterbook.models.training.cluster import Cluster
from clusterbook.models.training.kernels import Gpu
from clusterbook.models.training.layout import Workload
from clusterbook.models.training.memory import usable_memory
from clusterbook.models.training.transformer import Transformer, grouped_attention_weights
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived, once

PEAKS = {
    "fp16": "hardware.flops_bf16",
    "bf16": "hardware.flops_bf16",
    "fp8": "hardware.flops_fp8",
    "mxfp8": "hardware.flops_fp8",
    "fp4": "hardware.flops_fp4",
}


@once
def transformer(s: Scenario) -> Transformer:
    layers, hidden, experts = s["model.layers"], s["model.hidden"], s["model.experts"]
    heads, kv_heads = s["model.heads"], s["model.kv_heads"]
    s.require(kv_heads <= heads, "model.kv_heads", "is more than model.heads. Lower it.")
    routes = (experts == 0) | (s["model.active_experts"] <= experts)
    s.require(routes, "model.active_experts", "is more than model.experts. Lower it.")
    head_size = s.unless_auto("model.head_size", hidden / heads)
    attention_weights = grouped_attention_weights(hidden, heads, kv_heads, head_size)
    return Transformer(
        layers=layers,
        hidden=hidden,
        ffn=s["model.ffn"],
        gated=s["model.gated"],
        heads=heads,
        kv_heads=kv_heads,
        head_size=head_size,
        attention_weights=s.unless_auto("model.attention_weights", attention_weights),
        vocabulary=s["model.vocabulary"],
        experts=experts,
        active_experts=s["model.active_experts"],
        shared_experts=s["model.shared_experts"],
        expert_ffn=s.unless_auto("model.expert_ffn", s["model.ffn"]),
        expert_share=(experts > 0) * np.maximum(1 - s["model.dense_layers"] / layers, 0),
        tied_embeddings=s["model.tied_embeddings"],
        window=s["model.window"],
        window_share=s["model.window_share"],
        other_weights=s["model.other_weights"],
        expert_nodes=s["model.expert_nodes"],
        chunked=s["model.chunked"],
    )


@derived
def training_job(s: Scenario) -> Workload:
    return Workload(
        model=transformer(s),
        sequence=s["job.sequence"],
        precision=s["job.precision"],
        sequence_parallel=s["job.sequence_parallel"],
        fused_attention=s["job.fused_attention"],
        gradient_bytes=s["job.gradient_bytes"],
        schedule=s["job.schedule"],
        activation_share=s["job.activation_share"],
    )


@derived
def peak_flops(s: Scenario) -> FlopsPerSecond:
    precision = s["job.precision"]
    peak = s[PEAKS[precision]]
    s.require(peak > 0, "job.precision", f"{s['hardware.platform']} has no {precision} units. Choose bf16.")
    return peak


@derived
def gpu(s: Scenario) -> Gpu:
    """The rates that the job's software achieves on one GPU."""
    speed, peak = s["job.speed"], peak_flops(s)
    if s["job.precision"] == "fp4":  # power, not the count of units, limits what is sustained
        peak = np.minimum(peak, 2 * np.maximum(s["hardware.flops_fp8"], s["hardware.flops_bf16"]))
    if s["job.precision"] in ("fp8", "mxfp8", "fp4"):
        peak = peak * s["job.narrow_efficiency"]
    if s["job.precision"] in ("mxfp8", "fp4"):
        peak = peak * s["job.block_scale_efficiency"]
    sustained = speed * s["hardware.matmul_efficiency"]
    matmul_16 = sustained * s["hardware.flops_bf16"]
    rates = Gpu(
        matmul=sustained * peak,
        matmul_16=matmul_16,
        attention=matmul_16 * s["job.attention_efficiency"],
        bandwidth=speed * s["job.memory_efficiency"] * s["hardware.memory_bandwidth"],
        cores=s["hardware.cores"],
    )
    if not np.any(s["model.experts"]):
        return rates
    return rates._replace(
        expert_efficiency=s["job.expert_efficiency"],
        expert_time=s["job.expert_time"] / speed,
        routing_efficiency=s["job.routing_efficiency"],
    )


@once
def cluster(s: Scenario) -> Cluster:
    """The machine as the job's software uses it. Its method `holding` spreads a job over buildings."""
    s = at_one_site(s)
    links = fabric(s, gpus_in_building=1)
    beside_kernels = s["job.traffic_efficiency"]
    domain = slice_gpus(s)
    machine = Cluster(
        gpu=gpu(s),
        fabric=links._replace(nvlink=links.nvlink * beside_kernels, network=links.network * beside_kernels),
        domain_gpus=domain,
        buildings=1,
        layer_overlap=s["job.layer_overlap"],
        overlap=s["job.overlap"],
        jitter=s["job.jitter"],
        host_time=s["job.host_time"],
        step_overhead=s["job.step_overhead"],
        building_gpus=domain * building_domains(s),
        site_link=site_link(s) * s["collective.backbone_efficiency"],
    )
    if not np.any(s["model.experts"]):
        return machine
    return machine._replace(
        expert_host_time=s["job.expert_host_time"],
        expert_imbalance=s["job.expert_imbalance"],
        dispatch_efficiency=s["job.dispatch_efficiency"],
        dispatch_merging=s["job.dispatch_merging"],
    )


@derived
def memory_limit(s: Scenario) -> Bytes:
    capacity = s["hardware.memory"] * s["hardware.memory_scale"]
    return usable_memory(capacity, s["job.memory_reserve"], s["job.memory_waste"])
