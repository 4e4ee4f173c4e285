"""A verdict on a claim, with the figures behind it."""

import math
from dataclasses import asdict, dataclass, field
from html import escape
from typing import Any, NamedTuple

import numpy as np

from clusterbook.questions import find_question
from clusterbook.scenario import Scenario, fmt, schema
from clusterbook.study.break_even import BreakEven
from clusterbook.study.ledger import Claim
from clusterbook.study.records import finite

# How much stands behind a computed figure. A verdict says whether a claim holds; this says how far to trust that.
EVIDENCE = {
    "arithmetic": "It follows from the published figures alone.",
    "measured": "It comes from a model that we checked against measurements of other systems.",
    "modelled": "It comes from a model that no measurement checks.",
    "assumed": "It only restates our own assumptions, so it is no evidence about the cluster.",
    "none": "Nothing can be computed from what is published.",
}
VERDICTS = {
    "consistent": "The published figures alone give it. That is arithmetic, not an audit.",
    "plausible": "It needs unpublished inputs, and lies within what our assumptions about them give.",
    "unlikely": "It needs unpublished inputs, and few of the cases that our assumptions give come near it.",
    "conflicts": "The claimant's own figures, or physics, give something else.",
    "untestable": "We cannot tell: a figure is unpublished, or our model was not checked on such a case.",
    "what-if": "This scenario changes a premise of the claim or a formula behind it, so it is compared, not judged.",
    "fitted": "This scenario was fitted to the claim, so it cannot judge it.",
}
PLAUSIBLE_SHARE = 0.1  # of our cases, in which a bound must hold
TAIL = 0.025  # of our cases, at each end, in which a figure is unlikely: the usual test at 95%
WIDE = 3  # a range whose ends are further apart than this factor would pass claims that are far off


class Reproduction(NamedTuple):
    """The claim's figure, from inputs that were chosen to give it. It shows how the claim could be true, no more."""

    value: float
    values: dict[str, Any]  # the fitted inputs, as a scenario file has them
    scenario: Scenario
    text: str


