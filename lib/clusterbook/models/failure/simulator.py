"""One run of a job on failing hardware, event by event.

Checkpoints are not events. They fall at fixed points of the job's own clock, which runs while it trains and is set
back by a rollback, so all those between two faults are found by arithmetic.
"""

import heapq
from typing import Any, NamedTuple

import numpy as np

from clusterbook.models.compiled import kernel
from clusterbook.models.failure.bursts import Clustering
from clusterbook.models.failure.recovery import BUILDING, LOSSES, SOFTWARE, TRAY, RecoveryPlan

ACTIVITIES = (*LOSSES, "training")
CHECKPOINT, REDONE, DETECTION, RESTART, LOAD, STALL, DEGRADED, WAITING, MAINTENANCE = range(9)
UNATTENDED, DIVERGENCE, EVALUATION, TRAINING = range(9, len(ACTIVITIES))
TRAY_BACK, DOMAIN_BACK, REJOIN, SPELL, STOP, RESUME, ATTEND, DIVERGE, CONVERGE, END = range(10)  # scheduled events
ZONE, SURPLUS = range(2)  # columns of `zones`: by domain, its zone; by zone, its usable domains less its working ones
STRUCK, CAUGHT_UP = range(2)  # columns of `replicas`: the time of the latest fault, and `run.trained` when back in
SLACK = 1e-6  # seconds of rounding allowed at the edges of a pause
RUN = np.dtype(
    [
        ("now", float),
        ("clock", float),  # the job's own, which a rollback sets back
        ("trained", float),  # running time, which nothing sets back
        ("progress", float),
        ("next_fault", float),
        ("failed_at", float),  # when the latest recovery began
        ("rolled_back_at", float),
        ("stalled_until", float),
        ("load", float),  # the time that this recovery takes to load its checkpoint
        ("reach", int),  # the widest since the job last trained
        ("replicas_out", int),
        ("usable", int),  # domains
        ("missing", int),  # domains that the job lacks, over all zones
        ("stopped", int),  # for maintenance
        ("diverged", int),
        ("unattended", int),
        ("interruptions", int),
        ("events", int),
        ("cancelled", int),
        ("rates", float, 4),  # of faults by reach, in this spell
        ("saved_clock", float, 3),  # for each tier, its newest safe checkpoint
        ("saved", float, 3),  # the progress in that
        ("draining", float, 3),  # the progress in the one being written
        ("lost", float, len(LOSSES)),
    ]
)


class Pool(NamedTuple):
    """The hardware that a job draws on. Rates and times are by reach, and a burst of trays is one fault."""

    domains: int
    needed: int
    least: int  # with fewer usable domains the job waits; 0 if it can always borrow, so that parts do not matter
    trays: int  # in a domain
    spare_trays: int
    buildings: int
    fault_rates: tuple[float, ...]
    interruption_rates: tuple[float, ...]  # those of the faults that fall on the job
    repairs: tuple[float, ...]
    clustering: Clustering
    zones: tuple[tuple[float, ...], ...] = ((0.0, 0.0, 0.0),) * 4  # a zones.Placement; with none, all is one zone
    unit: int = 1  # domains that a shrinking job gives up at once


@kernel
def _worked(job: RecoveryPlan, clock: float) -> float:
    """Seconds of work, as against pauses, on the job's clock."""
    cycles = np.floor(clock / (job.interval + job.pause))
    return min(clock - cycles * job.pause, (cycles + 1) * job.interval)


@kernel
def _train(job: RecoveryPlan, run: Any, seconds: float, speed: float) -> None:
    """Run for so long at this share of full speed, taking every checkpoint that falls due."""
    start, end = run.clock, run.clock + seconds
    before, learning = _worked(job, start), speed * (1 - job.evaluation)
    for i, tier in enumerate(job.tiers):
        taken = np.floor(end / tier.period) * tier.period
        landed = np.floor((end - tier.lag) / tier.period) * tier.period
        if landed > run.saved_clock[i]:
            run.saved_clock[i] = landed
            if landed > start:
                run.saved[i] = run.progress + learning * (_worked(job, landed) - before)
            else:
                run.saved[i] = run.draining[i]
        if taken > start:
            run.draining[i] = run.progress + learning * (_worked(job, taken) - before)
    work = _worked(job, end) - before
    run.clock, run.reach = end, SOFTWARE
    run.trained += seconds
    run.progress += learning * work
    run.lost[CHECKPOINT] += seconds - work
    run.lost[DEGRADED] += (1 - speed) * work
    run.lost[EVALUATION] += speed * job.evaluation * work


