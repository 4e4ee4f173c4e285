"""One scenario in which every observation holds. The medians of the inputs, taken together, seldom are one."""

from collections.abc import Sequence

import numpy as np

from clusterbook.scenario import Scenario, schema
from clusterbook.scenario.ranges import Samples
from clusterbook.scenario.units import parse
from clusterbook.study.inference.conditioning import Conditioned
from clusterbook.study.inference.observations import Observation, without_own_inputs

Values = dict[str, float]
DIGITS = (3, 4, 6, 9, 15)
WALK = (1, 0.5, 0.25, 0)  # shares of the way to a goal
CANDIDATES = 32  # samples to start from: one may miss once its layout has a search of its own


def consistent_values(
    scenario: Scenario, observations: Sequence[Observation], found: Conditioned, narrowed: Sequence[str]
) -> Values:
    """A value for each column, as plain as the observations allow.

    It starts from the sample nearest the middle of the posterior. Each input then moves as far as it can towards its
    goal: the posterior's median if the evidence narrowed it, and its stated value if not.
    """
    observations, usable = _at_stated_conditions(observations, found.samples)
    medians = {column: float(np.quantile(values, 0.5, method="lower")) for column, values in found.samples.items()}
    goals = {column: scenario[column] for column in medians if column in schema() and column not in narrowed}
    goals |= {each.column(key): each.scenario[key] for each in observations for key in each.own}

    off_centre = sum((found.ranks[key] - np.median(found.ranks[key])) ** 2 for key in narrowed or found.ranks)
    candidates = np.argsort(np.where(usable, off_centre, np.inf))[:CANDIDATES]
    starts = [{column: float(samples[row]) for column, samples in found.samples.items()} for row in candidates]
    values = next((start for start in starts if _holds(observations, start)), starts[0])

    goals |= {column: rounded(column, medians[column], DIGITS[0]) for column in narrowed}
    for _ in range(2):  # an input that was held back may be free once the others have moved
        values = _moved(observations, values, {key: goal for key, goal in goals.items() if values[key] != goal})
    return values


def _moved(observations: Sequence[Observation], values: Values, goals: Values) -> Values:
    """The values with these inputs at their goals: all at once if that is allowed, or else one half after the other."""
    affected = [each for each in observations if goals.keys() & each.columns.keys()]
    if _holds(affected, values | goals):
        return values | goals
    if len(goals) == 1:
        return values | {column: _nearest_allowed(affected, values, column, goal) for column, goal in goals.items()}
    pairs = list(goals.items())
    for half in (pairs[: len(pairs) // 2], pairs[len(pairs) // 2 :]):
        values = _moved(observations, values, dict(half))
    return values


def _at_stated_conditions(
    observations: Sequence[Observation], samples: Samples
) -> tuple[list[Observation], np.ndarray]:
    """The observations, each with its own inputs as stated if some sample still meets it so; and those samples.

    A scenario file cannot store such inputs, so it is best that none needs to move.
    """
    usable, kept = all_hold([], samples), []
    for observation in observations:
        stricter = without_own_inputs(observation)
        if observation.own and (still := usable & all_hold([stricter], samples)).any():
            usable, observation = still, stricter
        kept.append(observation)
    return kept, usable


def _nearest_allowed(observations: Sequence[Observation], values: Values, column: str, goal: float) -> float:
    """A value on the way to the goal at which all still hold, with as few digits as will do."""
    for digits in DIGITS:
        for share in WALK:
            value = rounded(column, values[column] + share * (goal - values[column]), digits)
            if _holds(observations, values | {column: value}):
                return value
    return values[column]


def rounded(column: str, value: float, digits: int) -> float:
    """To so many digits of the unit in which the value will be written."""
    key = schema()[column.split()[0]]
    return parse(key.format(round(value) if key.unit == "count" else value, digits=digits), key.unit)


def all_hold(observations: Sequence[Observation], samples: Samples, exactly: bool = False) -> np.ndarray:
    holds = np.ones(max(map(len, samples.values()), default=1), bool)
    for observation in observations:
        holds &= observation.miss(observation.predict(samples, exactly)) == 0
    return holds


def _holds(observations: Sequence[Observation], values: Values) -> bool:
    samples = {column: np.array([value]) for column, value in values.items()}
    return all(all_hold([each], samples, exactly=True).all() for each in observations)
