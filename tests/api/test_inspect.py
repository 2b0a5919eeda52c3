"""`inspect` on kernels whose traffic can be worked out by hand. No test needs a GPU."""

import subprocess
from functools import cache
from importlib.metadata import distributions
from pathlib import Path

import pytest

import perfcalc
from perfcalc.workloads.readers.python_file import import_file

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


def test_a_compiled_kernel_can_be_read_and_launched_again():
    *launches, total = inspected("compiled_first").rows
    assert sum(row["calls"] for row in launches) == 2 and total["estimate_s"]
    assert {row["load_sectors"] for row in launches} == {2**20}


def test_a_backward_pass_adds_nothing_to_the_forward_pass_or_to_itself():
    forward, backward = inspected("differentiable_copy", "backward=0,1").rows
    assert forward["estimate_s"] == backward["estimate_s"]


def test_an_access_through_a_table_of_pointers_counts_every_buffer():
    *_, row, _ = inspected("through_a_table").rows
    assert row["dram_bytes"] == pytest.approx(16 * 2**26, rel=0.01)


def test_iterations_that_are_masked_off_move_nothing():
    (row,) = inspected("sparse").rows
    assert row["load_sectors"] == pytest.approx(64 * 128 * 16, rel=0.02)


def test_a_store_that_comes_late_in_a_loop_is_counted_or_else_refused():
    (row,) = inspected("sparse", "kind=late live=512").rows
    assert row["store_sectors"] == pytest.approx(64 * (2 + 1) * 16)
    (row,) = inspected("sparse", "kind=late programs=1 trips=8192 live=4096").rows
    assert row["estimate_s"] is None and "never take" in row["reason"]


def test_a_flag_of_unknown_value_does_not_skip_the_work():
    (row,) = inspected("sparse", "kind=flagged").rows
    assert row["estimate_s"] is None and "depends on data" in row["reason"]


def test_one_long_program_among_very_many_sets_the_time():
    report = inspected("sparse", "kind=straggler programs=2^16 trips=2^16")
    assert report.rows[0]["load_sectors"] == pytest.approx(2**16 * 16)
    assert report.rows[0]["estimate_s"] > 2**16 / 16 * 400e-9  # at most 16 loads in each wait
    assert report.advice[0]["kind"] == "uneven programs"


def test_data_that_is_read_again_much_later_comes_from_dram_again():
    assert inspected("eight_passes").rows[0]["dram_bytes"] == pytest.approx(2**32, rel=0.01)
    assert inspected("plus_transpose").rows[0]["dram_bytes"] == pytest.approx(3 * 2**30, rel=0.02)
    assert [row["dram_bytes"] for row in inspected("in_slices").rows[:-1]] == [2**22]


def test_a_loop_of_a_constant_length_costs_its_arithmetic_however_it_is_unrolled():
    bound_s = 2 * 1000 * 1024 * 512 / 67e12
    assert bound_s < inspected("eight_passes", "length=512").rows[0]["estimate_s"] < 2 * bound_s


def test_an_access_outside_its_tensor_gets_a_warning():
    assert f"{line_of('at * step')} goes outside" in inspected("past_the_end").warnings[0]


def test_a_function_with_no_total_has_no_row_for_it_and_no_share_of_it():
    report = inspected("partly_followed")
    assert report.advice[0]["share"] is None and "%" not in report.verdict
    assert "total" not in report.render() and "─" not in inspected("sized_by_its_data").render()


def test_bench_follows_the_launch_of_a_compiled_kernel(monkeypatch):
    import torch
    import triton

    from perfcalc.hardware.catalogue import load_chip
    from perfcalc.measure.inspecting import absent, launches, real_run, targets

    target, x = targets.compile_target(load_chip("h100")), torch.empty(2**20, dtype=torch.float16)
    kernel, arguments = import_file(KERNELS, Path())._copy, (x, x, len(x), 1, 1024)
    caught = launches.Catcher(target, absent.AddressBook()).catch(kernel, arguments, {}, (1,))
    with absent.absent_driver(target):
        made = triton.compile(caught.source, absent.gpu_target(target), vars(caught.options))
    monkeypatch.setattr(type(made), "__getitem__", lambda *_: lambda *_: None)
    (work,) = real_run.launched_work(lambda: made[(1024, 1, 1)](*arguments), target)
    assert work.load_sectors == 2**16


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


def test_a_file_may_try_its_kernel_as_it_is_imported(write):
    demo = "x, *rest = copy_inputs()\nassert torch.allclose(copy(x, *rest), x)\n"
    path = write("demo.py", KERNELS.read_text() + demo)
    (row,) = perfcalc.inspect(f"{path}:copy", chip="h100", quiet=True).rows
    assert row["estimate_s"] == inspected("copy").rows[0]["estimate_s"]


def test_a_file_that_times_itself_is_told_where_to_put_that(write, refused):
    write("timed.py", KERNELS.read_text() + "triton.testing.do_bench(lambda: None)\n")
    refused("inspect timed.py --chip h100", "needs a real GPU")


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


BOUNDED = """__global__ void __launch_bounds__(128) bounded(int* x) { x[0] = 1; }
__device__ int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
__global__ void recursive(int* x) { x[0] = fib(x[1]); }
"""


@pytest.mark.skipif(not any(distributions(name="nvidia-cuda-nvcc")), reason="needs NVIDIA's wheels")
def test_launch_bounds_limit_the_threads_and_a_recursive_stack_is_unknown(write):
    report = perfcalc.inspect(write("k.cu", BOUNDED), threads=256, chip="h100")
    assert [(row["fits"], row["spilled_bytes"]) for row in report.rows] == [
        (False, 0),
        (True, None),
    ]


MEASURED = """
class Tuned(torch.autograd.Function):
    forward = staticmethod(lambda ctx, x: tuned_between_torch_ops(x))
    backward = staticmethod(lambda ctx, dy: tuned_between_torch_ops(dy.repeat(2**12)).expand(2**12))

@perfcalc.benchmark(op="sum m=1 n=2^12 backward=1", dtype="fp16")
def backward(x):
    return Tuned.apply(x[0])[None]
"""


def test_measuring_gives_each_config_its_own_time_and_the_whole_its_best(monkeypatch, write):
    import triton

    from perfcalc.measure.inspecting import profiling

    def kernel_times(function, inputs, _):
        call = profiling.bound(function, inputs)
        blocks.clear()
        call()
        return [("add", 1e-6), *(("_copy", 1e-3 / block) for block in blocks)]

    blocks = []
    monkeypatch.setattr(triton.JITFunction, "run", lambda *_, BLOCK, **__: blocks.append(BLOCK))
    monkeypatch.setattr(profiling, "kernel_times", kernel_times)
    monkeypatch.setattr("perfcalc.api.inspect.command.present_gpu", lambda _: None)
    monkeypatch.setattr("perfcalc.measure.timing.stopwatch._CPU_EVICTION_BYTES", 64)
    kernels = import_file(write("k.py", KERNELS.read_text() + MEASURED), Path())
    report = perfcalc.inspect(kernels.backward, chip="h100", measure=True, quiet=True)
    times_s = [row["time_s"] for row in report.rows if row["time_s"]]
    assert times_s == pytest.approx([1e-3 / 32, 1e-3 / 1024, 1e-6 + 1e-3 / 1024])
    assert "error" in report.render()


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