@kernel
def _hold(pool: Pool, run: Any) -> int:
    """What keeps the job from even starting a recovery, or TRAINING if nothing does."""
    if run.stopped:
        return MAINTENANCE
    if run.diverged:
        return DIVERGENCE
    if pool.needed - run.missing < pool.least:
        return WAITING
    return UNATTENDED if run.unattended else TRAINING


@kernel
def _activity(job: RecoveryPlan, pool: Pool, run: Any) -> tuple[int, float]:
    """What the job is doing, and until when if nothing happens."""
    hold = _hold(pool, run)
    if hold != TRAINING:
        return hold, np.inf
    end = run.failed_at
    for activity, seconds in ((DETECTION, job.detection), (RESTART, job.restart), (LOAD, run.load)):
        end += seconds
        if run.now < end:
            return activity, end
    return (STALL, run.stalled_until) if run.now < run.stalled_until else (TRAINING, np.inf)


@kernel
def _advance(job: RecoveryPlan, pool: Pool, run: Any, until: float, traced: bool) -> tuple[int, float]:
    """Go on with one activity, no further than `until`. Gives the activity, and the speed of any training."""
    start = run.now
    activity, end = _activity(job, pool, run)
    run.now = min(end, until)
    if activity != TRAINING:
        run.lost[activity] += run.now - start
        return activity, 0.0
    if traced:  # stop at each edge of a pause, so that it shows
        cycle = job.interval + job.pause
        phase = (run.clock + SLACK) % cycle
        activity, edge = (TRAINING, job.interval) if phase < job.interval else (CHECKPOINT, cycle)
        run.now = min(run.now, start + edge - phase + 1.5 * SLACK)
    given_up = np.ceil(run.missing / pool.unit) * pool.unit
    speed = (1 - run.replicas_out / job.replicas) * (1 - given_up / pool.needed)
    _train(job, run, run.now - start, speed)
    return activity, speed * (activity == TRAINING)


@kernel
def _roll_back(job: RecoveryPlan, run: Any, reach: int) -> None:
    """Start a recovery, from the newest checkpoint that survives every fault since the job last trained."""
    run.reach, best = max(run.reach, reach), -1
    for i, tier in enumerate(job.tiers):
        if tier.survives >= run.reach and (best < 0 or run.saved_clock[i] > run.saved_clock[best] + SLACK):
            best, run.load = i, tier.load
    run.lost[REDONE] += run.progress - run.saved[best]
    run.clock, run.progress = run.saved_clock[best], run.saved[best]
    for i, tier in enumerate(job.tiers):
        if tier.survives < run.reach:
            run.saved_clock[i], run.saved[i] = run.clock, run.progress
    run.failed_at, run.rolled_back_at, run.replicas_out = run.now, run.now, 0


@kernel
def _stop_here(job: RecoveryPlan, run: Any) -> None:
    """Keep all the work so far, and have the job start again from durable storage."""
    for i in range(len(job.tiers)):
        run.saved_clock[i], run.saved[i] = 0.0, run.progress
    _roll_back(job, run, BUILDING)


@kernel
def _interrupt(
    job: RecoveryPlan, run: Any, reach: int, replicas: np.ndarray, due: list, rng: np.random.Generator
) -> None:
    """Drop a replica if the job can. Otherwise roll back, and perhaps wait for a person."""
    run.interruptions += 1
    if job.droppable and rng.random() < job.absorbed[reach]:
        replica = int(rng.random() * job.replicas)
        was_in = replicas[replica, STRUCK] <= run.rolled_back_at
        if not was_in or run.replicas_out < job.droppable:
            if was_in:
                run.replicas_out += 1
                run.stalled_until = run.now + job.stall
            replicas[replica, STRUCK], replicas[replica, CAUGHT_UP] = run.now, np.inf
            heapq.heappush(due, (run.now + job.rejoin, REJOIN, replica))
            return
    _roll_back(job, run, reach)
    if job.manual_share and rng.random() < job.manual_share:
        run.unattended = 1
        heapq.heappush(due, (run.now + rng.exponential(job.manual_wait), ATTEND, 0))


