"""Turns an executed notebook into one HTML file, with no script and nothing to fetch."""

import re
import threading
from collections.abc import Mapping
from functools import cache
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

from bs4 import BeautifulSoup
from nbconvert import HTMLExporter
from nbformat import NotebookNode, v4
from traitlets.config import Config

from clusterbook.pages import FOLDER, PART, part
from clusterbook.publish import references
from clusterbook.publish.layout import lay_out, whole_page
from clusterbook.publish.markdown import formula, prose
from clusterbook.publish.notebooks import is_parameters
from clusterbook.publish.sanitise import clean, embed_images

ONE_AT_A_TIME = threading.Lock()  # the exporter is shared
# Of an output's forms, the first that needs no script is published.
SHOWN_FORMS = [
    *("text/html", "text/markdown", "image/svg+xml", "text/latex"),
    *("image/png", "image/jpeg", "image/gif", "image/webp", "application/json", "text/plain"),
]
SECTION = re.compile(r"(%%say.*\n)?\s*## ")


def to_html(executed: NotebookNode, title: str, folder: Path, record: Mapping[str, Any]) -> str:
    """The page, with no link to any other file. Images are found from `folder`, and `record` is the report's JSON."""
    with ONE_AT_A_TIME:
        body, _ = _exporter().from_notebook_node(_for_reading(executed))
    page = BeautifulSoup(body, "html.parser")
    embed_images(page, folder)
    _end_the_last_section(page)
    references.add_models(page, record["questions"], record["formulas"])
    references.add_sources(page)
    lay_out(page)
    references.link_claims(page)
    references.link_reports(page)
    return whole_page(title, page)


@cache
def _exporter() -> HTMLExporter:
    config = Config({"NbConvertBase": {"display_data_priority": SHOWN_FORMS}})
    exporter = HTMLExporter(config=config, template_name="base", template_file=str(FOLDER / "notebook.html.j2"))
    exporter.filters = {"prose": prose, "formula": formula, "clean": clean}
    return exporter


def _for_reading(executed: NotebookNode) -> NotebookNode:
    """Gathers each section's code at its end, so that the prose reads without a fold at every step.

    What is added goes into raw cells, which the template copies as they are.
    """
    cells = []
    for section in _sections(_with_answer_first(executed.cells)):
        for cell in section:
            tags = cell.metadata.get("tags", [])
            claims = [tag.removeprefix("claim:") for tag in tags if tag.startswith("claim:")]
            cells += [v4.new_raw_cell(f'<span data-works-out="{escape(claim)}"></span>') for claim in claims]
            cells.append(_as_shown(cell))
        listing = "\n\n".join(cell.source for cell in section if _is_listed(cell))
        cells.append(v4.new_raw_cell(part("section_end", listing)))
    return v4.new_notebook(cells=cells, metadata=executed.metadata)


def _with_answer_first(cells: list[NotebookNode]) -> list[NotebookNode]:
    """Lifts the lead, and the rest of its section, above all that the notebook shows or derives before it."""
    lead = next((number for number, cell in enumerate(cells) if _shows(cell, "lead")), 0)
    top = next((number for number, cell in enumerate(cells[:lead]) if cell.get("outputs") or _opens(cell)), lead)
    if top == lead:
        return cells
    end = lead + 1
    while end < len(cells) and not (_opens(cells[end]) or _shows(cells[end], "closing")):
        end += 1
    start = lead
    while cells[start - 1].cell_type == "code" and not cells[start - 1].outputs:  # what works the answer out
        start -= 1
    before, answer, after = cells[top:start], cells[start:end], cells[end:]
    if _opens(before[-1]) and "\n" not in before[-1].source.strip():  # a bare heading, which would be left empty
        before.pop()
    return [*cells[:top], *answer, *before, *after]


def _shows(cell: NotebookNode, part: str) -> bool:
    return any(output.get("metadata", {}).get(PART) == part for output in cell.get("outputs", []))


def _opens(cell: NotebookNode) -> bool:
    """Whether the cell starts a section."""
    is_prose = cell.cell_type == "markdown" or cell.source.startswith("%%say")
    return is_prose and bool(SECTION.match(cell.source))


def _sections(cells: list[NotebookNode]) -> list[list[NotebookNode]]:
    sections: list[list[NotebookNode]] = [[]]
    for cell in cells:
        if _opens(cell):
            sections.append([])
        sections[-1].append(cell)
    return sections


def _end_the_last_section(page: BeautifulSoup) -> None:
    """Its code belongs above the sources and the command, which the last cell shows."""
    closing = page.select_one("h2.cb-closing")
    if closing and (code := closing.find_next(class_="cb-working")):
        closing.insert_before(code)


def _is_listed(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and not is_parameters(cell) and not cell.source.startswith("%%say")


def _as_shown(cell: NotebookNode) -> NotebookNode:
    if cell.cell_type == "markdown":
        return v4.new_markdown_cell(_with_pasted_images(cell))
    if cell.cell_type == "raw":  # the lab shows it as plain text
        return v4.new_raw_cell(f"<pre>{escape(cell.source)}</pre>")
    return cell


def _with_pasted_images(cell: NotebookNode) -> str:
    source, attachments = cell.source, cell.get("attachments", {})
    for name in sorted(attachments, key=len, reverse=True):  # one name may begin another
        for kind, content in attachments[name].items():
            for spelling in (name, quote(name)):
                source = source.replace(f"attachment:{spelling}", f"data:{kind};base64,{''.join(content.split())}")
    return source
