# A server of eight AMD MI300X GPUs, each linked directly to the other seven, with 400 Gb/s each.
extends: null
values:
  hardware.year: {value: 2024, range: [2023, 2024], origin: assumed, why: launched at the end of 2023 and in volume in 2024}
  hardware.domain_gpus: {value: 8, origin: published, source: IX}
  hardware.tray_gpus: {value: 8, origin: published, source: IX}
  hardware.domain_racks: {value: 0.5, range: [0.25, 1], origin: assumed, why: one to four servers a rack as its cooling allows}
  hardware.domain_power: {value: 10.6 kW, range: [8.5 kW, 12 kW], origin: assumed, why: its GPUs and the 4.6 kW that the rest of an H100 server is rated for}
  hardware.gpu_power: {value: 750 W, origin: published, source: IX}
  hardware.memory: {value: 192 GB, origin: published, source: IX}
  hardware.memory_scale: {value: 106.9%, origin: assumed, why: as on H100}
  hardware.memory_bandwidth: {value: 5.3 TB/s, origin: published, source: IX}
  hardware.nvlink_bandwidth: {value: 448 GB/s, origin: published, source: IX}
  hardware.nvlinks: {value: 7, origin: published, source: IX}
  hardware.mesh: {value: true, origin: published, source: IX}
  hardware.network_bandwidth: {value: 400 Gb/s, origin: published, source: IX}
  hardware.flops_bf16: {value: 1307 TFLOP/s, origin: published, source: IX}
  hardware.flops_fp8: {value: 2615 TFLOP/s, origin: published, source: IX}
  hardware.flops_fp4: {value: 0 FLOP/s, origin: published, source: IX}
  hardware.cores: {value: 304, range: [304, 320], origin: assumed, why: the compute units enabled; the chip has 320}
  hardware.matmul_efficiency: {value: 51.4%, range: [40%, 60%], origin: measured, source: MLE, why: the best BF16 product measured; no training run checks it}
  cost.gpu: {value: "25,000 USD", range: [14000 USD, 42000 USD], origin: assumed, why: "a guess for 2026: we found no listing, so from a third of an H100 to a little over"}
  cost.rent: {value: 3.5 USD/h, range: [2.3 USD/h, 7 USD/h], origin: assumed, source: IX, why: "2.3 times a three-year contract in April 2026, as for H100"}