@kernel
def _rejoin(job: RecoveryPlan, pool: Pool, run: Any, replica: int, replicas: np.ndarray, due: list) -> None:
    """Bring in a replica that has restarted and caught up, or look at it again when it may have."""
    struck = replicas[replica, STRUCK]
    if struck <= run.rolled_back_at or run.now < struck + job.rejoin:  # it is in already, or was struck again
        return
    replicas[replica, CAUGHT_UP] = min(replicas[replica, CAUGHT_UP], run.trained + job.catch_up)
    behind = replicas[replica, CAUGHT_UP] - run.trained
    activity, _ = _activity(job, pool, run)
    if behind <= SLACK or activity not in (TRAINING, STALL):  # a job that is recovering has nothing new to copy
        replicas[replica, STRUCK] = -np.inf
        run.replicas_out -= 1
    else:
        heapq.heappush(due, (max(run.now, run.stalled_until) + behind, REJOIN, replica))


@kernel
def _zones(pool: Pool, domains: int) -> np.ndarray:
    """The table of zones while every domain is usable. Stranded domains make a last zone, in which none works."""
    zones = np.zeros((domains + 1, 2), np.int32)
    zone = first = 0
    for number, working, spare in pool.zones:
        for _ in range(int(number) if domains else 0):
            end = first + int(working + spare)
            zones[first:end, ZONE], zones[zone, SURPLUS] = zone, spare
            zone, first = zone + 1, end
    zones[first:, ZONE] = zone
    zones[zone, SURPLUS] = domains - first if zone else domains - pool.needed
    return zones


@kernel
def _change(pool: Pool, run: Any, down: np.ndarray, zones: np.ndarray, kind: int, domain: int, step: int) -> None:
    """Count a part out or in. `down[domain]` is its trays in repair, and the outages that cover all of it."""
    was_usable = down[domain, TRAY_BACK] <= pool.spare_trays and down[domain, DOMAIN_BACK] == 0
    down[domain, kind] += step
    is_usable = down[domain, TRAY_BACK] <= pool.spare_trays and down[domain, DOMAIN_BACK] == 0
    gained, zone = int(is_usable) - int(was_usable), zones[domain, ZONE]
    surplus = zones[zone, SURPLUS]
    zones[zone, SURPLUS] += gained
    run.usable += gained
    run.missing += min(surplus, 0) - min(surplus + gained, 0)