@dataclass(frozen=True)
class Judgement:
    claim: Claim
    verdict: str
    reason: str
    computed: float = math.nan  # at the stated value of every input
    share: float | None = None  # of the samples that meet the claim
    interval: tuple[float, float] | None = None  # holds 90% of the samples
    break_even: BreakEven | None = None
    condition: str = ""  # the break-even, as a sentence
    matters_most: str | None = None
    influence: dict[str, tuple[float, float]] = field(default_factory=dict)  # the result at each end of a key's range
    is_mostly_our_error: bool = False  # whether the error of our model moves the result more than any input
    samples: np.ndarray = field(default_factory=lambda: np.array([]), repr=False)
    scenario: Scenario | None = field(default=None, repr=False)  # with the claim's own figures laid over it
    evidence: str = "none"
    switched_off: float | None = None  # the result without the mechanism that the claim credits
    doubts: tuple[str, ...] = ()  # why the model may be off here
    is_checked: bool = True  # if not, a claim that misses our range may be our model's fault
    formulas_changed: tuple[str, ...] = ()
    reproduced: Reproduction | None = field(default=None, repr=False)

    @property
    def median(self) -> float:
        return float(np.quantile(self.samples, 0.5, method="nearest")) if self.samples.size else self.computed

    @property
    def rank(self) -> float | None:
        """The share of the samples that lie below the reported figure."""
        return float(np.mean(self.samples < np.mean(self.claim.reported_value))) if self.samples.size else None

    @property
    def is_weak(self) -> bool:
        """Whether a figure passed only a test that far other figures would pass too."""
        if self.verdict != "plausible" or not self.claim.has_two_ends or not self.interval:
            return False
        low, high = self.interval
        return high > max(WIDE * low, low)

    @property
    def shown(self) -> float:
        """Our central figure. Where the stated inputs give one outside our own range, it is the median."""
        low, high = self.interval or (-math.inf, math.inf)
        return self.computed if low <= self.computed <= high else self.median

    @property
    def computed_text(self) -> str:
        return "" if math.isnan(self.shown) else self.claim.format(self.shown)

    @property
    def interval_text(self) -> str:
        """Nothing, if there is no range or its ends read the same."""
        if not self.interval:
            return ""
        low, high = map(self.claim.format, self.interval)
        (figure, _, words), (_, _, same_words) = low.partition(" "), high.partition(" ")
        if low == high:
            return ""
        return f"{figure if words == same_words else low.removesuffix(self.claim.suffix).strip()} to {high}"

    @property
    def details(self) -> list[str]:
        """What the samples and the switch show, for a reader who wants more than the reason."""
        sentences = []
        if self.interval_text:
            sentences.append(f"Our range holds nine in ten of {self.samples.size:,} cases drawn from our assumptions.")
        if self.is_mostly_our_error:
            sentences.append("Our model's own error, as measured on real runs, widens it more than any input does.")
        if self.matters_most:
            sentences.append(f"Of the inputs, the {schema()[self.matters_most].label} matters most.")
        if self.switched_off is not None:
            sentences.append(f"Without the mechanism that it credits, we get {self.claim.format(self.switched_off)}.")
        return sentences

    def record(self) -> dict[str, Any]:
        """The judgement as it stands in a report's JSON."""
        claim, tested, again = self.claim, not self.claim.needs, self.reproduced
        from_ledger = {"id", "report", "by", "source", "text", "headline", "comparator", "suffix"}
        return claim.model_dump(include=from_ledger) | {
            "verdict": self.verdict,
            "evidence": self.evidence,
            "question": claim.question or None,
            "result": claim.result or None,
            "scenario": claim.scenario or None,
            "given": self._given(),
            "reported": claim.reported_value if tested else None,
            "computed": finite(self.computed),
            "unit": claim.unit if tested else None,
            "measure": find_question(claim.question).results[claim.result].meaning if tested else None,
            "reported_text": claim.reported_text,
            "computed_text": self.computed_text,
            "reason": self.reason,
            "details": self.details,
            "ours": claim.ours or None,
            "note": claim.note or None,
            "needs": claim.needs or None,
            "meets": bool(claim.meets(self.computed)) if tested else None,
            "share": self.share,
            "share_text": None if self.share is None else share_text(self.share),
            "shown": finite(self.shown),
            "interval": self.interval and [finite(end) for end in self.interval],
            "interval_text": self.interval_text,
            "weak": self.is_weak,
            "break_even": self.break_even and asdict(self.break_even),
            "condition": self.condition or None,
            "matters_most": self.matters_most,
            "switch": list(claim.switch),
            "switched_off": finite(self.switched_off),
            "doubts": list(self.doubts),
            "formulas_changed": list(self.formulas_changed),
            "reproduced": again and {"value": finite(again.value), "with": again.values, "text": again.text},
            "settled_by": claim.settled_by or None,
        }

    def _given(self) -> list[dict[str, str]]:
        """The claim's own inputs, which replace the scenario's. Those that only clear a value are left out."""
        if self.scenario is None:
            return []
        given = []
        for key in self.claim.given:
            if key in schema() and (entry := self.scenario.entry(key)).value not in ("", ()):
                shown = {"text": self.scenario.text(key), "range": entry.range_text, "origin": entry.origin}
                given.append({"key": key, "label": schema()[key].label} | shown)
        return given

    def _repr_html_(self) -> str:
        rows = {
            "verdict": f"{self.verdict}. {self.reason}",
            "our threshold" if self.claim.ours else "reported": self.claim.reported_text,
            "reproduced": self.reproduced.text if self.reproduced else "",
            "computed" if self.shown == self.computed else "middle case": self.computed_text,
            "our range": self.interval_text,
            "evidence": f"{self.evidence}. {EVIDENCE[self.evidence]}",
            "details": " ".join([self.condition, *self.details, *self.doubts]).strip(),
        }
        cells = [
            f'<tr><th>{name}</th><td style="text-align: left">{escape(text)}</td></tr>'
            for name, text in rows.items()
            if text
        ]
        title = f"<p><b>{escape(self.claim.text)}</b></p>"
        return f'<div class="mathjax_ignore">{title}<table>{"".join(cells)}</table></div>'


def share_text(share: float) -> str:
    """With a further figure if rounding would lift a share to the bar that it misses."""
    if share in (0, 1):
        return "all" if share else "none"
    return fmt(share, "fraction", 3 if share < PLAUSIBLE_SHARE <= round(share, 3) else 2)
