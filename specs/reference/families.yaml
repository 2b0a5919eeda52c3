# The decoders that `perfcalc llm` reads, by the model_type in their config.json.
# benchmarks/parameters.py checks every family against transformers.
#
#   class      how its entry under `architectures` starts, for a file with no model_type
#   defaults   what transformers takes for an omitted key
#   aliases    the family's own names for a key
#   biases     matrices that have a bias: always, or when the named key is true
#   windows    which layers slide, unless layer_types lists them:
#                all; late (from max_window_layers on); pattern (all but every second, or
#                every sliding_window_pattern-th)
#   experts    the key that holds an expert's inner size
# The other traits, with their defaults, are the fields of Family in the reader's families.py.
# A key that belongs to another family, such as mlp_bias in Mistral, has no effect.
families:
  gpt2:
    class: GPT2
    norm: layernorm
    gated: false
    rotary: false
    plain_heads: true
    biases: {always: [qkv, attention out, up, down]}
    aliases:
      hidden_size: [n_embd]
      num_hidden_layers: [n_layer]
      num_attention_heads: [n_head]
      max_position_embeddings: [n_positions]
      intermediate_size: [n_inner]
      hidden_act: [activation_function]
    defaults: {vocab_size: 50257, hidden_size: 768, num_hidden_layers: 12, num_attention_heads: 12,
      max_position_embeddings: 1024, hidden_act: gelu_new, tie_word_embeddings: true}

  llama:
    class: Llama
    biases: {attention_bias: &attention [qkv, attention out], mlp_bias: [gate and up, down]}
    defaults: &llama {vocab_size: 32000, hidden_size: 4096, intermediate_size: 11008,
      num_hidden_layers: 32, num_attention_heads: 32, max_position_embeddings: 2048,
      hidden_act: silu}

  mistral:
    class: Mistral
    windows: all
    defaults: &mistral {<<: *llama, intermediate_size: 14336, num_key_value_heads: 8,
      max_position_embeddings: 131072, sliding_window: 4096}

  mixtral:
    class: Mixtral
    windows: all
    experts: intermediate_size
    aliases: &local_experts {num_experts: [num_local_experts]}
    defaults: {<<: *mistral, sliding_window: null, num_experts: 8, num_experts_per_tok: 2}

  qwen2:
    class: Qwen2
    biases: {always: [qkv]}
    windows: late
    defaults: &qwen2 {vocab_size: 151936, hidden_size: 4096, intermediate_size: 22016,
      num_hidden_layers: 32, num_attention_heads: 32, num_key_value_heads: 32,
      max_position_embeddings: 32768, hidden_act: silu, use_sliding_window: false,
      sliding_window: 4096, max_window_layers: 28}

  qwen3:
    class: Qwen3
    qk_norm: true
    biases: {attention_bias: *attention}
    windows: late
    defaults: {<<: *qwen2, head_dim: 128}

  qwen3_moe:
    class: Qwen3Moe
    qk_norm: true
    biases: {attention_bias: *attention}
    windows: all
    experts: moe_intermediate_size
    aliases: {num_experts: [num_experts, num_local_experts]}
    defaults: {<<: *qwen2, hidden_size: 2048, intermediate_size: 6144, num_hidden_layers: 24,
      num_key_value_heads: 4, num_experts: 128, num_experts_per_tok: 8,
      moe_intermediate_size: 768, decoder_sparse_step: 1, mlp_only_layers: []}

  gemma2:
    class: Gemma2
    norms_per_layer: 4
    biases: {attention_bias: *attention}
    windows: pattern
    defaults: &gemma2 {vocab_size: 256000, hidden_size: 2304, intermediate_size: 9216,
      num_hidden_layers: 26, num_attention_heads: 8, num_key_value_heads: 4, head_dim: 256,
      max_position_embeddings: 8192, hidden_activation: gelu_pytorch_tanh,
      tie_word_embeddings: true, sliding_window: 4096}

  gemma3_text:
    class: Gemma3
    norms_per_layer: 4
    qk_norm: true
    biases: {attention_bias: *attention}
    windows: pattern
    defaults: {<<: *gemma2, vocab_size: 262208, max_position_embeddings: 131072,
      sliding_window_pattern: 6}

  phi3:
    class: Phi3
    windows: all
    defaults: {<<: *llama, vocab_size: 32064, hidden_size: 3072, intermediate_size: 8192,
      max_position_embeddings: 4096}

  deepseek_v2:
    class: DeepseekV2
    latent: true
    biases:
      attention_bias: &latent [q down, kv down, attention out]
      mlp_bias: [gate and up, down, shared gate and up, shared down]
    experts: moe_intermediate_size
    aliases: {num_experts: [n_routed_experts]}
    defaults: &deepseek_v2 {<<: *llama, vocab_size: 102400, q_lora_rank: 1536, kv_lora_rank: 512,
      qk_nope_head_dim: 128, qk_rope_head_dim: 64, v_head_dim: 128, num_experts: 64,
      n_shared_experts: 2, moe_intermediate_size: 1407, first_k_dense_replace: 0,
      moe_layer_freq: 1}

  deepseek_v3:
    class: DeepseekV3
    latent: true
    biases: {attention_bias: *latent}
    experts: moe_intermediate_size
    aliases:
      num_experts: [n_routed_experts, num_local_experts]
      num_nextn_predict_layers: [num_nextn_predict_layers, num_mtp_layers]
    defaults: {<<: *deepseek_v2, vocab_size: 129280, hidden_size: 7168, intermediate_size: 18432,
      num_hidden_layers: 61, num_attention_heads: 128, max_position_embeddings: 4096,
      num_experts: 256, num_experts_per_tok: 8, n_shared_experts: 1, moe_intermediate_size: 2048,
      first_k_dense_replace: 3}

  gpt_oss:
    class: GptOss
    sinks: true
    biases: {attention_bias: *attention, always: [router, expert gate and up, expert down]}
    windows: pattern
    experts: intermediate_size
    aliases: *local_experts
    defaults: {vocab_size: 201088, hidden_size: 2880, intermediate_size: 2880,
      num_hidden_layers: 36, num_attention_heads: 64, num_key_value_heads: 8, head_dim: 64,
      max_position_embeddings: 131072, hidden_act: silu, attention_bias: true,
      sliding_window: 128, num_experts: 128, num_experts_per_tok: 4}

# Any model whose text_config names a family above is read. These may leave the name out.
wrappers: {gemma3: gemma3_text, llava: llama, llava_next: llama, mistral3: mistral}
