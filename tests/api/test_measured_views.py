"""What `--measure` makes of its measurements, with a stand-in for the GPU."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from perfcalc.api.little import command as little_api
from perfcalc.api.llm import measured as llm_measured
from perfcalc.api.peak import measured as peak_measured
from perfcalc.api.tile import measured as tile_measured
from perfcalc.api.warp import measured as warp_measured
from perfcalc.kernels import decoder
from perfcalc.measure import driver, tiles
from perfcalc.measure.probes import compute, memory, simt
from perfcalc.measure.probes.runner import Reading
from perfcalc.measure.tiles import TileRun
from perfcalc.measure.timing import decoder as decoder_timing

EXAMPLE = Path(__file__).parents[2] / "examples/llama-8b.json"


@pytest.fixture(autouse=True)
def runner(monkeypatch):
    environment = {"perfcalc": "0"}.copy
    device = SimpleNamespace(name="Some GPU", environment=environment, make_room=lambda _: None)
    fake = SimpleNamespace(device=device, stopwatch=None, target=str, gpu=SimpleNamespace(sms=132))
    for module in (little_api, llm_measured, peak_measured, tile_measured, warp_measured):
        monkeypatch.setattr(module, "nvidia_runner", lambda: fake)
    reported = {"cores": 132, "compute_capability": "9.0"}
    monkeypatch.setattr(driver, "reported_figures", lambda _: reported)
    return fake


@pytest.fixture
def tile_times(monkeypatch):
    """Every kernel takes 1 ms, but for those entered here by tile and stages."""
    runs = {}
    timer = SimpleNamespace(
        compile=list, run=lambda c: runs.get((*c.tile[:2], c.stages), TileRun(1e-3))
    )
    monkeypatch.setattr(tiles, "TileTimer", lambda *_: timer)
    return runs


def drawn(cli, line):
    result = cli(f"{line} --measure --plot chart.svg --output report.json")
    assert "measured" in Path("chart.svg").read_text()
    assert max(map(len, result.out.splitlines())) <= 80
    return result._replace(out=Path("report.json").read_text())


def test_the_tile_to_paste_is_the_one_that_ran_fastest(cli, tile_times):
    tile_times[64, 64, 3] = TileRun(8e-4)
    summary = drawn(cli, "tile --chip h100 --stages 3 matmul m=4096 n=4096 k=4096").report[
        "summary"
    ]
    assert '"BLOCK_M": 64, "BLOCK_N": 64' in summary["triton_config"]
    assert summary["fraction_of_best"] == pytest.approx(0.8)


def test_one_tiles_verdict_gives_the_measured_share_of_peak(cli, tile_times):
    line = "tile --chip h100 --block 128x128x64 --measure --json matmul m=4096 n=4096 k=4096"
    assert cli(line).report["summary"]["verdict"].startswith("It ran at 13.9% of peak")


def test_a_wrong_kernel_fails_and_one_that_cannot_run_loses_nothing(cli, tile_times):
    tile_times[128, 128, 2] = TileRun(None, "out of shared memory")
    tile_times[128, 128, 4] = TileRun(5e-4)
    result = drawn(cli, "pipeline --chip h100 --stages 2-4,8")
    assert [row["time_s"] for row in result.report["rows"]] == [None, 1e-3, 5e-4, None]
    assert (result.status, result.report["summary"]["best_stages"]) == (0, 4)
    tile_times[128, 128, 3] = TileRun(None, "wrong: element 0", is_wrong=True)
    assert drawn(cli, "pipeline --chip h100 --stages 2-4").status == 1


def test_little_is_given_the_cards_own_figures_and_notices_another_chip(cli, runner, monkeypatch):
    monkeypatch.setattr(memory, "read_ceiling", lambda _: Reading(2e12))
    monkeypatch.setattr(memory, "dram_latency", lambda _: Reading(500e-9))
    monkeypatch.setattr(memory, "streaming", lambda *_: None)
    runner.burst = lambda *_, **__: Reading(1e12)
    report = drawn(cli, "little --chip a100 --access 16 --warps 64").report
    assert report["summary"]["idle_latency_s"] == 500e-9
    assert 0.8 < report["rows"][0]["error"] < 1
    assert "measurements are of Some GPU" in report["warnings"][0]


def test_peak_sets_the_rate_reached_beside_the_derived_one(cli, monkeypatch):
    monkeypatch.setattr(compute, "burst_rate", lambda *_: Reading(900e12, "HGMMA", 1.7e9))
    (row,) = drawn(cli, "peak h100 --dtype bf16").report["rows"]
    assert row["error"] == pytest.approx(989.4 / 900 - 1, abs=1e-4)


def test_llm_runs_the_batches_that_fit(cli, monkeypatch):
    monkeypatch.setattr(decoder, "RandomDecoder", lambda *_: None)
    taken = {"prefill": [0.02, 0.03], "decode": [0.005]}
    monkeypatch.setattr(decoder_timing, "time_passes", lambda *_: taken)
    small, large = drawn(cli, f"llm {EXAMPLE} --chip h100 --batch 1,4096").report["rows"]
    assert small["ttft_error"] == pytest.approx(small["ttft_s"] / 0.025 - 1)
    assert (small["measured_tpot_s"], large["measured_tpot_s"]) == (0.005, None)


@pytest.mark.parametrize(
    "line",
    [
        "tile --chip h100 matmul m=512 n=512 k=512",
        "tile --chip h100 --block 64x64x64 matmul m=512 n=512 k=512",
        "pipeline --chip h100",
        "little --chip h100 --access 16",
        "peak h100 --dtype bf16",
        "llm {example} --chip h100",
    ],
)
def test_measured_keys_are_pinned(cli, pinned, runner, tile_times, monkeypatch, line):
    monkeypatch.setattr(memory, "read_ceiling", lambda _: Reading(2e12))
    monkeypatch.setattr(memory, "dram_latency", lambda _: Reading(500e-9))
    monkeypatch.setattr(memory, "streaming", lambda *_: None)
    monkeypatch.setattr(compute, "burst_rate", lambda *_: Reading(900e12, "HGMMA", 1.7e9))
    monkeypatch.setattr(decoder, "RandomDecoder", lambda *_: None)
    monkeypatch.setattr(decoder_timing, "time_passes", lambda *_: {"prefill": [1], "decode": [1]})
    runner.burst = lambda *_, **__: Reading(1e12)
    pinned(f"{line} --measure", cli(f"{line.format(example=EXAMPLE)} --measure --json").report)


def test_warp_puts_the_probes_beside_its_formulas(cli, monkeypatch):
    monkeypatch.setattr(simt, "_slowdown", lambda runner, rate, size: Reading(1.25 * size))
    report = drawn(cli, "warp --chip h100 --stride 3,4 --paths 8").report
    odd, even, branch = report["rows"]
    assert (even["measured_dram_slowdown"], even["measured_bank_ways"]) == (5, 5)
    assert (odd["measured_bank_ways"], branch["measured_slowdown"]) == (None, 10)
    assert report["summary"]["mean_error"] == pytest.approx(0.2)
