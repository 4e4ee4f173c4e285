"""A scenario is layers of values: the defaults, each file that it extends, and the user's changes on top."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from clusterbook import workbook
from clusterbook.errors import InputError, suggest
from clusterbook.files import note_input, read_text
from clusterbook.scenario.hugging_face import model_name, model_values
from clusterbook.scenario.schema import SECTIONS, Entry, find_key, schema
from clusterbook.scenario.settings import settings
from clusterbook.scenario.yaml_file import MAX_BYTES, parse_yaml, place_of

MAX_CHAIN = 20
MAX_FILES = 200  # that one scenario opens
CHANGES = "catalog/changes"
LEDGERS = ("claims", "sources", "workbook")  # in params/, but not scenarios
SAME_ON_ANY_PLATFORM = ("site.", "storage.", "cost.")
Entries = dict[str, Entry]
Extends = str | Path | Sequence[str | Path | None] | None
_parsed = lru_cache(32)(parse_yaml)  # an answer about mixed platforms opens their files again each time


class Layer(NamedTuple):
    """The values of one file."""

    path: Path
    entries: Entries
    named_as: str = ""  # by the caller, if it is not merely extended by another file


@cache
def defaults() -> Entries:
    return {name: key.entry(key.default, "default") for name, key in schema().items()}


def as_a_change(word: str) -> str:
    """The fix for a name that was taken for a question or a report, if it is that of a change. Otherwise nothing."""
    spelt = "-".join(word.lower().replace("_", " ").split())
    names = [name for name in named_files(CHANGES) if name in spelt]
    return f"{names[0]} is a change: add --with {names[0]}, as in `calc cluster --with {names[0]}`." if names else ""


def named_files(shelf: str) -> dict[str, Path]:
    return {name: path for name, path in workbook.params(shelf).items() if name not in LEDGERS}


def is_path(name: str) -> bool:
    return name.lower().endswith((".yaml", ".yml", ".json")) or Path(name).name != name


def known_names(shelf: str = "") -> dict[str, Path]:
    """What `extends` takes by name. A scenario may also extend a change."""
    return named_files(shelf) if shelf else named_files(CHANGES) | named_files("")


def names_in(extends: Extends, place: str = "scenario") -> list[str]:
    """One name or path, several, or none, as a list."""
    names = extends if isinstance(extends, list | tuple) else [extends]
    if not all(isinstance(name, str | Path | None) for name in names):
        fix = "Give the name of a scenario, the path of a .yaml file, or a list such as [h100-cluster, fp8]."
        raise InputError(f"{place}: extends cannot be {str(extends)[:60]}. {fix}")
    return [name if isinstance(name, str) else str(name) for name in names if name is not None]


def read_layers(extends: Extends, place: str, shelf: str = "", as_change: bool = False) -> list[Layer]:
    """The named files in their order, each after the files that it extends.

    A base that two of them share is laid only once, so that it does not undo what the earlier one changed.
    """
    opened = count(1)

    def follow(extends: Extends, folder: Path, place: str, chain: list[Path], as_change: bool) -> list[Layer]:
        layers: list[Layer] = []
        for position, name in enumerate(names_in(extends, place)):
            if name == workbook.DEFAULT and not shelf and name not in known_names():
                name = settings().scenario
            path = _locate(name, folder, place_of(name, place), shelf)
            _refuse_endless([*chain, path], next(opened), place_of(name, place))
            is_change = as_change or position > 0
            its_bases, values = _read_file(path, is_change)
            bases = follow(its_bases, path.parent, str(path), [*chain, path], is_change)
            laid = {layer.path.resolve() for layer in layers}
            layers += [base for base in bases if base.path.resolve() not in laid]
            layers.append(Layer(path, parse_layer(values, path.parent, str(path)), "" if chain else name))
        return layers

    return follow(extends, Path(), place, [], as_change)


def files_of(extends: Extends) -> list[Path]:
    """A scenario's own file, then each that it extends."""
    return [layer.path for layer in reversed(read_layers(extends, "scenario"))]


def _refuse_endless(chain: list[Path], opened: int, place: str) -> None:
    if len(chain) > MAX_CHAIN or any(chain[-1].samefile(earlier) for earlier in chain[:-1]):
        steps = " > ".join(path.name for path in chain)
        raise InputError(f"{place}: extends goes in a circle or through over {MAX_CHAIN} files: {steps}.")
    if opened > MAX_FILES:
        raise InputError(f"{place}: extends leads to over {MAX_FILES} files in all. Name fewer.")


def _locate(name: str, folder: Path, place: str, shelf: str) -> Path:
    known = known_names(shelf)
    if name in known:
        return known[name]
    try:
        path = folder / Path(name).expanduser()
        if path.is_file():
            return path
    except (OSError, RuntimeError):
        path = folder / name[:60]
    if is_path(name):
        raise InputError(f"{place}: there is no file {path}. Check the path.")
    raise InputError(f"{place}: {name[:60]!r} is neither a known name nor a .yaml file. {suggest(name, known)}")


