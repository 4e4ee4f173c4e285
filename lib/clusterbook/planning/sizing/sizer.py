"""Sizes one platform's job for a deadline, on the central estimate or at `job.confidence`."""

from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from clusterbook.models.quantities import Seconds
from clusterbook.planning.sizing.odds import Odds, odds, uncertain
from clusterbook.planning.sizing.search import Effort, Search, SmoothSearch
from clusterbook.planning.sizing.trials import Trial, batches, central_trials, gpus_at_peak, job_sizes
from clusterbook.scenario import Scenario
from clusterbook.study.sampling import Ranges

CENTRAL = Effort(luck=1.08, at_once=8, for_deadline=200, for_fastest=32)
OVER_DRAWS = Effort(luck=1.03, at_once=1, for_deadline=12, for_fastest=3)


class Sized(NamedTuple):
    """The smallest job that is in time, or else the fastest."""

    gpus: int
    time: Seconds  # the central estimate, or the time that is met with `job.confidence`
    in_time: bool


class Sizer:
    def __init__(self, s: Scenario) -> None:
        self.scenario, self.sizes = s, job_sizes(s)
        self.confidence = None if s.is_auto("job.confidence") else float(s["job.confidence"])
        self.central = Search(self.sizes, partial(central_trials, s), partial(batches, s), CENTRAL)
        self._odds: dict[int, Odds] = {}

    def size(self, deadline: Seconds) -> Sized:
        found = self.size_centrally(deadline)
        if self.confidence is None or not np.isfinite(found.time):
            return found
        start = int(np.searchsorted(self.sizes, found.gpus if found.in_time else found.gpus / 4))
        stated_batch = None if self.scenario.is_auto("job.batch") else self.central.batches
        search = SmoothSearch(self.sizes, partial(self._trials_at, self.confidence), stated_batch, OVER_DRAWS, start)
        return _outcome(search, deadline)

    def size_centrally(self, deadline: Seconds) -> Sized:
        return _outcome(self.central, deadline, gpus_at_peak(self.scenario, deadline))

    def at_least(self, gpus: np.ndarray) -> np.ndarray:
        """The distinct sizes that a job may have, at or next above these."""
        return np.unique(self.sizes[np.minimum(np.searchsorted(self.sizes, gpus), len(self.sizes) - 1)])

    def with_gpus(self, gpus: int) -> Scenario:
        return self.scenario.with_si({"job.gpus": gpus})

    def odds(self, gpus: int) -> Odds:
        if gpus not in self._odds:
            self._odds[gpus] = odds(self.with_gpus(gpus), self.ranges)
        return self._odds[gpus]

    @cached_property
    def ranges(self) -> Ranges:
        return uncertain(self.with_gpus(max(self.sizes[at] for at, trial in self.central.tried.items() if trial.fits)))

    def _trials_at(self, confidence: float, gpus: np.ndarray) -> list[Trial]:
        trials = central_trials(self.scenario, gpus)
        return [
            trial._replace(time=self.odds(int(size)).time(confidence)) if trial.fits else trial
            for size, trial in zip(gpus, trials, strict=True)
        ]


def _outcome(search: Search, deadline: Seconds, fewest_gpus: float = 0) -> Sized:
    smallest = search.smallest(deadline, fewest_gpus)
    position = search.fastest() if smallest is None else smallest
    return Sized(int(search.sizes[position]), search.tried[position].finish, smallest is not None)
