"""A reader follows an answer to its formulas, replaces one, and every route follows."""

import ast
import math
import threading
from collections import Counter
from dataclasses import dataclass
from functools import partial

import numpy as np
import pytest

from clusterbook import AnswerWarning, InputError, ask, explain, load, sweep, uncertainty, workbook
from clusterbook.models.failure.spares import with_reserve
from clusterbook.questions import NAMES, find_question
from clusterbook.scenario.formulas import all_formulas

S = load("textbook", {"job.gpus": 7100, "spares.slice": 71, "spares.reserve": "2%"})
FIVE_MORE = {"with_reserve": lambda needed, reserve: needed + 5}


def test_every_public_model_function_is_a_formula_with_a_name_of_its_own():
    names = Counter()
    for path in (workbook.PACKAGE / "models").rglob("*.py"):
        for node in ast.parse(path.read_text()).body:
            if isinstance(node, ast.FunctionDef) and "formula" in map(ast.unparse, node.decorator_list):
                names[node.name] += 1
    assert [name for name, count in names.items() if count > 1] == []
    assert names.keys() == all_formulas().keys()


def test_an_explanation_has_the_formulas_their_arguments_and_the_inputs(cli):
    found = explain("spares", S)
    assert found.formulas["with_reserve"] is with_reserve
    use = found.uses("with_reserve")[0]
    assert (use.arguments, use.value) == ({"needed": 100, "reserve": 0.02}, 102)
    assert {"job.gpus", "failures.repair"} <= set(found.inputs)
    text = str(found)
    assert all(f"{key} = " in text for key in found.inputs)
    assert "with reserve = 2%" in text
    assert "np.ceil" in text
    assert "<details" in found._repr_html_()
    assert cli("explain", "spares", "textbook").stdout.strip() == str(explain("spares", "textbook"))


def test_the_tree_shows_a_formula_that_a_check_was_the_first_to_need():
    assert "with_reserve = " in str(explain("site", load("h100-cluster", {"site.gpus": 8192})))


def test_an_explanation_keeps_a_users_text_as_text():
    s = S.with_values({"job.gpus": {"value": 72, "why": "<script>"}})
    assert "<script>" not in explain("spares", s)._repr_html_()


def test_a_replacement_changes_its_own_scenario_and_no_other():
    mine = S.with_formulas(FIVE_MORE)
    answer = ask("spares", mine)
    assert (answer.domains, answer.formulas_changed, ask("spares", S).domains) == (105, "with_reserve", 102)
    assert ask("spares", mine.with_values({"job.gpus": 71})).domains == 6
    assert explain("spares", mine).formulas["with_reserve"] is FIVE_MORE["with_reserve"]
    assert sweep("spares", mine, {"job.gpus": [71, 710]}).domains.values.tolist() == [6, 15]
    assert uncertainty("spares", mine, samples=2).central.sel(result="domains") == 105


def test_a_replacement_may_call_ours_and_take_our_arguments_in_any_order():
    mine = S.with_formulas({"with_reserve": lambda reserve, needed: with_reserve(needed, reserve) + 1})
    assert ask("spares", mine).domains == 103


@dataclass
class SoManyMore:
    extra: int

    def __call__(self, needed, reserve):
        return needed + self.extra


@pytest.mark.parametrize(
    "function",
    [
        lambda reserve, needed, extra=5: needed + extra,
        partial(lambda domains, share, extra: domains + extra, extra=5),
        SoManyMore(5),
        lambda needed, reserve: ask("spares", S).domains + 3,
    ],
)
def test_any_callable_with_our_arguments_is_a_replacement(function):
    mine = S.with_formulas({"with_reserve": function})
    assert ask("spares", mine).domains == 105
    assert "with_reserve = 105" in str(explain("spares", mine))
    assert "with_reserve" in mine._repr_html_()


def test_to_hand_our_formula_back_is_no_change():
    assert S.with_formulas(FIVE_MORE).with_formulas(explain("spares", S).formulas).changed_formulas == []


