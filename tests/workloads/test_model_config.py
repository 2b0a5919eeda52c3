"""Counts marked as transformers' are those of version 5.27.1, on the meta device."""

import json
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perfcalc.dtypes import DTYPES
from perfcalc.errors import InputError
from perfcalc.workloads.llm.parts.attention import Heads
from perfcalc.workloads.llm.weights import Weights
from perfcalc.workloads.readers.model_config import built, read_decoder
from perfcalc.workloads.readers.model_config.families import families
from perfcalc.workloads.readers.model_config.sections import MAX_BYTES
from perfcalc.workloads.weight_formats import parse_weight_format

EXAMPLES = Path(__file__).parents[2] / "examples"
BF16 = DTYPES["bf16"]
SMALL = {
    "model_type": "llama",
    "hidden_size": 64,
    "num_hidden_layers": 6,
    "num_attention_heads": 8,
    "num_key_value_heads": 2,
    "intermediate_size": 96,
}


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.setattr(built, "find_spec", lambda _: None)  # as without transformers

    def read(config):
        path = tmp_path / "model.json"
        path.write_text(config if isinstance(config, str) else json.dumps(config))
        return read_decoder(path)

    return read


DEFAULT_PARAMETERS = {
    "gpt2": 124_439_808,
    "llama": 6_738_415_616,
    "mistral": 7_241_732_096,
    "mixtral": 46_702_792_704,
    "qwen2": 12_049_846_272,
    "qwen3": 12_049_461_248,
    "qwen3_moe": 15_350_731_776,
    "gemma2": 2_614_341_888,
    "gemma3_text": 2_628_658_432,
    "phi3": 3_821_079_552,
    "deepseek_v2": 38_612_307_968,
    "deepseek_v3": 671_026_404_352,
    "gpt_oss": 116_829_156_672,
}


@pytest.mark.parametrize("family", DEFAULT_PARAMETERS)
def test_defaults_count_as_transformers_does_and_are_remarked_on(read, family):
    decoder = read({"model_type": family, "num_experts_per_tok": 2})
    assert decoder.parameters == DEFAULT_PARAMETERS[family]
    assert "taken from the defaults" in decoder.remarks[0]


@pytest.mark.parametrize(
    ("keys", "parameters", "cached", "windowed"),
    [
        (
            {"model_type": "llama", "head_dim": 24, "attention_bias": True, "mlp_bias": True},
            4_395_392,
            576,
            0,
        ),
        ({"model_type": "llama", "head_dim": None, "tie_word_embeddings": True}, 2_220_864, 192, 0),
        ({"model_type": "mistral", "mlp_bias": True}, 4_268_864, 192, 6),
        (
            {"model_type": "qwen2", "use_sliding_window": True, "max_window_layers": 4},
            19_621_248,
            192,
            2,
        ),
        (
            {"model_type": "qwen3_moe", "decoder_sparse_step": 2, "mlp_only_layers": [1]},
            57_349_024,
            192,
            0,
        ),
        ({"model_type": "gemma3_text", "sliding_window_pattern": 3}, 18_862_656, 6144, 4),
        (
            {
                "model_type": "deepseek_v2",
                "num_key_value_heads": 8,
                "q_lora_rank": None,
                "num_experts_per_tok": 2,
                "first_k_dense_replace": 1,
                "attention_bias": True,
                "mlp_bias": True,
            },
            109_825_772,
            3456,
            0,
        ),
        ({"model_type": "gpt_oss", "num_local_experts": 8}, 27_136_800, 1536, 3),
    ],
)
def test_variations_count_as_transformers_does(read, keys, parameters, cached, windowed):
    decoder = read(SMALL | keys)
    assert (decoder.parameters, decoder.kv_elements_per_token) == (parameters, cached)
    assert decoder.windowed_layers == windowed


def test_examples():
    small, large = (read_decoder(EXAMPLES / f"llama-{size}.json") for size in ("8b", "70b"))
    assert (small.name, small.parameters, small.remarks) == ("llama-8b", 8_030_261_248, ())
    assert (large.parameters, large.kv_elements_per_token) == (70_553_706_496, 163_840)
    assert Weights(large, BF16).bytes == 2 * large.parameters
    assert [(m.name, m.n, m.k, n) for (m, *_), n in Weights(small, BF16).matrices.items()] == [
        ("qkv", 6144, 4096, 32),
        ("attention out", 4096, 4096, 32),
        ("gate and up", 28672, 4096, 32),
        ("down", 4096, 14336, 32),
        ("head", 128256, 4096, 1),
    ]


