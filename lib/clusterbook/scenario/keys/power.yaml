# What GPUs draw, the limits on it, and the stores that smooth it.

power.host_load:
  label: load on the rest of the domain
  help: Share that is drawn of a domain's rating beyond its GPUs, by CPUs, memory, network cards, fans and supplies.
  unit: fraction
  default: {value: 60%, range: [30%, 100%], origin: assumed, why: a server's rating allows for every fan and CPU at full speed}

power.network:
  label: network power per GPU
  help: Draw of the switches and optics outside the domains, for each GPU. With auto, that of the fabric's own count.
  unit: W
  words: [auto]
  default: {value: auto, origin: assumed, why: follows the fabric}

power.switch_port:
  label: power of a switch port
  help: Draw of a switch without its optics, for each 400 Gb/s of its capacity. It sets power.network when that is auto.
  unit: W
  default: {value: 7 W, range: [4 W, 15 W], origin: assumed, why: a 51.2 Tb/s switch draws 0.5 to 2 kW without its optics}

power.optic:
  label: power of an optic
  help: Draw of one optical link end, for each 400 Gb/s. It sets power.network when that is auto.
  unit: W
  default: {value: 8 W, range: [3 W, 12 W], origin: assumed, why: half of an 800 Gb/s module; less if short links are copper}

power.storage:
  label: storage power per GPU
  help: Draw of the shared storage, for each GPU. With auto, that of the disks and flash that storage_nodes counts.
  unit: W
  words: [auto]
  default: {value: auto, origin: assumed, why: follows the storage}

power.conversion_loss:
  label: conversion loss
  help: Share of the power sent to IT equipment that transformers and cables lose before the rack.
  unit: fraction
  below: 100%
  default: {value: 4%, range: [2%, 8%], origin: assumed, why: "two transformers, with or without a central UPS"}

power.high:
  label: GPU draw while computing
  help: Draw of one GPU in the compute phase when nothing limits it. With auto, hardware.gpu_power. On another platform, it keeps its share of that.
  observed: true
  unit: W
  above: 0 W
  words: [auto]
  default: {value: auto, origin: assumed, why: training runs a GPU at its rating}

power.low:
  label: GPU draw while communicating
  help: Draw of one GPU while it waits for the network or a checkpoint. With auto, power.low_share of power.high.
  observed: true
  unit: W
  words: [auto]
  default: {value: auto, origin: assumed, why: follows the platform}

power.low_share:
  label: share of full power drawn while communicating
  help: Sets power.low when that is auto.
  unit: fraction
  default: {value: 45%, range: [15%, 75%], origin: assumed, why: from near idle to the shallow dips that slow meters show}

power.idle_share:
  label: share of full power drawn when idle
  help: Draw of a GPU with no job, over power.high. It is never taken as more than power.low.
  unit: fraction
  below: 100%
  default: {value: 12%, range: [8%, 15%], origin: assumed, why: memory and links stay powered}

power.period:
  label: period of the swing
  help: Time from one compute phase to the next. With auto, the step time from the step model.
  unit: s
  above: 0 s
  words: [auto]
  default: {value: auto, origin: assumed, why: the draw dips once a step}

power.duty:
  label: share of a step spent computing
  help: Share of the period at power.high. With auto, from the step model.
  unit: fraction
  words: [auto]
  default: {value: auto, origin: assumed, why: follows the job}

power.jitter:
  label: jitter between hosts
  help: Time between the first and the last host changing phase. The others are spread evenly between.
  unit: s
  default: {value: 100 ms, range: [20 ms, 500 ms], origin: assumed, why: hosts leave a collective within a fraction of a second}

power.limit:
  label: standing GPU limit
  help: Power limit set on every GPU at all times. On mixed platforms it is their mean, and slows them all alike.
  unit: W
  above: 0 W
  words: [unlimited]
  default: {value: unlimited, origin: assumed, why: GPUs run at their rating}

power.cap_exponent:
  label: exponent of the cap curve
  help: A limit that removes the share u of a GPU's draw above idle costs u to this power in speed.
  unit: number
  min: 1.1
  max: 10
  default: {value: 1.82, range: [1.5, 2.5], origin: assumed, why: the curve that fits the figures published for GB200}

power.ceiling:
  label: power ceiling of the site
  help: Most that the whole site may draw, cooling included. With auto, only the buildings' feeds limit it.
  unit: W
  above: 0 W
  words: [auto]
  default: {value: auto, origin: assumed, why: the grid connection suits the feeds}

power.dimmer:
  label: Dimmer
  help: Whether a controller lowers the GPUs' limit when the draw nears the ceiling.
  unit: flag
  default: {value: true, origin: assumed, why: a ceiling needs something to enforce it}

power.dimmer_poll:
  label: polling interval of the Dimmer
  help: Time between the controller's decisions.
  unit: s
  above: 0 s
  default: {value: 3 s, range: [1 s, 10 s], origin: measured, source: DIM}

power.dimmer_delay:
  label: telemetry delay
  help: Age of the newest reading when the controller's decision takes effect.
  unit: s
  default: {value: 2 s, range: [0.5 s, 5 s], origin: assumed, why: readings are gathered and limits sent over a management network}

power.dimmer_margin:
  label: margin of the Dimmer
  help: How far under the ceiling the controller aims, as a share of it.
  unit: fraction
  below: 100%
  default: {value: 1%, range: [0%, 3%], origin: assumed, why: about the error of a meter}

power.dimmer_restore:
  label: restore rate of the Dimmer
  help: How fast the controller gives power back to each GPU.
  unit: W/s
  above: 0 W/s
  default: {value: 2 W/s, range: [0.5 W/s, 10 W/s], origin: assumed, why: a cut of a few hundred watts is undone in minutes}

power.floor:
  label: software power floor
  help: Least draw of a GPU in a running job, over power.high. Filler work burns the difference.
  unit: fraction
  default: {value: 0%, origin: assumed, why: off unless a utility asks}

power.capacitor_energy:
  label: capacitor energy per GPU
  help: Usable energy of the capacitor trays, for each GPU.
  unit: J
  default: {value: 0 J, origin: assumed, why: none fitted}

power.capacitor_power:
  label: capacitor power per GPU
  help: Fastest charge or discharge of the capacitor trays, for each GPU.
  unit: W
  default: {value: 1200 W, range: [600 W, 2000 W], origin: assumed, why: capacitors can carry about the whole load}

power.capacitor_efficiency:
  label: capacitors' round-trip efficiency
  help: Energy given back over energy taken in.
  unit: fraction
  above: 0%
  default: {value: 97%, range: [95%, 99%], origin: assumed, why: only the converter loses much}

power.rack_battery_energy:
  label: rack battery energy per GPU
  help: Energy of the rack batteries that is not held back for outages, for each GPU.
  unit: J
  default: {value: 0 J, origin: assumed, why: none fitted}

power.rack_battery_power:
  label: rack battery power per GPU
  help: Fastest charge or discharge of the rack batteries, for each GPU.
  unit: W
  default: {value: 400 W, range: [100 W, 1200 W], origin: assumed, why: backup cells charge more slowly than they discharge}

power.rack_battery_efficiency:
  label: rack batteries' round-trip efficiency
  help: Energy given back over energy taken in.
  unit: fraction
  above: 0%
  default: {value: 90%, range: [85%, 95%], origin: assumed, why: lithium cells at a high rate behind a DC converter}

power.site_battery_energy:
  label: site battery energy per GPU
  help: Usable energy of the site's batteries, divided by its GPUs.
  unit: J
  show: Wh
  default: {value: 0 Wh, origin: assumed, why: none fitted}

power.site_battery_power:
  label: site battery power per GPU
  help: Fastest charge or discharge of the site's batteries, divided by its GPUs.
  unit: W
  default: {value: 300 W, range: [0 W, 600 W], origin: assumed, why: from none to about a third of the site's draw}

power.site_battery_efficiency:
  label: site batteries' round-trip efficiency
  help: Energy given back over energy taken in.
  unit: fraction
  above: 0%
  default: {value: 87%, range: [82%, 92%], origin: assumed, why: lithium cells behind an inverter and a transformer}

power.ramp_limit:
  label: utility's ramp limit
  help: Fastest change of the site's draw that the utility allows, up or down.
  unit: W/s
  above: 0 W/s
  words: [unlimited]
  default: {value: 5 MW/s, range: [0.5 MW/s, 10 MW/s], origin: assumed, why: an example to replace with the figure in your contract}

power.swing_limit:
  label: utility's swing limit
  help: Largest rise or fall of the site's draw that the utility allows within power.swing_window.
  unit: W
  above: 0 W
  words: [unlimited]
  default: {value: 10 MW, range: [5 MW, 50 MW], origin: measured, source: STAB}

power.swing_window:
  label: window of the swing limit
  help: Time over which the utility measures a swing.
  unit: s
  above: 0 s
  default: {value: 10 s, range: [2 s, 60 s], origin: assumed, why: an example to replace with the figure in your contract}

power.band_low:
  label: lower edge of the critical band
  help: Lowest frequency at which the utility limits oscillation.
  unit: Hz
  default: {value: 0.1 Hz, origin: measured, source: STAB}

power.band_high:
  label: upper edge of the critical band
  help: Highest frequency at which the utility limits oscillation.
  unit: Hz
  above: 0 Hz
  default: {value: 20 Hz, origin: measured, source: STAB}

power.band_limit:
  label: utility's limit on the critical band
  help: Largest share of the draw's variance that may lie in the critical band.
  unit: fraction
  default: {value: 20%, origin: measured, source: STAB}

power.curtailment:
  label: curtailment request
  help: Share of its mean draw that the utility asks the site to shed, from a quarter of the way through the waveform.
  unit: fraction
  default: {value: 0%, origin: assumed, why: no request}

power.curtailment_time:
  label: length of the curtailment
  help: How long the request lasts.
  unit: s
  above: 0 s
  default: {value: 30 min, range: [10 min, 4 h], origin: assumed, why: from a reserve call to an evening peak}

power.duration:
  label: length of the waveform
  help: Time that is simulated.
  unit: s
  above: 0 s
  default: {value: 1 h, origin: assumed, why: long enough for checkpoints and a fault}

power.time_step:
  label: time step of the waveform
  help: Time between samples. Nothing faster than two of them is seen.
  unit: s
  above: 0 s
  default: {value: 10 ms, origin: assumed, why: resolves the critical band}
