"""Sizes one platform's job for a deadline, on the central estimate or at `job.confidence`."""

from functools import partial
from typing import NamedTuple

import numpy as np

from clusterbook.cluster.odds import Odds, odds_of
from clusterbook.cluster.schedule import Schedule
from clusterbook.models.quantities import Fraction, Seconds
from clusterbook.planning.sizing.search import Search
from clusterbook.planning.sizing.trials import batch_of, central_trials, gpus_at_peak, job_of, job_sizes
from clusterbook.questions import cluster
from clusterbook.scenario import Scenario

ROUNDS = 8  # of draws, in a search at a confidence
CLOSE = 1.02  # ratio of sizes that the draws cannot tell apart
STEADIER = np.array([0.5, 0.7])  # of the fastest job: a smaller one may be surer of its date


class Sized(NamedTuple):
    """The smallest job that is in time, or else the fastest."""

    gpus: int
    end: Seconds  # on the schedule's clock: the central estimate, or the time that is met with `job.confidence`
    in_time: bool


class Sizer:
    """Remembers the sizes that it has tried, so that further deadlines cost little."""

    def __init__(self, s: Scenario) -> None:
        self.scenario, self.sizes = s, job_sizes(s)
        self.confidence = None if s.is_auto("job.confidence") else float(s["job.confidence"])
        self.search = Search(self.sizes, partial(central_trials, s), lambda gpus: batch_of(job_of(s, gpus)))
        self._odds: dict[int, Odds] = {}

    def size(self, schedule: Schedule) -> Sized:
        found = self.within(schedule.window)
        if self.confidence is None or not np.isfinite(found.end):
            return found._replace(end=schedule.wait + found.end)
        return self._size_surely(schedule, self.confidence, found.gpus)

    def within(self, time: Seconds) -> Sized:
        """The smallest job whose run takes at most this time at the central estimate, which is its `end`."""
        smallest = self.search.smallest(time, gpus_at_peak(self.scenario, time))
        position = self.search.fastest() if smallest is None else smallest
        return Sized(int(self.sizes[position]), self.search.tried[position].finish, smallest is not None)

    def at_least(self, gpus: np.ndarray) -> np.ndarray:
        """The distinct sizes that a job may have, at or next above these."""
        return np.unique(self.sizes[np.minimum(np.searchsorted(self.sizes, gpus), len(self.sizes) - 1)])

    def job(self, gpus: int) -> Scenario:
        return job_of(self.scenario, gpus)

    def odds(self, gpus: int) -> Odds:
        if gpus not in self._odds:
            self._odds[gpus] = odds_of(cluster.answer, self.job(gpus))
        return self._odds[gpus]

    def _size_surely(self, schedule: Schedule, confidence: Fraction, first: int) -> Sized:
        """Draws are dear, so few sizes get them: `first`, and then each that the draws so far point to."""
        needed: dict[int, float] = {}  # speedup, by size
        gpus: int | None = first
        while gpus and len(needed) < ROUNDS:
            needed[gpus] = schedule.speedup_needed(self.odds(gpus), confidence)
            gpus = self._next_to_draw(needed)
        if min(needed.values()) > 1:
            for smaller in self.at_least(max(needed) * STEADIER).astype(int).tolist():
                needed[smaller] = schedule.speedup_needed(self.odds(smaller), confidence)
        in_time = [size for size, speedup in needed.items() if speedup <= 1]
        best = min(in_time) if in_time else min(needed, key=needed.__getitem__)
        return Sized(best, schedule.end(self.odds(best), confidence), bool(in_time))

    def _next_to_draw(self, needed: dict[int, float]) -> int | None:
        """The job at whose central time the last two draws say that no speedup is needed, within what is still open."""
        enough = min((size for size, speedup in needed.items() if speedup <= 1), default=np.inf)
        too_few = max((size for size in needed if size < enough), default=0)
        latest = list(needed)[-2:]
        speedups = np.log([needed[size] for size in latest])
        if np.isinf(speedups).any() or enough <= CLOSE * too_few:
            return None
        times = np.log([self.search.time_of(size) for size in latest])
        slope = np.clip(np.diff(speedups) / np.diff(times), 0.3, 1.5).item() if np.ptp(times) else 1.0
        gpus = self.within(np.exp(times[-1] - speedups[-1] / slope)).gpus
        if too_few < gpus < enough / CLOSE:
            return gpus
        if gpus > too_few or np.isinf(enough):  # close to one that is enough, or no job is faster
            return None
        (between,) = self.at_least(np.array([(too_few + enough) / 2]))
        return int(between) if between < enough else None
