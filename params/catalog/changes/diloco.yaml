# Let parts of the job train apart (DiLoCo).
# Each building trains its own copy and all average their weights every 100 steps, at an uncertain cost in quality.
# Also called: Streaming DiLoCo, local SGD, multi-datacenter or multi-datacentre, cross-site, geo-distributed,
# decentralised or decentralized, federated or low-communication training, across distant sites or regions.
extends: null
values:
  job.sync_steps: {value: 100, origin: assumed, source: STREAMING, why: as in Streaming DiLoCo and INTELLECT-1}
  job.sync_bits: {value: 4, origin: measured, source: STREAMING, why: at equal loss for a 1B model and two replicas}
  job.sync_overlap: {value: true, origin: assumed, source: STREAMING, why: a few layers are sent at a time while training goes on}
  job.sync_loss: {value: 0.0116, range: [0, 0.049], origin: assumed, source: DILOCOLAWS, why: "fitted on up to 8 replicas of small models; from no loss to many replicas that teach no more than one"}
