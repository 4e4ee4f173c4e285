"""Work on a scenario, with that scenario's formulas in force and a record kept."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any, TypeVar, cast

from clusterbook.record import ACTIVE, Call, Function, Record, Recorder, active
from clusterbook.scenario.loading import load
from clusterbook.scenario.scenario import Scenario

T = TypeVar("T")


def recorded(work: Callable[[Scenario], T], scenario: Scenario, tree: Call | None = None) -> tuple[T, Record]:
    """The outcome of `work(scenario)` and its record. With `tree`, the calls that it makes are added to that."""
    outer = ACTIVE.get()
    recorder = Recorder(scenario.entries, call=tree or (outer.call if outer else None))
    recorder.replacements, recorder.model = scenario.replacements, _model(scenario, outer)
    with active(recorder):
        outcome = work(replace(scenario, is_quiet=False))
    pass_on(recorder.record, scenario)
    return outcome, recorder.record


def pass_on(record: Record, scenario: Scenario) -> None:
    """Add the inputs and formulas of an answer to the record of the larger answer or report that it is part of."""
    if outer := ACTIVE.get() or scenario.report:
        outer.record.read.update(key for key in record.read if outer.entries[key] is scenario.entries[key])
        outer.record.formulas |= record.formulas


def derived(work: Function) -> Function:
    """Mark a function of a scenario. It follows that scenario's formulas, and is a branch in what `explain` shows."""

    @wraps(work)
    def following(s: Scenario, *values: Any, **named: Any) -> Any:
        recorder = ACTIVE.get()
        if recorder is None:
            s = s if isinstance(s, Scenario) else load(s)  # some are public, and take a name as `ask` does
            return recorded(lambda _: work(s, *values, **named), s)[0]
        if recorder.replacements != s.replacements:
            with active(replace(recorder, replacements=s.replacements, model=_model(s, recorder))):
                return following(s, *values, **named)
        if recorder.call:
            return recorder.run(work, False, s, *values, **named)
        return work(s, *values, **named)

    return cast(Function, following)


def once(work: Callable[[Scenario], T]) -> Callable[[Scenario], T]:
    """`derived`, and worked out once however many parts of an answer ask for it. They must not change it."""

    @wraps(work)
    def shared(s: Scenario) -> T:
        recorder = cast(Recorder, ACTIVE.get())
        outcomes = recorder.outcomes.setdefault(s, {})
        if work not in outcomes or recorder.call:  # a tree may show any of the calls, so each needs its parts
            outcomes[work] = work(s)
        return outcomes[work]

    return derived(shared)


def _model(scenario: Scenario, outer: Recorder | None) -> object:
    """What the parts of one answer share if they use the same replacements, and no other answer does."""
    if not scenario.replacements:
        return None
    return outer.model if outer and outer.replacements == scenario.replacements else object()
