import csv
import io
import json
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import perfcalc
from perfcalc.models.predict.estimate import estimate
from perfcalc.workloads.workload import OpCall

ROOT = Path(__file__).parents[2]
UNSEEN = ROOT / "benchmarks/times/h100-unseen.csv"
FITTED = ROOT / "benchmarks/times/h100-fitted-a.csv"
SMALL = """\
op,dtype,m,n,k,time_us
matmul,bf16,2432,1464,144,7.248
softmax,fp32,1961,1792,,14.3
matmul,bf16,8192,4096,7168,1593.664
"""


def test_times_that_no_fit_saw_are_met():
    report = perfcalc.predict(ops=UNSEEN, chip="h100")
    assert report.summary["mean_error"] < 0.07
    assert 0.85 <= report.summary["in_range_share"] <= 0.95
    assert report.summary["under_bound"] == 0


def test_rows_keep_their_order_and_times_change_no_estimate(write):
    timed = perfcalc.predict(ops=write("timed.csv", SMALL), chip="h100,a100").rows
    bare = "\n".join(line.rpartition(",")[0] for line in SMALL.splitlines())
    plain = perfcalc.predict(ops=write("bare.csv", bare), chip="h100,a100").rows
    assert [(r["op"], r["chip"]) for r in timed[1:4]] == [
        *(("matmul", "a100"), ("softmax", "h100"), ("softmax", "a100"))
    ]
    assert [{key: row[key] for key in plain[0]} for row in timed] == plain
    assert timed[0]["error"] == pytest.approx(timed[0]["estimate_s"] / 7.248e-6 - 1)


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeffTimes\r\n\r\n" + SMALL.upper().replace("\n", "\r\n"),
        SMALL.replace(",", ";"),
        SMALL.replace(",", ";").replace(".", ","),
        SMALL.replace(",", ";").replace(".", ",").replace("1593", "1.593"),
        SMALL.replace(",", "\t").replace(".", ","),
        SMALL.replace("1593.664", '"1,593.664"').replace("time_us", "Time (µs)"),
    ],
)
def test_a_spreadsheets_file_reads_like_a_clean_one(write, saved):
    clean = perfcalc.predict(ops=write("clean.csv", SMALL), chip="h100").rows
    assert perfcalc.predict(ops=write("saved.csv", saved), chip="h100").rows == clean


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("matmul,bf16,8,8,8,soon", ("line 5", "time_us")),
        ("matmul,bf16,8,8,8,-1", ("line 5", "time_us")),
        ("matmul,bf16,8,,8,1", ("line 5", "n")),
        ("matmul,fp4,8,8,8,1", ("line 5", "fp4")),
    ],
)
def test_a_bad_row_is_refused_with_its_line(refused, write, row, words):
    write("ops.csv", f"{SMALL}{row}\n")
    refused("predict --chip h100 --ops ops.csv", *words)


def test_a_bench_result_gives_its_fastest_library_time_and_its_chip(write):
    case = {"op": "attention", "shape": "heads=8 q_len=512 head_dim=64", "dtype": "bf16"}
    times_s = {"triton": 1e-6, "cudnn": 9e-6, "flash2": 12e-6}
    document = {"schema": 1, "command": "bench", "summary": {"chip": "h200"}, "environment": {}}
    document["rows"] = [case | {"impl": i, "status": "ok", "time_s": s} for i, s in times_s.items()]
    document["samples"] = [case | {"impl": i, "times_s": [s]} for i, s in times_s.items()]
    (row,) = perfcalc.predict(ops=write("result.json", json.dumps(document))).rows
    assert (row["chip"], row["time_s"]) == ("h200", 9e-6)


size = st.integers(1, 2**17)
ops = st.one_of(
    st.builds("matmul m={} n={} k={}".format, size, size, size),
    st.builds("matmul m={} n={}000 k={}000".format, size, st.integers(1, 99), st.integers(1, 99)),
    st.builds(
        "{} m={} n={}".format,
        st.sampled_from(["gelu", "add", "softmax", "layernorm", "rmsnorm"]),
        size,
        size,
    ),
    st.builds(
        "attention heads=8 kv_heads=2 q_len={} kv_len=131072 head_dim={} causal={}".format,
        size,
        st.integers(1, 512),
        st.integers(0, 1),
    ),
)


