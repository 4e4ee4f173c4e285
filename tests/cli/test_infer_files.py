"""`infer --out` loses nothing, and what it writes holds from its own folder."""

from pathlib import Path

import pytest

from clusterbook import load

pytestmark = pytest.mark.usefixtures("empty_folder")
RANGE = "failures.mtbi={value: 2000 h, range: [1000 h, 3000 h]}"
INFER = ["infer", "textbook", "--set", "job.gpus=1000", "--set", RANGE, "--samples", 64]
INFER += ["--observe", "interruptions.job_mtbi=1.5..2 h"]


def test_its_own_file_is_replaced_until_something_is_added(cli):
    assert [cli(*INFER, "--out", "inf.yaml").exit_code for _ in range(2)] == [0, 0]
    edited = Path("inf.yaml").read_text() + "  cost.gpu: 31000 USD\n"
    Path("inf.yaml").write_text(edited)
    again = cli(*INFER, "--out", "inf.yaml")
    assert (again.exit_code, "would be lost" in again.stderr, Path("inf.yaml").read_text()) == (2, True, edited)


def test_results_that_calc_saved_are_not_replaced_by_samples(cli):
    cli(*INFER, "--out", "inf.yaml")
    cli("calc", "spares", "inf.yaml", "--out", "inf.nc")
    saved = Path("inf.nc").read_bytes()
    assert (cli(*INFER, "--leave-out", "--out", "inf.yaml").exit_code, Path("inf.nc").read_bytes()) == (2, saved)
    Path("inf.nc").unlink()
    assert [cli(*INFER, "--leave-out", "--out", "inf.yaml").exit_code for _ in range(2)] == [0, 0]


def test_paths_hold_from_the_new_folder(cli):
    Path("model.yaml").write_text("extends: llama3-8b\nvalues: {model.layers: 7}")
    assert (
        cli(*INFER, "--set", "model.name=model.yaml", "--set", "job.logs=a.log", "--out", "sub/x.yaml").exit_code == 0
    )
    written = load("sub/x.yaml")
    assert (written["model.layers"], Path(written["job.logs"][0]).resolve()) == (7, Path("a.log").resolve())


def test_paths_hold_from_a_folder_that_is_a_link(cli):
    Path("deep/er").mkdir(parents=True)
    Path("link").symlink_to("deep/er")
    Path("model.yaml").write_text("extends: llama3-8b\nvalues: {model.layers: 7}")
    cli(*INFER, "--set", "model.name=model.yaml", "--out", "link/x.yaml")
    assert load("link/x.yaml")["model.layers"] == 7


def test_a_refusal_leaves_the_samples_as_they_were(cli):
    cli(*INFER, "--leave-out", "--out", "inf.yaml")
    saved = Path("inf.nc").read_bytes()
    again = cli("infer", "inf.yaml", *INFER[2:], "--seed", 1, "--leave-out", "--out", "inf.yaml")
    assert (again.exit_code, Path("inf.nc").read_bytes()) == (2, saved)
