"""The batch of a scenario's job, and what a token teaches at it. Batches here are in sequences."""

import numpy as np

from clusterbook.cluster.job import training_job, transformer
from clusterbook.cluster.replicas import sync_worth
from clusterbook.cluster.results import Answer
from clusterbook.layouts.batch import shareable_batch
from clusterbook.models.quantities import Count, Fraction
from clusterbook.models.training import batch as laws
from clusterbook.models.training.layout import Layout
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived


@derived
def critical_batch(s: Scenario) -> Count:
    """The batch at which a token teaches half of what it does at a small one."""
    return s["job.critical_batch_factor"] * laws.critical_tokens(s["job.tokens"]) / s["job.sequence"]


@derived
def largest_batch(s: Scenario) -> Count:
    """The most that `auto` allows."""
    return laws.LARGEST_SHARE * critical_batch(s)


@derived
def usual_batch(s: Scenario) -> Count:
    """What a team would choose for this model and these tokens, whatever its GPUs. It is not rounded."""
    model = transformer(s)
    tokens = laws.usual_tokens(s["job.tokens"], model.parameters(model.active_experts), model.parameters(model.experts))
    return np.minimum(tokens / s["job.sequence"], largest_batch(s))


@derived
def job_batch(s: Scenario, given: Layout) -> Count:
    """The stated batch, or else the usual one, raised to keep the GPUs busy and rounded to suit what `given` states."""

    def automatic() -> Count:
        least = np.where(s.where_auto("job.tokens_per_gpu"), usual_batch(s), laws.SMALLEST_BATCH / s["job.sequence"])
        wanted = np.maximum(least, _batch_for_gpus(s))
        return shareable_batch(training_job(s), given, s["job.gpus"], wanted, largest_batch(s))

    return s.unless_auto("job.batch", automatic)


def _batch_for_gpus(s: Scenario) -> Count:
    return s["job.gpus"] * s.unless_auto("job.tokens_per_gpu", laws.TOKENS_TO_KEEP_BUSY) / s["job.sequence"]


@derived
def token_worth(s: Scenario, batch: Count) -> Fraction:
    """What a token teaches at this batch, over what it teaches at a small one that is synchronised at every step."""
    return laws.worth_at_batch(batch, critical_batch(s)) * sync_worth(s)


@derived
def token_worth_range(s: Scenario, batch: Count) -> tuple[Fraction, Fraction]:
    """The same with the critical batch, and the cost of synchronising seldom, at their worst and at their best."""
    factor, loss = "job.critical_batch_factor", "job.sync_loss"
    low_factor, high_factor = s.entry(factor).range or (s[factor], s[factor])
    low_loss, high_loss = s.entry(loss).range or (s.entry(loss).value, s.entry(loss).value)
    worst, best = s.with_si({factor: low_factor, loss: high_loss}), s.with_si({factor: high_factor, loss: low_loss})
    return token_worth(worst, batch), token_worth(best, batch)


@derived
def batch_results(s: Scenario, batch: Count) -> Answer:
    """The critical batch, and whether it holds an automatic one down. A batch past it is doubted."""
    critical, sequence = critical_batch(s), s["job.sequence"]
    binds = s.is_auto("job.batch") and _batch_for_gpus(s) > largest_batch(s)
    s.doubt(
        binds,
        "The batch binds: it is held to {tokens} tokens, since no published run went further towards the critical "
        "batch. That leaves {each} tokens a step for each GPU, so more GPUs add little speed.",
        tokens=(batch * sequence, "number"),
        each=(batch * sequence / s["job.gpus"], "number"),
    )
    s.doubt(
        batch > critical,
        "A batch of {batch} sequences is past the critical batch of about {critical}, so a token teaches only {worth} "
        "of what it does at a small one. Lower job.batch, or plan for more tokens.",
        batch=(batch, "count"),
        critical=(np.round(critical), "count"),
        worth=(laws.worth_at_batch(batch, critical), "fraction"),
    )
    return {"critical_batch": critical, "batch_binds": binds}
