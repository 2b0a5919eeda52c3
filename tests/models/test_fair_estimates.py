"""What must hold of any estimate, on any chip: no corner may be impossible."""

import json
import random

import pytest

import perfcalc
from perfcalc.hardware.catalogue import shipped_chips

GPUS = [chip.name for chip in shipped_chips() if chip.get("sm.max_blocks")]
ONE_OF_EACH = ["v100", "t4", "a100", "a40", "l40s", "h100", "h20", "b200", "rtx-pro-6000", "mi300x"]


def size(generator, low, high, unit=1):
    return max(1, round(2 ** generator.uniform(low, high) / unit)) * unit


def matmuls(count):
    generator, found = random.Random(1), []
    while len(found) < count:
        m, n, k = size(generator, 0, 16), size(generator, 5, 17, 8), size(generator, 5, 20, 8)
        found += [{"m": m, "n": n, "k": k}] * (m * k + n * k + m * n < 2**31)
    return found


def attentions(count):
    generator, found = random.Random(2), []
    for _ in range(count):
        q_len = size(generator, 0, 13)
        found.append(
            {
                **{"batch": size(generator, 0, 5), "heads": 32, "q_len": q_len},
                "kv_heads": generator.choice((4, 8, 32)),
                "kv_len": generator.choice((q_len, q_len + size(generator, 5, 15))),
                **{"head_dim": generator.choice((64, 128)), "causal": generator.choice((0, 1))},
            }
        )
    return found


def words(op, sizes):
    return " ".join([op, *(f"{key}={value}" for key, value in sizes.items())])


def estimates_s(chip, ops, dtype="fp16"):
    return [row["estimate_s"] for row in perfcalc.predict(*ops, chip=chip, dtype=dtype).rows]


def ratios(firsts_s, seconds_s, ops):
    return sorted((b / a, op) for a, b, op in zip(firsts_s, seconds_s, ops, strict=True))


OPS = [
    *(words("matmul", sizes) for sizes in matmuls(300)),
    *(words("attention", sizes) for sizes in attentions(200)),
    *(f"{op} m={m} n={n}" for op in ("softmax", "rmsnorm") for m in (1, 9999) for n in (64, 5120)),
    "matmul m=64 n=64 k=2^20",
]


