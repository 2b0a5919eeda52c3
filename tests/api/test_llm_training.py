import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import perfcalc

SMALL = Path(__file__).parents[2] / "examples" / "llama-8b.json"
PARAMETERS = 8_030_261_248
STATE = ("weight_bytes_per_chip", "gradient_bytes", "optimizer_bytes")


def row(path=SMALL, chip="h100", **options):
    return perfcalc.llm(path, chip=chip, train=True, **options).rows[0]


@pytest.fixture
def gpt(write):
    def made(layers, width, heads, length, vocabulary=50368):
        sizes = {"n_layer": layers, "n_embd": width, "n_head": heads, "n_positions": length}
        return write(
            "gpt.json", json.dumps({"model_type": "gpt2", "vocab_size": vocabulary} | sizes)
        )

    return made


@pytest.mark.parametrize(
    ("zero", "bytes_each"), [(0, 16), (1, 4 + 12 / 64), (2, 2 + 14 / 64), (3, 16 / 64)]
)
def test_states_are_sharded_as_in_the_zero_paper(zero, bytes_each):
    held = sum(row(gpus=64, zero=zero)[key] for key in STATE) / PARAMETERS
    assert bytes_each <= held <= bytes_each + 6 / 32  # and up to three layers are whole


def test_activations_are_those_that_korthikanti_counts(gpt):
    """34 bytes for each token and unit of width, less 2 for the masks of dropout."""
    path, each = gpt(24, 2048, 16, 1024, vocabulary=2), 4 * 1024 * 2048
    assert row(path, batch=4)["activation_bytes"] == pytest.approx(24 * 32 * each, rel=0.002)
    rerun = row(path, batch=4, recompute=True)
    assert rerun["activation_bytes"] == pytest.approx((24 * 2 + 32) * each, rel=0.002)


@pytest.mark.parametrize("rank", [None, 4])
def test_products_are_those_that_torch_counts(write, rank):
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    from torch.utils.flop_counter import FlopCounterMode

    sizes = {"num_hidden_layers": 2, "hidden_size": 64, "intermediate_size": 96, "vocab_size": 128}
    config = transformers.LlamaConfig(num_attention_heads=4, num_key_value_heads=2, **sizes)
    model = transformers.LlamaForCausalLM(config).requires_grad_(not rank)
    with FlopCounterMode(display=False) as counter:
        model(inputs_embeds=torch.ones(3, 16, 64, requires_grad=True)).logits.sum().backward()
    options = {"train": True, "batch": 3, "sequence": 16, "lora": rank, "by": "op"}
    rows = perfcalc.llm(write("c.json", config.to_json_string()), chip="h100", **options).rows
    ours = sum(r["flops"] for r in rows if r["op"] == "matmul" and "adapter" not in r["name"])
    assert ours == counter.get_flop_counts()["Global"][torch.ops.aten.mm]


def test_lora_trains_what_peft_does():
    report = perfcalc.llm(SMALL, chip="h100", train=True, lora=16, weight_dtype="nf4")
    assert report.summary["trained_parameters"] == 41_943_040  # as PEFT prints, on all linears
    assert report.rows[0]["optimizer_bytes"] == 12 * 41_943_040
    assert report.rows[0]["weight_bytes_per_chip"] < 0.8 * PARAMETERS


@pytest.mark.parametrize(
    ("shape", "options", "mfu"),
    [
        ((32, 2560, 20, 8192), {"chip": "h100", "gpus": 8, "batch": 3, "accumulate": 6}, 0.4031),
        ((12, 768, 12, 2048), {"chip": "a100-40gb", "gpus": 64, "batch": 26}, 0.3927),
        ((40, 5120, 40, 2048), {"gpus": 256, "batch": 16, "recompute": True}, 0.4142),
    ],
)
def test_runs_that_mosaicml_published(gpt, shape, options, mfu):
    report = perfcalc.llm(
        gpt(*shape), train=True, zero=3, sequence=shape[3], **{"chip": "h100"} | options
    )
    (found,), (layers, width, _, length) = report.rows, shape
    flops = 6 * report.summary["parameters"] + 12 * layers * width * length
    peak = options["gpus"] * (989.4e12 if found["chip"] == "h100" else 312e12)
    assert found["mfu"] == pytest.approx(flops * found["tokens_per_s"] / peak, rel=0.002)
    assert found["fits"] and found["mfu"] == pytest.approx(mfu, rel=0.06)


@settings(max_examples=25)
@given(
    st.sampled_from(["h100", "a100", "b200", "mi300x", "l40s", "tpuv5p"]),
    st.sampled_from([{}, {"tp": 2}, {"pp": 4, "accumulate": 8}, {"lora": 8}]),
    st.sampled_from([8, 24, 1024]),
    st.integers(0, 3),
    st.booleans(),
)
def test_a_step_is_the_sum_of_its_parts_and_over_its_bound(chip, flags, gpus, zero, recompute):
    options = {"chip": chip, "gpus": gpus, "zero": zero, "recompute": recompute, **flags}
    found, ops = row(**options), perfcalc.llm(SMALL, train=True, by="op", **options).rows
    assert sum(op["estimate_s"] for op in ops) == pytest.approx(found["step_s"])
    assert found["bound_s"] <= found["step_low_s"] < found["step_s"] < found["step_high_s"]
    assert 0 < found["exposed_communication_s"] <= found["communication_s"] and found["mfu"] < 1
    assert found["tokens_per_s"] * found["step_s"] == pytest.approx(2048 * found["global_batch"])


