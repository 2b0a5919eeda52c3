# The decoders that `perfcalc llm` reads, by the model_type in their config.json.
# tests/workloads/test_families.py checks every family against transformers.
#
#   class      how its entry under `architectures` starts
#   defaults   what transformers takes for an omitted key. Some keys count only if they are here
#   aliases    the family's own names for a key
#   modules    its checkpoints' own words for those in the usual names of modules
#   biases     matrices that have a bias: always, or when the named key is true
#   layers     each layer's kind, unless layer_types lists them:
#                list, codes   the family's own key for that list, and what its entries mean
#                cycle         kinds that repeat, or come `once`; `start` and `last` override them
#                full_every    every so manyth layer is full_attention, as are those before full_until
#   own_keys   keys that stand in for the usual ones in layers of one kind
#   mlp, experts, shared   the keys that hold the inner size of each
# The other traits, with their defaults, are the fields of Family in the reader's families.py.
# A key that belongs to another family, such as mlp_bias in Mistral, has no effect.
families:
  gpt2:
    class: GPT2
    norm: layernorm
    gated: false
    rotary: false
    learned_positions: true
    modules: {self_attn: attn, qkv_proj: c_attn, o_proj: c_proj, up_proj: c_fc, down_proj: c_proj}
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
    layers: &sliding {cycle: [sliding_attention]}
    defaults: &mistral {<<: *llama, intermediate_size: 14336, num_key_value_heads: 8,
      max_position_embeddings: 131072, sliding_window: 4096}

  mixtral:
    class: Mixtral
    layers: *sliding
    experts: intermediate_size
    modules: &numbered {mlp: block_sparse_moe, gate_proj: w1, up_proj: w3, down_proj: w2}
    aliases: &local_experts {num_experts: [num_local_experts]}
    defaults: {<<: *mistral, sliding_window: null, num_experts: 8, num_experts_per_tok: 2}

  qwen2:
    class: Qwen2
    biases: {always: [qkv]}
    layers: &late {cycle: [sliding_attention], full_until: max_window_layers}
    defaults: &qwen2 {vocab_size: 151936, hidden_size: 4096, intermediate_size: 22016,
      num_hidden_layers: 32, num_attention_heads: 32, num_key_value_heads: 32,
      max_position_embeddings: 32768, hidden_act: silu, use_sliding_window: false,
      sliding_window: 4096, max_window_layers: 28}

  qwen3:
    class: Qwen3
    qk_norm: head
    biases: {attention_bias: *attention}
    layers: *late
    defaults: {<<: *qwen2, head_dim: 128}

  qwen3_moe:
    class: Qwen3Moe
    qk_norm: head
    biases: {attention_bias: *attention}
    layers: *sliding
    experts: moe_intermediate_size
    aliases: {num_experts: [num_experts, num_local_experts]}
    defaults: {<<: *qwen2, hidden_size: 2048, intermediate_size: 6144, num_hidden_layers: 24,
      num_key_value_heads: 4, num_experts: 128, num_experts_per_tok: 8,
      moe_intermediate_size: 768, decoder_sparse_step: 1, mlp_only_layers: []}

  gemma2:
    class: Gemma2
    norms_per_layer: 4
    biases: {attention_bias: *attention}
    layers: &alternate {cycle: [sliding_attention], full_every: 2}
    defaults: &gemma2 {vocab_size: 256000, hidden_size: 2304, intermediate_size: 9216,
      num_hidden_layers: 26, num_attention_heads: 8, num_key_value_heads: 4, head_dim: 256,
      max_position_embeddings: 8192, hidden_activation: gelu_pytorch_tanh,
      tie_word_embeddings: true, sliding_window: 4096}

  gemma3_text:
    class: Gemma3
    norms_per_layer: 4
    qk_norm: head
    biases: {attention_bias: *attention}
    layers: {cycle: [sliding_attention], full_every: sliding_window_pattern}
    defaults: {<<: *gemma2, vocab_size: 262208, max_position_embeddings: 131072,
      sliding_window_pattern: 6}

  phi3:
    class: Phi3
    layers: *sliding
    defaults: {<<: *llama, vocab_size: 32064, hidden_size: 3072, intermediate_size: 8192,
      max_position_embeddings: 4096}

  deepseek_v2:
    class: DeepseekV2
    attention: latent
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
    attention: latent
    biases: {attention_bias: *latent}
    experts: moe_intermediate_size
    aliases: &routed {num_experts: [n_routed_experts, num_local_experts]}
    defaults: &deepseek_v3 {<<: *deepseek_v2, vocab_size: 129280, hidden_size: 7168, intermediate_size: 18432,
      num_hidden_layers: 61, num_attention_heads: 128, max_position_embeddings: 4096,
      num_experts: 256, num_experts_per_tok: 8, n_shared_experts: 1, moe_intermediate_size: 2048,
      first_k_dense_replace: 3}

  gpt_oss:
    class: GptOss
    sinks: [sliding_attention, full_attention]
    biases: {attention_bias: *attention, always: [router, expert gate and up, expert down]}
    layers: *alternate
    modules: {gate: router}
    experts: intermediate_size
    aliases: *local_experts
    defaults: {vocab_size: 201088, hidden_size: 2880, intermediate_size: 2880,
      num_hidden_layers: 36, num_attention_heads: 64, num_key_value_heads: 8, head_dim: 64,
      max_position_embeddings: 131072, hidden_act: silu, attention_bias: true,
      sliding_window: 128, num_experts: 128, num_experts_per_tok: 4}

  ministral3:
    class: Ministral3
    layers: *sliding
    defaults: {<<: *mistral, vocab_size: 131072, num_hidden_layers: 34, head_dim: 128,
      max_position_embeddings: 262144, sliding_window: null}

  olmo3:
    class: Olmo3
    qk_norm: whole
    biases: {attention_bias: *attention}
    layers: {cycle: [sliding_attention], full_every: 4}
    defaults: {<<: *llama, vocab_size: 50304, sliding_window: 4096}

  qwen3_vl_text:
    class: Qwen3VLText
    qk_norm: head
    biases: {attention_bias: *attention}
    defaults: {<<: *llama, vocab_size: 151936, intermediate_size: 22016, num_key_value_heads: 32,
      head_dim: 128, max_position_embeddings: 128000}

  qwen3_vl_moe_text:
    class: Qwen3VLMoeText
    qk_norm: head
    biases: {attention_bias: *attention}
    experts: moe_intermediate_size
    aliases: {num_experts: [num_experts, num_local_experts]}
    defaults: {vocab_size: 151936, hidden_size: 2048, intermediate_size: 5632,
      num_hidden_layers: 24, num_attention_heads: 16, num_key_value_heads: 16, hidden_act: silu,
      max_position_embeddings: 128000, num_experts: 60, num_experts_per_tok: 4,
      moe_intermediate_size: 1408, decoder_sparse_step: 1, mlp_only_layers: []}

  qwen3_5_text: &qwen3_5
    class: Qwen3_5
    qk_norm: head
    output_gate: true
    biases: {attention_bias: *attention}
    layers: {cycle: [linear_attention], full_every: full_attention_interval}
    defaults: &qwen3_5_sizes {vocab_size: 248320, hidden_size: 4096, intermediate_size: 12288,
      num_hidden_layers: 32, num_attention_heads: 16, num_key_value_heads: 4, head_dim: 256,
      hidden_act: silu, max_position_embeddings: 32768, full_attention_interval: 4,
      linear_conv_kernel_dim: 4, linear_key_head_dim: 128, linear_value_head_dim: 128,
      linear_num_key_heads: 16, linear_num_value_heads: 32}

  qwen3_5_moe_text: &qwen3_5_moe
    <<: *qwen3_5
    class: Qwen3_5Moe
    experts: moe_intermediate_size
    shared: shared_expert_intermediate_size
    shared_gate: true
    modules: {shared_experts: shared_expert}
    defaults: &qwen3_5_moe_sizes {<<: *qwen3_5_sizes, hidden_size: 2048, intermediate_size: null,
      num_hidden_layers: 40, num_key_value_heads: 2, num_experts: 256, num_experts_per_tok: 8,
      moe_intermediate_size: 512, shared_expert_intermediate_size: 512}

  qwen3_next:
    <<: *qwen3_5_moe
    class: Qwen3Next
    defaults: {<<: *qwen3_5_moe_sizes, vocab_size: 151936, intermediate_size: 5632,
      num_hidden_layers: 48, num_experts: 512, num_experts_per_tok: 10, decoder_sparse_step: 1,
      mlp_only_layers: []}

  llama4_text:
    class: Llama4
    biases: {attention_bias: *attention}
    layers: {cycle: [chunked_attention], full_every: no_rope_layer_interval, list: no_rope_layers,
      codes: {0: full_attention, 1: chunked_attention}}
    mlp: intermediate_size_mlp
    experts: intermediate_size
    shared: intermediate_size
    modules: {mlp: feed_forward, gate: router, shared_experts: shared_expert}
    aliases: {num_experts: [num_local_experts], decoder_sparse_step: [interleave_moe_layer_step]}
    defaults: {vocab_size: 202048, hidden_size: 5120, intermediate_size: 8192,
      intermediate_size_mlp: 16384, num_hidden_layers: 48, num_attention_heads: 40,
      num_key_value_heads: 8, head_dim: 128, hidden_act: silu, max_position_embeddings: 131072,
      num_experts: 16, num_experts_per_tok: 1, decoder_sparse_step: 1, moe_layers: null,
      no_rope_layer_interval: 4, attention_chunk_size: 8192}

  gemma4_text:
    class: Gemma4
    norms_per_layer: 4
    qk_norm: head
    biases: {attention_bias: *attention}
    layers: {cycle: [sliding_attention], full_every: 6, last: full_attention}
    own_keys:
      full_attention:
        head_dim: global_head_dim
        num_key_value_heads: num_global_key_value_heads if attention_k_eq_v
    experts: moe_intermediate_size
    mlp_beside_experts: true
    norms_with_experts: 3
    router_scales: true
    aliases: {num_experts_per_tok: [top_k_experts]}
    defaults: {<<: *gemma2, vocab_size: 262144, num_hidden_layers: 30, sliding_window: 512,
      max_position_embeddings: 131072, global_head_dim: 512, attention_k_eq_v: false,
      enable_moe_block: false, num_kv_shared_layers: 0, use_double_wide_mlp: false,
      hidden_size_per_layer_input: 256, vocab_size_per_layer_input: 262144}

  glm4_moe:
    class: Glm4Moe
    qk_norm: head
    rounds_head_dim: true
    biases: {attention_bias: [qkv]}
    experts: moe_intermediate_size
    aliases: *routed
    defaults: {vocab_size: 151552, hidden_size: 4096, intermediate_size: 10944,
      num_hidden_layers: 46, num_attention_heads: 96, num_key_value_heads: 8, hidden_act: silu,
      max_position_embeddings: 131072, num_experts: 128, num_experts_per_tok: 8,
      n_shared_experts: 1, moe_intermediate_size: 1408, first_k_dense_replace: 1,
      use_qk_norm: false}

  deepseek_v32: &deepseek_v32
    class: DeepseekV32
    attention: latent
    biases: {attention_bias: *latent}
    experts: moe_intermediate_size
    aliases: *routed
    defaults: &indexed {<<: *deepseek_v3, max_position_embeddings: 163840, index_topk: 2048,
      index_head_dim: 128, index_n_heads: 64, mlp_layer_types: null}

  glm_moe_dsa:
    <<: *deepseek_v32
    class: GlmMoeDsa
    defaults: {<<: *indexed, vocab_size: 154880, hidden_size: 6144, intermediate_size: 12288,
      num_hidden_layers: 78, num_attention_heads: 64, max_position_embeddings: 202752,
      q_lora_rank: 2048, qk_nope_head_dim: 192, v_head_dim: 256, index_n_heads: 32,
      index_topk_freq: 1, index_skip_topk_offset: 2}

  deepseek_v4:
    class: DeepseekV4
    attention: compressed
    layers:
      start: [heavily_compressed_attention, heavily_compressed_attention]
      cycle: [heavily_compressed_attention, compressed_sparse_attention]
      list: compress_ratios
      codes: {0: sliding_attention, 4: compressed_sparse_attention, 128: heavily_compressed_attention}
    experts: moe_intermediate_size
    shared: moe_intermediate_size
    aliases: *routed
    defaults: {vocab_size: 129280, hidden_size: 4096, num_hidden_layers: 43,
      num_attention_heads: 64, num_key_value_heads: 1, head_dim: 512, q_lora_rank: 1024,
      o_groups: 8, o_lora_rank: 1024, sliding_window: 128, index_n_heads: 64, index_head_dim: 128,
      index_topk: 512, hc_mult: 4, num_experts: 256, num_experts_per_tok: 6, n_shared_experts: 1,
      moe_intermediate_size: 2048, hidden_act: silu, max_position_embeddings: 1048576}

  minimax_m2:
    class: MiniMaxM2
    qk_norm: whole
    experts: intermediate_size
    modules: *numbered
    aliases: *local_experts
    defaults: {vocab_size: 200064, hidden_size: 3072, intermediate_size: 1536,
      num_hidden_layers: 62, num_attention_heads: 48, num_key_value_heads: 8, head_dim: 128,
      hidden_act: silu, max_position_embeddings: 196608, num_experts: 256, num_experts_per_tok: 8}

  mimo_v2_flash:
    class: MiMoV2Flash
    ignores: [attention_chunk_size]
    sinks: [sliding_attention]
    biases: {attention_bias: [qkv]}
    layers: {start: [full_attention], cycle: [sliding_attention], full_every: 6,
      list: hybrid_layer_pattern, codes: {0: full_attention, 1: sliding_attention}}
    more_kv_heads: {sliding_attention: 2}
    own_keys:
      sliding_attention: {num_attention_heads: swa_num_attention_heads, head_dim: swa_head_dim,
        num_key_value_heads: swa_num_key_value_heads, v_head_dim: swa_v_head_dim}
    experts: moe_intermediate_size
    aliases: *routed
    defaults: {vocab_size: 152576, hidden_size: 4096, intermediate_size: 16384,
      num_hidden_layers: 48, num_attention_heads: 64, num_key_value_heads: 4, head_dim: 192,
      v_head_dim: 128, sliding_window: 129, hidden_act: silu, max_position_embeddings: 131072,
      num_experts: 256, num_experts_per_tok: 8, moe_intermediate_size: 2048,
      first_k_dense_replace: 1, moe_layer_freq: 1, mlp_layer_types: null}

  nemotron_h:
    class: NemotronH
    ignores: [n_shared_experts]
    one_part: true
    recurrent: mamba2
    rotary: false
    gated: false
    biases:
      use_bias: [mixer in, mixer out]
      mlp_bias: [up, down, shared up, shared down, latent in, latent out]
    layers: {cycle: [linear_attention, moe, full_attention, mlp], once: true,
      list: hybrid_override_pattern, codes: {M: linear_attention, E: moe, "*": full_attention, "-": mlp}}
    experts: moe_intermediate_size
    shared: moe_shared_expert_intermediate_size
    modules: {self_attn: mixer, linear_attn: mixer, mlp: mixer}
    aliases:
      <<: *routed
      layer_types: [layers_block_type]
      hidden_act: [mlp_hidden_act]
      mamba_ssm_dtype: [mamba_ssm_cache_dtype]
      n_groups: [n_groups, mamba_n_groups]
      conv_kernel: [conv_kernel, mamba_d_conv]
      use_conv_bias: [use_conv_bias, mamba_conv_bias]
    defaults: {vocab_size: 131072, hidden_size: 4096, intermediate_size: 21504,
      num_hidden_layers: 4, num_attention_heads: 32, num_key_value_heads: 8, head_dim: 128,
      hidden_act: relu2, max_position_embeddings: 4096, mamba_num_heads: 128, mamba_head_dim: 64,
      n_groups: 8, ssm_state_size: 128, conv_kernel: 4, use_conv_bias: true, num_experts: 8,
      num_experts_per_tok: 2, moe_intermediate_size: 7688, moe_latent_size: null,
      moe_shared_expert_intermediate_size: 7688}

# Any model whose text_config names a family above is read. These may leave the name out.
wrappers: {gemma3: gemma3_text, gemma4: gemma4_text, kimi_k25: deepseek_v3, llama4: llama4_text,
  llava: llama, llava_next: llama, mistral3: mistral, qwen3_5: qwen3_5_text,
  qwen3_5_moe: qwen3_5_moe_text, qwen3_vl: qwen3_vl_text, qwen3_vl_moe: qwen3_vl_moe_text}
