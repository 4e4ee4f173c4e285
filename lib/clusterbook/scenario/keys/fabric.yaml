# The training network, inside buildings and between them.

fabric.distance:
  label: distance between buildings
  help: Length of fibre between the two farthest buildings that one job uses, by way of the hub. fabric.spokes overrides it.
  unit: m
  max: 40000 km
  default: {value: 2 km, range: [500 m, 10 km], origin: assumed, why: buildings on one campus}

fabric.oversubscription:
  label: oversubscription out of a building
  help: Bandwidth of all a building's GPUs divided by that of its uplinks; 1 is non-blocking.
  unit: number
  min: 1
  default: {value: 2.8, range: [1, 7], origin: measured, source: FT}

fabric.site_link:
  label: link between buildings or sites
  help: >-
    Total bandwidth between two buildings or sites, each way, as a carrier quotes it, such as 400 Gb/s.
    With auto, that of a building's GPUs over fabric.oversubscription, and beyond fabric.campus_reach at most
    fabric.carrier_link.
  unit: B/s
  show: Gb/s
  min: 1 Mb/s
  words: [auto]
  default: {value: auto, origin: assumed, why: follows the oversubscription and the distance}

fabric.campus_reach:
  label: reach of a campus network
  help: Longest distance between buildings over which an operator lays its own fibre. Beyond it, the link is a carrier's.
  unit: m
  default: {value: 100 km, origin: assumed, source: BAG, why: about the reach of coherent optics with no amplifier on the way}

fabric.carrier_link:
  label: link that a carrier sells
  help: Bandwidth each way between sites beyond fabric.campus_reach, when fabric.site_link is auto.
  unit: B/s
  show: Gb/s
  min: 1 Mb/s
  default: {value: 1.6 Tb/s, range: [400 Gb/s, 25.6 Tb/s], origin: assumed, why: "four wavelengths of 400 Gb/s; from one to a whole pair of fibres"}

fabric.switch_bandwidth:
  label: switch capacity
  help: Sum of the port speeds of one switch in a building's fabric, one way.
  unit: B/s
  show: Tb/s
  above: 0 B/s
  default: {value: 51.2 Tb/s, range: [25.6 Tb/s, 102.4 Tb/s], origin: assumed, why: three generations of merchant switch chips}

fabric.port_speed:
  label: port speed
  help: Speed of one link. A GPU with more bandwidth than this has several ports.
  unit: B/s
  show: Gb/s
  min: 1 Gb/s
  default: {value: 400 Gb/s, range: [200 Gb/s, 800 Gb/s], origin: assumed, why: an 800 Gb/s cage is used whole or split in two or four}

fabric.fibre_loss:
  label: fibre loss
  help: Attenuation near 1,310 nm, where direct-detect optics such as FR4 work, splices included.
  unit: dB/m
  show: dB/km
  above: 0 dB/km
  default: {value: 0.38 dB/km, range: [0.32 dB/km, 0.5 dB/km], origin: assumed, why: from new single-mode fibre to the allowance for cabled fibre}

fabric.connector_loss:
  label: connector loss
  help: Loss in all the connectors and patch panels of one link.
  unit: dB
  default: {value: 1.5 dB, range: [0.5 dB, 3 dB], origin: assumed, why: two to six mated pairs at 0.25 to 0.5 dB}

fabric.direct_budget:
  label: loss budget of direct-detect optics
  help: Loss that a direct-detect module such as FR4 can bear. A link that loses more takes coherent optics.
  unit: dB
  default: {value: 4 dB, range: [4 dB, 6.3 dB], origin: assumed, why: the Ethernet budget for FR4; selected modules reach that of LR4}

fabric.direct_delay:
  label: error-correction delay of direct-detect optics
  help: Delay that coding and signal processing add to one direct-detect link.
  unit: s
  default: {value: 0.2 us, range: [0.1 us, 0.4 us], origin: assumed, why: Reed-Solomon decoding and two retimers}

fabric.coherent_delay:
  label: error-correction delay of coherent optics
  help: Delay that coding and signal processing add to one coherent (ZR) link.
  unit: s
  default: {value: 8 us, range: [3 us, 15 us], origin: assumed, why: soft-decision codes interleave long blocks}

