"""What was observed: a result between two bounds, perhaps under conditions of its own."""

import math
import re
from dataclasses import dataclass, replace

import numpy as np

from clusterbook.errors import InputError, suggest
from clusterbook.questions import Question, find_question
from clusterbook.scenario import Scenario
from clusterbook.scenario.ranges import Ranges, Samples, draw, unit_cube
from clusterbook.scenario.units import QUANTITY, fmt, parse
from clusterbook.study.ledger import SLACK, Claim
from clusterbook.study.sampling import evaluate, evaluate_exactly, ranges_of
from clusterbook.study.verdicts import as_claimed

FORM = re.compile(r"(?P<question>[\w-]+)\.(?P<result>\w+)\s*=(?P<low>.*?)\.\.(?P<high>.*?)(?: when (?P<given>.+))?")
PROBES = 64
EXAMPLE = "'goodput.goodput=78%..82%' or 'ingestion.after=2 h..4 h when storage.ingest_before=89 h'"


@dataclass(frozen=True)
class Observation:
    name: str  # a claim's id, or the observation as it was written
    question: Question
    result: str
    low: float
    high: float
    scenario: Scenario  # with its conditions laid over it
    ranges: Ranges  # of the inputs that move its result
    own: frozenset[str]  # those of them that its conditions bring, and that no other observation shares
    idle: Ranges  # of the scenario's inputs that its question reads for other results alone

    @property
    def unit(self) -> str:
        return self.question.results[self.result].unit

    @property
    def bounds_text(self) -> str:
        low, high = fmt(self.low, self.unit), fmt(self.high, self.unit)
        if math.isinf(self.low):
            return f"at most {high}"
        return f"at least {low}" if math.isinf(self.high) else f"{low} to {high}"

    @property
    def columns(self) -> Ranges:
        """Its inputs' ranges, by their names in a table of samples."""
        return {self.column(key): span for key, span in self.ranges.items()}

    def column(self, key: str) -> str:
        return f"{key} in {self.name}" if key in self.own else key

    def measures_the_same(self, other: "Observation") -> bool:
        """Whether both are of one result under the same conditions."""
        if (self.question.name, self.result) != (other.question.name, other.result):
            return False
        return all(self.scenario.text(key) == other.scenario.text(key) for key in self.scenario)

    def predict(self, samples: Samples, exactly: bool = False) -> np.ndarray:
        """The result at each sample. An input that the samples lack keeps its stated value."""
        # The idle inputs too, so that observations of one job pose the same layout problems, which are solved once.
        inputs = {key: samples[self.column(key)] for key in [*self.ranges, *self.idle] if self.column(key) in samples}
        size = max(map(len, samples.values()), default=1)
        with np.errstate(all="ignore"):
            values = (evaluate_exactly if exactly else evaluate)(self.question, self.scenario, inputs)[self.result]
        return np.broadcast_to(np.asarray(values, float), size)

    def miss(self, values: np.ndarray) -> np.ndarray:
        """How far each value lies outside the bounds: in proportion for an amount, by difference for a share."""
        low, high = self.low - SLACK * abs(self.low), self.high + SLACK * abs(self.high)
        with np.errstate(all="ignore"):
            gap = np.where((values >= low) & (values <= high), 0, np.abs(values - np.clip(values, low, high)))
            if self.unit != "fraction":
                smaller = np.minimum(np.abs(values), np.abs(np.clip(values, low, high)))
                gap = np.log1p(gap / np.where(smaller > 0, smaller, 1))
        return np.where(np.isnan(gap), np.inf, gap)


