"""A notebook's sympy expressions, standing in for the library's formulas."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from clusterbook.display.report import Report
from clusterbook.display.text import code, equation, join, literal, say
from clusterbook.errors import InputError
from clusterbook.models.quantities import Count, Fraction
from clusterbook.questions import ask
from clusterbook.scenario import fmt
from clusterbook.scenario.formulas import find_formula

TRIALS = 1024  # random sets of arguments on which an expression is compared with our formula
ROUNDING = {"ceil": lambda x: np.ceil(np.round(x, 8))}  # or floating point would make 7% of 100 into 8


class Formulas:
    """The formulas that a notebook's cells state. Its report uses them for every answer, figure and verdict."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._symbols: dict[str, Any] = {}  # by the name of the argument that each stands for

    def symbols(self, **letters: str) -> Any:
        """A symbol for each argument named, as in `t, D = symbols(setup="t", dataset="D")`."""
        from sympy import Symbol

        made = [Symbol(letter, nonnegative=True) for letter in letters.values()]
        self._symbols |= zip(letters, made, strict=True)
        return made if len(made) > 1 else made[0]

    def use(self, name: str, expression: Any, shown_as: Any = None) -> None:
        """Show the expression, and put it in place of the library's formula of that name."""
        ours = inspect.unwrap(find_formula(name))
        theirs = self._function(name, expression, list(inspect.signature(ours).parameters))
        self._report.with_formulas({name: theirs}, same_as_ours=[name] if _agree(theirs, ours) else [])
        equation(shown_as or rf"\text{{{name.replace('_', ' ')}}}", expression)

    def compare(self, question: str, result: str) -> None:
        """Say in one line how far the cells have moved this result from the library's."""
        scenario = self._report.scenario.quietly()
        if not scenario.changed_formulas:
            say("These formulas give the answers on this page, and they agree with the library's.")
            return
        here, there = (ask(question, each)[result] for each in (scenario, replace(scenario, replacements={})))
        ratio = f" ({float(here / there - 1):+.1%})" if there else ""
        say(
            f"**What-if:** you changed {join(map(code, scenario.changed_formulas))}. That gives **{fmt(here)}** where "
            f"the library gives {fmt(there)}{ratio}, for the {literal(here.long_name)}."
        )

    def _function(self, name: str, expression: Any, arguments: list[str]) -> Callable[..., Any]:
        from sympy import Dummy, lambdify, sympify

        symbols = [self._symbols.get(argument, Dummy()) for argument in arguments]
        if unknown := sympify(expression).free_symbols - set(symbols):
            given = [f"{self._symbols.get(argument, 'no symbol')} ({argument})" for argument in arguments]
            raise InputError(f"{name} is not given {join(sorted(map(str, unknown)))}. Write it with {join(given)}.")
        return lambdify(symbols, expression, [ROUNDING, "scipy", "numpy"])


def _agree(theirs: Callable[..., Any], ours: Callable[..., Any]) -> bool:
    """Whether they are one function. A term that is zero in this scenario may not be in a sample, so try widely."""
    rng = np.random.default_rng(0)
    arguments = [_trial_values(each.annotation, rng) for each in inspect.signature(ours).parameters.values()]
    with np.errstate(all="ignore"):
        return np.allclose(theirs(*arguments), ours(*arguments), rtol=1e-6, atol=0, equal_nan=True)


def _trial_values(quantity: Any, rng: np.random.Generator) -> np.ndarray:
    if quantity == Fraction:
        return rng.uniform(0, 1, TRIALS)
    if quantity == Count:
        return np.ceil(10 ** rng.uniform(0, 7, TRIALS))
    return 10 ** rng.normal(0, 6, TRIALS)
