import re
from pathlib import Path

import pytest
import torch

import perfcalc
from perfcalc.api.common import device_checks as present
from perfcalc.hardware.figures import Figure
from perfcalc.hardware.probed import describe_device
from perfcalc.hardware.spec_text import spec_text
from perfcalc.kernels.common.toolchain import CannotRunError
from perfcalc.measure.probes import catalogue, runner
from perfcalc.measure.probes.runner import Reading, Trial
from perfcalc.measure.probes.sustain import mean_power_w

no_gpu = pytest.mark.skipif(torch.cuda.is_available(), reason="it is about a machine with no GPU")


def raising(error):
    def take():
        raise error

    return take


@pytest.fixture
def probes(monkeypatch):
    """Stands in for the device: `probes[name]` is a list of trials."""
    trials = {
        "dram": [
            Trial("read", "bytes_per_s", lambda: Reading(3.1e12)),
            Trial("write", "bytes_per_s", raising(RuntimeError("the driver fell over"))),
            Trial("copy", "bytes_per_s", lambda: Reading(2.9e12)),
            Trial("latency", "latency_s", lambda: Reading(400e-9)),
        ],
        "matmul": [Trial("bf16", "flops_per_s", lambda: Reading(700e12), "bf16")],
        "banks": [Trial("stride 12", "slowdown", lambda: Reading(3.9), size=12)],
        "energy": [Trial("idle", "power_w", raising(CannotRunError("it has no counter")))] * 2,
    }
    monkeypatch.setattr(catalogue, "PROBES", {n: lambda _, n=n: trials[n] for n in trials})
    monkeypatch.setattr(runner, "ProbeRunner", lambda device: None)
    return trials


PROBE = "probe --device cpu --quiet"


def test_one_that_cannot_run_says_why_and_loses_nothing(cli, probes):
    result = cli(f"{PROBE} --chip h100 --json")
    rows = {f"{row['probe']} {row['name']}": row for row in result.report["rows"]}
    assert result.status == 0
    assert "the driver fell over" in rows["dram write"]["reason"]
    assert rows["energy all"]["reason"] == "it has no counter"
    assert rows["dram copy"]["fraction_of_peak"] == pytest.approx(2.9 / 3.35)
    assert rows["banks stride 12"]["expected"] == 4
    assert max(map(len, cli(f"{PROBE} --chip h100").out.splitlines())) <= 80


def test_a_named_one_that_cannot_run_is_no_pass(cli, probes, refused):
    assert cli(f"{PROBE} energy").status == 3
    refused(f"{PROBE} drams", "did you mean dram")


def test_a_saved_spec_extends_the_chip_and_keeps_its_peaks(cli, probes):
    assert cli(f"{PROBE} --chip h100 --save mine.yaml").status == 0
    summary = cli("roofline --chip mine.yaml --json").report["summary"]
    assert (summary["peak_bytes_per_s"], summary["ceiling_bytes_per_s"]) == (3.35e12, 2.9e12)
    assert summary["ceiling_flops_per_s"] == 700e12
    assert cli("little --chip mine.yaml --json").report["summary"]["idle_latency_s"] == 400e-9


def test_a_saved_spec_finds_its_parent_from_its_own_folder(cli, probes, write, refused):
    write("specs/base.yaml", "extends: a100")
    write("out/keep", "")
    assert cli(f"{PROBE} --chip specs/base.yaml --save out/mine.yaml").status == 0
    assert perfcalc.load_chip("out/mine.yaml").get("cores") == 108
    refused(f"{PROBE} --chip specs/base.yaml --save specs/base.yaml --force", "extend itself")


def test_saving_overwrites_only_when_forced(cli, probes, write, refused):
    path = write("mine.yaml", "precious")
    refused(f"{PROBE} --save mine.yaml", "--force")
    assert path.read_text() == "precious"
    assert cli(f"{PROBE} --save mine.yaml --force").status == 0
    assert cli("roofline --chip mine.yaml --json").report["summary"]["peak_bytes_per_s"] == 3.1e12


def test_a_file_that_appears_meanwhile_stays_and_so_do_the_results(cli, probes, write, tmp_path):
    probes["banks"] = [Trial("x", "slowdown", lambda: write("mine.yaml", "theirs") and Reading(1))]
    result = cli(f"{PROBE} --save mine.yaml")
    assert result.status == 2 and "2.9 TB/s" in result.out
    assert [path.read_text() for path in tmp_path.iterdir()] == ["theirs"]


