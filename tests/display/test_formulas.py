"""A cell's sympy expression in place of a library formula."""

import pickle

import numpy as np
import pytest
import sympy as sp
from loky.backend.reduction import dumps

from cells import run_cells, words
from clusterbook import InputError, ask, sweep
from clusterbook.display import Formulas, Report


@pytest.fixture
def report():
    return Report("spares", "prometheus", {})


def with_reserve_of(report, spare):
    """Put `N + spare(N, r)` in place of `with_reserve`."""
    model = Formulas(report)
    needed, reserve = model.symbols(needed="N", reserve="r")
    model.use("with_reserve", needed + spare(needed, reserve))
    return model


def test_a_cell_that_restates_our_formula_is_used_and_changes_no_verdict(report):
    with_reserve_of(report, lambda needed, reserve: sp.ceiling(needed * reserve))
    assert (list(report.scenario.replacements), report.scenario.changed_formulas) == (["with_reserve"], [])
    assert report.claims["spare-overhead"].verdict == "consistent"
    seven_per_cent = report.scenario.with_values({"job.gpus": 6400, "spares.reserve": "7%"})
    assert ask("spares", seven_per_cent).domains == 107  # though 100 * 0.07 is just over 7


def test_an_edit_moves_answers_sweeps_and_verdicts(report):
    with_reserve_of(report, lambda needed, reserve: sp.ceiling(2 * needed * reserve))
    domains = sweep("spares", report.scenario, {"spares.reserve": ["1%", "2%"]}).domains
    assert list(domains) == list(512 + np.ceil([10.24, 20.48]))
    assert (report.claims["spare-racks"].verdict, report.claims["spare-racks"].computed) == ("what-if", 533)


def test_an_edit_counts_even_if_this_scenario_does_not_feel_it(report):
    with_reserve_of(report, lambda needed, reserve: sp.Min(sp.ceiling(needed * reserve), 1000))
    assert ask("spares", report.scenario).domains == 523
    assert report.scenario.changed_formulas == ["with_reserve"]


def test_the_cells_formula_reaches_a_worker_process(report):
    with_reserve_of(report, lambda needed, reserve: 1)
    assert ask("spares", pickle.loads(dumps(report.scenario))).domains == 513


def test_one_line_says_how_far_the_answer_has_moved(report):
    model = with_reserve_of(report, lambda needed, reserve: needed)
    said = words(run_cells('model.compare("spares", "domains")', model=model))
    assert f"gives **1,024** where the library gives 523 (+{1024 / 523 - 1:.1%})" in said


def test_a_symbol_that_the_formula_is_not_given_is_named(report):
    with pytest.raises(InputError, match=r"with_reserve is not given x\. Write it with N \(needed\) and r \(reserve\)"):
        with_reserve_of(report, lambda needed, reserve: sp.Symbol("x"))
