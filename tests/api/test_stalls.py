"""Why a GPU idles, and who waits for whom, on profiles with a planted cause."""

import csv
import random
from contextlib import ExitStack
from pathlib import Path

import pytest
from pytest import approx

import perfcalc
from tests.traces import Profile

ROOT = Path(__file__).parents[2]


@pytest.fixture
def trace(write):
    return lambda profile, by=None: perfcalc.trace(write("t.json", profile.text), by=by)


def slow_input(profile):
    call = profile.function
    with call("load"), call("decode"), call("sort", "numpy/core.py"), call("<lambda>"):
        profile.work(20_000)
    profile.matmuls()


def reads_values(profile):
    profile.matmuls()
    with profile.function("log"):
        for _ in range(50):
            profile.work(100)
            with profile.span("cpu_op", "aten::_local_scalar_dense"):
                profile.launch("Memcpy DtoH (Device -> Pinned)", 2, "gpu_memcpy", bytes=4)
                profile.wait("cudaStreamSynchronize", 5)


def frees_the_cache(profile):
    with profile.span("cpu_op", "aten::empty"):
        profile.wait("cudaMalloc", 3000)
    profile.matmuls()
    with profile.function("tidy"):
        profile.wait("cudaFree", 2000)


def pageable_copy(profile):
    with profile.function("upload"), profile.span("cpu_op", "aten::copy_"):
        profile.launch("Memcpy HtoD (Pageable -> Device)", 10_000, "gpu_memcpy", bytes=10**8)
    profile.matmuls()


def small_kernels(profile):
    for _ in range(100):
        profile.work(100)
        profile.op("custom::tiny", us=5)


@pytest.mark.parametrize(
    ("step", "cause", "kind", "function", "gain_ms"),
    [
        (slow_input, "host_work", "host_work", "decode", 20),
        (reads_values, "sync", "sync", "log", 5.7),
        (frees_the_cache, "allocation", "allocation", "tidy", 5),
        (pageable_copy, "launches", "copy", "upload", 8),  # pinned, 100 MB take 2 ms
        (small_kernels, "launches", "host", "train", 9.5),
    ],
)
def test_each_cause_gets_its_own_cure_and_no_other(trace, step, cause, kind, function, gain_ms):
    profile = Profile()
    for _ in profile.steps():
        step(profile)
    report = trace(profile, "idle")
    (advice,) = report.advice
    assert report.rows[0]["cause"] == cause
    assert (advice["kind"], advice["source"]) == (kind, f"train.py:7 {function}")
    assert advice["gain_s"] / 3 == approx(gain_ms / 1e3, rel=0.12)
    assert advice["source"] in report.render("table").replace("\n  ", "")


def test_host_work_that_the_gpu_hides_gains_nothing(trace):
    profile = Profile()
    for _ in profile.steps():
        profile.matmuls(30)
        slow_input(profile)
    assert trace(profile).advice == []


def test_a_gap_after_the_launch_is_the_devices(trace):
    profile = Profile()
    profile.matmuls()
    profile.launch("late", 10, delay_us=50_000)
    report = trace(profile, "idle")
    assert (report.rows[0]["cause"], report.rows[0]["idle_s"]) == ("device", approx(0.05))
    assert not report.advice and "does not show why" in report.verdict


def test_a_stall_counts_from_its_steps_mark_and_falls_in_its_range(trace):
    profile = Profile()
    for _ in profile.steps():
        with profile.range("outer"), profile.range("inner"):
            slow_input(profile)
    assert [row["idle_s"] for row in trace(profile, "step").rows] == approx([0.02] * 3, rel=0.01)
    ranges = {row["range"]: row for row in trace(profile, "range").rows}
    for name in ("outer", "inner"):
        assert (ranges[name]["idle_s"], ranges[name]["calls"]) == (approx(0.06, rel=0.01), 30)
    summary = trace(profile).summary
    assert (summary["idle_s"], summary["step_s"]) == approx((0.04, 0.03), rel=0.01)


def test_a_stall_before_the_first_kernel_counts_with_no_marks(trace):
    profile = Profile()
    with profile.function("__enter__", "torch/profiler/profiler.py"):
        profile.work(500)
    slow_input(profile)
    profile.wait()
    with profile.function("__exit__", "torch/profiler/profiler.py"):
        profile.work(500)
    report = trace(profile)
    assert (report.advice[0]["gain_s"], report.summary["step_s"]) == approx((0.02, 0.03), rel=0.02)