def test_a_token_uses_only_its_chosen_experts(read):
    idle = 32 * 6 * 3 * 4096 * 14336
    assert read({"model_type": "mixtral"}).active_parameters == 46_702_792_704 - idle


def test_windowed_layers_cache_no_more_than_their_window(read):
    decoder = read({"model_type": "gpt_oss"})
    assert decoder.kv_elements(100) == 100 * decoder.kv_elements_per_token
    assert decoder.kv_elements(8192) == 18 * (8192 + 128) * 2 * 8 * 64
    assert read(SMALL | {"model_type": "qwen2", "sliding_window": 8}).window is None
    kinds = ["sliding_attention"] + ["full_attention"] * 5
    assert read(SMALL | {"model_type": "gemma2", "layer_types": kinds}).windowed_layers == 1


def test_nested_text_config(read):
    text = {"hidden_size": 2560, "intermediate_size": 10240, "num_hidden_layers": 34}
    decoder = read({"model_type": "gemma3", "torch_dtype": "bfloat16", "text_config": text})
    assert (decoder.family, decoder.tied, decoder.dtype) == ("gemma3_text", True, BF16)
    assert (decoder.usual(Heads).head_dim, decoder.windowed_layers) == (256, 29)
    assert any("vision" in remark for remark in decoder.remarks)
    assert read({"model_type": "llava", "tie_word_embeddings": True, "text_config": SMALL}).tied


