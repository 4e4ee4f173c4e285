# A server of eight A100 SXM 80 GB GPUs with 200 Gb/s each, as in DGX A100.
extends: null
values:
  hardware.year: {value: 2020, range: [2020, 2021], origin: assumed, why: shipments began in 2020 and the 80 GB part reached volume in 2021}
  hardware.domain_gpus: {value: 8, origin: published, source: SC21}
  hardware.tray_gpus: {value: 8, origin: published, source: SC21}
  hardware.domain_racks: {value: 0.25, range: [0.25, 0.5], origin: assumed, why: two to four servers fit a rack's power}
  hardware.domain_power: {value: 6.5 kW, range: [5 kW, 7 kW], origin: assumed, why: the rating of a DGX A100; other makers' servers differ}
  hardware.gpu_power: {value: 400 W, origin: published, source: MLE}
  hardware.memory: {value: 80 GB, origin: published, source: MLE}
  hardware.memory_scale: {value: 106.9%, origin: assumed, why: as on H100}
  hardware.memory_bandwidth: {value: 2 TB/s, origin: published, source: MLE}
  hardware.nvlink_bandwidth: {value: 300 GB/s, origin: published, source: MLE}
  hardware.nvlinks: {value: 12, origin: published, source: MLE}
  hardware.mesh: {value: false, origin: published, source: MLE}
  hardware.network_bandwidth: {value: 200 Gb/s, origin: published, source: SC21}
  hardware.flops_bf16: {value: 312 TFLOP/s, origin: published, source: MLE}
  hardware.flops_fp8: {value: 0 FLOP/s, origin: published, source: MLE}
  hardware.flops_fp4: {value: 0 FLOP/s, origin: published, source: MLE}
  hardware.cores: {value: 108, range: [108, 128], origin: assumed, why: those enabled; the chip has 128}
  hardware.matmul_efficiency: {value: 95.9%, range: [85%, 100%], origin: fitted, source: SC21, why: 13 Megatron-LM runs}
  cost.gpu: {value: "15,000 USD", range: [8000 USD, 25000 USD], origin: assumed, why: "a guess for 2026, at well under half an H100"}
  cost.rent: {value: 1.5 USD/h, range: [1 USD/h, 4 USD/h], origin: assumed, why: "a guess for 2026, at half an H100"}
