"""Times and sizes of Llama 3.1 8B, worked out from its shape and the H100's data sheet."""

import json
from pathlib import Path

import pytest
from pytest import approx

import perfcalc
from perfcalc.hardware import sources
from perfcalc.hardware.catalogue import calibration_of, load_chip
from perfcalc.models.step.costs import Pricer
from perfcalc.workloads.readers.words import parse_ops
from perfcalc.workloads.workload import OpCall

LLAMA = Path(__file__).parents[2] / "examples" / "llama-8b.json"
PARAMETERS, HEAD, LAYER = 8_030_261_248, 128256 * 4096, 218_103_808
KV_BYTES = 2 * 32 * 8 * 128 * 2
"""A key and a value for each layer and KV head, in bf16."""


def ops(config=LLAMA, **options):
    rows = perfcalc.llm(config, by="op", **{"chip": "h100"} | options).rows
    return {(row["phase"], row["name"]): row for row in rows}


def sent_bytes(row):
    return row["calls"] * int(row["shape"].split()[0].removeprefix("bytes="))


def price_s(text, chip="h100", in_step=True, sustained=False):
    call = OpCall(parse_ops(text)[0], load_chip(chip).dtype(), in_step=in_step)
    (cost,) = Pricer(calibration_of(load_chip(chip))).costs([call], sustained=sustained)
    return cost.estimate_s


@pytest.mark.parametrize(
    ("zero", "expected"),
    [
        (0, {"all-reduce": 1}),
        (1, {"reduce-scatter": 1, "all-gather": 1}),
        (2, {"reduce-scatter": 4, "all-gather": 1}),
        (3, {"reduce-scatter": 4, "all-gather": 8}),
    ],
)
def test_zero_sends_the_model_as_often_as_its_paper_says(zero, expected):
    """Stage 3 gathers the weights for both passes of each of four micro-batches."""
    rows = ops(train=True, gpus=8, zero=zero, accumulate=4)
    sent = {
        name: sent_bytes(row) for (phase, name), row in rows.items() if phase == "communication"
    }
    assert sent == approx({name: n * 2 * PARAMETERS for name, n in expected.items()}, rel=1e-6)


def test_tensor_parallelism_sums_the_stream_twice_a_layer():
    rows = ops(tp=4, batch=3, prompt=100)
    assert sent_bytes(rows["prefill", "all-reduce"]) == 2 * 32 * 300 * 4096 * 2
    assert rows["prefill", "down"]["shape"] == "m=300 n=4096 k=3584"
    assert rows["prefill", "head"]["shape"] == "m=3 n=32064 k=4096"


def test_a_decode_step_reads_the_prompt_and_what_was_generated():
    lone = ops(batch=8, prompt=1000, generate=3000)["decode", "attention"]
    assert lone["bytes"] == 8 * 4000 * KV_BYTES
    served = ops(concurrency=8, prompt=1000, generate=3000)["decode", "attention"]
    assert served["bytes"] == approx(8 * 2500 * KV_BYTES, rel=0.05)  # half of each answer


def test_the_bounds_are_the_weights_and_the_products():
    (row,) = perfcalc.llm(LLAMA, chip="h100", batch=1).rows
    assert row["tpot_bound_s"] == approx(
        2 * (32 * LAYER + HEAD + 1024 * KV_BYTES) / 3.35e12, rel=1e-3
    )
    flops = 2 * 1024 * 32 * LAYER + 32 * 4 * 4096 * 1024 * 1025 / 2
    assert row["ttft_bound_s"] == approx(flops / 989.4e12 + 2 * HEAD / 3.35e12, rel=1e-3)


@pytest.mark.parametrize(("batch", "ttft_ms", "tpot_ms"), [(1, 25.4, 6.58), (64, 1479, 12.3)])
def test_the_times_are_those_measured_on_an_h100(batch, ttft_ms, tpot_ms):
    (row,) = perfcalc.llm(LLAMA, chip="h100", batch=batch).rows
    assert (row["ttft_s"], row["tpot_s"]) == approx((ttft_ms / 1e3, tpot_ms / 1e3), rel=0.04)


def test_a_warm_l2_speeds_up_only_what_fits_in_it():
    """The small add moves 12 MiB, which take 4.1 µs at the H100's best rate from DRAM."""
    assert 3.75e-6 < price_s("add n=2^21") < 4.1e-6 + 0.5e-6  # with no warm L2, its start adds more
    assert price_s("add n=2^28") == approx(price_s("add n=2^28", in_step=False), rel=0.02)


def test_the_power_limit_slows_products_and_only_once():
    """cuBLAS runs this at 786 TFLOP/s in a burst, and at 678 with no rest."""
    matmul = "matmul m=8192 n=8192 k=8192"
    assert price_s(matmul, sustained=True) / price_s(matmul) == approx(786 / 678, rel=0.02)
    assert price_s("add n=2^28", sustained=True) == price_s("add n=2^28")
    assert price_s(matmul, "a100", sustained=True) == price_s(matmul, "a100")  # timed with no rest


@pytest.mark.parametrize(
    ("chip", "changes"),
    [("h100", {}), ("v100", {}), ("a100", {"quantization_config": {"quant_method": "fp8"}})],
)
def test_predict_prices_a_config_as_llm_does(write, chip, changes):
    path = write("config.json", json.dumps(json.loads(LLAMA.read_text()) | changes))
    (row,) = perfcalc.llm(path, chip=chip, batch=1).rows
    for given, sustained in ((path, False), (path.parent, True)):
        rows = perfcalc.predict(ops=given, chip=chip, by="phase", sustained=sustained).rows
        times_s = {each["phase"]: each["total_estimate_s"] for each in rows}
        assert times_s["decode"] == approx(row["tpot_s"], rel=0.005)
    assert times_s["prefill"] == approx(row["ttft_s"], rel=0.005)


