"""Writes parameters.md and questions.md from the schema and the questions. Run it after changing either."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from clusterbook import load
from clusterbook.questions import NAMES, find_question
from clusterbook.scenario import Scenario, schema
from clusterbook.scenario.schema import SECTIONS
from clusterbook.study.contents import MAIN_KEYS

GENERATED = "<!-- Written by docs/reference.py. -->"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(cell.replace('|', '/') for cell in line)} |" for line in lines)


def keys(names: Iterable[str], defaults: Scenario) -> str:
    rows = []
    for name in names:
        key, default = schema()[name], f"{defaults.text(name) or 'none'} ({defaults.entry(name).origin})"
        rows.append((f"`{name}`", key.help, key.takes(), default))
    return table(["key", "meaning", "takes", "default"], rows)


def parameters() -> list[str]:
    defaults = load(None)
    parts = [
        "# Parameters",
        "Every [scenario](scenarios.md) key. The defaults describe an ordinary H100 cluster; "
        "`clusterbook show SCENARIO` gives any scenario's values with their ranges and reasons.",
    ]
    parts += ["## Start here", "State these first. The rest can keep their defaults.", keys(MAIN_KEYS, defaults)]
    for section in SECTIONS:
        parts += [f"## {section}", keys([name for name in schema() if name.startswith(f"{section}.")], defaults)]
    return parts


def questions() -> list[str]:
    parts = [
        "# Questions",
        "What `clusterbook calc` and `ask` answer. Results are bare numbers in the SI unit shown; `GPU-s` is "
        "GPU-seconds. `clusterbook list QUESTION` also shows the keys that a question reads.",
    ]
    for question in map(find_question, NAMES):
        rows = [(f"`{name}`", each.unit, each.meaning) for name, each in question.results.items()]
        parts += [f"## {question.name}", question.summary, table(["result", "unit", "meaning"], rows)]
    return parts


def pages() -> dict[str, str]:
    return {f"{write.__name__}.md": "\n\n".join([GENERATED, *write()]) + "\n" for write in (parameters, questions)}


if __name__ == "__main__":
    for name, text in pages().items():
        Path(__file__).with_name(name).write_text(text, encoding="utf-8")
