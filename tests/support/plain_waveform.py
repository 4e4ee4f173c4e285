"""The waveform's loops in plain Python, on floats and lists: a second method for tests, a baseline for benchmarks."""

from collections import deque

import numpy as np

from clusterbook.models.power.kernels import PAUSED, STOPPED


def plain_jobs(jobs, dimmer, low, idle, top, speeds):
    """The mean GPU's draw at each step."""
    phases, rates, targets = jobs.phases.tolist(), jobs.rates.tolist(), dimmer.targets.tolist()
    duty, jitter, poll, delay, restore = jobs.duty, jobs.jitter, dimmer.poll, dimmer.delay, dimmer.restore
    limits = np.linspace(idle, top, len(speeds))
    limit, draws, readings, recent = top, [], [], deque()
    for t, states in enumerate(jobs.states.tolist()):
        if t % poll == 0:
            fresh = readings[max(t - poll - delay, 0) : max(t - delay, 0)]
            limit = max(min(top, limit + restore, *fresh), idle)
            speed = float(np.interp(limit, limits, speeds))
        host = 0.0
        for job, state in enumerate(states):
            if state == STOPPED:
                host += idle
            elif state == PAUSED:
                host += min(low, limit)
            else:
                host += limit if phases[job] < duty else min(low, limit)
                phases[job] = (phases[job] + speed * rates[job]) % 1
        host /= len(states)
        if not recent:
            recent.extend([(host, limit)] * jitter)
            draw, felt = host, limit
        old_host, old_limit = recent.popleft()
        recent.append((host, limit))
        draw, felt = draw + (host - old_host) / jitter, felt + (limit - old_limit) / jitter
        draws.append(draw)
        readings.append(felt + targets[t] - draw)
    return draws


def plain_stores(load, ceilings, idle, top, stores):
    """What the stores and their load draw together at each step."""
    drawn, ceilings, mean = load.tolist(), ceilings.tolist(), float(load.mean())
    for size, power, way, lag in stores.tolist():
        charge = max(size - lag * (mean - idle), 0.0)
        for t, demand in enumerate(drawn):
            supply = min(idle + (size - charge) / lag, top, ceilings[t])
            if supply > demand:
                taken = min(supply - demand, power, (size - charge) / way)
                charge += taken * way
                drawn[t] = demand + taken
            else:
                given = min(demand - supply, power, charge * way)
                charge -= given / way
                drawn[t] = demand - given
    return drawn
