from itertools import product

import pytest

from clusterbook import load
from clusterbook.cluster.layout import CHOICES
from clusterbook.errors import InputError
from clusterbook.questions import layouts, step

STATED = ("tensor", "context", "pipeline", "expert", "interleave", "microbatch", "batch", "recompute", "sharding")


@pytest.mark.slow
def test_the_search_finds_what_asking_for_every_layout_finds():
    shape = {"name": "llama3-8b", "layers": 4, "heads": 2, "kv_heads": 2}
    s = load("nemo-h100", {"model": shape, "job.gpus": 4, "job.batch": 2, "hardware.memory": "16 GB"})
    names = [
        f"job.{name}" for name in ("tensor", "context", "pipeline", "interleave", "microbatch", "recompute", "sharding")
    ]
    options = ([1, 2], [1, 2, 4], [1, 2, 4], [1, 2, 3], [1, 2], CHOICES["recompute"], ["optimizer", "full"])
    steps = []
    for layout in product(*options):
        try:
            result = step.answer(s.with_si(dict(zip(names, layout, strict=True))))
        except InputError:
            continue
        steps += [(result["step"], result["fits"])]
    best = min(time for time, fits in steps if fits)
    assert min(steps)[0] < best, "memory should rule out the fastest layout"
    assert layouts.answer(s)["step"] == pytest.approx(best)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("megatron-a100", {}),
        ("h100-cluster", {"job.gpus": 7919}),
        ("h100-cluster", {"job.gpus": 100_000, "job.batch": 4096}),
        ("prometheus", {"job.gpus": 8192, "site.building_gpus": 5000}),
    ],
)
def test_the_best_fits_and_can_be_given_to_step(name, values):
    s = load(name, values)
    best = layouts.answer(s)
    assert best["fits"]
    assert best["step"] == pytest.approx(step.answer(s)["step"])
    stated = {f"job.{key}": str(best[key]) for key in (*STATED, "crossing")} | {"job.gpus": best["gpus_used"]}
    assert step.answer(s.with_values(stated))["step"] == pytest.approx(best["step"])


def test_a_pipeline_crosses_when_the_backbone_is_too_thin_for_gradients():
    s = load(
        "h100-cluster", {"job.gpus": 128, "job.batch": 64, "site.building_gpus": 64, "fabric.oversubscription": 300}
    )
    assert layouts.answer(s)["crossing"] == "pipeline"


def test_a_model_that_no_layout_fits_is_refused():
    with pytest.raises(InputError, match="valid layouts fits in a GPU's memory"):
        layouts.answer(load("nemo-h100", {"job.gpus": 16}))


def test_a_search_past_the_limit_is_refused():
    shape = {"layers": 1000, "heads": 720, "experts": 720}
    s = load("prometheus", {"model": shape, "job": {"gpus": 1e7, "sequence": 5040, "batch": 720720}})
    with pytest.raises(InputError, match="too many layouts"):
        layouts.answer(s)
