"""What the observations say about the inputs."""

from collections.abc import Sequence
from functools import cached_property
from html import escape
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from scipy import stats

from clusterbook.errors import InputError
from clusterbook.scenario import Scenario, schema
from clusterbook.scenario.ranges import values_at
from clusterbook.scenario.units import fmt
from clusterbook.study.inference.choice import all_hold, consistent_values, rounded
from clusterbook.study.inference.conditioning import QUANTILES, Conditioner
from clusterbook.study.inference.kept import Kept, write_kept
from clusterbook.study.inference.left_out import MOST_SAMPLES, leave_each_out
from clusterbook.study.inference.observations import Observation, from_text, without_own_inputs
from clusterbook.study.inference.sampler import SMALLEST_SHARE
from clusterbook.study.ledger import ledger

ENOUGH_SAMPLES = 200  # then a 5th percentile lies between the 2nd and the 8th
NARROWED = 0.1  # the least gap between the cumulative shares of prior and posterior
TRADING = 0.25  # the least rank correlation
NOISE = 2.5  # over the root of the effective samples: a gap or a correlation that chance could give


class Inference:
    """The inputs' ranges, conditioned on some observations. `infer` makes one."""

    def __init__(
        self, scenario: Scenario, observations: Sequence[Observation], samples: int, seed: int, kept: Kept | None = None
    ) -> None:
        self.prior, self.observations, self.reused = scenario, list(observations), kept is not None
        self._left_out = kept.left_out if kept else None
        self._conditioner = Conditioner(kept.size if kept else samples, seed)
        found = kept.found if kept else self._conditioner.condition(observations)
        conflict = [] if found.share else self._conditioner.smallest_conflict(observations)
        self._found = self._conditioner.with_idle_inputs(found, observations)
        self._keys = [key for key in schema() if key in self._found.samples]

        self.share = self._found.share
        self.effective_samples = round(self._found.effective_samples)
        self.samples = pd.DataFrame({key: self._found.samples[key] for key in self._keys})
        self.ranks = pd.DataFrame({key: self._found.ranks[key] for key in self._keys})
        self.labels = {key: schema()[key].label for key in self._keys}
        self.conflict = [each.name for each in conflict]

    @cached_property
    def inputs(self) -> pd.DataFrame:
        """For each key, its percentiles before and after, and the largest gap between the two distributions."""
        rows = {}
        for key in self._keys:
            whole, span = schema()[key].unit == "count", self.prior.entry(key).range or (0, 0)
            before = values_at(np.array(list(QUANTILES.values())), span, whole)
            after = np.quantile(self.samples[key], list(QUANTILES.values()), method="nearest")
            rows[key] = [*after, *before, stats.kstest(self._found.ranks[key], "uniform", method="asymp").statistic]
        columns = [*QUANTILES, *(f"prior_{name}" for name in QUANTILES), "moved"]
        return pd.DataFrame.from_dict(rows, orient="index", columns=columns).rename_axis("input")

    @cached_property
    def narrowed(self) -> list[str]:
        """The keys that the evidence moved or narrowed, most first."""
        moved = self.inputs.moved.sort_values(ascending=False, kind="stable")
        return list(moved.index[moved > max(NARROWED, self._noise)])

    @property
    def left_alone(self) -> list[str]:
        return [key for key in self._keys if key not in self.narrowed]

    @cached_property
    def trades(self) -> list[tuple[str, str, float]]:
        """Pairs of keys that the evidence ties together, with their rank correlation, strongest first."""
        correlation = self.samples.corr("spearman")
        pairs = [(one, other, float(correlation[one][other])) for one, other in combinations(self._keys, 2)]
        strong = [pair for pair in pairs if abs(pair[2]) > max(TRADING, 1.5 * self._noise)]
        return sorted(strong, key=lambda pair: -abs(pair[2]))

    @property
    def warnings(self) -> list[str]:
        if self.share and self.effective_samples < ENOUGH_SAMPLES:
            worth = f"The samples are worth only {self.effective_samples} independent ones, so these figures are rough."
            return [f"{worth} Ask for more samples, or widen the narrowest bounds."]
        return []

    @property
    def summary(self) -> str:
        if len(self.conflict) == 1:
            return (
                f"Nothing within the inputs' ranges meets {self.conflict[0]}. Check it, or widen a range for a reason."
            )
        if self.conflict:
            return (
                f"Nothing within the inputs' ranges meets these together: {'; '.join(self.conflict)}. Each smaller set "
                f"can be met. The search reaches down to a share of {SMALLEST_SHARE:g}."
            )
        chance = fmt(self.share, "fraction", 2) if self.share >= 1e-3 else f"1 in {fmt(1 / self.share, 'number', 2)}"
        moved = f"They narrow {len(self.narrowed)} of the {len(self._keys)} inputs that have a range."
        return f"The observations hold together in {chance} of the cases within the inputs' ranges. {moved}"

    @cached_property
    def values(self) -> dict[str, dict[str, Any]]:
        """One set of values, as in a scenario file, at which all the observations hold together."""
        if self.conflict:
            raise InputError(f"No scenario can be made. {self.summary}")
        if not self._keys:
            return {}
        chosen = consistent_values(self.prior, self.observations, self._found, self.narrowed)
        fitted = {key for key in self._keys if key in self.narrowed or chosen[key] != self.prior[key]}
        for observation in self.observations:  # one that the stated values met all along was still fitted to
            shared = list(without_own_inputs(observation).ranges)
            if shared and fitted.isdisjoint(shared):
                fitted.add(self.inputs.moved[shared].idxmax())
        return {key: self._fitted(key, chosen[key]) for key in self._keys if key in fitted}

    @property
    def scenario(self) -> Scenario:
        return self.prior.with_values(self.values, "inferred")

    @property
    def unmet(self) -> list[str]:
        """Observations that `scenario` misses, because they need other values of their own conditions."""
        stated = {key: np.array([self.scenario[key]], float) for key in self.values}
        shared = [without_own_inputs(each) for each in self.observations]
        return [each.name for each in shared if not all_hold([each], stated, exactly=True).all()]

    def left_out(self) -> pd.DataFrame:
        """Each observation as the prior predicts it, and as all the others do. It takes one inference for each."""
        if self._left_out is None:
            self._left_out = leave_each_out(self.observations, self._conditioner)
        return self._left_out

    def keep(self, path: str | Path) -> None:
        """Write the samples and `left_out()` to a NetCDF file, for the `reuse` of a later `infer`."""
        if self.conflict:
            raise InputError(f"There are no samples to keep. {self.summary}")
        write_kept(Path(path), self.observations, Kept(self._found, self.left_out()))

    def predict(self, result: str) -> xr.DataArray:
        """Samples of a result, such as "cluster.site_power", from the prior and from the posterior.

        It may have conditions of its own, after " when ".
        """
        name, when, conditions = result.partition(" when ")
        wanted = from_text(f"{name}=..{when}{conditions}", self.prior, needs_bounds=False)
        prior = self._conditioner.prior(wanted)
        values = []
        for samples in (prior, prior | self._found.samples):
            values.append(wanted.predict({column: drawn[:MOST_SAMPLES] for column, drawn in samples.items()}))
        attributes = {"units": wanted.unit, "long_name": wanted.question.results[wanted.result].meaning}
        both = np.stack(np.broadcast_arrays(*values))
        return xr.DataArray(both, {"given": ["prior", "posterior"]}, ("given", "sample"), wanted.result, attributes)

    def record(self) -> dict[str, Any]:
        """As `infer --json` prints it."""
        return {
            "inputs": self.inputs.to_dict("index"),
            "share": self.share,
            "effective_samples": self.effective_samples,
            "narrowed": self.narrowed,
            "left_alone": self.left_alone,
            "trades": [{"inputs": [one, other], "correlation": strength} for one, other, strength in self.trades],
            "conflict": self.conflict,
            "summary": self.summary,
            "warnings": self.warnings,
        }

    def narrowed_table(self) -> pd.DataFrame:
        """The narrowed inputs in words: nine cases in ten before and after, and the median after."""
        rows = []
        for key, row in self.inputs.loc[self.narrowed].iterrows():
            text = {name: schema()[key].format(value) for name, value in row.drop("moved").items()}
            before, after = f"{text['prior_p05']} to {text['prior_p95']}", f"{text['p05']} to {text['p95']}"
            rows.append((schema()[key].label, key, before, after, text["p50"]))
        return pd.DataFrame(rows, columns=["input", "key", "90% before", "90% after", "median after"])

    def __repr__(self) -> str:
        return f"<Inference: {self.summary}>"

    def _repr_html_(self) -> str:
        text = escape(" ".join([self.summary, *self.warnings]))
        return f"<p>{text}</p>{self.narrowed_table().to_html(index=False) if self.narrowed else ''}"

    @property
    def _noise(self) -> float:
        return NOISE / max(self.effective_samples, 1) ** 0.5

    def _fitted(self, key: str, value: float) -> dict[str, Any]:
        """The value with the posterior's 90% as its range, marked with every claim that it can no longer judge."""
        observed = {(each.question.name, each.result) for each in self.observations if key in each.ranges}
        claims = [name for name, claim in ledger().items() if (claim.question, claim.result) in observed]
        low, high = (rounded(key, self.inputs.loc[key, end], 3) for end in ("p05", "p95"))
        ends = [schema()[key].format(end, digits=15) for end in (min(low, value), max(high, value))]
        entry = {"value": schema()[key].format(value, digits=15), "range": ends, "origin": "fitted"}
        entry["why"] = "inferred from observed results; the inputs that trade against it were chosen with it"
        return entry | {"claim": " ".join(claims)} if claims else entry
