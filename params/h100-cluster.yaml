# A neutral base for your own file: 8-GPU H100 servers with ordinary recovery.
extends: null
values:
  hardware.platform: {value: h100, origin: assumed, why: the platform of this base}
  checkpoint.pause: {value: 10 s, range: [1 s, 2 min], origin: assumed, source: GEM, why: "a save to host memory takes under 3 s; a blocking one of a 70B model takes 17 s at BLOOM's rate, and minutes on slow storage"}
  recovery.detection: {value: 1 min, range: [10 s, 10 min], origin: assumed, source: BR, why: "from active probes to NCCL's watchdog"}
  recovery.restart: {value: 6 min, range: [2 min, 20 min], origin: assumed, source: GEM, why: "a new machine takes 4 to 7 min; less from a warm standby, and up to 20 min on two large research clusters"}
  recovery.manual_share: {value: auto, origin: assumed, why: "small teams restart by hand, and large operators automate it"}
  recovery.divergence_interval: {value: 60 d, range: [10 d, 1 year], origin: assumed, source: OPTLOG, why: "OPT-175B rolled back several times in 56 days, and BLOOM never in 108"}
  recovery.evaluation: {value: 0.7%, range: [0%, 2%], origin: measured, source: BLOOM}
  storage.slow_share: {value: 0.03%, range: [0%, 0.03%], origin: fitted, source: MLPERFSTORAGE, why: "the worse of two measured systems; the other held up no read"}
