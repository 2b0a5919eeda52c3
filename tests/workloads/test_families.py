"""Every family against transformers: small, seeded variations are built there, and run."""

import json
import random

import pytest

from perfcalc.errors import InputError
from perfcalc.workloads.readers.model_config import read_decoder
from perfcalc.workloads.readers.model_config.families import families

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
transformers.logging.set_verbosity_error()
pytestmark = pytest.mark.filterwarnings("ignore")

TOKENS = 128  # a whole number of every compressed entry, and within every window here


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    """Models this small only make further threads spin."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


def small(family, seed):
    """Each size that the family has a default for is drawn anew."""
    pick, layers = random.Random(f"{family.name} {seed}"), 7
    sizes = {
        "vocab_size": [301, 377],
        "hidden_size": [64, 96],
        "num_hidden_layers": [layers],
        "num_attention_heads": [4, 8],
        "max_position_embeddings": [512],
        **{key: range(20, 60, 4) for key in family.defaults if "intermediate_size" in key},
        **{key: [16, 32] for key in family.defaults if key.endswith(("head_dim", "_rank"))},
        **dict.fromkeys(("sliding_window", "attention_chunk_size"), (300, 400)),
        **dict.fromkeys(("first_k_dense_replace", "max_window_layers"), range(4)),
        **dict.fromkeys(("decoder_sparse_step", "index_topk_freq", "n_shared_experts"), (1, 2)),
        **dict.fromkeys(("sliding_window_pattern", "full_attention_interval"), (2, 3)),
        **dict.fromkeys(("linear_num_key_heads", "o_groups", "n_groups", "hc_mult"), (2,)),
        **dict.fromkeys(("linear_num_value_heads", "mamba_num_heads", "index_n_heads"), (4, 6)),
        **dict.fromkeys(("conv_kernel", "linear_conv_kernel_dim"), (3, 4)),
        "num_experts": [8, 16],
        "num_experts_per_tok": [1, 2],
        "ssm_state_size": [8, 16],
        "index_topk": [8],
        "moe_latent_size": [None, 24],
        "mlp_only_layers": [[], [1, 5]],
        "hidden_size_per_layer_input": [0, 8],
        "vocab_size_per_layer_input": [400],
    }
    keys = {key: pick.choice(options) for key, options in sizes.items() if key in family.defaults}
    flags = [k for k, value in family.defaults.items() if isinstance(value, bool)]
    for key in sorted({*flags, *family.biases, "tie_word_embeddings"} - {"always"}):
        keys[key] = pick.random() < 0.5
    if family.attention == "latent":
        keys |= {"num_key_value_heads": keys["num_attention_heads"], "qk_rope_head_dim": 8}
        keys |= {"n_group": 1, "topk_group": 1}
    elif family.attention == "heads" and not family.plain_heads:
        keys |= {"num_key_value_heads": pick.choice([1, 2]), "head_dim": keys.get("head_dim", 24)}
    if family.experts:
        keys |= {"num_experts": pick.choice([8, 16]), "num_experts_per_tok": 2, family.experts: 24}
    keys |= {
        "gemma4_text": {
            "num_global_key_value_heads": 1,
            "num_kv_shared_layers": seed % 2,
            "layer_types": ["sliding_attention", "full_attention"] * 3 + ["full_attention"],
        },
        "deepseek_v4": {"compress_ratios": [0, 4, 128, 4, 0, 128, 4, 0], "qk_rope_head_dim": 8},
        "nemotron_h": {"hybrid_override_pattern": "ME*-MME", "chunk_size": 32},
        "mimo_v2_flash": {"head_dim": 24},
        "qwen3_vl_text": {"head_dim": 128},
        "qwen3_vl_moe_text": {"head_dim": 128},
    }.get(family.name, {})
    if family.name == "mimo_v2_flash":  # transformers reads only the list
        first = keys.pop("first_k_dense_replace")
        keys["mlp_layer_types"] = ["dense"] * first + ["sparse"] * (layers - first)
    spelt = {family.aliases.get(key, [key])[0]: value for key, value in keys.items()}
    return {"model_type": family.name, "pad_token_id": 0, **spelt}


def built(values, device):
    config = transformers.AutoConfig.for_model(**values)
    has_head = type(config) in transformers.MODEL_FOR_CAUSAL_LM_MAPPING
    with torch.device(device):
        maker = transformers.AutoModelForCausalLM if has_head else transformers.AutoModel
        model = maker.from_config(config)
    is_missing = not has_head and not values.get("tie_word_embeddings")
    head = config.vocab_size * config.hidden_size * is_missing
    return model.eval(), head + sum(weight.numel() for weight in model.parameters())


def floats_in(value):
    if isinstance(value, torch.Tensor):
        return value.numel() * value.is_floating_point() * (value.ndim > 1)
    return sum(map(floats_in, value.values())) if isinstance(value, dict) else 0


def held_by(layer):
    """Where one vector is both key and value, transformers keeps a second copy of it."""
    keys, values = (getattr(layer, name, None) for name in ("keys", "values"))
    is_copy = torch.is_tensor(keys) and keys.shape[-1] and torch.equal(keys, values)
    return floats_in(vars(layer)) - (floats_in(values) if is_copy else 0)


def cache_of(model):
    """From real passes: the elements that a token adds, those of the state, and the windows."""
    with torch.no_grad():
        caches = [
            model(torch.ones(1, n, dtype=torch.long), use_cache=True).past_key_values
            for n in (TOKENS, 2 * TOKENS)
        ]
    one, two = (sum(map(held_by, cache.layers)) for cache in caches)
    windows = {
        layer.sliding_window for layer in caches[0].layers if getattr(layer, "is_sliding", 0)
    }
    return two - one, 2 * one - two, windows


def read(tmp_path, values):
    (path := tmp_path / "model.json").write_text(json.dumps(values))
    return read_decoder(path)


@pytest.mark.parametrize("family", families())
def test_defaults_and_variations_have_transformers_parameters(tmp_path, family):
    variations = (small(families()[family], seed) for seed in range(2, 8))
    for values in ({"model_type": family, "num_experts_per_tok": 2}, *variations):
        assert read(tmp_path, values).parameters == built(values, "meta")[1], values


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("family", families())
def test_a_real_pass_caches_what_is_counted(tmp_path, family, seed):
    values = small(families()[family], seed)
    decoder, (model, parameters) = read(tmp_path, values), built(values, "cpu")
    grown, state, windows = cache_of(model)
    assert decoder.parameters == parameters
    assert decoder.kv_elements(2 * TOKENS) - decoder.kv_elements(TOKENS) == grown
    assert {decoder.window} - {None} == windows
    # A compressor also holds the few tokens of the stretch that it has not pooled yet.
    assert decoder.state_elements == state or family == "deepseek_v4"


TINY = {"vocab_size": 300, "hidden_size": 64, "num_hidden_layers": 4, "num_attention_heads": 4}
GROUPED = {"num_key_value_heads": 2, "intermediate_size": 48, "pad_token_id": 0}
STRANGERS = {
    "gpt_neox": {"intermediate_size": 48},
    "falcon": {},
    "opt": {"ffn_dim": 48, "word_embed_proj_dim": 64},
    "cohere2": GROUPED | {"sliding_window": 300},
    "qwen2_moe": GROUPED
    | {"moe_intermediate_size": 24, "shared_expert_intermediate_size": 40, "num_experts": 8},
    "granitemoe": GROUPED,
    "ernie4_5_moe": GROUPED | {"moe_intermediate_size": 24, "moe_num_experts": 8},
    "glm4_moe_lite": GROUPED
    | {"num_key_value_heads": 4, "moe_intermediate_size": 24, "n_routed_experts": 8},
    "jamba": GROUPED | {"attn_layer_period": 2, "attn_layer_offset": 1, "use_mamba_kernels": False},
    "lfm2": GROUPED | {"layer_types": ["conv", "full_attention"] * 2},
    "falcon_h1": GROUPED
    | {"mamba_d_ssm": 64, "mamba_n_heads": 4, "mamba_d_state": 8, "mamba_chunk_size": 32},
    "mamba": {},
}


@pytest.mark.parametrize("family", STRANGERS)
def test_a_family_with_no_entry_is_read_from_its_modules(tmp_path, family):
    import perfcalc

    values = {"model_type": family, **TINY, **STRANGERS[family]}
    decoder, (model, parameters) = read(tmp_path, values), built(values, "cpu")
    assert family not in families() and "built it with no weights" in decoder.remarks[0]
    assert decoder.parameters == parameters
    if family == "mamba":
        assert (decoder.kv_elements_per_token, decoder.state_elements) == (0, 4 * 128 * (4 + 16))
    else:
        grown, state, windows = cache_of(model)
        assert (decoder.kv_elements(TOKENS), decoder.state_elements) == (grown, state)
        assert {decoder.window} - {None} == windows
    assert (decoder.active_parameters < parameters) == any(x in family for x in ("moe", "jamba"))
    (row,) = perfcalc.llm(tmp_path / "model.json", chip="h100", context=128).rows
    assert row["tpot_bound_s"] < row["tpot_s"]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (
            {"model_type": "dbrx", "d_model": 6144, "n_heads": 48, "n_layers": 40}
            | {"vocab_size": 100352, "attn_config": {"kv_n_heads": 8, "rope_theta": 5e5}}
            | {"ffn_config": {"ffn_hidden_size": 10752, "moe_num_experts": 16, "moe_top_k": 4}},
            {"parameters": 132e9, "active_parameters": 36e9},  # as Databricks gives them
        ),
        (
            {"model_type": "qwen2_5_vl", "hidden_size": 3584, "intermediate_size": 18944}
            | {"num_hidden_layers": 28, "num_attention_heads": 28, "num_key_value_heads": 4},
            {"parameters": 7_615_616_512, "kv_elements_per_token": 28 * 2 * 4 * 128},
        ),
        (
            {"model_type": "minimax"},
            {"kv_elements_per_token": 16 * 2 * 8 * 128, "state_elements": 16 * 32 * 128 * 128},
        ),
        ({"model_type": "kimi_linear"}, {"state_elements": 12_042_240}),
        (
            {"model_type": "mamba2", "time_step_limit": [0.0, {"__float__": "Infinity"}]},
            {"state_elements": 64 * (8192 * 128 + 4 * (8192 + 2 * 8 * 128))},
        ),
    ],
)
def test_strangers_that_are_built_in_ways_of_their_own(tmp_path, values, expected):
    decoder = read(tmp_path, values)
    assert {key: getattr(decoder, key) for key in expected} == pytest.approx(expected, rel=0.015)


def test_a_models_own_code_is_never_run(tmp_path):
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    code = {"auto_map": {"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"}}
    with pytest.raises(InputError, match=r"'novel', which transformers .* lacks too"):
        read(tmp_path, {"model_type": "novel", **code})
    assert read(tmp_path, {"model_type": "gpt_neox", **TINY, **code}).family == "gpt_neox"
    assert not (tmp_path / "ran").exists()
