"""Every scenario key changes some result."""

import math
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import yaml

from clusterbook import InputError, load
from clusterbook.questions import NAMES, find_question
from clusterbook.scenario import schema
from clusterbook.scenario.recording import recorded

# For the keys that matter only under a condition: values that bring it about, and perhaps a value to try.
CONTEXTS = yaml.safe_load(Path(__file__).with_name("every_key.yaml").read_text())
TRIED_ELSEWHERE = (  # no question reads these
    *("job.deadline", "job.confidence", "hardware.candidates", "job.due_date"),  # size and purchase do
    *("cost.order_date", "cost.delivery_time", "cost.building_time", "cost.rent_wait", "cost.use_after"),
    *("job.logs", "job.log_options"),  # my-run does
    *("model.family", "job.logged_on"),  # they act only beside a config.json, or a fitted speed, in one file
)
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("keys")]  # one group, so that the answers are cached
QUESTIONS = sorted(map(find_question, NAMES), key=lambda question: not question.broadcasts)


@cache
def base(name, key):
    return load(name, CONTEXTS[key].get("given") if key else None)


@cache
def answer_and_inputs(name, key, question):
    try:
        answer, record = recorded(find_question(question).answer, base(name, key))
        return answer, record.read
    except InputError:
        return None, set()


def likeliest_first(key):
    """Every question, starting with those that read the key even without its context."""
    return sorted(QUESTIONS, key=lambda question: key not in answer_and_inputs("prometheus", None, question.name)[1])


def other_scenarios(s, name):
    key, value = schema()[name], s[name]
    if "try" in CONTEXTS.get(name, {}):
        return [s.with_values({name: CONTEXTS[name]["try"]})]
    if not key.numeric:
        return [s.with_values({name: each}) for each in key.choices or [not value]]
    numbers = (
        [value * 2, value / 2, value * 100, value / 100] if math.isfinite(value) and value else [2, 0.5, 1e4, 1e12]
    )
    numbers = [round(number) if key.unit == "count" else number for number in numbers]
    return [s.with_si({name: number}) for number in numbers if key.allows(number)]


def differs(question, scenario, before):
    try:
        after = question.answer(scenario)
    except InputError:
        return False
    return any(
        before[name] != after[name]
        if result.unit == "text"
        else not np.isclose(before[name], after[name], 1e-9, 0, True)
        for name, result in question.results.items()
    )


@pytest.mark.parametrize("key", [key for key in schema() if key not in TRIED_ELSEWHERE])
def test_a_key_changes_some_result(key, tmp_path, monkeypatch):
    if schema()[key].unit == "path":
        (tmp_path / "trace.csv").write_text("object\na\na\n")
        monkeypatch.setitem(CONTEXTS, key, {"try": str(tmp_path / "trace.csv")})
    context = key if key in CONTEXTS else None
    for question in likeliest_first(key):
        for name in ("prometheus", "h100-cluster"):
            before, read = answer_and_inputs(name, context, question.name)
            if before and (key in read or schema()[key].catalog):
                others = other_scenarios(base(name, context), key)
                if any(differs(question, other, before) for other in others):
                    return
    pytest.fail(f"no result depends on {key}")