@kernel
def _strike(pool: Pool, run: Any, reach: int, back: float, down: np.ndarray, zones: Any, due: list, rng: Any) -> None:
    """Take the parts of one fault out of service until `back`. A part that is already down cannot fail."""
    if reach == TRAY:
        size = pool.clustering.burst_size
        for _ in range(rng.logseries(1 - 1 / size) if size > 1 else 1):
            domain, tray = divmod(int(rng.random() * pool.domains * pool.trays), pool.trays)
            if tray >= down[domain, TRAY_BACK]:
                _change(pool, run, down, zones, TRAY_BACK, domain, 1)
                heapq.heappush(due, (back, TRAY_BACK, domain))
        return
    groups = pool.buildings if reach == BUILDING else pool.domains
    group = int(rng.random() * groups)
    for domain in range(group * pool.domains // groups, (group + 1) * pool.domains // groups):
        if reach == BUILDING or down[domain, DOMAIN_BACK] == 0:
            _change(pool, run, down, zones, DOMAIN_BACK, domain, 1)
            heapq.heappush(due, (back, DOMAIN_BACK, domain))


@kernel
def _repair_sigma(pool: Pool) -> float:
    return np.sqrt(2 * np.log(pool.clustering.repair_spread))


@kernel
def _open(job: RecoveryPlan, pool: Pool, run: Any, down: np.ndarray, zones: np.ndarray, due: list, rng: Any) -> None:
    """Open the run on a job and a fleet long under way, with the recovery and the repairs that they have in hand."""
    rollbacks = np.array(pool.interruption_rates) * (1 - np.array(job.absorbed) * (job.droppable > 0))
    run.usable, run.rolled_back_at = pool.domains, -np.inf
    run.failed_at = -rng.standard_exponential() / rollbacks.sum()
    sigma = _repair_sigma(pool)
    for reach in range(TRAY, BUILDING + 1 if pool.least else 0):
        for _ in range(rng.poisson(pool.fault_rates[reach] * pool.repairs[reach])):
            left = rng.random() * pool.repairs[reach] * rng.lognormal(sigma**2 / 2, sigma)  # length-biased
            _strike(pool, run, reach, left, down, zones, due, rng)
    if pool.clustering.bad_spread:
        heapq.heappush(due, (0.0, SPELL, 0))
    heapq.heappush(due, (rng.random() * job.maintenance_interval, STOP, 0))
    if job.divergence_interval < np.inf:
        heapq.heappush(due, (rng.exponential(job.divergence_interval), DIVERGE, 0))
    for reach, rate in enumerate(pool.fault_rates):
        run.rates[reach] = rate
    _draw_next_fault(run, rng)


@kernel
def _total_rate(run: Any) -> float:
    return run.rates[0] + run.rates[1] + run.rates[2] + run.rates[3]


@kernel
def _draw_next_fault(run: Any, rng: np.random.Generator) -> None:
    run.next_fault = run.now + rng.standard_exponential() / _total_rate(run)


@kernel
def _fault(job: RecoveryPlan, pool: Pool, run: Any, down: Any, zones: Any, replicas: Any, due: list, rng: Any) -> None:
    """One fault, of a reach drawn by the rates. It interrupts the job if it falls on it, or leaves it short."""
    was_held = _hold(pool, run) != TRAINING
    reach, draw = SOFTWARE, rng.random() * _total_rate(run)
    while reach < BUILDING and draw >= run.rates[reach]:
        draw -= run.rates[reach]
        reach += 1
    if reach != SOFTWARE and pool.least:
        sigma = _repair_sigma(pool)
        back = run.now + pool.repairs[reach] * rng.lognormal(-(sigma**2) / 2, sigma)
        _strike(pool, run, reach, back, down, zones, due, rng)
    on_the_job = draw / run.rates[reach] * pool.fault_rates[reach] < pool.interruption_rates[reach]
    if not was_held and _hold(pool, run) == WAITING:
        _roll_back(job, run, reach)
    elif not was_held and on_the_job:
        _interrupt(job, run, reach, replicas, due, rng)
    _draw_next_fault(run, rng)


@kernel
def _scheduled(job: RecoveryPlan, pool: Pool, run: Any, kind: int, due: list, rng: np.random.Generator) -> None:
    """A change of spell, or the start or end of a stop."""
    if kind == SPELL:
        spread = pool.clustering.bad_spread
        run.rates[TRAY] = pool.fault_rates[TRAY] * rng.gamma(spread**-2, spread**2)
        _draw_next_fault(run, rng)
        heapq.heappush(due, (run.now + rng.exponential(pool.clustering.bad_length), SPELL, 0))
    elif kind == STOP:
        _stop_here(job, run)
        run.stopped = 1
        heapq.heappush(due, (run.now + job.maintenance_stop, RESUME, 0))
    elif kind == RESUME:
        run.stopped = 0
        heapq.heappush(due, (run.now + job.maintenance_interval, STOP, 0))
    elif kind == DIVERGE:
        _stop_here(job, run)
        run.diverged = 1
        heapq.heappush(due, (run.now + job.divergence_loss, CONVERGE, 0))
    elif kind == CONVERGE:
        run.diverged = 0
        heapq.heappush(due, (run.now + rng.exponential(job.divergence_interval), DIVERGE, 0))
    elif kind == ATTEND:
        run.unattended = 0


@kernel
def simulate(job: RecoveryPlan, pool: Pool, duration: float, run: Any, rng: np.random.Generator, traced: bool) -> tuple:
    """Fill in `run`, a zeroed RUN record, stopping early if another thread sets its `cancelled`.

    If `traced`, gives the timeline as (start, end, activity, speed, progress), the parts down and the events due.
    """
    down = np.zeros((pool.domains if pool.least else 0, 2), np.int32)
    zones = _zones(pool, len(down))
    replicas = np.full((int(job.replicas), 2), -np.inf)
    due = [(duration, END, 0)]
    timeline = [(0.0, 0.0, TRAINING, 1.0, 0.0)][:0]  # empty, but of a type that numba knows
    _open(job, pool, run, down, zones, due, rng)

    while run.now < duration and not run.cancelled:
        until = min(run.next_fault, due[0][0])
        while run.now < until:
            start = run.now
            activity, speed = _advance(job, pool, run, until, traced)
            if traced:
                timeline.append((start, run.now, activity, speed, run.progress))

        run.events += 1
        if run.next_fault < due[0][0]:
            _fault(job, pool, run, down, zones, replicas, due, rng)
            continue
        was_held = _hold(pool, run) != TRAINING
        _, kind, which = heapq.heappop(due)
        if kind in (TRAY_BACK, DOMAIN_BACK):
            _change(pool, run, down, zones, kind, which, -1)
        elif kind == REJOIN:
            _rejoin(job, pool, run, which, replicas, due)
        else:
            _scheduled(job, pool, run, kind, due, rng)
        if was_held:  # a recovery begins only once nothing holds the job
            run.failed_at = run.now
    return timeline, down, due if traced else due[:0]