@pytest.mark.filterwarnings("error")
@given(ops, st.sampled_from(["h100", "h200", "t4", "b200", "mi300x", "tpuv4", "groq"]))
def test_the_walk_leads_from_the_rooflines_bound_to_an_estimate_in_its_range(op, chip):
    from perfcalc.hardware.catalogue import calibration_of

    pass
    from perfcalc.workloads.readers.words import parse_ops

    spec = perfcalc.load_chip(chip)
    (found,) = estimate([OpCall(parse_ops(op)[0])], spec, calibration_of(spec))
    assert found.bound_s == perfcalc.roofline(op, chip=chip).rows[0]["bound_s"]
    assert found.bound_s <= found.low_s <= found.estimate_s <= found.high_s
    assert min(found.steps_s.values()) >= 0
    assert found.bound_s + sum(found.steps_s.values()) == pytest.approx(found.estimate_s)


def test_a_chip_with_no_calibration_says_so_and_has_a_wider_range():
    report = perfcalc.predict("matmul m=6400 n=4096 k=4096", chip="h100,gh200,a10g,rubin")
    widths = [row["high_s"] / row["estimate_s"] for row in report.rows]
    assert widths == sorted(set(widths))
    assert [row["calibrated"] for row in report.rows] == [True, False, False, False]
    borrowed, crude = report.warnings
    assert borrowed.startswith("gh200 and a10g have no calibration")
    assert crude.startswith("rubin has no calibration, and no SMs")


@pytest.mark.parametrize(("chip", "dtype"), [("a100", "tf32"), ("h100", "fp64"), ("l4", "fp8")])
def test_borrowed_constants_promise_no_peak(chip, dtype):
    (row,) = perfcalc.predict("matmul m=8192 n=8192 k=8192", chip=chip, dtype=dtype).rows
    assert row["estimate_s"] > 1.03 * row["bound_s"]


def test_a_sweep_draws_the_steps_between_its_sizes():
    chart = perfcalc.predict("matmul m=512,4096 n=4096 k=4096", chip="h100").view.chart
    times = [y for _, y in chart.series[0].points]
    steps = [after / before for before, after in pairwise(times)]
    assert max(steps) > 1.03 and sum(step < 1.001 for step in steps) > len(steps) / 3


def slower_card(write):
    """Its adds take 1.5 times as long, and 4 µs more."""
    rows = [row for row in csv.DictReader(FITTED.open()) if row["op"] in ("add", "gelu")]
    rows = [row for row in rows if row["op"] == "add"] + [r for r in rows if r["op"] == "gelu"][:3]
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]))
    writer.writeheader()
    writer.writerows(row | {"time_us": 1.5 * float(row["time_us"]) + 4} for row in rows)
    return write("slow.csv", text.getvalue())


def test_calibrating_learns_another_card(cli, write, refused):
    pytest.importorskip("scipy")
    slower_card(write)
    report = cli("probe --calibrate slow.csv --chip h200 --save mine.yaml --json").report
    assert report["summary"]["error_before"] > 0.5 and report["summary"]["mean_error"] < 0.03
    assert "needs" in report["rows"][0]["reason"]  # three GELUs are too few
    add, gelu = cli("predict --chip mine.yaml add n=2^28 gelu n=2^28 --json").report["rows"]
    assert add["estimate_s"] == pytest.approx(1.5 * 525e-6, rel=0.03)
    assert (add["calibrated"], gelu["calibrated"]) == (True, False)
    refused("probe --calibrate slow.csv --chip h200 --save mine.yaml", "--force")
    refused("probe --calibrate slow.csv", "--chip")


def test_new_constants_for_one_matmul_leave_the_others_alone(write):
    path = write("mine.yaml", "extends: h100\ncalibration: {matmul: {dram_share: 0.5}}")
    for dtype, is_same in (("bf16", False), ("fp8", True)):
        rows = perfcalc.predict("matmul m=16 n=4096 k=4096", chip=["h100", path], dtype=dtype).rows
        assert (rows[0]["estimate_s"] == rows[1]["estimate_s"]) == is_same


def test_bench_measures_a_list_with_the_estimate_beside_it(cli, write):
    write("ops.csv", "op,dtype,m,n\nadd,fp32,3,100\ngelu,,2,50")
    rows = cli("bench --ops ops.csv --device cpu --chip h100 --quiet --json").report["rows"]
    predicted = cli("predict --ops ops.csv --chip h100 --json").report["rows"]
    assert [(r["op"], r["dtype"], r["impl"], r["status"]) for r in rows] == [
        *(("add", "fp32", "torch", "ok"), ("gelu", "bf16", "torch", "ok"))
    ]
    assert [row["estimate_s"] for row in rows] == [row["estimate_s"] for row in predicted]


def test_arithmetic_is_not_put_down_to_the_memory():
    """On an H200, torch's GELU takes 1.34 times as long as one that runs at the ceiling."""
    assert "issuing instructions" in perfcalc.predict("gelu n=2^28 form=erf", chip="h200").verdict
