"""The main job, from a package installed as users install it, in an empty folder.

The whole site is built from an installed package in test_lowest_versions.py.
"""

import json
import os
import subprocess
import sys

import pytest

from workbooks import ROOT


def uv(*words):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *map(str, words)], check=True)


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_report_and_a_build_in_an_empty_folder(source, tmp_path):
    if source == "wheel":
        uv("build", "--wheel", ROOT, "--out-dir", tmp_path)
        [package] = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists():
        package = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this is not a git checkout")
    pins = [line for line in (ROOT / "requirements.txt").read_text().splitlines() if "==" in line]
    (tmp_path / "pins.txt").write_text("\n".join(pins))
    uv("venv", tmp_path / "venv", "--python", sys.executable)
    uv("pip", "install", "--python", tmp_path / "venv", "--constraint", tmp_path / "pins.txt", package)

    (folder := tmp_path / "empty").mkdir()
    environment = {name: value for name, value in os.environ.items() if name != "CLUSTERBOOK_TRACES"}
    environment.pop("PYTHONPATH", None)

    def run(*words, cwd=folder):
        subprocess.run([tmp_path / "venv/bin/clusterbook", *words], cwd=cwd, env=environment, check=True)

    run("report", "spares", "--out", "out")
    run("new", "mine")
    run("new", "own", "--empty")
    run("build", cwd=folder / "own")
    assert json.loads((folder / "out/spares.json").read_text())["results"]["domains"] == 523  # 512 and 2% more
    assert json.loads((folder / "own/reports/claims.json").read_text())["claims"]
    assert (folder / "mine/notebooks/explore.ipynb").is_file()
