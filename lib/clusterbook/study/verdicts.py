"""Judges a claim on a scenario. Every verdict is computed from the claim's row and the origins of its inputs."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from clusterbook.errors import InputError
from clusterbook.questions import Question, as_scenario, find_question
from clusterbook.scenario import Scenario, load, schema
from clusterbook.scenario.ranges import Ranges, Samples, draw, unit_cube
from clusterbook.scenario.recording import recorded
from clusterbook.study.break_even import BreakEven, break_even
from clusterbook.study.judgement import PLAUSIBLE_SHARE, TAIL, Judgement, Reproduction, share_text
from clusterbook.study.ledger import Claim, check_claim, find_claim
from clusterbook.study.sampling import evaluate, evaluate_one
from clusterbook.workbook import DEFAULT

NUDGE = 0.05  # how far an input without a range is moved to see whether the result depends on it
RUN_ERROR = "job.run_quantile"
MODEL_ERRORS = ("job.step_quantile", "job.critical_batch_factor", RUN_ERROR)  # ours, not facts about any cluster
LARGEST_CHECKED_RUN = 16_384  # GPUs, among the published runs on which the error of a whole run was measured
SUSPECTS = 5  # inputs that are tried one by one, for their effect
LEAST_EFFECT = 0.2  # of the width of our range, for an input to be named


def judge(claim: Claim | str, scenario: Scenario | str = DEFAULT) -> Judgement:
    """The verdict on a claim, given as a row of the ledger or as its id.

    A claim that names a scenario of its own is judged on that, or on a changed copy of it if one is given.
    """
    claim = find_claim(claim) if isinstance(claim, str) else claim
    if claim.needs:
        return Judgement(claim, "untestable", f"Testing it would take {claim.needs.rstrip('.')}.")

    check_claim(claim)
    scenario = as_scenario(scenario)
    judgement, record = recorded(lambda given: _judge(claim, given), scenario)
    changed = tuple(name for name in scenario.changed_formulas if name in record.formulas)
    if not changed:
        return judgement
    change = f"This scenario replaces {'a formula' if len(changed) == 1 else 'formulas'} ({', '.join(changed)})"
    outcome = _would_meet(claim, judgement.computed)
    reason = f"{change}. {judgement.reason}" if judgement.interval else f"{change}, and {outcome}."
    return replace(judgement, verdict="what-if", reason=reason, evidence="modelled", formulas_changed=changed)


def _judge(claim: Claim, scenario: Scenario) -> Judgement:
    question, subject = find_question(claim.question), replace(_subject(claim), replacements=scenario.replacements)
    if claim.scenario:
        scenario = _with_claimants_origins(claim, scenario) if scenario.name == subject.name else subject
    original, run = as_claimed(claim, subject), as_claimed(claim, scenario)
    published = [key for key in question.inputs(original) if original.entry(key).origin == "published"]
    premises = list(dict.fromkeys([*claim.premises, *published]))

    changed = [key for key in premises if not _same(run[key], original[key])]
    computed = _computed_if_possible(claim, question, run)
    probed = original if changed or computed is None else run
    probes = _probes(question, premises, original, probed)
    published_alone = not _moves(claim, question, probed, probes)
    evidence = "arithmetic" if published_alone else question.results[claim.result].evidence
    if computed is None:
        reason = "The claim's own figures do not fit this scenario, so it is not checked."
        return Judgement(claim, "what-if", reason, evidence=evidence)
    if change := _other_premises(run, changed) or _premise_left(claim, question, run, premises):
        reason = f"{change}, and it {_would_meet(claim, computed)}."
        return Judgement(claim, "what-if", reason, computed, scenario=run, evidence=evidence)
    if _was_fitted_to(claim, scenario):
        reason = "This scenario's values were chosen to meet the claim, so meeting it proves nothing."
        judgement = Judgement(claim, "fitted", reason, computed, scenario=run)
    elif published_alone:
        judgement = _by_arithmetic(claim, question, run, computed)
    else:
        judgement = _by_sampling(claim, question, run, probes, scenario)
    return replace(judgement, evidence=evidence, reproduced=_reproduce(claim, question, scenario, published_alone))


def as_claimed(claim: Claim, scenario: Scenario) -> Scenario:
    """The scenario with the claimant's own figures laid over it. They count as published."""
    one_job = {"site.jobs": 1, "job.mix": []} if "job.gpus" in claim.given else {}  # or a mix would overrule its size
    run = scenario.with_values(one_job | claim.given, f"claims.yaml, {claim.id}")
    own = [key for key, entry in run.entries.items() if entry is not scenario.entries[key]]
    return _as_published(claim, run, own)


def _subject(claim: Claim) -> Scenario:
    """The cluster that the claim is about."""
    try:
        return _with_claimants_origins(claim, load(claim.subject))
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


def _computed_if_possible(claim: Claim, question: Question, run: Scenario) -> float | None:
    """A claim's own figures may not suit the user's: its job size, say, with their layout."""
    try:
        return _computed(claim, question, run)
    except InputError:
        return None


