# A node of four GH200 superchips with 200 Gb/s each, as in Alps: H100's chip beside a Grace CPU, linked with no switch.
extends: h100
values:
  hardware.year: {value: 2024, range: [2023, 2024], origin: assumed, why: shipments began late in 2023 and reached volume in 2024}
  hardware.domain_gpus: {value: 4, origin: published, source: CROSSPIPE}
  hardware.tray_gpus: {value: 4, origin: published, source: CROSSPIPE}
  hardware.domain_racks: {value: 0.1, range: [0.01, 0.25], origin: assumed, why: from a supercomputer's cabinet to four nodes a rack}
  hardware.domain_power: {value: 3.6 kW, range: [2.8 kW, 4.6 kW], origin: assumed, why: "four modules of 660 W to 1,000 W with their CPUs, and the network cards"}
  hardware.gpu_power: {value: 620 W, range: [560 W, 900 W], origin: assumed, why: the GPU shares its module's limit with the CPU}
  hardware.memory: {value: 96 GB, origin: published, source: CROSSPIPE}
  hardware.memory_bandwidth: {value: 4 TB/s, range: [4 TB/s, 4.9 TB/s], origin: assumed, why: the part with 96 GB; that with 144 GB is faster}
  hardware.nvlink_bandwidth: {value: 450 GB/s, origin: published, source: MLE}
  hardware.mesh: {value: true, origin: assumed, why: six links go to each of the other three GPUs}
  hardware.network_bandwidth: {value: 200 Gb/s, range: [200 Gb/s, 400 Gb/s], origin: assumed, why: one Slingshot card a GPU; other systems fit InfiniBand}
  hardware.matmul_efficiency: {value: 78.9%, range: [65%, 85%], origin: assumed, why: "as fitted on H100, which is the same chip"}
  cost.gpu: {value: "42,000 USD", range: [28000 USD, 55000 USD], origin: assumed, why: "a guess for 2026: about H200's price"}
  cost.rent: {value: 3.3 USD/h, range: [1.5 USD/h, 7 USD/h], origin: assumed, why: "a guess for 2026: between H100's and H200's"}
