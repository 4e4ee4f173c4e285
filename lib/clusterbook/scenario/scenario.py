"""The resolved scenario that questions read."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from clusterbook.errors import InputError
from clusterbook.scenario.layers import Entries, lay_over, parse_layer
from clusterbook.scenario.schema import Entry, find_key, schema
from clusterbook.scenario.units import fmt
from clusterbook.scenario.view import scenario_html


class Doubt(NamedTuple):
    """A reason to distrust an answer."""

    text: str  # with the figures of the first point at which it holds
    where: np.ndarray  # the points of a sweep at which it holds


class Watch(NamedTuple):
    """Collects which of a scenario's entries are read, and the doubts of the answers about that very scenario."""

    entries: Entries
    read: set[str]
    doubts: list[str] | None = None


@dataclass(frozen=True, eq=False)
class Scenario(Mapping[str, Any]):
    """A read-only mapping of every key to its value. `scenario["job.gpus"]` is an SI number, or in a sweep an array.

    `auto` reads as NaN, and `never` and `unlimited` as infinity. A scenario never changes: methods return new ones.
    """

    name: str
    entries: Entries = field(repr=False)
    stated: dict[str, str] = field(default_factory=dict, repr=False)  # the user's own keys, each with its place
    _watch: Watch | None = field(default=None, repr=False)
    _doubts: dict[str, Doubt] | None = field(default=None, repr=False)

    def __getitem__(self, key: str) -> Any:
        entry = self.entry(key)
        if self._watch and self._watch.entries[key] is entry:
            self._watch.read.add(key)
        return entry.value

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
        return scenario_html(self.name, self.entries, self.stated)

    def entry(self, key: str) -> Entry:
        """The value with its origin, range, reason and source."""
        return self.entries.get(key) or self.entries[find_key(key, self.name).name]

    def text(self, key: str) -> str:
        """The value as people write it."""
        entry = self.entry(key)
        return entry.text or schema()[key].format(entry.value)

    def is_auto(self, key: str) -> bool:
        """Whether the key is left to us: at every point, if it is an array."""
        value = self[key]
        return value == "auto" if isinstance(value, str) else bool(np.all(np.isnan(value)))

    def unless_auto(self, key: str, automatic: Any) -> Any:
        """The key's value, or `automatic` where that is `auto`. A function is called only if it is needed."""
        value = np.asarray(self[key], float)
        if np.isnan(value).any():
            value = np.where(np.isnan(value), automatic() if callable(automatic) else automatic, value)
        return value[()]

    def require(self, condition: Any, key: str, problem: str) -> None:
        """Refuse the scenario, blaming one key, unless the condition holds everywhere."""
        if not np.all(condition):
            place = self.entry(key).place
            raise InputError(f"{self.name if place in ('', 'default') else place}: {key}: {problem}")

    def doubt(self, condition: Any, sentence: str, **figures: tuple[Any, str]) -> None:
        """Give the answer, but warn with this sentence if the condition holds anywhere.

        Each figure is a value or array with its unit, and fills its place in the sentence:
        `s.doubt(idle > 0, "{idle} GPUs are left idle.", idle=(idle, "count"))`.
        """
        if self._doubts is None or sentence in self._doubts or not np.any(condition):
            return
        where, *arrays = np.broadcast_arrays(np.asarray(condition, bool), *(value for value, _ in figures.values()))
        first = np.argmax(where)
        texts = {}
        for (name, (_, unit)), values in zip(figures.items(), arrays, strict=True):
            texts[name] = fmt(values.item(first), unit)
        self._doubts[sentence] = Doubt(sentence.format(**texts) if figures else sentence, where)

    def without_doubts(self) -> "Scenario":
        """A copy for a what-if inside an answer, whose doubts are not about the user's cluster and are dropped."""
        return replace(self, _doubts=None)

    def with_values(self, values: Mapping[str, Any] | None, place: str = "values") -> "Scenario":
        """A copy with changes, written as in a scenario file and checked in the same way."""
        layer = parse_layer(values, Path(), place)
        return replace(self, entries=lay_over(self.entries, layer), stated=self.stated | dict.fromkeys(layer, place))

    def with_si(self, values: Mapping[str, Any], place: str = "") -> "Scenario":
        """A copy with SI numbers or arrays, which are not checked. With a `place`, they count as the user's own."""
        changes = {find_key(key, self.name).name: Entry(value, place=place) for key, value in values.items()}
        stated = self.stated | dict.fromkeys(changes, place) if place else self.stated
        return replace(self, entries=self.entries | changes, stated=stated)

    def watched(self, doubts: list[str] | None = None) -> tuple["Scenario", set[str]]:
        """A copy, and a set that collects which of these entries are read from it or from scenarios made from it.

        Answers about the copy issue no warnings. Their doubts are added to `doubts`, unless it was changed first.
        """
        read: set[str] = set()
        return replace(self, _watch=Watch(self.entries, read, doubts), _doubts=None), read

    @property
    def is_watched(self) -> bool:
        return self._watch is not None

    def tell_watcher(self, read: Iterable[str], doubts: Iterable[str] = ()) -> None:
        """Pass on what an answer read and doubted while it had a watch of its own."""
        if self._watch is None:
            return
        entries, all_read, all_doubts = self._watch
        all_read.update(key for key in read if entries[key] is self.entries[key])
        if all_doubts is not None and all(entry is entries[key] for key, entry in self.entries.items()):
            all_doubts.extend(doubt for doubt in doubts if doubt not in all_doubts)

    def plain(self, key: str) -> Any:
        """The value for JSON: a bare SI number, a word, a flag, text or a list."""
        entry = self.entry(key)
        word = isinstance(entry.value, float) and not math.isfinite(entry.value)
        return self.text(key) if word or schema()[key].unit == "path" else entry.value
