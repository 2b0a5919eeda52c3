"""`inspect` on kernels whose traffic can be worked out by hand. No test needs a GPU."""

import subprocess
from functools import cache
from importlib.metadata import distributions
from pathlib import Path

import pytest

import perfcalc

pytest.importorskip("triton")
pytestmark = pytest.mark.usefixtures("no_workers")
KERNELS = Path(__file__).with_name("inspected_kernels.py")
SOURCE = KERNELS.read_text().splitlines()


def line_of(text):
    return f"{KERNELS.name}:{next(n for n, line in enumerate(SOURCE, 1) if text in line)}"


@cache
def inspected(name, sizes="", chip="h100"):
    return perfcalc.inspect(f"{KERNELS}:{name}", sizes, chip=chip, quiet=True)


def test_a_plain_copy_moves_its_bytes_once_at_the_speed_of_memory():
    report = inspected("copy", "n=2^28")
    (row,) = report.rows
    assert (row["load_sectors"], row["store_sectors"], row["dram_bytes"]) == (2**24, 2**24, 2**30)
    assert (row["access_bytes"], row["sector_efficiency"], row["limit"]) == (16, 1, "memory")
    assert row["low_s"] < 2**30 / 3.056e12 < row["high_s"]  # the H100's probed copy
    assert (row["fits"], row["spilled_bytes"], report.advice, report.warnings) == (True, 0, [], [])
    assert max(map(len, report.render(explain=True).splitlines())) <= 80


def test_an_odd_length_is_not_vectorized_and_the_advice_says_where_and_why():
    report = inspected("copy", "n=16777217")
    (row,), top = report.rows, report.advice[0]
    assert (top["kind"], top["source"]) == ("not vectorized", f"{line_of('at * step')} _copy")
    assert "n=16777217" in top["advice"] and row["access_bytes"] == 2
    aligned_s = inspected("copy").rows[0]["estimate_s"]
    assert row["estimate_s"] - top["gain_s"] == pytest.approx(aligned_s, rel=0.25)


def test_a_stride_of_a_sector_wastes_all_but_one_element_of_each():
    report = inspected("copy", "n=2^22 step=16")
    assert report.rows[0]["load_sectors"] == 2**22
    assert report.rows[0]["dram_bytes"] == pytest.approx(2**27 + 2**23, rel=0.01)
    assert "uses 2 of each 32 bytes" in report.advice[0]["advice"]


def test_offsets_past_two_to_the_31_get_a_warning():
    assert "overflows" in inspected("copy", "n=2^30 step=16").warnings[0]
    assert inspected("copy", "n=2^27 step=16").warnings == []


def test_a_sweep_names_its_best_setting_and_idle_threads_repeat_loads():
    report = inspected("copy", "block=32,1024")
    tiny, good = report.rows
    assert (tiny["load_sectors"], tiny["store_sectors"]) == (4 * good["load_sectors"], 2**20)
    assert "fastest with block=1024" in report.verdict
    assert inspected("copy", "block=32").advice[0]["kind"] == "tiny programs"


def test_spills_are_named_with_their_remedy():
    report = inspected("copy", "n=16777217 block=8192 warps=1")
    assert report.require("spilled_bytes=0").exit_status == 1
    assert any("num_warps=2" in each["advice"] for each in report.advice)


def test_a_total_takes_the_best_config_and_torchs_own_ops():
    report = inspected("tuned_between_torch_ops")
    add, slow, fast, summed, total = report.rows
    assert [row["config"] for row in (slow, fast)] == ["BLOCK=32", "BLOCK=1024"]
    assert total["estimate_s"] == pytest.approx(sum(r["estimate_s"] for r in (add, fast, summed)))
    assert "could drop BLOCK=32 warps=4" in report.verdict
    assert report.require("spilled_bytes=0").exit_status == 0


def test_loops_whose_lengths_are_known_data_are_followed_and_others_get_no_time():
    (row,) = inspected("ragged_sums").rows
    assert row["load_sectors"] == pytest.approx(16 * 19_900 + 2 * 4 * 200, rel=0.01)
    (row,) = inspected("ragged_sums", "known=0").rows
    assert (row["estimate_s"], row["fits"]) == (None, True) and row["registers"] > 0
    assert f"{line_of('while at < end')} depends on data" in row["reason"]


def test_unknown_indices_are_taken_as_random():
    report = inspected("gather")
    assert report.rows[0]["load_sectors"] == pytest.approx(2**20 + 2**17, rel=0.01)
    assert "random" in report.warnings[0]


def test_a_product_reuses_its_operands_in_the_l2_and_gains_from_a_pipeline():
    shallow, deep, too_deep = inspected("product", "stages=1,3,16").rows
    assert deep["load_sectors"] == shallow["load_sectors"] == 32 * 32 * 128 * 8192 * 2 // 32
    assert deep["trips"] == 128 and 0.8 < deep["l2_hit_rate"] < 1 - 2**26 / 2**31 + 1e-9
    assert 2 * 2048**2 * 8192 / 989e12 < deep["estimate_s"] < shallow["estimate_s"]
    assert (too_deep["fits"], too_deep["estimate_s"]) == (False, None)
    assert "shared memory" in too_deep["reason"]


