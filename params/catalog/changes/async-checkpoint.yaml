# Save checkpoints in the background.
# Training stops only to copy its state to host memory, and the write to storage goes on behind it.
# Also called: asynchronous checkpointing, async save, non-blocking checkpoints, distributed checkpoint (DCP).
extends: null
values:
  checkpoint.pause: {value: 3 s, range: [1 s, 5 s], origin: assumed, source: GEM, why: Gemini copies to host memory in under 3 s; a larger job has more stragglers}
  checkpoint.interval: {value: auto, origin: assumed, why: a cheaper checkpoint is taken more often}