def _read_file(path: Path, is_change: bool) -> tuple[Any, Any]:
    """Its `extends` and `values` as written. A change lies on another scenario, so it need extend nothing."""
    form = "A scenario file has two keys: `extends: h100-cluster` (or a path, a list, or null) and `values:`."
    content = _parsed(read_text(path, MAX_BYTES), str(path))
    if not isinstance(content, dict):
        raise InputError(f"{path}, line 1: not a scenario. {form}")
    for key in content:
        if key not in ("extends", "values"):
            raise InputError(f"{key.place}: {key} does not belong at the top. {form}")
    if "extends" not in content and not is_change:
        raise InputError(f"{path}, line 1: extends must name a scenario. {form}")
    return content.get("extends"), content.get("values")


def parse_layer(values: Any, folder: Path, place: str) -> Entries:
    """Checked entries from nested or dotted keys. Paths in them are relative to `folder`."""
    if not isinstance(values, Mapping | None):
        raise InputError(f'{place}: values must map keys to values, such as {{"job.gpus": 4096}}.')
    layer: Entries = {}
    for name, written, where in flatten(values or {}, "", place):
        key = find_key(name, where)
        if name in layer:
            raise InputError(f"{where}: {name} is given twice (also at {layer[name].place}). Keep one.")
        if name == "job.deadline" and re.fullmatch(r"\d{4}-\d\d-\d\d", str(written).strip()):  # a date has its own key
            layer["job.due_date"], written = schema()["job.due_date"].entry(written, where), "never"
        entry = key.entry(as_list_if_a_file(written, folder) if key.unit == "path" and key.many else written, where)
        if key.unit == "path" and key.many:
            entry = replace(entry, value=tuple(str((folder / name).absolute()) for name in entry.value))
        elif entry.value and (key.unit == "path" or (key.catalog and is_path(entry.value))):
            entry = replace(entry, value=str((folder / entry.value).absolute()))
            note_input(entry.value)
        layer[name] = entry
    return layer


def as_list_if_a_file(written: Any, folder: Path) -> Any:
    """Text that names a file is that one file, even if it looks like a list of several."""
    return [written] if isinstance(written, str) and written and os.path.lexists(folder / written) else written


def flatten(values: Mapping[Any, Any], prefix: str, place: str) -> Iterator[tuple[str, Any, str]]:
    """Each dotted key, with what was written for it and where."""
    for key, written in values.items():
        name, where = f"{prefix}{key}", place_of(key, place)
        if not prefix and name not in schema() and isinstance(written, Mapping) and "value" not in written:
            yield from flatten(written, f"{name}.", where)
        elif not (name in SECTIONS and written is None):
            yield name, written, where


def lay_over(entries: Entries, layer: Entries) -> Entries:
    """The entries with a layer on top. A platform or model that it names comes in beneath the layer's own values."""
    for name, entry in layer.items():
        if schema()[name].catalog:
            chosen = replace(entry, value=model_name(Path(entry.value))) if is_path(entry.value) else entry
            if chosen.value != entries[name].value:
                entries = _carried_over(entries, name)
            brought = _catalogued(name, layer)
            entries = entries | {key: replace(each, chosen_by=name) for key, each in brought.items()}
            layer = layer | {name: chosen}
    platform = (entries | layer)["hardware.platform"].value
    moved = {name: e for name, e in layer.items() if e.origin == "fitted" and e.platform not in ("", platform)}
    return entries | layer | {name: _assumed(entry, entry.platform) for name, entry in moved.items()}


def _catalogued(name: str, layer: Entries) -> Entries:
    key, entry = schema()[name], layer[name]
    if name == "model.name" and entry.value.lower().endswith(".json"):
        family = layer["model.family"].value if "model.family" in layer else "auto"
        return _from_config(Path(entry.value), entry.place, family)
    shelf = f"catalog/{key.catalog}"
    known = named_files(shelf)
    if entry.value not in known and not is_path(entry.value):
        if all(need in layer for need in key.needs):
            return {}
        new = f"To add one, name its .yaml file, or also give {', '.join(key.needs)}."
        raise InputError(f"{entry.place}: {name}: {entry.value!r} is unknown. {suggest(entry.value, known)} {new}")
    layers = read_layers(entry.value, entry.place, shelf)
    return {name: entry for layer in layers for name, entry in layer.entries.items()}


def _from_config(path: Path, place: str, family: str) -> Entries:
    try:
        return parse_layer(model_values(path, family), path.parent, str(path))
    except InputError as error:
        raise InputError(f"{place}: model.name: {error}") from None


def _carried_over(entries: Entries, catalog_key: str) -> Entries:
    """What was published about one platform or model, or fitted on it, is only an assumption about another."""
    section = catalog_key.split(".")[0]

    def doubted(name: str, entry: Entry) -> bool:
        fitted = entry.origin == "fitted" and section == "hardware" and not name.startswith(SAME_ON_ANY_PLATFORM)
        return fitted or (name.startswith(f"{section}.") and entry.origin in ("published", "measured"))

    before = entries[catalog_key].value
    return entries | {name: _assumed(entry, before) for name, entry in entries.items() if doubted(name, entry)}


def _assumed(entry: Entry, before: str) -> Entry:
    return replace(entry, origin="assumed", why=f"carried over from {before}, where it was {entry.origin}")
