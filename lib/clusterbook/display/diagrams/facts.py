"""The numbers that a diagram draws, and their wording."""

from typing import Any

from clusterbook.display.text import plural
from clusterbook.questions import find_question
from clusterbook.scenario import Scenario, fmt, schema


class Facts:
    """One question's results: `facts["step"]` is the SI number, and `facts.text("step")` is how people write it."""

    def __init__(self, question: str, s: Scenario) -> None:
        self._question = find_question(question)
        self._answer = self._question.answer(s)

    def __getitem__(self, name: str) -> float:
        return float(self._answer[name])

    def text(self, name: str) -> str:
        return amount(self._answer[name], self._question.results[name].unit)


def amount(value: Any, unit: str) -> str:
    """A value that stays on one line with its unit. A share too small to matter is not spelled out."""
    if unit == "fraction" and 0 < value < 1e-4:
        return "under 0.01%"
    return fmt(value, unit).replace(" ", "\N{NO-BREAK SPACE}")


def stated(s: Scenario, key: str) -> str:
    return amount(s[key], schema()[key].unit)


def counted(count: float, one: str, several: str = "") -> str:
    """1 tray, 18 trays."""
    return plural(round(count), one, several).replace(" ", "\N{NO-BREAK SPACE}", 1)
