import json
import subprocess
import sys

import pandas as pd
import pytest
import xarray as xr

pytestmark = pytest.mark.usefixtures("empty_folder")
CASES = "case,scenario,job.gpus,spares.reserve,serial,measured\na,textbook,6400,10%,007,1.5\nb,,640,,=1+1,2\n"


def calc(cli, *words):
    result = cli("calc", *words, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def test_json_is_a_list_of_flat_objects_with_bare_numbers(cli):
    [row] = calc(cli, "spares", "--set", "job.gpus=6,400", "--set", "spares.reserve=10%")
    assert (row["domains"], type(row["domains"]), row["overhead_of_active"]) == (110, int, 1520 / 6400)


def test_over_gives_every_combination(cli):
    rows = calc(cli, "spares", "--over", "job.gpus=720;1440", "--over", "spares.slice=36; auto")
    found = [(row["job.gpus"], row["spares.slice"], row["domains_needed"]) for row in rows]
    assert found == [(720, 36, 20), (720, "auto", 10), (1440, 36, 40), (1440, "auto", 20)]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CASES, "utf-8"),
        (CASES.replace("\n", "\r\n"), "utf-8-sig"),
        (CASES.replace(",", "\t"), "utf-16"),
        (CASES.replace(",", ";").replace("10%", "0,1").replace("1.5", "1,5"), "cp1252"),
        ("My cases\n\n" + CASES.replace("case,scenario,job.gpus", "Case, Scenario, Job.GPUs") + ",,,,,\n", "utf-8"),
    ],
    ids=["plain", "windows", "tabs", "semicolons", "title"],
)
def test_cases_as_people_save_them(cli, empty_folder, text, encoding):
    (empty_folder / "cases.csv").write_bytes(text.encode(encoding))
    rows = calc(cli, "spares", "--cases", "cases.csv")
    found = [
        [row[name] for name in ("case", "job.gpus", "spares.reserve", "serial", "measured", "domains")] for row in rows
    ]
    assert found == [["a", 6400, 0.1, "007", 1.5, 110], ["b", 640, 0.02, "=1+1", 2, 11]]


def test_a_bad_row_is_reported_and_the_rest_go_on(cli, empty_folder):
    (empty_folder / "cases.csv").write_text("case,job.gpus\ngood,640\nbad,many\nlast,6400\n")
    result = cli("calc", "spares", "--cases", "cases.csv", "--json")
    assert (result.exit_code, [row["domains"] for row in json.loads(result.stdout)]) == (2, [11, None, 102])
    assert result.stderr.startswith("error: cases.csv, line 3: job.gpus: 'many'")


@pytest.mark.parametrize("row", ["bad,1,024,2%", "bad,640"])
def test_a_ragged_row_is_reported_and_the_rest_go_on(cli, empty_folder, row):
    (empty_folder / "cases.csv").write_text(f"case,job.gpus,spares.reserve\ngood,640,2%\n{row}\nlast,6400,2%\n")
    result = cli("calc", "spares", "--cases", "cases.csv", "--json")
    assert (result.exit_code, [row["domains"] for row in json.loads(result.stdout)]) == (2, [11, None, 102])
    assert "line 3: the cells do not match" in result.stderr


def test_a_row_of_totals_is_skipped_with_a_word(cli, empty_folder):
    (empty_folder / "cases.csv").write_text("case,job.gpus\na,640\nb,6400\nTotal,7040\n")
    result = cli("calc", "spares", "--cases", "cases.csv", "--json")
    assert [row["case"] for row in json.loads(result.stdout)] == ["a", "b"]
    assert "warning: cases.csv, line 4: skipped 'Total'" in result.stderr


