import json
import random
import statistics
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import perfcalc

EXAMPLES = Path(__file__).parents[2] / "examples"
SMALL, LARGE = EXAMPLES / "llama-8b.json", EXAMPLES / "llama-70b.json"
TINY = {"num_hidden_layers": 4, "hidden_size": 512, "intermediate_size": 1024, "vocab_size": 1024}
TINY |= {"num_attention_heads": 8, "num_key_value_heads": 2, "head_dim": 64}


@pytest.fixture
def config(write):
    return lambda kind, **keys: write("config.json", json.dumps({"model_type": kind} | TINY | keys))


def by_op(path, phase, **options):
    rows = perfcalc.llm(path, chip="h100", by="op", **options).rows
    return {row["name"]: row for row in rows if row["phase"] == phase}


def test_memory_of_a_known_model():
    report = perfcalc.llm(SMALL, chip="h100", batch="1,256", context=8192)
    assert report.summary["kv_bytes_per_token"] == 2 * 32 * 8 * 128 * 2
    assert [(row["fits"], row["kv_bytes"]) for row in report.rows] == [
        (True, 2**30),
        (False, 2**38),
    ]
    assert report.rows[0]["max_batch"] == int((0.9 * 81008 * 2**20 - 2 * 8_030_261_248) / 2**30)
    assert report.rows[1]["min_tp"] == 4


def test_flops_equal_those_that_torch_counts_in_a_real_pass(config):
    import torch
    from torch.utils.flop_counter import FlopCounterMode

    def layer(x):
        q, k, _ = (x @ torch.ones(512, 768)).split([512, 128, 128], -1)
        gate, up = (q @ torch.ones(512, 512) @ torch.ones(512, 2048)).chunk(2, -1)
        return (gate * up) @ torch.ones(1024, 512) + k.sum()

    with FlopCounterMode(display=False) as counter:
        _ = layer(layer(layer(layer(torch.ones(3, 10, 512)))))[:, -1] @ torch.ones(512, 1024)
    for is_tied in (True, False):
        rows = by_op(config("llama", tie_word_embeddings=is_tied), "prefill", batch=3, prompt=10)
        assert rows.pop("attention")["flops"] == 4 * 3 * 8 * 55 * 4 * 64
        assert sum(row["flops"] for row in rows.values()) == counter.get_total_flops()


def test_a_batch_reads_only_the_experts_that_it_chooses(config):
    path = config("mixtral", num_local_experts=8, num_experts_per_tok=2)
    rows = perfcalc.llm(path, chip="h100", batch="1,3,4096").rows
    assert [row["experts_read"] for row in rows] == [2, 4.625, 8]
    experts = by_op(path, "decode", batch=3)["experts"]
    # The bound allows for all three tokens choosing the same two.
    assert experts["bytes"] == 4 * 2 * 3 * 512 * 1024 * 2
    assert experts["flops"] == 4 * 3 * 2 * 2 * 3 * 512 * 1024


def test_a_window_caps_the_cache_and_what_attention_reads(config):
    path = config("mistral", sliding_window=100)
    (row,) = perfcalc.llm(path, chip="h100", prompt=300, context=1000).rows
    assert (row["kv_bytes"], row["kv_unwindowed_bytes"]) == (100 * 2048, 1000 * 2048)
    assert by_op(path, "decode", context=1000)["windowed attention"]["bytes"] == 100 * 2048
    scores = sum(min(position, 100) for position in range(1, 301))
    flops = by_op(path, "prefill", prompt=300)["windowed attention"]["flops"]
    assert flops == pytest.approx(4 * 8 * scores * 4 * 64)


def test_a_latent_cache_is_whole_on_every_chip(config):
    latent = {"kv_lora_rank": 128, "qk_rope_head_dim": 32, "num_key_value_heads": 8}
    path = config("deepseek_v3", first_k_dense_replace=4, **latent)
    for tp in (1, 4):
        attention = by_op(path, "decode", context=1000, tp=tp)["attention"]
        assert attention["bytes"] == 4 * 1000 * 160 * 2
        assert attention["flops"] == 4 * 8 / tp * 1000 * 2 * (160 + 128)


def test_what_several_chips_each_hold_is_counted(config):
    few, many = (
        perfcalc.llm(config("llama"), chip="h100", tp=tp, context=2).rows[0] for tp in (2, 8)
    )
    keys_and_values = 4 * 512 * 256 * 2 + few["kv_bytes"]  # two KV heads, so each chip has half
    assert many["bytes_per_chip"] - keys_and_values / 2 == pytest.approx(
        (few["bytes_per_chip"] - keys_and_values / 2) / 4
    )


def test_narrower_types_shrink_what_decode_waits_for():
    plain, narrow = (
        perfcalc.llm(SMALL, chip="a100", batch=32, **types).rows[0]
        for types in ({}, {"weight_dtype": "int4", "kv_dtype": "fp8"})
    )
    assert narrow["kv_bytes"] == plain["kv_bytes"] / 2
    assert narrow["tpot_s"] < 0.8 * plain["tpot_s"]
    assert narrow["ttft_bound_s"] == pytest.approx(plain["ttft_bound_s"], rel=0.001)


