"""A test of the judge: the GPU-hours of real runs are put to it as claims, once as stated and once cut to a third."""

import pandas as pd

from clusterbook import workbook
from clusterbook.study.ledger import Claim
from clusterbook.study.verdicts import judge, sampled_verdict

PRECISION = 0.01  # of each claim


def judged_runs() -> pd.DataFrame:
    """A row for each run of `params/measured/published-runs.csv`, with the verdicts on its `true` and `third` claims.

    A good judge seldom calls the first unlikely, and mostly calls the second so. The error of a whole run was fitted
    to these same runs, so the test is in sample.
    """
    runs = pd.read_csv(workbook.measured("published-runs.csv"), dtype=str, index_col="case")
    return pd.DataFrame([_verdicts(run.dropna()) for _, run in runs.iterrows()], runs.index, ["true", "third"])


def _verdicts(run: pd.Series) -> list[str]:
    true = judge(as_claim(run, 1), run["scenario"])
    return [true.verdict, sampled_verdict(as_claim(run, 1 / 3), true.samples, true.is_checked)]  # the same samples


def as_claim(run: pd.Series, share: float) -> Claim:
    """That the run took this share of its stated GPU-hours."""
    hours = share * float(run["measured_gpu_hours"])
    return Claim(
        id=str(run.name),
        by="its maker",
        source=run["source"],
        text=f"{run.name} took {hours:,.0f} GPU-hours.",
        question="cluster",
        result="gpu_time",
        comparator="about",
        reported=f"{hours} GPU-hours",
        tolerance=f"{PRECISION * hours} GPU-hours",
        scenario=run["scenario"],
        given=run.filter(like=".").to_dict(),
    )