@pytest.mark.parametrize(
    ("formulas", "fix"),
    [
        ({"with_reserve": lambda needed, reserve: None}, "End it with `return`"),
        ({"with_reserve": lambda needed, reserve: "102"}, "Return one number"),
        ({"with_reserve": lambda needed, reserve: (needed, reserve)}, "Return one number"),
        ({"step_times": lambda job, layout, cluster: 1.0}, "Return a dict"),
    ],
)
def test_a_replacement_that_gives_the_wrong_kind_is_named(formulas, fix):
    with pytest.raises(InputError, match=f"Your formula {next(iter(formulas))} gave .*{fix}"):
        ask("cluster", load("small-cluster").with_formulas(formulas))


def test_a_replacement_that_cannot_travel_is_named():
    lock = threading.Lock()
    mine = S.with_formulas({"with_reserve": lambda needed, reserve: needed + lock.locked()})
    with pytest.raises(InputError, match="workers=1"):
        sweep("simulate", mine, {"job.gpus": [71, 710]}, workers=2)


@pytest.mark.parametrize("route", [ask, explain, uncertainty])
def test_swapped_arguments_are_named(route):
    with pytest.raises(InputError, match="question comes first"):
        route(S, "spares")


def test_no_remembered_layout_outlives_a_change_of_formula():
    s, factor = load("h100-cluster", {"job.gpus": 64, "model.name": "llama3-8b"}).quietly(), [1.0]
    before, ours = ask("step", s), explain("step", s).formulas["peak_memory"]
    mine = s.with_formulas({"peak_memory": lambda *arguments: factor[0] * ours(*arguments)})
    assert ask("step", mine).step == before.step
    factor[0] = 3.0  # the same function, which now gives something else
    after = ask("step", mine)
    assert (bool(after.fits), bool(after.step > before.step)) == (True, True)
    assert ask("step", s).step == before.step


@pytest.mark.slow
def test_a_replacement_reaches_worker_processes():
    def order(s):
        return ask("spares", s).domains

    found = sweep(order, S.with_formulas(FIVE_MORE), {"job.gpus": [71, 710]}, workers=2)
    assert found.order.values.tolist() == [6, 15]


@pytest.mark.parametrize(
    ("formulas", "message"),
    [
        ({"with_reserv": abs}, "Did you mean with_reserve"),
        ({"simulate": abs}, "compiled"),
        ({"with_reserve": 3}, r"a function of \(needed, reserve\)"),
        ({"with_reserve": lambda needed: needed}, r"a function of \(needed, reserve\)"),
    ],
)
def test_a_replacement_that_cannot_work_is_refused(formulas, message):
    with pytest.raises(InputError, match=message):
        S.with_formulas(formulas)


def test_a_replacement_that_fails_on_arrays_is_named():
    mine = S.with_formulas({"with_reserve": lambda needed, reserve: math.ceil(needed * (1 + reserve))})
    assert sweep("spares", mine, {"job.gpus": [71, 710]}).domains.values.tolist() == [2, 11]  # a point at a time
    with pytest.raises(InputError, match="Your formula with_reserve failed"):
        sweep("spares", mine, {"job.gpus": np.arange(1, 5000)})


def test_a_replacement_that_is_never_called_is_named():
    with pytest.warns(AnswerWarning, match="hardware never calls your formula with_reserve"):
        ask("hardware", load("textbook").with_formulas(FIVE_MORE))


def test_a_function_of_a_scenario_is_a_question():
    def spare_hours(s):
        order = ask("spares", s)
        return (order.domains - order.domains_needed) * s["failures.repair"]

    s = S.with_values({"failures.repair": {"value": "2 h", "range": ["1 h", "3 h"]}})
    assert sweep(spare_hours, s, {"job.gpus": [7100, 14200]}).spare_hours.values.tolist() == [2 * 7200, 4 * 7200]
    assert "with_reserve" in explain(spare_hours, s).formulas
    assert sweep(lambda s: ask("spares", s).availability, s, {"job.gpus": [71]}).availability.units == "fraction"
    with pytest.raises(InputError, match="one number"):
        sweep(lambda s: np.zeros(3), s, {"job.gpus": [71]})


@pytest.mark.slow
@pytest.mark.parametrize("question", NAMES)
def test_every_question_is_explained_down_to_the_inputs_that_it_reads(question):
    s = load("small-cluster", {"simulation.runs": 2, "power.duration": "5 min"})
    found = explain(question, s)
    assert found.inputs == find_question(question).inputs(s)
    text = str(found)
    assert [key for key in found.inputs if f"{key} = " not in text] == []
