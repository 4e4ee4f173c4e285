"""Samples of the inputs at which every observation holds, or the fewest observations that cannot hold together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, compress

import numpy as np

from clusterbook.scenario import schema
from clusterbook.scenario.ranges import Samples, draw, values_at
from clusterbook.study.inference.observations import Observation
from clusterbook.study.inference.sampler import Region, prior_points, sample_region

QUANTILES = {"p05": 0.05, "p50": 0.5, "p95": 0.95}


@dataclass(frozen=True)
class Conditioned:
    """Samples for some observations, by column."""

    samples: Samples
    ranks: Samples  # the same samples as shares of the prior, so that an input left alone is spread evenly
    share: float
    effective_samples: float


class Conditioner:
    """Conditions on any set of observations, and remembers what it found."""

    def __init__(self, samples: int, seed: int) -> None:
        self.size, self.seed = samples, seed
        self._solved: dict[tuple[str, ...], Conditioned] = {}
        self._met_together: set[frozenset[str]] = set()  # by some one sample

    def condition(self, observations: Sequence[Observation]) -> Conditioned:
        """Groups that share no input are independent, so each is sampled alone and their shares multiply."""
        parts = [self._solve(group) for group in independent_groups(observations)]
        if any(part.share == 0 for part in parts):
            return Conditioned({}, {}, 0.0, 0.0)
        return Conditioned(
            samples={column: values for part in parts for column, values in part.samples.items()},
            ranks={column: values for part in parts for column, values in part.ranks.items()},
            share=float(np.prod([part.share for part in parts])),
            effective_samples=min((part.effective_samples for part in parts), default=self.size),
        )

    def with_idle_inputs(self, found: Conditioned, observations: Sequence[Observation]) -> Conditioned:
        """Adds the inputs that are read and move no observed result. Their posterior is their prior."""
        idle = {key: span for each in observations for key, span in each.idle.items() if key not in found.samples}
        if not (idle and found.share):
            return found
        shares = np.random.default_rng(self.seed).permutation(prior_points(len(idle), self.size, self.seed), axis=1)
        ranks = dict(zip(idle, shares, strict=True))
        return replace(found, samples=found.samples | draw(idle, shares), ranks=found.ranks | ranks)

    def prior(self, observation: Observation) -> Samples:
        """Samples of an observation's inputs that are conditioned on nothing."""
        if not observation.columns:
            return {}
        return samples_at([observation], prior_points(len(observation.columns), self.size, self.seed))

    def smallest_conflict(self, observations: Sequence[Observation]) -> list[Observation]:
        """Tries sets from the smallest up. A set that some sample has already met needs no search."""
        failed = [group for group in independent_groups(observations) if self._solve(group).share == 0]
        for size in range(1, len(observations) + 1):
            for suspects in (subset for group in failed for subset in combinations(group, size)):
                names = {each.name for each in suspects}
                if not any(names <= met for met in self._met_together) and self.condition(suspects).share == 0:
                    return list(suspects)
        return failed[0]

    def _solve(self, group: Sequence[Observation]) -> Conditioned:
        names = tuple(each.name for each in group)
        if names not in self._solved:
            region = self._region(group)
            order = np.random.default_rng([self.seed, len(self._solved)]).permutation(region.points.shape[1])
            points = region.points[:, order]  # shuffled, so that the rows of two groups are unrelated
            ranks = dict(zip(columns_of(group), points, strict=True))
            self._solved[names] = Conditioned(samples_at(group, points), ranks, region.share, region.effective_samples)
        return self._solved[names]

    def _region(self, group: Sequence[Observation]) -> Region:
        twins = [_first_twin(observation, group) for observation in group]

        def miss(points: np.ndarray, beyond: float) -> np.ndarray:
            samples, total = samples_at(group, points), np.zeros(self.size)
            met = np.zeros((len(group), self.size), bool)
            predicted = np.full(met.shape, np.nan)
            for row, observation in enumerate(group):
                within = total <= beyond  # the others are refused already
                if twins[row] == row and within.any():
                    predicted[row, within] = observation.predict({name: each[within] for name, each in samples.items()})
                misses = observation.miss(predicted[twins[row]])
                total, met[row] = total + misses, misses == 0
            for together in np.unique(met, axis=1).T:
                self._met_together.add(frozenset(each.name for each in compress(group, together)))
            return total

        dimensions = len(columns_of(group))
        if dimensions == 0:  # arithmetic: it holds or it does not
            nothing = np.empty((0, self.size))
            return Region(nothing, float(not miss(nothing, np.inf).any()), self.size)
        return sample_region(miss, dimensions, self.size, self.seed)


def independent_groups(observations: Sequence[Observation]) -> list[list[Observation]]:
    """The observations, with any two that share an input in one group. Each group keeps their order."""
    groups: list[list[Observation]] = []
    for observation in observations:
        joined = [group for group in groups if columns_of(group).keys() & observation.columns.keys()]
        names = {each.name for group in joined for each in group} | {observation.name}
        groups = [group for group in groups if group[0].name not in names]
        groups.append([each for each in observations if each.name in names])
    return groups


def _first_twin(observation: Observation, group: Sequence[Observation]) -> int:
    """The position of the first observation whose prediction is this one's too, which may be itself."""
    alike = [each.measures_the_same(observation) and each.columns == observation.columns for each in group]
    return alike.index(True)


def columns_of(group: Sequence[Observation]) -> dict[str, tuple[str, tuple[float, float]]]:
    """Each column's key and range."""
    return {each.column(key): (key, span) for each in group for key, span in each.ranges.items()}


def samples_at(group: Sequence[Observation], points: np.ndarray) -> Samples:
    samples = {}
    for (column, (key, span)), shares in zip(columns_of(group).items(), points, strict=True):
        samples[column] = values_at(shares, span, whole=schema()[key].unit == "count")
    return samples
