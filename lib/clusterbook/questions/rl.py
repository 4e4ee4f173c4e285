"""Goodput in reinforcement learning, where a generator's fault loses only its own rollouts."""

import numpy as np

from clusterbook.cluster.goodput import job_goodput
from clusterbook.cluster.job import transformer
from clusterbook.cluster.jobs import largest_job
from clusterbook.cluster.recovery import job
from clusterbook.cluster.results import Answer, Result
from clusterbook.cluster.sizing import slice_gpus
from clusterbook.cluster.supply import shrink_gpus
from clusterbook.models.failure.rollouts import (
    BYTES_PER_WEIGHT,
    Phases,
    generator_goodput,
    generator_gpus,
    step_shares,
    step_time,
)
from clusterbook.models.quantities import Bytes, Count, Fraction, Seconds
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

MEASURED_SPLITS = 0.5, 0.75  # shares of the GPUs that generate in verl's runs
RESULTS = {
    "goodput": Result(
        "fraction", "the largest job's pace, over that with no faults, stops or wait for weights", better="higher"
    ),
    "goodput_with_transfer": Result("fraction", "goodput if sending weights counts as work, as sending gradients does"),
    "lost_trainers": Result("fraction", "share of wall time lost to the trainers' faults, checkpoints and stops"),
    "lost_generators": Result("fraction", "share of wall time lost to the generators' faults"),
    "lost_transfer": Result("fraction", "share of wall time lost to sending weights"),
    "update_time": Result("s", "time between updates of the weights, with no faults"),
    "transfer": Result("s", "time for a generator to take in new weights"),
    "overlap_gain": Result("number", "pace of asynchronous steps over that of synchronous ones, with no faults"),
    "trainer_gpus": Result("count", "GPUs whose faults stop the job"),
}


@derived
def answer(s: Scenario) -> Answer:
    s = largest_job(s)
    phases, overlapped = _phases(s), s["rl.mode"] == "asynchronous"
    step = step_time(phases, overlapped)
    trainer_gpus, generating = s["job.gpus"], 1.0
    if overlapped:
        _doubt_split(s)
        trainer_gpus = np.ceil(s["job.gpus"] * (1 - s["rl.generator_share"]))
        recovery = s["recovery.detection"] + s["recovery.restart"] + phases.transfer
        generating = generator_goodput(s["failures.mtbi"] / _generator_gpus(s), phases.generation, recovery)
    shares = step_shares(phases, overlapped, generating, _trainer_goodput(s, trainer_gpus, step))
    return {
        "goodput": shares["goodput"],
        "goodput_with_transfer": shares["goodput"] * step / step_time(phases._replace(transfer=0.0), overlapped),
        "lost_trainers": shares["trainers"],
        "lost_generators": shares["generators"],
        "lost_transfer": shares["transfer"],
        "update_time": step,
        "transfer": phases.transfer,
        "overlap_gain": step_time(phases, overlapped=False) / step_time(phases, overlapped=True),
        "trainer_gpus": trainer_gpus,
    }


def _doubt_split(s: Scenario) -> None:
    least, most = MEASURED_SPLITS
    s.doubt(
        (s["rl.generator_share"] < least) | (s["rl.generator_share"] > most),
        "The split of the GPUs is taken not to change how long generating and training last. That rests on runs "
        "with {least} to {most} of them generating, and rl.generator_share is outside that.",
        of_model=True,
        least=(least, "fraction"),
        most=(most, "fraction"),
    )


def _generator_gpus(s: Scenario) -> Count:
    return np.minimum(generator_gpus(_weights(s), s["hardware.memory"], slice_gpus(s)), s["job.gpus"])


def _weights(s: Scenario) -> Bytes:
    return BYTES_PER_WEIGHT * transformer(s).total_parameters


def _phases(s: Scenario) -> Phases:
    return Phases(
        generation=s["rl.step"] * s["rl.generation_share"],
        transfer=_weights(s) / (_generator_gpus(s) * s["rl.weight_bandwidth"]),
        training=s["rl.step"] * (1 - s["rl.generation_share"]),
    )


def _trainer_goodput(s: Scenario, gpus: Count, step: Seconds) -> Fraction:
    """The trainers are a job like any other, except that they can save only between steps."""
    trainers = s.with_si({"job.gpus": gpus})
    if s["recovery.shortage"] == "shrink":  # a stated layout is the whole job's, and need not divide the trainers
        trainers = trainers.with_si({"recovery.shrink_gpus": shrink_gpus(s)})
    interval = np.maximum(job(trainers).interval, step)
    return job_goodput(trainers.with_si({"checkpoint.interval": interval}))["goodput"]
