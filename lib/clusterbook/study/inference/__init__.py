"""Inference: given what was observed of a cluster, what must its inputs be?"""

from collections.abc import Sequence
from pathlib import Path

from clusterbook import workbook
from clusterbook.errors import InputError, suggest
from clusterbook.questions import as_scenario
from clusterbook.scenario import Scenario
from clusterbook.study.inference.kept import read_kept
from clusterbook.study.inference.observations import EXAMPLE, from_claim, from_text
from clusterbook.study.inference.posterior import Inference
from clusterbook.study.ledger import Claim, find_claim, ledger

__all__ = ["Inference", "figures_by", "infer"]

SAMPLES = 4096
MOST_SAMPLES = 2**18
MOST_OBSERVATIONS = 60


def infer(
    scenario: Scenario | str | Path,
    observe: Sequence[str] | str = (),
    claims: Sequence[str] | str = (),
    *,
    by: str | None = None,
    samples: int = SAMPLES,
    seed: int = 0,
    reuse: str | Path | None = None,
) -> Inference:
    """The inputs' ranges, as `uncertainty` samples them, conditioned on all the observations together.

    `observe` holds texts such as "goodput.goodput=78%..82%", and `claims` ids from the ledger. `by` adds every figure
    of one claimant. Observations that nothing can meet give a `share` of 0 and a `conflict`.
    `reuse` names a scenario that `infer --leave-out` wrote: the samples beside it are taken if they are still right.
    """
    scenario = as_scenario(scenario)
    if not 64 <= samples <= MOST_SAMPLES or samples & (samples - 1):
        raise InputError(f"samples: {samples} is not a power of two from 64 to {MOST_SAMPLES:,}. Try {SAMPLES}.")
    rows = [find_claim(name) for name in _listed(claims)]
    if by:
        rows += figures_by(by)
    if not 0 < len(rows) + len(_listed(observe)) <= MOST_OBSERVATIONS:
        raise InputError(f"Give from 1 to {MOST_OBSERVATIONS} claims or observations, such as {EXAMPLE}.")

    observations = [from_text(text, scenario) for text in _listed(observe)]
    observations += [from_claim(claim, scenario) for claim in rows]
    observations = list({each.name: each for each in observations}.values())
    kept = read_kept(workbook.params().get(str(reuse), Path(reuse)).with_suffix(".nc"), observations) if reuse else None
    return Inference(scenario, observations, samples, seed, kept)


def figures_by(claimant: str) -> list[Claim]:
    """The claimant's testable figures about the workbook's own cluster. A threshold of ours is no figure of theirs."""
    claims = list(ledger().values())
    if claimant not in (known := dict.fromkeys(claim.by for claim in claims)):
        raise InputError(f"by: no claim is by {claimant[:60]!r}. {suggest(claimant, known)}")
    return [claim for claim in claims if claim.by == claimant and not (claim.ours or claim.needs or claim.scenario)]


def _listed(texts: Sequence[str] | str) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)
