"""The keys of a scenario. One schema, in keys/, feeds validation, help, sliders and the reference."""

import math
import operator
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict

from clusterbook.errors import InputError, UnknownKeyError, suggest
from clusterbook.scenario.matching import nearest_keys
from clusterbook.scenario.units import fmt, parse
from clusterbook.scenario.yaml_file import COMMA_ADVICE, read_yaml

KEY_FILES = (
    *("site", "hardware", "model", "job", "layout", "stack", "failures", "spares", "checkpoint", "recovery", "rl"),
    *("collective", "fabric", "storage", "power", "cost", "simulation"),
)
SECTIONS = tuple(name for name in KEY_FILES if name not in ("layout", "stack"))  # those two hold keys of `job`
ORIGINS = ("published", "measured", "assumed", "fitted", "yours")
FIELDS = ("value", "range", "origin", "why", "source", "claim", "platform", "doubts")
WORDS = {"auto": math.nan, "never": math.inf, "unlimited": math.inf}
FLAGS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
PYTHON_PLACES = ("values", "over")  # arguments of the Python functions, as against files and options
LIMITS = {
    "min": (operator.ge, "at least"),
    "above": (operator.gt, "more than"),
    "max": (operator.le, "at most"),
    "below": (operator.lt, "less than"),
}


@dataclass(frozen=True)
class Entry:
    """One input of a scenario, and where it comes from."""

    value: Any
    text: str = ""
    origin: str = "yours"
    range: tuple[float, float] | None = None
    range_text: str = ""
    why: str = ""
    source: str = ""
    claim: str = ""  # the claim whose result this value is, or was fitted to
    platform: str = ""  # the platform that it was fitted on
    place: str = ""  # the file and line, or the option, that set it
    doubts: tuple[str, ...] = ()  # sentences about a fitted value, which every answer that reads it repeats
    chosen_by: str = ""  # the key, such as hardware.platform, whose catalogue file brought this value

    @property
    def reason(self) -> str:
        """Why it has this value, with its source; or else where it was set."""
        cited = f"{self.why} [{self.source}]".strip() if self.source else self.why
        return cited or self.place


