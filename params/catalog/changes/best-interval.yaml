# Checkpoint at the best interval.
# It balances the pauses for saving against the work that a fault undoes, and takes only a setting.
# Also called: checkpoint frequency, save interval, cadence, Young-Daly.
extends: null
values:
  checkpoint.interval: {value: auto, origin: assumed, why: tuned to the fault rate}
