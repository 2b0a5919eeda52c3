"""The cards by their drivers' names, slices of them, and whose constants each one gets."""

from pathlib import Path

import pytest

import perfcalc
from perfcalc.errors import InputError
from perfcalc.hardware.catalogue import calibration_of, chip_for, find_chip, load_chip
from perfcalc.hardware.figures import Figure
from perfcalc.hardware.probed import describe_device


@pytest.mark.parametrize(
    ("driver_name", "name", "fp16_tflops", "gb_per_s"),
    [
        ("NVIDIA A10G", "a10g", 70, 600),
        ("NVIDIA A40", "a40", 149.7, 696),
        ("NVIDIA RTX A6000", "rtx-a6000", 154.8, 768),
        ("NVIDIA RTX 6000 Ada Generation", "rtx-6000-ada", 364.2, 960),
        ("NVIDIA RTX PRO 6000 Blackwell Server Edition", "rtx-pro-6000", 467.8, 1597),
        (
            "NVIDIA RTX PRO 6000 Blackwell Workstation Edition",
            "rtx-pro-6000-workstation",
            503.8,
            1792,
        ),
        (
            "NVIDIA RTX PRO 6000 Blackwell Max-Q Workstation Edition",
            "rtx-pro-6000-max-q",
            438.9,
            1792,
        ),
        ("Tesla V100-PCIE-16GB", "v100-pcie", 113, 900),
        ("Tesla V100-PCIE-32GB", "v100-pcie-32gb", 113, 900),
        ("NVIDIA A100-PCIE-40GB", "a100-pcie-40gb", 312, 1555),
        ("NVIDIA H800", "h800", 989, 3350),
        ("NVIDIA H20", "h20", 148, 4000),
        ("NVIDIA H20-3e", "h20-3e", 148, 4800),
        ("NVIDIA H200 NVL", "h200-nvl", 835.5, 4800),
        ("NVIDIA GH200 480GB", "gh200", 989.4, 4023),
        ("NVIDIA GH200 144G HBM3e", "gh200-144gb", 989.4, 4800),
        ("NVIDIA B200", "b200", 2250, 7672),
        ("NVIDIA B300 SXM6 AC", "b300", 2250, 7672),
        ("NVIDIA GB200", "gb200", 2500, 7928),
        ("NVIDIA GB300", "gb300", 2500, 7928),
        ("AMD Instinct MI300X VF", "mi300x", 1307.4, 5300),
        ("AMD Instinct MI325X", "mi325x", 1307.4, 6000),
    ],
)
def test_a_card_is_found_by_its_drivers_name(driver_name, name, fp16_tflops, gb_per_s):
    found = perfcalc.roofline(chip=driver_name, dtype="fp16").summary
    assert found["chip"] == find_chip(driver_name).name == name
    assert found["peak_flops_per_s"] == pytest.approx(fp16_tflops * 1e12, rel=0.002)
    assert found["peak_bytes_per_s"] == pytest.approx(gb_per_s * 1e9)


def test_a_mig_slice_is_a_part_of_its_card():
    part = chip_for("NVIDIA A100-SXM4-40GB MIG 3g.20gb", 42)
    assert part.peak(part.dtype()).flops_per_s == pytest.approx(312e12 * 42 / 108, rel=0.001)
    assert (part.get("memory.bandwidth"), part.get("l2.size")) == (1555e9 / 2, 20 * 2**20)
    named = load_chip("NVIDIA H100 80GB HBM3 MIG 1g.10gb+me")
    assert named.get("memory.bandwidth") == 3.35e12 / 8
    assert not any(key.startswith("measured.") for key in named.figures)
    assert load_chip(named.name).figures == named.figures
    (row,) = perfcalc.predict("matmul m=4096 n=4096 k=4096", chip="h100-mig-1g.10gb").rows
    assert 1.1e-3 < row["estimate_s"] < 1.7e-3
    for name in ("l4 mig 1g.6gb", "h100-mig-1g.80gb", "h100-mig-7g.10gb", "h100-mig-5g.50gb"):
        with pytest.raises(InputError, match="no MIG slice"):
            load_chip(name)


