# A neutral base for your own file: GB300 NVL72 racks with ordinary recovery.
extends: null
values:
  hardware.platform: {value: gb300, origin: assumed, why: the platform of this base}
  spares.slice: {value: 64, origin: assumed, why: the largest power of two in a domain}
  failures.domain_mtbf: {value: 1 year, range: [135 d, 2.5 years], origin: assumed, why: 3% to 20% of a domain's interruptions}
  checkpoint.pause: {value: 10 s, range: [1 s, 2 min], origin: assumed, source: GEM, why: "a save to host memory takes under 3 s; a blocking one of a 70B model takes 17 s at BLOOM's rate, and minutes on slow storage"}
  recovery.detection: {value: 1 min, range: [10 s, 10 min], origin: assumed, source: BR, why: "from active probes to NCCL's watchdog"}
  recovery.restart: {value: 6 min, range: [2 min, 20 min], origin: assumed, source: GEM, why: "a new machine takes 4 to 7 min; less from a warm standby, and up to 20 min on two large research clusters"}
  recovery.manual_share: {value: auto, origin: assumed, why: "small teams restart by hand, and large operators automate it"}
  recovery.divergence_interval: {value: 60 d, range: [10 d, 1 year], origin: assumed, source: OPTLOG, why: "OPT-175B rolled back several times in 56 days, and BLOOM never in 108"}
  recovery.evaluation: {value: 0.7%, range: [0%, 2%], origin: measured, source: BLOOM}

  # Comparing platforms
  hardware.baseline: {value: h100, origin: assumed, why: the platform that it most often replaces}

  # Training
  collective.in_switch: {value: false, origin: assumed, why: as in bridge-gb300}
  collective.nvlink_efficiency: {value: 93%, range: [75%, 95%], origin: fitted, source: COREWEAVE, why: all-reduce of 8 GiB on 72 GB200}

  # Power and cooling
  site.cooling: {value: [closed-loop], origin: assumed, why: new liquid-cooled halls mostly use dry coolers}
  power.host_load: {value: 100%, range: [70%, 100%], origin: assumed, why: a liquid-cooled rack has few fans and runs near its rating}
  power.capacitor_energy: {value: 65 J, origin: published, source: NVPWR}

  # Storage
  storage.slow_share: {value: 0.03%, range: [0%, 0.03%], origin: fitted, source: MLPERFSTORAGE, why: "the worse of two measured systems; the other held up no read"}
