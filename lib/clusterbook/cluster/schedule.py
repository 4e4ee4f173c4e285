"""The deadline, and the wait for a cluster that is bought or rented, which counts against a date."""

from datetime import date
from typing import Literal, NamedTuple

import numpy as np

from clusterbook.cluster.odds import Odds, least_to_reach
from clusterbook.models.quantities import DAY, Fraction, Seconds
from clusterbook.scenario import Scenario
from clusterbook.scenario.ranges import draw, ranges_among, unit_cube

Route = Literal["buy", "rent"]
WAITS = 16  # equally likely ones


class Schedule(NamedTuple):
    """Times count from the order if the deadline is a date, and otherwise from the start of the run."""

    deadline: Seconds
    route: Route = "buy"
    wait: Seconds = 0.0  # that counts against the deadline, at the central estimate
    waits: tuple[Seconds, ...] = (0.0,)  # over the inputs' ranges

    @property
    def window(self) -> Seconds:
        """What is left for the run, at the central estimate."""
        return self.deadline - self.wait

    def leaves_time(self, confidence: Fraction | None) -> bool:
        """Whether a run that took no time would meet the deadline."""
        return self.window > 0 and float(np.mean(np.less(self.waits, self.deadline))) > (confidence or 0)

    def chance(self, run: Odds) -> Fraction:
        return self._chance(run, self.deadline)

    def end(self, run: Odds, chance: Fraction) -> Seconds:
        """The time by which the wait and the run are over with this chance."""
        return least_to_reach(lambda time: self._chance(run, time), chance)

    def speedup_needed(self, run: Odds, chance: Fraction) -> float:
        """How many times as fast the run must be to have this chance. Under 1, it has time to spare."""
        return least_to_reach(lambda speedup: self._chance(run, self.deadline, speedup), chance)

    def _chance(self, run: Odds, time: Seconds, speedup: float = 1.0) -> Fraction:
        return float(np.mean([run.chance(speedup * (time - wait)) if time > wait else 0 for wait in self.waits]))


def schedule(s: Scenario, route: Route) -> Schedule:
    """For `job.deadline`, or if there is none for `job.due_date`. With neither, the deadline is infinite."""
    due = due_date(s)
    if due is None:
        return Schedule(s["job.deadline"], route)
    ordered = order_date(s)
    s.require(due > ordered, "job.due_date", f"{due} is not after {s['cost.order_date']}. Give a later date.")
    ranges = ranges_among(_waited_for(s, route), s)
    drawn = wait(s.with_si(draw(ranges, unit_cube(WAITS**2, len(ranges)))), route)
    waits = np.unique(drawn) if np.ndim(drawn) == 0 else np.quantile(drawn, (np.arange(WAITS) + 0.5) / WAITS)
    return Schedule((due - ordered).days * DAY, route, float(wait(s, route)), tuple(waits))


def wait(s: Scenario, route: Route) -> Seconds:
    """From the order to the start of the run. Hardware is delivered while the halls are built."""
    return np.max(np.broadcast_arrays(*(s[key] for key in _waited_for(s, route))), axis=0)


def due_date(s: Scenario) -> date | None:
    """The deadline, if it is given as a date."""
    return None if np.isfinite(s["job.deadline"]) or s["job.due_date"] == "never" else _date(s, "job.due_date")


def order_date(s: Scenario) -> date:
    return date.today() if s["cost.order_date"] == "today" else _date(s, "cost.order_date")


def _waited_for(s: Scenario, route: Route) -> list[str]:
    if route == "rent":
        return ["cost.rent_wait"]
    return ["cost.delivery_time"] if s["cost.colocated"] else ["cost.delivery_time", "cost.building_time"]


def _date(s: Scenario, key: str) -> date:
    try:
        return date.fromisoformat(s[key][:10])
    except ValueError:
        s.require(False, key, f"{s[key][:60]!r} is not a date. Write it as year-month-day, such as 2030-06-30.")
        raise
