# One 32,768-GPU job on Meta's Prometheus: the published figures, and assumptions where there are none.
extends: null
values:
  hardware.platform: {value: catalina, origin: published, source: PROM}
  job.gpus: {value: 32768, origin: published, source: PROM}

  # Spares
  spares.slice: {value: 64, origin: published, source: PROM}
  spares.reserve: {value: 2%, origin: published, source: PROM}
  spares.zone_gpus: {value: 20736, origin: assumed, source: SPARE, why: "Meta keeps spares inside a part of the network that is not oversubscribed, which here is a building"}
  failures.domain_mtbf: {value: 1 year, range: [135 d, 2.5 years], origin: assumed, why: 3% to 20% of a domain's interruptions}

  # Interruptions. The split by cause leans on the parts that were new in NVL72.
  failures.mtbi: {value: "47,000 GPU-hours", origin: published, source: PROM}
  failures.baseline_mtbi: {value: 192 GPU-hours, origin: published, source: PROM, why: "nearly 1,000 per 8,000 GPUs a day in mid-2025"}
  failures.target_per_8k_gpu_day: {value: 2, origin: published, source: PROM}
  failures.fixes: {value: 12, range: [4, 52], origin: assumed, why: a year of monthly fixes on a new platform; from quarterly to weekly}
  failures.baseline_share_nvlink_signal: {value: 55%, range: [30%, 80%], origin: assumed, why: the copper backplane was new and has thousands of pairs}
  failures.baseline_share_memory: {value: 20%, range: [5%, 40%], origin: assumed, why: the memory parts were new and not yet screened}
  failures.baseline_share_nvlink_fabric: {value: 15%, range: [3%, 30%], origin: assumed, why: the switch trays and their firmware were new}
  failures.baseline_share_network: {value: 3%, range: [0.05%, 10%], origin: assumed, why: from Llama 3's rate per GPU to that of a new fabric}
  failures.baseline_share_hosts: {value: 3%, range: [0.2%, 10%], origin: assumed, why: from Llama 3's rate per GPU to that of a new host}
  failures.baseline_share_software: {value: 4%, range: [0.05%, 15%], origin: assumed, why: from Llama 3's rate per GPU to that of a new stack}

  # Ingestion
  storage.ingest_before: {value: 89 h, origin: published, source: BF}
  storage.dataset: {value: auto, origin: fitted, source: BF, why: the size whose full copy takes the published wait}
  storage.ingest_staged: {value: 0%, range: [0%, 10%], origin: assumed, why: Meta describes no such rule; a loader that shuffles within one of ten partitions would wait for a tenth}
  storage.ingest_queue: {value: 0, range: [0, 4], origin: assumed, why: "Meta describes no queue; on a link that is 80% busy, four jobs are ahead on average"}

  # Fabric
  site.building_gpus: {value: 20736, origin: published, source: PROM}
  fabric.distance: {value: 10 km, origin: published, source: PROM}
  fabric.oversubscription: {value: 4.5, origin: published, source: BAG}
  fabric.switch_bandwidth: {value: 51.2 Tb/s, origin: published, source: PROM}
  fabric.port_speed: {value: 400 Gb/s, origin: published, source: PROM}
  fabric.buildings: {value: 4, origin: published, source: PROM}
  fabric.backbone_speed: {value: 800 Gb/s, origin: published, source: BAG}
  fabric.chassis_ports: {value: 432, origin: published, source: BAG}

  # Comparing platforms
  hardware.baseline: {value: h100, origin: assumed, why: the platform of Meta's earlier clusters}

  # Checkpoints and recovery. Meta describes the mechanisms, and publishes none of their times.
  checkpoint.pause: {value: 5 s, range: [1 s, 15 s], origin: assumed, source: GEM, why: Gemini saves to host memory in under 3 s; a larger job has more stragglers}
  checkpoint.memory_survives: {value: tray, origin: assumed, why: checkpoints are staged in memory; we put a copy on another tray}
  checkpoint.flash_survives: {value: domain, origin: assumed, why: checkpoints are staged on flash; we put a copy in another domain}
  checkpoint.deltas: {value: 9, range: [3, 30], origin: assumed, why: deltas are in use; a long chain makes a restore slow}
  recovery.detection: {value: 1 min, range: [10 s, 5 min], origin: assumed, source: BR, why: from active probes to half of NCCL's watchdog}
  recovery.restart_per_gpu: {value: 0.5 ms, range: [0.25 ms, 2 ms], origin: assumed, source: NCCLX, why: Meta's library starts up to 11 times as fast as NCCL}
  recovery.paft: {value: true, origin: assumed, source: PROM, why: Meta describes PAFT but not which jobs use it}
  recovery.shortage: {value: shrink, origin: assumed, why: a job that can drop a replica can run on fewer domains}
  recovery.shrink_gpus: {value: 256, range: [64, 2048], origin: assumed, why: "one copy of the model; the layout is unpublished"}
  recovery.manual_share: {value: 2%, range: [0.5%, 20%], origin: assumed, source: L3, why: "3 of Llama 3's 419 stops needed major manual work, and about a fifth of BLOOM's hung"}
  recovery.divergence_interval: {value: 60 d, range: [10 d, 1 year], origin: assumed, source: OPTLOG, why: "OPT-175B rolled back several times in 56 days, and BLOOM never in 108"}
  recovery.evaluation: {value: 0.7%, range: [0%, 2%], origin: measured, source: BLOOM}

  # Upkeep
  site.pod_upgrade: {value: 7 h, origin: published, source: PROM, why: over 7 h before the improvement}
  failures.link_share: {value: 20%, range: [5%, 50%], origin: assumed, why: an NVL72 backplane has thousands of copper pairs}

  # Training
  model.name: {value: frontier, origin: assumed, why: the shape of Muse is unpublished}
  job.speed: {value: 75%, range: [68%, 80%], origin: assumed, why: Llama 3 had 38-43% MFU in production and 54-56% in NVIDIA's benchmark}
  collective.algorithm: {value: hierarchy, origin: assumed, why: Meta has its own topology-aware library}
  collective.in_switch: {value: false, origin: assumed, why: as in bridge-gb200}
  collective.nvlink_efficiency: {value: 93%, range: [75%, 95%], origin: fitted, source: COREWEAVE, why: all-reduce of 8 GiB on 72 GB200}

  # Reading and caching data
  storage.load: {value: 40%, range: [20%, 70%], origin: assumed, why: shared storage is kept well below saturation}
  storage.hedge_after: {value: 50 ms, range: [20 ms, 200 ms], origin: assumed, why: reads are hedged but the delay is unpublished; it is usually near the p95}
  storage.prefetch_window: {value: auto, origin: published, source: STOR, why: the next batch is fetched into memory}
  storage.concurrency: {value: auto, origin: published, source: STOR}
  storage.peer_sharing: {value: true, origin: published, source: STOR}
  storage.workload: {value: shared, origin: assumed, why: many jobs train on the same data}
  storage.regional_flash: {value: 10 PB, range: [1 PB, 100 PB], origin: assumed, why: "one dataset's quota of a tier like Llama 3's 240 PB"}
  storage.deep_prefetch: {value: 5 min, range: [2 min, 15 min], origin: assumed, source: STOR, why: said to run a few minutes ahead}
  storage.node_disks: {value: 216, origin: published, source: BF}

  # Power and cooling
  site.cooling: {value: [air-assisted, closed-loop], origin: assumed, why: "both kinds are reported, but not how many of each"}
  power.host_load: {value: 100%, range: [70%, 100%], origin: assumed, why: Meta gives a domain's power without saying whether it is a rating or a reading}
  power.cap_exponent: {value: 1.82, range: [1.5, 2.5], origin: fitted, source: DIM, why: "GB200 loses 5% from 1,200 to 1,000 W and gains 2-3% from 960 to 1,020 W"}
  power.dimmer_poll: {value: 3 s, origin: published, source: DIM}
  power.capacitor_energy: {value: 65 J, range: [20 J, 400 J], origin: measured, source: NVPWR}
  power.rack_battery_energy: {value: 10 kJ, range: [1 kJ, 50 kJ], origin: assumed, why: up to a third of a 90 s backup can be spared for smoothing}
  power.site_battery_energy: {value: 300 Wh, range: [50 Wh, 1200 Wh], origin: assumed, why: grid batteries hold from ten minutes to a few hours of their power}

  # The run
  job.bytes_per_token: {value: 100 B, range: [4 B, 2 kB], origin: assumed, why: "the mix is unpublished; from text alone to mostly video, and here a tenth of the tokens from images and video at 1 kB"}
  job.tokens: {value: 40T, range: [15T, 100T], origin: assumed, why: about 20 tokens for each parameter of the assumed model}