def test_other_chips_get_wider_ranges_and_amd_only_the_compilers_figures():
    t4, rtx, amd = inspected("copy", chip="t4,rtx5090,mi300x").rows
    (h100,) = inspected("copy").rows
    assert t4["estimate_s"] > 2**26 / 320e9 > rtx["estimate_s"] > 2**25 / 1792e9
    assert t4["high_s"] / t4["low_s"] > h100["high_s"] / h100["low_s"]
    assert amd["fits"] and amd["registers"] and amd["estimate_s"] is None


@pytest.mark.parametrize(
    ("name", "words"),
    [("does_not_compile", line_of("for at in")), ("sized_by_its_data", "depends on the values")],
)
def test_what_cannot_be_launched_exits_1_with_its_line(cli, name, words):
    result = cli(f"inspect {KERNELS}:{name} --chip h100")
    assert result.status == 1 and words in result.err


def test_a_copy_of_a_file_is_not_taken_for_the_one_that_triton_cached(write):
    inspected("copy", "n=16777217")
    path = write("moved.py", KERNELS.read_text())
    report = perfcalc.inspect(f"{path}:copy", "n=16777217", chip="h100", quiet=True)
    assert report.advice[0]["source"].startswith("moved.py:")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (f"{KERNELS}:copy", "--chip"),
        (f"{KERNELS}:copy --chip tpuv4", "cannot be compiled"),
        (f"{KERNELS}:copy --chip h100 --threads 32", "--threads"),
        (f"{KERNELS}:copy m=1 --chip h100", "unknown size"),
        ("gelu --chip h100", "predict"),
        ("k.cu --chip h100", "--threads"),
        ("k.cu --chip h100 --threads 32", "no such file"),
    ],
)
def test_bad_input_gets_one_line(refused, line, words):
    refused(f"inspect {line}", words)


PTX = """.version 8.0
.target sm_90
.address_size 64
.visible .entry stages() {
  .shared .align 4 .b8 tile[40000];
  .reg .b32 %r;
  mov.u32 %r, %tid.x;
  st.volatile.shared.u32 [tile], %r;
}
"""


def test_a_cubin_gives_its_shared_memory_and_its_occupancy(write, cli, refused):
    from triton import knobs

    subprocess.run([knobs.nvidia.ptxas.path, "-arch=sm_90", write("k.ptx", PTX), "-o", "k.cubin"])
    (row,) = cli("inspect k.cubin --threads 128 --smem 8000 --chip h100 --json").report["rows"]
    assert (row["kernel"], row["smem_bytes"], row["blocks_per_sm"]) == ("stages", 48_000, 4)
    refused("inspect k.cubin --threads 128 --chip a100", "sm_90")
    write("junk.cubin", b"no binary")
    refused("inspect junk.cubin --threads 128 --chip h100", "no kernel")


@pytest.mark.skipif(not any(distributions(name="nvidia-cuda-nvcc")), reason="needs NVIDIA's wheels")
def test_cuda_cpp_is_compiled_and_an_error_has_its_line(write, cli):
    source = "__global__ void scale(float* x) {\r\n  x[threadIdx.x] *= 2;\r\n}\r\n"
    write("k.cu", b"\xef\xbb\xbf" + source.encode())
    (row,) = cli("inspect k.cu --threads 96 --chip h100 --json").report["rows"]
    assert (row["kernel"], row["blocks_per_sm"]) == ("scale", 21)
    write("k.cu", source.replace("2;", "y;"))
    result = cli("inspect k.cu --threads 96 --chip h100")
    assert result.status == 1 and "k.cu(2)" in result.err


def test_measuring_gives_each_config_its_own_time_and_the_whole_its_best(monkeypatch):
    from perfcalc.measure.inspecting import profiling
    from perfcalc.measure.inspecting.records import InspectedCall, InspectedLaunch

    launch = InspectedLaunch("_copy", None, "BLOCK=32", 4, 3, 1, fits=True)
    configs = [launch, launch._replace(fits=False), launch._replace(config="BLOCK=1024")]
    rounds = iter([[("add", 1), ("_copy", 50)], [("add", 1), ("_copy", 20)]])
    monkeypatch.setattr(profiling, "kernel_times", lambda *_: next(rounds))
    found = profiling.profiled(InspectedCall("f", "", None, "", [configs]), None, (), None)
    assert ([each.time_s for each in found.items[0]], found.time_s) == ([50, None, 20], 21)


@pytest.mark.gpu
def test_measure_shows_a_time_for_each_config_and_for_the_whole():
    rows = perfcalc.inspect(f"{KERNELS}:tuned_between_torch_ops", measure=True, quiet=True).rows
    assert [row["time_s"] is not None for row in rows] == [False, True, True, False, True]


def test_the_page_has_each_access_beside_its_line_and_a_bar_for_each_setting():
    report = inspected("copy", "n=2^22 step=16")
    (line,) = (each for each in report.view.listing if each.place == line_of("at * step"))
    assert "at * step" in line.code and "load 8 MiB, 2 B a thread, 6.2" in line.note
    assert line.shade == 15 / 16 and line.note in report.render("html")
    assert report.view.chart.series[0].blocks[0].width == 1e6 * report.rows[0]["estimate_s"]
