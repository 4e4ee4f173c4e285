# Meta's GB300 system: 72 GPUs in one rack, 800 Gb/s each.
extends: gb300
values:
  hardware.domain_gpus: {value: 72, origin: published, source: PROM}
  hardware.domain_racks: {value: 1, origin: published, source: PROM}
  hardware.domain_power: {value: 135 kW, origin: published, source: PROM}
  hardware.memory: {value: 288 GB, origin: published, source: PROM}
  hardware.memory_scale: {value: 100.14%, origin: assumed, why: as on B300}
  hardware.network_bandwidth: {value: 800 Gb/s, origin: published, source: PROM}