def test_a_backward_op_counts_for_its_forward_ops_function(trace):
    profile = Profile()
    with profile.function("train"):
        with profile.function("forward", "transformers/models/llama.py"):
            profile.matmuls(1, **{"Sequence number": 5})
        with profile.function("backward", "torch/_tensor.py"):
            profile.thread, name = 2, "autograd::engine::evaluate_function: MmBackward0"
            with profile.span("cpu_op", name, **{"Sequence number": 5}):
                profile.matmuls(2)
            profile.thread = 1
    row = trace(profile, "source").rows[0]
    assert (row["source"], row["calls"]) == ("transformers/models/llama.py:7 forward", 3)


def test_with_no_stacks_the_advice_names_the_range_and_how_to_get_more(trace):
    profile = Profile()
    for _ in profile.steps():
        with profile.range("fetch"):
            slow_input(profile)
    profile.events = [event for event in profile.events if event["cat"] != "python_function"]
    report = trace(profile)
    assert (report.advice[0]["source"], report.advice[0]["range"]) == (None, "fetch")
    assert "with_stack=True" in report.warnings[-1]


@pytest.mark.parametrize("seed", range(6))
def test_the_causes_add_up_to_the_time_that_no_kernel_ran(trace, seed):
    profile, pick = Profile(), random.Random(seed).choice
    for _ in profile.steps(2):
        for _ in range(4):
            pick([slow_input, reads_values, frees_the_cache, pageable_copy, small_kernels])(profile)
    report, span_s = trace(profile, "idle"), (profile.host_us - 1e9) / 1e6
    idle_s = span_s - report.summary["total_time_s"]
    assert sum(row["idle_s"] for row in report.rows) == approx(idle_s, abs=1e-6)
    assert report.summary["total_time_s"] / 2 < report.summary["step_s"] <= span_s / 2


def test_a_real_loader_is_found_and_gains_what_was_measured():
    """With no profiler, its steps took 13.8 ms on an H100, and 5.2 ms with the batch ready."""
    report = perfcalc.trace(ROOT / "examples/stalled.json.gz")
    assert report.advice[0]["source"].endswith("__getitem__") and "num_workers" in report.verdict
    assert report.summary["step_s"] == approx(13.8e-3, rel=0.12)
    assert report.advice[0]["gain_s"] / 3 == approx(8.7e-3, rel=0.2)


def test_the_profilers_cost_is_taken_out():
    folder = ROOT / "benchmarks/times/h100-hosts"
    walls_us = dict(csv.reader((folder / "steps.csv").read_text().splitlines()))
    summary = perfcalc.trace(folder / "bert_small-train-stacks.json.gz").summary
    wall_s = float(walls_us["bert_small-train"]) / 1e6
    assert summary["busy_s"] + summary["idle_s"] > 1.4 * wall_s
    assert summary["step_s"] == approx(wall_s, rel=0.2)


def job(write, late, slow_us=0, host_us=0, world_size=4):
    """Each rank's clock starts elsewhere, and the all-reduce takes 600 µs once all have come."""
    message = {"Collective name": "allreduce", "In msg nelems": 2**26, "Out msg nelems": 2**26}
    message |= {"Group size": 4, "dtype": "BFloat16", "Process Group Name": "0"}
    for rank in range(4):
        profile = Profile(
            1e9 * (rank + 1), distributedInfo={"rank": rank, "world_size": world_size}
        )
        for _ in profile.steps():
            with profile.function("fetch"):
                profile.work(host_us * (rank == late))
            profile.matmuls(us=1000 + slow_us * (rank == late))
            profile.launch(
                "ncclDevKernel_AllReduce",
                600 + (10 * slow_us + host_us) * (rank != late),
                **message,
            )
        path = write(f"job/{3 - rank}.json", profile.text)
    return path.parent


@pytest.mark.parametrize(
    ("fault", "words"), [({"slow_us": 300}, "slow kernels"), ({"host_us": 3000}, "host of rank 2")]
)
def test_the_straggler_is_found_with_why_it_is_late(write, fault, words):
    folder = job(write, 2, **fault)
    report = perfcalc.trace(folder, by="rank")
    assert (report.summary["ranks"], report.summary["straggler"]) == (4, 2)
    assert [row["waiting_s"] for row in report.rows] == approx([9e-3, 9e-3, 0, 9e-3])
    advice = next(each for each in report.advice if each["kind"] == "straggler")
    assert words in advice["advice"] and advice["gain_s"] == approx(9e-3)
    row = next(row for row in perfcalc.trace(*folder.iterdir()).rows if row["op"] == "all_reduce")
    assert row["bus_bytes_per_s"] == approx(2**27 * 2 * 3 / 4 / 600e-6)
    assert row["limit"] == "link"


