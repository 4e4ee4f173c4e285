"""A scenario as a table, for a notebook."""

from collections.abc import Container, Mapping, Sequence
from html import escape

from clusterbook.scenario.schema import Entry, schema

HEADER = ("key", "meaning", "value", "range", "origin", "why")


def scenario_html(name: str, entries: Mapping[str, Entry], stated: Container[str], formulas: Sequence[str]) -> str:
    """The user's own changes, then what the scenario files beneath them change in the defaults."""
    changed = {key: entry for key, entry in entries.items() if entry.place != "default" and not entry.chosen_by}
    own = {key: entry for key, entry in changed.items() if key in stated or not entry.place}
    inherited = {key: entry for key, entry in changed.items() if key not in own}
    parts = [f"<p>Scenario <b>{escape(name)}</b></p>"]
    if formulas:
        parts.append(f"<p>Your formulas: {', '.join(formulas)}.</p>")
    if own:
        parts.append(_table(own))
    if inherited and own:
        parts.append(f"<details><summary>Inherited values: {len(inherited)}</summary>{_table(inherited)}</details>")
    elif inherited:
        parts.append(_table(inherited))
    parts.append(f"<p>The other {len(entries) - len(changed)} keys follow the platform, the model or the defaults.</p>")
    return "".join(parts)


def _table(entries: Mapping[str, Entry]) -> str:
    rows = [_row("th", HEADER)]
    for name, entry in entries.items():
        key = schema()[name]
        value = entry.text or key.format(entry.value)
        rows.append(_row("td", (name, key.label, value, entry.range_text, entry.origin, entry.reason)))
    return f"<table><thead>{rows[0]}</thead><tbody>{''.join(rows[1:])}</tbody></table>"


def _row(tag: str, texts: tuple[str, ...]) -> str:
    cells = (f'<{tag} style="text-align: left">{escape(text)}</{tag}>' for text in texts)
    return f"<tr>{''.join(cells)}</tr>"
