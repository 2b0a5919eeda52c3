"""One chip, one answer: every command prices a chip with arrays by the model of `systolic`."""

from pathlib import Path

import pytest
from pytest import approx

import perfcalc
from perfcalc import load_chip
from perfcalc.hardware.catalogue import calibration_of
from perfcalc.models.step.costs import Pricer
from perfcalc.workloads.readers.words import parse_ops
from perfcalc.workloads.workload import OpCall

LLAMA = Path(__file__).parents[2] / "examples/llama-8b.json"
SPEC = """
cores: 16
clock: 1.2 GHz
matrix: {per_core: 2, array: 128x128, fma_per_clock: {bf16: 1}}
vector: {fma_per_clock: {fp32: 256, bf16: 512}}
memory: {size: 48 GiB, bandwidth: 1.6 TB/s}
on_chip: {buffer: 64 MiB}
"""
VECTOR_FLOPS_PER_S = 16 * 512 * 2 * 1.2e9


@pytest.fixture
def chip(write):
    return load_chip(write("mine.yaml", SPEC))


def time_s(op, chip, in_step=False):
    call = OpCall(parse_ops(op)[0], chip.dtype(), in_step=in_step)
    return Pricer(calibration_of(chip)).costs([call])[0].estimate_s


@pytest.mark.parametrize("buffer", ["64KiB", "4MiB", "64MiB"])
@pytest.mark.parametrize(
    "op", ["matmul m=8192 n=8192 k=8192", "conv2d batch=256 c=96 h=56 k=200 r=3 pad=1"]
)
def test_predict_and_systolic_agree(chip, op, buffer):
    flags = {"chip": chip, "set": f"buffer={buffer}"}
    found = perfcalc.predict(op, **flags).summary["estimate_s"]
    assert found == approx(perfcalc.systolic(op, **flags).summary["estimate_s"])


def test_a_batch_that_overflows_is_cut_but_not_in_scalesims_convention(chip):
    op, mib = "matmul m=8192 n=8192 k=8192", 2**20
    own = perfcalc.systolic(op, chip=chip).summary
    assert own["estimate_s"] == approx(0.874e-3, rel=0.005)
    # Blocks of 4,096 x 4,096 sums fill the buffer: each operand is read twice.
    assert (own["pieces"], own["dram_bytes"]) == (2, 5 * 128 * mib)
    theirs = perfcalc.systolic(op, chip=chip, convention="scalesim").summary
    assert (theirs["pieces"], theirs["dram_bytes"]) == (1, (2 + 64) * 128 * mib)


def test_a_tpu_v1_fetches_its_tiles_again_when_the_accumulators_are_full():
    def weight_bytes(sizes):
        return perfcalc.systolic(f"matmul {sizes}", chip="tpuv1").summary["weight_bytes"]

    assert weight_bytes("m=4096 n=256 k=512") == 2**17
    assert weight_bytes("m=4097 n=256 k=512") == 2**18
    assert weight_bytes("m=4097 n=256 k=256") == 2**16  # no sum waits for a second tile


def test_idle_arrays_share_the_batch(chip):
    summary = perfcalc.systolic("matmul m=65536 n=128 k=384", chip=chip).summary
    assert summary["cycles"] == 3 * 65536 // 32 + 255


def test_other_ops_run_on_the_vector_unit_and_spill_past_the_buffer(chip):
    elements = 2**22  # 16 MiB in and out
    op, memory_s = f"gelu n={elements}", 4 * elements / 1.6e12
    assert time_s(op, chip, in_step=True) == approx(9 * elements / VECTOR_FLOPS_PER_S)
    assert time_s(op, chip) == approx(memory_s)
    assert time_s(op, load_chip(chip, set="buffer=8MiB"), in_step=True) == approx(memory_s)


def test_a_scalar_engine_takes_the_exponentials():
    found = time_s("softmax m=1024 n=1024", load_chip("trainium2"), in_step=True)
    assert found == approx(2**20 / (8 * 128 * 1.2e9))
    assert perfcalc.overlap(chip="trainium2").summary["exp_per_s"] == 8 * 128 * 1.2e9


def test_a_kv_cache_is_read_from_dram_even_if_it_would_fit(chip):
    op = "attention heads=32 kv_heads=8 q_len=1 kv_len=8192 head_dim=128"
    assert time_s(op, chip, in_step=True) == approx(2 * 8 * 8192 * 128 * 2 / 1.6e12)


def test_narrow_heads_waste_a_wide_array(chip):
    def attention_s(head_dim):
        wide = load_chip(chip, set="vector=8x")
        return time_s(f"attention heads=32 q_len=4096 head_dim={head_dim}", wide)

    assert (
        attention_s(64) == attention_s(128) == approx(4 * 32 * 4096**2 * 128 / 1.258e15, rel=0.01)
    )


def test_experts_read_the_weights_that_tokens_choose(chip):
    op = "moe tokens=8 width=4096 expert_width=1024 experts=64 chosen=2"
    read = round(64 * (1 - (1 - 2 / 64) ** 8))
    assert time_s(op, chip, True) == approx(read * 3 * 4096 * 1024 * 2 / 1.6e12, rel=0.01)


def test_llm_sees_the_buffer(chip):
    small, large = (
        perfcalc.llm(LLAMA, chip=chip, batch=1, set=f"buffer={size}").rows[0]["ttft_s"]
        for size in ("64KiB", "128MiB")
    )
    assert small > 3 * large


def test_a_type_that_the_arrays_lack_is_said_to_run_on_the_vector_unit(chip):
    report = perfcalc.predict("matmul m=4096 n=4096 k=4096", chip=chip, dtype="fp32")
    assert report.summary["estimate_s"] == approx(2 * 4096**3 / (VECTOR_FLOPS_PER_S / 2))
    assert "vector unit" in report.warnings[0]


# A v5e's link carries 50 GB/s each way, and a v5p's 100.
@pytest.mark.parametrize(
    ("name", "op", "links", "sent"),
    [
        ("tpuv5e", "send_recv", 0.5, 1),
        ("tpuv5e", "all_gather gpus=16", 2 * 0.5, 15 / 16),  # 4x4, with no wraparound
        ("tpuv5e", "all_gather gpus=128", 3 * 0.5, 127 / 128),  # only the 16 of 8x16 wraps
        ("tpuv5e", "all_gather gpus=256", 4 * 0.5, 255 / 256),
        ("tpuv5p", "all_gather gpus=16", 3, 15 / 16),  # 2x2x4 is no whole cube
        ("tpuv5p", "all_gather gpus=64", 6, 63 / 64),
        ("tpuv5p", "all_to_all gpus=512", 2 * 64, 512 / 4),  # the bisection of 8x8x8
    ],
)
def test_a_torus(name, op, links, sent):
    (row,) = perfcalc.roofline(f"{op} bytes=1GB", chip=name).rows
    assert row["bound_s"] == approx(sent * 1e9 / (links * 100e9))
