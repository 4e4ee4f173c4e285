site.other_platforms: {try: [gb300]}
site.cooling: {try: [evaporative]}
hardware.platform: {try: gb300}
hardware.baseline: {try: a100}
model.name: {try: gpt3-175b}
cost.quotes: {try: [catalina = 1000 USD, h100 = 1000 USD]}
cost.colocation: {given: {cost.colocated: true}}
job.mix: {try: [512, 1024]}
job.narrow_efficiency: {given: {job.precision: fp8}}
job.checked_gpus: {try: [8, 16]}
job.checked_parameters: {try: [1M, 2M]}
job.checked_sequence: {try: [8, 16]}
job.checked_platforms: {try: [a100]}
job.checked_features: {try: [experts]}
model.window_share: {given: {model.window: 1024}}
job.block_scale_efficiency: {given: {job.precision: mxfp8}}
checkpoint.memory_size: {given: {checkpoint.memory_survives: tray, checkpoint.pause: auto}}
checkpoint.flash_size: {given: {checkpoint.memory_survives: unused, checkpoint.flash_survives: tray, checkpoint.pause: auto}}
collective.in_switch: {given: {collective.gpus: 8}}
collective.backbone_efficiency: {given: {fabric.oversubscription: 1000, collective.buildings: 2}}
collective.window: {given: {fabric.distance: 2000 km, collective.buildings: 2}}
fabric.coherent_delay: {given: {fabric.distance: 100 km}}
fabric.planes: {given: {fabric.plane_faults: 1}}
fabric.wiring: {given: {fabric.plane_faults: 1}}
fabric.flow_size: {given: {fabric.cell_size: 100 kB}}
fabric.cell_size: {given: {fabric.flow_size: 4 kB}}
storage.timeout: {given: {job.gpus: 1000000, storage.concurrency: 1024}}
storage.job_lag: {given: {storage.workload: shared, storage.cache_size: 20 TB}}
storage.zipf: {given: {storage.workload: zipf}}
storage.synthetic_objects: {given: {storage.workload: zipf}}
storage.ttl: {given: {storage.cache_size: 500 TB}}
storage.host_memory: {given: {storage.dataset: 100 PB}}
storage.host_flash: {given: {storage.dataset: 100 PB}}
storage.host_latency: {given: {storage.prefetch_window: 0 s}}
storage.disk_latency: {given: {storage.workload: one_pass}}
storage.deep_prefetch: {given: {storage.workload: one_pass, storage.regional_flash: 1 PB}}
storage.time_stalled_target: {given: {storage.time_stalled_now: 20%}}
storage.flash_node_bandwidth: {given: {storage.regional_flash: 1 TB, storage.host_flash: 0 B, storage.host_memory: 0 B, storage.consumption: 100 GB/s}}
storage.flash_endurance: {given: {storage.regional_flash: 1 PB, storage.workload: one_pass}}
storage.disk_failures: {given: {storage.parity_shards: 1}}
storage.rebuild_time: {given: {storage.parity_shards: 1}}
storage.shard_objects: {given: {storage.dataset: 100 PB}}
storage.shard_rate: {given: {job.gpus: 1000000, storage.plan_hit_rate: 0%}}
power.cap_exponent: {given: {power.ceiling: 70 MW}}
spares.full_rack_limit: {try: 900 W}
power.dimmer: {given: {power.ceiling: 70 MW}}
power.dimmer_poll: {given: {power.ceiling: 70 MW}}
power.dimmer_delay: {given: {power.ceiling: 70 MW}}
power.dimmer_margin: {given: {power.ceiling: 70 MW}}
power.dimmer_restore: {given: {power.curtailment: 10%}}
power.capacitor_power: {given: {power.capacitor_energy: 100 kJ, power.capacitor_power: 100 W}}
power.band_limit: {given: {power.band_limit: 100%, power.rack_battery_energy: 0 J, power.site_battery_energy: 0 J, power.band_low: 0 Hz, power.band_high: 50 Hz}}
power.curtailment_time: {given: {power.curtailment: 10%}}
hardware.year: {try: 2027}
fabric.spokes: {try: [3 km, 80 km]}
power.limit: {try: 500 W}
job.elapsed: {given: {job.deadline: 1 year}, try: 360 d}
job.tokens_done: {try: 1T}
job.logged_speed: {try: 900}
recovery.queue_wait: {given: {recovery.time_limit: 1 d}}
cost.checkpoints_kept: {try: 100000}
cost.rent_term: {try: 1 year}
job.stopped_so_far: {given: {job.tokens_done: 1T}, try: 50%}
recovery.shrink_gpus: {given: {recovery.shortage: shrink, spares.reserve: 0%}, try: 4096}
fabric.campus_reach: {given: {fabric.distance: 500 km, collective.buildings: 2}, try: 1000 km}
fabric.carrier_link: {given: {fabric.distance: 500 km, collective.buildings: 2}}
model.expert_nodes: {given: {model.name: deepseek-v3, hardware.platform: h100, spares.slice: auto, job.expert: 64}, try: 2}
collective.channel_bandwidth: {given: {collective.operation: sendrecv}}
job.sync_steps: {try: 100}
job.sync_bits: {given: {job.sync_steps: 100, fabric.site_link: 10 Gb/s}}
job.sync_overlap: {given: {job.sync_steps: 100, fabric.site_link: 10 Gb/s}}
job.sync_loss: {given: {job.sync_steps: 100, fabric.site_link: 10 Gb/s}}
job.sync_peers: {given: {job.sync_steps: 100, fabric.site_link: 10 Gb/s}, try: 3}
job.sync_replicas: {given: {job.sync_steps: 100, fabric.site_link: 10 Gb/s}, try: 4}
job.tokens_per_gpu: {try: 16384}
model.chunked: {given: {model.window: 1024, model.window_share: 50%}}
