"""The command line and the publisher, each beside the stock tools or bare numpy."""

import ast
import os
import subprocess
import sys

import nbformat
import numpy as np
import pytest

from clusterbook import load, sweep
from clusterbook.publish.notebooks import report_notebooks
from timing import best_of
from workbooks import ROOT, run


def python(*words):
    subprocess.run([sys.executable, *map(str, words)], check=True, capture_output=True)


def clusterbook(*words, **options):
    run(*words, **options).check_returncode()


def empty_notebook_seconds(name, folder, runs):
    """A notebook with only this report's imports, through stock papermill and nbconvert."""
    code = [cell for cell in nbformat.read(ROOT / f"notebooks/{name}.ipynb", 4).cells if cell.cell_type == "code"]
    cells = [cell.source for cell in code if not cell.source.startswith("%%say")]
    imports = [node for cell in cells for node in ast.parse(cell).body if isinstance(node, ast.Import | ast.ImportFrom)]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("\n".join(map(ast.unparse, imports)))])
    nbformat.write(notebook, folder / "empty.ipynb")

    def stock():
        python("-m", "papermill", folder / "empty.ipynb", folder / "out.ipynb", "-k", "python3", "-l", "python")
        python("-m", "nbconvert", "--to", "html", folder / "out.ipynb")

    return best_of(stock, runs)


def build_seconds(checkout, folder, *options):
    settings = {"PYTHONPATH": str(checkout / "lib"), "CLUSTERBOOK_CACHE": str(folder / "cache")}
    return best_of(lambda: clusterbook("build", "--out", folder, *options, cwd=checkout, env=os.environ | settings), 1)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return tmp_path_factory.mktemp("site")


@pytest.fixture(scope="module")
def build(site):
    """Seconds for a full build, once the simulator is compiled and cached."""
    clusterbook("calc", "simulate", "small-cluster")
    return build_seconds(ROOT, site)


def test_a_build_with_nothing_changed(record, site, build):
    again = min(build_seconds(ROOT, site, "--changed") for _ in range(3))
    measured = f"{again:.1f} s against {build:.0f} s: {again / build:.3f}x"
    record("`build --changed` with nothing changed, against a full build", measured, "under 0.1x", again < build / 10)


def test_reports(record, build, tmp_path):
    empty = {name: empty_notebook_seconds(name, tmp_path, 1) for name in report_notebooks()}
    ours = {name: best_of(lambda name=name: clusterbook("report", name, "--out", tmp_path), 1) for name in empty}
    ratios = dict(sorted(((name, ours[name] / empty[name]) for name in empty), key=lambda item: item[1]))
    worst, total = list(ratios)[-1], sum(empty.values())
    each = ", ".join(f"{name} {ratio:.2f}x" for name, ratio in ratios.items())
    measured = f"{each}; {worst} takes {ours[worst]:.1f} s against {empty[worst]:.1f} s"
    record("One report, against an empty notebook with its imports", measured, "at most 2x", ratios[worst] <= 2)
    measured = f"{build:.0f} s against {total:.0f} s"
    record(f"A full build, against {len(empty)} such empty notebooks in turn", measured, "no slower", build <= total)


def test_calc(record):
    ours = best_of(lambda: clusterbook("calc", "spares"), 7)
    baseline = best_of(lambda: python("-c", "import xarray, scipy.stats"), 7)
    measured = f"{ours:.2f} s against {baseline:.2f} s: {ours / baseline:.2f}x"
    record("`calc spares`, against importing xarray and scipy.stats", measured, "at most 1.5x", ours <= 1.5 * baseline)


@pytest.mark.parametrize(("sizes", "intervals"), [(1000, 1000), (1_000_000, 1)])
def test_closed_form_sweep(record, sizes, intervals):
    s = load("textbook", {"checkpoint.pause": "10 s", "recovery.restart": "600 s"})
    gpus, interval = np.linspace(1, 1e6, sizes).round(), np.geomspace(100, 1e4, intervals)

    def bare():
        mtbi = s["failures.mtbi"] / gpus[:, None]
        return interval / (mtbi * np.exp(600 / mtbi) * np.expm1((interval + 10) / mtbi))

    def swept():
        return sweep("goodput", s, {"job.gpus": gpus, "checkpoint.interval": interval}).goodput

    np.testing.assert_allclose(swept(), bare(), rtol=1e-6, atol=1e-12)
    ours, baseline = best_of(swept, 9), best_of(bare, 9)
    what = f"`goodput` swept over {sizes:,} sizes × {intervals:,} intervals, against the bare numpy formula"
    measured = f"{ours * 1e3:.0f} ms against {baseline * 1e3:.1f} ms: {ours / baseline:.1f}x"
    record(what, measured, "at most 5x", ours <= 5 * baseline)


def test_simulations_on_two_cores(record):
    """The whole command, held to one core and then to two."""
    cores = sorted(os.sched_getaffinity(0))
    words = ["calc", "simulate", "--set", "job.gpus=1M", "--set", "simulation.duration=90 d"]
    words += ["--set", "simulation.runs=100", "--over", "simulation.seed=" + ";".join(map(str, range(24)))]
    clusterbook("calc", "simulate")

    def on(count):
        return best_of(lambda: clusterbook(*words, preexec_fn=lambda: os.sched_setaffinity(0, cores[:count])), 1)

    one, two = on(1), on(2)
    measured = f"{two:.1f} s against {one:.1f} s: {one / two:.2f}x"
    record("A sweep of 24 simulations on two cores, against one", measured, "at least 1.7x", one >= 1.7 * two)