def _same(one: Any, other: Any) -> bool:
    if isinstance(one, float) and isinstance(other, float):
        return bool(np.isclose(one, other, rtol=1e-9, atol=0, equal_nan=True))
    return bool(one == other)


def _other_premises(run: Scenario, changed: list[str]) -> str:
    """The premises that this scenario changes, in words. Nothing if it changes none."""
    changes = ", ".join(f"{schema()[key].label} {run.text(key)}" for key in changed[:3])
    if len(changed) > 3:
        changes += f" and {len(changed) - 3} more"
    return f"This scenario has other premises ({changes})" if changed else ""


def _premise_left(claim: Claim, question: Question, run: Scenario, premises: list[str]) -> str:
    """The same for an observed premise that the run has moved away from, as a faster link does from a reported wait."""
    for key in premises:
        if schema()[key].observed:
            observed_anew = _computed(claim, question, run.with_si({key: run[key]}))
            if not np.isclose(_computed(claim, question, run), observed_anew, rtol=0.01, atol=0):
                return f"This scenario's inputs no longer give the {schema()[key].label} of {run.text(key)}"
    return ""


def _would_meet(claim: Claim, computed: float) -> str:
    return "would meet the claim" if claim.meets(computed) else "would not meet the claim"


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
    computed = _computed(claim, question, run)
    for count in (8, 256) if question.broadcasts else (8,):  # a few samples show most effects
        values = evaluate_one(question, run, draw(probes, unit_cube(count, len(probes))), claim.result)
        if not np.allclose(values, computed, rtol=1e-13, atol=0):
            return True
    return False


def _by_arithmetic(claim: Claim, question: Question, run: Scenario, computed: float) -> Judgement:
    verdict = "consistent" if claim.meets(computed) else "conflicts"
    reason = f"The published figures alone {'give it' if verdict == 'consistent' else 'rule it out'}."
    return Judgement(claim, verdict, reason, computed, scenario=run, switched_off=_switched_off(claim, question, run))


def _by_sampling(claim: Claim, question: Question, run: Scenario, probes: Ranges, scenario: Scenario) -> Judgement:
    answer, record = recorded(question.answer, run)
    samples = draw(probes, unit_cube(2048 if question.broadcasts else 64, len(probes)))
    ranged = {key: values for key, values in samples.items() if run.entry(key).range}
    values = evaluate_one(question, run, ranged, claim.result)
    low, high = np.quantile(values, [0.05, 0.95], method="nearest").tolist()

    if len(np.unique(values)) > 1:
        influence = _influence(claim, question, run, ranged, values)
    else:  # every input that matters is pinned, so try them over the ranges that they would have
        influence = _influence(claim, question, run, samples, evaluate_one(question, run, samples, claim.result))
    inputs = {key: ends for key, ends in influence.items() if key not in MODEL_ERRORS}
    doubts = tuple(doubt.text for doubt in record.doubts.values() if doubt.of_model)
    is_checked = not doubts or _is_like_checked_runs(run, influence)
    judgement = Judgement(
        claim,
        verdict=sampled_verdict(claim, values, is_checked),
        reason="",
        computed=float(answer[claim.result]),
        share=float(np.mean(claim.meets(values))),
        interval=(low, high),
        matters_most=next(iter(inputs), None),
        influence=inputs,
        is_mostly_our_error=next(iter(influence), "") in MODEL_ERRORS,
        samples=values,
        scenario=run,
        switched_off=_switched_off(claim, question, run),
        doubts=doubts,
        is_checked=is_checked,
    )
    if judgement.verdict == "untestable":
        reason = "We cannot tell. It lies outside our range, but our model may be at fault here."
        return replace(judgement, reason=reason)
    found = _first_break_even(claim, question, run, list(inputs))
    condition = _condition(judgement, run, found, scenario) if found else ""
    return replace(judgement, reason=_where_it_lies(judgement), break_even=found, condition=condition)


def sampled_verdict(claim: Claim, values: np.ndarray, is_checked: bool) -> str:
    """A bound must hold in enough cases. A figure need only lie among them, since few hit any one precise figure."""
    if claim.has_two_ends:
        is_plausible = _reaches(claim, *np.quantile(values, [TAIL, 1 - TAIL], method="nearest"))
    else:
        is_plausible = bool(np.mean(claim.meets(values)) >= PLAUSIBLE_SHARE)
    if is_plausible:
        return "plausible"
    return "unlikely" if is_checked else "untestable"


def _reaches(claim: Claim, low: float, high: float) -> bool:
    """Whether some figure from `low` to `high` bears the claim out."""
    return bool(claim.meets(np.clip(np.mean(claim.bounds), low, high)))


def _is_like_checked_runs(run: Scenario, influence: dict[str, Any]) -> bool:
    """The error of a whole run was measured on real ones, with whatever doubts we had about their parts."""
    return RUN_ERROR in influence and run["job.gpus"] <= LARGEST_CHECKED_RUN