def test_even_ranks_have_no_straggler_and_missing_ones_are_named(write, refused):
    folder = job(write, None, world_size=16)
    report = perfcalc.trace(folder)
    assert report.summary["straggler"] is None
    assert any("16 ranks" in warning for warning in report.warnings)
    assert report.summary["step_s"] == approx(10.6e-3, rel=0.01)
    write("job/again.json", (folder / "0.json").read_text())
    refused("trace job", "rank 3", "one run")


def grouped_job(
    write, groups, kernel_us, host_us=lambda rank: 0, first_step=lambda rank: 0, sent_us=(600,) * 8
):
    """Each step has ten matmuls and then an all-reduce, for each way of grouping the ranks."""
    count = sum(map(len, groups[0]))
    ranks = [Profile(distributedInfo={"rank": rank, "world_size": count}) for rank in range(count)]
    message = {"Collective name": "allreduce", "In msg nelems": 2**26, "Out msg nelems": 2**26}
    for step in range(3):
        with ExitStack() as marks:
            for rank, each in enumerate(ranks):
                marks.enter_context(each.range(f"ProfilerStep#{step + first_step(rank)}"))
                with each.function("fetch"):
                    each.work(host_us(rank))
            for group in (group for way in groups for group in way):
                for rank in group:
                    ranks[rank].matmuls(us=kernel_us(rank))
                end_us = max(ranks[rank].gpu_us for rank in group) + sent_us[group[0]]
                about = {
                    "Group size": len(group),
                    "dtype": "Half",
                    "Process Group Name": str(group),
                }
                for each in (ranks[rank] for rank in group):
                    each.launch("ncclDevKernel", end_us - each.gpu_us, **message, **about)
            for each in ranks:
                each.wait()
    return [write(f"job/{rank}.json", each.text) for rank, each in enumerate(ranks)]


def on_the_straggler(report):
    return next(each for each in report.advice if each["kind"] == "straggler")


def test_a_delay_is_traced_through_other_process_groups_to_its_origin(write):
    groups = [[(0, 1, 2, 3), (4, 5, 6, 7)], [(0, 4), (1, 5), (2, 6), (3, 7)]]
    report = perfcalc.trace(grouped_job(write, groups, lambda _: 1000, lambda r: 5000 * (r == 5)))
    assert report.summary["straggler"] == 5
    assert on_the_straggler(report)["gain_s"] == approx(3 * 5e-3, rel=0.02)


def test_a_slow_node_is_named_whole_whatever_its_steps_are_numbered(write):
    slow, first = (lambda r: 1500 if r in (2, 3) else 1000), (lambda r: 100 * (r == 2))
    advice = on_the_straggler(
        perfcalc.trace(grouped_job(write, [[range(8)]], slow, first_step=first))
    )
    assert "ranks 2 and 3" in advice["advice"] and advice["gain_s"] == approx(3 * 5e-3)


def test_a_straggler_costs_only_its_lead_over_the_next_slowest(write):
    report = perfcalc.trace(grouped_job(write, [[range(4)]], [1000, 1000, 1100, 1500].__getitem__))
    assert on_the_straggler(report)["gain_s"] == approx(3 * 4e-3)
    overlap = next(each for each in report.advice if each["kind"] == "communication")
    assert overlap["gain_s"] == approx(3 * 600e-6)


def test_waiting_for_other_ranks_is_not_promised_as_overlap(write):
    files = grouped_job(write, [[range(2)]], [1000, 1000].__getitem__, lambda r: 0)
    even = perfcalc.trace(files).advice
    turns = iter([4000, 0, 0, 4000, 0, 0])
    uneven = perfcalc.trace(grouped_job(write, [[range(2)]], lambda _: 1000, lambda _: next(turns)))
    gains_s = [
        a["gain_s"] for x in (even, uneven.advice) for a in x if a["kind"] == "communication"
    ]
    assert gains_s == approx([3 * 600e-6] * 2)


