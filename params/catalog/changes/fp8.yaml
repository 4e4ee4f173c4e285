# Train in FP8.
# Matrix products run in 8 bits, at twice the peak rate. Check on a small run that the model learns as well.
# Also called: float8, 8-bit, low or mixed precision, MXFP8, Transformer Engine, quantised or quantized training.
extends: null
values:
  job.precision: {value: fp8, origin: assumed, source: DS, why: DeepSeek-V3 was trained in it; we charge nothing for quality}
