# Train on with fewer GPUs when the spares run out.
# The job restarts on the servers that are healthy, and grows again as the others are repaired.
# Also called: elastic training, elasticity, torchelastic, torchrun with a range of nodes, shrink, resize, scale down.
extends: null
values:
  recovery.shortage: {value: shrink, origin: assumed, why: the job does not wait for repairs}
  recovery.quorum: {value: 75%, range: [50%, 90%], origin: assumed, why: a much smaller job changes how the model learns}