def from_text(text: str, scenario: Scenario, needs_bounds: bool = True) -> Observation:
    """An observation written as `QUESTION.RESULT=LOW..HIGH`, perhaps with ` when KEY=VALUE; KEY=VALUE` after it."""
    text = " ".join(text.split())
    written = FORM.fullmatch(text) if len(text) < 1000 else None
    if not written:
        raise InputError(f"observe: {text[:60]!r} is not QUESTION.RESULT=LOW..HIGH. Write it like {EXAMPLE}.")
    place = f"observe {text[:60]!r}"
    try:
        question = find_question(written["question"])
        low, high = _bounds(written["low"].strip(), written["high"].strip(), _unit(question, written["result"]))
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    if needs_bounds and (low, high) == (-math.inf, math.inf):
        raise InputError(f"{place}: both bounds are empty. Give one or both, such as 85%.. or 78%..82%.")

    conditions = [condition.partition("=") for condition in (written["given"] or "").split(";") if condition.strip()]
    run = scenario.with_values({key.strip(): value.strip() for key, _, value in conditions}, place)
    return _observation(text, question, written["result"], (low, high), run, scenario)


def from_claim(claim: Claim, scenario: Scenario) -> Observation:
    """The observation that a claim is true, under the claim's own figures."""
    if claim.needs:
        raise InputError(f"{claim.id} is untestable, so nothing follows from it. Leave it out.")
    question = find_question(claim.question)
    return _observation(claim.id, question, claim.result, claim.bounds, as_claimed(claim, scenario), scenario)


def without_own_inputs(observation: Observation) -> Observation:
    """The same, with the inputs that its conditions bring held at their stated values."""
    shared = {key: span for key, span in observation.ranges.items() if key not in observation.own}
    return replace(observation, ranges=shared, own=frozenset())


def _observation(
    name: str, question: Question, result: str, bounds: tuple[float, float], run: Scenario, base: Scenario
) -> Observation:
    if not question.broadcasts:
        problem = f"{question.name} answers one case at a time, which is too slow for the many samples needed"
        raise InputError(f"{name}: {problem}. Observe a closed form, such as goodput, step or power.")
    read = ranges_of(question, run)
    brought = frozenset(key for key in read if run.entry(key) is not base.entry(key))
    ranges = {key: read[key] for key in _moving(question, result, run, read)}
    idle = {key: span for key, span in read.items() if key not in ranges and key not in brought}
    return Observation(name, question, result, *bounds, run, ranges, brought.intersection(ranges), idle)


def _moving(question: Question, result: str, run: Scenario, ranges: Ranges) -> list[str]:
    """The inputs that change the result when one alone is moved, from points within the ranges and at their corners."""
    if not ranges:
        return []
    inside = unit_cube(PROBES, len(ranges))
    starts = np.hstack([inside, np.round(inside)])
    opposite = np.where(starts < 0.5, 1.0, 0.0)
    trials = [starts]
    for moved in np.eye(len(ranges), dtype=bool):
        trials.append(np.where(moved[:, None], opposite, starts))

    with np.errstate(all="ignore"):
        values = evaluate(question, run, draw(ranges, np.hstack(trials)))[result]
    before, *after = np.asarray(values, float).reshape(len(trials), -1)
    same = [np.allclose(each, before, rtol=1e-12, atol=0, equal_nan=True) for each in after]
    return [key for key, unmoved in zip(ranges, same, strict=True) if not unmoved]


def _unit(question: Question, result: str) -> str:
    numeric = {name: each.unit for name, each in question.results.items() if each.unit not in ("text", "choice")}
    if result not in numeric:
        raise InputError(f"{question.name} has no numeric result {result!r}. {suggest(result, numeric)}")
    return "number" if numeric[result] == "flag" else numeric[result]


def _bounds(low_text: str, high_text: str, unit: str) -> tuple[float, float]:
    """An end that is left empty is open. In `2..4 h` and `78..82%` the unit serves both ends."""
    high = parse(high_text, unit) if high_text else math.inf
    bare_low, whole_high = QUANTITY.fullmatch(low_text), QUANTITY.fullmatch(high_text)
    if bare_low and whole_high and whole_high["unit"] and not bare_low["unit"]:
        already_a_share = unit == "fraction" and parse(low_text, unit) <= high
        low_text = low_text if already_a_share else f"{low_text} {whole_high['unit']}"
    low = parse(low_text, unit) if low_text else -math.inf
    if low > high:
        raise InputError("the bounds run from high to low. Swap them.")
    return low, high
