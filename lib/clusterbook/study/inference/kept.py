"""An inference on disk, so that a report need not repeat minutes of sampling. A stale one is never used."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import xarray as xr

from clusterbook.files import write_whole
from clusterbook.study.inference.conditioning import Conditioned, Conditioner, columns_of, samples_at
from clusterbook.study.inference.observations import Observation

CHECK_POINTS = 4  # of the prior, at which today's model must give what it gave then
STEPS = 2**16  # in which a share of the prior is stored


class Kept(NamedTuple):
    found: Conditioned
    left_out: pd.DataFrame

    @property
    def size(self) -> int:
        return max(map(len, self.found.samples.values()), default=64)


def write_kept(path: Path, observations: Sequence[Observation], kept: Kept) -> None:
    columns = list(columns_of(observations))
    steps = np.array([kept.found.ranks[column] * STEPS for column in columns]).reshape(len(columns), kept.size)
    stored = xr.Dataset.from_dataframe(kept.left_out).assign(
        ranks=xr.DataArray(steps.astype(np.uint16), {"column": columns}, ("column", "sample")),
        fingerprint=("figure", _fingerprint(observations)),
    )
    stored.attrs = {"share": kept.found.share, "effective_samples": kept.found.effective_samples}
    if _formulas_changed(observations):
        stored.attrs["formulas_changed"] = ", ".join(_formulas_changed(observations))
    write_whole(path, bytes(stored.to_netcdf(engine="h5netcdf")))


def read_kept(path: Path, observations: Sequence[Observation]) -> Kept | None:
    """None if there is no such file, or if the observations, the ranges or the model have changed since."""
    if not path.is_file():
        return None
    stored, columns = xr.load_dataset(path, engine="h5netcdf"), list(columns_of(observations))
    if _formulas_changed(observations) or "formulas_changed" in stored.attrs:  # a few points might not show it
        return None
    if list(stored.observation) != [each.name for each in observations] or list(stored.column) != columns:
        return None
    if not np.allclose(stored.fingerprint, _fingerprint(observations), rtol=1e-6, atol=0, equal_nan=True):
        return None
    points = (stored.ranks.values + 0.5) / STEPS
    ranks = dict(zip(columns, points, strict=True))
    found = Conditioned(samples_at(observations, points), ranks, float(stored.share), float(stored.effective_samples))
    return Kept(found, stored.drop_dims(["column", "sample", "figure"]).to_dataframe())


def _formulas_changed(observations: Sequence[Observation]) -> list[str]:
    return sorted({name for each in observations for name in each.scenario.changed_formulas})


def _fingerprint(observations: Sequence[Observation]) -> np.ndarray:
    """Every bound and range, and what the model gives at a few points."""
    figures: list[float] = []
    for each in observations:
        predicted = each.predict(Conditioner(CHECK_POINTS, seed=0).prior(each))
        figures += [each.low, each.high, *np.ravel(list(each.ranges.values())), *predicted]
    return np.array(figures)
