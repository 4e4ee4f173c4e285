# The values of `model_type` that we can read from a Hugging Face config.json.
#
# Beside each stand its defaults where they differ from Llama's, as transformers 5.27.1 has them, under the field names
# of a Llama file. A file's own fields win. Those that are `required`, and the main sizes, are refused if absent.
# Four names are ours:
#   gated               false if a feed-forward network has two matrices and not three
#   learnt_positions    true if there is an embedding for each position
#   full_every          n if every nth layer attends to the whole sequence, and the others to sliding_window
#   active_embeddings   how many embedding tables the maker counts among the active parameters, if not both

# Dense, with gated feed-forward networks
baichuan: {}
cohere: {tie_word_embeddings: true}
cohere2: {tie_word_embeddings: true, full_every: 4, sliding_window: 4096}
ernie4_5: {tie_word_embeddings: true, num_key_value_heads: 2, head_dim: 128}
exaone: {}
exaone4: {full_every: 4, num_key_value_heads: 32, sliding_window: 4096}
gemma: {tie_word_embeddings: true, head_dim: 256, num_key_value_heads: 16}
gemma2: {tie_word_embeddings: true, head_dim: 256, sliding_window: 4096, full_every: 2, num_key_value_heads: 4}
gemma3_text:
  tie_word_embeddings: true
  vocab_size: 262208
  num_attention_heads: 8
  num_key_value_heads: 4
  head_dim: 256
  sliding_window: 4096
  full_every: 6
glm: {num_key_value_heads: 2, head_dim: 128}
glm4: {num_key_value_heads: 2, head_dim: 128}
granite: {}
internlm2: {}
internlm3: {num_key_value_heads: 2}
llama: {}
minicpm: {tie_word_embeddings: true}
ministral: {num_key_value_heads: 8, sliding_window: 4096}
ministral3: {num_key_value_heads: 8, head_dim: 128}
mistral: {num_key_value_heads: 8, sliding_window: 4096}
olmo: {}
olmo2: {}
olmo3: {full_every: 4, sliding_window: 4096}
phi3: {}
qwen2: {use_sliding_window: false, num_key_value_heads: 32, sliding_window: 4096, max_window_layers: 28}
qwen2_5_vl: {use_sliding_window: false, num_key_value_heads: 8}
qwen2_5_vl_text: {use_sliding_window: false, num_key_value_heads: 8}
qwen2_vl: {use_sliding_window: false, num_key_value_heads: 8}
qwen2_vl_text: {use_sliding_window: false, num_key_value_heads: 8}
qwen3: {use_sliding_window: false, head_dim: 128, num_key_value_heads: 32, sliding_window: 4096, max_window_layers: 28}
qwen3_vl_text: {head_dim: 128, num_key_value_heads: 32}
seed_oss: {num_key_value_heads: 8, head_dim: 128}
smollm3: {tie_word_embeddings: true, use_sliding_window: false, num_key_value_heads: 4}
stablelm: {num_key_value_heads: 32}

# Dense, with two matrices in a feed-forward network
apertus: {gated: false, intermediate_size: 14336}
arcee: {gated: false, intermediate_size: 18432}
bloom: {gated: false, tie_word_embeddings: true}
falcon: {gated: false, tie_word_embeddings: true, multi_query: true}
gpt2: {gated: false, tie_word_embeddings: true, learnt_positions: true}
gpt_bigcode: {gated: false, tie_word_embeddings: true, learnt_positions: true, multi_query: true}
gpt_neox: {gated: false, intermediate_size: 24576}
gptj: {gated: false}
mpt: {gated: false, tie_word_embeddings: true}
nemotron: {gated: false, intermediate_size: 24576}
opt: {gated: false, tie_word_embeddings: true, learnt_positions: true, intermediate_size: 3072}
phi: {gated: false, intermediate_size: 8192}
starcoder2: {gated: false, tie_word_embeddings: true, num_key_value_heads: 2, intermediate_size: 12288}

# Mixtures of experts
bailing_moe: {num_key_value_heads: required, num_local_experts: required, moe_intermediate_size: required}
deepseek: {num_local_experts: required, moe_intermediate_size: required, n_shared_experts: required}
deepseek_v2:
  num_local_experts: 64
  moe_intermediate_size: required
  n_shared_experts: 2
  kv_lora_rank: 512
  q_lora_rank: 1536
deepseek_v3: &deepseek
  num_local_experts: 256
  num_experts_per_tok: 8
  moe_intermediate_size: 2048
  n_shared_experts: 1
  first_k_dense_replace: 3
  kv_lora_rank: 512
  q_lora_rank: 1536
deepseek_v32: {<<: *deepseek, index_topk: 2048}
glm_moe_dsa: {<<: *deepseek, index_topk: 2048, q_lora_rank: 2048}
dots1: {num_key_value_heads: 32, num_local_experts: required, moe_intermediate_size: 1408}
ernie4_5_moe:
  tie_word_embeddings: true
  num_key_value_heads: 4
  num_local_experts: 64
  num_experts_per_tok: 6
  moe_intermediate_size: 1536
  n_shared_experts: 2
  first_k_dense_replace: 1
glm4_moe:
  active_embeddings: 0
  num_key_value_heads: 8
  num_local_experts: 128
  num_experts_per_tok: 8
  moe_intermediate_size: 1408
  n_shared_experts: 1
  first_k_dense_replace: 1
gpt_oss:
  full_every: 2
  active_embeddings: 1
  num_key_value_heads: 8
  head_dim: 64
  sliding_window: 128
  num_local_experts: 128
  num_experts_per_tok: 4
granitemoe: {num_local_experts: 8, num_experts_per_tok: 2}
kimi_k2:
  num_local_experts: required
  moe_intermediate_size: required
  n_shared_experts: required
  first_k_dense_replace: required
  kv_lora_rank: required
llama4_text:
  n_shared_experts: 1
  full_every: 4
  num_key_value_heads: 8
  head_dim: 128
  attention_chunk_size: 8192
  num_local_experts: 16
  num_experts_per_tok: 1
  intermediate_size_mlp: 16384
minimax_m2: {num_key_value_heads: 8, head_dim: 128, num_local_experts: 256, num_experts_per_tok: 8}
mixtral: {num_key_value_heads: 8, num_local_experts: 8, num_experts_per_tok: 2}
olmoe: {num_local_experts: 64, num_experts_per_tok: 8}
phimoe: {num_key_value_heads: 8, num_local_experts: 16, num_experts_per_tok: 2}
qwen2_moe:
  use_sliding_window: false
  num_key_value_heads: 16
  num_local_experts: 60
  num_experts_per_tok: 4
  moe_intermediate_size: 1408
  shared_expert_intermediate_size: 5632
qwen3_moe:
  use_sliding_window: false
  num_key_value_heads: 4
  num_local_experts: 128
  num_experts_per_tok: 8
  moe_intermediate_size: 768
qwen3_vl_moe_text: {num_key_value_heads: 16, num_local_experts: 60, num_experts_per_tok: 4, moe_intermediate_size: 1408}
