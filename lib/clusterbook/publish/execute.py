"""Runs a notebook with papermill, in a kernel of this Python that never outlives the run."""

import asyncio
import json
import logging
import os
import pickle
import sys
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import nbformat
import papermill
import psutil
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from clusterbook import workbook
from clusterbook.errors import InputError, RunError
from clusterbook.files import write_whole
from clusterbook.publish.notebooks import Notebook, is_parameters, params_files
from clusterbook.scenario import Scenario

PERSONAL = ("JPY_SESSION_NAME", "CLUSTERBOOK_SNAPSHOT")  # variables that the kernel does not inherit
TELL_PARAMETERS = """import json
print(json.dumps({name: globals()[name] for name in ("extends", "values") if name in globals()}, default=str))"""
RUNNING: set["Kernel"] = set()
for chatty in ("papermill", "traitlets"):
    logging.getLogger(chatty).setLevel(logging.CRITICAL)


class Kernel(AsyncKernelManager):
    """Launches the running interpreter, whatever kernels the user has installed."""

    place = ""  # the notebook, and the cell that it has reached
    launch: dict[str, Any]

    @property
    def kernel_spec(self) -> KernelSpec:
        command = [sys.executable, "-m", "clusterbook.publish.kernel", "-f", "{connection_file}"]
        quiet = {"PYDEVD_DISABLE_FILE_VALIDATION": "1"}  # or ipykernel 6 warns about its debugger at every start
        return KernelSpec(argv=[*command, "--HistoryManager.hist_file=:memory:"], language="python", env=quiet)

    async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
        await super().start_kernel(**self.launch)

    def kill(self) -> None:
        """End the kernel and all that it started. Safe from any thread."""
        with suppress(psutil.Error):
            if pid := getattr(self.provisioner, "pid", None):
                kernel = psutil.Process(pid)
                for process in [*kernel.children(recursive=True), kernel]:
                    process.kill()


def execute(
    notebook: Notebook, scenario: Scenario, parameters: dict[str, Any], params: Mapping[str, bytes], timeout: int
) -> NotebookNode:
    """The executed notebook. It sees the given files as params/, so it needs nothing of the caller's disk."""
    snapshot = pickle.dumps((notebook.name, notebook.address, parameters, scenario))
    files = {f"params/{name}": content for name, content in params.items()} | {"snapshot": snapshot}
    return _without_clock_times(_run(notebook, notebook.read(), parameters, files, timeout))


def evaluate_parameters(notebook: Notebook, timeout: int) -> dict[str, Any]:
    """The `extends` and `values` that a notebook works out for itself, from running it as far as that."""
    source = notebook.read()
    last = max(number for number, cell in enumerate(source.cells) if is_parameters(cell))
    source.cells = [*source.cells[: last + 1], nbformat.v4.new_code_cell(TELL_PARAMETERS)]
    params = {f"params/{name}": content for name, content in params_files().items()}
    outputs = _run(notebook, source, {}, params, timeout).cells[-1].outputs
    return json.loads("".join(output.text for output in outputs if output.get("name") == "stdout"))


def _run(
    notebook: Notebook, source: NotebookNode, parameters: dict[str, Any], files: Mapping[str, bytes], timeout: int
) -> NotebookNode:
    """Run the cells in a kernel whose workbook is a temporary folder that holds these files."""
    numbers = {cell.get("id"): number for number, cell in enumerate(source.cells, 1)}
    with tempfile.TemporaryDirectory(prefix="clusterbook-") as folder:
        for name, content in {**files, "matplotlibrc": b""}.items():
            write_whole(Path(folder, name), content)
        kernel = _new_kernel(Path(folder), notebook)
        kernel.place = f"{notebook.name}.ipynb, before its first cell"

        def reached(cell: NotebookNode, cell_index: int) -> None:
            first_line = cell.source.strip().partition("\n")[0][:60]
            kernel.place = f"{notebook.name}.ipynb, cell {numbers.get(cell.get('id'), cell_index)} ({first_line})"

        RUNNING.add(kernel)
        try:
            executed = papermill.execute_notebook(
                source,
                None,
                parameters,
                kernel_name="python3",
                language="python",
                km=kernel,
                progress_bar=False,
                execution_timeout=timeout,
                start_timeout=300,
                on_cell_execute=reached,
            )
        except papermill.PapermillExecutionError as error:
            if error.ename == "InputError":
                raise InputError(error.evalue) from None
            raise RunError(f"{kernel.place}: {error.ename}: {error.evalue.strip()}") from None
        except CellTimeoutError:
            raise RunError(f"{kernel.place}: still running after {timeout} s. Fix it, or raise --timeout.") from None
        except DeadKernelError:
            raise RunError(f"{kernel.place}: the kernel died, perhaps for lack of memory.") from None
        finally:
            RUNNING.discard(kernel)
            kernel.kill()
            asyncio.run(_release(kernel))
    if any(output.output_type == "error" for cell in executed.cells for output in cell.get("outputs", [])):
        raise RunError(f"{kernel.place}: the notebook exited before its end.")  # papermill forgives sys.exit(0)
    return executed


def _new_kernel(folder: Path, notebook: Notebook) -> Kernel:
    kernel = Kernel(connection_file=str(folder / "kernel.json"))
    if os.name == "posix" and len(str(folder)) < 95:  # the path of a socket is short
        kernel.transport, kernel.ip = "ipc", str(folder / "k")
    environment = {name: value for name, value in os.environ.items() if name not in PERSONAL}
    environment |= {
        "CLUSTERBOOK_HOME": str(folder),
        "IPYTHONDIR": str(folder / "ipython"),
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "OPENBLAS_NUM_THREADS": "1",
    }
    if (folder / "snapshot").exists():
        environment["CLUSTERBOOK_SNAPSHOT"] = str(folder / "snapshot")
    elsewhere = workbook.home() / "notebooks"  # on a worker that lacks the notebook's folder
    beside = notebook.folder if notebook.folder.is_dir() else elsewhere
    environment["CLUSTERBOOK_BESIDE"] = str(beside.resolve())
    kernel.launch = {"env": environment, "cwd": str(folder)}
    return kernel


async def _release(kernel: Kernel) -> None:
    if kernel.provisioner and kernel.provisioner.has_process:
        await kernel.provisioner.wait()
    await kernel.cleanup_resources()


def _without_clock_times(notebook: NotebookNode) -> NotebookNode:
    for number, cell in enumerate(notebook.cells, 1):
        cell.id = f"cell-{number}"
        cell.metadata = NotebookNode(tags=cell.metadata.get("tags", []))
    notebook.metadata.pop("papermill", None)
    return notebook
