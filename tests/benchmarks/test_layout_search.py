"""The layout search beside llm-analysis from PyPI, which is used if it can be imported."""

import logging
from itertools import product

import numpy as np
import pytest

from clusterbook import ask, load, sweep
from clusterbook.layouts.many import _search
from clusterbook.questions import layouts, step
from timing import best_of, peak_memory

GPT3 = {"model.name": "gpt3-175b", "job.sequence": 2048, "job.gpus": 4096, "job.batch": 4096}


def peer_rate():
    """Layouts of the same job that llm-analysis estimates in a second, with its logging off."""
    analysis = pytest.importorskip("llm_analysis.analysis", reason="pip install llm-analysis to compare with it")
    from llm_analysis import config

    model = config.ModelConfig("gpt3", num_layers=96, n_head=96, hidden_dim=12288, vocab_size=51200, max_seq_len=2048)
    gpu, dtype = config.get_gpu_config_by_name("h100-sxm-80gb"), config.get_dtype_config_by_name("w16a16e16")
    cases = list(product([4, 8], [16, 32], [1, 2], [1, 2])) * 50

    def estimate():
        for tensor, pipeline, microbatch, recompute in cases:
            layout = config.ParallelismConfig(tp_size=tensor, pp_size=pipeline, dp_size=4096 // (tensor * pipeline))
            analysis.LLMAnalysis(model, gpu, dtype, layout).training(
                batch_size_per_gpu=microbatch,
                global_batch_size=4096,
                seq_len=2048,
                activation_recomputation=analysis.ActivationRecomputation(recompute),
            )

    logging.disable()
    try:
        return len(cases) / best_of(estimate)
    finally:
        logging.disable(logging.NOTSET)


def test_layouts_a_second(record):
    peer, s = peer_rate(), load("nemo-h100", GPT3)
    rate = layouts.answer(s)["layouts"] / best_of(lambda: layouts.answer(s))
    measured = f"{rate:,.0f} a second; llm-analysis {peer:,.0f}; {rate / peer:.0f}x"
    record("layout search, GPT-3 on 4,096 GPUs", measured, "300x llm-analysis", rate >= 300 * peer)


@pytest.mark.parametrize("name", ["h100-cluster", "prometheus"])
def test_auto_against_trying_every_layout(record, name):
    s = load(name)

    def auto():
        _search.cache_clear()
        return step.answer(s.with_values({}))["step"]  # a new scenario, of which nothing is remembered

    gap = auto() / layouts.answer(s)["step"] - 1
    ours, every = best_of(auto), best_of(lambda: layouts.answer(s), 1)
    measured = f"{gap:.1%} slower, found in {ours * 1e3:.0f} ms against {every * 1e3:,.0f} ms"
    record(f"`auto` on {name}, against trying every layout", measured, "within 3%", gap <= 0.03)


def test_a_thousand_jobs_in_one_sweep(record):
    s = load("h100-cluster").quietly()
    gpus, batches = np.geomspace(64, 16384, 40) // 8 * 8, 128.0 * np.arange(1, 26)
    sample = list(product(gpus, batches))[::7]

    def together():
        _search.cache_clear()
        sweep("step", s, {"job.gpus": gpus, "job.batch": batches}, workers=1)

    def one_by_one():
        _search.cache_clear()
        for size, batch in sample:
            ask("step", s.with_values({"job.gpus": size, "job.batch": batch}))

    swept, asked = best_of(together, 2), best_of(one_by_one, 1) * 1000 / len(sample)
    measured = f"{swept:.1f} s on one core; one by one {asked:.0f} s, from every seventh; {swept / asked:.0%}"
    record("1,000 different jobs in one sweep", measured, "25% of one by one", swept <= asked / 4)


@pytest.mark.parametrize("gpus", [1_000_000, 2**20])
def test_memory_of_a_search_for_a_million_gpus(record, gpus):
    peak = peak_memory(f"import clusterbook as c; c.ask('layouts', c.load('prometheus', {{'job.gpus': {gpus}}}))")
    count = layouts.answer(load("prometheus", {"job.gpus": gpus}))["layouts"]
    record(f"layout search, {gpus:,} GPUs", f"{peak / 1e6:,.0f} MB for {count:,} layouts", "under 1 GB", peak < 1e9)
