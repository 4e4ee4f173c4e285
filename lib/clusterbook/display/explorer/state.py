"""What the explorer shows, worked out whole from what the user chose. It knows nothing of widgets."""

from dataclasses import dataclass, field
from typing import Any

from clusterbook.errors import InputError
from clusterbook.questions import Question
from clusterbook.scenario import Scenario
from clusterbook.scenario.caveats import doubts_about_inputs, unused
from clusterbook.scenario.recording import recorded

CHANGES = "your changes"  # the place that a message names for them


@dataclass(frozen=True)
class State:
    """A scenario with its answer; or a refusal, with as much of the scenario as there is."""

    scenario: Scenario | None = None
    keys: list[str] = field(default_factory=list)  # the inputs to offer
    answer: dict[str, Any] = field(default_factory=dict)
    caveats: list[str] = field(default_factory=list)
    refusal: str = ""


def work_out(question: Question, base: Scenario, changes: dict[str, Any]) -> State:
    try:
        s = base.with_values(changes, CHANGES)
    except InputError as error:
        return State(refusal=str(error))

    def attempt(s: Scenario) -> dict[str, Any] | InputError:
        try:
            return question.answer(s)
        except InputError as error:
            return error

    answer, notes = recorded(attempt, s)
    if isinstance(answer, InputError):  # among the keys that were read before it is the way back to an answer
        return State(s, _offered(s, {*notes.read, *changes}), refusal=str(answer))
    doubts = [doubt.text for doubt in notes.doubts.values()]
    caveats = [*doubts, *doubts_about_inputs(s, notes.read), *unused(question.name, s, notes)]
    return State(s, _offered(s, notes.read), answer, caveats)


def _offered(s: Scenario, read: set[str]) -> list[str]:
    """The keys read, and the platform or model that they came with."""
    choosers = {s.entry(key).chosen_by for key in read}
    return [key for key in s if key in read or key in choosers]
