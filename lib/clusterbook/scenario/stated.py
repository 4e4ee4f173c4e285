"""A user's `extends` and `values` in the plain form in which a command line or papermill can carry them."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from clusterbook.scenario.layers import Extends, as_list_if_a_file, flatten, is_path, known_names, names_in, parse_layer
from clusterbook.scenario.schema import Entry, schema

DEFAULTS_ALONE = "h100-cluster"  # the shipped scenario that changes none of the defaults


def plain_values(values: Mapping[str, Any] | None, place: str = "values") -> dict[str, Any]:
    """Checked values by whole key, each as text, or as a mapping if it has a range, an origin or notes."""
    entries = parse_layer(values, Path(), place)
    as_written = {key: written for key, written, _ in flatten(values or {}, "", place)}
    return {key: _plain(key, as_written.get(key), entry) for key, entry in entries.items()}


def _plain(key: str, written: Any, entry: Entry) -> Any:
    text: Any = entry.text
    if schema()[key].unit == "count":
        text = re.sub(r"(?<=\d),(?=\d)", "", text)  # 4,096 is 4096
    if schema()[key].unit == "path":  # as it was written, since a name may hold commas and runs of spaces
        paths = written["value"] if isinstance(written, Mapping) else written
        text = list(map(str, paths)) if isinstance(paths, list | tuple) else str(paths)
    notes = {
        "range": entry.range and entry.range_text.split(" to "),
        "origin": entry.origin != "yours" and entry.origin,
        "why": entry.why,
        "source": entry.source,
        "claim": entry.claim,
        "platform": entry.platform,
        "doubts": list(entry.doubts),
    }
    stated = {name: note for name, note in notes.items() if note}
    return {"value": text} | stated if stated else text


def joined(extends: Extends, changes: Sequence[str] | None) -> str | list[str]:
    """The `extends` of a scenario with these changes on top. A single name stays a plain one."""
    names = [*(names_in(extends) or [DEFAULTS_ALONE]), *(changes or [])]
    return names if len(names) > 1 else names[0]


def moved(
    extends: Extends, values: Mapping[str, Any], folder: Path, spell: Callable[[Path], str]
) -> tuple[Any, dict[str, Any]]:
    """Plain parameters whose paths start from `folder`, with each path as `spell` writes it for use elsewhere."""

    def path(name: str) -> str:
        return spell(folder / Path(name).expanduser())

    def value(key: str, written: Any) -> Any:
        if isinstance(written, Mapping):
            return {**written, "value": value(key, written["value"])}
        if schema()[key].unit == "path" and schema()[key].many:
            return [path(name) for name in schema()[key].parse(as_list_if_a_file(written, folder))]
        names_a_file = schema()[key].unit == "path" or (schema()[key].catalog and is_path(written))
        return path(written) if written and names_a_file else written

    def base(name: str) -> str:
        return path(name) if name not in known_names() and (is_path(name) or (folder / name).is_file()) else name

    bases = [base(name) for name in names_in(extends)]
    return joined(bases, []) if bases else None, {key: value(key, written) for key, written in values.items()}


def as_options(extends: Extends, values: Mapping[str, Any]) -> list[str]:
    """The words of a command line that give this scenario."""
    base, *changes = names_in(extends) or [DEFAULTS_ALONE]
    words = [base]
    for change in changes:
        words += ["--with", change]
    for key, value in values.items():
        words += ["--set", f"{key}={value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"]
    return words
