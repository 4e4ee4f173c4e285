import os
import subprocess
import sys

import pytest

from workbooks import ROOT

PROGRAM = """
from clusterbook.models.compiled import kernel

@kernel
def halved(x):
    return x / 2

print(halved(3), halved.stats.cache_path is not None)
"""


@pytest.mark.slow
def test_a_kernel_runs_whether_or_not_its_cache_can_be_written(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    for blocked in "__pycache__", "home":  # a file in the folder's place stops even root
        (tmp_path / blocked).touch()
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    environment |= {"HOME": str(tmp_path / "home"), "XDG_CACHE_HOME": str(tmp_path / "home")}

    def printed():
        return subprocess.check_output([sys.executable, tmp_path / "program.py"], env=environment, text=True)

    assert printed() == "1.5 False\n"
    (tmp_path / "__pycache__").unlink()
    assert printed() == "1.5 True\n"


def test_every_kernel_uses_the_decorator():
    assert [path.name for path in (ROOT / "lib").rglob("*.py") if "njit" in path.read_text()] == ["compiled.py"]
