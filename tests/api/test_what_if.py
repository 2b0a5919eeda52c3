"""`--set` and `what-if`: a changed chip, and what each resource gains."""

import inspect
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import perfcalc
from perfcalc import load_chip
from perfcalc.api.common.trust import Ranked, too_close
from perfcalc.cli.registry import COMMANDS
from perfcalc.hardware import changes
from perfcalc.hardware.catalogue import calibration_of
from perfcalc.models.step.costs import Pricer
from perfcalc.workloads.readers.words import parse_ops
from perfcalc.workloads.workload import OpCall

EXAMPLES = Path(__file__).parents[2] / "examples"
NPU, LLAMA = str(EXAMPLES / "my-npu.yaml"), EXAMPLES / "llama-8b.json"
GEMV = "matmul m=1 n=16384 k=16384"


def speedups(*op, **flags):
    return {row["resource"]: row["speedup"] for row in perfcalc.what_if(*op, **flags).rows}


def test_set_takes_values_and_factors_and_shows_them(cli):
    line = "peak h100 --dtype bf16 --set memory.bandwidth=6.7TB/s --set cores=0.5x"
    report = cli(f"{line} --json").report
    assert report["rows"][0]["ridge_flops_per_byte"] == approx(989.4 / 2 / 6.7, rel=1e-4)
    assert report["summary"]["set"] == "memory.bandwidth=6.7 TB/s, cores=66"
    assert "cores=66" in cli(line).out and not report["warnings"]


def test_every_command_that_takes_a_chip_takes_set(cli):
    for name, command in COMMANDS.items():
        takes_chip = "chip" in inspect.signature(command.handler).parameters
        assert ("No such option" not in cli(f"{name} --set x").err) == takes_chip, name
        function = getattr(perfcalc, name.replace("-", "_"))
        assert ("set" in inspect.signature(function).parameters) == takes_chip, name


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("memory.bandwith=2x", "memory.bandwidth"),
        ("bandwith=2x", "did you mean bandwidth"),
        ("cores", "KEY=VALUE"),
        ("memory=2x", "section"),
        ("memory.kind=2x", "no number"),
        ("cores=1.001x", "rounds to no change"),
        ("cores=0x", "above zero"),
        ("matrix=5", "give a factor"),
        ("array=2x", "no such figure"),
        ("memory.bandwidth=5", "needs a unit"),
        ("compute_capability=5.0", "not a known one"),
    ],
)
def test_a_bad_setting_names_its_cause(refused, setting, words):
    refused(f"peak h100 --set {setting}", "--set", words)


def test_set_needs_a_chip_and_is_never_saved_as_a_measurement(refused):
    refused(f"trace {EXAMPLES}/step.json.gz --set cores=2x", "--chip")
    refused("probe --chip h100 --set cores=2x --save a.yaml", "drop --set")


def test_ceilings_follow_the_figure_that_they_rest_on():
    h100 = load_chip("h100")

    def growth(setting):
        changed = load_chip("h100", set=setting)
        keys = ("dram.copy", "matmul.bf16", "vector.fp32", "l2.read", "l2.latency", "launch")
        return [changed.get(f"measured.{key}") / h100.get(f"measured.{key}") for key in keys]

    assert growth("memory.bandwidth=2x") == approx([2, 1, 1, 1, 1, 1])
    assert growth({"matrix": "3x"}) == approx([1, 3, 1, 1, 1, 1])
    assert growth("cores=66") == approx([1, 0.5, 0.5, 0.5, 1, 1])
    assert growth(["clock=3.96GHz"]) == growth("clock=2x") == approx([1, 2, 2, 2, 0.5, 1])
    assert load_chip("h100", set="power=350W").get("measured.matmul.bf16") is None


def test_a_peak_that_is_given_directly_follows_its_parts():
    chip = load_chip("tpuv6e", set="clock=2x,cores=3,array=128x128")
    assert chip.peak(chip.dtype()).flops_per_s == approx(918e12 * 2 * 3 / 4)


@pytest.mark.parametrize("chip", ["h100", "rtx4090", "tpuv4"])
def test_a_figure_set_to_itself_changes_no_estimate(chip):
    same = {"cores": load_chip(chip).get("cores"), "bandwidth": "1x"}
    assert (
        perfcalc.predict(GEMV, chip=chip, set=same).rows == perfcalc.predict(GEMV, chip=chip).rows
    )


def test_a_variant_borrows_as_its_parent_does_but_is_not_calibrated():
    assert (
        calibration_of(load_chip("rtx4090", set="cores=4x")).shares
        == calibration_of(load_chip("rtx4090")).shares
    )
    report = perfcalc.predict(ops=EXAMPLES / "step.json.gz", chip="h100", set="cores=2x")
    assert not any(row["calibrated"] for row in report.rows)
    assert "mean_error" not in report.summary  # the trace's times are the real H100's


def test_each_kind_of_work_wants_its_own_resource():
    gemv, square = (speedups(op, chip="h100") for op in (GEMV, "matmul m=8192 n=8192 k=8192"))
    assert next(iter(gemv)) == "bandwidth" and gemv["bandwidth"] == approx(1.9, rel=0.06)
    assert square["bandwidth"] < 1.07 and square["cores"] > 1.8
    assert speedups("gelu n=2^24", chip="h100", factor=0.25)["vector"] < 0.5
    assert next(iter(speedups("all_reduce bytes=1GiB gpus=8", chip="h100"))) == "link"
    assert "none of these" in perfcalc.what_if("add n=4", chip="h100").verdict


