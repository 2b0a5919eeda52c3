"""One list of ops through every command."""

import json
from dataclasses import dataclass

import pytest

import perfcalc
from perfcalc.workloads.ops.base import OPS, Differentiable, Op, Tensor, sizes_of

STEP = """\
name,op,m,n,k,batch,count,time_us
proj,matmul,4096,4096,4096,,32,277.8
scores,bmm,512,512,64,96,12,40
act,silu,4096,14336,,,32,80
gate,silu,4096,14336,,,8,80
"""


@pytest.fixture
def toy():
    @dataclass(frozen=True)
    class Axpy(Op):
        name = "axpy"
        example = "length=1024"

        length: int

        @property
        def flops(self):
            return 2 * self.length

        def inputs(self, dtype):
            return Tensor("x", (self.length,), dtype), Tensor("y", (self.length,), dtype)

        def outputs(self, dtype):
            return (Tensor("z", (self.length,), dtype),)

    yield
    del OPS["axpy"]


def test_a_new_op_is_one_class(toy, cli, write):
    write("ops.csv", "op,length,calls\naxpy,2^28,3\n")
    (row,) = cli("roofline --chip h100 axpy length=2^28 --json").report["rows"]
    assert (row["flops"], row["bound_s"]) == (2**29, pytest.approx(6 * 2**28 / 3.35e12))
    report = cli("predict --chip h100 --ops ops.csv --json").report
    assert report["rows"][0]["kernel"] == "general" and "axpy" in report["warnings"][0]
    assert report["summary"]["total_bound_s"] == pytest.approx(3 * row["bound_s"])
    assert 1.05 < report["rows"][0]["estimate_s"] / row["bound_s"] < 1.3


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", OPS)
def test_every_op_has_a_bound_and_an_estimate_above_it(name):
    text = f"{name} {OPS[name].example}" + " backward=0,1" * issubclass(OPS[name], Differentiable)
    chips = "h100,t4,mi300x,tpuv4"
    bounds = {
        (r["chip"], r["name"]): r["bound_s"] for r in perfcalc.roofline(text, chip=chips).rows
    }
    report = perfcalc.predict(text, chip=chips)
    for row in report.rows:
        assert row["bound_s"] == pytest.approx(bounds[row["chip"], row["name"]])
        assert 0 < row["bound_s"] <= row["low_s"] <= row["estimate_s"] <= row["high_s"]
    assert report.explanation


@pytest.mark.parametrize("backward", [0, 1])
def test_every_op_runs_in_bench(write, backward):
    ops = [
        f"{name} m=33 n=64"
        for name, kind in OPS.items()
        if "n" in sizes_of(name) and kind.unit == "vector"
    ]
    ops += ["matmul m=9 n=8 k=16 bias=1", "matmul m=9 n=8 k=16 layout=tn out=fp32"]
    ops += ["bmm batch=2 m=9 n=8 k=16", "conv2d c=4 h=9 k=4 r=3 dilation=2", "sum m=9 n=8 over=m"]
    ops += ["attention heads=4 kv_heads=2 q_len=9 kv_len=12 head_dim=8 window=3"]
    text = "op,backward\n" + "".join(f"{op},{backward}\n" for op in ops)
    report = perfcalc.bench(ops=write("ops.csv", text), impl="torch", device="cpu", quiet=True)
    assert [row["status"] for row in report.rows] == ["ok"] * len(ops), report.failures


def test_a_wrong_gradient_is_caught():
    @perfcalc.benchmark(op="silu n=999 backward=1")
    def straight_through(x):
        return x + (x * x.sigmoid() - x).detach()

    (row,) = perfcalc.bench(straight_through, impl="straight_through", device="cpu").rows
    assert row["status"] == "wrong"


@pytest.mark.parametrize(("command", "key"), [("roofline", "bound_s"), ("predict", "estimate_s")])
def test_calls_weigh_the_totals_the_shares_and_the_groups(cli, write, command, key):
    write("step.csv", STEP)
    report = cli(f"{command} --chip h100 --ops step.csv --json").report
    each_s = [row[key] * calls for row, calls in zip(report["rows"], (32, 12, 32, 8), strict=True)]
    assert report["summary"][f"total_{key}"] == pytest.approx(sum(each_s))
    assert [row["share"] for row in report["rows"]] == pytest.approx(
        [s / sum(each_s) for s in each_s]
    )
    groups = cli(f"{command} --chip h100,a100 --ops step.csv --by op --json").report["rows"]
    assert [(row["op"], row["calls"]) for row in groups[:3]] == [
        ("matmul", 32),
        ("silu", 40),
        ("bmm", 12),
    ]
    assert groups[1][f"total_{key}"] == pytest.approx(sum(each_s[2:]))
    assert groups[1]["total_time_s"] == pytest.approx(40 * 80e-6)


def test_a_measured_time_is_placed_under_the_roof(cli, write, refused):
    write("step.csv", STEP)
    for work in ("--ops step.csv", "matmul m=4096 n=4096 k=4096 --time 277.8us"):
        row = cli(f"roofline --chip h100 {work} --json").report["rows"][0]
        assert row["fraction_of_bound"] == pytest.approx(0.5, abs=1e-3)
        assert row["measured_flops_per_s"] == pytest.approx(2 * 4096**3 / 277.8e-6)
    assert "beats its bound" in cli("roofline --chip h100 copy n=2^28 --time 1us").out
    refused("roofline --chip h100 gelu n=8,9 --time 1us", "--time", "time_us")


def test_an_array_runs_the_products_of_a_list_and_names_the_rest(cli, write):
    write("step.csv", STEP)
    report = cli("systolic --array 64x64 --ops step.csv --json").report
    proj, scores = report["rows"]
    assert (scores["macs"], scores["tiles"]) == (96 * 512 * 512 * 64, 96 * 8)
    assert report["summary"]["cycles"] == 32 * proj["cycles"] + 12 * scores["cycles"]
    assert "silu" in report["warnings"][0]
    for op in ("matmul m=5 n=6 k=7 backward=1", "conv2d c=2 h=9 k=3 r=3 dilation=2"):
        summary = perfcalc.systolic(op, array="4x4", simulate=True).summary
        assert summary["matches_matmul"]
        assert 2 * summary["macs"] == perfcalc.roofline(op, chip="h100").rows[0]["flops"]


def test_a_bench_result_is_a_list_again_and_no_row_ends_it(cli, write):
    rows = "matmul,8,8,8,0,3,\nmatmul,8,8,8,1,2,\nscan,,,,,1,64\ngelu,,2^45,,,1,\n"
    write("ops.csv", f"op,m,n,k,bias,calls,bytes\n{rows}")
    assert cli("bench --ops ops.csv --device cpu --quiet --output out.json").status == 0
    with open("out.json") as file:  # noqa: PTH123
        timed = json.load(file)["rows"]
    assert [row["status"] for row in timed] == ["ok", "ok", "skipped", "skipped"]
    assert timed[0]["share"] + timed[1]["share"] == pytest.approx(1)
    again = cli("roofline --chip h100 --ops out.json --json").report["rows"]
    assert [(r["shape"], r["bias"], r["calls"]) for r in again] == [
        ("m=8 n=8 k=8", False, 3),
        ("m=8 n=8 k=8", True, 2),
    ]
    assert cli("compare out.json out.json").status == 0
