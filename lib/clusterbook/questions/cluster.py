"""Time, energy and cost of a training run, and what becomes of the installed FLOP/s."""

import math

import numpy as np

from clusterbook.cluster.batch import token_worth, token_worth_range
from clusterbook.cluster.cost import capital, power_bill, standing
from clusterbook.cluster.jobs import active_gpus, installed_domains, installed_gpus, largest_job, mean_over_platforms
from clusterbook.cluster.recovery import queued_share
from clusterbook.cluster.results import Answer, Result
from clusterbook.cluster.run import TrainingRun, training_run
from clusterbook.models.power.budget import meter_draw
from clusterbook.models.quantities import TINY, Count
from clusterbook.models.training.waterfall import losses, time_to_train
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

LOSSES = {  # from the outside in: each takes its share of what those above it left
    "spares": "GPUs held as spares",
    "downtime": "faults, checkpoints and planned stops",
    "data": "waiting for data",
    "power": "power limits",
    "mixing": "waiting for a slower platform",
    "practice": "layouts and software short of the best",
    "network": "exposed traffic",
    "bubbles": "pipeline bubbles, stragglers, slow hosts and GPUs outside the layout",
    "kernels": "kernels that run below peak",
}
RESULTS = {
    "time_to_train": Result(
        "s", "wall time until the jobs together have trained on job.tokens", better="lower", evidence="measured"
    ),
    "gpu_time": Result(
        "GPU-s", "time for which the run holds the jobs' GPUs, without spares", better="lower", evidence="measured"
    ),
    "gpu_time_low": Result("GPU-s", "GPU time that one run in twenty stays under"),
    "gpu_time_high": Result("GPU-s", "GPU time that one run in twenty exceeds"),
    "narrowed_by": Result("text", "the measurement that removes the widest errors from that interval"),
    "token_worth": Result(
        "fraction", "what a token teaches at this batch, over what it teaches at a small one", better="higher"
    ),
    "token_worth_low": Result("fraction", "token_worth if the critical batch is at the bottom of its range"),
    "token_worth_high": Result("fraction", "token_worth if it is at the top"),
    "goodput": Result(
        "fraction", "share of wall time that faults, checkpoints and planned stops leave", better="higher"
    ),
    "mfu": Result(
        "fraction",
        "model FLOPs over the peak of the active GPUs, over all the run's time outside stops",
        better="higher",
    ),
    "site_power": Result(
        "W", "peak draw at the meter, with spares idle and GPUs limited to fit the ceiling", better="lower"
    ),
    "energy": Result("J", "energy of the run at the meter"),
    "cost": Result("USD", "the run's share of the cost of owning the cluster, its idle time included", better="lower"),
    "binds": Result("text", "the loss, apart from kernels and practice, that takes most of what reaches it"),
    "fits": Result("flag", "whether the layout is within every platform's memory", better="higher"),
    "gpus_provisioned": Result("count", "GPUs installed, each job's spares included", better="lower"),
    "all_racks_power": Result("W", "rated power of the installed racks, before network, storage and cooling"),
    "peak": Result("FLOP/s", "dense peak of the installed GPUs, in the job's precision"),
    **{
        f"lost_{name}": Result("fraction", f"share of the installed peak lost to {what}")
        for name, what in LOSSES.items()
    },
    "useful": Result("fraction", "share of the installed peak kept as training progress"),
    "time_to_train_low": Result("s", "time to train that one run in twenty stays under"),
    "time_to_train_high": Result("s", "time to train that one run in twenty exceeds"),
    "cost_low": Result("USD", "cost of a run of time_to_train_low, at the stated prices"),
    "cost_high": Result("USD", "cost of a run of time_to_train_high"),
    "unchecked": Result("text", "ways in which the largest job lies outside the checked runs, which widen those"),
    "capex": Result("USD", "price of gpus_provisioned, with their network, storage and buildings", better="lower"),
}


@derived
def answer(s: Scenario) -> Answer:
    run = training_run(s)
    domain_power = mean_over_platforms(s, lambda platform: platform["hardware.domain_power"])
    installed = {
        "gpus_provisioned": installed_gpus(s),
        "all_racks_power": installed_domains(s) * domain_power,
        "site_power": run.share * meter_draw(run.site.budget, run.site.limit),
        "peak": installed_gpus(s) * run.peak,
        "fits": run.fits,
        "unchecked": run.unchecked,
    }
    return installed | _waterfall(run) | _time_and_cost(run) | _worth(largest_job(s), run.batch)


def _worth(job: Scenario, batch: Count) -> Answer:
    low, high = token_worth_range(job, batch)
    return {"token_worth": token_worth(job, batch), "token_worth_low": low, "token_worth_high": high}


def _waterfall(run: TrainingRun) -> Answer:
    kept = run.kept
    lost, useful = losses(kept)
    can_bind = [stage for stage in kept if stage not in ("kernels", "practice")]
    worst = np.argmin(np.broadcast_arrays(*(kept[stage] for stage in can_bind)), axis=0)
    return {f"lost_{stage}": share for stage, share in lost.items()} | {
        "useful": useful,
        "goodput": kept["downtime"],
        "mfu": math.prod(kept[stage] for stage in kept if stage not in ("spares", "downtime")),
        "binds": np.take(can_bind, worst),
    }


def _time_and_cost(run: TrainingRun) -> Answer:
    s, site, use = run.scenario, run.site, run.scenario["cost.use"]
    bought = capital(s, site)
    owning = sum(standing(s, site, bought)) + power_bill(s, site, run.mean_power, use)
    each_second = np.maximum(run.share * owning / use, TINY)  # so that an endless run is never free
    seconds = time_to_train(s["job.tokens"], run.rate)
    shortest, longest = seconds * run.interval.low, seconds * run.interval.high
    held = active_gpus(s) * (1 - queued_share(s))
    return {
        "gpu_time": held * seconds,
        "gpu_time_low": held * shortest,
        "gpu_time_high": held * longest,
        "narrowed_by": run.interval.narrowed_by,
        "time_to_train": seconds,
        "time_to_train_low": shortest,
        "time_to_train_high": longest,
        "energy": run.share * run.mean_power * seconds,
        "cost": each_second * seconds,
        "cost_low": each_second * shortest,
        "cost_high": each_second * longest,
        "capex": run.share * bought.total,
    }
