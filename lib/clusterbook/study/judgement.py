"""A verdict on a claim, with the figures behind it."""

import math
from dataclasses import asdict, dataclass, field
from html import escape
from typing import Any

import numpy as np

from clusterbook.questions import find_question
from clusterbook.scenario import Scenario, schema
from clusterbook.study.break_even import BreakEven
from clusterbook.study.ledger import Claim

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
    "plausible": "It needs unpublished inputs, and a tenth or more of the samples from our ranges meet it.",
    "unlikely": "It needs unpublished inputs, and fewer than a tenth of the samples from our ranges meet it.",
    "conflicts": "The claimant's own figures, or physics, give something else.",
    "untestable": "A figure would have to be published first.",
    "what-if": "This run changed one of the claim's premises, so it is compared, not judged.",
    "fitted": "This scenario was fitted to the claim, so it cannot judge it.",
}


@dataclass(frozen=True)
class Judgement:
    claim: Claim
    verdict: str
    reason: str  # one sentence
    computed: float = math.nan  # at the stated value of every input
    share: float | None = None  # of the samples that meet the claim
    interval: tuple[float, float] | None = None  # holds 90% of the samples
    break_even: BreakEven | None = None
    matters_most: str | None = None
    samples: np.ndarray = field(default_factory=lambda: np.array([]), repr=False)
    scenario: Scenario | None = field(default=None, repr=False)  # with the claim's own figures laid over it
    evidence: str = "none"
    switched_off: float | None = None  # the result without the mechanism that the claim credits

    @property
    def computed_text(self) -> str:
        return "" if math.isnan(self.computed) else self.claim.format(self.computed)

    @property
    def details(self) -> list[str]:
        """What the samples and the switch show, for a reader who wants more than the reason."""
        sentences = []
        if self.share is not None and self.interval:
            sentences.append(f"{share_text(self.share).capitalize()} of the samples from our ranges meet it.")
            low, high = map(self.claim.format, self.interval)
            if low != high:
                sentences.append(f"Nine in ten give {low.removesuffix(self.claim.suffix).strip()} to {high}.")
        if self.matters_most:
            sentences.append(f"Our figure moves most with the {schema()[self.matters_most].label}.")
        if self.switched_off is not None:
            sentences.append(f"With the mechanism off it is {self.claim.format(self.switched_off)}.")
        return sentences

    def record(self) -> dict[str, Any]:
        """The judgement as it stands in a report's JSON."""
        claim, tested = self.claim, self.verdict != "untestable"
        return claim.model_dump(include={"id", "report", "by", "source", "text", "headline", "comparator"}) | {
            "verdict": self.verdict,
            "evidence": self.evidence,
            "question": claim.question or None,
            "result": claim.result or None,
            "scenario": claim.scenario or None,
            "given": self._given(),
            "reported": claim.reported_value if tested else None,
            "computed": _finite(self.computed),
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
            "interval": self.interval and [_finite(end) for end in self.interval],
            "break_even": self.break_even and asdict(self.break_even),
            "matters_most": self.matters_most,
            "switch": list(claim.switch),
            "switched_off": _finite(self.switched_off),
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
            "computed": self.computed_text,
            "evidence": f"{self.evidence}. {EVIDENCE[self.evidence]}",
            "details": " ".join(self.details),
        }
        cells = [
            f'<tr><th>{name}</th><td style="text-align: left">{escape(text)}</td></tr>'
            for name, text in rows.items()
            if text
        ]
        title = f"<p><b>{escape(self.claim.text)}</b></p>"
        return f'<div class="mathjax_ignore">{title}<table>{"".join(cells)}</table></div>'


def share_text(share: float) -> str:
    """Rounded down, so that a share under the bar never reads as reaching it."""
    if share in (0, 1):
        return "all" if share else "none"
    return f"{math.floor(100 * share)}%" if share >= 0.01 else "under 1%"


def _finite(value: float | None) -> float | None:
    return value if value is not None and math.isfinite(value) else None
