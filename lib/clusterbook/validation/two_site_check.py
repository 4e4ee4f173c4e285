"""The step model beside CrossPipe's pipeline over two sites (Chen et al. 2025, table 5)."""

import pandas as pd

from clusterbook import workbook
from clusterbook.models.fabric.links import fibre_delay
from clusterbook.questions import step
from clusterbook.scenario import load

FORWARD_PASS = 0.038  # seconds, the unit of the paper's delays
ACTIVATIONS = 2 * 4096 * 8192  # bytes that cross for each microbatch: 16 bits, by the sequence, by the width
CROSSPIPE = {
    "model.layers": 62,
    "hardware": {"domain_gpus": 4, "tray_gpus": 4, "memory": "96 GB"},
    "site.building_gpus": 16,
    "job": {
        "gpus": 32,
        "sequence": 4096,
        "tensor": 4,
        "pipeline": 8,
        "context": 1,
        "interleave": 1,
        "microbatch": 1,
        "recompute": "none",
        "crossing": "pipeline",
        "schedule": "1f1b",
    },
}


def two_site_check() -> pd.DataFrame:
    """A row for each slower link, by its `latency` and the `transfer` time of one microbatch, in seconds.

    The first is the best link that was measured with a delay. `measured` and `predicted` are the time that a link adds
    to a step on that one, and `error` is the second over the first, less one. The schedule is plain 1F1B.
    """
    runs = pd.read_csv(workbook.measured("training-runs-two-sites.csv")).query("transfer_over_forward > 0")
    latency, transfer = FORWARD_PASS * runs.latency_over_forward, FORWARD_PASS * runs.transfer_over_forward
    measured = runs.batch * runs.seconds_per_microbatch
    predicted = pd.Series(list(map(_step, runs.batch, latency, transfer)), runs.index)
    table = pd.DataFrame({"latency": latency, "transfer": transfer, "source": runs.source})
    table = table.assign(measured=measured - measured.iloc[0], predicted=predicted - predicted.iloc[0])
    return table.assign(error=table.predicted / table.measured - 1).reset_index(drop=True)


def _step(batch: int, latency: float, transfer: float) -> float:
    s = load("h100-cluster", CROSSPIPE | {"job.batch": batch})
    link = ACTIVATIONS / transfer / s["collective.backbone_efficiency"]
    return float(
        step.answer(s.with_si({"fabric.distance": latency / fibre_delay(1), "fabric.site_link": link}))["step"]
    )
