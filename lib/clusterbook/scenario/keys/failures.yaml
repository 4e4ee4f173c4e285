# How often parts fail, how they fail together, and how long they take to mend.

failures.burst_size:
  label: burst size
  help: >-
    Trays that fail, and are repaired, together with the average faulty tray, itself included.
    1 makes faults come singly. The long-run fault rate does not change.
  unit: number
  min: 1
  max: 100
  default: {value: 1.7, range: [1, 3], origin: measured, source: STEPFUN}

failures.bad_spread:
  label: swing between good and bad weeks
  help: >-
    Standard deviation of the whole fleet's hardware fault rate from spell to spell, over its mean.
    0 makes every week alike. The long-run fault rate does not change.
  unit: number
  max: 10
  default:
    value: 1.16
    range: [0.2, 1.5]
    origin: measured
    source: STEPFUN
    why: fitted on 400 servers; 0.2 if each 400 trays of a fleet of 9,000 had bad weeks of their own

failures.bad_length:
  label: length of a good or bad spell
  help: Mean time for which the fleet's hardware fault rate stays at one level.
  unit: s
  min: 1 h
  default:
    value: 21 d
    range: [7 d, 30 d]
    origin: measured
    source: STEPFUN
    why: weekly fault counts stop being correlated three weeks apart

failures.repair_spread:
  label: ratio of mean to median repair time
  help: Mean repair time over the median. Repair times are lognormal; 1 makes them all equal.
  unit: number
  min: 1
  max: 100
  default: {value: 6.5, range: [1.5, 10], origin: measured, source: STEPFUN}

failures.weak_share:
  label: share of weak trays
  help: Share of newly installed trays that have a marginal link or memory stack.
  unit: fraction
  default: {value: 1.2%, range: [0.5%, 5%], origin: measured, source: RSC, why: its lemon nodes; a new platform has more}

failures.weak_factor:
  label: fault rate of a weak tray over a sound one
  help: How many times as often a weak tray fails as `failures.mtbf` says.
  unit: number
  min: 1
  default: {value: 30, range: [10, 100], origin: assumed, why: a tray stands out once it fails every few days to weeks}

failures.burn_in:
  label: burn-in time
  help: Time for which new trays are stressed before jobs get them.
  unit: s
  default: {value: 3 d, range: [1 d, 14 d], origin: assumed, why: acceptance tests last from a day to two weeks}

failures.burn_in_stress:
  label: speed-up of faults under burn-in
  help: How many times as often a weak tray fails under burn-in as under training.
  unit: number
  above: 0
  default: {value: 2, range: [1, 5], origin: assumed, why: training already runs the parts near their limits}

failures.weak_flagged:
  label: share of weak trays that telemetry flags
  help: Share of the weak trays that pass burn-in but are pulled for their error counts before they first fail.
  unit: fraction
  default: {value: 30%, range: [0%, 70%], origin: assumed, why: corrected errors precede only some memory and link faults}

failures.retire_after:
  label: number of faults before a tray is retired
  help: Faults after which a tray is recognised as weak and taken out for good.
  unit: count
  min: 1
  words: [never]
  default: {value: 3, range: [2, 5], origin: assumed, why: one fault cannot tell a weak tray from an unlucky one}

failures.service_life:
  label: service life
  help: Time for which a weak tray would stay in the fleet if nothing removed it.
  unit: s
  above: 0 s
  default: {value: 4 years, range: [2 years, 6 years], origin: assumed, why: usual depreciation periods}

