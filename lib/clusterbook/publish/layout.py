"""What every page gets, so that it reads on a phone and on paper: heading ids, contents, and tables that fit."""

import re
from collections import Counter
from collections.abc import Container
from copy import copy
from pathlib import PurePosixPath

from bs4 import BeautifulSoup, Tag

from clusterbook.pages import TEMPLATES, part

HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]
PHONE_LETTERS, PAPER_LETTERS = 42, 86  # of a table's text that fit across
SENTENCE_LETTERS = 24  # past which a value has a line to itself on a phone
LABEL_LETTERS = 12  # past which a word of a label takes two columns there
CELL_PADDING = 2  # in letters
FILE_NAME_WORDS = 16
WIDEST_SPAN = 1000  # as in browsers
OUTCOME = re.compile(r"(met|missed)", re.IGNORECASE)
NUMBER = re.compile(r"[-+]?[\d,]*\.?\d+(e[-+]?\d+)?%?|NaN")


def lay_out(page: BeautifulSoup) -> None:
    _name_headings(page)
    _name_saved_files(page)
    for table in page.find_all("table"):
        _restyle(page, table)
        _stack_if_wide(table)
        _mark_outcomes(page, table)
    for fold in page.select("details:not(.code, .code details)"):
        _make_printable(page, fold)


def whole_page(title: str, page: BeautifulSoup) -> str:
    """The page with its contents. A link with no address stops being one, until `site.link_pages` finds it a page."""
    if sections := page.find_all("h2"):
        sections[0].insert_before(fragment("contents", [(each["id"], each.get_text()) for each in sections]))
    for link in page.select("a:not([href])"):
        link.name = "data" if link.has_attr("data-page") else "span"
    return TEMPLATES.get_template("page.html.j2").render(title=title, body=str(page))


def fragment(macro: str, *arguments: object) -> BeautifulSoup:
    """One macro of parts.html.j2, ready to go into a page."""
    return BeautifulSoup(part(macro, *arguments), "html.parser")


def slug(words: str) -> str:
    return re.sub(r"[\W_]+", "-", words.lower().replace("'", "")).strip("-") or "section"


def _name_headings(page: BeautifulSoup) -> None:
    taken = {str(element["id"]) for element in page.select("[id]")}
    for heading in page.find_all(HEADINGS):
        if not heading.get("id"):
            heading["id"] = _unused(slug(heading.get_text()), taken)
            taken.add(str(heading["id"]))


def _name_saved_files(page: BeautifulSoup) -> None:
    """A figure's files are named after its axes. Where two figures have the same axes, they take its title."""
    links = page.select("figure a[download]")
    uses = Counter(link["download"] for link in links)
    for link in links:
        if uses[link["download"]] > 1 and (caption := link.find_previous("figcaption")):
            words = slug(caption.get_text()).split("-")[:FILE_NAME_WORDS]
            link["download"] = "-".join(words) + PurePosixPath(str(link["download"])).suffix


def _unused(name: str, taken: Container[str]) -> str:
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name}-{number}"
    return candidate


def _restyle(page: BeautifulSoup, table: Tag) -> None:
    """A table from Markdown or pandas looks like ours."""
    if "cb-table" in table.get_attribute_list("class"):
        return
    table.attrs = {}
    _add_class(table, "cb-table")
    table.wrap(page.new_tag("div", attrs={"class": "cb-scroll"}))
    _repeat_merged_cells(table)
    headings, rows = _grid(table)
    for column, heading in enumerate(headings):
        cells = [row[column] for row in rows]
        if all(cell.name == "td" and NUMBER.fullmatch(cell.get_text().strip()) for cell in cells):
            for cell in (heading, *cells):
                _add_class(cell, "cb-number")


