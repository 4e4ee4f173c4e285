"""Paragraphs and formulas, and the small words that computed prose needs."""

import re
from collections.abc import Iterable
from typing import Any

from IPython.display import Markdown, Math, display

from clusterbook.display.stale import refuse_if_stale
from clusterbook.scenario import fmt

MARKS = re.compile(r"[\\`*_{}\[\]<>#!|~$&]|^[-+=](?![\d.])|(?<=\d)[.)](?= )")  # the last two would start a list
ACRONYM = re.compile(r"\b(gpu|mfu|mtbi|pue)(?=s?\b)")


class Verbatim(str):
    """Markdown that is ready to show, so that `%%say` does not escape it again."""


def say(markdown: str) -> None:
    """Show a paragraph. Pass any text of the user's through `literal` first."""
    refuse_if_stale()
    display(Markdown(markdown))


def literal(text: object) -> str:
    """Text in which nothing is taken for Markdown, HTML or mathematics."""
    return Verbatim(MARKS.sub(lambda mark: f"&#{ord(mark[0])};", " ".join(str(text).split())))


def code(text: object) -> str:
    """Text as a span of code, whatever backticks it holds."""
    words = " ".join(str(text).split())
    fence = "`" * (1 + max(map(len, re.findall("`+", words)), default=0))
    return Verbatim(f"{fence} {words} {fence}" if "`" in words else f"`{words}`")


def join(items: Iterable[object], word: str = "and") -> str:
    """A list in prose: a, b and c."""
    *others, last = [str(item) for item in items] or ["none"]
    return f"{', '.join(others)} {word} {last}" if others else last


def capital(text: object) -> str:
    """The text with a capital first, and the rest as it is."""
    return str(text)[:1].upper() + str(text)[1:]


def in_words(name: object) -> str:
    """The name of a result as a label: gpu_time is GPU time."""
    return capital(ACRONYM.sub(lambda word: word[0].upper(), str(name).replace("_", " ")))


def plural(number: Any, noun: str, nouns: str = "") -> str:
    """A count with its noun: 1 domain, 11 domains. `nouns` is the plural, if that is not the noun and an s."""
    shown = fmt(float(number), "count")
    return f"{shown} {noun}" if shown == "1" else f"{shown} {nouns or noun + 's'}"


def equation(name: Any, expression: Any) -> None:
    """Show `name = expression`. The name is LaTeX or a sympy expression."""
    from sympy import Add, latex, sympify

    def in_reading_order(total: Any) -> Any:
        """Simple terms first, and those that are taken away last: 1 - x, and not -x + 1."""
        terms = sorted(total.args, key=lambda term: (term.could_extract_minus_sign(), term.count_ops()))
        return Add(*terms, evaluate=False)

    written = latex(sympify(expression).replace(lambda part: part.is_Add, in_reading_order), order="none")
    display(Math(f"{name if isinstance(name, str) else latex(name)} = {written}"))