def test_a_row_is_what_predict_gives_with_that_setting():
    for row in perfcalc.what_if(ops=LLAMA, chip=NPU).rows:
        changed = perfcalc.predict(ops=LLAMA, chip=NPU, set={row["resource"]: "2x"})
        assert row["estimate_s"] == approx(changed.summary["total_estimate_s"]), row


def test_by_phase_ranks_within_each_phase():
    report = perfcalc.what_if(ops=LLAMA, chip="h100", by="phase")
    firsts = {row["phase"]: row["resource"] for row in reversed(report.rows)}
    assert firsts["decode"] == "bandwidth" and firsts["prefill"] in ("clock", "cores")


def test_a_resource_that_no_model_sees_is_left_out_and_not_called_useless():
    report = perfcalc.what_if(GEMV, chip="mtia2")
    assert "buffer" not in {row["resource"] for row in report.rows}
    assert any("buffer is left out" in text for text in report.warnings)


def test_the_tpu_v1_agrees_with_its_paper():
    rows = perfcalc.what_if(
        ops=EXAMPLES / "tpu-apps.csv", chip="tpuv1", by="phase", factor="2,4"
    ).rows
    gain = {(row["phase"], row["resource"], row["factor"]): row["speedup"] for row in rows}
    for name in ("MLP0", "MLP1", "LSTM0", "LSTM1"):
        assert gain[name, "bandwidth", 4] > 3 and gain[name, "clock", 4] < 1.05
    for name in ("CNN0", "CNN1"):
        assert 1.5 < gain[name, "clock", 4] < 2.5 and gain[name, "bandwidth", 4] < 1.4
    assert max(x for (_, resource, _), x in gain.items() if resource == "array") < 1


sizes = st.builds(lambda power: int(2**power), st.floats(0, 14))
ops = st.one_of(
    st.builds("matmul m={} n={} k={} backward={}".format, sizes, sizes, sizes, st.integers(0, 1)),
    st.builds("bmm batch=12 m={} n={} k=64".format, sizes, sizes),
    st.builds(
        "conv2d batch=8 c={} h=28 k={} r=3 backward={}".format, sizes, sizes, st.integers(0, 1)
    ),
    st.builds("attention heads=8 kv_heads=2 q_len={} kv_len=16384 head_dim=64".format, sizes),
    st.builds("moe tokens={} width=512 expert_width=256 experts=16 chosen=2".format, sizes),
    st.builds("softmax m={} n={}".format, sizes, sizes),
)
factors = st.sampled_from([0.25, 0.7, 1.5, 2, 8])


def check_limits(resource, factor, speedup):
    low, high = sorted((1, factor))
    if resource == "buffer":
        low, high = (1, float("inf")) if factor > 1 else (0, 1)
    assert resource == "array" or low - 1e-9 <= speedup <= high + 1e-9, (resource, speedup)


@settings(max_examples=25)
@given(ops, factors, st.sampled_from(["tpuv1", "tpuv4", "trainium2", NPU]), st.booleans())
def test_on_arrays_the_model_itself_keeps_the_limits_of_a_factor(op, factor, name, in_step):
    def time_s(chip):
        call = OpCall(parse_ops(op)[0], chip.dtype(), in_step=in_step)
        return Pricer(calibration_of(chip)).costs([call])[0].estimate_s

    chip = load_chip(name)
    for resource in (each for each in changes.RESOURCES if changes.keys_of(chip, each)):
        check_limits(
            resource, factor, time_s(chip) / time_s(changes.scaled(chip, resource, factor))
        )


@settings(max_examples=15)
@given(ops, factors, st.sampled_from(["h100", "rtx4090", "mtia2"]))
def test_more_is_never_slower_and_no_gain_exceeds_its_factor(op, factor, chip):
    for resource, speedup in speedups(op, chip=chip, factor=factor).items():
        check_limits(resource, factor, speedup)


def test_faster_memory_never_slows_a_kernel_inside_a_step():
    before, after = (
        perfcalc.predict(ops=LLAMA, chip="h100", set=f"bandwidth={x}").rows for x in ("1x", "2x")
    )
    assert all(
        new["estimate_s"] <= old["estimate_s"] for old, new in zip(before, after, strict=True)
    )


def test_variants_are_compared_directly_and_strangers_by_their_ranges(write):
    slower = write("slower.yaml", f"extends: {NPU}\nmemory: {{bandwidth: 80 GB/s}}\n")
    assert perfcalc.predict(GEMV, chip=[NPU, slower]).verdict.startswith("my-npu is fastest")
    variant = load_chip("h100", set="bandwidth=1.1x")
    assert " is fastest" in perfcalc.predict(GEMV, chip=["h100", variant]).verdict
    assert "ranges overlap" in perfcalc.predict(GEMV, chip="tpuv4,tpuv3").verdict


def test_two_splits_of_one_chip_differ_by_the_error_of_their_ratio():
    def split(name, time_s, family="h100"):
        return Ranked(name, time_s, 0.73 * time_s, 1.32 * time_s, family, setting=name)

    best = split("tp=2", 71)  # a range of 1.81, so ratios are good to 1.81^0.4 = 1.27
    assert too_close(best, [split("tp=4", 114), split("tp=8", 91)]) == ""
    assert "tp=4, as the gap is within" in too_close(best, [split("tp=4", 89)])
    assert "ranges overlap" in too_close(best, [split("tp=4", 114, "a100")])


def test_bad_factors_and_groups_are_refused(refused):
    refused("what-if --chip h100 --factor 1", "--factor", "other than 1")
    refused("what-if --chip h100 --factor twice", "--factor", "not a number")
    refused("what-if --chip h100 --by phase", "--by", "phase")
    refused("what-if --chip h100,a100", "one chip")