def test_part_of_a_card_is_never_scored_against_the_whole():
    h100, slice_name = load_chip("h100"), "NVIDIA H100 80GB HBM3 MIG 3g.40gb"
    assert chip_for(slice_name, 60, h100).get("cores") == 60
    assert chip_for("NVIDIA H100 80GB HBM3", 60) is None
    assert chip_for("NVIDIA A30 MIG 1g.6gb", 14) is None
    assert chip_for("NVIDIA H100 80GB HBM3", 132) == h100
    assert chip_for("AMD Instinct MI300X", 0).name == "mi300x"


# Waves for each SIMD, by LLVM's rules for gfx942: registers come in eights, out of 512.
@pytest.mark.parametrize(("registers", "waves"), [(64, 8), (65, 7), (96, 5), (129, 3), (257, 1)])
def test_occupancy_on_amd(registers, waves):
    found = perfcalc.occupancy(chip="mi300x", threads=256, registers=registers).summary
    assert found["warps_per_sm"] == 4 * waves


@pytest.mark.parametrize(
    ("chip", "dtype", "basis"),
    [
        ("h100", "bf16", "h100 (perfcalc's own runs)"),
        ("a40", "fp16", "a40 (Microsoft's Vidur)"),
        ("rtx-a6000", "fp16", "a40 (Microsoft's Vidur)"),
        ("rtx3090", "fp16", "a40 (Microsoft's Vidur)"),
        ("rtx4090", "bf16", "l40s (NVIDIA's aiconfigurator)"),
        ("rtx5090", "fp8", "rtx-pro-6000 (NVIDIA's aiconfigurator)"),
        ("a100-40gb", "bf16", "a100 (NVIDIA's aiconfigurator)"),
        ("v100-pcie", "fp16", "v100 (Baidu's DeepBench)"),
        ("mi325x", "fp8", "mi300x (AMD's AITER, whose block-scaled kernels are far from the peak)"),
        ("h100-mig-7g.80gb", "bf16", "h100 (perfcalc's own runs)"),
        ("v100-32gb", "fp16", "v100 (Baidu's DeepBench)"),
        ("mi300x", "bf16", "mi355x (AMD's AITER)"),
        ("mi355x", "fp8", "mi355x (AMD's AITER)"),  # not the MI300X's slow block-scaled kernels
    ],
)
def test_a_card_borrows_from_its_nearest_relative_and_says_so(chip, dtype, basis):
    report = perfcalc.predict("matmul m=4096 n=4096 k=4096", chip=chip, dtype=dtype)
    assert report.summary["basis"] == basis
    assert report.view.notes == [
        f"Estimates for {load_chip(chip).name} rest on times from the {basis}."
    ]
    assert report.summary["calibrated"] == (
        chip in ("h100", "a40", "h100-mig-7g.80gb", "v100-32gb")
    )


def test_less_power_for_each_flop_lowers_the_share_of_the_peak_that_is_borrowed():
    shares = [calibration_of(load_chip(n)).shares.matrix_share for n in ("l4", "l40s", "rtx4090")]
    assert shares == sorted(shares) and shares[0] < 0.55 and shares[-1] > 0.9


def test_the_h100_lends_the_rates_that_it_was_probed_at():
    h100 = load_chip("h100")
    peaks = [h100.peak(h100.dtype(name)).flops_per_s for name in ("bf16", "fp32")]
    probed = [h100.get(f"measured.{key}") for key in ("matmul.bf16", "matmul.fp32", "dram.copy")]
    shares = [a / b for a, b in zip(probed, [*peaks, h100.get("memory.bandwidth")], strict=True)]
    assert list(calibration_of(h100).shares) == pytest.approx(shares, abs=0.001)