@pytest.mark.parametrize(
    ("older", "newer"),
    [("t4", "a100"), ("v100", "a100"), ("a100", "h100"), ("a100", "b200"), ("l4", "l40s")],
)
def test_a_card_that_is_better_in_every_way_is_never_much_slower(older, newer):
    found = ratios(estimates_s(older, OPS), estimates_s(newer, OPS), OPS)
    assert found[-1][0] < 1.35, found[-5:]
    assert found[len(found) // 2][0] < 0.75


@pytest.mark.parametrize("chip", ONE_OF_EACH)
def test_one_more_query_is_no_cliff(chip):
    cases = [
        sizes | {"q_len": q_len, "kv_len": max(1024, sizes["kv_len"])}
        for sizes in attentions(40)
        for q_len in (1, 16, 64, 127, 128, 256)
    ]
    ops = [words("attention", sizes) for sizes in cases]
    longer = [words("attention", sizes | {"q_len": sizes["q_len"] + 1}) for sizes in cases]
    found = ratios(estimates_s(chip, ops), estimates_s(chip, longer), ops)
    # One more block of queries can double the work. From one query to two, the heads that share
    # keys stop sharing a block, which is a cliff on a real card too.
    steps = [pair for pair in found if "q_len=1 " not in pair[1]]
    assert steps[-1][0] < 2.3, steps[-5:]
    assert found[0][0] > 0.6, found[:5]


@pytest.mark.parametrize("chip", ONE_OF_EACH)
@pytest.mark.parametrize("side", ["m", "n", "k"])
def test_twice_the_work_takes_no_less_and_not_far_more_than_twice(chip, side):
    cases = matmuls(200)
    ops = [words("matmul", sizes) for sizes in cases]
    doubled = [words("matmul", sizes | {side: 2 * sizes[side]}) for sizes in cases]
    found = ratios(estimates_s(chip, ops), estimates_s(chip, doubled), ops)
    assert found[0][0] > 0.75, found[:5]
    assert found[-1][0] < 3, found[-5:]


def test_attention_is_further_from_the_peak_than_a_matmul_and_furthest_before_ampere():
    def share(chip, op):
        (row,) = perfcalc.predict(op, chip=chip, dtype="fp16").rows
        return row["bound_s"] / row["estimate_s"]

    long = "attention batch=4 heads=32 q_len=8192 head_dim=128"
    for chip in GPUS:
        assert share(chip, long) < 1.05 * share(chip, "matmul m=4096 n=8192 k=4096"), chip
    # FlashAttention 2's paper has up to 73% on an A100. A V100 cannot run it.
    assert 0.55 < share("a100", long) < 0.73
    assert share("v100", long) < 0.5


def test_every_estimate_lies_in_its_range_above_its_bound():
    for chip in (each for each in shipped_chips() if each.peaks and each.get("memory.bandwidth")):
        for row in perfcalc.predict(*OPS[::25], chip=chip.name).rows:
            assert row["bound_s"] <= row["low_s"] <= row["estimate_s"] < row["high_s"], row


def test_a_chip_with_no_model_does_not_win_by_that():
    ops = [*OPS, "matmul m=8192 n=50257 k=768"]
    found = ratios(estimates_s("h100", ops, "bf16"), estimates_s("mtia2", ops, "bf16"), ops)
    assert found[0][0] > 0.999
    # An ideal schedule may be shorter than a real kernel, but its range must reach that far.
    rows = perfcalc.predict(*ops, chip="h100,tpuv5e").rows
    assert all(
        tpu["high_s"] > h100["low_s"] for h100, tpu in zip(rows[::2], rows[1::2], strict=True)
    )
    assert perfcalc.predict(ops[-1], chip="h100,mtia2").verdict.startswith("h100 ")
    assert "cannot tell" in perfcalc.predict(ops[-1], chip="h100,tpuv5e").verdict
    assert "cannot tell" in perfcalc.predict(ops[-1], chip="h100,mi300x").verdict


def test_a_verdict_ranks_only_what_the_ranges_tell_apart():
    op = "matmul m=4096 n=4096 k=4096"
    assert perfcalc.predict(op, chip="a100,h100").verdict.startswith("h100 is fastest")
    assert "cannot tell it from" in perfcalc.predict(op, chip="h200,h100,a100").verdict


def test_llm_does_not_rank_an_mi300x_over_a_b200_on_a_small_model(tmp_path):
    sizes = {"hidden_size": 1024, "intermediate_size": 3072, "num_hidden_layers": 28}
    sizes |= {"num_attention_heads": 16, "num_key_value_heads": 8, "head_dim": 128}
    config = tmp_path / "config.json"
    config.write_text(json.dumps({"model_type": "qwen3", "vocab_size": 151936, **sizes}))
    report = perfcalc.llm(config, chip="mi300x,b200,gb200")
    assert "mi300x" not in (report.summary[f"best_{x}_chip"] for x in ("prefill", "decode"))
    assert "cannot tell" in report.verdict
    for row in report.rows:
        assert row["tpot_bound_s"] <= row["tpot_low_s"] < row["tpot_s"] < row["tpot_high_s"]


@pytest.mark.parametrize("dtype", ["fp16", "fp32"])
def test_no_card_takes_far_longer_than_the_others_over_a_tiny_matmul(dtype):
    rows = perfcalc.predict("matmul m=64 n=64 k=64", chip=GPUS, dtype=dtype).rows
    times_s = sorted((row["estimate_s"], row["chip"]) for row in rows)
    assert times_s[-1][0] < 12e-6, times_s[-4:]


@pytest.mark.parametrize("chip", ["v100", "t4", "a100", "a100-pcie", "l4", "l40s"])
def test_one_row_of_fp32_waits_for_memory(chip):
    (row,) = perfcalc.predict("matmul m=1 n=14336 k=4096", chip=chip, dtype="fp32").rows
    assert row["estimate_s"] < 1.9 * row["bound_s"]
