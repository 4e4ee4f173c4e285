# Meta's planned Vera Rubin system: 72 GPUs in one rack.
extends: null
values:
  hardware.year: {value: 2026, range: [2026, 2027], origin: assumed, why: announced for the second half of 2026}
  hardware.domain_gpus: {value: 72, origin: published, source: PROM}
  hardware.tray_gpus: {value: 4, range: [2, 4], origin: assumed, why: as in the earlier NVL72 racks}
  hardware.domain_racks: {value: 1, origin: published, source: VR}
  hardware.domain_power: {value: 170 kW, range: [170 kW, 227 kW], origin: assumed, why: Meta says over 170 kW; one rack maker lists 187 to 227 kW}
  hardware.gpu_power: {value: 1800 W, range: [1600 W, 2300 W], origin: assumed, why: unpublished; GPUs take about three quarters of an NVL72 rack's power}
  hardware.memory: {value: 288 GB, origin: published, source: VR}
  hardware.memory_scale: {value: 100%, range: [100%, 107%], origin: assumed, why: "advertised at its real capacity, as B300 is"}
  hardware.memory_bandwidth: {value: 19.2 TB/s, origin: published, source: PROM}
  hardware.nvlink_bandwidth: {value: 1500 GB/s, origin: published, source: PROM}
  hardware.nvlinks: {value: 36, range: [18, 36], origin: assumed, why: its greater bandwidth comes from faster links or from twice as many}
  hardware.mesh: {value: false, origin: published, source: MLE}
  hardware.network_bandwidth: {value: 1600 Gb/s, range: [800 Gb/s, 1600 Gb/s], origin: assumed, why: unpublished for Meta's rack; the same as Clemente or twice it}
  hardware.flops_bf16: {value: 4000 TFLOP/s, origin: published, source: VR}
  hardware.flops_fp8: {value: 17500 TFLOP/s, origin: published, source: PROM}
  hardware.flops_fp4: {value: 35000 TFLOP/s, origin: published, source: PROM}
  hardware.cores: {value: 224, range: [200, 256], origin: assumed, why: two dies of about 112}
  hardware.matmul_efficiency: {value: 75%, range: [60%, 90%], origin: assumed, why: the span of the three generations before it}
  cost.gpu: {value: "75,000 USD", range: [45000 USD, 130000 USD], origin: assumed, why: "a guess for 2026: no price is listed, and it has 1.6 times the BF16 peak of GB300"}
  cost.rent: {value: 14 USD/h, range: [9 USD/h, 30 USD/h], origin: assumed, why: "a guess for 2026: GB300's, in proportion to the price"}
