import gzip
import json
import random
from pathlib import Path

import pytest
from pytest import approx

import perfcalc
from perfcalc.workloads.readers.trace import json_file as reader

EXAMPLES = Path(__file__).parents[2] / "examples"
STEP, TUNED = EXAMPLES / "step.json.gz", EXAMPLES / "tuned.json.gz"
H100 = {"id": 0, "name": "NVIDIA H100 80GB HBM3", "numSms": 132, "totalGlobalMem": 85e9}
BF16 = "c10::BFloat16"


def span(category, name, start_us, duration_us, **args):
    place = {"pid": 0, "tid": 0, "ts": start_us, "dur": duration_us}
    return {"ph": "X", "cat": category, "name": name, **place, "args": args}


def op(name, *shapes, us=100, kind=BF16, kernel="kernel", values=()):
    kinds = [kind if shape else "Scalar" for shape in shapes]
    return name, {"Input Dims": shapes, "Input type": kinds, "Concrete Inputs": values}, kernel, us


def document(*ops, gap_us=0, device=H100):
    events, at_us = [], 1e12
    for number, (name, recorded, kernel, duration_us) in enumerate(ops):
        events += [
            span("cpu_op", name, 10 * number, 8, **recorded),
            span("cuda_runtime", "cudaLaunchKernel", 10 * number + 1, 2, correlation=number),
            span("kernel", kernel, at_us, duration_us, correlation=number),
        ]
        at_us += duration_us + gap_us
    return {"deviceProperties": [device], "traceEvents": events}


MM = op("aten::mm", [4096, 1024], [1024, 2048], us=40)


@pytest.fixture
def traced(write):
    def run(*ops, name="t.json", by=None, **settings):
        return perfcalc.trace(write(name, json.dumps(document(*ops, **settings))), by=by)

    return run


def test_the_totals_are_those_of_the_files_own_events():
    events = json.loads(gzip.decompress(STEP.read_bytes()))["traceEvents"]
    kernels = [e for e in events if e.get("cat") in ("kernel", "gpu_memcpy", "gpu_memset")]
    report = perfcalc.trace(STEP)
    assert (report.summary["chip"], report.summary["kernels"]) == ("h100", len(kernels))
    assert report.summary["total_time_s"] == approx(sum(e["dur"] for e in kernels) / 1e6)
    assert report.summary["counted_share"] > 0.999
    assert report.summary["total_estimate_s"] == approx(report.summary["total_time_s"], rel=0.07)
    for by in ("shape", "op", "module", "phase", "kernel"):
        assert sum(row["share"] for row in perfcalc.trace(STEP, by=by).rows) == approx(1)


def test_no_op_that_outgrows_the_l2_beats_its_bound():
    rows = [row for row in perfcalc.trace(STEP).rows if (row["bytes"] or 0) > 2**27]
    assert all(row["time_s"] > row["bound_s"] for row in rows)
    counts = next(row for row in perfcalc.trace(STEP).rows if row["op"] == "foreach_add")
    assert counts["shape"] == "77"  # a count of steps for each weight


def test_backward_does_twice_the_matmuls_of_forward():
    rows = [row for row in perfcalc.trace(STEP).rows if row["op"] == "matmul"]
    tokens, weights = 16 * 1024, 6 * 12 * 768**2 + 768 * 50257
    for phase, factor in (("forward", 2), ("backward", 4)):
        own = sum(row["calls"] * row["flops"] for row in rows if row["phase"] == phase)
        assert own == factor * tokens * weights


def test_a_row_by_hand(traced):
    report = traced(MM, MM, gap_us=20)
    (row,), bound_s = report.rows, 2 * 4096 * 2048 * 1024 / 989.4e12
    assert (row["shape"], row["layout"], row["calls"]) == ("m=4096 n=2048 k=1024", "nn", 2)
    assert row["bound_s"] == approx(bound_s, rel=1e-3)
    assert row["lost_s"] == approx(2 * (40e-6 - bound_s), rel=1e-3)
    assert report.summary["mfu"] == approx(2 * bound_s / 100e-6, rel=1e-3)


