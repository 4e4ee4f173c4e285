"""The `model.*` values that a Hugging Face config.json describes."""

import json
from pathlib import Path
from typing import Any

import yaml

from clusterbook.errors import InputError, suggest
from clusterbook.files import MEGABYTE, read_text

ARCHITECTURES = Path(__file__).with_name("architectures.yaml")
LAYER_TYPES = {"full_attention", "sliding_attention", "chunked_attention", "deepseek_sparse_attention"}
OTHER_NAMES = {  # what other architectures call a field
    "num_hidden_layers": ("n_layer", "n_layers", "num_layers"),
    "hidden_size": ("n_embd", "n_embed", "d_model"),
    "num_attention_heads": ("n_head", "n_heads"),
    "num_key_value_heads": ("num_kv_heads",),
    "intermediate_size": ("n_inner", "ffn_dim", "ffn_hidden_size"),
    "head_dim": ("kv_channels",),
    "max_position_embeddings": ("n_positions",),
    "num_local_experts": ("num_experts", "n_routed_experts", "moe_num_experts"),
    "num_experts_per_tok": ("experts_per_token", "moe_k"),
    "n_shared_experts": ("num_shared_experts", "moe_num_shared_experts"),
    "first_k_dense_replace": ("moe_layer_start_index",),
    "moe_layer_freq": ("decoder_sparse_step", "interleave_moe_layer_step", "moe_layer_interval"),
}
Values = dict[str, Any]


class Config:
    """The fields of a config, or of one nested in it, under the names that a Llama file uses."""

    def __init__(self, path: Path, stated: Values, usual: Values) -> None:
        renamed = {name: stated[other] for name, others in OTHER_NAMES.items() for other in others if other in stated}
        given = {name: value for name, value in stated.items() if value is not None or name not in renamed}
        self.path = path
        self.fields = {name: value for name, value in (usual | renamed | given).items() if value is not None}

    def count(self, name: str, otherwise: int | None = None) -> int:
        """A field that holds a whole number. It must be there, unless `otherwise` stands in for it."""
        value = self.fields.get(name, otherwise)
        if value in (None, "required"):
            raise InputError(f"{self.path}: {name} is missing. Add it, as the model's own config gives it.")
        if type(value) is not int or value < 0:
            raise InputError(f"{self.path}: {name} is {str(value)[:60]!r}. It must be one whole number.")
        return value

    def size(self, name: str, otherwise: int | None = None) -> int:
        """A count that cannot be zero."""
        if self.count(name, otherwise) == 0:
            raise InputError(f"{self.path}: {name} is 0. It must be at least 1.")
        return self.count(name, otherwise)

    def flag(self, name: str, otherwise: bool = False) -> bool:
        return bool(self.fields.get(name, otherwise))

    def items(self, name: str) -> list[Any]:
        value = self.fields.get(name)
        return value if isinstance(value, list) else []


def model_name(path: Path) -> str:
    """Nearly every such file is called config.json, and then its folder names the model."""
    return path.parent.name if path.stem == "config" else path.stem


def model_values(path: Path, family: str = "auto") -> Values:
    """Every key of the model's shape, written as in a scenario file. A `family` stands in for its model_type."""
    whole = _read(path)
    text = _language_model(path, whole, family)
    hidden = text.size("hidden_size")
    positions = text.size("max_position_embeddings") * hidden if text.flag("learnt_positions") else 0
    values = {
        "model.layers": text.size("num_hidden_layers"),
        "model.hidden": hidden,
        "model.gated": text.flag("gated", True),
        "model.vocabulary": text.size("vocab_size"),
        "model.tied_embeddings": text.flag("tie_word_embeddings"),
        "model.active_embeddings": text.count("active_embeddings", 2),
        "model.other_weights": positions + _vision_weights(path, whole),
    }
    values |= _attention(text) | _window(text) | _feed_forward(text)
    return {key: {"value": value, "origin": "published", "why": f"from {path.name}"} for key, value in values.items()}


def _read(path: Path) -> Values:
    try:
        content = json.loads(read_text(path, limit=10 * MEGABYTE))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not JSON ({error.msg}). Download the raw file again.") from None
    if not isinstance(content, dict) or "model_type" not in content:
        raise InputError(
            f"{path}: has no model_type, so it is not a Hugging Face config. Name the model's config.json."
        )
    return content


def _language_model(path: Path, whole: Values, family: str) -> Config:
    """The config of the text model, which a multimodal file nests. An architecture that we do not know is refused."""
    nested = [whole[name] for name in ("text_config", "llm_config") if isinstance(whole.get(name), dict)]
    stated = nested[0] if nested else whole
    kind = str(stated.get("model_type", whole["model_type"])) if family == "auto" else family
    known = yaml.safe_load(read_text(ARCHITECTURES))
    fix = "If a plain transformer is close enough, state model.layers, model.hidden and the other model keys yourself."
    if kind not in known and family != "auto":
        raise InputError(f"model.family: {family[:100]!r} is not a family that we model. {suggest(family, known)}")
    if kind not in known:
        alike = "If it is built like one that we do, name that beside it, as in model.family: llama."
        classes = whole.get("architectures")
        named = f"{kind} ({classes[0]})" if isinstance(classes, list) and classes else kind
        raise InputError(f"{path}: the architecture {named[:100]} is not one that we model. {alike} {fix}")

    tied_above = {"tie_word_embeddings": whole["tie_word_embeddings"]} if "tie_word_embeddings" in whole else {}
    config = Config(path, stated, known[kind] | tied_above)
    if unknown := sorted({str(layer) for layer in config.items("layer_types")} - LAYER_TYPES):
        raise InputError(f"{path}: this {kind} has layers of the type {unknown[0][:60]}, which we do not model. {fix}")
    if config.count("word_embed_proj_dim", config.size("hidden_size")) != config.size("hidden_size"):
        raise InputError(f"{path}: this {kind} has embeddings narrower than its layers, which we do not model. {fix}")
    return config


