"""Work a quantity out once for a scenario, however many parts of an answer ask for it."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from clusterbook.scenario import Scenario

T = TypeVar("T")


def once(work: Callable[[Scenario], T]) -> Callable[[Scenario], T]:
    """Remember the outcome for as long as that very scenario lives. Callers share it, and must not change it.

    Each answer has its own copy of the scenario, so it still notes the keys that it reads and its doubts.
    """
    outcomes: WeakKeyDictionary[Scenario, T] = WeakKeyDictionary()

    @wraps(work)
    def remembered(s: Scenario) -> T:
        if s not in outcomes:
            outcomes[s] = work(s)
        return outcomes[s]

    return remembered
