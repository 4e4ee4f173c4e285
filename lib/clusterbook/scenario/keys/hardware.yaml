# One platform: its GPUs, trays, domains and links.

hardware.nvlinks:
  label: number of NVLink connections of a GPU
  help: Links from each GPU to the switches of its domain.
  unit: count
  min: 1
  default: {value: 18, origin: assumed, why: as on H100 and Blackwell}

hardware.platform:
  label: platform
  help: The GPU system, by its name in the catalogue. Any other hardware key overrides the catalogue's figure.
  unit: text
  catalog: platforms
  needs: [hardware.domain_gpus, hardware.memory, hardware.domain_power]
  default: {value: h100, origin: assumed, why: the most common training system}

hardware.year:
  label: year of introduction
  help: Year in which the platform first shipped. Growth rates are measured over it.
  unit: number
  min: 2000
  max: 2100
  default: {value: 2022, range: [2022, 2023], origin: assumed, why: shipments began late in 2022 and reached volume in 2023}

hardware.domain_gpus:
  label: GPUs per domain
  help: GPUs joined by NVLink into one domain, spares included.
  unit: count
  min: 1
  max: 10000
  default: {value: 8, origin: published, source: L3}

hardware.tray_gpus:
  label: GPUs per tray
  help: GPUs in the smallest unit that is taken out for repair.
  unit: count
  min: 1
  default: {value: 8, origin: published, source: L3}

hardware.domain_racks:
  label: racks per domain
  help: Racks that one domain fills; a half if two domains share a rack.
  unit: number
  above: 0
  default: {value: 0.5, origin: published, source: L3}

hardware.domain_power:
  label: power per domain
  help: Rated draw of one domain with its CPUs, switches and network cards, before cooling.
  unit: W
  above: 0 W
  default: {value: 10.2 kW, range: [8 kW, 11 kW], origin: assumed, why: the rating of a DGX H100; other makers' servers differ}

hardware.gpu_power:
  label: GPU power limit
  help: Highest sustained draw of one GPU.
  unit: W
  above: 0 W
  default: {value: 700 W, origin: published, source: MLE}

hardware.memory:
  label: GPU memory
  help: High-bandwidth memory of one GPU.
  unit: B
  above: 0 B
  default: {value: 80 GB, origin: published, source: DGXC}

hardware.memory_scale:
  label: real over advertised memory
  help: Capacity that the driver shows, over hardware.memory. Most GPUs are named in GB and built in GiB.
  unit: fraction
  above: 0
  max: 110%
  default: {value: 106.9%, origin: assumed, why: "nvidia-smi shows 81,559 MiB"}

hardware.memory_bandwidth:
  label: memory bandwidth
  help: Peak bandwidth between one GPU and its memory.
  unit: B/s
  above: 0 B/s
  default: {value: 3.35 TB/s, origin: published, source: MLE}

hardware.nvlink_bandwidth:
  label: NVLink bandwidth
  help: Peak NVLink bandwidth of one GPU, one way. Vendors quote twice this.
  unit: B/s
  above: 0 B/s
  default: {value: 450 GB/s, origin: published, source: MLE}

hardware.mesh:
  label: mesh links in a domain
  help: Whether each pair of GPUs in a domain has a link of its own, with no switch. A smaller group then gets less bandwidth.
  unit: flag
  default: {value: false, origin: published, source: MLE}

hardware.network_bandwidth:
  label: network bandwidth per GPU
  help: Line rate of the training network at one GPU, one way.
  unit: B/s
  show: Gb/s
  above: 0 B/s
  default: {value: 400 Gb/s, origin: published, source: L3}

hardware.flops_bf16:
  label: BF16 peak
  help: Dense peak of one GPU in BF16 or FP16. Vendors often quote the sparse figure, which is twice this.
  unit: FLOP/s
  above: 0 FLOP/s
  default: {value: 989 TFLOP/s, origin: published, source: DGXC}

hardware.flops_fp8:
  label: FP8 peak
  help: Dense peak of one GPU in FP8 or MXFP8; 0 FLOP/s if it has no such units.
  unit: FLOP/s
  default: {value: 1979 TFLOP/s, origin: published, source: DGXC}

hardware.flops_fp4:
  label: FP4 peak
  help: Dense peak of one GPU in FP4; 0 FLOP/s if it has no such units.
  unit: FLOP/s
  default: {value: 0 FLOP/s, origin: published, source: DGXC}

hardware.baseline:
  label: baseline platform
  help: The catalogue platform that this one is compared with.
  unit: text
  default: {value: a100, origin: assumed, why: the oldest in the catalogue}

hardware.candidates:
  label: platforms to choose from
  help: The platforms that `size` and the purchase report compare. Empty means hardware.platform, h100, h200, b200, gb200 and gb300.
  unit: text
  many: true
  default: {value: [], origin: assumed, why: the scenario's own and those that are widely sold}

hardware.narrow_share:
  label: share of work in the narrowest format
  help: When peaks are compared between platforms, the share of FLOPs that run in FP4 or FP8; the rest run in BF16.
  unit: fraction
  default: {value: 50%, range: [0%, 100%], origin: assumed, why: statements about growth seldom name a precision}

hardware.matmul_efficiency:
  label: matrix efficiency
  help: Share of the peak that very large matrix products sustain. Each platform in the catalogue has its own.
  unit: fraction
  above: 0
  default: {value: 78.9%, range: [70%, 85%], origin: fitted, source: DGXC, why: 12 NeMo runs}

hardware.cores:
  label: number of GPU cores
  help: Streaming multiprocessors in one GPU. The more there are, the larger a matrix must be to keep them busy.
  unit: count
  min: 1
  max: 10000
  default: {value: 132, range: [132, 144], origin: assumed, why: those enabled in H100 SXM; the die has 144}