def _attention(config: Config) -> Values:
    hidden, heads = config.size("hidden_size"), config.size("num_attention_heads")
    if "kv_lora_rank" in config.fields:
        return _latent_attention(config, hidden, heads)
    one_shared_head = config.flag("multi_query") and not config.flag("new_decoder_architecture")
    return {
        "model.heads": heads,
        "model.kv_heads": 1 if one_shared_head else config.size("num_key_value_heads", heads),
        "model.head_size": config.size("head_dim") if "head_dim" in config.fields else "auto",
        "model.attention_weights": "auto",
    }


def _latent_attention(config: Config, hidden: int, heads: int) -> Values:
    """Keys and values, and perhaps queries, pass through a narrow latent on their way to the heads (DeepSeek-V2)."""
    plain, rotary = config.size("qk_nope_head_dim"), config.count("qk_rope_head_dim")
    value, latent = config.size("v_head_dim"), config.size("kv_lora_rank")
    query_width, query_latent = heads * (plain + rotary), config.count("q_lora_rank", 0)

    queries = query_latent * (hidden + query_width) if query_latent else hidden * query_width
    keys_and_values = hidden * (latent + rotary) + latent * heads * (plain + value)
    output = heads * value * hidden
    indexer = 0
    if config.flag("index_topk"):  # it picks the keys that each query attends to (DeepSeek-V3.2)
        index_heads, index_size = config.size("index_n_heads"), config.size("index_head_dim")
        indexer = query_latent * index_heads * index_size + hidden * (index_size + index_heads)
    return {
        "model.heads": heads,
        "model.kv_heads": heads,
        "model.head_size": (plain + rotary + value) // 2,
        "model.attention_weights": queries + keys_and_values + output + indexer,
    }


def _window(config: Config) -> Values:
    """Sparse attention reads as many keys as a sliding window of its size does."""
    kind = next((name for name in ("attention_chunk_size", "index_topk", "sliding_window") if config.flag(name)), None)
    if not kind or not config.flag("use_sliding_window", True):
        return {"model.window": "unlimited", "model.window_share": 1, "model.chunked": False}
    layers = config.size("num_hidden_layers")
    if config.items("layer_types"):
        full = config.items("layer_types").count("full_attention")
    elif config.flag("full_every"):
        full = layers // config.size("full_every")
    else:
        full = config.count("max_window_layers", 0)  # Qwen's count of first layers that have no window
    return {
        "model.window": config.size(kind),
        "model.window_share": max(1 - full / layers, 0),
        "model.chunked": kind == "attention_chunk_size",
    }


def _feed_forward(config: Config) -> Values:
    usual_width = None if config.flag("gated", True) else config.size("expansion_ratio", 4) * config.size("hidden_size")
    width = config.size("intermediate_size", usual_width)
    experts = config.count("num_local_experts", 0)
    if experts == 0:
        return {"model.ffn": width, "model.experts": 0, "model.expert_nodes": "unlimited"}

    expert_width = config.size("moe_intermediate_size", width)
    shared_width = config.count("shared_expert_intermediate_size", config.count("n_shared_experts", 0) * expert_width)
    return {
        "model.ffn": config.size("intermediate_size_mlp", width),
        "model.experts": experts,
        "model.active_experts": config.size("num_experts_per_tok"),
        "model.shared_experts": round(shared_width / expert_width),
        "model.expert_ffn": expert_width,
        "model.expert_nodes": config.size("topk_group") if config.count("n_group", 1) > 1 else "unlimited",
        "model.dense_layers": _dense_layers(config),
    }


def _dense_layers(config: Config) -> int:
    """Layers without experts: the first few, those between every nth, and any that are listed."""
    layers = config.size("num_hidden_layers")
    if config.items("moe_layers"):
        return layers - len(config.items("moe_layers"))
    with_experts = (layers - config.count("first_k_dense_replace", 0)) // config.size("moe_layer_freq", 1)
    return layers - with_experts + len(config.items("mlp_only_layers"))


def _vision_weights(path: Path, whole: Values) -> int:
    """The layers of a vision encoder. Its patch embedding and projector are small, and are left out."""
    stated = whole.get("vision_config")
    if not isinstance(stated, dict):
        return 0
    vision = Config(path, stated, {})
    layers = vision.count("num_hidden_layers", vision.count("depth", 0))
    width = vision.count("embed_dim", vision.count("hidden_size", 0))
    matrices = 3 if stated.get("hidden_act") == "silu" else 2
    return layers * width * (4 * width + matrices * vision.count("intermediate_size", 4 * width))