@pytest.mark.parametrize("seed", range(8))
def test_busy_and_exposed_time_equal_a_count_of_microseconds(write, seed):
    draw = random.Random(seed).randrange
    kernels = [(("gemm", "ncclAllReduce")[i % 2], draw(400), draw(1, 40)) for i in range(20)]
    ticks = {
        own: {t for name, at, length in kernels if name == own for t in range(at, at + length)}
        for own in ("gemm", "ncclAllReduce")
    }
    events = [span("kernel", name, 1.7e15 + at, length) for name, at, length in kernels]
    summary = perfcalc.trace(write("t.json", json.dumps(events))).summary
    busy = ticks["gemm"] | ticks["ncclAllReduce"]
    assert summary["busy_s"] == approx(len(busy) / 1e6)
    assert summary["idle_s"] == approx((max(busy) + 1 - min(busy) - len(busy)) / 1e6)
    assert summary["exposed_communication_s"] == approx(len(busy - ticks["gemm"]) / 1e6)


def test_following_the_top_two_pieces_of_advice_gained_what_they_promised():
    first, second, *_ = perfcalc.trace(STEP).advice
    assert {first["kind"], second["kind"]} == {"padding", "attention"}
    summary = perfcalc.compare(STEP, TUNED).summary
    gain_s = summary["old_total_time_s"] - summary["new_total_time_s"]
    assert first["gain_s"] + second["gain_s"] == approx(gain_s, rel=0.25)
    assert not {"padding", "attention"} & {each["kind"] for each in perfcalc.trace(TUNED).advice}


@pytest.mark.parametrize(
    ("ops", "gap_us", "kinds"),
    [
        ([MM] * 3, 0, []),
        ([MM] * 3, 100, []),  # they were launched long before, so the gaps are not the host's
        ([op("aten::mm", [4096, 1024], [1024, 2048], us=400, kind="float")], 0, ["tensor_cores"]),
        ([op("aten::mm", [8192, 768], [768, 50257], us=6000)], 0, ["padding"]),
        ([op(f"aten::{name}", [8192, 8192], us=90) for name in ("exp", "neg")], 0, ["fusion"]),
        ([op("aten::exp", [8192, 8192], us=90), MM, op("aten::neg", [8192, 8192], us=90)], 0, []),
        ([MM, op("record_param_comms", [2**20], kernel="ncclKernel")], 0, ["communication"]),
    ],
)
def test_advice_is_given_only_where_it_applies(traced, ops, gap_us, kinds):
    assert [each["kind"] for each in traced(*ops, gap_us=gap_us).advice] == kinds


def test_an_unknown_kernel_keeps_its_time_and_its_name_stays_text(traced):
    name = "=cmd|<b>\x1b[2J*mine*"
    report = traced(MM, op("custom::thing", [8], kernel=name, us=120))
    assert (report.rows[0]["name"], report.rows[0]["flops"]) == (name, None)
    assert report.summary["counted_share"] == approx(0.25)
    assert "\n'=cmd" in report.render("csv")
    assert r"=cmd\|\<b\>" in report.render("markdown")
    assert not any("\x1b" in report.render(each) for each in ("table", "csv", "markdown", "json"))


def test_what_was_not_recorded_is_named_with_its_remedy(traced):
    assert "record_shapes" in traced(("aten::mm", {}, "gemm", 5)).warnings[0]
    assert "with_stack" in traced(MM, by="module").warnings[0]
    renamed = traced(MM, device=H100 | {"name": "Secret"})
    assert (renamed.summary["chip"], renamed.rows[0]["flops"]) == (None, 2**34)
    assert "--chip h100" in renamed.warnings[0]


def test_a_file_reads_the_same_in_small_chunks(monkeypatch):
    whole = perfcalc.trace(STEP)
    monkeypatch.setattr(reader, "_CHUNK_BYTES", 4099)
    streamed = perfcalc.trace(STEP)
    assert (streamed.rows, streamed.summary) == (whole.rows, whole.summary)


def test_a_streamed_file_may_name_its_device_last(write, monkeypatch):
    monkeypatch.setattr(reader, "_CHUNK_BYTES", 100)
    text = json.dumps(dict(reversed(document(MM).items())))
    assert perfcalc.trace(write("t.json", text)).summary["chip"] == "h100"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("is_streamed", [False, True])
