import re

import pytest

import perfcalc
from perfcalc.hardware.catalogue import shipped_names
from perfcalc.hardware.schema import FIELDS

LINES = [
    "chips",
    "peak --sparse",
    "roofline",
    "roofline --level l2,smem attention heads=8 q_len=512 head_dim=64",
    "tile",
    "tile --block 128x128x32",
    "tile matmul m=1000 n=1000 k=1000",
    "occupancy",
    "little",
    "pipeline",
    "overlap",
    "systolic",
    "warp --stride 2",
    "systolic --array 32x32 --dataflow all conv2d c=3 h=32 k=8 r=3",
]


@pytest.mark.parametrize("chip", shipped_names())
def test_every_calculator_answers_or_names_the_missing_figure(cli, chip):
    for line in LINES:
        result = cli(f"{line} --chip {chip} --explain")
        if result.status:
            missing = re.search(r"has no figure for ([\w.]+)", result.err)
            assert result.status == 2 and missing and missing[1] in FIELDS, (line, result.err)
        else:
            assert max(map(len, result.out.splitlines())) <= 80, line


@pytest.mark.parametrize(
    "line",
    [
        "roofline --chip a100,h100,tpuv5e",
        "tile --chip h100",
        "tile --chip h100 --block 128x128x64 matmul m=512 n=512 k=512",
        "tile --chip h100 matmul m=512 n=512 k=512",
        "occupancy --chip h100",
        "little --chip h100",
        "pipeline --chip h100",
        "overlap --chip h100",
        "energy",
        "systolic --chip tpuv1",
        "systolic --chip tpuv1 matmul m=64 n=512,600 k=512",
        "systolic --array 8x8,16x16 --batch 1,64",
        "systolic --array 8x8 --dataflow all",
        *(f"tpu-study {part}" for part in ("dies", "cycles", "latency", "speedups", "design")),
        *("tpu-study watts", "tpu-study area", "what-if --chip tpuv1 --factor 0.5,2"),
    ],
)
def test_every_curve_plots(cli, tmp_path, line):
    assert cli(f"{line} --plot chart.svg").status == 0
    assert "<path" in (tmp_path / "chart.svg").read_text()


def test_an_energy_table_changes_only_what_it_names(cli, write):
    write("7nm.yaml", "multiply_add: {fp8: 0.25 pJ}\nregister_access: 0 pJ")
    ffma = cli("energy --dtype fp8 --energy-table 7nm.yaml --json").report["rows"][1]
    assert ffma["energy_j"] * 1e12 == pytest.approx(0.25 + 70 / 32)


def test_one_tile_is_drawn_with_its_warps_and_threads():
    report = perfcalc.tile(chip="a100", block="128x64x32", warp_tile="64x32", thread_tile="8x4")
    (nesting,) = report.view.chart.beside
    grids = {
        s.label: [len(set(axis)) - 1 for axis in zip(*s.points, strict=True)]
        for s in nesting.series
    }
    assert grids == {"thread 8x4": [8, 8], "warp 64x32": [2, 2], "block 128x64": [1, 1]}


def test_peak_explains_the_ratio_that_is_usually_quoted():
    assert "7.39× the bf16 vector rate, and 14.8× fp32's" in perfcalc.peak("h100").render()
