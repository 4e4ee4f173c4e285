"""A Report in a running notebook: its caveats, its commands, and what is left when a scenario fails to load."""

import json
import re
import shlex

import pytest
from IPython.utils.capture import capture_output

from cells import fresh_shell, run_cells, words
from clusterbook import InputError
from clusterbook.study.ledger import claims_of
from clusterbook.study.records import REPORT_TYPE

START = """from clusterbook import ask, load
from clusterbook.display import Report
report = Report("plain", extends, values)
s = report.scenario"""
ANSWER = 'order = ask("spares", s)'
LEAD = "%%say report.lead\nIt takes {{ order.domains }} domains."
FINISH = "report.finish(order)"


def published(extends, values, *cells):
    outputs = run_cells(START, ANSWER, *cells, FINISH, extends=extends, values=values)
    return json.loads(outputs[-1][REPORT_TYPE]["json"]), words(outputs)


def test_a_shipped_scenario_has_no_caveats():
    assert published("prometheus", {})[0]["warnings"] == []


def test_stated_values_that_nothing_read_are_named_without_their_folder(empty_folder):
    (path := empty_folder / "mine.yaml").write_text("extends: prometheus\nvalues: {power.duty: 0.5, job.gpus: 640}")
    record, text = published(str(path), {"storage.dataset": "1 PB"})
    assert record["warnings"] == [
        "This report does not read power.duty here (from mine.yaml).",
        "This report does not read storage.dataset here (from this run's changes).",
    ]
    assert all(warning in text for warning in record["warnings"])


def test_doubts_about_the_answer_and_about_fitted_values_are_repeated():
    repair = {"value": "2 d", "origin": "fitted", "why": "from a log", "doubts": ["Only <3> repairs ended."]}
    unread = {"value": "5 s", "origin": "fitted", "why": "from a trace", "doubts": ["Not of this report."]}
    values = {"failures.repair": repair, "power.period": unread, "site.gpus": 64}
    record, text = published("h100-cluster", values, "ask('goodput', s)")
    assert "Take care. failures.repair: Only <3> repairs ended." in text
    assert "but site.gpus is 64" in text
    assert "Take care. power.period" not in text
    assert len(record["warnings"]) == len(set(record["warnings"]))


def test_the_doubts_of_a_what_if_are_not_the_reports():
    assert published("h100-cluster", {}, "ask('goodput', s.with_values({'site.gpus': 64}))")[0]["warnings"] == []


def test_a_copy_that_is_open_in_the_lab_prints_a_command_that_works_from_any_folder(empty_folder, monkeypatch):
    (empty_folder / "acme.ipynb").write_text('Report("plain")')
    (empty_folder / "mine.yaml").write_text("extends: textbook")
    monkeypatch.setenv("JPY_SESSION_NAME", "drafts/acme.ipynb")
    record, _ = published("mine.yaml", {"job.gpus": 4096})
    paths = [str(empty_folder / name) for name in ("acme.ipynb", "mine.yaml")]
    assert shlex.split(record["command"]) == ["clusterbook", "report", *paths, "--set", "job.gpus=4096"]


def test_several_jobs_are_named_as_such():
    assert "2 jobs that share 96 GPUs" in published("h100-cluster", {"job.mix": [64, 32]}, "report.verdicts()")[1]


def run_all(shell, *cells):
    """Whether each cell succeeded, when all are sent whatever became of the one before."""
    with capture_output():
        return [shell.run_cell(cell).success for cell in cells]


@pytest.mark.parametrize("typo", ['values = {"job.gpu": 8}', 'values = {"job.gpus": 8', 'values = {"job.gpus": eight}'])
def test_a_failed_load_leaves_no_old_answer_standing(typo):
    shell, good = fresh_shell(), 'extends = "textbook"\nvalues = {}'
    cells = [START, ANSWER, "domains = int(order.domains)", LEAD, "%%say\n{{ domains }} domains", FINISH]
    assert all(run_all(shell, good, *cells))
    assert not any(run_all(shell, f'extends = "textbook"\n{typo}', *cells)[1:])
    assert all(run_all(shell, good, *cells))


