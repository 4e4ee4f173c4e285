"""Reinforcement learning: how generating rollouts, sending weights and training make up a step."""

from typing import NamedTuple

import numpy as np

from clusterbook.models.quantities import TINY, Bytes, Count, Fraction, Seconds
from clusterbook.record import formula

BYTES_PER_WEIGHT = 2  # generators run on 16-bit weights


class Phases(NamedTuple):
    """The parts of one step, with no faults."""

    generation: Seconds
    transfer: Seconds  # of the new weights, during which a generator stands still
    training: Seconds


@formula
def generator_gpus(weights: Bytes, memory: Bytes, slice_gpus: Count) -> Count:
    """GPUs of one generator: the fewest whole slices that hold the weights in half of their memory.

    That is slice x ceil(2 x weights / (slice x memory)). The other half is assumed to hold the rollouts' keys and
    values.
    """
    return slice_gpus * np.ceil(2 * weights / (memory * slice_gpus))


@formula
def step_time(phases: Phases, overlapped: bool, generating: Fraction = 1.0) -> Seconds:
    """Time from one update of the weights to the next, if generators keep a share `generating` of their time.

    In turn, it is the sum of the phases. Overlapped, it is the longer of the generators' part and the trainers'. A
    phase is taken to last as long on its share of the GPUs as on all of them, as verl measured on 32 to 128 GPUs: it
    waits for its longest rollout, or for the network. That flatters overlap in a job bound by computation.
    """
    generators = (phases.generation + phases.transfer) / np.maximum(generating, TINY)
    return np.maximum(generators, phases.training) if overlapped else generators + phases.training


@formula
def generator_goodput(mtbi: Seconds, rollout: Seconds, recovery: Seconds) -> Fraction:
    """Share of its time that a generator keeps, if a fault costs only its own rollouts in flight and its recovery.

    It is T / (M e^(R/M) (e^(T/M) - 1)) for rollouts of length T: Daly's result, with a free checkpoint after each.
    """
    exposure = rollout / mtbi
    return np.exp(-recovery / mtbi - exposure) * exposure / -np.expm1(-exposure)


@formula
def step_shares(phases: Phases, overlapped: bool, generating: Fraction, training: Fraction) -> dict[str, Fraction]:
    """Goodput and its three losses, summing to one, against the pace with no faults and weights that arrive at once.

    Generators may not run far ahead, so they too are idle while the trainers, which keep a share `training`, are down.
    """
    ideal = step_time(phases._replace(transfer=0.0), overlapped)
    with_transfer = ideal / step_time(phases, overlapped)
    with_faults = ideal / step_time(phases, overlapped, generating)
    return {
        "trainers": 1 - training,
        "transfer": training * (1 - with_transfer),
        "generators": training * (with_transfer - with_faults),
        "goodput": training * with_faults,
    }