# The best bf16 matmuls in S. Bekman's Machine Learning Engineering Open Book, which no fit saw.
@pytest.mark.parametrize(
    ("chip", "tflops"),
    [
        ("a100", 271.2),
        ("a100-pcie", 252.9),
        ("b200", 1745),
        ("b300", 1769),
        ("mi355x", 1565),
        ("mi300x", 668.4),
    ],
)
def test_the_best_estimated_rate_is_near_the_best_that_others_found(chip, tflops):
    ops = "matmul m=4096,8192,19456 n=4096,6912,9472 k=4096,8192"
    sizes = [row["flops"] for row in perfcalc.roofline(ops, chip=chip).rows]
    times_s = [row["estimate_s"] for row in perfcalc.predict(ops, chip=chip).rows]
    best = max(flops / time_s for flops, time_s in zip(sizes, times_s, strict=True))
    # AMD's best kernels use tiles of 256 by 256, which the model lacks, so its best rate is lower.
    assert best == pytest.approx(tflops * 1e12, rel={"mi300x": 0.3, "mi355x": 0.18}.get(chip, 0.12))


@pytest.mark.parametrize(("fp32_tflops", "clock_mhz"), [(15.9, 1827), (13.2, 1545), (17.4, 1999)])
def test_a_geforce_that_boosts_gets_a_faster_clock_and_not_twice_the_units(fp32_tflops, clock_mhz):
    rtx_2080_ti = {"compute_capability": "7.5", "cores": 68, "clock": 1545e6}
    measured = {
        "measured.vector.fp32": Figure(fp32_tflops * 1e12),
        "measured.matmul.fp16": Figure(3.7 * fp32_tflops * 1e12),
    }
    found = describe_device(rtx_2080_ti, measured)
    assert found["vector.fma_per_clock.fp32"].value == 64
    assert found["matrix.fma_per_clock.fp16"].value == 256
    assert found["clock"].value == pytest.approx(clock_mhz * 1e6, rel=0.001)


def test_a_tpu_v1_fetches_only_weights_so_no_schedule_beats_its_bound():
    for op in (
        "matmul m=8192 n=256 k=256",
        "matmul m=200 n=4096 k=4096",
        "matmul m=99999 n=512 k=300",
    ):
        (bound,) = perfcalc.roofline(op, chip="tpuv1").rows
        (predicted,) = perfcalc.predict(op, chip="tpuv1").rows
        taken_s = perfcalc.systolic(op, chip="tpuv1").summary["estimate_s"]
        assert predicted["bound_s"] == bound["bound_s"] <= taken_s
    assert bound["bytes"] == 512 * 300


def test_on_a_later_tpu_systolic_says_why_it_beats_the_bound():
    (warning,) = perfcalc.systolic("matmul m=8192 n=256 k=256", chip="tpuv5e").warnings
    assert "beats roofline's bound" in warning
    assert not perfcalc.systolic("matmul m=8 n=4096 k=4096", chip="tpuv5e").warnings


@pytest.mark.parametrize(
    ("name", "sms", "gib", "mark"),
    [
        ("h200-mig-1g.18gb", 16, 16, None),
        ("h200-mig-1g.35gb", 26, 32.25, None),
        ("h200-mig-4g.71gb", 64, 69.5, None),
        ("b200-mig-1g.45gb", 30, 44.25, None),
        ("a100-mig-7g.80gb", 98, 78.75, None),
        ("h800-mig-3g.40gb", 60, 39.55, "assumed"),
        ("h100-mig-1c.3g.40gb", 20, 39.5, "assumed"),
    ],
)
def test_a_slice_has_the_drivers_sizes_or_says_that_they_are_assumed(name, sms, gib, mark):
    part = load_chip(name)
    assert (part.get("cores"), part.figures["cores"].mark) == (sms, mark)
    assert part.get("memory.size") / 2**30 == pytest.approx(gib, abs=0.01)


def test_only_some_cards_of_a_generation_have_mig():
    assert load_chip("rtx-pro-6000-mig-1g.24gb").get("cores") == 46
    with pytest.raises(InputError, match="no MIG slices"):
        load_chip("rtx5090-mig-1g.8gb")


def test_sram_chips_spread_a_model_over_hundreds():
    config = Path(__file__).parents[2] / "examples/llama-70b.json"
    rows = perfcalc.llm(config, chip="groq3", dtype="fp8", gpus=256, concurrency=8).rows
    assert {(row["gpus"], row["fits"]) for row in rows} == {(256, True)}
    assert all(load_chip(name).get("link_bandwidth") for name in ("groq", "corsair", "wse3"))