def _influence(
    claim: Claim, question: Question, run: Scenario, samples: Samples, values: np.ndarray
) -> dict[str, tuple[float, float]]:
    """The inputs that really move the result, the strongest first, each with the result near the ends of its range.

    Among many inputs, some follow the result by chance. So each suspect must also move it alone, with the others held
    in the middle of their ranges.
    """
    if not samples:
        return {}
    inputs = pd.DataFrame(samples)
    with np.errstate(all="ignore"):
        correlation = inputs.rank().corrwith(pd.Series(values).rank()).abs().fillna(0)
        width = np.ptp(np.quantile(values, [0.05, 0.95], method="nearest"))
    suspects = correlation[correlation > 2 / math.sqrt(len(values))].nlargest(SUSPECTS).index  # two standard errors
    if suspects.empty:
        return {}
    low, middle, high = (inputs.quantile(share, interpolation="nearest") for share in (0.05, 0.5, 0.95))
    trials = pd.DataFrame([{**middle, key: end[key]} for key in suspects for end in (low, high)])
    results = evaluate(question, run, {key: trials[key].to_numpy() for key in samples})[claim.result]
    ends = dict(zip(suspects, results.astype(float).reshape(-1, 2).tolist(), strict=True))
    return {key: (one, other) for key, (one, other) in ends.items() if abs(other - one) > LEAST_EFFECT * width}


def _first_break_even(claim: Claim, question: Question, run: Scenario, inputs: list[str]) -> BreakEven | None:
    """On the input that the row names, or else on one of those that matter most."""
    candidates = list(dict.fromkeys([claim.break_even, *inputs] if claim.break_even else inputs))
    for key in candidates[: 3 if question.broadcasts else 1]:
        found = break_even(claim.question, run, key, claim.result, claim.meets)
        if found and (key == claim.break_even or _overlaps(found, run.entry(key).range)):
            return found
    return None


def _overlaps(found: BreakEven, span: tuple[float, float] | None) -> bool:
    """A way to meet the claim that lies wholly outside the input's range is not one to offer."""
    least, most = span or (-math.inf, math.inf)
    return (found.low is None or found.low <= most) and (found.high is None or found.high >= least)


def _where_it_lies(judgement: Judgement) -> str:
    claim, share, rank = judgement.claim, judgement.share or 0, judgement.rank or 0
    holds = f"holds in {share_text(share)} of our cases"
    if share == 1 or not claim.has_two_ends:
        return f"It {holds}."
    side = "above" if rank > 0.5 else "below"
    if judgement.verdict == "unlikely":
        return f"It lies {side} the range that our assumptions give."
    if judgement.interval and not _reaches(claim, *judgement.interval):
        return f"It lies just {side} our range, but not so far out that we would reject it."
    place = f"it {holds}" if claim.comparator == "between" else f"{share_text(rank)} of our cases are lower"
    weak = " That range is so wide that the test is weak." if judgement.is_weak else ""
    return f"It lies within our range: {place}.{weak}"


def _condition(judgement: Judgement, run: Scenario, found: BreakEven, scenario: Scenario) -> str:
    claim, stated = judgement.claim, schema()[found.key].format(run[found.key])
    if found.key in claim.given or claim.scenario or not _same(run[found.key], scenario[found.key]):
        ours = f"for this claim we take {stated}"
    else:
        ours = f"we assume {stated}" if run.entry(found.key).origin == "assumed" else f"this scenario has {stated}"
    if claim.meets(judgement.computed):
        return f"With the rest unchanged, it holds while {found}; {ours}."
    return f"With the rest unchanged, it holds if {found}; {ours}. That is one way among others."


def _reproduce(claim: Claim, question: Question, scenario: Scenario, published_alone: bool) -> Reproduction | None:
    """With the row's fitted values. Arithmetic needs none, nor does a headline that our central values give."""
    if not (claim.reproduced_with or claim.headline or published_alone):
        return None
    fitted = as_claimed(claim, scenario.with_values(claim.reproduced_with, f"claims.yaml, {claim.id}"))
    value = _computed(claim, question, fitted)
    if not (claim.reproduced_with or claim.meets(value) or scenario.changed_formulas):
        return None
    inputs = [f"the {schema()[key].label} is {fitted.text(key)}" for key in claim.reproduced_with]
    if inputs:
        how = f"if {' and '.join(inputs)}. We fitted {'that' if len(inputs) == 1 else 'those'} to the claim"
    else:
        how = f"{'by arithmetic' if published_alone else 'at our central values'}, with nothing fitted"
    missed = "" if claim.meets(value) else " In this scenario, that misses the claim."
    return Reproduction(value, dict(claim.reproduced_with), fitted, f"{claim.format(value)}, {how}.{missed}")


def _switched_off(claim: Claim, question: Question, run: Scenario) -> float | None:
    if not claim.switch:
        return None
    return _computed(claim, question, run.with_values(claim.switch, f"claims.yaml, {claim.id}"))