@pytest.mark.parametrize("slip", ['extends = "textbook"\nvalue = {"job.gpus": 8}', 'extend = "llama3"\nvalues = {}'])
def test_a_misspelt_parameter_is_named_and_is_gone_once_mended(slip):
    shell, good = fresh_shell(), 'extends = "textbook"\nvalues = {}'
    assert all(run_all(shell, good, START, ANSWER))
    assert run_all(shell, slip, START) == [True, False]
    assert "Did you mean" in str(shell.last_execution_result.error_in_exec)
    assert all(run_all(shell, good, START, ANSWER))


def test_a_mistake_in_a_cell_of_your_own_removes_nothing():
    shell = fresh_shell()
    run_all(shell, 'extends = "textbook"\nvalues = {}', START, ANSWER)
    assert run_all(shell, "values = [1, two]", "s, report, order", LEAD) == [False, True, True]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{{ ordre.domains }}", "Did you mean order?"),
        ("{{ order.domain }}", "Did you mean domains?"),
        ("{{ fmt(order.domain) }}", "Did you mean domains?"),
        ("{{ order.domains }", "line 1"),
    ],
)
def test_a_slip_in_prose_gets_one_line(text, message):
    with pytest.raises(InputError, match=message):
        run_cells(START, ANSWER, f"%%say\n{text}", extends="textbook", values={})


def as_papermill(monkeypatch, *cells):
    """The scenario that a report gets after these cells, in a kernel that no person is typing into."""
    shell = fresh_shell()
    monkeypatch.setattr(shell, "kernel", None, raising=False)
    monkeypatch.setattr(shell, "get_parent", lambda: {"content": {"allow_stdin": False}}, raising=False)
    with capture_output():
        for cell in [*cells, START]:
            shell.run_cell(cell, store_history=True).raise_error()
    return shell.user_ns["s"]


@pytest.mark.parametrize(
    "own",
    [
        '# Parameters\nracks = 10\nextends = "textbook"\nvalues = {"job.gpus": 72 * racks}',
        '# Parameters\nowner = "Capacity"\nextends = "textbook"\nvalues = {"job.gpus": 720}',
    ],
)
def test_helpers_are_allowed_in_the_parameters_cell(monkeypatch, own):
    assert as_papermill(monkeypatch, own)["job.gpus"] == 720


def test_an_injected_parameter_that_nothing_reads_is_refused(monkeypatch):
    with pytest.raises(InputError, match=r"gpus is not a parameter.*job\.gpus"):
        as_papermill(monkeypatch, 'extends = "textbook"\nvalues = {}', "# Parameters\ngpus = 4096\n")


def test_parameters_injected_above_an_untagged_cell_are_refused(monkeypatch):
    with pytest.raises(InputError, match="Tag their cell"):
        as_papermill(monkeypatch, '# Parameters\nextends = "llama3"\n', 'extends = "textbook"\nvalues = {}')


def test_brief_verdicts_lead_to_cards_that_are_each_shown_once():
    start = START.replace('"plain"', '"spares"')
    cells = start, ANSWER, "report.verdicts(brief=True)", "report.verdicts(only=['spare-racks'])", FINISH
    brief, beside, closing = (each["text/html"] for each in run_cells(*cells, extends="prometheus", values={}))
    linked, carded = re.findall(r'href="#([\w-]+)"', brief), re.findall(r'cb-claim" id="([\w-]+)"', beside + closing)
    assert carded[0] == "spare-racks"
    assert sorted(linked) == sorted(carded) == sorted(claim.id for claim in claims_of("spares"))


def test_a_card_says_the_words_after_its_figures_once():
    start = START.replace('"plain"', '"spares"')
    card = words(run_cells(start, "report.verdicts(only=['spare-reserve'])", extends="prometheus", values={}))
    assert re.search(r"at least 99% of the time Computed: [\d.]+% Our range: [^A-Z]*% It holds", card)
