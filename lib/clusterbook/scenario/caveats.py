"""What to say beside an answer: why it may be doubtful, and which of the user's values and formulas it did not use."""

import warnings
from collections.abc import Callable, Collection
from typing import TypeVar

from clusterbook.errors import AnswerWarning
from clusterbook.record import ACTIVE, Record
from clusterbook.scenario.recording import recorded
from clusterbook.scenario.scenario import Scenario
from clusterbook.scenario.schema import schema

MOST_NAMED = 8  # of the unread values that came from one place
T = TypeVar("T")


def with_caveats(subject: str, work: Callable[[Scenario], T], scenario: Scenario) -> tuple[T, list[str]]:
    """The outcome of `work(scenario)` and the sentences to say beside it, which are also issued as warnings."""
    outcome, record = recorded(work, scenario)
    return outcome, say_caveats(subject, record, scenario, stacklevel=3)


def say_caveats(subject: str, record: Record, scenario: Scenario, stacklevel: int) -> list[str]:
    """The caveats of one answer. A larger answer takes its doubts over, and a report those about its own scenario."""
    larger, report = ACTIVE.get(), scenario.report
    if larger and not scenario.is_quiet:
        larger.record.doubts = record.doubts | larger.record.doubts
    elif (
        report and not scenario.is_quiet and all(report.entries[key] is each for key, each in scenario.entries.items())
    ):
        report.record.doubts = report.record.doubts | record.doubts
    caveats = [*(doubt.text for doubt in record.doubts.values()), *doubts_about_inputs(scenario, record.read)]
    if speaks_for_itself(scenario):
        caveats += unused(subject, scenario, record)
        issue(caveats, stacklevel + 1)
    return caveats


def speaks_for_itself(scenario: Scenario) -> bool:
    """Whether an answer about this scenario warns. A report, or a larger answer, speaks for all its parts."""
    return not (scenario.is_quiet or scenario.report or ACTIVE.get())


def issue(caveats: list[str], stacklevel: int) -> None:
    """Warn of each. `stacklevel` counts from the caller, as for `warnings.warn`."""
    for caveat in caveats:
        warnings.warn(caveat, AnswerWarning, stacklevel=stacklevel + 1)


def unused(subject: str, scenario: Scenario, record: Record) -> list[str]:
    """Sentences on the user's values that `subject` did not read, and on their formulas that it did not call."""
    never_called = [name for name in scenario.changed_formulas if name not in record.formulas]
    formulas = [f"{subject} never calls your formula {name} here, so it changes nothing." for name in never_called]
    return [*unread_inputs(subject, scenario, record.read), *formulas]


def doubts_about_inputs(scenario: Scenario, read: Collection[str]) -> list[str]:
    """The doubts that were stored with the values read. One that several values share is said once."""
    keys_by_doubt: dict[str, list[str]] = {}
    for key, entry in scenario.entries.items():
        if entry.doubts and key in read:
            for doubt in entry.doubts:
                keys_by_doubt.setdefault(doubt, []).append(key)
    return [f"{', '.join(keys)}: {doubt}" for doubt, keys in keys_by_doubt.items()]


def unread_keys(scenario: Scenario, read: Collection[str]) -> list[str]:
    """The keys that the user stated, and whose stated values were not read."""
    used = set()
    for key in read:
        used.add(scenario.entries[key].chosen_by or key)  # to read a platform's memory is to use hardware.platform
    for key in scenario.stated:
        if used.intersection(schema()[key].needs):  # the user's own name for a platform or model given in place
            used.add(key)
    return [key for key in scenario.stated if key not in used]


def unread_inputs(subject: str, scenario: Scenario, read: Collection[str]) -> list[str]:
    """A sentence for each file or option that holds values which `subject`, such as a question, did not read."""
    keys_by_place: dict[str, list[str]] = {}
    overruled = []
    for key in unread_keys(scenario, read):
        place, chosen_by = scenario.stated[key], scenario.entries[key].chosen_by
        if chosen_by and key in read:
            overruled.append(f"{key} (from {place}) is replaced by that of {chosen_by}. State it again beside that.")
        else:
            keys_by_place.setdefault(place, []).append(key)
    unread = [
        f"{subject} does not read {_briefly(keys, read)} here (from {place})." for place, keys in keys_by_place.items()
    ]
    return overruled + unread


def _briefly(keys: list[str], read: Collection[str]) -> str:
    """A few keys by name. Of many, a section that was not read at all is one item, and comes last."""
    if len(keys) <= MOST_NAMED:
        return ", ".join(keys)
    sections_read = {_section(key) for key in read}
    near_misses = [key for key in keys if _section(key) in sections_read]
    sections = dict.fromkeys(f"{_section(key)}.*" for key in keys if key not in near_misses)
    listed = ", ".join([*near_misses[:MOST_NAMED], *sections])
    if len(near_misses) > MOST_NAMED:
        listed += f" and {len(near_misses) - MOST_NAMED} more"
    return listed


def _section(key: str) -> str:
    return key.partition(".")[0]
