# The buildings that hold the cluster, their cooling, and their upkeep.

site.other_platforms:
  label: other platforms on the site
  help: >-
    Platforms of the catalogue that share the GPUs equally with hardware.platform.
    Name one twice to double its share.
  unit: text
  many: true
  default: {value: [], origin: assumed, why: one platform}

site.building_gpus:
  label: GPUs per building
  help: GPUs that one building's fabric joins, spares included. A larger job crosses the backbone.
  unit: count
  min: 1
  default: {value: 24576, range: [16384, 32768], origin: measured, source: L3}

site.wave_share:
  label: share of the fleet in a firmware wave
  help: Share of the GPUs that are out of service together while firmware rolls out.
  unit: fraction
  min: 0.01%
  default: {value: 10%, range: [2%, 25%], origin: assumed, why: from the spare domains alone to one building in four}

site.wave_time:
  label: length of a firmware wave
  help: Time to drain, flash, reboot and check the hosts of one wave.
  unit: s
  default: {value: 30 min, range: [10 min, 1 h], origin: assumed, why: a flash and one to three reboots}

site.pod_hosts:
  label: number of hosts in a pod
  help: Hosts that are upgraded, and handed back, together.
  unit: count
  min: 1
  default: {value: 36, range: [18, 384], origin: assumed, why: from one rack of trays to a Llama 3 pod}

site.host_upgrade:
  label: median upgrade time of a host
  help: Median time to upgrade one host. Times are lognormal.
  unit: s
  above: 0 s
  default: {value: 45 min, range: [20 min, 90 min], origin: assumed, why: a new system image and several firmware flashes}

site.pod_upgrade:
  label: p90 upgrade time of a pod that waits for every host
  help: Time within which nine pods in ten finish if each waits for its slowest host. It sets the tail of host times, in the scenario that states it.
  unit: s
  observed: true
  above: 0 s
  default: {value: 7 h, range: [3 h, 12 h], origin: measured, source: PROM}

site.pod_stragglers:
  label: share of slow hosts that a pod leaves behind
  help: Share of its hosts that a pod does not wait for. Spares stand in for them.
  unit: fraction
  below: 100%
  default: {value: 5%, range: [0%, 11%], origin: assumed, why: at most the 8 spare GPUs in 72}

site.gpus:
  label: number of GPUs owned
  help: GPUs installed, spares included. With a number, a plan says how many can be promised; with auto, how many to buy.
  unit: count
  min: 1
  words: [auto]
  default: {value: auto, origin: assumed, why: buy what the job needs}

site.feed:
  label: feed per building
  help: Most that one building may draw, cooling included. With auto, enough for a full building.
  unit: W
  above: 0 W
  words: [auto]
  default: {value: auto, origin: assumed, why: a feed is built to suit its building}

site.cooling:
  label: cooling of each building
  help: The kind of each building in turn. The list repeats if there are more buildings.
  unit: choice
  choices: [air-assisted, closed-loop, evaporative]
  many: true
  default: {value: [evaporative], origin: assumed, why: cooling towers are the usual way to reject heat}

site.air_assisted_overhead:
  label: cooling power of an air-assisted building
  help: Power of pumps and fans over IT power, where liquid takes heat from the chips to the air of the hall.
  unit: fraction
  default: {value: 14%, range: [8%, 20%], origin: assumed, why: "outside air needs no chiller, but each rack adds pumps and fans"}

site.air_assisted_evaporation:
  label: heat that an air-assisted building evaporates
  help: Share of a year's IT heat that leaves by evaporating water.
  unit: fraction
  default: {value: 15%, range: [4%, 30%], origin: assumed, why: outside air is wetted only on hot days}

site.air_assisted_recovery:
  label: heat recoverable from an air-assisted building
  help: Share of IT heat that could be piped to another user.
  unit: fraction
  default: {value: 10%, range: [0%, 20%], origin: assumed, why: the heat leaves as lukewarm air}

site.closed_loop_overhead:
  label: cooling power of a closed-loop building
  help: Power of pumps, fans and chillers over IT power, where a sealed loop takes heat to dry coolers.
  unit: fraction
  default: {value: 17%, range: [10%, 25%], origin: assumed, why: "dry coolers need large fans, and chillers on hot days"}

site.closed_loop_evaporation:
  label: heat that a closed-loop building evaporates
  help: Share of a year's IT heat that leaves by evaporating water.
  unit: fraction
  default: {value: 2%, range: [0%, 8%], origin: assumed, why: "none if always dry; some coolers are sprayed on the hottest days"}

site.closed_loop_recovery:
  label: heat recoverable from a closed-loop building
  help: Share of IT heat that could be piped to another user.
  unit: fraction
  default: {value: 80%, range: [70%, 90%], origin: assumed, why: the share that cold plates catch}

site.evaporative_overhead:
  label: cooling power of an evaporative building
  help: Power of pumps and fans over IT power, where cooling towers reject the heat.
  unit: fraction
  default: {value: 10%, range: [5%, 15%], origin: assumed, why: evaporation does most of the work}

site.evaporative_evaporation:
  label: heat that an evaporative building evaporates
  help: Share of a year's IT heat that leaves by evaporating water.
  unit: fraction
  default: {value: 85%, range: [65%, 100%], origin: assumed, why: a tower sheds a little heat dry in cold weather}

site.evaporative_recovery:
  label: heat recoverable from an evaporative building
  help: Share of IT heat that could be piped to another user.
  unit: fraction
  default: {value: 50%, range: [20%, 80%], origin: assumed, why: high with cold plates and low with air-cooled servers}

site.jobs:
  label: number of jobs on the site
  help: Equal jobs that split job.gpus. Each has its own spares, checkpoints and faults. job.mix overrides it.
  unit: count
  min: 1
  max: 50
  default: {value: 1, origin: assumed, why: one job is the worst case}
