"""A user's own functions, on the CPU and (where there is one) on the GPU."""

import sys
import time
from collections import namedtuple
from pathlib import Path

import pytest
import torch
from torch.nn import functional

import perfcalc
from perfcalc import InputError, benchmark
from perfcalc.measure.timing import bursts as timers

EXAMPLE = Path(__file__).parents[2] / "examples" / "my_kernels.py"


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def device(request):
    return request.param


def gelu(x):
    return functional.gelu(x, approximate="tanh")


def run(function, device="cpu", sizes="n=4099", **options):
    marked = benchmark(op="gelu", name="mine")(lambda x: function(x))
    return perfcalc.bench(marked, sizes, device=device, impl="mine,torch", quiet=True, **options)


def run_custom(function, device="cpu", sizes="", dtype=None, **marks):
    marked = benchmark(name="mine", **marks)(lambda *inputs: function(*inputs))
    return perfcalc.bench(marked, sizes, device=device, dtype=dtype, quiet=True)


def unwritten_tail(x):
    out = torch.empty_like(x)
    out[:-1] = gelu(x[:-1])
    return out


def damages_its_input(x):
    y = gelu(x)
    x[7] = 0
    return y


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (unwritten_tail, "element 4,098 is nan"),
        (
            lambda x: gelu(x).index_fill(0, torch.tensor([5], device=x.device), torch.nan),
            "5 is nan",
        ),
        (lambda x: gelu(x)[None], "shape [1, 4099], not [4099]"),
        (lambda x: gelu(x).float(), "type torch.float32"),
        (damages_its_input, "changed its input"),
        (lambda x: None, "0 tensors"),
        (lambda x: x, "element"),
    ],
)
def test_a_wrong_kernel_fails_and_gets_no_speed(device, function, words):
    report = run(function, device)
    mine, peer = report.rows
    assert (mine["status"], mine["time_s"], mine["fraction_of_ceiling"]) == ("wrong", None, None)
    assert words in mine["reason"]
    assert (report.exit_status, peer["status"]) == (1, "ok")


def test_in_place_functions_always_get_fresh_inputs(device):
    largest = torch.zeros((), device=device)

    def double(x):
        torch.maximum(largest, x.max(), out=largest)
        x.mul_(2)

    report = run_custom(
        double, device, inputs=lambda: torch.ones(64), reference=lambda x: x.mul_(2)
    )
    assert [row["status"] for row in report.rows] == ["ok", "ok"]
    assert largest == 1


def test_an_op_may_be_done_in_place(device):
    assert run(lambda x: x.copy_(gelu(x)), device).rows[0]["status"] == "ok"


@pytest.mark.parametrize("survives", [0, 8, 3000])
def test_one_that_raises_at_any_stage_loses_no_other_row(survives):
    calls = iter(range(10**6))

    def flaky(x):
        if next(calls) >= min(survives, 12):
            raise torch.OutOfMemoryError("out of memory")
        return gelu(x)

    report = run(flaky)
    assert [row["status"] for row in report.rows] == ["error", "ok"]
    assert report.exit_status == 1 and "out of memory" in report.failures[0]


def test_ctrl_c_keeps_what_was_measured(cli, write, tmp_path):
    source = """import perfcalc, torch
@perfcalc.benchmark(op="gelu")
def mine(x):
    print("chatter")
    if len(x) == 20: raise KeyboardInterrupt
    return torch.nn.functional.gelu(x, approximate="tanh")
"""
    write("my kernels.py", source)
    result = cli(
        "bench 'my kernels.py:mine' n=10,20,30 --impl mine --device cpu --json --output r.json"
    )
    assert [row["status"] for row in result.report["rows"]] == ["ok", "skipped", "skipped"]
    assert result.status == 130 and "times_s" in (tmp_path / "r.json").read_text()


def matrices(dtype, m=8, k=16):
    return torch.randn(m, k, dtype=dtype), torch.randn(k, 4, dtype=dtype)


def test_counts_are_worked_out_labelled_and_swept():
    report = run_custom(torch.mm, sizes="m=8,32", dtype="fp32", inputs=matrices, reference=torch.mm)
    mine = [row for row in report.rows if row["origin"] == "user"]
    assert [(row["shape"], row["flops"], row["bytes"]) for row in mine] == [
        ("m=8 k=16", 2 * 8 * 16 * 4, 4 * (128 + 64 + 32)),
        ("m=32 k=16", 2 * 32 * 16 * 4, 4 * (512 + 64 + 128)),
    ]
    assert (mine[0]["flops_source"], mine[0]["bytes_source"]) == ("counted", "inputs and outputs")


