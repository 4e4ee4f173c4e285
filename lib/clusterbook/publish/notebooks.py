"""Finds the report notebooks of the workbook, or one elsewhere by its path."""

import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from clusterbook import workbook
from clusterbook.errors import InputError, suggest
from clusterbook.files import read_text
from clusterbook.scenario.layers import as_a_change
from clusterbook.study.ledger import GENERAL_PAGE, ledger, shipped_ledger

SHIPPED_DIGESTS = workbook.PACKAGE / "pages/shipped.sha256"  # of the notebooks that we ship, as sha256sum writes them


@dataclass(frozen=True)
class Notebook:
    name: str
    text: str
    folder: Path
    address: str  # what `clusterbook report` takes to find it: its name, or its path if it is not in the workbook

    @property
    def cells(self) -> list[dict[str, Any]]:
        """The cells as they are stored, each with its source as one text."""
        try:
            cells = json.loads(self.text)["cells"]
            return [{"type": c["cell_type"], "source": "".join(c["source"]), "metadata": c["metadata"]} for c in cells]
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{self.name}.ipynb is damaged. Restore it, or copy it anew.") from None

    @property
    def title(self) -> str:
        """The first heading."""
        prose = "\n".join(cell["source"] for cell in self.cells if cell["type"] == "markdown")
        return next((line[2:].strip() for line in prose.split("\n") if line.startswith("# ")), self.name)

    @property
    def takes_parameters(self) -> bool:
        return any(map(is_parameters, self.cells))

    @property
    def is_as_shipped(self) -> bool:
        """Its place cannot tell, since in a checkout the shipped notebooks are the ones that get edited."""
        return hashlib.sha256(self.text.encode()).hexdigest() in read_text(SHIPPED_DIGESTS)

    def read(self) -> Any:
        """The notebook as nbformat's tree, to run."""
        import nbformat

        return nbformat.reads(self.text, as_version=4)


def is_parameters(cell: dict[str, Any]) -> bool:
    """Whether a cell sets the parameters. A notebook that papermill has run has two such cells."""
    return bool({"parameters", "injected-parameters"} & set(cell["metadata"].get("tags", [])))


def report_notebooks() -> dict[str, Notebook]:
    """The notebooks of a site: those that have claims, in the order of the ledger, then the workbook's other reports.

    A claim of the user's may name a shipped notebook. To delete a copy of one is to leave out its claims, too.
    """
    own = {path.stem: _notebook(path) for path in sorted((workbook.home() / "notebooks").glob("*.ipynb"))}
    shipped, shipped_claims, notebooks = _shipped_paths(), shipped_ledger(), {}
    for claim in ledger().values():
        was_shipped = claim.id in shipped_claims and shipped_claims[claim.id].report == claim.report
        if claim.report in own:
            notebooks[claim.report] = own[claim.report]
        elif claim.report in shipped and not was_shipped:
            notebooks[claim.report] = _notebook(shipped[claim.report])
    return notebooks | {name: notebook for name, notebook in own.items() if "Report(" in notebook.text}


def known_reports() -> dict[str, Notebook]:
    """The site's notebooks, then the shipped reports that the workbook has no copy of."""
    own = report_notebooks()
    shipped = {name: _notebook(path) for name, path in _shipped_paths().items() if name not in (*own, GENERAL_PAGE)}
    return own | {name: notebook for name, notebook in shipped.items() if "Report(" in notebook.text}


def _shipped_paths() -> dict[str, Path]:
    paths = [
        *sorted((workbook.SHIPPED / "notebooks").glob("*.ipynb")),
        workbook.PACKAGE / f"pages/{GENERAL_PAGE}.ipynb",
    ]
    return {path.stem: path for path in paths}


def find_notebook(name: str) -> Notebook:
    """A report by its name in the workbook or the package, with or without .ipynb, or by its path."""
    file = name if name.endswith(".ipynb") else f"{name}.ipynb"
    in_workbook, here = workbook.home() / "notebooks" / file, Path(file).expanduser()
    bare = Path(name).name == name
    if not bare:
        places = [here]
    elif name == file:
        places = [here, in_workbook]
    else:
        places = [in_workbook, here]
    path = next(filter(os.path.isfile, places), _shipped_paths().get(file.removesuffix(".ipynb")))
    if path is None:
        fix = "There is no such file."
        if bare:
            fix = as_a_change(name) or suggest(name.removesuffix(".ipynb"), known_reports())
        raise InputError(f"{name[:60]!r} is not a report. {fix}")
    notebook = _notebook(path)
    if not any("Report(" in cell["source"] for cell in notebook.cells):
        raise InputError(f"{path.name} is not a report: it makes no Report. Start from a copy of spares.ipynb.")
    return notebook


def _notebook(path: Path) -> Notebook:
    folder = path.parent.resolve()
    own = workbook.home() / "notebooks" / path.name
    has_name = path.resolve() == (own if own.exists() else _shipped_paths().get(path.stem, own)).resolve()
    return Notebook(path.stem, read_text(path), folder, path.stem if has_name else str(path))


def params_files() -> dict[str, bytes]:
    """The contents of the workbook's params/, by path within it."""
    root = workbook.home() / "params"
    return {str(path.relative_to(root)): path.read_bytes() for path in sorted(root.rglob("*.*")) if path.is_file()}
