"""The `%%say` cell: Markdown in which Jinja fills in the notebook's own results."""

import builtins
import math
import re
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
import xarray as xr
from IPython import get_ipython
from IPython.core.magic import no_var_expand
from jinja2 import Environment, StrictUndefined, TemplateSyntaxError, UndefinedError

from clusterbook.display.stale import refuse_if_stale
from clusterbook.display.text import Verbatim, code, join, literal, plural, say
from clusterbook.errors import InputError, suggest
from clusterbook.scenario import Scenario, fmt

HELPERS = {"fmt": fmt, "join": join, "plural": plural, "code": code}
PARAGRAPH = "\x1e"  # stands for a blank line of the author's, to tell it from one that a condition leaves


class _Input(float):
    """A scenario's number, which compares and adds as a number and shows as it was written."""

    text: str


class _Prose(Environment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        if isinstance(obj, xr.Dataset) and not hasattr(obj, attribute):
            hint = f"the answer has no result {attribute!r}"
            return self.undefined(f"%%say: {hint}. {suggest(attribute, map(str, obj.variables))}", exc=InputError)  # type: ignore[arg-type]
        return super().getattr(obj, attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        if not isinstance(obj, Scenario):
            return super().getitem(obj, argument)
        value = obj[argument]
        if isinstance(value, Real) and not isinstance(value, bool):
            value = _Input(value)
            value.text = obj.text(argument)
        return value


def render(template: str, names: Mapping[str, Any]) -> str:
    """The Markdown of a template. Each value is formatted by its unit, and all text stays text."""
    prose = _Prose(undefined=StrictUndefined, finalize=_written)
    prose.globals |= vars(builtins) | HELPERS
    prose.tests["finite"] = math.isfinite
    try:
        text = prose.from_string(re.sub(r"\n\s*\n", f"\n{PARAGRAPH}\n", template)).render(names)
    except UndefinedError as error:
        missing = re.fullmatch(r"'(\w+)' is undefined", str(error))
        known = [name for name in (*names, *HELPERS) if not name.startswith("_")]
        fix = suggest(missing[1], known) if missing else "Check the name."
        raise InputError(f"%%say: {error}. {fix}") from None
    except TemplateSyntaxError as error:
        raise InputError(f"%%say, line {error.lineno}: {str(error.message).rstrip('.')}. Check its braces.") from None
    paragraphs = [[line for line in part.splitlines() if line.strip()] for part in text.split(PARAGRAPH)]
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)


def _written(value: Any) -> str:
    if isinstance(value, Verbatim):
        return value
    if isinstance(value, xr.DataArray | np.ndarray):
        return join(map(_written, value)) if value.ndim else literal(fmt(value))
    if isinstance(value, list | tuple):
        return join(map(_written, value))
    if isinstance(value, _Input):
        return literal(value.text)
    if isinstance(value, bool | np.bool_):
        return fmt(value, "flag")
    if value is None or isinstance(value, Real):
        return fmt(value and float(value), "count" if isinstance(value, Integral) else "number")
    text = str(value)
    before, after = (" " if end.isspace() else "" for end in (text[:1], text[-1:]))
    return before + literal(text) + after


@no_var_expand
def say_cell(line: str, cell: str) -> None:
    """Show this cell as Markdown, with each {{ value }} filled in. `%%say report.lead` hands it to that function."""
    refuse_if_stale()
    shell = get_ipython()
    try:
        show = shell.ev(line) if line.strip() else say
    except (NameError, AttributeError, SyntaxError) as error:
        raise InputError(f"%%say {line}: {error}. Write %%say alone, or %%say report.lead.") from None
    show(render(cell, shell.user_ns))


def register() -> None:
    """Teach the running IPython, if there is one, the `%%say` cell."""
    if shell := get_ipython():
        shell.register_magic_function(say_cell, "cell", "say")
