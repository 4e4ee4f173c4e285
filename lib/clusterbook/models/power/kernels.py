"""The loops of the waveform. They follow one mean GPU, so their cost ignores the size of the site. Time is in steps."""

from typing import NamedTuple

import numpy as np

from clusterbook.models.compiled import kernel

TRAINING, PAUSED, STOPPED = range(3)


class Jobs(NamedTuple):
    states: np.ndarray  # a row a step, a column a job
    phases: np.ndarray  # how far each job is through its period at the start
    rates: np.ndarray  # periods a step, at full speed
    duty: float
    jitter: int
    sizes: np.ndarray = np.empty(0)  # of each job, over their mean; empty if all are equal


class Dimmer(NamedTuple):
    targets: np.ndarray  # the draw to stay under at each step
    poll: int
    delay: int
    restore: float  # watts given back a poll


@kernel
def run_jobs(jobs: Jobs, dimmer: Dimmer, low: float, idle: float, top: float, speeds: np.ndarray) -> tuple:
    """The mean GPU's draw and its limit at each step. `speeds` are at even limits from `idle` to `top`, the highest.

    At each poll the Dimmer moves the limit by the headroom of the worst reading since the last.
    Every GPU gets the same limit, because a synchronous job runs at the speed of its slowest.
    """
    states, phases, rates, duty, jitter = jobs.states, jobs.phases.copy(), jobs.rates, jobs.duty, jobs.jitter
    sizes = jobs.sizes if jobs.sizes.size else np.ones(phases.size)
    targets, poll, delay, restore = dimmer
    draws, limits = np.empty(len(states)), np.empty(len(states))
    limit, felt = top, top  # as the Dimmer set it, and as the hosts have taken it up on average
    due, slot = 0, 0  # the next poll, and the place in the ring of the last `jitter` steps
    for t in range(len(states)):
        if t == due:
            limit, due = min(limit + restore, top), t + poll
            for seen in range(max(t - poll - delay, 0), t - delay):
                limit = min(limit, limits[seen] + targets[seen] - draws[seen])
            limit = max(limit, idle)
            place = (limit - idle) / (top - idle) * (speeds.size - 1) if top > idle else 0.0
            below = min(int(place), speeds.size - 2)
            speed = speeds[below] + (place - below) * (speeds[below + 1] - speeds[below])
        host = 0.0
        for job in range(phases.size):
            if states[t, job] == TRAINING:
                host += sizes[job] * (limit if phases[job] < duty else min(low, limit))
                phase = phases[job] + speed * rates[job]
                phases[job] = phase if phase < 1 else phase - 1
            else:
                host += sizes[job] * (idle if states[t, job] == STOPPED else min(low, limit))
        if t == 0:
            draw = host / phases.size
            old_hosts, old_limits = np.full(jitter, host), np.full(jitter, top)
        draw += (host - old_hosts[slot]) / (jitter * phases.size)  # running means over hosts that lag by up to `jitter`
        felt += (limit - old_limits[slot]) / jitter
        draws[t], limits[t] = draw, felt
        old_hosts[slot], old_limits[slot] = host, limit
        slot = slot + 1 if slot + 1 < jitter else 0
    return draws, limits


@kernel
def run_stores(load: np.ndarray, ceilings: np.ndarray, idle: float, top: float, stores: np.ndarray) -> tuple:
    """What a chain of stores and its load draw together, and each store's charge after each step.

    A store is a row of size, power, one-way efficiency and lag. It is full at `idle`, and takes one more watt for
    each `lag` of charge that it lacks, up to `top` or the ceiling.
    """
    sizes, powers, ways, lags = stores.T.copy()
    drawn, history = np.empty(load.size), np.empty((load.size, sizes.size))
    charges = np.maximum(sizes - lags * (load.mean() - idle), 0.0)  # as if the load had always been at its mean
    gains, backs = 1 / lags, 1 / ways
    for t in range(load.size):
        draw, most = load[t], min(top, ceilings[t])
        for k in range(sizes.size):
            charge, room = charges[k], sizes[k] - charges[k]
            flow = min(idle + room * gains[k], most) - draw
            if flow > 0:
                flow = min(flow, powers[k], room * backs[k])
                charges[k] = charge + flow * ways[k]
            else:
                flow = max(flow, -powers[k], -charge * ways[k])
                charges[k] = charge + flow * backs[k]
            history[t, k] = charges[k]
            draw += flow
        drawn[t] = draw
    return drawn, history