failures.memory_share:
  label: share of interruptions due to memory
  help: Share of today's interruptions that memory errors cause.
  unit: fraction
  default: {value: 22%, range: [15%, 30%], origin: measured, source: L3, why: 93 of Llama 3's 419 interruptions}

failures.link_share:
  label: share of interruptions due to NVLink
  help: Share of today's interruptions that NVLink faults cause.
  unit: fraction
  default: {value: 5%, range: [1%, 15%], origin: assumed, why: Llama 3 lists none apart from its faulty GPUs}

failures.memory_masked:
  label: share of memory faults that scrubbing masks
  help: Share of memory faults that scrubbing and row remapping clear with no interruption. `failures.mtbi` counts the rest.
  unit: fraction
  below: 100%
  default: {value: 50%, range: [10%, 80%], origin: assumed, why: scrubbing clears slow build-ups of errors but not sudden ones}

failures.link_masked:
  label: share of link faults that rebalancing masks
  help: Share of link faults whose traffic moves to other links with no interruption. `failures.mtbi` counts the rest.
  unit: fraction
  below: 100%
  default: {value: 50%, range: [10%, 90%], origin: assumed, why: one lost link can be bypassed but not a lost switch}

failures.building_mtbf:
  label: time between outages of a building
  help: Mean time between power, cooling or network faults that take out one whole building.
  unit: s
  min: 1 h
  words: [never]
  default: {value: 2 years, range: [0.5 years, 10 years], origin: assumed, why: training halls often go without generators}

failures.building_repair:
  label: length of a building outage
  help: Mean time until a building is back in service.
  unit: s
  default: {value: 4 h, range: [1 h, 12 h], origin: assumed, why: "restoring the feed, then powering up in stages"}

failures.mtbi:
  label: GPU time between interruptions
  help: GPU time per job interruption, whatever its cause.
  unit: GPU-s
  min: 1 h
  default: {value: 50700 GPU-hours, range: [29500 GPU-hours, 82100 GPU-hours], origin: measured, source: L3, why: Llama 3's rate; the range is that of two research clusters}

failures.baseline_mtbi:
  label: GPU time between interruptions at the baseline
  help: The earlier failures.mtbi against which the cut is measured.
  unit: GPU-s
  min: 1 h
  default: {value: 11000 GPU-hours, origin: measured, source: RSC, why: a research cluster at its worst}

failures.target_per_8k_gpu_day:
  label: target interruption rate
  help: The operator's goal, in interruptions per 8,000 GPUs a day.
  unit: number
  above: 0
  default: {value: 2, origin: assumed, why: about half of Llama 3's rate}

failures.fixes:
  label: number of firmware and link fixes
  help: Rounds of link and firmware fixes that reached the whole fleet between the baseline and today.
  unit: count
  max: 1000
  default: {value: 4, range: [1, 12], origin: assumed, why: a year of releases on a mature platform}

failures.fix_share:
  label: share of interruptions that a fix removes
  help: Share of the interruptions left that one round of link and firmware fixes removes.
  unit: fraction
  above: 0%
  below: 100%
  default:
    value: 13%
    range: [5%, 25%]
    origin: assumed
    source: PROM
    claim: interruption-firmware
    why: the one step that is reported, from 47,000 to 54,000 GPU-hours; we take each to be like it

failures.baseline_share_nvlink_signal:
  label: baseline share of NVLink signal errors
  help: Share of the baseline's interruptions due to NVLink signal errors. The six shares are scaled to sum to one.
  unit: fraction
  default: {value: 3%, range: [1%, 10%], origin: assumed, source: L3, why: Llama 3 lists none apart from its faulty GPUs}

failures.baseline_share_memory:
  label: baseline share of HBM and LPDDR errors
  help: Share of the baseline's interruptions due to HBM and LPDDR errors. The six shares are scaled to sum to one.
  unit: fraction
  default: {value: 22%, range: [15%, 30%], origin: measured, source: L3, why: 93 of Llama 3's 419 interruptions}

failures.baseline_share_nvlink_fabric:
  label: baseline share of NVLink switches and cables
  help: Share of the baseline's interruptions due to NVLink switches and cables. The six shares are scaled to sum to one.
  unit: fraction
  default: {value: 2%, range: [0.5%, 5%], origin: assumed, source: L3, why: Llama 3 lists none apart from its faulty GPUs}

failures.baseline_share_network:
  label: baseline share of the back-end network
  help: Share of the baseline's interruptions due to the back-end network. The six shares are scaled to sum to one.
  unit: fraction
  default: {value: 12%, range: [5%, 20%], origin: measured, source: L3, why: 49 of Llama 3's 419 interruptions}

failures.baseline_share_hosts:
  label: baseline share of hosts and their GPUs
  help: Share of the baseline's interruptions due to hosts and their GPUs. The six shares are scaled to sum to one.
  unit: fraction
  default: {value: 48%, range: [35%, 60%], origin: assumed, source: L3, why: the rest of Llama 3's interruptions}

failures.baseline_share_software:
  label: baseline share of software
  help: Share of the baseline's interruptions due to software. The six shares are scaled to sum to one.
  unit: fraction
  default: {value: 13%, range: [7%, 20%], origin: measured, source: L3, why: 56 of Llama 3's 419 interruptions}

failures.mtbf:
  label: GPU time between hardware faults
  help: GPU time per fault that takes a tray out of service. auto is failures.mtbi over failures.hardware_share.
  unit: GPU-s
  min: 1 h
  words: [auto]
  default: {value: auto, origin: assumed, why: follows the interruption rate until a fault log says otherwise}

failures.hardware_share:
  label: share of interruptions that take hardware out
  help: Hardware faults per job interruption, used while failures.mtbf is auto.
  unit: fraction
  above: 0
  default: {value: 78%, range: [50%, 90%], origin: measured, source: L3, why: two large jobs on H100 both report 78%}

failures.repair:
  label: tray repair time
  help: Mean time from a hardware fault until its tray is back in service.
  unit: s
  above: 0 s
  max: 10 years
  default: {value: 3 d, range: [1 d, 7 d], origin: assumed, source: NTP, why: one study takes 3 to 5 days and a public fault log averages 5.5}

failures.domain_mtbf:
  label: time between whole-domain faults
  help: Time, for one domain, between faults of its switches, backplane, coolant or power that take all of it out.
  unit: s
  min: 1 h
  words: [never]
  default: {value: never, origin: assumed, why: an 8-GPU domain is one tray and its faults are counted already}

failures.domain_repair:
  label: domain repair time
  help: Mean time until a domain that failed whole is back in service.
  unit: s
  above: 0 s
  max: 10 years
  default: {value: 2 d, range: [8 h, 7 d], origin: assumed, why: from swapping a switch tray to recabling a backplane}
