"""A model's shape from its config.json, against the sizes that the makers publish."""

import json

import pytest

from clusterbook import InputError, ask, load

LLAMA = {
    "model_type": "llama",
    "num_hidden_layers": 32,
    "hidden_size": 4096,
    "intermediate_size": 14336,
    "num_attention_heads": 32,
    "num_key_value_heads": 8,
    "vocab_size": 128256,
}


def scenario_for(path):
    return load("h100-cluster", {"model.name": str(path), "job.sequence": 1024})


def written(folder, fields):
    (folder / "config.json").write_text(json.dumps(fields))
    return folder / "config.json"


@pytest.mark.parametrize(
    ("name", "total", "active"),
    [
        ("llama-3.1-70b", 70.6e9, 70.6e9),
        ("qwen3-30b-a3b", 30.5e9, 3.3e9),
        ("deepseek-v3", 671e9, 37e9),
        ("mixtral-8x7b", 46.7e9, 12.9e9),
        ("gpt-oss-120b", 117e9, 5.1e9),
        ("gemma-2-9b", 9.24e9, 9.24e9),
        ("gpt2", 124e6, 124e6),
        ("llama-4-scout", 109e9, 17e9),
    ],
)
def test_public_models_have_their_makers_sizes(traces, name, total, active):
    step = ask("step", scenario_for(traces / f"models/{name}.json"))
    assert (step.parameters.item(), step.active_parameters.item()) == (
        pytest.approx(total, rel=0.01),
        pytest.approx(active, rel=0.03),
    )


def test_a_config_gives_the_step_of_the_same_model_in_the_catalogue(tmp_path):
    from_config = scenario_for(written(tmp_path, LLAMA))
    assert from_config["model.name"] == tmp_path.name
    assert ask("step", from_config).step == ask("step", scenario_for("llama3-8b")).step


def test_latent_attention_has_the_weights_of_the_deepseek_v3_report(tmp_path):
    latent = {"q_lora_rank": 1536, "kv_lora_rank": 512, "qk_nope_head_dim": 128, "qk_rope_head_dim": 64}
    shape = {"model_type": "deepseek_v3", "hidden_size": 7168, "num_attention_heads": 128, "v_head_dim": 128}
    scenario, catalogued = scenario_for(written(tmp_path, LLAMA | latent | shape)), scenario_for("deepseek-v3")
    for key in ("model.attention_weights", "model.head_size", "model.kv_heads"):
        assert scenario[key] == catalogued[key]


def test_a_nested_config_takes_what_it_leaves_unsaid_from_its_architecture(tmp_path):
    """Gemma 3 4B: five layers in six have a window of 1,024 tokens, and the embeddings are tied."""
    text = {"hidden_size": 2560, "intermediate_size": 10240, "num_hidden_layers": 34, "sliding_window": 1024}
    config = {"model_type": "gemma3", "text_config": text | {"model_type": "gemma3_text"}}
    scenario = scenario_for(written(tmp_path, config))
    assert (scenario["model.window"], scenario["model.window_share"]) == (1024, pytest.approx(29 / 34))
    assert ask("step", scenario).parameters == pytest.approx(675e6 + 3209e6, rel=0.01)  # its report, table 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"model_type": "jamba"}, "the architecture jamba is not one that we model"),
        ({"layer_types": ["linear_attention"]}, "layers of the type linear_attention"),
        ({"hidden_size": None}, "hidden_size is missing"),
        ({"hidden_size": "wide"}, "hidden_size is 'wide'"),
        ({"num_attention_heads": 0}, "num_attention_heads is 0"),
    ],
)
def test_what_we_cannot_model_is_refused_by_name(tmp_path, change, message):
    with pytest.raises(InputError, match=message):
        scenario_for(written(tmp_path, LLAMA | change))


def test_a_path_is_relative_to_the_scenario_file_and_a_stated_key_wins(tmp_path):
    written(tmp_path, LLAMA)
    (tmp_path / "mine.yaml").write_text("extends: h100-cluster\nvalues: {model.name: config.json, model.layers: 16}")
    scenario = load(tmp_path / "mine.yaml")
    assert (scenario["model.layers"], scenario["model.hidden"]) == (16, 4096)


def test_an_absent_field_takes_the_default_of_its_family_or_is_refused(tmp_path):
    bare = {name: value for name, value in LLAMA.items() if name != "num_key_value_heads"} | {"vocab_size": 32000}
    mixtral = scenario_for(written(tmp_path, bare | {"model_type": "mixtral"}))
    assert ask("step", mixtral).parameters.item() == pytest.approx(46.7e9, rel=0.002)
    assert scenario_for(written(tmp_path, bare | {"model_type": "mistral"}))["model.window"] == 4096
    unlimited = scenario_for(written(tmp_path, bare | {"model_type": "mistral", "sliding_window": None}))
    assert unlimited.text("model.window") == "unlimited"
    with pytest.raises(InputError, match="num_local_experts is missing"):
        scenario_for(written(tmp_path, bare | {"model_type": "deepseek"}))


def test_a_user_can_name_the_family_of_an_unknown_model(tmp_path):
    path = written(tmp_path, LLAMA | {"model_type": "mimo"})
    with pytest.raises(InputError, match=r"model\.family"):
        scenario_for(path)
    s = load("h100-cluster", {"model.name": str(path), "model.family": "llama", "job.sequence": 1024})
    assert ask("step", s).parameters == ask("step", scenario_for("llama3-8b")).parameters


def test_chunks_do_not_slide(tmp_path):
    s = scenario_for(written(tmp_path, LLAMA | {"model_type": "llama4_text", "attention_chunk_size": 8192}))
    assert (s["model.chunked"], s["model.window"], s["model.window_share"]) == (True, 8192, 0.75)


def test_sparse_attention_adds_its_indexer_and_limits_its_keys(tmp_path):
    latent = LLAMA | {"qk_nope_head_dim": 128, "qk_rope_head_dim": 64, "v_head_dim": 128}
    dense = scenario_for(written(tmp_path, latent | {"model_type": "deepseek_v3"}))
    sparse = {"model_type": "deepseek_v32", "index_n_heads": 64, "index_head_dim": 128}
    s = scenario_for(written(tmp_path, latent | sparse))
    assert s["model.attention_weights"] - dense["model.attention_weights"] == 1536 * 64 * 128 + 4096 * (128 + 64)
    assert s["model.window"] == 2048
