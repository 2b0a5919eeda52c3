"""Sets perfcalc's timer beside the profiler's kernel time and the usual timers.

Run `python -m benchmarks.timers` on an NVIDIA GPU. It exits with 1 if a limit is passed.
"""

import statistics
import sys
import time

import torch
from torch.nn.functional import linear
from torch.profiler import ProfilerActivity, profile
from torch.utils.benchmark import Timer
from triton.testing import do_bench

import perfcalc
from perfcalc.kernels.gelu import gelu


def random(*shape):
    return torch.randn(shape, dtype=torch.bfloat16, device="cuda")


def profiled_us(function, inputs):
    """Returns the median kernel time, with the L2 emptied before each call."""
    junk = torch.ones(2**27, device="cuda")
    with profile(activities=[ProfilerActivity.CUDA]) as trace:
        for _ in range(25):
            junk.sum()
            function(*inputs)
            torch.cuda.synchronize()
            time.sleep(1e-3)
    kernels = [e for e in trace.events() if e.device_type == torch.autograd.DeviceType.CUDA]
    own = [e for e in kernels if "reduce" not in e.name and "Memset" not in e.name]
    return statistics.median(event.device_time for event in own)


@perfcalc.benchmark(op="gelu")
def plain(x):
    return gelu(x)


@perfcalc.benchmark(op="gelu")
def busy_host(x):
    until_s = time.perf_counter() + 50e-6
    while time.perf_counter() < until_s:
        pass
    return gelu(x)


def one_more_case_s(op, impl):
    """Returns the cost of one more case: a run of three data sets less a run of one."""

    def run_s(text):
        started_s = time.perf_counter()
        perfcalc.bench(text, impl=impl, quiet=True)
        return time.perf_counter() - started_s

    name, size = op.rsplit("=", 1)
    several = f"{name}={','.join(str(int(size) + 16 * i) for i in range(4))}"
    run_s(several)  # compiles
    return (run_s(several) - run_s(op)) / 3


def main():
    passed = []
    sizes = ",".join(f"2^{power}" for power in range(12, 29))
    sweep = perfcalc.bench(f"gelu n={sizes}", impl="triton,torch", quiet=True)
    highest = (
        max(row["bytes"] / row["time_s"] for row in sweep.rows) / sweep.summary["peak_bytes_per_s"]
    )
    passed.append(highest <= 1)
    print(f"highest share of the peak, 2^12 to 2^28: {highest:.3f}")

    for row in perfcalc.bench(
        plain, "n=2^12,2^20", busy_host, "n=2^12,2^20", impl="plain,busy_host", quiet=True
    ).rows:
        print(
            f"{row['impl']} {row['shape']}: device {row['time_s'] * 1e6:.2f} us, host "
            f"{row['host_s'] * 1e6:.0f} us"
        )

    for op, impl in (
        ("gelu n=4096", "triton,torch,unfused"),
        (f"gelu n={2**28}", "triton,torch"),
        ("matmul k=4096 n=4096 m=8192", "triton,torch"),
        ("attention causal=1 q_len=8192", "triton,cudnn"),
    ):
        passed.append((cost_s := one_more_case_s(op, impl)) <= 0.5)
        print(f"one more case of {op} ({impl}): {cost_s:.2f} s")

    cases = [(f"gelu n=2^{power}", "triton", gelu, [random(2**power)]) for power in (12, 20, 28)]
    cases.append(
        ("matmul m=2048 n=2048 k=2048", "torch", linear, [random(2048, 2048) for _ in "xw"])
    )
    ours = [
        perfcalc.bench(op, impl=impl, quiet=True).rows[0]["time_s"] * 1e6 for op, impl, *_ in cases
    ]
    others = [
        (
            do_bench(lambda f=function, x=inputs: f(*x), return_mode="median") * 1e3,
            Timer("f(*x)", globals={"f": function, "x": inputs}).blocked_autorange().median * 1e6,
        )
        for *_, function, inputs in cases
    ]
    print("us: profiler, perfcalc, do_bench, torch.utils.benchmark")
    # The profiler goes last: once attached, it slows every launch.
    for (op, _, function, inputs), ours_us, rest in zip(cases, ours, others, strict=True):
        truth_us = profiled_us(function, inputs)
        passed.append(abs(ours_us - truth_us) <= max(1, 0.03 * truth_us))
        print(f"{op}: " + ", ".join(f"{us:.2f}" for us in (truth_us, ours_us, *rest)))
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
