# Keep checkpoints in the hosts' memory.
# Each has a copy on another server, so that after most faults the job reloads recent work without going to storage.
# Also called: in-memory checkpointing, local or peer checkpoints, RAM, multi-tier checkpointing, Gemini.
extends: null
values:
  checkpoint.memory_survives: {value: tray, origin: assumed, source: GEM, why: a copy on another machine}
  checkpoint.pause: {value: 3 s, range: [1 s, 5 s], origin: assumed, source: GEM, why: Gemini saves in under 3 s; a larger job has more stragglers}
  checkpoint.interval: {value: auto, origin: assumed, why: a cheaper checkpoint is taken more often}
