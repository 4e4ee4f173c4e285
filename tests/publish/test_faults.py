"""Notebooks that fail, hang or are interrupted, in real kernels."""

import json
import signal
import subprocess

import pytest

from clusterbook import workbook
from workbooks import COMMAND, is_running, wait_until, write_notebook

HANG = "import os, time  # hangs\nopen('pid', 'w').write(str(os.getpid()))\ntime.sleep(900)"


def write_bare_notebook(path, cell):
    """A report that imports nothing, and so starts at once. The cell is its fourth."""
    write_notebook(path, cell)
    path.write_text(path.read_text().replace("from clusterbook", "# from").replace("report = ", "# "))


@pytest.fixture
def notebooks(empty_folder):
    workbook.copy_to(empty_folder)
    for path in (empty_folder / "notebooks").iterdir():
        path.unlink()
    return empty_folder / "notebooks"


@pytest.mark.slow
def test_each_failure_names_its_cell_and_the_others_still_build(notebooks, empty_folder, cli):
    write_notebook(notebooks / "spares.ipynb")
    cells = {"raises": "1 / 0", "exits": "raise SystemExit(0)", "dies": "import os; os._exit(1)"}
    for name, cell in cells.items():
        write_bare_notebook(notebooks / f"{name}.ipynb", cell)
    (earlier := empty_folder / "reports/raises.html").parent.mkdir()
    earlier.write_text("the report before")
    result = cli("build")
    assert (result.exit_code, earlier.read_text()) == (1, "the report before")
    assert "raises.ipynb, cell 4 (1 / 0): ZeroDivisionError" in result.stderr
    assert "exits.ipynb, cell 4 (raise SystemExit(0)): the notebook exited" in result.stderr
    assert "dies.ipynb, cell 4 (import os; os._exit(1)): the kernel died" in result.stderr
    assert "Traceback" not in result.stderr
    assert "The raises report failed" in (empty_folder / "reports/index.html").read_text()
    assert {claim["report"] for claim in json.loads((empty_folder / "reports/claims.json").read_text())["claims"]} == {
        "spares"
    }


@pytest.mark.slow
def test_a_hanging_cell_is_named_and_its_kernel_ended(notebooks, cli):
    write_bare_notebook(notebooks / "slow.ipynb", HANG)
    result = cli("report", "slow", "--timeout", 3)
    assert result.exit_code == 1
    assert "slow.ipynb, cell 4 (import os, time  # hangs): still running after 3 s" in result.stderr
    assert not is_running(int((notebooks / "pid").read_text()))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.slow
def test_an_interruption_names_its_cell_and_ends_its_kernel(notebooks, empty_folder, stop):
    write_bare_notebook(notebooks / "slow.ipynb", HANG)
    process = subprocess.Popen(
        [*COMMAND, "report", "slow", "--out", "out"],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job starts with it ignored
    )
    wait_until(lambda: (notebooks / "pid").exists() and (notebooks / "pid").read_text())
    process.send_signal(stop)
    message = process.communicate(timeout=60)[1]
    assert (process.returncode, list((empty_folder / "out").iterdir())) == (130, [])
    assert message.splitlines()[1:] == [
        "Interrupted in slow.ipynb, cell 4 (import os, time  # hangs). Finished cases are kept for a rerun."
    ]
    assert not is_running(int((notebooks / "pid").read_text()))
