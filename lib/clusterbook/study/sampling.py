"""A question's answers at samples of its inputs."""

import numpy as np

from clusterbook.errors import InputError
from clusterbook.layouts.samples import PILOTS, sampling
from clusterbook.questions import Question
from clusterbook.scenario import Scenario
from clusterbook.scenario.ranges import Ranges, Samples, draw, ranges_among
from clusterbook.study.batch import Pool
from clusterbook.study.pieces import keys_of_the_step
from clusterbook.study.sweep import answer_all

HERE = Pool(workers=1)
TRIAL = 128  # samples. What shows in none of them is almost surely too rare to move a 5th percentile


def require_power_of_two(samples: int) -> None:
    """Sobol points are evenly spread only in such numbers."""
    if samples < 2 or samples & (samples - 1):
        raise InputError(f"samples: {samples} is not a power of two. Try 256 or 1024.")


def ranges_of(question: Question, scenario: Scenario) -> Ranges:
    """The range of every input that the question reads and that has one."""
    return ranges_among(question.inputs(scenario), scenario)


def evaluate(question: Question, scenario: Scenario, samples: Samples, pool: Pool = HERE) -> Samples:
    """Every result at every sample of uncertain inputs, with layouts as `layouts.samples` chooses them."""
    if not (question.broadcasts and samples):
        return evaluate_exactly(question, scenario, samples, pool)
    points = {key: np.concatenate([_pilots(scenario, key), values]) for key, values in samples.items()}
    with sampling(_size(points)):
        answer = evaluate_exactly(question, scenario, points)
    return {name: values[PILOTS:] for name, values in answer.items()}


def evaluate_one(question: Question, scenario: Scenario, samples: Samples, result: str) -> np.ndarray:
    """One result at every sample. If the step does not move it in the first few, no more layouts are sought."""
    if question.broadcasts and _size(samples) > TRIAL:
        of_the_step = keys_of_the_step(question, scenario)
        others = {key: values for key, values in samples.items() if key not in of_the_step}
        if len(others) < len(samples):
            trial = evaluate(question, scenario, {key: values[:TRIAL] for key, values in samples.items()})[result]
            step_held = np.broadcast_to(evaluate(question, scenario, others)[result], _size(samples))
            if np.allclose(trial, step_held[:TRIAL], rtol=1e-12, atol=0, equal_nan=True):
                return step_held
    return evaluate(question, scenario, samples)[result]


def evaluate_exactly(question: Question, scenario: Scenario, points: Samples, pool: Pool = HERE) -> Samples:
    """Every result at every point, each with the layout that `ask` would give it."""
    size = _size(points)
    if question.broadcasts:
        answer = question.answer(scenario.with_samples(points))
        return {name: np.broadcast_to(values, size) for name, values in answer.items()}
    cases = [scenario.with_samples({key: values[n].item() for key, values in points.items()}) for n in range(size)]
    answers, _ = answer_all(question, cases, pool)
    for answer in answers:
        if isinstance(answer, Exception):
            raise answer
    return {name: np.array([answer[name] for answer in answers]) for name in question.results}


def _size(samples: Samples) -> int:
    return max(map(len, samples.values()), default=1)


def _pilots(scenario: Scenario, key: str) -> np.ndarray:
    """The stated value, and then a Latin hypercube that depends on the key alone, and not on the samples beside it."""
    value, span = scenario.entry(key).value, scenario.entry(key).range
    if not span:
        return np.full(PILOTS, value)
    shares = (np.random.default_rng(list(key.encode())).permutation(PILOTS - 1) + 0.5) / (PILOTS - 1)
    return np.append(value, draw({key: span}, shares[None])[key])