@pytest.mark.parametrize(
    ("category", "name", "words"),
    [
        ("python_function", "torch/serialization.py(900): save", "checkpoints"),
        ("python_function", "<built-in function collect>", "garbage"),
        ("python_function", "torch/_dynamo/convert_frame.py(700): _compile", "recompiles"),
        ("python_function", "torch/distributed/distributed_c10d.py(40): barrier", "barrier"),
        ("cuda_runtime", "cudaDeviceGetStreamPriorityRange", "warm-up"),
        ("cuda_runtime", "cudaFree", "warm-up"),
        ("python_function", "torch/utils/data/dataloader.py(420): _get_iterator", "persistent_"),
        ("cpu_op", "_compile.compile_inner (dynamo_timed)", "recompiles"),  # as with no stacks
        ("cpu_op", "aten::_cudnn_attention_forward", "_cudnn_attention_forward works on the host"),
    ],
)
def test_a_stall_inside_a_library_gets_that_librarys_cure(trace, category, name, words):
    profile = Profile()
    for step in profile.steps():
        profile.matmuls(1)
        with profile.span(category, name):
            profile.work(300_000 * (step == 1))
            if category == "cpu_op":
                profile.launch("kernel", 5)
        profile.matmuls()
    advice = trace(profile).advice[0]
    assert words in advice["advice"] and "DataLoader's workers" not in advice["advice"]
    assert advice["gain_s"] == approx(0.3, rel=0.02)


def test_a_loader_that_has_workers_is_not_told_to_get_them(trace):
    profile = Profile()
    for _ in profile.steps():
        profile.work(20)
        with profile.range("enumerate(DataLoader)#_MultiProcessingDataLoaderIter.__next__"):
            profile.work(20_000)
        profile.matmuls()
    assert trace(profile).advice[0]["advice"].startswith("Load data in more workers")


@pytest.mark.parametrize(
    ("op", "cure"), [("nonzero", "Use torch.where"), ("_local_scalar_dense", "Stop reading")]
)
def test_a_wait_for_a_size_has_another_cure_than_one_for_a_value(trace, op, cure):
    profile = Profile()
    for _ in profile.steps():
        for _ in range(20):
            profile.work(100)
            profile.matmuls(1, us=200)
            with profile.span("cpu_op", f"aten::{op}"):
                profile.launch("Memcpy DtoH (Device -> Pinned)", 2, "gpu_memcpy", bytes=4)
                profile.wait("cudaStreamSynchronize", 5)
    (advice,) = (each for each in trace(profile).advice if each["kind"] == "sync")
    assert advice["advice"].startswith(cure)


def test_an_op_that_runs_on_the_cpu_is_named(trace):
    profile = Profile()
    for _ in profile.steps():
        with profile.span("cpu_op", "aten::randn"), profile.span("cpu_op", "aten::normal_"):
            profile.work(20_000)
        profile.matmuls()
    assert trace(profile).advice[0]["advice"].endswith("most of it in aten::randn on the CPU")


@pytest.mark.parametrize(("host_us", "shows"), [(0, True), (1400, False)])
def test_faster_kernels_are_not_promised_to_shorten_a_step_that_waits_for_the_host(
    trace, host_us, shows
):
    profile, matrix = Profile(), ([2048, 2048], "float")
    for _ in profile.steps():
        for _ in range(20):
            profile.work(host_us)
            profile.op("aten::mm", matrix, matrix, us=400, kernel="sgemm")
    advice = trace(profile).advice
    (faster,) = (each for each in advice if each["kind"] == "tensor_cores")
    assert faster["gain_s"] > 3 * 20 * 300e-6
    assert ("host sets the step's pace" not in faster["advice"]) == shows == (faster is advice[0])


@pytest.mark.parametrize(
    ("collective", "us", "trains", "cure"),
    [
        ("allreduce", 600, True, "smaller buckets"),
        ("allreduce", 600, False, "two halves"),
        ("all_to_all", 600, True, "two halves"),
        ("allreduce", 20_000, True, "late rank or a slow network"),
    ],
)
def test_the_cure_for_communication_suits_what_is_sent(trace, collective, us, trains, cure):
    """128 MiB take about 600 µs over NVLink. One is left over from before the first step."""
    message = {"Collective name": collective, "In msg nelems": 2**26, "Out msg nelems": 2**26}
    message |= {"Group size": 4, "dtype": "BFloat16"}
    profile = Profile()
    profile.launch("ncclDevKernel", 5000, **message)
    profile.wait()
    for _ in profile.steps():
        with profile.range("Optimizer.step#SGD.step" if trains else "decode"):
            profile.matmuls()
        profile.launch("ncclDevKernel", us, **message)
    (advice,) = (each for each in trace(profile).advice if each["kind"] == "communication")
    assert cure in advice["advice"] and advice["before_s"] == approx(3 * us / 1e6)


@pytest.mark.parametrize(
    ("name", "cures"),
    [
        ("Optimizer.step#AdamW.step", ["Pass fused=True to the optimizer"]),
        ("Optimizer.step#RMSprop.step", ["Compile the optimizer's step"]),
        ("Optimizer.step#Shampoo.step", []),
        ("forward", ["Use torch.compile"]),
        ("## Call CompiledFxGraph f3c5 ##", []),
    ],
)
def test_no_cure_is_offered_that_does_not_exist_or_is_in_use_already(trace, name, cures):
    profile = Profile()
    with profile.range(name):
        for op in ("sqrt", *["neg", "exp"] * 4):
            profile.op(f"aten::{op}", [8192, 8192], us=100)
    assert [each["advice"].partition(":")[0] for each in trace(profile).advice] == cures


