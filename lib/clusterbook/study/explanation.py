"""The tree of formulas behind an answer, down to its inputs."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr
from markupsafe import Markup

from clusterbook.cluster.results import Result
from clusterbook.questions import Asked, as_posed
from clusterbook.record import FORMULAS, Call, Record
from clusterbook.scenario import Scenario, fmt, schema
from clusterbook.scenario.caveats import say_caveats
from clusterbook.scenario.formulas import find_formula
from clusterbook.scenario.recording import recorded
from clusterbook.workbook import DEFAULT

MOST_LISTED = 4  # numbers of an array, or calls of one function by another
HEADING = Markup('<code>{name}</code> = <b>{value}</b> <span style="opacity: 0.75">{note}</span>')
EQUATION = Markup("<pre>{}</pre>")
ARGUMENT = Markup("<div><i>{}</i> = {}</div>")
LEAF = Markup("<div>{}</div>")
FOLD = Markup(
    "<details {state}><summary>{heading}</summary>"
    '<div style="margin: 0 0 0 0.3em; padding: 0 0 0 0.7em; border-left: 1px solid #bbb">{parts}</div></details>'
)


@dataclass
class Branch:
    """A formula, a step of the cluster or an input, as it is shown."""

    name: str
    value: str
    note: str = ""  # what it means, or where an input comes from
    equation: str = ""
    arguments: dict[str, str] = field(default_factory=dict)
    branches: list["Branch"] = field(default_factory=list)

    def lines(self) -> Iterator[str]:
        yield f"{self.name} = {self.value}" + (f"  # {self.note}" if self.note else "")
        for line in self.equation.splitlines():
            yield f"  | {line}"
        for name, value in self.arguments.items():
            yield f"  with {name} = {value}"
        for branch in self.branches:
            yield from (f"  {line}" for line in branch.lines())

    def html(self, is_open: bool = False) -> Markup:
        heading = HEADING.format(name=self.name, value=textwrap.shorten(self.value, 160), note=self.note)
        parts = [EQUATION.format(self.equation)] if self.equation else []
        parts += [ARGUMENT.format(name, value) for name, value in self.arguments.items()]
        parts += [branch.html() for branch in self.branches]
        if not parts:
            return LEAF.format(heading)
        return FOLD.format(state="open" if is_open else "", heading=heading, parts=Markup().join(parts))


@dataclass(frozen=True, repr=False)
class Explanation:
    """What went into one answer. It prints as a tree, which folds in Jupyter."""

    scenario: Scenario
    question: str
    results: dict[str, Result]
    call: Call
    record: Record

    @property
    def formulas(self) -> dict[str, Callable[..., Any]]:
        """Each formula by name, in the order of use, with the function that was used: ours, or yours."""
        in_tree = [call.function.__name__ for call in _all_calls(self.call) if call.is_formula]
        names = dict.fromkeys([*in_tree, *sorted(self.record.formulas)])  # a search keeps its calls out of the tree
        own = self.scenario.replacements
        return {name: own[name].function if name in own else FORMULAS[name] for name in names}

    @property
    def inputs(self) -> list[str]:
        """The keys that the answer read."""
        return [key for key in self.scenario if key in self.record.read]

    def uses(self, formula: str) -> list[Call]:
        """Each call of a formula, with its `arguments` by name and its `value`, in SI units."""
        name = find_formula(formula).__name__
        return [call for call in _all_calls(self.call) if call.is_formula and call.function.__name__ == name]

    def tree(self) -> Branch:
        results = {name: _written(self.call.value[name], each.unit) for name, each in self.results.items()}
        describer = _Describer(self)
        branches = describer.parts_of(self.call)
        branches += [describer.input(key) for key in self.inputs if key not in describer.shown]
        return Branch(self.question, f"the answer for {self.scenario.name}", arguments=results, branches=branches)

    def __repr__(self) -> str:
        return "\n".join(self.tree().lines())

    def _repr_html_(self) -> str:
        return self.tree().html(is_open=True)


def explain(question: Asked, scenario: Scenario | str | Path = DEFAULT) -> Explanation:
    """Every formula behind an answer, with its equation, arguments and value, down to the inputs and their origins."""
    asked, scenario = as_posed(question, scenario)
    root = Call(asked.answer)
    root.value, record = recorded(asked.answer, scenario, root)
    say_caveats(asked.name, record, scenario, stacklevel=2)
    if [call.function.__name__ for call in root.calls] == ["answer"]:  # a shipped question is itself one call
        root.calls, root.read = root.calls[0].calls, root.read | root.calls[0].read
    return Explanation(scenario, asked.name, asked.results, root, record)


class _Describer:
    """Turns calls into branches. What was shown once in full is afterwards only named."""

    def __init__(self, explanation: Explanation) -> None:
        self.scenario, self.formulas = explanation.scenario, explanation.formulas
        self.shown: set[str] = set()

    def parts_of(self, call: Call) -> list[Branch]:
        branches = []
        for function in dict.fromkeys(each.function for each in call.calls if each.value is not None):  # not the checks
            branches += self._repeated([each for each in call.calls if each.function is function])
        inputs = [self.input(key) for key, entry in call.read.items() if entry is self.scenario.entries[key]]
        return branches + inputs

    def _repeated(self, calls: list[Call]) -> list[Branch]:
        """The different calls of one function. Of a loop or a search, only the last is shown."""
        different = list({_identity(call): call for call in calls}.values())
        if len(different) <= MOST_LISTED:
            return [self._branch(call) for call in different]
        last = self._branch(calls[-1])
        last.note = f"The last of {len(calls):,} calls. {last.note}".strip()
        return [last]

    def _branch(self, call: Call) -> Branch:
        name, ours = call.function.__name__, inspect.unwrap(call.function)
        value = _written(call.value, _unit(ours.__annotations__.get("return")))
        if (identity := _identity(call)) in self.shown:
            return Branch(name, value, "As above.")
        self.shown.add(identity)
        used = self.formulas[name] if call.is_formula else ours
        note = "Your formula." if call.is_formula and name in self.scenario.replacements else summary_of(ours)
        return Branch(name, value, note, equation_of(used), _arguments(call), self.parts_of(call))

    def input(self, key: str) -> Branch:
        self.shown.add(key)
        entry = self.scenario.entry(key)
        span = f", {entry.range_text}" if entry.range else ""
        reason = entry.reason if entry.why or entry.source else schema()[key].label  # a place may name a folder
        return Branch(key, self.scenario.text(key) or "none", f"{entry.origin}{span}: {reason}")


def summary_of(function: Callable[..., Any]) -> str:
    """The first paragraph of a function's docstring."""
    return " ".join((inspect.getdoc(function) or "").partition("\n\n")[0].replace("`", "").split())


