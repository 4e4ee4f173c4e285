"""The simulator's rules in plain SimPy, as a second opinion: every checkpoint, repair and rejoin is a process step."""

import math
import random
from collections import Counter, defaultdict

import simpy

from clusterbook.models.failure.recovery import BUILDING, DOMAIN, SOFTWARE, TRAY


class Twin:
    def __init__(self, job, pool, seed):
        self.job, self.pool, self.random, self.env = job, pool, random.Random(seed), simpy.Environment()
        self.sigma = math.sqrt(2 * math.log(pool.clustering.repair_spread))
        self.trays_down, self.outages, self.unusable = defaultdict(set), Counter(), set()
        self.weather, self.stopped, self.stalled_until, self.rejoining = 1.0, False, 0.0, {}
        self.diverged, self.unattended, self.trained = False, False, 0.0
        self.zones = []  # (domains that work there, all its domains)
        for number, working, spare in pool.zones:
            for _ in range(int(number)):
                first = self.zones[-1][1].stop if self.zones else 0
                self.zones.append((working, range(first, first + int(working + spare))))
        self.zones = self.zones or [(pool.needed, range(pool.domains))]
        self.serving = pool.needed
        self.lost, self.events, self.progress = Counter(), 0, 0.0
        self.checkpoint, self.into_cycle = 0, 0.0  # the last checkpoint's number, and running time since
        self.saved = [(0, 0.0) for _ in job.tiers]  # (number, progress)
        self.draining = [[] for _ in job.tiers]
        self.recovery, self.reach, self.load = [], SOFTWARE, 0.0  # recovery is the [phase, seconds] still to come
        self.doing, self.since, self.worker = None, 0.0, None

    def run(self, duration):
        """Shares of wall time by loss, with `goodput`."""
        for reach in (TRAY, DOMAIN, BUILDING) if self.pool.least else ():
            count = self.random.expovariate(1)
            while count < self.pool.fault_rates[reach] * self.pool.repairs[reach]:
                self.strike(reach, self.random.random() * self.repair_time(reach) * math.exp(self.sigma**2))
                count += self.random.expovariate(1)
        self.worker = self.env.process(self.work())
        sources = [self.env.process(self.faults(reach)) for reach in range(4)]
        if self.pool.clustering.bad_spread:
            self.env.process(self.spells(sources[TRAY]))
        if self.job.maintenance_interval < math.inf:
            self.env.process(self.maintenance())
        if self.job.divergence_interval < math.inf:
            self.env.process(self.divergences())
        self.env.run(duration)
        self.settle()
        return {name: seconds / duration for name, seconds in (self.lost | Counter(goodput=self.progress)).items()}

    # The hardware

    @property
    def held(self):
        return self.stopped or self.diverged or self.serving < self.pool.least or self.unattended

    def repair_time(self, reach):
        return self.pool.repairs[reach] * self.random.lognormvariate(-(self.sigma**2) / 2, self.sigma)

    def burst_size(self):
        b = self.pool.clustering.burst_size
        size, draw = 1, self.random.random()
        while b > 1 and (draw := draw - (1 - 1 / b) ** size / (size * math.log(b))) > 0:
            size += 1
        return size

    def review(self, domain):
        short = len(self.trays_down[domain]) > self.pool.spare_trays or self.outages[domain]
        if bool(short) == (domain in self.unusable):
            return
        self.unusable ^= {domain}
        for working, members in self.zones:
            if domain in members:
                usable = len(members) - sum(other in members for other in self.unusable)
                self.serving += min(usable, working) - min(usable + (1 if short else -1), working)

    def strike(self, reach, seconds):
        pool = self.pool
        if reach == TRAY:
            parts = [
                divmod(self.random.randrange(pool.domains * pool.trays), pool.trays) for _ in range(self.burst_size())
            ]
        elif reach == DOMAIN:
            parts = [(domain, None) for domain in [self.random.randrange(pool.domains)] if not self.outages[domain]]
        else:
            building = self.random.randrange(pool.buildings)
            first, last = (edge * pool.domains // pool.buildings for edge in (building, building + 1))
            parts = [(domain, None) for domain in range(first, last)]
        for domain, tray in parts:
            if tray is None:
                self.outages[domain] += 1
            elif tray in self.trays_down[domain]:
                continue
            else:
                self.trays_down[domain].add(tray)
            self.review(domain)
            self.env.process(self.repair(domain, tray, seconds))

    def repair(self, domain, tray, seconds):
        yield self.env.timeout(seconds)
        self.event()
        if tray is None:
            self.outages[domain] -= 1
        else:
            self.trays_down[domain].remove(tray)
        self.review(domain)

    def faults(self, reach):
        rate = self.pool.fault_rates[reach]
        while True:
            now = rate * (self.weather if reach == TRAY else 1)
            try:
                yield self.env.timeout(self.random.expovariate(now)) if now else self.env.event()
            except simpy.Interrupt:
                continue
            self.event()
            was_held = self.held
            if reach != SOFTWARE and self.pool.least:
                self.strike(reach, self.repair_time(reach))
            if was_held:
                continue
            on_the_job = self.random.random() < self.pool.interruption_rates[reach] / rate
            if self.held:
                self.roll_back(reach)
            elif on_the_job and not self.drop_replica(reach):
                self.roll_back(reach)
                if self.random.random() < self.job.manual_share:
                    self.unattended = True
                    self.env.process(self.person())

    def person(self):
        yield self.env.timeout(self.random.expovariate(1 / self.job.manual_wait))
        self.event()
        self.unattended = False

    def spells(self, tray_faults):
        spread = self.pool.clustering.bad_spread
        while True:
            self.weather = self.random.gammavariate(spread**-2, spread**2)
            tray_faults.interrupt()
            yield self.env.timeout(self.random.expovariate(1 / self.pool.clustering.bad_length))

    def maintenance(self):
        yield self.env.timeout(self.random.random() * self.job.maintenance_interval)
        while True:
            self.stop_here()
            self.stopped = True
            yield self.env.timeout(self.job.maintenance_stop)
            self.event()
            self.stopped = False
            yield self.env.timeout(self.job.maintenance_interval)

    def divergences(self):
        while True:
            yield self.env.timeout(self.random.expovariate(1 / self.job.divergence_interval))
            self.stop_here()
            self.diverged = True
            yield self.env.timeout(self.job.divergence_loss)
            self.event()
            self.diverged = False

    # The job

    def stop_here(self):
        self.event()
        self.saved, self.draining = [(0, self.progress) for _ in self.saved], [[] for _ in self.saved]
        self.roll_back(BUILDING)

    def event(self):
        """Bring the job's accounts up to now, and have it look again at what to do."""
        self.events += 1
        self.settle()
        self.worker.interrupt()

    def drop_replica(self, reach):
        job = self.job
        if not job.droppable or self.random.random() >= job.absorbed[reach]:
            return False
        replica = self.random.randrange(int(job.replicas))
        if replica not in self.rejoining:
            if len(self.rejoining) >= job.droppable:
                return False
            self.stalled_until = self.env.now + job.stall
        self.rejoining[replica] = self.env.process(self.rejoin(replica))
        return True

    def rejoin(self, replica):
        yield self.env.timeout(self.job.rejoin)
        self.event()
        caught_up = self.trained + (0 if self.recovery else self.job.catch_up)
        while self.rejoining.get(replica) is self.env.active_process and self.trained < caught_up - 1e-3:
            yield self.env.timeout(max(self.stalled_until - self.env.now, 0) + caught_up - self.trained)
            self.event()
        if self.rejoining.get(replica) is self.env.active_process:
            del self.rejoining[replica]

    def roll_back(self, reach):
        job, self.reach = self.job, max(self.reach, reach)
        survivors = [i for i, tier in enumerate(job.tiers) if tier.survives >= self.reach]
        newest = max(survivors, key=lambda i: self.saved[i][0])
        self.lost["redone"] += self.progress - self.saved[newest][1]
        (self.checkpoint, self.progress), self.into_cycle = self.saved[newest], 0.0
        self.saved = [self.saved[i if i in survivors else newest] for i in range(len(job.tiers))]
        self.draining = [[copy for copy in queue if copy[0] <= self.checkpoint] for queue in self.draining]
        self.recovery = [["detection", job.detection], ["restart", job.restart], ["load", job.tiers[newest].load]]
        self.rejoining = {}

    def choose(self):
        """The next activity, and how long it would last."""
        if self.stopped or self.diverged:
            return "maintenance" if self.stopped else "divergence", math.inf
        if self.held:
            return "waiting" if self.serving < self.pool.least else "unattended", math.inf
        if self.recovery:
            return self.recovery[0]
        if self.env.now < self.stalled_until:
            return "stall", self.stalled_until - self.env.now
        if self.into_cycle < self.job.interval:
            return "training", self.job.interval - self.into_cycle
        return "checkpoint", self.job.interval + self.job.pause - self.into_cycle

    def work(self):
        while True:
            self.doing, seconds = self.choose()
            try:
                yield self.env.timeout(seconds) if seconds < math.inf else self.env.event()
            except simpy.Interrupt:
                continue
            self.settle()
            if self.doing == "training":
                self.into_cycle = self.job.interval
            elif self.doing == "checkpoint":
                self.take_checkpoint()
            elif self.doing == "stall":
                self.stalled_until = 0.0
            else:
                self.recovery.pop(0)

    def settle(self):
        seconds, self.since = self.env.now - self.since, self.env.now
        if self.doing == "training":
            whole_units = self.pool.needed + (self.serving - self.pool.needed) // self.pool.unit * self.pool.unit
            speed = (1 - len(self.rejoining) / self.job.replicas) * whole_units / self.pool.needed
            self.progress += speed * seconds * (1 - self.job.evaluation)
            self.lost["evaluation"] += speed * seconds * self.job.evaluation
            self.lost["degraded"] += (1 - speed) * seconds
        else:
            self.lost[self.doing] += seconds
        if self.doing in ("training", "checkpoint") and seconds:
            self.into_cycle, self.reach = self.into_cycle + seconds, SOFTWARE
            self.trained += seconds
            self.land()
        elif self.recovery and self.doing == self.recovery[0][0]:
            self.recovery[0][1] = max(self.recovery[0][1] - seconds, 0)

    def take_checkpoint(self):
        self.checkpoint, self.into_cycle = self.checkpoint + 1, 0.0
        for tier, queue in zip(self.job.tiers, self.draining, strict=True):
            if self.checkpoint % round(tier.period / (self.job.interval + self.job.pause)) == 0:
                queue.append((self.checkpoint, self.progress))
        self.land()

    def land(self):
        cycle = self.job.interval + self.job.pause
        for i, (tier, queue) in enumerate(zip(self.job.tiers, self.draining, strict=True)):
            while queue and (self.checkpoint - queue[0][0]) * cycle + self.into_cycle >= tier.lag:
                self.saved[i] = max(self.saved[i], queue.pop(0))
