"""Every command, in each of its modes, emits the JSON keys that it was released with."""

import shutil
from pathlib import Path

import pytest

from perfcalc.cli.registry import COMMANDS

ROOT = Path(__file__).parents[2]
MATMUL = "matmul m=300 n=4096 k=4096"
ON_CPU = "--device cpu --quiet"
CASES = [
    *("chips", "chips h100", "chips a100 tpuv4 --explain"),
    *("peak h100", "peak a100 h100 --sparse", "peak h100 --require sparse=1"),
    *("roofline --chip h100", "roofline --chip tpuv1", "roofline --chip h100 --intensity 64"),
    "roofline --chip h100 --flops 1e12 --bytes 1GB",
    f"roofline --chip h100 {MATMUL}",
    "roofline --chip h100 --ops layer-ops.csv",
    "roofline --chip h100,a100 --level dram,l2 --ops layer-ops.csv",
    *("tile --chip h100", "tile --mma m16n8k16", "tile --chip b200 --block 128x128x64"),
    f"tile --chip h100 {MATMUL}",
    f"tile --chip a100 --block 128x128x64 --mma m16n8k16 {MATMUL}",
    *("occupancy --chip a100 --registers 92", "occupancy --cc 9.0 --smem 100KiB"),
    *("little --chip h100", "little --chip h100 --access 16", "little --chip h100 --warps 4,8"),
    "little --chip h100 --latency 700ns",
    *("pipeline --chip h100 --trace", f"pipeline --chip h100 {MATMUL}"),
    *("overlap --chip h100", "overlap --chip h100,b200"),
    *("systolic --array 3x3 --batch 4 --trace", "systolic --chip tpuv1 --ops alexnet.csv"),
    f"systolic --chip tpuv1 --dataflow all {MATMUL}",
    f"systolic --array 32x32 --convention scalesim {MATMUL}",
    *(f"tpu-study {part}" for part in ("dies", "cycles", "latency", "speedups", "design")),
    "energy --batch 1,16",
    *("tpu-study watts", "tpu-study area", "warp --chip h100 --stride 2 --paths 4"),
    *("what-if --chip tpuv4 --ops layer-ops.csv --by op", "peak h100 --set cores=2x"),
    f"predict --chip h100 {MATMUL}",
    *("predict --chip h100 --ops layer-ops.csv", "predict --chip h100,a100 --ops layer-ops.csv"),
    *("predict --chip h100 --ops timed.csv", "predict --chip h100,a100 --ops timed.csv"),
    *("llm llama-8b.json --chip h100", "llm llama-8b.json --chip h100 --tp 2 --by op"),
    "llm llama-8b.json --price h100=2 --gpus 2 --rate 10 --max-tpot 20ms",
    "llm llama-8b.json --price h100=2 --train --gpus 8 --zero 3 --tokens 1B",
    "llm llama-70b.json --chip h100,h200 --tp 2,4 --max-tpot 30ms",
    "probe --calibrate timed.csv --chip h200 --quiet --save fitted.yaml",
    f"probe dram launch --chip h100 {ON_CPU}",
    f"bench gelu n=999 --chip h100 {ON_CPU}",
    f"bench matmul m=8 n=8 k=8 {ON_CPU}",
    f"bench --ops timed.csv --chip h100 {ON_CPU}",
    "compare result.json result.json",
    f"check relu n=9 {ON_CPU}",
    "inspect my_kernels.py:swiglu n=16777217 --chip h100 --quiet",
    *(
        f"{name} --chip tpuv4 --ops layer-ops.csv --by op"
        for name in ("roofline", "predict", "systolic")
    ),
    "roofline --chip h100 --ops timed.csv",
    *("trace step.json.gz", "trace step.json.gz --by kernel", "compare step.json.gz tuned.json.gz"),
    *(f"trace stalled.json.gz --by {by}" for by in ("idle", "source", "step")),
    *("trace job", "trace job --by rank"),
    "model gpt.py:gpt layers=1 --chip h100 --train",
    "model gpt.py:gpt layers=1 batch=1,2 --chip h100,a100",
    *(f"model gpt.py:gpt layers=1 --chip h100 --by {by}" for by in ("shape", "module")),
]


@pytest.mark.parametrize("line", CASES)
def test_keys_are_pinned(cli, pinned, write, tmp_path, line):
    shutil.copytree(ROOT / "examples", tmp_path, dirs_exist_ok=True)
    shutil.copy(ROOT / "tests/samples/result_schema_1.json", tmp_path / "result.json")
    write("timed.csv", "op,n,time_us\n" + "".join(f"add,{n}00,2.{n}\n" for n in range(10, 21)))
    pinned(line, cli(f"{line} --json").report)


def test_no_command_is_left_out():
    assert {line.split()[0] for line in CASES} == set(COMMANDS)


@pytest.mark.parametrize("damage", [lambda s: s.pop("macs"), lambda s: s.update(macs="2048")])
def test_a_key_that_goes_or_changes_its_kind_is_noticed(cli, pinned, damage):
    report = cli("tile --mma m16n8k16 --json").report
    damage(report["summary"])
    with pytest.raises(AssertionError, match="no longer emits"):
        pinned("tile --mma m16n8k16", report)
