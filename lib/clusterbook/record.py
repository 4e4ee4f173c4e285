"""Named formulas, and the record of their use.

While an answer is worked out, one `Recorder` is active. It notes the inputs that are read, the doubts that are raised
and the formulas that are called, and it calls a reader's formula in place of ours. With none active, a formula is
a plain function.
"""

import inspect
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import lru_cache, wraps
from typing import Any, NamedTuple, TypeVar, cast, get_origin
from weakref import WeakKeyDictionary

import numpy as np

from clusterbook.errors import InputError

Function = TypeVar("Function", bound=Callable[..., Any])


class Replacement(NamedTuple):
    function: Callable[..., Any]
    differs: bool  # from ours. One that only restates ours, as a notebook's cell does, changes no verdict
    by_name: bool  # it has the names of our arguments, in any order. If not, they are passed by position


class Doubt(NamedTuple):
    """A reason to distrust an answer."""

    text: str  # with the figures of the first point at which it holds
    where: Any  # an array: the points of a sweep at which it holds
    of_model: bool = False  # it is about what our model was checked on, and not about the inputs


@dataclass
class Call:
    """One use of a function, with the inputs that it read and the calls that it made."""

    function: Callable[..., Any]
    is_formula: bool = False
    arguments: dict[str, Any] = field(default_factory=dict)
    value: Any = None
    read: dict[str, Any] = field(default_factory=dict)  # entries, by key
    calls: list["Call"] = field(default_factory=list)


@dataclass
class Record:
    """What went into an answer. It can travel back from another process."""

    read: set[str] = field(default_factory=set)  # keys
    formulas: set[str] = field(default_factory=set)
    doubts: dict[str, Doubt] = field(default_factory=dict)  # by their wording
    questions: list[str] = field(default_factory=list)  # those that a report asked, in order


@dataclass
class Recorder:
    """Keeps the record of one scenario. To read a value that a what-if has changed is not to read that scenario's."""

    entries: Mapping[str, Any]
    replacements: Mapping[str, Replacement] = field(default_factory=dict)
    record: Record = field(default_factory=Record)
    call: Call | None = None  # the one under way, if the tree of calls is wanted
    outcomes: WeakKeyDictionary[Any, dict[Any, Any]] = field(default_factory=WeakKeyDictionary)  # by scenario
    model: object = None  # stands for these replacements in what is `remembered`; None is the library's own model
    running: frozenset[str] = frozenset()  # the replacements under way, within which the name means ours

    def note_input(self, key: str, entry: Any) -> None:
        if self.entries[key] is entry:
            self.record.read.add(key)
        if self.call:
            self.call.read[key] = entry

    def run(self, function: Callable[..., Any], is_formula: bool, *values: Any, **named: Any) -> Any:
        """The function's value. The call joins the tree, if one is wanted."""
        caller = self.call
        if caller is None:
            return function(*values, **named)
        self.call = call = Call(function, is_formula, _arguments(function, values, named))
        caller.calls.append(call)
        try:
            call.value = function(*values, **named)
        finally:
            self.call = caller
        return call.value


ACTIVE: ContextVar[Recorder | None] = ContextVar("recorder", default=None)
FORMULAS: dict[str, Callable[..., Any]] = {}  # of the modules that have been imported
COMPILED: set[str] = set()  # names of the loops that numba compiles, which cannot be replaced


@contextmanager
def active(recorder: Recorder) -> Iterator[None]:
    token = ACTIVE.set(recorder)
    try:
        yield
    finally:
        ACTIVE.reset(token)


def formula(ours: Function) -> Function:
    """Make a model function known by its name, so that `explain` shows it and `with_formulas` can replace it."""
    name = ours.__name__

    @wraps(ours)
    def named_formula(*values: Any, **named: Any) -> Any:
        recorder = ACTIVE.get()
        if recorder is None:
            return ours(*values, **named)
        recorder.record.formulas.add(name)
        if name in recorder.replacements and name not in recorder.running:
            return recorder.run(_standing_in(ours), True, *values, **named)
        if recorder.call:
            return recorder.run(ours, True, *values, **named)
        return ours(*values, **named)

    FORMULAS[name] = named_formula
    return cast(Function, named_formula)


@lru_cache(None)
def _standing_in(ours: Callable[..., Any]) -> Callable[..., Any]:
    """A function that is called like ours, and calls the active replacement."""
    name = ours.__name__

    @wraps(ours)
    def stand_in(*values: Any, **named: Any) -> Any:
        recorder = cast(Recorder, ACTIVE.get())
        theirs, arguments = recorder.replacements[name], _arguments(ours, values, named)
        try:
            with active(replace(recorder, running=recorder.running | {name}, call=None)):
                value = theirs.function(**arguments) if theirs.by_name else theirs.function(*arguments.values())
        except InputError:
            raise
        except Exception as error:
            raise InputError(
                f"Your formula {name} failed ({type(error).__name__}: {error}). Its arguments may be numpy arrays: "
                "use np.where and np.minimum, not if and min."
            ) from error
        return _like_ours(value, ours)

    return stand_in


def _like_ours(value: Any, ours: Callable[..., Any]) -> Any:
    """What a replacement gave, if it is of the kind that ours declares. A result of `ask` becomes a bare number."""
    declared = ours.__annotations__["return"]
    kind = get_origin(declared) or declared
    if value is None:
        fix = "End it with `return`."
    elif getattr(declared, "__origin__", declared) is Any:  # one of `models.quantities`
        if not isinstance(value, list | tuple) and np.asarray(value).dtype.kind in "iufb":
            return np.asarray(value)[()]
        fix = "Return one number in SI units, or a numpy array."
    elif isinstance(kind, type) and issubclass(kind, tuple | dict) and not isinstance(value, kind):
        fix = f"Return a {kind.__name__} like ours, which `explain` shows."
    else:
        return value
    raise InputError(f"Your formula {ours.__name__} gave {str(value)[:60]}. {fix}")


_signature = lru_cache(None)(inspect.signature)


def _arguments(function: Callable[..., Any], values: tuple[Any, ...], named: dict[str, Any]) -> dict[str, Any]:
    bound = _signature(inspect.unwrap(function)).bind(*values, **named)
    bound.apply_defaults()
    return bound.arguments


def replaced() -> list[str]:
    """The names of the formulas that differ from ours in the answer under way."""
    recorder = ACTIVE.get()
    return [name for name, each in recorder.replacements.items() if each.differs] if recorder else []


def remembered(size: int) -> Callable[[Function], Function]:
    """`lru_cache` for slow work that calls formulas, such as a search. `explain` does not look inside it.

    What was worked out with a reader's formulas serves that answer alone, since their code may change at any time.
    """

    def decorate(work: Function) -> Function:
        @lru_cache(size)
        def outcome(model: object, *arguments: Hashable) -> tuple[Any, set[str]]:
            recorder = replace(ACTIVE.get() or Recorder({}), record=Record(), call=None, model=model)
            if model is None:
                recorder.replacements = {}
            with active(recorder):
                return work(*arguments), recorder.record.formulas

        @wraps(work)
        def recalled(*arguments: Hashable) -> Any:
            recorder = ACTIVE.get() or Recorder({})
            value, formulas = outcome(None, *arguments)
            if formulas & recorder.replacements.keys():
                value, formulas = outcome(recorder.model, *arguments)
            recorder.record.formulas |= formulas
            return value

        recalled.cache_clear = outcome.cache_clear  # type: ignore[attr-defined]
        return cast(Function, recalled)

    return decorate
