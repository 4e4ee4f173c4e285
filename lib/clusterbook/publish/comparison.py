"""The page that compares one report over several cases: what differs, which case is better, and by how much."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from bs4 import BeautifulSoup

from clusterbook.display.diagrams.panel import PLAIN, WORK, Diagram, bar_chart
from clusterbook.display.text import capital, join, plural
from clusterbook.files import csv_text
from clusterbook.pages import TEMPLATES
from clusterbook.publish.layout import lay_out, whole_page
from clusterbook.publish.orders import Order
from clusterbook.publish.ranking import (
    Measure,
    deciding_measures,
    decision,
    order_of_merit,
    other_measures,
    results_among,
    side_by_side,
    with_its_run,
)
from clusterbook.publish.site import Link, link_pages
from clusterbook.scenario import Scenario, schema

Record = dict[str, Any]
PLANNED = "planned_"  # begins the name of a result that is a plan's, and not the scenario's own
MOST_DIFFERENCES = 3  # that the opening sentence names
MOST_VALUES = 4  # of one input in that sentence
LONGEST_NAME = 28  # letters of a case's name in the figure


@dataclass(frozen=True)
class Compared:
    """A case whose report was built."""

    name: str
    page: str
    record: Record
    scenario: Scenario
    columns: Mapping[str, Any]


class Row(NamedTuple):
    """One quantity over all the cases."""

    label: str
    cells: list[str]
    key: str = ""  # as a scenario file or a script spells it
    unread: bool = False  # an input that the report did not read

    @property
    def differs(self) -> bool:
        return len(set(self.cells)) > 1


def write_comparison(folder: Path, outcomes: Sequence[tuple[Order, Record | Exception]]) -> None:
    """index.html over one report's cases, and a link back to it in each of them."""
    cases = _cases(outcomes)
    names = [case.name for case in cases]
    measures = deciding_measures([with_its_run(case.record, case.scenario) for case in cases])
    drawn = results_among(measures) or other_measures([case.record for case in cases])
    results = _results(cases)
    planned = [row for row in results if row.key.startswith(PLANNED)]
    inputs = _inputs(cases)
    title = outcomes[0][0].notebook.title
    body = TEMPLATES.get_template("comparison.html.j2").render(
        title=title,
        cases=cases,
        failures=[(order.case.name, error) for order, error in outcomes if isinstance(error, Exception)],
        difference=_difference(cases, inputs),
        decision=decision(names, measures),
        figure=_figure(names, drawn) if drawn else None,
        ranking=order_of_merit(len(cases), measures),
        deciding=_deciding_rows(drawn, planned),
        warnings=_warnings(cases),
        inputs=inputs,
        results=[row for row in results if row not in planned],
        planned=planned,
        verdicts=_verdicts(cases),
        other_columns=_other_columns(cases),
    )
    page = BeautifulSoup(body, "html.parser")
    lay_out(page)
    pages = {case.page: (folder / case.page).read_text(encoding="utf-8") for case in cases}
    onward = {case.page: [Link("index.html", "The comparison")] for case in cases}
    for case, following in pairwise(cases):
        onward[case.page].append(Link(following.page, f"Next: {following.name}"))
    link_pages(folder, pages | {"index.html": whole_page(title, page)}, onward)


def _cases(outcomes: Sequence[tuple[Order, Record | Exception]]) -> list[Compared]:
    """Cases of one name are told apart as their folders are."""
    names = [order.case.name for order, _ in outcomes]
    cases = []
    for order, record in outcomes:
        if isinstance(record, dict) and isinstance(order.case.scenario, Scenario):
            name = order.case.name if names.count(order.case.name) == 1 else order.folder.name
            page = f"{order.folder.name}/{order.notebook.name}.html"
            cases.append(Compared(name, page, record, order.case.scenario, order.case.columns))
    return cases


def _results(cases: Sequence[Compared]) -> list[Row]:
    """The results of the scenarios as they are, and those of the plans made for them."""
    rows = []
    for name in dict.fromkeys(name for case in cases for name in case.record["results"]):
        record = next(case.record for case in cases if name in case.record["results"])
        cells = side_by_side([case.record["results"].get(name) for case in cases], record["units"][name])
        rows.append(Row(record["labels"].get(name, name).replace("_", " "), cells, name))
    return rows


