# Train on through faults, by dropping one replica (PAFT).
# A fault stops only its own copy of the model, which rejoins after it restarts. The trainer must support this.
# Also called: parallelism-aware fault tolerance, fault-tolerant training, replica dropping, torchft, FT-HSDP.
extends: null
values:
  recovery.paft: {value: true, origin: assumed, source: FT, why: the other replicas train on}
  recovery.stall: {value: 3 min, range: [30 s, 5 min], origin: measured, source: FT}
  recovery.paft_coverage: {value: 90%, range: [70%, 100%], origin: assumed, why: "bugs, bad numerics and switch faults reach every replica"}
