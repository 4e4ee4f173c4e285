# NVIDIA's reference GB300 NVL72: 72 GPUs in one rack, 800 Gb/s each.
extends: gb200
values:
  hardware.year: {value: 2025, range: [2025, 2026], origin: assumed, why: shipments began in the second half of 2025}
  hardware.domain_power: {value: 135 kW, range: [132 kW, 142 kW], origin: assumed, why: the ratings that rack makers quote}
  hardware.gpu_power: {value: 1400 W, origin: published, source: PROM}
  hardware.memory: {value: 279 GB, origin: published, source: DGXC}
  hardware.network_bandwidth: {value: 800 Gb/s, range: [400 Gb/s, 800 Gb/s], origin: assumed, why: one ConnectX-8 a GPU; some fabrics run it at half speed}
  hardware.flops_fp4: {value: 14700 TFLOP/s, origin: published, source: DGXC}
  hardware.matmul_efficiency: {value: 86.3%, range: [70%, 90%], origin: fitted, source: BRIDGE, why: 2 runs of Llama 3 405B on GB300}
  cost.gpu: {value: "47,000 USD", range: [36000 USD, 80000 USD], origin: assumed, why: "a guess for 2026: GB200's price, with the premium of B300 over B200"}
  cost.rent: {value: 9 USD/h, range: [6 USD/h, 18 USD/h], origin: assumed, source: IX, why: "2.3 times a three-year contract in April 2026, as for H100"}
