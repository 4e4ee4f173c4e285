"""Which of several cases is better, by what measure, and by how much."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from markupsafe import Markup, escape

from clusterbook.display.text import capital, join
from clusterbook.errors import InputError
from clusterbook.questions import NAMES, ask, find_question
from clusterbook.scenario import Scenario, fmt
from clusterbook.study.records import records as as_records

Record = Mapping[str, Any]
HIGHER = "higher"
MOST_MEASURES = 4
MOST_NAMES = 3  # of cases that tie
TIE = 1e-6  # values that are closer than this share of themselves, or of a whole, are equal
OF_THE_RUN = ("time_to_train", "cost", "token_worth")  # these come first, whatever the report is about
SHORT_NAMES = {  # other results are called by their meaning
    "time_to_train": "time to train",
    "cost": "cost of the run",
    "price_of_gpus": "price of the GPUs",
    "goodput": "goodput",
    "availability": "availability",
}
SIZES = {"job.tokens": "tokens trained on", "job.gpus": "job size"}
SHOW_SIZE = {"time_to_train", "tokens_per_second"}  # the measures that already credit a larger job


class Measure(NamedTuple):
    """A result in which the cases differ. Cases are known by their place in the list."""

    name: str
    label: str
    direction: str  # nothing, if neither is better
    unit: str
    values: list[Any]  # None where a case has no finite answer

    @property
    def texts(self) -> list[str]:
        return side_by_side(self.values, self.unit)

    @property
    def ranked(self) -> list[int]:
        """The cases that have an answer, the best first."""
        answered = [place for place, value in enumerate(self.values) if value is not None]
        return sorted(answered, key=self.values.__getitem__, reverse=self.direction == HIGHER)

    @property
    def best(self) -> list[int]:
        ranked = self.ranked
        return [place for place in ranked if _equal(self.values[place], self.values[ranked[0]], self.unit)]


def with_its_run(record: Record, scenario: Scenario) -> Record:
    """A report's record, with the time and cost of its scenario's training run if it does not give them itself."""
    try:
        run = ask("cluster", scenario.quietly())
    except InputError:  # such as a layout that cannot exist, which a report on storage never notices
        return record
    run = run[[name for name in OF_THE_RUN if name in run]]
    added = {
        "results": as_records(run)[0],
        "units": {name: result.units for name, result in run.items()},
        "labels": {name: result.long_name for name, result in run.items()},
        "inputs": {key: scenario[key] for key in SIZES},
    }
    return {**record} | {part: values | record.get(part, {}) for part, values in added.items()}


def deciding_measures(records: Sequence[Record]) -> list[Measure]:
    """The first results in which a case can be better than another. If the leader loses on any, one of those is too."""
    better = {
        name: result.better for each in NAMES for name, result in find_question(each).results.items() if result.better
    }
    labels = _labels(records)
    names = [name for name in dict.fromkeys([*OF_THE_RUN, *labels]) if name in labels and name in better]
    measures = _differing(records, {name: (labels[name], better[name]) for name in names})
    if measures:
        measures += _sizes(records, shown=bool(SHOW_SIZE & {measure.name for measure in measures}))
    leader = order_of_merit(len(records), measures)[0] if measures else None
    lost = [measure for measure in measures if leader not in measure.best]
    shown = measures[:MOST_MEASURES]
    if lost and lost[0] not in shown:
        shown[-1] = lost[0]
    return shown


def other_measures(records: Sequence[Record]) -> list[Measure]:
    """The first results in which the cases differ, for a report in which none makes a case better."""
    return _differing(records, {name: (label, "") for name, label in _labels(records).items()})[:MOST_MEASURES]


def _labels(records: Sequence[Record]) -> dict[str, str]:
    """What to call each result in a sentence, in the report's order: a short name, or its meaning's first clause."""
    labels = {}
    for record in records:
        for name in record["results"]:
            meaning = SHORT_NAMES.get(name) or record.get("labels", {}).get(name, name)
            labels[name] = re.split(r"[;,:] ", meaning)[0].replace("_", " ")
    return labels


def _differing(records: Sequence[Record], candidates: Mapping[str, tuple[str, str]]) -> list[Measure]:
    measures = []
    for name, (label, direction) in candidates.items():
        units = [record["units"][name] for record in records if name in record["units"]]
        values = [record["results"].get(name) for record in records]
        if units and all(value is None or isinstance(value, int | float) for value in values):
            measure = Measure(name, label, direction, units[0], values)
            if 0 < len(measure.best) < len(values):
                measures.append(measure)
    return measures


def _sizes(records: Sequence[Record], shown: bool) -> list[Measure]:
    """A smaller job or a shorter run needs less of everything, which does not make it the better one."""
    inputs = [{"results": record.get("inputs", {}), "units": dict.fromkeys(SIZES, "count")} for record in records]
    return _differing(
        inputs, {key: (label, HIGHER) for key, label in SIZES.items() if not (shown and key == "job.gpus")}
    )


def order_of_merit(cases: int, measures: Sequence[Measure]) -> list[int]:
    """All the cases, by the first measure, with ties left to the next."""
    order = list(range(cases))
    for measure in reversed(measures):
        sign = -1 if measure.direction == HIGHER else 1
        merit = [(value is None, sign * (value or 0)) for value in measure.values]
        order.sort(key=merit.__getitem__)
    return order


def decision(names: Sequence[str], measures: Sequence[Measure]) -> list[Markup]:
    """The outcome in a sentence, then a sentence for each measure. Nothing if no measure tells the cases apart."""
    if not measures:
        return []
    names = [f"<i>{escape(name)}</i>" for name in names]  # from here on, all text is HTML
    winners = [place for place in range(len(names)) if all(place in measure.best for measure in measures)]
    if winners:
        verb = "is" if len(winners) == 1 else "are"
        outcome = f"{_named(names, winners)} {verb} {'better' if len(names) == 2 else 'best'}."
    else:
        leader = order_of_merit(len(names), measures)[0]
        rival = next(measure for measure in measures if leader not in measure.best)
        won = [measure.label for measure in measures[:2] if leader in measure.best]
        outcome = f"It is a trade-off: {names[leader]} wins on {escape(join(won))}, "
        outcome += f"and {_named(names, rival.best)} on {escape(rival.label)}."
    return [Markup(f"<b>{outcome}</b>"), *(Markup(_margin(names, each)) for each in results_among(measures))]


def results_among(measures: Sequence[Measure]) -> list[Measure]:
    return [measure for measure in measures if measure.name not in SIZES]


def _margin(names: Sequence[str], measure: Measure) -> str:
    best, texts = measure.best, [escape(text) for text in measure.texts]
    label, winners, others = escape(capital(measure.label)), _named(names, best), measure.ranked[len(best) :]
    if not others:
        return f"{label}: <b>{texts[best[0]]}</b> for {winners}; no other case has a figure."
    second, last = others[0], others[-1]
    winning, losing = map(escape, side_by_side([measure.values[best[0]], measure.values[second]], measure.unit))
    sentence = f"{label}: <b>{winning}</b> for {winners}, against {losing} for {names[second]}"
    sentence += f"{escape(_gap(measure, best[0], second))}."
    if texts[last] != texts[second]:
        sentence += f" The worst is {names[last]}, with {texts[last]}."
    return sentence


def _gap(measure: Measure, one: int, other: int) -> str:
    gap = abs(measure.values[one] - measure.values[other])
    if measure.unit == "flag":
        return ""
    if measure.unit == "fraction":
        return f", a gap of {fmt(100 * gap)} points"
    return f", a gap of {fmt(gap, measure.unit)}"


def _named(names: Sequence[str], places: Sequence[int]) -> str:
    if len(places) > MOST_NAMES:
        return f"{names[places[0]]} and {len(places) - 1} others"
    return join(names[place] for place in places)


def side_by_side(values: Sequence[Any], unit: str) -> list[str]:
    """The values as people write them, with further figures if those that differ would otherwise all read alike."""
    texts = [fmt(value, unit) for value in values]
    numbers = [value for value in values if isinstance(value, float)]
    if len(set(texts)) == 1 and numbers and not _equal(min(numbers), max(numbers), unit):
        for digits in range(4, 8):
            texts = [fmt(value, unit, digits) for value in values]
            if len(set(texts)) > 1:
                break
    return texts


def _equal(one: float, other: float, unit: str) -> bool:
    scale = 1 if unit == "fraction" else max(abs(one), abs(other))
    return abs(one - other) <= TIE * scale
