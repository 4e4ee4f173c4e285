"""The training run: every job on every platform, with its faults, its waits for data and the site's power cap."""

from typing import Any, NamedTuple

import numpy as np

from clusterbook.cluster.checked import doubt_unchecked
from clusterbook.cluster.draw import rhythm
from clusterbook.cluster.goodput import SHARES, goodput_by_job
from clusterbook.cluster.interval import Interval, run_interval, shortfall
from clusterbook.cluster.job import peak_flops
from clusterbook.cluster.jobs import active_gpus, doubt_room, gpu_shares, installed_gpus, jobs, means_by_gpus, platforms
from clusterbook.cluster.logged import is_logged_job
from clusterbook.cluster.results import Answer
from clusterbook.cluster.site import Site, whole_site
from clusterbook.cluster.step import training_step
from clusterbook.cluster.storage import data_wait
from clusterbook.models.power.budget import meter_draw
from clusterbook.models.power.draw import draw_between_faults
from clusterbook.models.quantities import Count, FlopsPerSecond, Fraction, Number, PerSecond, Watts
from clusterbook.models.training.waterfall import combined, mixed_pace, step_stages, weighted_mean
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

AT_WORK = ("goodput", "lost_redone", "lost_divergence", "lost_evaluation")  # in other downtime, GPUs idle


class TrainingRun(NamedTuple):
    scenario: Scenario  # with a site that holds the jobs
    site: Site
    share: Fraction  # of the site's GPUs that the jobs and their spares take; the rest run more jobs like them
    kept: dict[str, Fraction]  # what each stage of the waterfall passes on
    rate: PerSecond  # tokens that the jobs keep
    interval: Interval  # of the time that the run takes
    peak: FlopsPerSecond  # of the mean GPU
    mean_power: Watts  # of the whole site, at the meter
    batch: Count  # of the largest job
    fits: Number
    unchecked: Any  # how the largest job lies outside the runs that check the step model


@derived
def training_run(s: Scenario) -> TrainingRun:
    doubt_room(s)
    active, installed = active_gpus(s), installed_gpus(s)
    if np.any(s["site.gpus"] < installed):
        s = s.with_si({"site.gpus": np.fmax(s["site.gpus"], installed)})
    site, groups, uptimes = whole_site(s), jobs(s), goodput_by_job(s)
    peaks = [peak_flops(platform) for platform in platforms(s)]
    by_platform = [[training_step(group.scenario) for group in jobs(platform)] for platform in platforms(s)]
    steps = [list(on_each) for on_each in zip(*by_platform, strict=True)]  # by job, then by platform
    rates_alone = [[step["tokens_per_second"] for step in on_each] for on_each in steps]
    mixing = mixed_pace(rates_alone, [group.number for group in groups], gpu_shares(s))
    doubt_unchecked(s, steps[0][0]["unchecked"])

    practice = 1 / shortfall(s)
    stages, rates = [], []
    for group, on_each, uptime in zip(groups, steps, uptimes, strict=True):
        predicted = ~is_logged_job(group.scenario)  # a log holds the power cap and the waits for data already
        capped = np.where(predicted, site.speed, 1)
        own_rate = _mean_rate(on_each) * capped * mixing * practice
        pace = own_rate / on_each[0]["tokens_per_second"]
        fed = 1 - predicted * np.round(data_wait(group.scenario, s, pace), 10) if np.any(predicted) else 1.0
        outside_step = {"downtime": uptime["goodput"], "data": fed, "power": capped, "mixing": mixing}
        stages.append(outside_step | {"practice": practice} | _step_stages(on_each, peaks, group.gpus))
        rates.append(group.number * own_rate * fed * uptime["goodput"])
    sizes = [group.number * group.gpus for group in groups]
    kept = {"spares": active / installed} | combined(stages, sizes)

    _, duty = rhythm(s)
    computing = duty * kept["data"] * kept["mixing"]
    shares = means_by_gpus(s, uptimes, SHARES)
    busy_gpu = draw_between_faults(site.budget.gpu, site.limit, computing, sum(shares[name] for name in AT_WORK))
    step_ends = _time_at("step_low", sizes, steps), _time_at("step_high", sizes, steps)
    return TrainingRun(
        scenario=s,
        site=site,
        share=installed / site.budget.gpus,
        kept=kept,
        rate=sum(rates),
        interval=run_interval(s, step_ends, shares),
        peak=sum(peaks) / len(peaks),
        mean_power=meter_draw(site.budget, busy_gpu),
        batch=steps[0][0]["batch"],
        fits=np.all(np.broadcast_arrays(*(step["fits"] for on_each in steps for step in on_each)), axis=0),
        unchecked=steps[0][0]["unchecked"],
    )


def _mean_rate(on_each: list[Answer]) -> PerSecond:
    return sum(step["tokens_per_second"] for step in on_each) / len(on_each)


def _step_stages(on_each: list[Answer], peaks: list[FlopsPerSecond], gpus: Count) -> dict[str, Fraction]:
    """The stages within a step, with each platform weighted by its peak."""
    unblocked = [1 - step["communication"] / step["step"] for step in on_each]
    computing = [step["computation"] / step["step"] * step["gpus_used"] / gpus for step in on_each]
    mfu = [step["mfu"] for step in on_each]
    return step_stages(weighted_mean(unblocked, peaks), weighted_mean(computing, peaks), weighted_mean(mfu, peaks))


def _time_at(end: str, sizes: list[Count], steps: list[list[Answer]]) -> Number:
    """The run's time, over that as stated, if every step takes this end of its interval: the model is one."""
    faster = [sum(step["step"] / step[end] for step in on_each) / len(on_each) for on_each in steps]
    return 1 / weighted_mean(faster, sizes)
