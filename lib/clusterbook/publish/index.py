"""The index of a site: the system, the claims and their verdicts, and the way to each report and to the manual."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from html import unescape
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from markupsafe import Markup

from clusterbook import workbook
from clusterbook.display.diagrams import draw
from clusterbook.display.diagrams.claims import claim_figure
from clusterbook.errors import InputError
from clusterbook.files import json_text, write_whole
from clusterbook.pages import TEMPLATES, part
from clusterbook.publish import manual
from clusterbook.publish.layout import lay_out, whole_page
from clusterbook.publish.markdown import prose
from clusterbook.publish.orders import Order
from clusterbook.publish.references import link_files, link_reports
from clusterbook.publish.sanitise import embed_images
from clusterbook.publish.site import Link, link_pages
from clusterbook.questions import FORMAT
from clusterbook.scenario import Scenario, load, schema
from clusterbook.scenario.formulas import all_formulas
from clusterbook.scenario.settings import settings
from clusterbook.study.ledger import GENERAL_PAGE, ledger, sources

Record = dict[str, Any]
Outcome = tuple[Order, Record | Exception]
HOME = Link("index.html", "All claims and reports")
WORKING = re.compile(r'<a data-claim="([^"]*)" href="(#[^"]*)">')
# For a record that an earlier release wrote.
LATER_FIELDS: Record = {"evidence": "none", "suffix": "", "given": [], "details": [], "doubts": []} | dict.fromkeys(
    ["question", "result", "measure", "shown", "interval_text", "condition", "reproduced", "settled_by"]
)


def write_index(folder: Path, scenario: str, outcomes: Sequence[Outcome]) -> None:
    """index.html, claims.json and the manual, and the links between all the pages.

    A report that failed keeps its place if an earlier build of it is there.
    """
    failures = [order.notebook.name for order, outcome in outcomes if isinstance(outcome, Exception)]
    records = {order.notebook.name: outcome for order, outcome in outcomes}
    records |= {name: _earlier(folder / f"{name}.json", scenario) for name in failures}
    reports = {name: record for name, record in records.items() if isinstance(record, dict) and record}
    titles = {order.notebook.name: order.notebook.title for order, _ in outcomes if order.notebook.name in reports}
    claims = _each_claim_once(reports.values())
    write_whole(folder / "claims.json", json_text({"format": FORMAT, "scenario": scenario, "claims": claims}))

    pages = {f"{name}.html": (folder / f"{name}.html").read_text(encoding="utf-8") for name in reports}
    shown = [LATER_FIELDS | claim | {"working": _working(claim, pages)} for claim in claims]
    pages |= _manual()
    onward = {path: [HOME] for path in pages}
    names = list(titles)
    for name, following in zip(names, names[1:] + names[:1], strict=True):
        if following != name:
            onward[f"{name}.html"].append(Link(f"{following}.html", f"Next: {titles[following]}"))
    pages[HOME.page] = _index(scenario, outcomes[0][0].case.scenario, shown, titles, failures)
    link_pages(folder, pages, onward)


def _each_claim_once(records: Iterable[Record]) -> list[Record]:
    """A copy of a report keeps its verdicts, but the index lists each claim of the ledger with the first of them."""
    known = ledger()
    claims: dict[str, Record] = {}
    for record in records:
        for claim in record["claims"]:
            if claim["id"] in known:
                claims.setdefault(claim["id"], claim)
    return list(claims.values())


def _earlier(path: Path, scenario: str) -> Record:
    with suppress(OSError, ValueError, KeyError):
        record = json.loads(path.read_bytes())
        return record if record["scenario"] == scenario and path.with_suffix(".html").is_file() else {}
    return {}


def _working(claim: Record, pages: Mapping[str, str]) -> str:
    """The section that a claim's card links to, or the card itself if the notebook tags none."""
    path = f"{claim['report']}.html"
    sections = {unescape(name): unescape(anchor) for name, anchor in WORKING.findall(pages.get(path, ""))}
    return path + sections.get(claim["id"], f"#{claim['id']}")


def _index(
    name: str, scenario: Scenario | InputError, claims: list[Record], titles: Mapping[str, str], failures: list[str]
) -> str:
    site = settings()
    claimants = dict.fromkeys(claim["by"] for claim in claims)
    system, figures = None, {}
    if isinstance(scenario, Scenario):
        with suppress(InputError):  # a report that needs the refused values has failed, and the page says so
            figures = {c["id"]: Markup(claim_figure(c, scenario).svg()) for c in claims if _has_figure(c)}
            if titles.keys() != {GENERAL_PAGE}:  # the picture is a map of the subject reports
                drawn = draw("system", scenario)
                system = drawn.title, [Markup(panel.svg(titles)) for panel in drawn.panels]
    body = TEMPLATES.get_template("index.html.j2").render(
        title=site.title,
        introduction=Markup(prose(site.introduction)),
        more=Markup(prose(site.more)),
        scenario="" if name == load().name else name,
        system=system,
        claims=claims,
        small_figures=figures,
        titles=titles,
        failures=failures,
        by_claimant={by: [claim for claim in claims if claim["by"] == by] for by in claimants},
        unpublished=_unpublished(claims),
        sources={key: source for key, source in sources().items() if any(key == c["source"] for c in claims)},
    )
    page = BeautifulSoup(body, "html.parser")
    lay_out(page)
    embed_images(page, workbook.home() / "params")
    link_files(page)
    return whole_page(site.title, page)


def _has_figure(claim: Record) -> bool:
    return bool(claim["headline"] and claim["question"] and claim["shown"] is not None)


def _unpublished(claims: Sequence[Record]) -> dict[str, list[Record]]:
    """The figures that verdicts hang on, those with the most claims first."""
    waiting = defaultdict(list)
    for claim in claims:
        if figure := claim["needs"] or (claim["matters_most"] and f"the {schema()[claim['matters_most']].label}"):
            waiting[figure].append(claim)
    return dict(sorted(waiting.items(), key=lambda item: -len(item[1])))


def _manual() -> dict[str, str]:
    html = {f"{manual.FOLDER}/{name}.html": prose(markdown) for name, markdown in manual.pages().items()}
    html[manual.CODE] = part("code", manual.by_module(all_formulas()))
    pages = {}
    for path, body in html.items():
        page = BeautifulSoup(body, "html.parser")
        lay_out(page)
        link_reports(page)
        pages[path] = whole_page(page.h1.get_text() if page.h1 else path, page)
    return pages
