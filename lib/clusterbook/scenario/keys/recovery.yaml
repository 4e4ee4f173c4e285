# What a job does after a fault.

recovery.detection:
  label: detection time
  help: Time from a fault until the job is known to have stopped.
  unit: s
  default: {value: 2 min, range: [10 s, 10 min], origin: assumed, why: "from active probes to NCCL's watchdog", source: BR}

recovery.restart:
  label: restart time
  help: Time to replace the failed part, start the processes and warm up, apart from what grows with the job.
  unit: s
  default: {value: 10 min, range: [5 min, 20 min], origin: measured, source: RSC}

recovery.restart_per_gpu:
  label: restart time for each GPU
  help: The part of a restart that grows with the job, chiefly setting up communicators.
  unit: s
  default: {value: 2 ms, range: [1 ms, 2.8 ms], origin: measured, source: FT, why: "NCCL took 17 s at 16k GPUs, and 200-265 s near 100k"}

recovery.shortage:
  label: response to running out of spares
  help: >-
    With too few healthy domains the job can `wait` for repairs, `shrink` by whole replicas,
    or `borrow` replacements from elsewhere and never go short.
  unit: choice
  choices: [wait, shrink, borrow]
  default: {value: wait, origin: assumed, why: an ordinary job has a fixed layout}

recovery.shrink_gpus:
  label: GPUs that a shrinking job gives up at once
  help: >-
    `auto` is one replica of the layout, which takes its share of the batch with it. A stated job.batch is kept, so the
    job then gives up all the replicas that one more sequence for each of the others makes needless.
  unit: count
  min: 1
  words: [auto]
  default: {value: auto, origin: assumed, why: a replica cannot run without any of its GPUs}

recovery.paft:
  label: replica dropping (PAFT)
  help: Whether a fault drops one data-parallel replica, which rejoins after its own restart, while the others train on.
  unit: flag
  default: {value: false, origin: assumed, why: an ordinary job restarts whole}

recovery.paft_coverage:
  label: share of faults that PAFT absorbs
  help: Share of the faults inside one replica that the others survive. The rest roll the whole job back.
  unit: fraction
  default: {value: 90%, range: [70%, 100%], origin: assumed, why: "bugs, bad numerics and switch faults reach every replica"}

recovery.replica_gpus:
  label: replica size
  help: GPUs that drop out together under PAFT. A job too small for two such replicas is split in half.
  unit: count
  min: 8
  default: {value: 8192, range: [2048, 16384], origin: measured, source: FT}

recovery.stall:
  label: stall when a replica drops
  help: Time that the other replicas lose to noticing the fault, regrouping and redoing the step.
  unit: s
  default: {value: 3 min, range: [30 s, 5 min], origin: measured, source: FT}

recovery.catch_up:
  label: time for a replica to catch up
  help: >-
    Time for which the other replicas must train while a restarted one copies their state, before it counts again.
    Stalls hold it up, so frequent faults keep replicas out for longer.
  unit: s
  default: {value: 20 s, range: [5 s, 1 min], origin: assumed, source: FT, why: about one step}

recovery.quorum:
  label: least share of the job that may run
  help: >-
    With fewer of its replicas left a job rolls back, though one may always drop.
    With fewer of its domains left a shrinking job waits.
  unit: fraction
  above: 0%
  default: {value: 75%, range: [50%, 90%], origin: assumed, why: a much smaller batch changes how the model learns}

recovery.maintenance_interval:
  label: time between maintenance stops
  help: Time from the end of one planned stop to the start of the next.
  unit: s
  min: 1 min
  words: [never]
  default: {value: 7 d, range: [1 d, 30 d], origin: assumed, why: from Llama 3's daily planned stops to a monthly window}

recovery.maintenance_stop:
  label: length of a maintenance stop
  help: Length of a planned stop, with the save that opens it. No work is lost, but a restart follows.
  unit: s
  default: {value: 15 min, range: [2 min, 1 h], origin: assumed, why: from a change of configuration to a firmware reboot}

recovery.time_limit:
  label: queue's time limit
  help: Wall time from a launch until the queue ends the job, start-up included. The job saves first, so no work is lost.
  unit: s
  min: 1 min
  words: [never]
  default: {value: never, origin: assumed, why: the job has its GPUs to itself}

recovery.queue_wait:
  label: wait in the queue
  help: Time from the save at recovery.time_limit until the job has its GPUs again. A restart follows.
  unit: s
  default: {value: 0 s, origin: assumed, why: the next job is queued on a reservation}

recovery.manual_share:
  label: share of stops that need a person
  help: >-
    Share of the faults that stop the whole job from which it does not recover by itself, such as a silent hang.
    `auto` falls as the job grows past recovery.automated_from.
  unit: fraction
  words: [auto]
  default: {value: 0%, origin: assumed, why: every recovery is automatic unless the scenario says otherwise}

recovery.automated_from:
  label: job size from which recovery is automated
  help: GPUs in a job at which half of all stops still need a person, while recovery.manual_share is auto. Larger operators automate nearly all.
  unit: count
  min: 1
  default: {value: 1400, range: [400, 4000], origin: assumed, source: L3, why: "gives Llama 3's 3 stops in 419 on 16,384 GPUs; OPT-175B, on 1,024, needed a person for 82 of 90"}

recovery.manual_wait:
  label: wait for a person
  help: Mean time until someone notices and mends such a stop, nights and weekends included. The recovery follows.
  unit: s
  default: {value: 4 h, range: [30 min, 18 h], origin: assumed, source: BLOOM, why: from a staffed desk to BLOOM's hangs of 6 and 18 h}

recovery.divergence_interval:
  label: time between divergences
  help: Mean time between loss spikes or silent corruptions that send the job back to an older checkpoint.
  unit: s
  min: 1 min
  words: [never]
  default: {value: never, origin: assumed, why: training is stable unless the scenario says otherwise}

recovery.divergence_loss:
  label: time lost to a divergence
  help: Time from the last good checkpoint until the job is started again from it, the search for a fix included.
  unit: s
  default: {value: 4 h, range: [1 h, 1 d], origin: assumed, why: from an automatic rollback to a day's diagnosis}

recovery.evaluation:
  label: share of work spent on evaluation
  help: Share of the job's work that goes on validation passes, which train nothing.
  unit: fraction
  below: 100%
  default: {value: 0%, origin: assumed, why: checkpoints are evaluated elsewhere unless the scenario says otherwise}
