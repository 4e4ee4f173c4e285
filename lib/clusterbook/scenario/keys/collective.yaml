# Collective operations, and how much of a link they can use.

collective.operation:
  label: operation
  help: The collective, spelled as nccl-tests does.
  unit: choice
  choices: [all_reduce, all_gather, reduce_scatter, alltoall, sendrecv]
  default: {value: all_reduce, origin: assumed, why: the usual test of a fabric}

collective.size:
  label: buffer size
  help: The whole buffer on one GPU, as in the size column of nccl-tests.
  unit: B
  above: 0 B
  default: {value: 1 GiB, origin: assumed, why: large enough to measure bandwidth}

collective.gpus:
  label: GPUs in the operation
  help: GPUs that take part.
  unit: count
  min: 1
  max: 100M
  default: {value: 256, origin: assumed, why: enough to span several domains}

collective.gpus_per_domain:
  label: GPUs from each domain
  help: GPUs that take part in each NVLink domain; auto is all of them.
  unit: count
  min: 1
  words: [auto]
  default: {value: auto, origin: assumed, why: whole domains}

collective.buildings:
  label: buildings in the operation
  help: Buildings over which the GPUs are evenly spread; auto is the fewest that hold them.
  unit: count
  min: 1
  words: [auto]
  default: {value: auto, origin: assumed, why: buildings are filled in turn}

collective.algorithm:
  label: collective algorithm
  help: auto picks a ring or a tree inside a building, as NCCL does. hierarchy reduces within each tier before the next.
  unit: choice
  choices: [auto, ring, tree, hierarchy]
  default: {value: auto, origin: assumed, why: stock NCCL}

collective.in_switch:
  label: in-switch reduction
  help: Whether NVLink switches add up an all-reduce. Rings and trees over more than two domains gain nothing from it.
  unit: flag
  default: {value: true, origin: assumed, why: NCCL uses it on H100}

collective.nvlink_efficiency:
  label: NVLink efficiency
  help: Share of NVLink's peak that a large transfer achieves.
  unit: fraction
  above: 0
  default: {value: 74%, range: [68%, 82%], origin: fitted, source: NCCLLOGS, why: reductions and gathers in the H100 logs}

collective.network_efficiency:
  label: network efficiency
  help: Share of the line rate that a large transfer achieves inside a building.
  unit: fraction
  above: 0
  default: {value: 97%, range: [80%, 98%], origin: fitted, source: NCCLLOGS, why: reductions and gathers in the H100 logs}

collective.channel_bandwidth:
  label: bandwidth of one channel
  help: What one channel of NCCL sends over the network. In a large group, send-receive and all-to-all have one to each other domain.
  unit: B/s
  above: 0 B/s
  words: [unlimited]
  default: {value: 20 GB/s, range: [15 GB/s, 25 GB/s], origin: fitted, source: NCCLLOGS, why: send-receive among 10 and 80 H100}

collective.backbone_efficiency:
  label: backbone efficiency
  help: Share of a building's uplink capacity that traffic to other buildings achieves.
  unit: fraction
  above: 0
  default: {value: 80%, range: [50%, 95%], origin: assumed, why: from hashed flows that collide to sprayed packets}

collective.nvlink_latency:
  label: NVLink latency
  help: Time that one hop inside a domain adds, software included.
  unit: s
  default: {value: 6.7 us, range: [2 us, 10 us], origin: fitted, source: NCCLLOGS, why: reductions and gathers in the H100 logs}

collective.network_latency:
  label: network latency
  help: Time that one hop between domains of a building adds, software included.
  unit: s
  above: 0 s
  default: {value: 14 us, range: [5 us, 30 us], origin: fitted, source: NCCLLOGS, why: reductions and gathers in the H100 logs}

collective.window:
  label: send window
  help: Bytes that one GPU may have in flight to another building. It sends at most this much in each round trip.
  unit: B
  above: 0 B
  words: [unlimited]
  default: {value: 16 MiB, range: [4 MiB, 128 MiB], origin: assumed, why: from one 4 MiB channel buffer to 32 of them}
