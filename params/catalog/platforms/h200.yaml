# A server of eight H200 SXM GPUs with 400 Gb/s each: H100's chip with more and faster memory.
extends: h100
values:
  hardware.year: {value: 2024, range: [2024, 2025], origin: assumed, why: shipments began in the middle of 2024}
  hardware.domain_power: {value: 10.2 kW, origin: published, source: IX}
  hardware.memory: {value: 141 GB, origin: published, source: IX}
  hardware.memory_bandwidth: {value: 4.8 TB/s, origin: published, source: IX}
  hardware.matmul_efficiency: {value: 78.9%, range: [70%, 85%], origin: assumed, source: MLE, why: as fitted on H100; the best product measured on either reaches 80.3%}
  cost.gpu: {value: "41,500 USD", range: [28000 USD, 55000 USD], origin: assumed, why: "listed at 32,000 to 35,000 USD a GPU by 2026, and we add 8,000 for its share of the server"}
  cost.rent: {value: 3.6 USD/h, range: [2.5 USD/h, 7 USD/h], origin: assumed, source: IX, why: "2.3 times a three-year contract in April 2026, as for H100"}