def test_an_interrupt_keeps_the_rows_and_saves_no_partial_spec(cli, probes, tmp_path):
    probes["banks"] = [Trial("x", "slowdown", raising(KeyboardInterrupt()))]
    result = cli(f"{PROBE} --save mine.yaml")
    assert result.status == 130 and "2.9 TB/s" in result.out
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("capability", ["9.0", "13.1"])
def test_an_unknown_gpu_gets_a_spec_that_every_command_takes(cli, write, capability):
    reported = {"compute_capability": capability, "cores": 132, "clock": 1.98e9}
    reported |= {"memory.size": 85_017_493_504, "memory.bandwidth": 3.352e12, "l2.size": 50 * 2**20}
    h100 = perfcalc.load_chip("h100").figures
    measured = {key: figure for key, figure in h100.items() if key.startswith("measured.")}
    write("new.yaml", spec_text({"title": "no: 1, [x]"}, describe_device(reported, measured)))
    assert re.search(r"int8: [\d.]+ TOP/s", Path("new.yaml").read_text())
    chip = perfcalc.load_chip("new.yaml")
    assert (chip.title, chip.get("memory.size")) == ("no: 1, [x]", 85_017_493_504)
    lanes = [chip.get(f"matrix.fma_per_clock.{name}") for name in ("fp64", "bf16", "fp8")]
    assert lanes == [4 * 32, 4 * 512, 4 * 1024]  # as NVIDIA gives them
    assert chip.get("vector.fma_per_clock.fp32") == 128
    for line in ("chips", "peak", "roofline", "occupancy", "little", "pipeline", "overlap"):
        assert cli(f"{line} --chip new.yaml").status == 0, line
    assert cli("tile --chip new.yaml matmul m=512 n=512 k=512").status == 0


def test_every_shipped_figure_survives_being_written(write):
    for name in ("h100", "b200", "tpuv4"):
        chip = perfcalc.load_chip(name)
        numbers = {
            k: Figure(f.value) for k, f in chip.figures.items() if type(f.value) in (int, float)
        }
        again = perfcalc.load_chip(write("again.yaml", spec_text({}, numbers)))
        for key, figure in numbers.items():
            assert again.get(key) == pytest.approx(figure.value, rel=1e-3), key


@pytest.mark.parametrize(
    ("change", "kept"),
    [
        ("memory: {size: 40 GiB}", (True, True)),
        ("memory: {bandwidth: 6 TB/s}", (False, True)),
        ("cores: 66", (True, False)),
        ("cores: 132", (True, True)),
    ],
)
def test_a_what_if_drops_the_measurements_of_what_it_changes(write, change, kept):
    chip = perfcalc.load_chip(write("variant.yaml", f"extends: h100\n{change}"))
    assert (bool(chip.get("measured.dram.read")), bool(chip.get("measured.matmul.bf16"))) == kept


def test_power_comes_from_whole_steps_of_the_counter():
    ticks = [(ms / 1e3, 5000 + 0.1 * (ms // 100) * 650) for ms in range(37, 1500, 7)]
    assert mean_power_w(ticks) == pytest.approx(650, rel=0.005)
    assert mean_power_w([(second, None) for second in range(9)]) is None


def test_the_cpu_is_really_probed(cli):
    summary = cli(f"{PROBE} dram --json").report["summary"]
    assert all(1e8 < summary[f"{key}_bytes_per_s"] < 1e13 for key in ("read", "write", "ceiling"))


@no_gpu
@pytest.mark.parametrize(
    "line",
    [
        "peak --chip auto",
        "peak --measure",
        "little --measure --chip h100",
        "pipeline --measure --chip h100",
        "tile --measure --chip h100 matmul m=64 n=64 k=64",
    ],
)
def test_measuring_with_no_gpu_says_so(refused, line):
    refused(line, "no GPU", status=3)


def test_auto_is_the_device_that_is_present(monkeypatch):
    class Found:
        name, nvidia_sms = "NVIDIA H200", 132

    monkeypatch.setattr(present, "present_gpu", lambda *_: Found)
    assert perfcalc.peak("auto").summary["chip"] == "h200"


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("peak h100 a100 --measure", "one chip"),
        ("peak h100 --measure --sparse", "--sparse"),
        ("little --chip h100 --measure --access tma", "--access"),
        ("little --chip h100 --measure --latency 1us", "--latency"),
        ("little --chip h100 --warps 65", "--warps"),
        ("pipeline --chip h100 --measure --block 96x128x64", "powers of two"),
        ("pipeline --chip h100 matmul m=8 n=8 k=8 --compute 1us", "--compute"),
        ("tile --chip h100 --measure", "matmul"),
        ("probe --save mine.json", ".yaml"),
        ("probe --force", "--save"),
    ],
)
def test_what_cannot_be_measured_is_refused_first(refused, line, word):
    refused(line, word)


@pytest.mark.gpu
def test_the_models_are_run_beside_their_estimates():
    small = "matmul m=300 n=512 k=512"
    for report in (
        perfcalc.little(measure=True, warps="2,16", access=16),
        perfcalc.pipeline(small, measure=True, stages="2,3"),
        perfcalc.peak(measure=True, dtype="fp16"),
    ):
        assert report.exit_status == 0 and all(row["error"] is not None for row in report.rows)
    assert perfcalc.tile(small, block="64x64x64", measure=True).summary["time_s"] > 0