class Key(BaseModel):
    """What one key means and which values it takes."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    label: str
    help: str
    unit: str
    default: dict[str, Any]
    min: str | None = None
    above: str | None = None
    max: str | None = None
    below: str | None = None
    words: list[Literal["auto", "never", "unlimited"]] = []
    choices: list[str] = []
    many: bool = False
    show: str | None = None
    catalog: str | None = None
    needs: list[str] = []
    observed: bool = False  # a measurement, which a what-if leaves with the inputs that it was made under
    works_back: list[str] = []  # the keys that are worked back from that measurement while they are auto
    example: str = ""  # of an item of a list of text, whose form its unit does not show

    @property
    def numeric(self) -> bool:
        """Whether the value is one number, which a sweep or a sample can replace with an array."""
        return not self.many and self.unit not in ("flag", "text", "path", "choice")

    @property
    def limits(self) -> dict[str, str]:
        """The bounds as written, with those that go without saying."""
        limits = {name: getattr(self, name) for name in LIMITS if getattr(self, name) is not None}
        if not limits.keys() & {"min", "above"}:
            limits["min"] = fmt(0, self.unit)
        if self.unit == "fraction" and not limits.keys() & {"max", "below"}:
            limits["max"] = "100%"
        return limits

    @cached_property
    def _si_limits(self) -> dict[str, float]:
        return {name: parse(bound, self.unit) for name, bound in self.limits.items()}

    def allows(self, values: Any) -> Any:
        """Which of these SI numbers are within the limits."""
        within = [LIMITS[name][0](values, bound) for name, bound in self._si_limits.items()]
        return np.all(within, axis=0)

    def takes(self) -> str:
        """The values that are allowed, in words."""
        if self.unit in ("flag", "text", "path", "choice"):
            return {"flag": "true or false", "choice": f"one of {', '.join(self.choices)}"}.get(self.unit, self.unit)
        bounds = " and ".join(f"{LIMITS[name][1]} {bound}" for name, bound in self.limits.items())
        return ", or ".join([bounds, *self.words])

    def format(self, value: Any, digits: int = 3) -> str:
        if isinstance(value, np.ndarray) and value.size != 1:
            return f"{value.size:,} values"
        if isinstance(value, tuple):
            return f"[{', '.join(self.format(item, digits) for item in value)}]"
        if isinstance(value, float) and not math.isfinite(value):
            return next((word for word in self.words if (word == "auto") == math.isnan(value)), "n/a")
        return fmt(value, self.unit, digits, self.show)

    def parse(self, written: Any) -> Any:
        """The value that was written, as an SI number, a flag, text, or a tuple of those."""
        if self.many:
            if isinstance(written, str):
                written = [item for item in written.strip("[] ").split(", ") if item]
            return tuple(map(self._parse_one, written if isinstance(written, list | tuple) else [written]))
        return self._parse_one(written)

    def _parse_one(self, written: Any) -> Any:
        if self.example and isinstance(written, Mapping):
            raise InputError(self._not_text(written))
        if written is None or isinstance(written, list | tuple | dict):
            raise InputError(f"needs one value ({self.takes()}).")
        text = str(written).strip()
        word = text.lower()
        if self.unit in ("text", "path"):
            return text
        if self.unit in ("flag", "choice"):
            known: dict[str, Any] = FLAGS if self.unit == "flag" else {name.lower(): name for name in self.choices}
            if word not in known:
                raise InputError(f"{text[:60]!r} is not {self.takes()}.")
            return known[word]
        if word in self.words:
            return WORDS[word]
        try:
            value = parse(text, self.unit)
        except InputError as error:
            raise InputError(f"{error} It can also be {' or '.join(self.words)}." if self.words else error) from None
        if not self.allows(value):
            raise InputError(f"{text} is not possible. It must be {self.takes()}.")
        return value

    def _not_text(self, written: Mapping[Any, Any]) -> str:
        item = ", ".join(f"{name}: {value}" for name, value in written.items())
        return f"{item[:60]!r} has a colon, but this takes a list of text. Write each item like {self.example!r}."

    def entry(self, written: Any, place: str) -> Entry:
        """A value, written alone or with its range and origin."""
        try:
            return self._entry(written if isinstance(written, Mapping) else {"value": written}, place)
        except InputError as error:
            problem = _for_python(str(error)) if place in PYTHON_PLACES else error
            raise InputError(f"{place}: {self.name}: {problem}") from None

    def _entry(self, stated: Mapping[str, Any], place: str) -> Entry:
        if self.example and "value" not in stated:
            raise InputError(self._not_text(stated))
        for field in stated:
            if field not in FIELDS:
                fix = "Quote text that holds a comma." if stated[field] is None else suggest(str(field), FIELDS)
                raise InputError(f"{field!r} is not a field of a value. {fix}")
        written = stated.get("value")
        value = self.parse(written)
        notes = {field: str(stated.get(field) or "") for field in ("why", "source", "claim", "platform")}
        origin = str(stated.get("origin") or "yours")
        if origin not in ORIGINS:
            raise InputError(f"{origin!r} is not an origin. {suggest(origin, ORIGINS)}")
        span = None if stated.get("range") is None else self._range(stated["range"], value)
        bare_count = self.unit == "count" and str(written).isdigit()  # 32768 gains its comma
        as_written = isinstance(written, str) and self.unit not in ("flag", "choice") and not bare_count
        text = " ".join(str(written).split()) if as_written else self.format(value, digits=12)
        span_text = " to ".join(map(str, stated["range"])) if span else ""
        return Entry(value, text, origin, span, span_text, place=place, doubts=_doubts(stated.get("doubts")), **notes)

    def _range(self, ends: Any, value: Any) -> tuple[float, float]:
        if not self.numeric or not isinstance(ends, list | tuple) or len(ends) != 2:
            raise InputError("a range is two numbers, [low, high], beside a value that is one number.")
        low, high = map(self.parse, ends)
        if not low <= value <= high < math.inf:
            raise InputError(f"the range [{ends[0]}, {ends[1]}] must be finite, low to high, and hold the value.")
        return low, high


def _for_python(problem: str) -> str:
    """The same message, with the values that it offers written as Python needs them: "90 s", and not 90 s."""

    def quote_each(offer: re.Match[str]) -> str:
        pieces = re.split(r"(, or |, | or )", offer["values"])
        pieces[::2] = [value if re.fullmatch(r"[\d.]+", value) else f'"{value}"' for value in pieces[::2]]
        return offer["lead"] + "".join(pieces)

    leads = r"Write it like |It can also be |one of |, or (?=auto|never|unlimited)"
    offers = rf"(?P<lead>{leads})(?P<values>.+?)(?=\)?\.(?: |$))"  # up to the end of the sentence
    return re.sub(offers, quote_each, problem).replace("true or false", "True or False")


def _doubts(written: Any) -> tuple[str, ...]:
    sentences = written if isinstance(written, list | tuple) else [written]
    if not all(isinstance(sentence, str | None) for sentence in sentences):
        raise InputError("doubts is a list of sentences. Quote one that holds a colon.")
    return tuple(str(sentence) for sentence in sentences if sentence)


@cache
def schema() -> dict[str, Key]:
    """Every key, in the order of the sections."""
    keys = {}
    for subject in KEY_FILES:
        for name, fields in read_yaml(Path(__file__).parent / f"keys/{subject}.yaml").items():
            keys[str(name)] = Key(name=str(name), **fields)
    return keys


def find_key(name: str, place: str) -> Key:
    if name not in schema():
        raise UnknownKeyError(f"{place}: {str(name)[:80]} is not a scenario key. {_fix_for_key(str(name))}")
    return schema()[name]


def _fix_for_key(name: str) -> str:
    if name in SECTIONS:
        example = next(key for key in schema() if key.startswith(f"{name}."))
        return f"It is a section: name a key in it, such as {example}."
    if re.fullmatch(r"\w+\.\d+", name):  # job: {gpus: 100,000} has a key 000
        return COMMA_ADVICE
    labels = {key.name: key.label for key in schema().values()}
    return f"Did you mean {' or '.join(nearest_keys(name, labels))}?"
