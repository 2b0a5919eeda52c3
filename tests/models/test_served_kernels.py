import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import perfcalc

EXPERTS = "width=4096 expert_width=1536 experts=128 chosen=8"


def row(text, chip="h100", dtype=None):
    return perfcalc.predict(text, chip=chip, dtype=dtype).rows[0]


def test_a_quantized_linear_reads_its_scales_and_16_bit_activations():
    text = "quantized_linear m=2 n=256 k=512 weight_dtype=nvfp4"
    (found,) = perfcalc.roofline(text, chip="b200", dtype="fp4").rows
    assert found["flops"] == 2 * 2 * 256 * 512
    assert found["bytes"] == pytest.approx(256 * 512 * (0.5 + 1 / 16) + 2 * 2 * (256 + 512), abs=4)


def test_narrow_weights_pay_at_few_rows_and_not_at_many():
    def gain(m):
        narrow = row(f"quantized_linear m={m} n=16384 k=8192 weight_dtype=int4", "a100")
        return row(f"matmul m={m} n=16384 k=8192", "a100")["estimate_s"] / narrow["estimate_s"]

    assert 2 < gain(1) < 4
    # Both run on the same tensor cores. NVIDIA's times at 8,192 rows give 0.97 to 1.02.
    assert gain(8192) == pytest.approx(1, abs=0.05)


@given(st.integers(1, 40), st.sampled_from([1, 2, 8]), st.randoms())
def test_no_routing_beats_the_bound(tokens, ep, pick):
    liked = range(pick.randint(8, 128))
    chosen = [expert for _ in range(tokens) for expert in pick.sample(liked, 8)]
    shares = [[e for e in chosen if e % ep == gpu] for gpu in range(ep)]
    elements = 3 * 4096 * 1536
    busiest_s = max(
        max(len(set(own)) * elements * 2 / 3.35e12, 2 * len(own) * elements / 989.4e12)
        for own in shares
    )
    assert row(f"moe tokens={tokens} {EXPERTS} ep={ep}")["bound_s"] < 1.01 * busiest_s


def test_estimates_follow_the_experts_that_a_drawn_routing_reads():
    pick = random.Random(0)
    for tokens in (8, 32, 128):
        read = sum(
            len({e for _ in range(tokens) for e in pick.sample(range(128), 8)}) for _ in range(50)
        )
        streaming_s = read / 50 * 3 * 4096 * 1536 * 2 / 3.35e12
        assert 1 < row(f"moe tokens={tokens} {EXPERTS}")["estimate_s"] / streaming_s < 1.35


def test_a_list_with_the_columns_of_a_server_benchmark(write):
    text = "op,weight_dtype,compute_dtype,width,expert_width,experts,chosen,tp,ep,routing,tokens\n"
    ops = write("moe.csv", text + "moe,fp8-block,fp8,4096,1536,128,8,2,2,power_law_1.2,64\n")
    typed = f"moe tokens=64 {EXPERTS} tp=2 ep=2 routing=power_law_1.2 weight_dtype=fp8-block"
    assert perfcalc.predict(ops=ops, chip="h100").rows == [row(typed, dtype="fp8")]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (f"predict --chip h100 moe tokens=1 {EXPERTS} ep=256", "128 experts"),
        (f"predict --chip h100 moe tokens=1 {EXPERTS} routing=zipf", "power_law_1.2"),
        ("predict --chip h100 quantized_linear m=1 n=8 k=8 weight_dtype=int5x", "weight_dtype"),
        (f"bench --device cpu moe tokens=1 {EXPERTS}", "moe"),
        ("bench --device cpu all_reduce bytes=1MiB gpus=2", "all_reduce"),
    ],
)
def test_a_mistake_is_named(refused, words, cause):
    refused(words, cause)