def test_idle_time_with_no_source_is_split_by_range(trace):
    profile = Profile()
    for name, work_us in (("load", 9000), ("log", 4000)):
        profile.matmuls(1, us=10)
        with profile.range(name):
            profile.work(work_us)
    profile.matmuls(1)
    rows = trace(profile, "idle").rows[:2]
    assert {row["range"]: row["idle_s"] for row in rows} == approx(
        {"load": 9e-3, "log": 4e-3}, 0.01
    )


def marked(us=1000, left_over=0, lost=0, steps=4):
    profile = Profile()
    for _ in range(left_over):
        kernel = {"ph": "X", "cat": "kernel", "name": "earlier", "ts": profile.gpu_us, "dur": us}
        profile.events.append(kernel | {"args": {"device": 0, "stream": 7}})
        profile.gpu_us += us
    for _ in profile.steps(steps):
        profile.matmuls(us=us)
    gone = [event for event in profile.events if event["cat"] == "kernel"][::-1][:lost]
    profile.events = [event for event in profile.events if event not in gone]
    return profile


@pytest.mark.parametrize("damage", [{"left_over": 20}, {"lost": 8}, {"lost": 3, "steps": 2}])
def test_only_whole_steps_count_for_a_steps_time(write, damage):
    old, new = write("old.json", marked().text), write("new.json", marked(1200, **damage).text)
    assert perfcalc.compare(old, new).summary["time_change"] == approx(0.2)
    report = perfcalc.trace(new)
    assert report.summary["step_s"] == approx(12e-3, rel=0.01) and report.warnings


def test_a_comparison_shows_a_new_stall_though_the_kernels_are_the_same(write):
    stalled = Profile()
    for _ in stalled.steps():
        slow_input(stalled)
    old, new = write("old.json", marked().text), write("new.json", stalled.text)
    report = perfcalc.compare(old, new)
    assert (report.exit_status, report.summary["time_change"]) == (0, approx(0))
    assert [report.summary[f"{x}_step_s"] for x in ("old", "new")] == approx([0.01, 0.03], 0.01)
    assert "a step goes from" in report.verdict
    assert "a step goes" not in perfcalc.compare(old, write("slow.json", marked(1500).text)).verdict


def test_a_comparison_names_an_op_that_moved_the_way_of_the_total(write):
    apart, fused = Profile(), Profile()
    for name in ("exp", "neg", "sin"):
        apart.op(f"aten::{name}", [8192, 8192], us=100)
    fused.launch("fused", 120)
    report = perfcalc.compare(write("old.json", apart.text), write("new.json", fused.text))
    assert report.rows[0]["name"] == "fused" and "exp" in report.verdict


def test_a_trace_with_no_marks_is_not_held_against_one_step_of_another(write):
    unmarked = Profile()
    unmarked.matmuls(50)
    report = perfcalc.compare(write("old.json", marked().text), write("new.json", unmarked.text))
    assert (report.exit_status, report.summary["inconclusive"]) == (0, 1)
    assert "marks no steps" in report.warnings[0]


def test_a_collective_is_named_by_its_range_where_the_kernel_says_too_little(trace):
    profile = Profile()
    for name in ("all_to_all", "all_reduce"):
        with profile.range(f"nccl:{name}"):
            profile.launch("ncclKernel_SendRecv_RING_SIMPLE_Sum_int8_t", 100)
    assert {row["op"] for row in trace(profile).rows} == {"all_to_all", "all_reduce"}


def test_ranks_wait_only_for_their_own_process_group(write):
    files = grouped_job(
        write,
        [[(0, 1), (2, 3)]],
        [1000, 1100, 1000, 1000].__getitem__,
        sent_us=(600, 600, 900, 900),
    )
    rows = perfcalc.trace(files, by="rank").rows
    assert [row["waiting_s"] for row in rows] == approx([3e-3, 0, 0, 0], abs=1e-8)


def test_a_straggler_that_waits_now_and_then_costs_only_the_difference(write):
    turns = iter([0, 5000, 0, 5000, 1000, 0])
    files = grouped_job(write, [[range(2)]], lambda _: 1000, lambda _: next(turns))
    assert on_the_straggler(perfcalc.trace(files))["gain_s"] == approx(9e-3, rel=0.01)