def test_an_op_that_cannot_be_counted_is_flagged_and_never_zero():
    report = run_custom(torch.sort, inputs=lambda: torch.randn(64), reference=torch.sort)
    assert (report.rows[0]["status"], report.rows[0]["flops"]) == ("ok", None)
    assert "sort cannot be counted" in " ".join(report.warnings)


def test_given_counts_and_tolerances_win():
    marks = {
        "inputs": lambda n=10: torch.ones(n),
        "reference": torch.neg,
        "flops": lambda n: 3 * n,
        "bytes": 7,
    }
    near = lambda x: 0.01 - x  # noqa: E731
    assert run_custom(near, **marks).rows[0]["status"] == "wrong"
    row = run_custom(near, **marks, atol=0.02).rows[0]
    assert (row["status"], row["flops"], row["bytes"], row["dtype"]) == ("ok", 30, 7, "fp32")


def test_the_roof_follows_the_data_type(monkeypatch):
    monkeypatch.setattr(timers.Stopwatch, "wall_times_s", lambda *_: [1.0])
    marked = benchmark(inputs=matrices, flops=1e13)(lambda x, w: x @ w)
    rows = perfcalc.bench(marked, dtype="bf16,fp32", device="cpu", chip="h100", quiet=True).rows
    assert [row["fraction_of_peak"] for row in rows] == pytest.approx(
        [10 / 989.4, 10 / 66.9], rel=1e-3
    )


def test_a_cold_result_above_the_peak_is_a_fault(monkeypatch):
    monkeypatch.setattr(timers.Stopwatch, "wall_times_s", lambda *_: [1.0])
    marked = benchmark(inputs=matrices, bytes=4e12)(lambda x, w: x @ w)
    cold, warm = (
        perfcalc.bench(marked, device="cpu", chip="h100", warm=w, quiet=True) for w in (False, True)
    )
    assert (cold.exit_status, cold.rows[0]["bytes_per_s"]) == (1, None)
    assert "fault in the counts or the timing" in cold.failures[0]
    assert warm.exit_status == 0


def test_the_example_runs_and_plots(no_workers, cli, device, tmp_path):
    result = cli(
        f"bench {EXAMPLE} n=999,2000 --impl swiglu,gelu_by_cdf --device {device} --plot a.png"
    )
    assert result.status == 0, result.err
    assert max(map(len, result.out.splitlines())) <= 80 and (tmp_path / "a.png").exists()


@pytest.mark.parametrize(
    ("source", "arguments", "words", "status"),
    [
        ("x = 1", "", ["no function is marked"], 2),
        ("x = 1\ny = (", "", ["line 2", "SyntaxError"], 2),
        ("import no_such_package", "", ["line 1", "no_such_package"], 3),
        ("import perfcalc\n@perfcalc.benchmark\ndef f(x): ...", "", ["line 2", "op="], 2),
        ("import perfcalc\n@perfcalc.benchmark(op='gelu')\ndef fast(x): ...", ":fats", ["fast"], 2),
        ("import perfcalc\n@perfcalc.benchmark(op='gelu')\ndef f(x): ...", " q=1", ["size 'q'"], 2),
        ("import perfcalc\n@perfcalc.benchmark(op='gleu')\ndef f(x): ...", "", ["gelu"], 2),
        (
            "import perfcalc\n@perfcalc.benchmark(inputs=lambda n: n)\ndef f(x): ...",
            "",
            ["n=1024"],
            2,
        ),
    ],
)
def test_a_bad_file_gets_one_line(no_workers, write, refused, source, arguments, words, status):
    write("mine.py", source)
    refused(f"bench mine.py{arguments} --device cpu", *words, status=status)


def test_an_unmarked_function_is_refused():
    with pytest.raises(InputError, match="not marked"):
        perfcalc.bench(gelu, device="cpu")


@pytest.mark.gpu
def test_what_a_graph_cannot_hold_falls_back_and_says_so():
    side = torch.cuda.Stream()

    def waits(x):
        x[0].item()
        return gelu(x)

    def escapes(x):
        with torch.cuda.stream(side):
            return gelu(x)

    def joins(x):
        side.wait_stream(main := torch.cuda.current_stream())
        y = escapes(x)
        main.wait_stream(side)
        return y

    for function, timer in ((waits, "wall clock"), (escapes, "wall clock"), (joins, "graph")):
        report = run(function, "cuda", "n=2^26")
        assert [(row["status"], row["timer"]) for row in report.rows] == [
            ("ok", timer),
            ("ok", "graph"),
        ]
        assert any("wall clock" in warning for warning in report.warnings) == (timer != "graph")


