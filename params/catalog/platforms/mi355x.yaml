# A server of eight AMD MI355X GPUs, each linked directly to the other seven, with 400 Gb/s each.
extends: mi300x
values:
  hardware.year: {value: 2025, range: [2025, 2026], origin: assumed, why: shipments began in the second half of 2025}
  hardware.domain_power: {value: 15.8 kW, range: [13.5 kW, 18 kW], origin: assumed, why: its GPUs and the 4.6 kW that the rest of an H100 server is rated for}
  hardware.gpu_power: {value: 1400 W, origin: published, source: IX}
  hardware.memory: {value: 288 GB, origin: published, source: IX}
  hardware.memory_bandwidth: {value: 8 TB/s, origin: published, source: IX}
  hardware.nvlink_bandwidth: {value: 535 GB/s, origin: published, source: IX}
  hardware.flops_bf16: {value: 2516 TFLOP/s, origin: published, source: IX}
  hardware.flops_fp8: {value: 5033 TFLOP/s, origin: published, source: IX}
  hardware.flops_fp4: {value: 10066 TFLOP/s, origin: published, source: IX}
  hardware.cores: {value: 256, range: [256, 288], origin: assumed, why: the compute units enabled}
  hardware.matmul_efficiency: {value: 62.6%, range: [50%, 70%], origin: measured, source: MLE, why: the best BF16 product measured}
  cost.gpu: {value: "36,000 USD", range: [20000 USD, 60000 USD], origin: assumed, why: "a guess for 2026: we found no listing, so from under half a B200 to a little over"}
  cost.rent: {value: 4.8 USD/h, range: [3.2 USD/h, 10 USD/h], origin: assumed, source: IX, why: "2.3 times a three-year contract in April 2026, as for H100"}
