# A server of eight H100 SXM GPUs with 400 Gb/s each, as in DGX H100 and Meta's Grand Teton.
extends: null
values:
  hardware.year: {value: 2022, range: [2022, 2023], origin: assumed, why: shipments began late in 2022 and reached volume in 2023}
  hardware.domain_gpus: {value: 8, origin: published, source: L3}
  hardware.tray_gpus: {value: 8, origin: published, source: L3}
  hardware.domain_racks: {value: 0.5, origin: published, source: L3}
  hardware.domain_power: {value: 10.2 kW, range: [8 kW, 11 kW], origin: assumed, why: the rating of a DGX H100; other makers' servers differ}
  hardware.gpu_power: {value: 700 W, origin: published, source: MLE}
  hardware.memory: {value: 80 GB, origin: published, source: DGXC}
  hardware.memory_scale: {value: 106.9%, origin: assumed, why: "nvidia-smi shows 81,559 MiB"}
  hardware.memory_bandwidth: {value: 3.35 TB/s, origin: published, source: MLE}
  hardware.nvlink_bandwidth: {value: 450 GB/s, origin: published, source: MLE}
  hardware.nvlinks: {value: 18, origin: published, source: MLE}
  hardware.mesh: {value: false, origin: published, source: MLE}
  hardware.network_bandwidth: {value: 400 Gb/s, origin: published, source: L3}
  hardware.flops_bf16: {value: 989 TFLOP/s, origin: published, source: DGXC}
  hardware.flops_fp8: {value: 1979 TFLOP/s, origin: published, source: DGXC}
  hardware.flops_fp4: {value: 0 FLOP/s, origin: published, source: DGXC}
  hardware.cores: {value: 132, range: [132, 144], origin: assumed, why: those enabled in H100 SXM; the die has 144}
  hardware.matmul_efficiency: {value: 78.9%, range: [70%, 85%], origin: fitted, source: DGXC, why: 12 NeMo runs}
  cost.gpu: {value: "38,750 USD", range: [22000 USD, 48000 USD], origin: assumed, why: "a server of eight was listed at 310,000 USD in 2024"}
  cost.rent: {value: 2.95 USD/h, range: [2 USD/h, 7 USD/h], origin: assumed, source: IX, why: "the median on demand in 2026"}