def test_a_trace_is_not_written_over(cli, empty_folder):
    (trace := empty_folder / "t.csv").write_text("object\na\na\n")
    result = cli("calc", "cache", "--set", "storage.trace=t.csv", "--out", "t.csv")
    assert (result.exit_code, trace.read_text()) == (2, "object\na\na\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("case,job.gpu\na,8", "line 1: job.gpu is not a scenario key. Did you mean job.gpus?"),
        ("case,job.gpus\na,32,768", "line 2: the cells do not match"),
        ("case,failures_mtbi\na,1000 h", "Write failures.mtbi to set that key"),
        ("job.gpus,job.gpus\n1,2", "given twice"),
        ("case;failures.mtbi\na;47.000 h", "line 2: failures.mtbi: '47.000 h' may be in thousands"),
        ("case,scenario\na,nowhere", "line 2: scenario: 'nowhere'"),
        ("case,job.gpus\n", "no row"),
        ("a,b\n1,2", "no header"),
        ("job.gpus\n" + "8\n" * 20_001, "past the limit"),
    ],
    ids=range(9),
)
def test_bad_tables(cli, empty_folder, text, message):
    (empty_folder / "cases.csv").write_text(text)
    result = cli("calc", "spares", "--cases", "cases.csv")
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_saved_files_hold_what_json_does(cli, empty_folder):
    (empty_folder / "cases.csv").write_text(CASES)
    words = ["spares", "--cases", "cases.csv", "--over", "spares.slice=32;64"]
    expected = [row["domains"] for row in calc(cli, *words, "--out", "out.nc")]
    assert cli("calc", *words, "--out", "out.csv").exit_code == 0
    stored, table = xr.load_dataset("out.nc"), pd.read_csv("out.csv")
    assert list(stored.domains.values.ravel()) == list(table.domains) == expected == [220, 110, 21, 11]
    assert (stored.format, stored.availability.units, json.loads(stored.inputs)[1]["job.gpus"]) == (1, "fraction", 640)
    assert table.serial.iloc[-1] == "'=1+1"


def test_a_change_that_the_question_ignores_is_pointed_out(cli):
    result = cli("calc", "spares", "--set", "power.period=3 s", "--set", "job.gpus=512")
    assert (result.exit_code, result.stderr.splitlines()) == (
        0,
        ["warning: spares does not read power.period here (from --set)."],
    )


def test_the_table_has_units(cli):
    assert "86.06 min" in cli("calc", "interruptions").stdout


def test_uncertainty(cli):
    [row] = calc(cli, "interruptions", "h100-cluster", "--uncertainty")
    low = (29_500 + 0.05 * (82_100 - 29_500)) * 3600 / 4096
    assert [row["job_mtbi_p05"], row["job_mtbi_sobol.failures.mtbi"]] == pytest.approx([low, 1], rel=0.01)
    assert "failures.mtbi 1.00" in cli("calc", "interruptions", "h100-cluster", "--uncertainty").stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("calc spare", "Did you mean spares?"),
        ("calc spares --set job.gpus", "not KEY=VALUE"),
        ("calc spares --set failures.repair=1,5h", "decimal comma"),
        ("calc spares --set job.gpus=1 --over job.gpus=2", "both --set and --over"),
        ("calc spares --over job.gpus=128,256", "semicolons"),
        ("calc spares --out x.txt", ".nc or .csv"),
        ("calc spares --cases absent.csv", "absent.csv: cannot be read"),
        ("report spare", "Did you mean spares?"),
        ("report spares --set spares.slice=100", "--set: spares.slice: 100 is more than"),
        ("build absent.yaml", "there is no file absent.yaml"),
        ("list zzyzx", "not a question or a section"),
    ],
)
def test_bad_input_is_one_message_and_writes_nothing(cli, empty_folder, words, message):
    result = cli(*words.split())
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert message in result.stderr
    assert list(empty_folder.iterdir()) == []


def test_calc_spares_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "clusterbook", "calc", "spares"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in log.splitlines()}
    assert "xarray" in imported
    assert not imported & {"IPython", "jupyter_client", "nbformat", "papermill", "sympy", "numba", "matplotlib"}


@pytest.mark.parametrize("words", [["calc", "elastic"], ["calc", "elastic training"], ["report", "elastic"]])
def test_a_change_that_is_taken_for_a_question_is_named_as_one(cli, words):
    result = cli(*words)
    assert (result.exit_code, "--with elastic" in result.stderr) == (2, True)