def test_the_best_batch_is_that_of_a_search_through_all():
    options = {"chip": "h100", "max_tpot": "9ms", "context": 4096}
    (best,) = perfcalc.llm(SMALL, **options).rows
    every = perfcalc.llm(SMALL, batch=range(1, 41), **options).rows
    allowed = [row for row in every if row["meets_limits"]]
    assert 1 < len(allowed) < len(every)
    assert best == max(allowed, key=lambda row: row["tokens_per_s"])


def test_a_choice_of_card(cli):
    result = cli(f"llm {LARGE} --chip h100,h200 --tp 2,4 --max-tpot 30ms")
    assert "for decode h200" in result.out.replace("\n", " ")
    assert "unvalidated" in result.out and max(map(len, result.out.splitlines())) <= 80
    assert "Nothing here keeps" in cli(f"llm {LARGE} --chip h200 --tp 2 --max-tpot 1ms").out


def test_sram_chips_say_how_many_hold_it():
    (row,) = perfcalc.llm(LARGE, chip="groq").rows
    assert (row["fits"], row["min_tp"]) == (False, None)
    assert row["chips_needed"] == -(-(141_107_412_992 + 2048 * 327_680) // (0.9 * 230e6))


@given(
    st.sampled_from(["h100", "a100", "b200", "mi300x", "tpuv5p"]),
    st.integers(1, 2000),
    st.integers(1, 50_000),
    st.sampled_from([1, 2, 8, 32]),
)
def test_no_time_beats_its_bound(chip, batch, prompt, tp):
    (row,) = perfcalc.llm(SMALL, chip=chip, batch=batch, prompt=prompt, tp=tp).rows
    assert 0 < row["ttft_bound_s"] < row["ttft_s"] and 0 < row["tpot_bound_s"] < row["tpot_s"]
    assert row["tokens_per_s_per_chip"] * tp == pytest.approx(batch / row["tpot_s"])


@pytest.mark.parametrize(
    ("flags", "word"),
    [
        ("--tp 3", "choose from 1, 2, 4, 8, 16, 32"),
        ("--prompt 100 --context 50", "--context"),
        ("--memory-fraction 150%", "--memory-fraction"),
        ("--max-tpot 30", "30ms"),
        ("--dtype fp8 --weight-dtype bf16", "--weight-dtype"),
        ("--by layer", "--by"),
        ("--measure --tp 2", "--tp"),
        ("--measure --weight-dtype fp8", "bf16"),
    ],
)
def test_a_bad_flag_is_refused(refused, flags, word):
    refused(f"llm {SMALL} --chip h100 {flags}", word)


@pytest.mark.gpu
@pytest.mark.parametrize("kind", ["llama", "gpt2"])
def test_a_real_decoder_is_timed(write, config, kind):
    path = config(kind) if kind == "llama" else write("gpt2.json", '{"model_type": "gpt2"}')
    (row,) = perfcalc.llm(path, batch=2, prompt=128, context=256, measure=True).rows
    assert row["measured_ttft_s"] > row["ttft_bound_s"] and row["measured_tpot_s"] > 0


@pytest.mark.parametrize("batch", [1, 4, 16, 64])
def test_decode_takes_the_time_of_the_experts_that_a_batch_reads(config, batch):
    sizes = {"hidden_size": 4096, "intermediate_size": 8192}
    path = config("mixtral", num_local_experts=64, num_experts_per_tok=2, **sizes)
    draw = random.Random(0)
    read = statistics.mean(
        len({expert for _ in range(batch) for expert in draw.sample(range(64), 2)})
        for _ in range(500)
    )
    streaming_s = 4 * read * 3 * 8192 * 4096 * 2 / 3.224e12  # four layers, at the read ceiling
    ratio = by_op(path, "decode", batch=batch)["experts"]["estimate_s"] / streaming_s
    assert 1 < ratio < (1.25 if batch > 1 else 1.5)  # two experts' tiles do not fill the chip


def test_a_pass_is_made_of_the_ops_that_it_runs(config):
    rows = by_op(config("mistral", sliding_window=100), "prefill", prompt=300, tp=2)
    assert (rows["activation"]["op"], rows["activation"]["shape"]) == ("swiglu", "m=300 n=512")
    assert (rows["rotate and cache"]["op"], rows["embedding"]["op"]) == ("rope", "embedding")
    assert (rows["down"]["shape"], rows["qkv"]["shape"]) == (
        "m=300 n=512 k=512",
        "m=300 n=384 k=512",
    )
    assert "window=100" in rows["windowed attention"]["shape"]


@pytest.mark.parametrize(
    ("key", "is_named"),
    [
        *((key, True) for key in ("num_kv_heads", "n_layers", "num_local_experts", "Head_Dim")),
        *((key, False) for key in ("rope_theta", "eos_token_id", "pretraining_tp")),
    ],
)
def test_a_key_that_nothing_reads_is_named_if_it_could_matter(config, key, is_named):
    warnings = perfcalc.llm(config("llama", **{key: 4}), chip="h100").warnings
    assert any(key in text for text in warnings) == is_named
