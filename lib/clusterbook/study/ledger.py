"""The claims in params/claims.yaml, and the sources in params/sources.yaml."""

import re
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, model_validator

from clusterbook import workbook
from clusterbook.errors import InputError, suggest
from clusterbook.questions import RENAMED, find_question
from clusterbook.scenario.layers import is_path
from clusterbook.scenario.schema import find_key
from clusterbook.scenario.settings import checked_row, settings
from clusterbook.scenario.units import fmt, parse
from clusterbook.scenario.yaml_file import place_of, read_yaml

GENERAL_PAGE = "checks"  # the report that works out the claims which name none
SLACK = 1e-9  # so that floating point never decides a verdict
MILLION_HOURS = 3.6e9  # seconds


class Source(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    title: str
    url: str = ""
    second_hand: bool = False


class Claim(BaseModel):
    """One row of the ledger."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    id: str
    report: str = GENERAL_PAGE
    by: str
    source: str
    text: str
    headline: bool = False
    question: str = ""
    result: str = ""
    comparator: Literal["at least", "at most", "between", "about"] | None = None
    reported: str | tuple[str, str] | None = None
    tolerance: str | None = None
    ours: str = ""
    premises: list[str] = []
    given: dict[str, Any] = {}
    break_even: str = ""
    needs: str = ""
    note: str = ""
    scenario: str = ""  # the cluster that the claim is about, if that is not the workbook's
    switch: dict[str, Any] = {}  # values that turn off the mechanism that the claim credits
    suffix: str = ""  # words that follow a bare figure, such as "tiers of switches"
    reproduced_with: dict[str, Any] = {}  # values that were fitted to the claim. They play no part in its verdict
    settled_by: str = ""  # one sentence
    _usual_scenario: str = workbook.DEFAULT  # of the workbook whose ledger holds the claim
    _place: str = "claims.yaml"

    @model_validator(mode="before")
    @classmethod
    def _under_todays_name(cls, row: Any) -> Any:
        """A stored ledger may name a result as an earlier release did."""
        name = f"{row.get('question')}.{row.get('result')}" if isinstance(row, dict) else ""
        return row | {"result": RENAMED[name]} if name in RENAMED else row

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if not self.needs and not (self.question and self.result and self.comparator and self.reported):
            raise ValueError("give question, result, comparator and reported, or say in `needs` what is missing")
        if (self.comparator == "about") != (self.tolerance is not None):
            raise ValueError("`about` needs a tolerance, and no other comparator takes one")
        if (self.comparator == "between") != isinstance(self.reported, tuple):
            raise ValueError("`between` needs reported: [low, high], and no other comparator takes two values")
        return self

    @property
    def subject(self) -> str:
        """The name or path of the scenario that the claim is about."""
        if is_path(self.scenario):
            return str(workbook.params()["claims"].parent / self.scenario)
        return self.scenario or self._usual_scenario

    @property
    def has_two_ends(self) -> bool:
        return self.comparator in ("about", "between")

    @property
    def unit(self) -> str:
        results = find_question(self.question).results
        if self.result not in results:
            raise InputError(f"{self.question} has no result {self.result!r}. {suggest(self.result, results)}")
        return results[self.result].unit

    @property
    def reported_value(self) -> Any:
        """The reported figure in SI units, or the two ends of it."""
        if isinstance(self.reported, tuple):
            return [parse(end, self.unit) for end in self.reported]
        return parse(self.reported, self.unit)

    @property
    def reported_text(self) -> str:
        if isinstance(self.reported, tuple):
            return self._with_suffix(" to ".join(self.reported))
        if self.comparator is None or (self.comparator == "about" and self._tolerance == 0):
            return self._with_suffix(self.reported or "")
        return self._with_suffix(f"{self.comparator} {self.reported}")

    @property
    def bounds(self) -> tuple[float, float]:
        """The lowest and the highest value of the result that bear the claim out."""
        reported = self.reported_value
        if self.comparator == "between":
            return reported[0], reported[1]
        if self.comparator == "at least":
            return reported, np.inf
        if self.comparator == "at most":
            return -np.inf, reported
        return reported - self._tolerance, reported + self._tolerance

    @property
    def _tolerance(self) -> float:
        return parse(self.tolerance, self.unit) if self.tolerance else 0

    def meets(self, values: Any) -> Any:
        """Whether these values of the result bear the claim out."""
        low, high = self.bounds
        return (values >= low - SLACK * abs(low)) & (values <= high + SLACK * abs(high))

    def format(self, value: Any) -> str:
        """A value of the result, with a further figure if rounding would put it on the wrong side of the claim."""
        if self.unit == "fraction" and 0 < value < 1e-6:
            return self._with_suffix(_odds(value))
        if self.unit == "count" and 1e9 <= value < np.inf:
            return self._with_suffix(f"{fmt(value / 1e9, 'number', 4)} billion")
        if self.unit == "GPU-s" and MILLION_HOURS <= value < np.inf:
            return self._with_suffix(f"{fmt(value / MILLION_HOURS, 'number')} million GPU-hours")
        digits = 3
        while digits < 5 and self.meets(float(f"{value:.{digits}g}")) != self.meets(value):
            digits += 1
        return self._with_suffix(fmt(value, self.unit, digits, self._unit_to_show(value)))

    def _unit_to_show(self, value: float) -> str | None:
        """The claimant's own, for a rate in bits and for a time near theirs: 2.98 h reads better beside 3 h."""
        written = re.search(r"[kMGTPE]b/s|(?<=\d )(min|h|d)$", str(self.reported))
        if written and self.unit == "s":
            return written[0] if self.reported_value / 2 < value < self.reported_value * 5 else None
        return written[0] if written and self.unit == "B/s" else None

    def _with_suffix(self, figure: str) -> str:
        return f"{figure} {self.suffix}".strip()


def _odds(chance: float) -> str:
    """A chance under one in a million, in words."""
    for name, size in (("million", 1e6), ("billion", 1e9), ("trillion", 1e12)):
        if chance * size > 1e-3:
            return f"1 in {1 / chance / size:.3g} {name}"
    return "under 1 in 1,000 trillion"


def sources() -> dict[str, Source]:
    """The workbook's own, and those that the shipped scenarios cite."""
    known: dict[str, Source] = {}
    for path in dict.fromkeys([_shipped("sources"), workbook.params()["sources"]]):
        rows = read_yaml(path) or {}
        if not isinstance(rows, dict):
            raise InputError(f"{path}: each source needs a key, as in `PAPER: {{title: ..., url: ...}}`.")
        known |= {str(key): checked_row(Source, fields, key.place) for key, fields in rows.items()}
    return known


def ledger() -> dict[str, Claim]:
    """Every claim of the workbook by its id, in the order of the file."""
    return _read_ledger(workbook.params()["claims"], workbook.DEFAULT)


def shipped_ledger() -> dict[str, Claim]:
    """The claims that the shipped notebooks work out, whichever workbook is in use."""
    return _read_ledger(_shipped("claims"), settings(_shipped("workbook")).scenario)


def find_claim(name: str) -> Claim:
    own = ledger()
    claim = own.get(name) or shipped_ledger().get(name)
    if claim is None:
        raise InputError(f"{name[:60]!r} is not a claim. {suggest(name, own)}")
    return claim


def claims_of(*reports: str) -> list[Claim]:
    """The rows that name these reports. A shipped report keeps its own claims in a workbook that has none of them."""
    own = ledger()
    shipped = [claim for claim in shipped_ledger().values() if claim.report in reports]
    if any(claim.id in own for claim in shipped):
        shipped = []
    return shipped + [claim for claim in own.values() if claim.report in reports]


def check_claim(claim: Claim) -> None:
    """Refuse a row whose question, result or figures are mistaken. That imports its question, so `ledger` does not."""
    if claim.needs:
        return
    try:
        if claim.unit in ("text", "flag"):
            raise InputError(f"{claim.result} is no number. Choose a result that is one.")
        low, high = claim.bounds
        if low > high:
            raise InputError("no figure can meet this claim. Give the lower end first.")
    except InputError as error:
        raise InputError(f"{claim._place}: {error}") from None


def _shipped(name: str) -> Path:
    return workbook.SHIPPED / "params" / f"{name}.yaml"


def _read_ledger(path: Path, usual_scenario: str) -> dict[str, Claim]:
    rows, known, claims = read_yaml(path) or [], sources(), {}
    if not isinstance(rows, list):
        raise InputError(f"{path}: the claims must be a list. Start each with `- id: NAME`.")
    for fields in rows:
        place = place_of(next(iter(fields), "") if isinstance(fields, dict) else fields, str(path))
        claim = checked_row(Claim, fields, place)
        claim._usual_scenario, claim._place = usual_scenario, place
        for key in filter(None, [*claim.premises, claim.break_even, *claim.switch]):
            find_key(key, place)
        if claim.source not in known:
            raise InputError(f"{place}: source: {claim.source} is not in sources.yaml. Add it there.")
        if claim.id in claims:
            raise InputError(f"{place}: the id {claim.id} is used twice. Rename one.")
        claims[claim.id] = claim
    return claims
