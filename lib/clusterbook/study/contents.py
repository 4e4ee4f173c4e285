"""What there is to ask: the questions, their results and the scenario keys, as tables that can be searched."""

import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from clusterbook.errors import InputError, suggest
from clusterbook.questions import NAMES, as_scenario, find_question
from clusterbook.scenario import Scenario, schema
from clusterbook.scenario.layers import CHANGES, named_files
from clusterbook.scenario.loading import heading
from clusterbook.scenario.schema import SECTIONS
from clusterbook.workbook import DEFAULT

CHANGE = "change, for --with"
MAIN_KEYS = (  # what a newcomer states first: the machine, the job, its faults, and the site
    "hardware.platform",
    "model.name",
    "job.gpus",
    "job.tokens",
    "job.precision",
    "failures.mtbi",
    "failures.repair",
    "recovery.restart",
    "checkpoint.pause",
    "spares.reserve",
    "power.ceiling",
    "cost.gpu",
)


class Listing(pd.DataFrame):
    """A DataFrame of text that is shown whole: no row is left out, and no sentence is cut."""

    @property
    def _constructor(self) -> type["Listing"]:
        return Listing

    def __repr__(self) -> str:
        return self.to_string()

    def _repr_html_(self) -> str:
        with pd.option_context("display.max_colwidth", None):
            html = self.to_html(border=0)
        return re.sub(r"<(td|th)>", r'<\1 style="text-align: left">', html)


def list_questions() -> pd.DataFrame:
    """Every question that `ask` takes, with what it answers."""
    rows = [(name, find_question(name).summary) for name in NAMES]
    return _listing(rows, "question", "answers")


def list_results(question: str) -> pd.DataFrame:
    """The results of a question, with their SI units and meanings."""
    rows = [(name, result.unit, result.meaning) for name, result in find_question(question).results.items()]
    return _listing(rows, "result", "unit", "meaning")


def list_keys(topic: str | None = None, scenario: Scenario | str | Path = DEFAULT) -> pd.DataFrame:
    """Scenario keys with their values in `scenario`: all, those of a section, or those that a question reads there.

    The topic "main" gives the dozen to state first.
    """
    scenario = as_scenario(scenario)
    keys = [schema()[name] for name in _keys_of(topic, scenario)]
    rows = [(key.name, key.label, scenario.text(key.name), key.takes(), key.help) for key in keys]
    return _listing(rows, "key", "label", "value", "takes", "meaning")


def search(words: str) -> pd.DataFrame:
    """The changes, questions, results and keys whose name or description holds all these words. Names come first."""
    rows = [(name, CHANGE, heading(path).replace("\n", " ")) for name, path in named_files(CHANGES).items()]
    for name in NAMES:
        question = find_question(name)
        rows.append((name, "question", question.summary))
        rows += [(result, f"result of {name}", about.meaning) for result, about in question.results.items()]
    rows += [(key.name, "key", f"{key.label}: {key.help}") for key in schema().values()]

    def has_all(text: str) -> bool:
        return all(word in text.lower() for word in re.split(r"[\s_-]+", str(words).lower()))

    found = [(name, kind, meaning) for name, kind, meaning in rows if has_all(f"{name} {meaning}")]
    return _listing(sorted(found, key=lambda row: not has_all(row[0])), "name", "kind", "meaning")


def _keys_of(topic: str | None, scenario: Scenario) -> list[str]:
    if topic is None:
        return list(schema())
    if topic == "main":
        return list(MAIN_KEYS)
    topic = str(topic).replace("-", "_")
    if topic not in (*NAMES, *SECTIONS):
        fix = suggest(topic, sorted({*NAMES, *SECTIONS}))
        raise InputError(f"{topic[:60]!r} is not a question or a section. {fix}")
    read = find_question(topic).inputs(scenario) if topic in NAMES else []
    return [name for name in schema() if name in read or name.startswith(f"{topic}.")]


def _listing(rows: Iterable[tuple[str, ...]], index: str, *columns: str) -> pd.DataFrame:
    return Listing(rows, columns=[index, *columns]).set_index(index)