fabric.switch_buffer:
  label: buffer of a shallow switch
  help: Packet memory of one switch in a building's fabric, shared by all its ports.
  unit: B
  default: {value: 165 MB, range: [100 MB, 270 MB], origin: assumed, why: on-chip memory of 25 to 100 Tb/s switch chips}

fabric.buildings:
  label: buildings on a hub
  help: Most buildings that one hub joins. A larger site has more hubs.
  unit: count
  min: 1
  default: {value: 4, range: [2, 8], origin: assumed, why: a campus of a few halls}

fabric.spokes:
  label: spoke lengths
  help: Length of fibre from each building to the hub. A job crosses the longest two. If empty, each is half fabric.distance.
  unit: m
  many: true
  max: 20000 km
  default: {value: [], origin: assumed, why: equal spokes}

fabric.backbone_speed:
  label: backbone port speed
  help: Speed of one link between a building and the hub, or between hubs.
  unit: B/s
  show: Gb/s
  min: 1 Gb/s
  default: {value: 800 Gb/s, range: [400 Gb/s, 800 Gb/s], origin: measured, source: BAG}

fabric.chassis_ports:
  label: ports of a hub switch
  help: Ports of one chassis at the hub. Half face the buildings and half face other hubs.
  unit: count
  min: 2
  default: {value: 432, range: [288, 576], origin: measured, source: BAG}

fabric.planes:
  label: number of planes
  help: Independent groups into which a hub's switches are divided.
  unit: count
  min: 1
  default: {value: 4, range: [2, 8], origin: assumed, why: backbones commonly have two to eight}

fabric.routes:
  label: number of fibre routes
  help: Physically separate fibre routes between two hubs, which share the links evenly.
  unit: count
  min: 1
  default: {value: 3, range: [1, 6], origin: assumed, why: from a single trench to a well-served campus}

fabric.wiring:
  label: wiring between hubs
  help: With planar, each switch links to one partner in its own plane. With spread, it links to all, over every route.
  unit: choice
  choices: [planar, spread]
  default: {value: planar, origin: assumed, why: the simpler and more fragile of the two}

fabric.fibre_cuts:
  label: fibre routes cut
  help: Routes between two hubs that are cut at the same time.
  unit: count
  default: {value: 1, origin: assumed, why: the fault to examine}

fabric.switch_faults:
  label: hub switches down
  help: Single switches that are down at the same time, at either hub.
  unit: count
  default: {value: 0, origin: assumed, why: the fault to examine}

fabric.plane_faults:
  label: planes down
  help: Whole planes that are down at the same time, at either hub.
  unit: count
  default: {value: 0, origin: assumed, why: the fault to examine}

fabric.flows:
  label: number of flows per port
  help: Equal flows (queue pairs) that each GPU port sends at once.
  unit: count
  min: 1
  max: 1024
  default: {value: 4, range: [1, 16], origin: assumed, why: libraries open 1 to 16 queue pairs a connection}

fabric.flow_size:
  label: flow size
  help: Bytes that one flow sends before the collective waits for all of them.
  unit: B
  min: 1 B
  max: 1 PB
  default: {value: 1 MB, range: [100 kB, 10 MB], origin: assumed, why: collective libraries send chunks of about this size}

fabric.cell_size:
  label: cell size
  help: Size of the cells that a scheduled fabric sprays.
  unit: B
  min: 1 B
  default: {value: 256 B, range: [128 B, 512 B], origin: assumed, why: usual in cell-based chassis}

fabric.flowlets:
  label: number of flowlets per flow
  help: Pieces into which pauses break a flow. Dynamic balancing can move a flow only between pieces.
  unit: count
  min: 1
  default: {value: 8, range: [1, 64], origin: assumed, why: RDMA may send with no pause at all or with one after every burst}

fabric.path_choices:
  label: number of links compared
  help: Uplinks, drawn at random, of which a flowlet takes the least loaded. Few stand for coarse or late readings of load.
  unit: count
  min: 1
  max: 64
  default: {value: 4, range: [2, 8], origin: assumed, why: switches rank their links in a few bands of load}
