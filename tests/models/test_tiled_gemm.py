import math
from collections import OrderedDict

import pytest
from hypothesis import given
from hypothesis import strategies as st

import perfcalc
from perfcalc import display
from perfcalc.dtypes import DTYPES
from perfcalc.kernels.common.toolchain import GpuLimits
from perfcalc.kernels.matmul.tiles import modelled_config
from perfcalc.models.tile.block import Tile
from perfcalc.models.tile.chip import TileChip
from perfcalc.workloads.ops.matmul import Gemm, Matmul


def hit_rate_of_an_lru_cache(down, across, group, wave, capacity, k_steps):
    """Blocks of a wave step through k together, in grouped order. Sizes are in operand tiles."""
    order = [
        (row, column)
        for top in range(0, down, group)
        for column in range(across)
        for row in range(top, min(top + group, down))
    ]
    cache, hits, reads = OrderedDict(), 0, 0
    for first in range(0, len(order), wave):
        for step in range(k_steps):
            for row, column in order[first : first + wave]:
                for key in (("a", row, step), ("b", column, step)):
                    hits, reads = hits + (key in cache), reads + 1
                    cache[key] = cache.pop(key, None)
                    if len(cache) > capacity:
                        cache.popitem(last=False)
    return hits / reads


@pytest.mark.parametrize("group", [1, 4, 8])
@pytest.mark.parametrize(("side", "k"), [(2048, 2048), (8192, 8192), (16384, 2048)])
def test_the_l2_hit_rate_follows_a_simulated_cache(side, k, group):
    op = f"matmul m={side} n={side} k={k}"
    summary = perfcalc.tile(op, chip="h100", block="128x128x128", stages=3, group=group).summary
    simulated = hit_rate_of_an_lru_cache(side // 128, side // 128, group, 132, 50 * 32, k // 128)
    assert summary["blocks_per_sm"] == 1
    assert summary["l2_hit_rate"] == pytest.approx(simulated, abs=0.03)


sizes = st.integers(1, 20_000)


@given(st.sampled_from(["t4", "a100", "h100", "b200"]), sizes, sizes, sizes)
def test_ranked_tiles_are_in_order_and_none_beats_the_bound(chip, m, n, k):
    report = perfcalc.tile(f"matmul {m=} {n=} {k=}", chip=chip)
    times_s = [row["estimate_s"] for row in report.rows if row["fits"]]
    assert times_s == pytest.approx(sorted(times_s), rel=1e-8, abs=0)
    assert times_s[0] >= report.summary["bound_s"]
    assert all(row["reason"] for row in report.rows)


@given(st.sampled_from(["t4", "a100", "h100", "b200"]), sizes, sizes, sizes, st.integers(1, 4))
def test_the_named_costs_multiply_to_the_estimate(chip, m, n, k, stages):
    setting = TileChip(perfcalc.load_chip(chip), DTYPES["fp16"])
    plan = setting.plan(
        Gemm(m, n, k), setting.block(Tile(Gemm(64, 64, 32), setting.dtype), 4, stages)
    )
    assert plan.peak_s * math.prod(plan.slowdowns.values()) == pytest.approx(plan.estimate_s)
    assert min(plan.slowdowns.values()) > 1 - 1e-9


def test_a_fourth_stage_costs_a_resident_block_as_on_silicon():
    measured_us = (373, 277, 237, 250, 251, 252, 253)  # on an H100; this matmul was not fitted
    report = perfcalc.pipeline("matmul m=4096 n=4096 k=4096", chip="h100", stages="1-7")
    estimates_us = [row["estimate_s"] * 1e6 for row in report.rows]
    assert estimates_us == pytest.approx(measured_us, rel=0.2)
    assert report.summary["picked_stages"] == 3
    assert "from 3 to 4, shared memory holds 1 block" in report.verdict


def test_the_winner_is_a_configuration_that_triton_takes():
    triton = pytest.importorskip("triton")
    report = perfcalc.tile("matmul m=4096 n=4096 k=4096", chip="h100")
    config = eval("\n".join(report.view.lead), {"triton": triton})
    assert config == eval(report.summary["triton_config"], {"triton": triton})
    assert (config.kwargs["BLOCK_N"], config.num_stages, config.num_warps) == (256, 4, 8)


def test_a_deep_pipeline_crowds_the_l2_as_on_silicon():
    measured_us = {3: 268, 4: 272, 5: 284, 6: 285, 7: 286}  # on an H100; not fitted
    op = "matmul m=4096 n=4096 k=4096"
    report = perfcalc.pipeline(op, chip="h100", block="128x128x32", stages="3-7")
    assert {row["blocks_per_sm"] for row in report.rows} == {2}
    assert measured_us[report.summary["picked_stages"]] <= 1.02 * min(measured_us.values())
    assert "slow the L2" in report.verdict


@pytest.mark.parametrize(
    ("block", "stages", "words"),
    [
        ("128x256x64", "1-7", "no deeper one fits"),
        ("128x256x64", "1-3", "add that to --stages"),
        ("128x256x32", "2,7", "slow the L2"),
        ("128x128x64", "1-3", "from 3 to 4, shared memory holds 1 block"),
        ("64x64x32", "1-7", "slow the L2"),  # it loses a block too, but that is not the cost
    ],
)
def test_the_verdict_says_what_one_more_stage_would_do(block, stages, words):
    op = "matmul m=4096 n=4096 k=4096"
    assert words in perfcalc.pipeline(op, chip="h100", block=block, stages=stages).verdict


def test_stages_beyond_the_length_of_the_loop_gain_nothing():
    report = perfcalc.pipeline("matmul m=128 n=128 k=128", chip="h100", stages="3-7")
    assert len({row["estimate_s"] for row in report.rows}) == 1
    assert "a loop of 2 steps" in report.verdict


@pytest.mark.parametrize(
    ("chip", "dtype", "is_borrowed"),
    [("h200", "fp16", False), ("h100", "fp8", True), ("a100", "bf16", True)],
)
@pytest.mark.parametrize("command", [perfcalc.tile, perfcalc.pipeline])
def test_borrowed_constants_are_owned_up_to(command, chip, dtype, is_borrowed):
    report = command("matmul m=512 n=512 k=512", chip=chip, dtype=dtype)
    assert any("first guess" in warning for warning in report.warnings) == is_borrowed


@pytest.mark.parametrize("dtype", ["bf16", "fp32", "fp8"])
@pytest.mark.parametrize(
    "gemm", [Gemm(40, 4096, 1024), Gemm(600, 768, 3072), Gemm(4096, 4096, 4096)]
)
def test_our_portable_kernel_launches_the_tile_that_is_shown(gemm, dtype):
    gpu = GpuLimits("NVIDIA H100 80GB HBM3", (9, 0), 132, 227 * 1024)
    config = modelled_config(gpu, gemm, DTYPES[dtype], False)
    shown = perfcalc.tile(str(Matmul(*gemm)), chip="h100", dtype=dtype).summary
    assert (display.shape(config.tile), config.stages, config.warps) == (
        shown["block"],
        shown["stages"],
        shown["warps"],
    )
