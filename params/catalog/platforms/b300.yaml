# A server of eight B300 GPUs with 800 Gb/s each, as in DGX B300.
extends: b200
values:
  hardware.year: {value: 2025, range: [2025, 2026], origin: assumed, why: shipments began in the second half of 2025}
  hardware.domain_power: {value: 14.5 kW, origin: published, source: IX}
  hardware.gpu_power: {value: 1100 W, range: [1000 W, 1300 W], origin: assumed, source: IX, why: sources differ over this span}
  hardware.memory: {value: 288 GB, origin: published, source: IX}
  hardware.memory_scale: {value: 100.14%, origin: assumed, why: "nvidia-smi shows 275,040 MiB, which is the advertised figure"}
  hardware.memory_bandwidth: {value: 8 TB/s, origin: published, source: IX}
  hardware.network_bandwidth: {value: 800 Gb/s, origin: published, source: IX}
  hardware.flops_fp4: {value: 13500 TFLOP/s, range: [12600 TFLOP/s, 15000 TFLOP/s], origin: assumed, source: IX, why: sources differ over this span}
  hardware.matmul_efficiency: {value: 78.6%, range: [60%, 85%], origin: measured, source: MLE, why: the best BF16 product measured}
  cost.gpu: {value: "53,000 USD", range: [38000 USD, 75000 USD], origin: assumed, why: "listed at 45,000 USD a GPU by 2026, and we add 8,000 for its share of the server"}
  cost.rent: {value: 7.9 USD/h, range: [5.3 USD/h, 16 USD/h], origin: assumed, source: IX, why: "2.3 times a three-year contract in April 2026, as for H100"}
