from dataclasses import replace
from types import SimpleNamespace

import pytest
import torch

import perfcalc
from perfcalc.kernels import gelu
from perfcalc.kernels.catalogue import SUITE
from perfcalc.measure.bench.sizes import Budget
from perfcalc.workloads.ops.base import OPS

CPU = "bench gelu n=1000 --device cpu"


def with_ours(monkeypatch, function):
    contenders = {**gelu.KERNEL.contenders, "triton": lambda *_: function}
    monkeypatch.setattr(gelu, "KERNEL", replace(gelu.KERNEL, contenders=contenders))


def statuses(report):
    return {row["impl"]: row["status"] for row in report["rows"]}


def test_on_a_cpu_torch_runs_and_the_rest_is_skipped_with_a_reason(cli):
    result = cli(f"{CPU} --json --explain")
    report = result.report
    assert result.status == 0 and "timing" in result.err
    assert statuses(report) == {
        "triton": "skipped",
        "torch": "ok",
        "compile": "skipped",
        "unfused": "ok",
    }
    assert all(row["reason"] for row in report["rows"] if row["status"] == "skipped")
    assert "CPU" in report["environment"]["device"] and "CPU" in report["warnings"][0]
    row = report["rows"][1]
    assert row["bytes_per_s"] == pytest.approx(4000 / row["time_s"])
    assert row["fraction_of_peak"] is None and row["fraction_of_ceiling"] > 0
    assert (
        min(report["samples"][0]["times_s"])
        <= row["time_s"]
        <= max(report["samples"][0]["times_s"])
    )
    assert "4.73e-04" in report["explanation"][-1]


def test_a_named_contender_that_cannot_run_is_no_pass(cli):
    assert cli(f"{CPU} --impl triton,torch").status == 3


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine with no GPU")
def test_asking_for_an_absent_gpu_exits_3(refused):
    refused("bench gelu --device cuda", "--device", "cpu", status=3)


def test_a_wrong_kernel_exits_1_and_gets_no_time(cli, monkeypatch):
    with_ours(monkeypatch, torch.relu)
    result = cli(f"{CPU} --json")
    ours = result.report["rows"][0]
    assert (result.status, ours["status"], ours["time_s"]) == (1, "wrong", None)


@pytest.mark.parametrize(("version", "warns"), [("3.6.0", False), ("3.9.0", True)])
def test_a_triton_that_our_kernels_were_not_timed_on_gets_a_warning(
    cli, monkeypatch, version, warns
):
    with_ours(monkeypatch, lambda x: torch.nn.functional.gelu(x, approximate="tanh"))
    monkeypatch.setattr("perfcalc.measure.device.triton", SimpleNamespace(__version__=version))
    warnings = cli(f"{CPU} --impl triton --json").report["warnings"]
    assert any(f"this is {version}" in warning for warning in warnings) == warns


def test_a_kernel_that_raises_loses_no_other_row(cli, monkeypatch):
    with_ours(monkeypatch, lambda _: 1 / 0)
    result = cli(f"{CPU} --json")
    assert result.status == 1 and "ZeroDivisionError" in result.err
    assert statuses(result.report)["torch"] == "ok"


def test_a_bad_requirement_does_not_lose_the_measurement(cli, tmp_path):
    assert cli(f"{CPU} --require 'cycles>1' --output kept.json").status == 2
    assert "times_s" in (tmp_path / "kept.json").read_text()


@pytest.mark.gpu
def test_every_contender_is_right_on_a_gpu():
    report = perfcalc.bench("gelu n=1000003 form=tanh,erf", dtype="bf16,fp32", quiet=True)
    assert [(row["status"], row["timer"]) for row in report.rows] == [("ok", "graph")] * 16


@pytest.mark.gpu
def test_a_gpu_with_no_spec_is_scored_against_its_ceiling(monkeypatch):
    monkeypatch.setattr(torch.cuda, "get_device_name", lambda _: "Unheard-of GPU")
    (row,) = perfcalc.bench("gelu n=2^20", impl="triton", quiet=True).rows
    assert row["fraction_of_peak"] is None and row["fraction_of_ceiling"] > 0


def test_the_whole_suite_runs_on_a_cpu_and_plots(cli, monkeypatch, tmp_path):
    monkeypatch.setattr("perfcalc.measure.bench.plan.ON_A_CPU", Budget(2**16, 2**20))
    result = cli("bench all --device cpu --json --plot suite.svg")
    assert result.status == 0, result.err
    assert {row["op"] for row in result.report["rows"] if row["status"] == "ok"} == {
        word for word in SUITE.split() if word in OPS
    }
    assert "FLOP/B" in (tmp_path / "suite.svg").read_text()
