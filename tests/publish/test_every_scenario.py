"""Every notebook on the scenarios that are least like its own, and every other shipped scenario on some notebooks."""

import json
import re
from itertools import cycle

import pytest

from cells import run_notebook, words
from clusterbook.publish.notebooks import report_notebooks
from clusterbook.scenario import shipped
from clusterbook.study.records import REPORT_TYPE

NOTEBOOKS = report_notebooks()
ABOUT_NO_CLUSTER = {"validation", "reconstruction"}  # they hardly read their scenario, so one is enough
EXTREMES = ["small-cluster", "prometheus-million", "textbook"]
OTHERS = [name for name in shipped() if name not in (*EXTREMES, "prometheus")]


def cases():
    """All pairs are too many to run, so the ordinary scenarios are dealt out in turn, two to a notebook."""
    others = cycle(OTHERS)
    for name in NOTEBOOKS:
        scenarios = EXTREMES[:1] if name in ABOUT_NO_CLUSTER else [*EXTREMES, next(others), next(others)]
        yield from ((name, scenario) for scenario in scenarios)


@pytest.mark.slow
@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(("name", "scenario"), list(cases()))
def test_a_notebook_runs_and_speaks_of_its_scenario(name, scenario):
    shown = run_notebook(NOTEBOOKS[name].text, scenario)
    assert not re.findall(r".{0,60}(?:\bnan\b|\binf\b|<xarray|\bNone\b(?! of)).{0,20}", words(shown))
    figures = [output for output in shown if 'class="cb-figure"' in output.get("text/html", "")]
    assert [words([figure]) for figure in figures if "data:text/csv" not in figure["text/html"]] == []
    assert json.loads(shown[-1][REPORT_TYPE]["json"])["scenario"] == scenario