@pytest.mark.gpu
def test_running_out_of_gpu_memory_loses_no_other_row():
    report = run(lambda x: torch.empty(2**40, device="cuda"), "cuda")
    assert [row["status"] for row in report.rows] == ["error", "ok"]


@pytest.mark.gpu
def test_the_diagnosis_agrees_with_tritons_own_figures():
    from perfcalc.kernels.common.elementwise import map_kernel
    from perfcalc.kernels.gelu import tanh_form

    def mine(x):
        y = torch.empty_like(x)
        mine.compiled = map_kernel[(len(x) // 1024,)](tanh_form, (x,), (y,), len(x), 1024)
        time.sleep(1e-4)
        return y

    row = run(mine, "cuda", "n=2^20").rows[0]
    assert (row["kernels"], row["registers"], row["spilled_bytes"]) == (1, mine.compiled.n_regs, 0)
    sms = torch.cuda.get_device_properties(0).multi_processor_count
    assert row["waves"] == pytest.approx(1024 / sms / row["blocks_per_sm"])
    assert row["host_s"] >= 1e-4 and row["clock_hz"] > 1e8
    assert run(lambda x: gelu(x) + 0, "cuda").rows[0]["kernels"] == 2


Pair = namedtuple("Pair", "a b")
BUFFER, WEIGHTS = torch.zeros(64), torch.arange(64.0)


def x():
    return torch.randn(64)


def fill_cache(k, cache):
    cache[0] = k
    return k.sum()


def masked(x):
    return x.masked_fill(x < 0, -1e9)


@pytest.mark.parametrize(
    ("inputs", "reference", "wrong"),
    [
        (lambda: (x(), torch.zeros(2, 64)), fill_cache, lambda k, cache: k.sum()),
        (
            lambda: x().requires_grad_(),
            lambda x: (x * x).sum().backward(),
            lambda x: (5 * x).sum().backward(),
        ),
        (x, lambda x: (x * 2, 1.0), lambda x: (x * 2, 5.0)),
        (x, lambda x: {"a": x * 2, "b": x + 1}, lambda x: {"b": x * 2, "a": x + 1}),
        (lambda: [Pair(x(), x())], lambda p: p.a.mul_(2), lambda p: p.a.mul_(3)),
        (x, lambda x: torch.mul(x, 2, out=BUFFER), lambda x: torch.mul(x, 3, out=BUFFER)),
        (x, masked, lambda x: masked(x).clamp(max=0)),
        (x, lambda x: (x.bfloat16(), x), lambda x: (x.bfloat16(), x * 1.005)),
        (x, torch.fft.fft, torch.fft.ifft),
        (x, lambda x: (x * WEIGHTS, WEIGHTS), lambda x: (x, WEIGHTS)),
        (x, functional.dropout, lambda x: x * 2),
        (
            lambda: x().bfloat16(),
            lambda x: (x * 99).round().to(torch.int32),
            lambda x: (x * 90).int(),
        ),
        (lambda: (torch.nn.Linear(64, 3), x()), lambda f, x: f(x), lambda f, x: f.weight @ x),
    ],
)
def test_many_kinds_of_function_pass_when_right_and_fail_when_wrong(inputs, reference, wrong):
    rows = run_custom(wrong, inputs=inputs, reference=reference).rows
    assert [row["status"] for row in rows] == ["wrong", "ok"], rows[1]["reason"]
    assert torch.equal(WEIGHTS, torch.arange(64.0))


def test_nothing_to_compare_and_an_exit_are_never_a_pass():
    assert run_custom(lambda x: None, inputs=x, reference=lambda x: None).exit_status == 1
    assert run_custom(lambda x: None, inputs=x).exit_status == 1
    assert run_custom(lambda x: sys.exit(0), inputs=x).exit_status == 1


def test_an_out_buffer_is_counted_once_and_an_updated_one_twice():
    for function, tensors in ((lambda x, out: torch.neg(x, out=out), 2), (torch.Tensor.add_, 3)):
        assert run_custom(function, inputs=lambda: (x(), x())).rows[0]["bytes"] == tensors * 256
