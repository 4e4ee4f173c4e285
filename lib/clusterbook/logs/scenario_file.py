"""Values written into a scenario file, which keeps its other values, comments, anchors, permissions and line ends."""

import io
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.resolver import VersionedResolver
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from clusterbook.errors import InputError
from clusterbook.files import open_text, read_text, write_whole
from clusterbook.logs.result import Estimate
from clusterbook.scenario import Scenario, load, schema
from clusterbook.scenario.stated import DEFAULTS_ALONE
from clusterbook.scenario.units import fmt


def base_name(path: Path | None, if_new: str = DEFAULTS_ALONE) -> str:
    """The file if it holds a scenario, or else the base that a new file extends."""
    return str(path.absolute()) if path and path.is_file() and read_text(path).strip() else if_new


def save(
    path: Path, values: Mapping[str, Estimate], data: str, warnings: Sequence[str] = (), extends: str = DEFAULTS_ALONE
) -> list[str]:
    """Write fitted values with their doubts, naming the data that they come from. Gives a line for each."""
    before = load(base_name(path, extends))
    entries = {}
    for name, estimate in values.items():
        entry = as_entry(name, estimate)
        entry |= {"origin": "fitted", "platform": before["hardware.platform"], "why": f"{data}: {estimate.why}"}
        if doubts := [doubt for doubt in dict.fromkeys([estimate.doubt, *warnings]) if doubt]:
            entry["doubts"] = doubts
        entries[name] = entry
    after = update(path, entries, extends)
    changes = [f"  {key}: {after.text(key)}, was {before.text(key)} ({before.entry(key).origin})" for key in values]
    return [f"Wrote {path}", *changes]


def as_entry(name: str, estimate: Estimate) -> dict[str, Any]:
    """The value and its range, as a scenario file has them."""
    entry: dict[str, Any] = {"value": _written(name, estimate.value)}
    if estimate.interval:
        entry["range"] = [_written(name, end) for end in estimate.interval]
    return entry


def _written(name: str, value: float | str | tuple) -> str | list[str]:
    key = schema()[name]
    if isinstance(value, tuple):
        return [str(each) for each in value]
    if isinstance(value, str):
        return value
    return fmt(value, key.unit, 4, key.show).replace(",", "")


def update(
    path: Path, entries: Mapping[str, Any], extends: str | None = DEFAULTS_ALONE, anew: bool = False
) -> Scenario:
    """Set keys in a scenario file, new or old, each to a text or to a dict of `value` and other fields.

    The file changes only if the result loads. With `anew`, what it held is discarded.
    """
    old = read_text(path) if path.is_file() and not anew else ""
    draft = path.with_name(f".{path.stem}.draft.yaml")
    try:
        text = _edited(old, entries, extends)
        write_whole(draft, text, updating=True)
        load(draft.absolute())
    except (InputError, YAMLError) as error:
        problem = " ".join(str(error).replace(str(draft.resolve()), str(path)).split())
        if isinstance(error.__context__, OSError):
            raise InputError(problem) from None
        raise InputError(f"{path} is left as it was, since the new values do not fit it: {problem}") from None
    finally:
        if os.path.lexists(draft):
            draft.unlink()
    write_whole(path, text.replace("\n", _line_end(path)) if old else text, updating=True)
    return load(path.absolute())


def _line_end(path: Path) -> str:
    with open_text(path) as stream:
        return "\r\n" if stream.readline().endswith("\r\n") else "\n"


class _TextResolver(VersionedResolver):
    """Takes every scalar but null for text, as scenarios do, so that 010 and 1e6 are written back as they were."""

    def add_version_implicit_resolver(self, version: Any, tag: Any, regexp: Any, first: Any) -> None:
        if tag.endswith(":null"):
            super().add_version_implicit_resolver(version, tag, regexp, first)


def _edited(text: str, entries: Mapping[str, Any], extends: str | None) -> str:
    yaml = YAML()
    yaml.Resolver = _TextResolver
    yaml.preserve_quotes, yaml.width = True, 10**6
    yaml.explicit_start = text.startswith("---")
    yaml.representer.add_representer(
        type(None), lambda dumper, _: dumper.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    root, edited = yaml.load(text), io.StringIO()
    if not root:  # a new file, or one of comments alone
        root = CommentedMap(extends=extends)
        edited.write(f"{text.strip()}\n".lstrip())
    indent = _indent(root)
    yaml.indent(mapping=indent, sequence=indent + 2, offset=indent)
    if not root.get("values"):
        root["values"] = CommentedMap()
    for name, entry in entries.items():
        _set(*_home(root["values"], name), entry)
    yaml.dump(root, edited)
    return edited.getvalue()


def _indent(root: CommentedMap) -> int:
    values = root.get("values")
    return values.lc.col if isinstance(values, CommentedMap) and values and not values.fa.flow_style() else 2


def _home(values: CommentedMap, name: str) -> tuple[CommentedMap, str]:
    """The mapping that holds a key, and its name there: under its section if it is so written, otherwise dotted."""
    section, _, short = name.partition(".")
    if isinstance(values.get(section), CommentedMap) and short in values[section]:
        return values[section], short
    return values, name


def _set(home: CommentedMap, name: str, entry: Any) -> None:
    """Replace an entry. The comments in and after the old one move to the end of the new one.

    An alias of the old value keeps that value: its anchor moves to the first alias.
    """
    comments = _comments(home.get(name))
    if own := home.ca.items.get(name):
        comments += _tokens(own[2:])
        own[2:] = [None, None]
    by_place = {comment.start_mark.index: comment for comment in comments}  # ruamel holds some of them twice
    comments = [by_place[place] for place in sorted(by_place)]
    home[name] = _node(entry)
    if comments:
        first, *later = comments
        first.value = first.value.rstrip(" ") + "".join(map(_on_its_own_line, later))
        home.ca.items.setdefault(name, [None] * 4)[2] = first


def _on_its_own_line(comment: Any) -> str:
    text = comment.value
    return text[1:] if text.startswith("\n") else " " * comment.column + text


def _comments(node: Any) -> list[Any]:
    """Every comment within a node."""
    if not isinstance(node, CommentedMap | CommentedSeq):
        return []
    found = _tokens([node.ca.comment, list(node.ca.items.values()), node.ca.end])
    for child in node.values() if isinstance(node, CommentedMap) else node:
        found += _comments(child)
    return found


def _tokens(slots: Any) -> list[Any]:
    if isinstance(slots, list):
        return [token for slot in slots for token in _tokens(slot)]
    return [slots] if slots else []


def _node(entry: Any) -> Any:
    """A value for one line of YAML. Text that YAML 1.1 would take for structure is quoted."""
    node: Any
    if isinstance(entry, Mapping):
        node = CommentedMap({field: _node(part) for field, part in entry.items()})
    elif isinstance(entry, list | tuple):
        node = CommentedSeq(map(_node, entry))
    else:
        return str(entry) if re.fullmatch(r"\w[\w .%/-]*", str(entry)) else DoubleQuotedScalarString(entry)
    node.fa.set_flow_style()
    return node
