"""The resolved scenario that questions read."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from clusterbook.errors import InputError
from clusterbook.record import ACTIVE, Doubt, Recorder, Replacement
from clusterbook.scenario.formulas import replacement
from clusterbook.scenario.layers import Entries, lay_over, parse_layer
from clusterbook.scenario.observed import Observed, after_layer, after_sampling, in_defaults
from clusterbook.scenario.schema import Entry, find_key, schema
from clusterbook.scenario.units import fmt
from clusterbook.scenario.view import scenario_html


@dataclass(frozen=True, eq=False)
class Scenario(Mapping[str, Any]):
    """A read-only mapping of every key to its value. `scenario["job.gpus"]` is an SI number, or in a sweep an array.

    `auto` reads as NaN, and `never` and `unlimited` as infinity. A scenario never changes: methods return new ones.
    """

    name: str
    entries: Entries = field(repr=False)
    stated: dict[str, str] = field(default_factory=dict, repr=False)  # the user's own keys, each with its place
    replacements: dict[str, Replacement] = field(default_factory=dict, repr=False)  # of formulas, by name
    report: Recorder | None = field(default=None, repr=False)  # keeps the record of the report that this belongs to
    is_quiet: bool = field(default=False, repr=False)
    observed: Observed = field(default_factory=in_defaults, repr=False)

    def __getitem__(self, key: str) -> Any:
        entry = self.entries.get(key) or self.entry(key)
        if recorder := ACTIVE.get() or self.report:
            recorder.note_input(key, entry)
        return entry.value

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"report": None}  # another process sends a record of its own back

    def __iter__(self) -> Iterator[str]:
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)

    def __contains__(self, key: object) -> bool:
        return key in self.entries

    # Values may be NaN or arrays, which cannot be compared, so a scenario equals only itself.
    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def _ipython_key_completions_(self) -> list[str]:
        return list(self.entries)

    def _repr_html_(self) -> str:
        return scenario_html(self.name, self.entries, self.stated, self.changed_formulas)

    def entry(self, key: str) -> Entry:
        """The value with its origin, range, reason and source."""
        return self.entries.get(key) or self.entries[find_key(key, self.name).name]

    def text(self, key: str) -> str:
        """The value as people write it."""
        entry = self.entry(key)
        return entry.text or schema()[key].format(entry.value)

    def where_auto(self, key: str) -> Any:
        """Whether a number is left to us, at each point of a sweep."""
        return np.isnan(self[key])

    def is_auto(self, key: str) -> bool:
        """Whether the key is left to us: at every point, if it is an array."""
        value = self[key]
        if isinstance(value, str):
            return value == "auto"
        return bool(np.isnan(value).all()) if isinstance(value, np.ndarray) else math.isnan(value)

    def unless_auto(self, key: str, automatic: Any) -> Any:
        """The key's value, or `automatic` where that is `auto`. A function is called only if it is needed."""
        value = np.asarray(self[key], float)
        if np.count_nonzero(is_auto := np.isnan(value)):
            value = np.where(is_auto, automatic() if callable(automatic) else automatic, value)
        return value[()]

    def require(self, condition: Any, key: str, problem: str) -> None:
        """Refuse the scenario, blaming one key, unless the condition holds everywhere."""
        if condition is not True and not np.asarray(condition).all():
            place = self.entry(key).place
            raise InputError(f"{self.name if place in ('', 'default') else place}: {key}: {problem}")

    def doubt(self, condition: Any, sentence: str, of_model: bool = False, **figures: tuple[Any, str]) -> None:
        """Give the answer, but warn with this sentence if the condition holds anywhere.

        Each figure is a value or array with its unit, and fills its place in the sentence:
        `s.doubt(idle > 0, "{idle} GPUs are left idle.", idle=(idle, "count"))`.
        """
        recorder = ACTIVE.get()
        if self.is_quiet or not recorder or sentence in recorder.record.doubts or not np.count_nonzero(condition):
            return
        where, *arrays = np.broadcast_arrays(np.asarray(condition, bool), *(value for value, _ in figures.values()))
        first = np.argmax(where)
        texts = {}
        for (name, (_, unit)), values in zip(figures.items(), arrays, strict=True):
            texts[name] = fmt(values.item(first), unit)
        recorder.record.doubts[sentence] = Doubt(sentence.format(**texts) if figures else sentence, where, of_model)

    def quietly(self) -> "Scenario":
        """A copy whose answers issue no warnings: for a what-if, whose doubts are not about the user's cluster."""
        return replace(self, is_quiet=True)

    def with_formulas(
        self, formulas: Mapping[str, Callable[..., Any]], same_as_ours: Collection[str] = ()
    ) -> "Scenario":
        """A copy in which each of your functions stands in for our formula of that name, wherever ours is used.

        Those named in `same_as_ours` only restate ours: they are used, but do not count as changes.
        """
        if not isinstance(formulas, Mapping):
            raise InputError('with_formulas takes names and functions, as in {"with_reserve": my_function}.')
        own = {name: replacement(name, function, name in same_as_ours) for name, function in formulas.items()}
        return replace(self, replacements=self.replacements | own)

    @property
    def changed_formulas(self) -> list[str]:
        """The names of the formulas that differ from ours."""
        return [name for name, each in self.replacements.items() if each.differs]

    def with_values(self, values: Mapping[str, Any] | None, place: str = "values") -> "Scenario":
        """A copy with changes, written as in a scenario file and checked in the same way."""
        layer = parse_layer(values, Path(), place)
        return replace(self.with_layer(layer), stated=self.stated | dict.fromkeys(layer, place))

    def with_layer(self, layer: Entries) -> "Scenario":
        """A copy with these checked entries on top."""
        entries = lay_over(self.entries, layer)
        return replace(self, entries=entries, observed=after_layer(self.observed, layer, entries))

    def with_si(self, values: Mapping[str, Any], place: str = "") -> "Scenario":
        """A copy with SI numbers or arrays, which are not checked. With a `place`, they count as the user's own."""
        changes = {find_key(key, self.name).name: Entry(value, place=place) for key, value in values.items()}
        stated = self.stated | dict.fromkeys(changes, place) if place else self.stated
        entries = self.entries | changes
        return replace(self, entries=entries, stated=stated, observed=after_layer(self.observed, changes, entries))

    def with_samples(self, values: Mapping[str, Any]) -> "Scenario":
        """`with_si` for draws of what uncertain inputs really are. Unlike a what-if, they move what is worked back."""
        samples = {key: Entry(value, platform=self.entry(key).platform) for key, value in values.items()}
        observed = after_sampling(self.observed, self.entries, samples)
        return replace(self, entries=self.entries | samples, observed=observed)

    def as_stated(self, key: str) -> "Scenario":
        """The scenario as it stood when this observed key was stated, without the what-ifs laid over it since."""
        return replace(self, entries=self.observed[key])

    def plain(self, key: str) -> Any:
        """The value for JSON: a bare SI number, a word, a flag, text or a list."""
        entry = self.entry(key)
        word = isinstance(entry.value, float) and not math.isfinite(entry.value)
        return self.text(key) if word or schema()[key].unit == "path" else entry.value
