"""Size, memory, power and dense peak of one NVLink domain, and the bytes that each FLOP gets."""

from clusterbook.cluster.results import Answer, Result
from clusterbook.models.hardware.roofline import bytes_per_flop, domain_peak, peak_per_watt
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

RESULTS = {
    "domain_gpus": Result("count", "GPUs in a domain"),
    "domain_memory": Result("B", "GPU memory of a domain", better="higher"),
    "domain_power": Result("W", "rated power of a domain"),
    "rack_power": Result("W", "rated power of a rack"),
    "gpu_share_of_power": Result("fraction", "share of a domain's power that its GPUs may draw"),
    "domain_bf16": Result("FLOP/s", "dense BF16 peak of a domain", better="higher"),
    "domain_fp8": Result("FLOP/s", "dense FP8 peak of a domain"),
    "domain_fp4": Result("FLOP/s", "dense FP4 peak of a domain"),
    "per_watt_bf16": Result("FLOP/J", "dense BF16 peak per watt of domain power", better="higher"),
    "per_watt_fp8": Result("FLOP/J", "dense FP8 peak per watt of domain power"),
    "per_watt_fp4": Result("FLOP/J", "dense FP4 peak per watt of domain power"),
    "memory_per_flop": Result("B/FLOP", "memory bytes per BF16 FLOP"),
    "nvlink_per_flop": Result("B/FLOP", "NVLink bytes per BF16 FLOP"),
    "network_per_flop": Result("B/FLOP", "network bytes per BF16 FLOP", better="higher"),
}


@derived
def answer(s: Scenario) -> Answer:
    gpus, power = s["hardware.domain_gpus"], s["hardware.domain_power"]
    bf16, fp8, fp4 = s["hardware.flops_bf16"], s["hardware.flops_fp8"], s["hardware.flops_fp4"]
    return {
        "domain_gpus": gpus,
        "domain_memory": gpus * s["hardware.memory"],
        "domain_power": power,
        "rack_power": power / s["hardware.domain_racks"],
        "gpu_share_of_power": gpus * s["hardware.gpu_power"] / power,
        "domain_bf16": domain_peak(gpus, bf16),
        "domain_fp8": domain_peak(gpus, fp8),
        "domain_fp4": domain_peak(gpus, fp4),
        "per_watt_bf16": peak_per_watt(gpus, bf16, power),
        "per_watt_fp8": peak_per_watt(gpus, fp8, power),
        "per_watt_fp4": peak_per_watt(gpus, fp4, power),
        "memory_per_flop": bytes_per_flop(s["hardware.memory_bandwidth"], bf16),
        "nvlink_per_flop": bytes_per_flop(s["hardware.nvlink_bandwidth"], bf16),
        "network_per_flop": bytes_per_flop(s["hardware.network_bandwidth"], bf16),
    }