def equation_of(function: Callable[..., Any]) -> str:
    """The body of a function. The code is the equation, so the two cannot differ."""
    try:
        source = textwrap.dedent(inspect.getsource(function))
        definition = ast.parse(source).body[0]
    except (OSError, TypeError, SyntaxError):  # typed at a prompt, or a lambda in the midst of a statement
        return ""
    if not isinstance(definition, ast.FunctionDef):
        return source.strip()
    steps = [each for each in definition.body if not isinstance(each, ast.Expr)]  # not its docstring, nor its checks
    return "\n".join(textwrap.dedent(ast.get_source_segment(source, each, padded=True) or "") for each in steps)


def _all_calls(call: Call) -> Iterator[Call]:
    for each in call.calls:
        yield each
        yield from _all_calls(each)


def _identity(call: Call) -> str:
    return f"{call.function.__module__}.{call.function.__name__} {_arguments(call)} {_written(call.value, 'number')}"


def _arguments(call: Call) -> dict[str, str]:
    annotations = inspect.unwrap(call.function).__annotations__
    given = {name: value for name, value in call.arguments.items() if not isinstance(value, Scenario)}
    return {name: _written(value, _unit(annotations.get(name))) for name, value in given.items()}


def _unit(annotation: Any) -> str:
    """The unit that `models.quantities` gives a name such as Seconds."""
    return getattr(annotation, "__metadata__", ["number"])[0]


def _written(value: Any, unit: str) -> str:
    """A value in its unit. A record shows its fields, and a long array its span."""
    if isinstance(value, Scenario | xr.Dataset):
        return f"a {type(value).__name__.lower()}"
    if hasattr(value, "_fields"):
        units = {name: _unit(annotation) for name, annotation in type(value).__annotations__.items()}
        fields = {name: each for name, each in value._asdict().items() if not isinstance(each, Scenario)}
        return f"({', '.join(f'{name} {_written(each, units[name])}' for name, each in fields.items())})"
    if isinstance(value, dict):
        return f"({', '.join(f'{name} {_written(each, unit)}' for name, each in value.items())})"
    if isinstance(value, list | tuple):
        more = f" and {len(value) - MOST_LISTED:,} more" if len(value) > MOST_LISTED else ""
        return f"[{', '.join(_written(each, unit) for each in value[:MOST_LISTED])}{more}]"
    if callable(value):
        return "a function"
    array = np.asarray(value)
    if array.dtype.kind not in "iufbU" or not array.size:
        return "none" if value is None or not array.size else f"a {type(value).__name__}"
    if array.size == 1:
        by_kind = {"b": "flag", "i": "count" if unit == "number" else unit}
        return fmt(array.item(), by_kind.get(array.dtype.kind, unit), 4).replace("n/a", "auto")
    if array.size <= MOST_LISTED or array.dtype.kind in "bU":
        return _written(array.ravel().tolist(), unit)
    low, high = np.fmin.reduce(array, axis=None), np.fmax.reduce(array, axis=None)
    return f"{array.size:,} values from {_written(low, unit)} to {_written(high, unit)}"
