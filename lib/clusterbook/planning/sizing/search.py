"""The smallest job that finishes in time, though time does not fall smoothly with size.

Sizes are doubled until one is in time, or until larger ones are only slower. Every gap between the sizes tried is then
split for as long as a job inside it might be in time. Two limits on the pace of its steps rule a gap out:

    any batch       no size gets over `LUCK` times more from a GPU than the best of those tried nearby
    the same batch  a smaller job is no faster than a larger one, which may use its layout
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from clusterbook.models.quantities import TINY, Seconds
from clusterbook.planning.sizing.trials import Trial

FEW = 256  # under so many domains, one more spare is felt, so that jobs of the same batch are tried like any others
SMOOTH = 1.002  # above that, how much more a size may keep than both ends of its gap
SURELY_TOO_SMALL = 0.75  # of the smallest job that fits in memory
LUCK = 1.08
NARROW = 1.01  # ratio of sizes
DOUBLINGS_AT_ONCE, GAPS_AT_ONCE, IN_A_GAP = 4, 8, 5
TRIALS_FOR_DEADLINE, TRIALS_FOR_FASTEST = 200, 64


class Split(NamedTuple):
    best_time: Seconds  # that any job in the gap might have
    top: int  # of the gap
    positions: list[int]  # to try next


class Search:
    """Remembers its trials, by position in `sizes`, so that further deadlines cost little."""

    def __init__(
        self,
        sizes: np.ndarray,
        attempt: Callable[[np.ndarray], list[Trial]],
        batches: Callable[[np.ndarray], np.ndarray],
    ) -> None:
        self.sizes, self.attempt, self.batches = sizes, attempt, batches
        self.tried: dict[int, Trial] = {}
        doublings = sizes[0] * 2 ** np.arange(np.log2(sizes[-1] / sizes[0]) + 1)
        self.rungs = np.unique(np.minimum(np.searchsorted(sizes, doublings), len(sizes) - 1)).tolist()
        self.knows_fastest = False
        self.known_batches = np.zeros(len(sizes))  # 0 where it has not been needed yet

    def smallest(self, deadline: Seconds, fewest_gpus: float = 0) -> int | None:
        """The position of the smallest job that is in time, if any is. The doublings start at `fewest_gpus`."""
        self._climb(deadline, [rung for rung in self.rungs if self.sizes[rung] >= fewest_gpus])
        if self._first_in_time(deadline) is None:
            self.fastest()
        self._split_gaps(lambda: (deadline, self._first_in_time(deadline)), TRIALS_FOR_DEADLINE)
        return self._first_in_time(deadline)

    def fastest(self) -> int:
        """The position of the fastest job that was found. Near it, time hardly changes with size."""
        if not self.knows_fastest:
            self._climb(0, self.rungs)
            self._split_gaps(lambda: (self.tried[self._best()].finish / SMOOTH**2, None), TRIALS_FOR_FASTEST)
            self.knows_fastest = True
        return self._best()

    def time_of(self, gpus: int) -> Seconds:
        position = int(np.searchsorted(self.sizes, gpus))
        self._try([position])
        return self.tried[position].finish

    def _best(self) -> int:
        return min(sorted(self.tried), key=lambda position: self.tried[position].finish)

    def _first_in_time(self, deadline: Seconds) -> int | None:
        return min((position for position, trial in self.tried.items() if trial.finish <= deadline), default=None)

    def _try(self, positions: list[int]) -> None:
        new = sorted(set(positions) - set(self.tried))
        if new:
            self.tried.update(zip(new, self.attempt(self.sizes[new]), strict=True))

    def _climb(self, deadline: Seconds, rungs: list[int]) -> None:
        """Double the job until it is in time, or until two doublings in a row have gained nothing."""
        for first in range(0, len(rungs), DOUBLINGS_AT_ONCE):
            climbed = rungs[: first + DOUBLINGS_AT_ONCE]
            self._try(climbed)
            times = [self.tried[rung].finish for rung in climbed]
            is_past_peak = np.isfinite(min(times)) and np.argmin(times) < len(times) - 2
            if min(times) <= deadline or is_past_peak:
                return

    def _split_gaps(self, aim: Callable[[], tuple[Seconds, int | None]], most_trials: int) -> None:
        """`aim` gives the time to beat, and the position of a job that does, below which the search stays."""
        enough = len(self.tried) + most_trials
        while len(self.tried) < enough:
            time, found = aim()
            ends = [-1, *sorted(position for position in self.tried if found is None or position <= found)]
            gaps = [(low, top) for low, top in pairwise(ends) if found is not None or self._is_wide(low, top)]
            splits = [split for low, top in gaps if (split := self._split(low, top, time))]
            if not splits:
                return
            splits.sort(key=lambda split: (split.top != found, split.best_time))
            self._try([position for split in splits[:GAPS_AT_ONCE] for position in split.positions])

    def _split(self, low: int, top: int, time: Seconds) -> Split | None:
        """Where to look between two sizes that were tried, unless no job there can finish in this time."""
        if top - low == 1 or self._is_too_small(top):
            return None
        kept = max(self.tried[low].kept, self.tried[top].kept) if low >= 0 else 1.0
        rate_per_gpu = LUCK * self._best_pace_per_gpu(low, top) * kept + TINY
        first = max(int(np.searchsorted(self.sizes, 1 / (time * rate_per_gpu + TINY))), low + 1)
        if first >= top:
            return None
        best_time = 1 / (rate_per_gpu * self.sizes[top - 1])
        if top < FEW:
            return Split(best_time, top, _spread(range(first, top)))
        if ends := self._ends_of_batches(first, top):
            return Split(best_time, top, ends)
        return self._split_one_batch(first, top, time, kept)

    def _split_one_batch(self, first: int, top: int, time: Seconds, kept: float) -> Split | None:
        largest = self.tried[top]
        best_time = largest.finish * largest.kept / (kept * SMOOTH) if largest.kept else 0.0
        if best_time > time:
            return None
        without_idle = int(np.searchsorted(self.sizes, largest.used))
        if first <= without_idle < top:
            return Split(best_time, top, [without_idle, max(without_idle - 1, first)])
        return Split(best_time, top, _spread(range(first, top)))

    def _is_wide(self, low: int, top: int) -> bool:
        """Until a job is in time, a narrow gap is not worth a look."""
        return low < 0 or self.sizes[top] > NARROW * self.sizes[low]

    def _is_too_small(self, position: int) -> bool:
        least = min((self.sizes[each] for each, trial in self.tried.items() if trial.fits), default=np.inf)
        return self.sizes[position] < SURELY_TOO_SMALL * least

    def _best_pace_per_gpu(self, low: int, top: int) -> float:
        """Runs a second that one GPU would train with no loss outside the step, at best, near this gap."""
        smallest, largest = self.sizes[max(low, 0)] / 1.5, self.sizes[top] * 1.5
        paces = [
            1 / (trial.time * trial.kept * trial.used)
            for position, trial in self.tried.items()
            if smallest <= self.sizes[position] <= largest and np.isfinite(trial.time) and trial.kept > 0
        ]
        return max(paces, default=0.0)

    def _ends_of_batches(self, first: int, top: int) -> list[int]:
        """The last jobs of a few batches among these positions, or jobs near them. None if all have one batch."""
        positions = np.unique(np.linspace(first, top, 1024).astype(int))
        if len(new := positions[self.known_batches[positions] == 0]):
            self.known_batches[new] = self.batches(self.sizes[new])
        return _spread(positions[:-1][np.diff(self.known_batches[positions]) != 0].tolist())


def _spread(positions: Sequence[int]) -> list[int]:
    """A few of them, evenly spread. Several sizes in one array take hardly longer than one."""
    middles = (np.arange(IN_A_GAP) + 0.5) / IN_A_GAP
    return [positions[int(share * len(positions))] for share in middles] if positions else []