def test_a_file_saved_another_way_reads_the_same(
    write, traced, monkeypatch, encoding, pack, is_streamed
):
    if is_streamed:
        monkeypatch.setattr(reader, "_CHUNK_BYTES", 500)
    text = json.dumps(document(MM), indent=1).replace("\n", "\r\n").replace("cudaL", "cuda\x01L")
    path = write("SAVED.JSON", pack(text.encode(encoding)))
    assert perfcalc.trace(path).rows == traced(MM).rows
    assert perfcalc.predict(ops=path).rows[0]["time_s"] == approx(40e-6)


@pytest.mark.parametrize(
    ("content", "word"),
    [
        (b"", "no trace"),
        (b'{"n_layer": 12}', "not a profiler trace"),
        (STEP.read_bytes()[:5000], "cut short"),
        (json.dumps(document(MM))[:-30], "cut short"),
        ("[" * 10**6, "nested"),
        (gzip.compress(b" " * (2**26 + 9), 9), "unpacks past"),
        (json.dumps([span("cpu_op", "aten::mm", 0, 1)]), "no GPU work"),
        (json.dumps([span("kernel", "k", 0, -1)]), "damaged"),
        ("[1]", "damaged"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_refused(refused, write, content, word):
    write("t.json", content)
    refused("trace t.json", "t.json", word)


def test_ops_takes_a_trace():
    own, other = (perfcalc.predict(ops=STEP, chip=chip) for chip in (None, "b200"))
    assert own.summary["total_estimate_s"] == approx(
        perfcalc.trace(STEP).summary["total_estimate_s"]
    )
    assert other.summary["total_estimate_s"] < own.summary["total_estimate_s"]
    assert "mean_error" in own.summary
    assert "mean_error" not in other.summary
    assert any("taken in fp16" in text for text in perfcalc.predict(ops=STEP, chip="v100").warnings)
    assert perfcalc.roofline(ops=STEP, chip="h100").rows[0]["fraction_of_bound"] < 0.15


def test_a_chip_with_no_model_is_not_flattered_by_its_bound():
    report = perfcalc.predict(ops=STEP, chip="h100,rubin")
    h100, rubin = (row["total_estimate_s"] / row["total_bound_s"] for row in report.rows[:2])
    assert rubin > h100  # its launches are no shorter, and so count for more
    assert "ranges overlap" in perfcalc.predict(ops=STEP, chip="h100,tpuv6e").verdict


def test_bench_runs_a_traces_ops_alone(write):
    ops = op("aten::mm", [8, 16], [16, 24]), op("aten::erfinv", [64])
    report = perfcalc.bench(
        ops=write("t.json", json.dumps(document(*ops))), device="cpu", quiet=True
    )
    assert [(row["shape"], row["status"]) for row in report.rows] == [("m=8 n=24 k=16", "ok")]
    assert "50.0% of its counted time" in report.warnings[0]


def test_compare_fails_only_on_the_total(cli, refused, write):
    assert cli(f"compare {STEP} {TUNED}").status == 0
    assert cli(f"compare {TUNED} {STEP}").status == 1
    assert {row["verdict"] for row in perfcalc.compare(STEP, STEP).rows} <= {"same", "inconclusive"}
    rows = {row["name"]: row["verdict"] for row in perfcalc.compare(STEP, TUNED).rows}
    assert rows["matmul m=16384 n=50257 k=768"] == "vanished"
    assert rows["matmul m=16384 n=50304 k=768"] == "new"
    write("other.json", json.dumps(document(MM, device=H100 | {"name": "NVIDIA H200"})))
    refused(f"compare {STEP} other.json", "--force")
    refused(f"compare {STEP} {EXAMPLES / 'llama-8b.json'}", "only one")


def test_compare_allows_for_the_steps_in_each(write):
    two = document(MM, MM)
    two["traceEvents"] += [span("user_annotation", f"ProfilerStep#{n}", 10 * n, 9) for n in (0, 1)]
    paths = write("one.json", json.dumps(document(MM))), write("two.json", json.dumps(two))
    assert perfcalc.compare(*paths).summary["time_change"] == approx(0)