def _inputs(cases: Sequence[Compared]) -> list[Row]:
    """Every input that the report read, and any other in which the cases differ. The latter come last."""
    read = {key for case in cases for key in case.record["inputs"]}
    rows = []
    for key, spec in schema().items():
        texts = [case.scenario.text(key).strip("[]") or "none" for case in cases]
        if len({repr(case.scenario.plain(key)) for case in cases}) == 1:  # 1 h and 60 min do not differ
            texts = texts[:1] * len(cases)
        row = Row(spec.label, texts, key, unread=key not in read)
        if row.differs or key in read:
            rows.append(row)
    stated = {key for case in cases for key in case.scenario.stated}
    return sorted(rows, key=lambda row: (row.unread, row.key not in stated))


def _difference(cases: Sequence[Compared], inputs: Sequence[Row]) -> str:
    """What differs, in a sentence."""
    differing = [row for row in inputs if row.differs]
    if not differing:
        return f"The {len(cases)} cases have the same inputs."
    named = [f"{row.label} ({_values_taken(cases, row)})" for row in differing[:MOST_DIFFERENCES]]
    if len(differing) > len(named):
        named.append(plural(len(differing) - len(named), "other input"))
    return f"The {len(cases)} cases differ in {join(named)}."


def _values_taken(cases: Sequence[Compared], row: Row) -> str:
    texts = {text: case.scenario.plain(row.key) for text, case in zip(row.cells, cases, strict=True)}
    if len(texts) <= MOST_VALUES:
        return (" against " if len(texts) == 2 else "; ").join(texts)
    if all(isinstance(value, int | float) for value in texts.values()):
        return f"from {min(texts, key=texts.__getitem__)} to {max(texts, key=texts.__getitem__)}"
    return f"{len(texts)} values"


def _warnings(cases: Sequence[Compared]) -> dict[str, list[Compared]]:
    """Each warning of the reports, with the cases that have it."""
    warned = defaultdict(list)
    for case in cases:
        for warning in case.record["warnings"]:
            warned[warning].append(case)
    return warned


def _deciding_rows(measures: Sequence[Measure], planned: Sequence[Row]) -> list[Row]:
    """The measures, each with the plan's figure beside it if the report makes a plan."""
    plans = {row.key.removeprefix(PLANNED): row for row in planned}
    rows = []
    for measure in measures:
        if measure.name in plans:
            rows.append(Row(f"{measure.label}, as you run it", measure.texts))
            rows.append(Row(f"{measure.label}, as planned", plans[measure.name].cells))
        else:
            rows.append(Row(measure.label, measure.texts))
    return rows


def _verdicts(cases: Sequence[Compared]) -> list[Row]:
    rows = []
    for claims in zip(*(case.record["claims"] for case in cases), strict=False):
        cells = [", ".join(filter(None, [claim["verdict"], claim["computed_text"]])) for claim in claims]
        rows.append(Row(claims[0]["text"], cells))
    return rows


def _other_columns(cases: Sequence[Compared]) -> list[Row]:
    """What a table of cases has beside its names and its scenario keys."""
    names = dict.fromkeys(name for case in cases for name in case.columns if name != "case" and name not in schema())
    cells = {name: [case.columns.get(name) for case in cases] for name in names}
    return [Row(name, ["" if cell is None else str(cell) for cell in row]) for name, row in cells.items()]


def _figure(names: Sequence[str], measures: Sequence[Measure]) -> tuple[Diagram, str]:
    """A panel of bars for each measure, and their CSV."""
    panels, ranked = [], bool(measures[0].direction)
    order = order_of_merit(len(names), measures if ranked else [])
    for measure in measures:
        rows = []
        for place in order:
            tone = WORK if ranked and place in measure.best else PLAIN
            rows.append((tone, f"{_shortened(names[place])}: {measure.texts[place]}", measure.values[place] or 0))
        heading = capital(measure.label)
        panels.append(bar_chart(f"{heading}: {measure.direction} is better" if ranked else heading, rows))
    drawn = Diagram("The cases side by side" + (", with the best by each measure in blue" if ranked else ""), panels)
    table = pd.DataFrame({"case": names} | {f"{each.label} ({each.unit})": each.values for each in measures})
    return drawn, csv_text(table)


def _shortened(name: str) -> str:
    """Cut in the middle, since the names of cases tend to differ at an end."""
    name = "".join(letter if letter.isprintable() else " " for letter in name)
    half = LONGEST_NAME // 2
    return name if len(name) <= LONGEST_NAME else f"{name[:half]}…{name[-half:]}"
