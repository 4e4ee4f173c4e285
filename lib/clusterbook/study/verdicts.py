"""Judges a claim on a scenario. Every verdict is computed from the claim's row and the origins of its inputs."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from clusterbook import workbook
from clusterbook.errors import InputError
from clusterbook.questions import Question, as_scenario, find_question
from clusterbook.scenario import Scenario, load, schema
from clusterbook.scenario.layers import is_path
from clusterbook.study.break_even import BreakEven, break_even
from clusterbook.study.judgement import EVIDENCE, VERDICTS, Judgement, share_text
from clusterbook.study.ledger import Claim, find_claim
from clusterbook.study.sampling import Ranges, draw, evaluate, unit_cube

__all__ = ["EVIDENCE", "PLAUSIBLE_SHARE", "VERDICTS", "Judgement", "as_claimed", "judge"]

PLAUSIBLE_SHARE = 0.1
NUDGE = 0.05  # how far an input without a range is moved to see whether the result depends on it


def judge(claim: Claim | str, scenario: Scenario | str = "prometheus") -> Judgement:
    """The verdict on a claim, given as a row of the ledger or as its id.

    A claim that names a scenario of its own is judged on that, or on a changed copy of it if one is given.
    """
    claim = find_claim(claim) if isinstance(claim, str) else claim
    if claim.needs:
        return Judgement(claim, "untestable", f"Testing it would take {claim.needs.rstrip('.')}.")

    question, subject, scenario = find_question(claim.question), _subject(claim), as_scenario(scenario)
    if claim.scenario:
        scenario = _with_claimants_origins(claim, scenario) if scenario.name == subject.name else subject
    original, run = as_claimed(claim, subject), as_claimed(claim, scenario)
    published = [key for key in question.inputs(original) if original.entry(key).origin == "published"]
    premises = list(dict.fromkeys([*claim.premises, *published]))

    changed = [key for key in premises if not _same(run[key], original[key])]
    comparable_only = bool(changed) or not _can_answer(question, run)
    probed = original if comparable_only else run
    probes = _probes(question, premises, original, probed)
    published_alone = not _moves(claim, question, probed, probes)
    if comparable_only:
        judgement = _compare(claim, question, run, changed)
    elif _was_fitted_to(claim, scenario):
        reason = "This scenario's values were chosen to meet the claim, so meeting it proves nothing."
        judgement = Judgement(claim, "fitted", reason, _computed(claim, question, run), scenario=run)
    elif published_alone:
        judgement = _by_arithmetic(claim, question, run)
    else:
        judgement = _by_sampling(claim, question, run, probes, scenario)
    declared = find_question(claim.question).results[claim.result]
    return replace(judgement, evidence="arithmetic" if published_alone else declared.evidence)


def as_claimed(claim: Claim, scenario: Scenario) -> Scenario:
    """The scenario with the claimant's own figures laid over it. They count as published."""
    one_job = {"site.jobs": 1, "job.mix": []} if "job.gpus" in claim.given else {}  # or a mix would overrule its size
    run = scenario.with_values(one_job | claim.given, f"claims.yaml, {claim.id}")
    own = [key for key, entry in run.entries.items() if entry is not scenario.entries[key]]
    return _as_published(claim, run, own)


def _subject(claim: Claim) -> Scenario:
    """The cluster that the claim is about."""
    if not claim.scenario:
        return load()
    name = workbook.params()["claims"].parent / claim.scenario if is_path(claim.scenario) else claim.scenario
    try:
        return _with_claimants_origins(claim, load(name))
    except InputError as error:
        raise InputError(f"claims.yaml, {claim.id}: {error}") from None


def _with_claimants_origins(claim: Claim, scenario: Scenario) -> Scenario:
    """What a claim's own scenario file states with no origin and no range is taken for the claimant's figure."""
    from_files = [key for key, entry in scenario.entries.items() if ", line " in entry.place and not entry.range]
    return _as_published(claim, scenario, from_files)


def _as_published(claim: Claim, scenario: Scenario, keys: list[str]) -> Scenario:
    published = {}
    for key in keys:
        if scenario.entry(key).origin == "yours":
            published[key] = replace(scenario.entry(key), origin="published", source=claim.source)
    return replace(scenario, entries=scenario.entries | published)


def _computed(claim: Claim, question: Question, run: Scenario) -> float:
    return float(question.answer(run)[claim.result])


def _can_answer(question: Question, run: Scenario) -> bool:
    """A claim's own figures may not suit the user's: its job size, say, with their layout."""
    try:
        question.answer(run)
    except InputError:
        return False
    return True


def _same(one: Any, other: Any) -> bool:
    if isinstance(one, float) and isinstance(other, float):
        return bool(np.isclose(one, other, rtol=1e-9, atol=0, equal_nan=True))
    return bool(one == other)


def _was_fitted_to(claim: Claim, scenario: Scenario) -> bool:
    return any(entry.origin == "fitted" and claim.id in entry.claim.split() for entry in scenario.entries.values())


