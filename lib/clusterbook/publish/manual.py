"""The manual that is published with a site: the pages on the models, and the code of every formula."""

import inspect
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from clusterbook import workbook
from clusterbook.questions import find_question
from clusterbook.scenario.formulas import all_formulas
from clusterbook.study.explanation import summary_of

FOLDER = "manual"  # of a site
CODE = f"{FOLDER}/code.html"


class Function(NamedTuple):
    name: str
    summary: str
    source: str


class Model(NamedTuple):
    question: str
    summary: str
    page: str  # the name of a file in docs/models, or nothing


@cache
def pages() -> dict[str, str]:
    """The Markdown of each page on the models, by name."""
    paths = sorted((workbook.SHIPPED / "docs/models").glob("*.md"))
    return {path.stem: path.read_text(encoding="utf-8") for path in paths}


def model_of(name: str) -> Model:
    """The question, with the page that has its name or else the one that names it soonest."""
    question = find_question(name)
    naming = re.compile(f"`(clusterbook calc )?{question.name}[` ]|# {question.name.capitalize()}\n")
    places = {page: place.start() for page, text in pages().items() if (place := naming.search(text))}
    page = question.name if question.name in pages() else min(places, key=places.__getitem__, default="")
    return Model(question.name, question.summary, page)


def by_module(formulas: Iterable[str]) -> dict[str, list[Function]]:
    """The library's code for these formulas, in the order of its files."""
    known = all_formulas()
    functions = [inspect.unwrap(known[name]) for name in formulas]
    modules = defaultdict(list)
    for each in sorted(functions, key=lambda each: (each.__module__, each.__code__.co_firstlineno)):
        modules[each.__module__].append(Function(each.__name__, summary_of(each), inspect.getsource(each)))
    return modules