def test_rewording_a_citation_changes_no_number(monkeypatch):
    before = perfcalc.llm(LLAMA, chip="h100,a100", batch=16).rows
    for key, source in sources.sources().items():
        monkeypatch.setitem(sources.sources(), key, source._replace(citation="x", credits=("y",)))
    assert perfcalc.llm(LLAMA, chip="h100,a100", batch=16).rows == before


def test_renaming_an_op_changes_no_number(monkeypatch):
    from perfcalc.workloads.llm import passes, training

    options = {"train": True, "pp": 4, "accumulate": 4, "recompute": True, "dtype": "fp8"}
    before, calls_of = perfcalc.llm(LLAMA, chip="h100", **options).rows, passes.calls_of
    monkeypatch.setattr(
        training, "calls_of", lambda *given: [c._replace(name="x") for c in calls_of(*given)]
    )
    assert perfcalc.llm(LLAMA, chip="h100", **options).rows == before


def test_recomputation_runs_the_layers_again_and_the_last_stage_has_the_head():
    rows = ops(train=True, recompute=True, sequence=512)
    flops = {phase: 0 for phase, _ in rows}
    for (phase, _), row in rows.items():
        flops[phase] += row["flops"] * (row["op"] == "matmul") if row["flops"] else 0
    assert flops["forward"] == flops["backward"] / 2 == 2 * 512 * (32 * LAYER + HEAD)
    assert flops["recompute"] == 2 * 512 * 32 * LAYER
    staged = ops(train=True, pp=4, sequence=512)
    for name, share in (("down", 1 / 4), ("head", 1), ("loss", 1)):
        whole_s = rows["forward", name]["estimate_s"]
        assert staged["forward", name]["estimate_s"] == approx(share * whole_s, rel=0.02)


def test_adamw_moves_28_bytes_for_each_weight_that_a_card_owns():
    """It reads and writes an fp32 copy and two moments, reads a gradient and writes a weight."""
    time_s = ops(train=True, gpus=8, zero=1)["optimizer", "AdamW"]["estimate_s"]
    assert 1 < time_s / (28 * PARAMETERS / 8 / 3.35e12) < 1.35


@pytest.mark.parametrize(
    ("flags", "impossible", "fact"),
    [
        ("--train --tokens 1B", ["step_s<=100s", "days<=1e6", "mfu>=0"], "optimizer_bytes>=1GB"),
        ("--train --by op", ["share>=0"], "calls>=1"),
        ("--concurrency 8", ["requests_per_s>=0", "tpot_s<=9s"], "min_tp<=2"),
        (
            "--tp 8 --rate 1 --max-tpot 1ms --price 2",
            ["gpus_needed<=999", "cost_per_hour>=0"],
            "fits=yes",
        ),
    ],
)
def test_a_run_that_cannot_happen_meets_no_requirement_on_its_speed(cli, flags, impossible, fact):
    line = f"llm {LLAMA.with_name('llama-70b.json')} --chip h100 {flags} --require"
    assert [cli(f"{line} '{each}'").status for each in impossible] == [1] * len(impossible)
    assert cli(f"{line} '{fact}'").status == 0


@pytest.mark.parametrize("cell", ["n/a", "NaN", "-", "null"])
@pytest.mark.parametrize("row", ["softmax,{},64,,1", "matmul,8,8,8,{}"])
def test_a_size_that_is_not_known_is_refused(refused, write, row, cell):
    write("ops.csv", f"op,m,n,k,calls\nsoftmax,8,8,{cell},1\n{row.format(cell)}\n")
    refused("roofline --chip h100 --ops ops.csv", "line 3", cell)


def test_zero_3_holds_its_shard_and_two_whole_layers():
    (row,) = perfcalc.llm(LLAMA, chip="h100", train=True, gpus=8, zero=3).rows
    # The embedding and the head are spread over the layers here, which makes a layer 15% larger.
    assert row["weight_bytes_per_chip"] == approx(2 * (PARAMETERS / 8 + 2 * LAYER), rel=0.05)


def test_a_step_that_mostly_streams_stays_under_the_power_limit():
    ops = parse_ops("matmul m=4096 n=4096 k=4096 add n=2^32")
    step = [OpCall(op, load_chip("h100").dtype()) for op in ops]
    pricer = Pricer(calibration_of(load_chip("h100")))
    burst, sustained = (pricer.costs(step, sustained=each)[0] for each in (False, True))
    assert sustained.estimate_s == approx(burst.estimate_s, rel=0.002)


def test_a_steps_bound_counts_every_call():
    call = OpCall(parse_ops("copy n=2^28")[0], load_chip("h100").dtype(), calls=7)
    (cost,) = Pricer(calibration_of(load_chip("h100"))).costs([call])
    assert cost.bound_s == approx(7 * 2**30 / 3.352e12, rel=0.001)
    assert ops()["decode", "down"]["bound_s"] == approx(32 * 14336 * 4096 * 2 / 3.352e12, rel=0.01)


def test_a_tiny_kernel_in_a_step_has_no_gap_before_it():
    """On an H100, a GELU of 4,096 elements is 1.57 µs in a profile, and 1.86 µs in a stream."""
    assert price_s("gelu n=4096") < 0.9 * price_s("gelu n=4096", in_step=False)


def test_splitting_a_long_k_costs_a_merge():
    report = perfcalc.predict("matmul m=64 n=64 k=2^18", chip="h100")
    assert any("merging splits" in line for line in report.explanation)