def _probes(question: Question, premises: list[str], original: Scenario, run: Scenario) -> Ranges:
    """Where to move each unpublished input. Pinning an unpublished figure does not publish it."""
    probes = {}
    for key in question.inputs(run):
        if key not in premises and run.entry(key).origin != "published":
            span = run.entry(key).range or original.entry(key).range or _nudged(key, run[key])
            if span:
                probes[key] = span
    return probes


def _nudged(key: str, value: Any) -> tuple[float, float] | None:
    if not isinstance(value, float) or not math.isfinite(value):
        return None
    low, high = (end if schema()[key].allows(end) else value for end in (value * (1 - NUDGE), value * (1 + NUDGE)))
    return (low, high) if low < high else None


def _moves(claim: Claim, question: Question, run: Scenario, probes: Ranges) -> bool:
    """Whether the result depends on any of the probed inputs."""
    points = unit_cube(256 if question.broadcasts else 8, len(probes))
    values = evaluate(question, run, draw(probes, points))[claim.result]
    return not np.allclose(values, _computed(claim, question, run), rtol=1e-13, atol=0)


def _compare(claim: Claim, question: Question, run: Scenario, changed: list[str]) -> Judgement:
    if not _can_answer(question, run):
        return Judgement(claim, "what-if", "The claim's own figures do not fit this scenario, so it is not checked.")
    changes = ", ".join(f"{schema()[key].label} {run.text(key)}" for key in changed[:3])
    if len(changed) > 3:
        changes += f" and {len(changed) - 3} more"
    computed = _computed(claim, question, run)
    outcome = "would" if claim.meets(computed) else "would not"
    reason = f"This run has other premises ({changes}), and {outcome} meet the claim."
    return Judgement(claim, "what-if", reason, computed, scenario=run)


def _by_arithmetic(claim: Claim, question: Question, run: Scenario) -> Judgement:
    computed = _computed(claim, question, run)
    verdict = "consistent" if claim.meets(computed) else "conflicts"
    reason = f"The published figures alone {'give it' if verdict == 'consistent' else 'rule it out'}."
    return Judgement(claim, verdict, reason, computed, scenario=run, switched_off=_switched_off(claim, question, run))


def _by_sampling(claim: Claim, question: Question, run: Scenario, probes: Ranges, scenario: Scenario) -> Judgement:
    computed = _computed(claim, question, run)
    samples = draw(probes, unit_cube(2048 if question.broadcasts else 64, len(probes)))
    ranged = {key: values for key, values in samples.items() if run.entry(key).range}
    values = evaluate(question, run, ranged)[claim.result]
    share = float(np.mean(claim.meets(values)))
    low, high = np.quantile(values, [0.05, 0.95], method="nearest").tolist()

    if len(np.unique(values)) > 1:
        ranked = _by_influence(ranged, values)
    else:  # every input that matters is pinned, so rank them by the ranges that they would have
        ranked = _by_influence(samples, evaluate(question, run, samples)[claim.result])
    found = _first_break_even(claim, question, run, ranked)
    return Judgement(
        claim,
        verdict="plausible" if share >= PLAUSIBLE_SHARE else "unlikely",
        reason=_condition(claim, run, found, computed, scenario) if found else _without_a_condition(share),
        computed=computed,
        share=share,
        interval=(low, high),
        break_even=found,
        matters_most=ranked[0],
        samples=values,
        scenario=run,
        switched_off=_switched_off(claim, question, run),
    )


def _by_influence(samples: dict[str, np.ndarray], values: np.ndarray) -> list[str]:
    """The inputs by the strength of their rank correlation with the result."""
    ranks = pd.DataFrame(samples).rank()
    with np.errstate(all="ignore"):
        strength = ranks.corrwith(pd.Series(values).rank()).abs().fillna(0)
    return list(strength.sort_values(ascending=False, kind="stable").index)


def _first_break_even(claim: Claim, question: Question, run: Scenario, ranked: list[str]) -> BreakEven | None:
    """On the input that the row names, or else on one of those that matter most."""
    candidates = list(dict.fromkeys([claim.break_even, *ranked] if claim.break_even else ranked))
    for key in candidates[: 3 if question.broadcasts else 1]:
        if found := break_even(claim.question, run, key, claim.result, claim.meets):
            return found
    return None


def _condition(claim: Claim, run: Scenario, found: BreakEven, computed: float, scenario: Scenario) -> str:
    stated = schema()[found.key].format(run[found.key])
    if found.key in claim.given or claim.scenario or not _same(run[found.key], scenario[found.key]):
        ours = f"for this claim we take {stated}"
    else:
        ours = f"we assume {stated}" if run.entry(found.key).origin == "assumed" else f"this scenario has {stated}"
    return f"It holds if {found}; {ours}." if claim.meets(computed) else f"It holds only if {found}; {ours}."


def _without_a_condition(share: float) -> str:
    if share in (0, 1):
        return f"It {'holds' if share else 'fails'} across all our ranges."
    return f"No one input decides it, and {share_text(share)} of the samples from our ranges meet it."


def _switched_off(claim: Claim, question: Question, run: Scenario) -> float | None:
    if not claim.switch:
        return None
    return _computed(claim, question, run.with_values(claim.switch, f"claims.yaml, {claim.id}"))
