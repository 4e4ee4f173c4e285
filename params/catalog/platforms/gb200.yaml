# NVIDIA's reference GB200 NVL72: 72 GPUs in one rack, 400 Gb/s each.
extends: null
values:
  hardware.year: {value: 2024, range: [2024, 2025], origin: assumed, why: shipments began late in 2024 and reached volume in 2025}
  hardware.domain_gpus: {value: 72, origin: published, source: DGXC}
  hardware.tray_gpus: {value: 4, range: [2, 4], origin: assumed, why: NVIDIA puts two boards of two GPUs in a tray; some operators fit half as many}
  hardware.domain_racks: {value: 1, origin: published, source: DGXC}
  hardware.domain_power: {value: 120 kW, range: [120 kW, 132 kW], origin: assumed, why: the ratings that rack makers quote}
  hardware.gpu_power: {value: 1200 W, origin: published, source: MLE}
  hardware.memory: {value: 186 GB, origin: published, source: DGXC}
  hardware.memory_scale: {value: 106.9%, origin: assumed, why: as on H100}
  hardware.memory_bandwidth: {value: 8 TB/s, origin: published, source: DGXC}
  hardware.nvlink_bandwidth: {value: 900 GB/s, origin: published, source: MLE}
  hardware.nvlinks: {value: 18, origin: published, source: MLE}
  hardware.mesh: {value: false, origin: published, source: MLE}
  hardware.network_bandwidth: {value: 400 Gb/s, range: [400 Gb/s, 800 Gb/s], origin: assumed, why: one ConnectX-7 a GPU; some operators fit two}
  hardware.flops_bf16: {value: 2450 TFLOP/s, origin: published, source: DGXC}
  hardware.flops_fp8: {value: 4900 TFLOP/s, origin: published, source: DGXC}
  hardware.flops_fp4: {value: 9800 TFLOP/s, origin: published, source: DGXC}
  hardware.cores: {value: 152, range: [152, 160], origin: assumed, why: those enabled; the chip has 160}
  hardware.matmul_efficiency: {value: 67.8%, range: [60%, 80%], origin: fitted, source: BRIDGE, why: 3 runs of Llama 3 405B on GB200}
  cost.gpu: {value: "41,700 USD", range: [33000 USD, 62000 USD], origin: assumed, why: "a rack of 72 was listed at about 3 million USD by 2026"}
  cost.rent: {value: 7.5 USD/h, range: [5 USD/h, 15 USD/h], origin: assumed, source: IX, why: "2.3 times a three-year contract in April 2026, as for H100"}