def _repeat_merged_cells(table: Tag) -> None:
    """pandas merges equal labels, and puts the index's names in a row of their own. Each column gets one heading."""
    for cell in table.select("thead [colspan]"):
        for _ in range(_take_span(cell, "colspan") - 1):
            cell.insert_after(copy(cell))
    rows = table.select("tr:not(thead tr)")
    for number, row in enumerate(rows):
        for column, cell in enumerate(_cells(row)):
            for below in rows[number + 1 : number + _take_span(cell, "rowspan")]:
                following = _cells(below)[column:]
                below.insert(below.index(following[0]) if following else len(below), copy(cell))
    header = table.select("thead tr")
    if len({len(_cells(row)) for row in header}) == 1:
        for row in header[1:]:
            for heading, lower in zip(_cells(header[0]), _cells(row), strict=True):
                heading.string = f"{heading.get_text()} {lower.get_text()}".strip()
            row.decompose()


def _take_span(cell: Tag, name: str) -> int:
    span = str(cell.attrs.pop(name, ""))
    return min(int(span), WIDEST_SPAN) if span.isdecimal() else 1


def _cells(row: Tag) -> list[Tag]:
    return list(row.find_all(["th", "td"], recursive=False))


def _grid(table: Tag) -> tuple[list[Tag], list[list[Tag]]]:
    """The headings and rows of a table in which every cell has one heading; otherwise nothing."""
    header = [_cells(row) for row in table.select("thead tr")]
    rows = [_cells(row) for row in table.select("tr:not(thead tr)")]
    if header and rows and all(len(row) == len(header[0]) for row in (*header, *rows)):
        return header[0], rows
    return [], []


def _stack_if_wide(table: Tag) -> None:
    """Where a table would be cut off, the style sheet shows each row as a block of labelled values."""
    headings, rows = _grid(table)
    letters = sum(max(map(_least_letters, column)) + CELL_PADDING for column in zip(headings, *rows, strict=True))
    if letters <= PHONE_LETTERS or "cb-inputs" in table.get_attribute_list("class"):
        return
    _add_class(table, "cb-wide cb-wider" if letters > PAPER_LETTERS else "cb-wide")
    if len(headings) - 1 in (3, 5, 6, 9):  # values that four to a line would leave ragged
        _add_class(table, "cb-threes")
    for row in rows:
        for heading, cell in zip(headings[1:], row[1:], strict=True):
            cell["data-label"] = heading.get_text(" ", strip=True)
            if len(cell.get_text()) > SENTENCE_LETTERS or len(cell["data-label"]) > 2 * SENTENCE_LETTERS:
                _add_class(cell, "cb-long")
            elif max(map(len, f"{cell['data-label']} {cell.get_text(' ')}".split()), default=0) > LABEL_LETTERS:
                _add_class(cell, "cb-double")


def _least_letters(cell: Tag) -> int:
    """How narrow a cell can get. A number stays on one line with its unit, and a sentence needs some room."""
    lines = list(cell.stripped_strings)
    if cell.name == "td" and "cb-number" in cell.get_attribute_list("class"):
        return max(map(len, lines), default=0)
    text = " ".join(lines)
    longest_word = max(map(len, text.split()), default=0)
    return max(longest_word + 1, min(len(text) // 3, 16))


def _mark_outcomes(page: BeautifulSoup, table: Tag) -> None:
    for cell in table.find_all("td"):
        if OUTCOME.fullmatch(word := cell.get_text().strip()):
            cell.clear()
            cell.append(page.new_tag("span", attrs={"class": f"cb-verdict cb-{word.lower()}"}, string=word))


def _make_printable(page: BeautifulSoup, fold: Tag) -> None:
    """Most browsers never print the inside of a closed fold. So that goes after it, and is hidden on screens only."""
    inside = page.new_tag("div", attrs={"class": "cb-folded"})
    inside.extend([child for child in fold.contents if child.name != "summary"])  # type: ignore[attr-defined]
    _add_class(fold, "cb-fold")
    fold.insert_after(inside)


def _add_class(element: Tag, names: str) -> None:
    element["class"] = list(dict.fromkeys([*element.get_attribute_list("class"), *names.split()]))  # type: ignore[assignment]
