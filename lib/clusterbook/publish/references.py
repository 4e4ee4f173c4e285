"""Leads a report's reader on: from a claim to its working, a number to its model, and a key to its source.

A link to another file is left as a placeholder, which `site.link_pages` fills in if that file is published too.
"""

import re
from collections.abc import Callable
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup, NavigableString, Tag

from clusterbook.publish import manual
from clusterbook.publish.layout import HEADINGS, fragment, slug
from clusterbook.questions import NAMES
from clusterbook.study.ledger import sources

SOURCE_KEY = re.compile(r"\[([\w.-]+)\]")
MENTION = re.compile(
    r"""(?<![\w-])(?!(?:the|this|that|a|any|each|every|its|own|and)\s)[a-z][\w-]*(?=
        \s+reports?\b                               # the fleet report
      | (?:,\s+[\w-]+)*\s+and\s+[\w-]+\s+reports\b  # the fleet, tiers and power reports
    )""",
    re.VERBOSE,
)
NOT_PROSE = ["a", "code", "pre", "summary", "svg", *HEADINGS]


def add_models(page: BeautifulSoup, questions: list[str], formulas: list[str]) -> None:
    """A section on the questions that the report asked and the formulas that they used. Each card links to it."""
    for link in page.select("a[data-question]"):
        name = str(link["data-question"]).replace("-", "_")
        link["href"] = f"#model-{name}"
        questions = [*questions, name]
    if models := [manual.model_of(name) for name in dict.fromkeys(questions) if name in NAMES]:
        _add_at_end(page, fragment("models", models, manual.by_module(formulas), manual.CODE))


def add_sources(page: BeautifulSoup) -> None:
    """Link each key such as [PROM] to its entry, and give one to any that the notebook names but did not cite."""
    known = sources()
    listed = {str(entry["id"]).removeprefix("source-") for entry in page.select(".cb-sources li[id]")}

    def link(key: re.Match[str]) -> dict[str, str] | None:
        return {"href": f"#source-{key[1]}"} if key[1] in listed or key[1] in known else None

    _link_matches(page, SOURCE_KEY, link)
    named = [str(each["href"]).removeprefix("#source-") for each in page.select("a[href^='#source-']")]
    missing = {key: known[key] for key in named if key in known and key not in listed}
    if missing and (entries := page.select_one(".cb-sources")):
        entries.extend(fragment("source_list", missing).select("li"))
    elif missing:
        _add_at_end(page, fragment("source_section", missing))


def link_claims(page: BeautifulSoup) -> None:
    """Link each card to the section whose first cell has the tag claim:ID."""
    sections: dict[str, Tag | None] = {}
    for marker in page.select("[data-works-out]"):
        following = marker.find_next_sibling(lambda tag: not tag.has_attr("data-works-out"))
        heading = following if following and following.name in HEADINGS else marker.find_previous(HEADINGS)
        sections.setdefault(str(marker["data-works-out"]), heading)
        marker.decompose()
    for link in page.select("a[data-claim]"):
        if heading := sections.get(str(link["data-claim"])):
            link["href"] = f"#{heading['id']}"
            if link.find_previous(heading.name) is not heading:  # a card within its own section needs no words
                link.string = "The working"
        else:
            link.decompose()


def link_reports(page: BeautifulSoup) -> None:
    """Turn each mention of a report, and each link to a local file, into a placeholder."""
    for name in page.find_all("code"):
        if MENTION.match(
            name.get_text() + "".join(each.get_text() for each in name.next_siblings)
        ) and not name.find_parent("a"):
            name.wrap(page.new_tag("a", attrs={"data-page": f"{name.get_text()}.html"}))
    _link_matches(page, MENTION, lambda name: {"data-page": f"{name[0]}.html"})
    link_files(page)


def link_files(page: BeautifulSoup) -> None:
    """Turn each link to a notebook, a page of the manual or a page into a placeholder. Mend or drop dead anchors."""
    anchors = {str(element["id"]) for element in page.select("[id]")}
    for link in page.select("a[href]:not([download])"):
        address = urlsplit(str(link["href"]))
        if address.scheme or address.netloc:
            continue
        path, anchor = PurePosixPath(unquote(address.path)), unquote(address.fragment)
        if address.path:
            folder = f"{manual.FOLDER}/" if path.suffix == ".md" else ""
            target = str(path) if path.suffix == ".html" else f"{folder}{path.stem}.html"
            link.attrs = {"data-page": target + (f"#{slug(anchor)}" if anchor else "")}
        elif anchor not in anchors:  # JupyterLab spells a heading's anchor in its own way
            link.attrs = {"href": f"#{slug(anchor)}"} if slug(anchor) in anchors else {}


def _link_matches(
    page: BeautifulSoup, pattern: re.Pattern[str], attributes: Callable[[re.Match[str]], dict[str, str] | None]
) -> None:
    """Wrap each match in the prose in a link, if `attributes` gives it any."""
    for text in page.find_all(string=pattern):
        if text.find_parent(NOT_PROSE) or text.find_parent(class_=["cb-sources", "code"]):
            continue
        pieces: list[Tag | NavigableString] = []
        done = 0
        for match in pattern.finditer(text):
            if found := attributes(match):
                link = page.new_tag("a", attrs=found)
                link.string = match[0]
                pieces += [NavigableString(text[done : match.start()]), link]
                done = match.end()
        text.replace_with(*pieces, NavigableString(text[done:]))


def _add_at_end(page: BeautifulSoup, section: BeautifulSoup) -> None:
    """Before the sources and the command that close a report."""
    if closing := page.select_one("h2.cb-closing:not(.cb-other-claims)"):
        closing.insert_before(section)
    else:
        page.append(section)
