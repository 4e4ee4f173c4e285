# A server of eight B200 GPUs with 400 Gb/s each, as in DGX B200.
extends: null
values:
  hardware.year: {value: 2024, range: [2024, 2025], origin: assumed, why: shipments began late in 2024 and reached volume in 2025}
  hardware.domain_gpus: {value: 8, origin: published, source: IX}
  hardware.tray_gpus: {value: 8, origin: published, source: IX}
  hardware.domain_racks: {value: 0.5, range: [0.25, 1], origin: assumed, why: one to four servers a rack as its cooling allows}
  hardware.domain_power: {value: 14.3 kW, origin: published, source: IX}
  hardware.gpu_power: {value: 1000 W, origin: published, source: DGXC}
  hardware.memory: {value: 180 GB, origin: published, source: DGXC}
  hardware.memory_scale: {value: 106.9%, origin: assumed, why: as on H100}
  hardware.memory_bandwidth: {value: 7.7 TB/s, origin: published, source: DGXC}
  hardware.nvlink_bandwidth: {value: 900 GB/s, origin: published, source: DGXC}
  hardware.nvlinks: {value: 18, origin: published, source: MLE}
  hardware.mesh: {value: false, origin: published, source: MLE}
  hardware.network_bandwidth: {value: 400 Gb/s, origin: published, source: IX}
  hardware.flops_bf16: {value: 2250 TFLOP/s, origin: published, source: DGXC}
  hardware.flops_fp8: {value: 4500 TFLOP/s, origin: published, source: DGXC}
  hardware.flops_fp4: {value: 9000 TFLOP/s, origin: published, source: DGXC}
  hardware.cores: {value: 148, range: [148, 160], origin: assumed, why: those enabled; the chip has 160}
  hardware.matmul_efficiency: {value: 67.8%, range: [60%, 80%], origin: fitted, source: BRIDGE, why: as fitted on GB200; it puts 4 dense runs on B200 within 10%}
  cost.gpu: {value: "48,000 USD", range: [34000 USD, 68000 USD], origin: assumed, why: "listed at 40,000 USD a GPU by 2026, and we add 8,000 for its share of the server"}
  cost.rent: {value: 6.6 USD/h, range: [4.4 USD/h, 13 USD/h], origin: assumed, source: IX, why: "2.3 times a three-year contract in April 2026, as for H100"}