def test_a_slow_network_shows_until_batches_are_accumulated():
    slow, fast, seldom = (
        row(gpus=64, zero=1, batch=2, network=rate, accumulate=batches)
        for rate, batches in (("1GB/s", 1), ("50GB/s", 1), ("1GB/s", 64))
    )
    sent_s = 2 * 7 / 8 * 2 * PARAMETERS / 8e9
    assert sent_s < slow["exposed_communication_s"] < 1.5 * sent_s
    assert slow["mfu"] < fast["mfu"] / 4 and seldom["mfu"] > 4 * slow["mfu"]


def test_a_pipeline_idles_while_it_fills():
    rows = perfcalc.llm(SMALL, chip="h100", train=True, pp=4, accumulate=6, by="op").rows
    passes_s = sum(r["estimate_s"] for r in rows if r["phase"] in ("forward", "backward"))
    (bubble,) = (r for r in rows if r["name"] == "bubble")
    assert bubble["estimate_s"] == pytest.approx(passes_s * 3 / 6)


def test_the_last_stage_has_the_whole_head():
    layer, head = 218_112_000, 128256 * 4096
    assert row(pp=8)["weight_bytes_per_chip"] == pytest.approx(2 * (4 * layer + head), rel=1e-4)


def test_a_cards_experts_take_as_long_however_many_cards_share_them(write):
    path = write("config.json", json.dumps({"model_type": "qwen3_moe"}))

    def experts_s(ep):
        rows = perfcalc.llm(path, chip="h100", train=True, gpus=32, ep=ep, batch=4, by="op").rows
        return sum(r["estimate_s"] for r in rows if r["name"] == "experts")

    assert experts_s(32) == pytest.approx(experts_s(1), rel=0.3)


def test_days_and_cost():
    found = row(gpus=512, zero=3, batch=4, tokens="15T", price="h100=2.50")
    assert found["days"] == pytest.approx(15e12 / found["tokens_per_s"] / 86400)
    assert found["cost"] == pytest.approx(found["days"] * 24 * 512 * 2.5)


def test_the_largest_batch_fits_and_the_verdict_names_a_remedy_that_does():
    most = row(gpus=8, zero=3)["max_batch"]
    assert [row(gpus=8, zero=3, batch=size)["fits"] for size in (most, most + 1)] == [True, False]
    assert "with --zero 1 it would" in perfcalc.llm(SMALL, chip="h100", train=True, gpus=8).verdict
    assert row(gpus=8, zero=1)["fits"]


@pytest.mark.parametrize("family", ["mixtral", "qwen3_next", "deepseek_v32", "gpt_oss"])
@pytest.mark.parametrize("flags", [{"dtype": "fp8", "ep": 8}, {"lora": 8, "weight_dtype": "int4"}])
def test_every_kind_of_part_trains(write, family, flags):
    path = write("config.json", json.dumps({"model_type": family}))
    found = row(path, gpus=64, zero=3, sequence=4096, batch=2, recompute=True, **flags)
    assert 0 < found["bound_s"] < found["step_s"] and 0.005 < found["mfu"] < 0.6


@pytest.mark.parametrize("flags", ["--gpus 8,64 --zero 2,3", "--gpus 8 --by op", "--lora 8"])
def test_tables_and_plots(cli, tmp_path, flags):
    path = tmp_path / "a.svg"
    result = cli(f"llm {SMALL} --train --price h100=2 --tokens 1B {flags} --explain --plot {path}")
    assert result.status == 0 and max(map(len, result.out.splitlines())) <= 80
    assert "PaLM" in result.out and "h100" in path.read_text()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--zero 4", "--zero"),
        ("--tokens lots", "15T"),
        ("--weight-dtype int4", "--lora"),
        ("--dtype int8", "floating-point"),
        ("--gpus 12 --tp 8", "multiple"),
        ("--prompt 100", "serving"),
    ],
)
def test_a_mistake_is_named(refused, flags, cause):
    refused(f"llm {SMALL} --chip h100 --train {flags}", cause)


def test_fp32_gradients_take_twice_the_room_and_twice_the_bytes_to_sum():
    path = Path(__file__).parents[2] / "examples" / "llama-8b.json"
    options = {"chip": "h100", "train": True, "gpus": 8}
    usual, wide = (perfcalc.llm(path, fp32_gradients=x, **options).rows[0] for x in (False, True))
    assert wide["gradient_bytes"] == 2 * usual["gradient_bytes"] == 4 * 8_030_261_248
    assert wide["communication_s"] == pytest.approx(2 * usual["communication_s"], rel=0.05)
