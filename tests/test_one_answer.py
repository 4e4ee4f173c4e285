"""One cluster has one answer by every route, and a result's name has one meaning. The scenarios are seeded."""

import json
from collections import defaultdict

import numpy as np
import pytest
from pytest import approx

from cells import run_notebook
from clusterbook import ask, load, plan, size, sweep
from clusterbook.questions import NAMES, find_question
from clusterbook.study.records import REPORT_TYPE
from workbooks import ROOT

# These questions work the same quantity out for another subject, or by another method, so their figures may differ.
OTHER_SUBJECTS = {
    "simulate": "the same job, by simulation",
    "waveform": "the same site, by simulation and behind its stores",
    "rl": "a job that also generates its data",
    "reserve": "the order that just meets spares.target",
    "collective": "one operation, on collective.gpus",
    "stall": "a job whose every read goes to a storage node",
    "ingestion": "the first pass over the data",
    "cluster.mfu": "the whole run, and not one step",
}
RESULTS = ("time_to_train", "gpu_time", "cost", "goodput", "gpus_provisioned", "site_power")


def declarations():
    by_name = defaultdict(dict)
    for question in NAMES:
        for name, result in find_question(question).results.items():
            by_name[name][question] = result
    return by_name


def test_a_name_has_one_unit_and_one_direction():
    for name, declared in declarations().items():
        assert len({result.unit for result in declared.values()}) == 1, name
        assert len({result.better for result in declared.values()} - {""}) <= 1, name


@pytest.mark.parametrize(
    ("scenario", "values"),
    [("h100-cluster", {"job.mix": [2048, 512, 512], "power.ceiling": "3 MW"}), ("prometheus", {})],
)
def test_a_name_has_one_figure(scenario, values):
    s = load(scenario, values).quietly()
    answers = {question: ask(question, s) for question in NAMES if question not in (*OTHER_SUBJECTS, "balance")}
    for name, declared in declarations().items():
        questions = [each for each in declared if each in answers and f"{each}.{name}" not in OTHER_SUBJECTS]
        figures = [answers[question][name].item() for question in questions]
        for figure in figures[1:]:
            same = figures[0] if isinstance(figure, str) else approx(figures[0], rel=1e-9, nan_ok=True)
            assert figure == same, (name, questions)


def random_values(seed):
    rng = np.random.default_rng(seed)
    return {
        "model.name": str(rng.choice(["llama3-8b", "llama3-70b", "deepseek-v3"])),
        "job.gpus": 64 * int(rng.integers(8, 100)),
        "job.tokens": f"{rng.integers(1, 10)}T",
        "job.batch": str(rng.choice(["auto", "1024", "1536", "4096"])),
        "failures.mtbi": f"{rng.integers(20_000, 200_000)} h",
        "spares.reserve": f"{rng.integers(3, 10)}%",
    }


def figures(answer, names=RESULTS):
    return {name: float(answer[name]) for name in names}


@pytest.mark.parametrize("seed", range(4))
def test_ask_sweep_cases_and_finish_agree(seed, cli, tmp_path):
    values = random_values(seed)
    s = load("h100-cluster", values)
    asked = figures(ask("cluster", s))

    sizes = values["job.gpus"] + 64 * np.arange(70)
    swept = sweep("cluster", s, {"job.gpus": sizes})
    assert figures(swept.isel({"job.gpus": 0})) == approx(asked, rel=1e-9)
    other = int(np.random.default_rng(seed).choice(sizes))
    assert figures(swept.sel({"job.gpus": other})) == approx(
        figures(ask("cluster", s.with_values({"job.gpus": other})))
    )

    (table := tmp_path / "cases.csv").write_text(f"{','.join(values)}\n{','.join(map(str, values.values()))}\n")
    [row] = json.loads(cli("calc", "cluster", "h100-cluster", "--cases", table, "--json").stdout)
    assert figures(row) == approx(asked, rel=1e-9)
    assert ask("finish", s).remaining.item() == approx(asked["time_to_train"], rel=1e-9)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_size_plan_and_a_report_agree_with_ask(seed):
    values = random_values(seed)
    s = load("h100-cluster", values)
    asked = ask("cluster", s)

    deadline = f"{1.5 * asked.time_to_train.item():.0f} s"
    design = size(s, deadline, ["h100"])[0]
    sized = s.with_values(design.values | {"job.deadline": deadline})
    in_design = [name for name in RESULTS if hasattr(design, name)]
    assert figures(vars(design), in_design) == approx(figures(ask("cluster", sized), in_design), rel=1e-6)
    assert design.chance == approx(ask("finish", sized).deadline_chance.item(), abs=1e-6)

    planned = plan(s, availability=0.99)
    in_plan = ("goodput", "gpus_provisioned")
    assert figures(planned.options.iloc[0], in_plan) == approx(
        figures(ask("cluster", s.with_values(planned.values)), in_plan)
    )

    outputs = run_notebook((ROOT / "notebooks/my-cluster.ipynb").read_text(), "h100-cluster", values)
    reported = json.loads(outputs[-1][REPORT_TYPE]["json"])["results"]
    in_report = [name for name in RESULTS if name in reported]
    assert {"time_to_train", "goodput"} <= set(in_report)
    assert figures(reported, in_report) == approx(figures(asked, in_report), rel=1e-9)


def test_the_best_layout_runs_at_the_logged_speed_too():
    s = load("h100-cluster", {"job.gpus": 64, "model.name": "llama3-8b", "job.logged_speed": 4000})
    assert ask("layouts", s).tokens_per_second == approx(64 * 4000)
