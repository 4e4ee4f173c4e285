# A server of eight H800 SXM GPUs with 400 Gb/s each: H100's chip with fewer NVLink connections.
extends: h100
values:
  hardware.year: {value: 2023, range: [2023, 2024], origin: assumed, why: shipments began in 2023}
  hardware.nvlink_bandwidth: {value: 200 GB/s, origin: published, source: DS}
  hardware.nvlinks: {value: 8, origin: published, source: DS, why: at H100's 25 GB/s each}
  hardware.network_bandwidth: {value: 400 Gb/s, origin: published, source: DS}
  hardware.matmul_efficiency: {value: 78.9%, range: [70%, 85%], origin: assumed, why: "as fitted on H100, which is the same chip"}
  cost.gpu: {value: "38,750 USD", range: [22000 USD, 55000 USD], origin: assumed, why: "a guess for 2026: we found no listing, so H100's price"}
  cost.rent: {value: 2.95 USD/h, range: [2 USD/h, 7 USD/h], origin: assumed, why: "a guess for 2026: H100's; DeepSeek's report reckons with the low end"}