@pytest.mark.parametrize("folder", ["tiny", "models--someone--tiny/snapshots/0123abc"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_folder_as_windows_saves_it(tmp_path, read, folder, encoding):
    (tmp_path / folder).mkdir(parents=True)
    text = json.dumps(SMALL, indent=1).replace("\n", "\r\n")
    (tmp_path / folder / "config.json").write_bytes(text.encode(encoding))
    decoder = read_decoder(tmp_path / folder)
    assert (decoder.name, decoder.layers) == ("tiny", read(SMALL).layers)


@pytest.mark.parametrize(
    ("keys", "remark"),
    [
        ({"head_dims": 16}, "did you mean head_dim?"),
        ({"num_nextn_predict_layers": 1}, "multi-token prediction"),
        ({"architectures": ["LlamaForSequenceClassification"]}, "with an output head"),
        ({"auto_map": {"AutoModel": "own.Model"}}, "is not run"),
        ({"compression_config": {"format": "packed"}}, "--weight-dtype"),
    ],
)
def test_what_is_not_counted_is_remarked_on(read, keys, remark):
    (found,) = read(SMALL | {"vocab_size": 100} | keys).remarks
    assert remark in found


@pytest.mark.parametrize(
    ("config", "message"),
    [
        *(
            (SMALL | {"hidden_size": value}, "hidden_size is .*; it must be a whole number")
            for value in (True, "abc", 0, -64, 1e99, 64.5, None, [64], float("nan"))
        ),
        (
            SMALL | {"model_type": "mamba"},
            "unknown architecture, 'mamba'.*pip install transformers.*gpt2, llama",
        ),
        ({"architectures": ["MambaForCausalLM"]}, "'MambaForCausalLM'"),
        ({"model_type": "llava", "text_config": {"model_type": "mamba"}}, "text_config.model_type"),
        ({"model_type": "gpt2", "n_embd": 64, "hidden_size": 96}, "n_embd and hidden_size"),
        ({"model_type": "gpt2", "n_head": 7}, "n_head is 7"),
        ({"model_type": "deepseek_v2"}, "num_experts_per_tok is missing"),
        ({"model_type": "mixtral", "num_experts_per_tok": 9}, "at most the 8 experts"),
        ({"model_type": "gemma2", "layer_types": ["full_attention"]}, "layer_types lists 1"),
        (SMALL | {"num_key_value_heads": 3}, "num_key_value_heads is 3.*divisor of the 8"),
        (SMALL | {"num_hidden_layers": 10**9}, "num_hidden_layers.*10,000"),
        (SMALL | {"tie_word_embeddings": "false"}, "tie_word_embeddings.*true or false"),
        (SMALL | {"torch_dtype": "real"}, "torch_dtype: unknown data type"),
        ({}, "no model_type"),
        ("", "empty"),
        ("[1]", "one object"),
        ('{"model_type": "llama",\n"a": }', "line 2"),
        ('{"model_type": "llama", "a": 1, "a": 2}', "'a' is there twice"),
        pytest.param(f'{{"model_type": "gpt2", "n_embd": {"9" * 9999}}}', "n_embd", id="digits"),
        pytest.param("[" * 10**6, "nested", id="very deep"),
        pytest.param('{"a":' * 40 + "1" + "}" * 40, "nested", id="deep"),
        pytest.param(" " * (MAX_BYTES + 1), "limit of 8 MiB", id="large"),
    ],
)
def test_a_bad_config_is_refused_quickly_by_file_and_key(read, config, message):
    start = time.process_time()
    with pytest.raises(InputError, match=rf"model\.json.*{message}"):
        read(config)
    assert time.process_time() - start < 1


@pytest.mark.parametrize(
    ("text", "bits"),
    [
        ("torch.float16", 16),
        ("fp8", 8 + 32 / 4096),
        ("FP8_block", 8 + 32 / 128**2),
        ("mxfp8", 8.25),
        ("fp6", 6.25),
        ("fp4", 4.25),
        ("nvfp4", 4.5 + 32 / 4096**2),
        ("int8", 8 + 16 / 4096),
        ("int4", 4 + 20 / 128),
        ("int4-g32", 4 + 20 / 32),
        ("gptq", 4 + 20 / 128 + 32 / 4096),
        ("nf4", 4.5),
        ("nf4-double", 4 + 8 / 64 + 32 / 64 / 256),
    ],
)
def test_bits_a_weight(text, bits):
    assert parse_weight_format(text).bytes_of(4096, 4096) * 8 / 4096**2 == bits


def test_a_partial_block_has_a_whole_scale():
    assert parse_weight_format("fp8-block").bytes_of(129, 128) == 129 * 128 + 2 * 4


def test_an_unknown_format_gets_a_suggestion():
    with pytest.raises(InputError, match=r"--weight-dtype.*did you mean mxfp4"):
        parse_weight_format("mxpf4")


def test_only_the_layers_matrices_are_quantized():
    decoder = read_decoder(EXAMPLES / "llama-8b.json")
    rest = 2 * 128256 * 4096 + 65 * 4096
    expected = (decoder.parameters - rest) * 4.25 / 8 + 2 * rest
    assert Weights(decoder, BF16, parse_weight_format("mxfp4")).bytes == expected
    assert Weights(decoder, BF16, parse_weight_format("fp32")).bytes == 4 * decoder.parameters


def compressed(**weights):
    group = {"targets": ["Linear"], "weights": weights}
    return {"quant_method": "compressed-tensors", "config_groups": {"group_0": group}}


@pytest.mark.parametrize(
    ("scheme", "name"),
    [
        ({"quant_method": "fp8"}, "fp8-tensor"),
        ({"quant_method": "fp8", "weight_block_size": [128, 128]}, "fp8-block"),
        ({"quant_method": "fbgemm_fp8"}, "fp8"),
        ({"quant_method": "awq", "bits": 4, "group_size": 64}, "awq"),
        ({"quant_method": "gptq", "bits": 8, "group_size": -1}, "gptq"),
        ({"load_in_4bit": True, "bnb_4bit_quant_type": "nf4"}, "nf4"),
        ({"quant_method": "bitsandbytes", "load_in_8bit": True}, "int8"),
        ({"quant_method": "modelopt", "quant_algo": "NVFP4"}, "nvfp4"),
        (compressed(num_bits=4, strategy="group", group_size=128), "int4-g128"),
        (compressed(num_bits=8, type="float", strategy="channel"), "fp8"),
        (compressed(num_bits=4, type="float", strategy="tensor_group", group_size=16), "nvfp4"),
    ],
)
def test_a_checkpoints_own_format_is_followed(read, scheme, name):
    decoder = read(SMALL | {"quantization_config": scheme})
    weights = Weights(decoder, BF16)
    assert [stored.format.name for stored in weights.matrices] == [name] * 4 + ["bf16"]


def test_mxfp4_covers_only_experts(read):
    decoder = read({"model_type": "gpt_oss", "quantization_config": {"quant_method": "mxfp4"}})
    experts = 36 * 128 * 3 * 2880**2
    assert Weights(decoder, BF16).bytes == experts * 4.25 / 8 + 2 * (decoder.parameters - experts)


LAYER = {"q": 64 * 64, "kv": 16 * 64, "attention": 160 * 64, "down": 64 * 96, "mlp": 3 * 64 * 96}


@pytest.mark.parametrize(
    ("skipped", "kept", "is_remarked"),
    [
        (["lm_head", "gate", "re:.*mlp.gate$", "vision_tower.layers.0.self_attn"], 0, False),
        (["model.layers.*.self_attn"], 6 * LAYER["attention"], False),
        ([f"model.layers.{i}.mlp.down_proj" for i in range(4)], 4 * LAYER["down"], False),
        (["model.layers.0.", "model.layers.61*"], LAYER["attention"] + LAYER["mlp"], False),
        (["re:model.layers.[0-1].mlp.*"], 2 * LAYER["mlp"], False),
        ([r"re:.*mlp\.(gate|up|gate_up|down)_proj.*"], 6 * LAYER["mlp"], False),
        ([r"re:.*(mlp\.gate|down_proj)$"], 6 * LAYER["down"], False),
        (["model.language_model.layers.2.self_attn.k_proj"], LAYER["kv"], False),
        (["qkv_proj"], 6 * (LAYER["q"] + 2 * LAYER["kv"]), False),
        (["re:(a+)+$"], 0, True),
        (["re:["], 0, True),
    ],
)
def test_exactly_the_skipped_modules_stay_unquantized(read, skipped, kept, is_remarked):
    decoder = read(SMALL | {"quantization_config": {"quant_method": "fp8", "ignore": skipped}})
    weights = Weights(decoder, BF16)
    plain = sum(
        n * m.elements for (m, stored, _), n in weights.matrices.items() if stored.name == "bf16"
    )
    assert (plain - 32000 * 64, bool(weights.remarks)) == (kept, is_remarked)


def test_an_unknown_method_is_refused_unless_a_format_is_given(read):
    decoder = read(SMALL | {"quantization_config": {"quant_method": "aqlm"}})
    with pytest.raises(InputError, match=r"quant_method is 'aqlm'.*--weight-dtype"):
        Weights(decoder, BF16)
    assert Weights(decoder, BF16, parse_weight_format("int4")).name == "int4"


KEYS = sorted(
    {key for family in families().values() for key in (*family.defaults, *family.biases)}
    | {"model_type", "architectures", "text_config", "layer_types", "dtype", "n_embd", "n_inner"}
)
SCHEME_KEYS = ["bits", "group_size", "weight_block_size", "ignore", "config_groups", "quant_algo"]
METHODS = ["fp8", "mxfp4", "awq", "bitsandbytes", "compressed-tensors", "modelopt"]
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 9) | st.integers() | st.floats() | st.text("a.\n"),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("weights"), inner),
    max_leaves=3,
)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(
    family=st.sampled_from([*families(), "gemma3"]),
    damage=st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=3),
    method=st.sampled_from(METHODS),
    scheme=st.dictionaries(st.sampled_from(SCHEME_KEYS), VALUES, max_size=2),
)
def test_a_damaged_config_is_read_or_refused(tmp_path_factory, family, damage, method, scheme):
    path = tmp_path_factory.getbasetemp() / "damaged.json"
    quantization = {"quantization_config": {"quant_method": method} | scheme}
    path.write_text(json.dumps({"model_type": family} | quantization | damage))
    try:
        decoder = read_decoder(path)
        assert 0 < decoder.active_parameters <= decoder.parameters
        assert decoder.kv_elements(5000) + decoder.state_elements > 0
        assert Weights(decoder, BF16).bytes > 0
    except InputError as error:
        assert str(error).startswith(str(path))
        assert "\n" not in str(error)
