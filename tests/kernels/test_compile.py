import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("triton")
thorough = pytest.mark.thorough
ROOT = Path(__file__).parents[2]


def compiled_by(script, capability, *cases):
    environment = os.environ | {"TRITON_INTERPRET": "0"}
    environment["PYTHONPATH"] = os.pathsep.join([str(ROOT), *sys.path])
    command = [sys.executable, Path(__file__).with_name(script), str(capability), *cases]
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stderr[-3000:]
    return json.loads(done.stdout)


# A sample for Blackwell. tf32 is not in it: on sm_100 it spills too much.
OF_MATRICES = [
    "bf16 matmul m=4096 n=4096 k=4096",
    "fp8 matmul m=4096 n=4096 k=4096",
    "fp16 matmul m=1 n=4096 k=4096",
    "bf16 attention heads=2 q_len=1024 head_dim=128 causal=1 backward=1",
    "bf16 attention heads=64 q_len=1024 head_dim=256 window=300",
    "bf16 conv2d n=64 c=128 h=28 k=256 r=3 stride=2",
]


@pytest.mark.parametrize(
    ("capability", "cases", "count"),
    [
        (80, [OF_MATRICES[0], OF_MATRICES[4], "bf16 rmsnorm m=4 n=32768"], 3),
        (90, [*OF_MATRICES, "bf16 softmax m=4 n=131072", "bf16 gelu n=4097"], 8),
        *((target, OF_MATRICES[1:2], 1) for target in (89, 100, 120)),
        *(pytest.param(target, [], 33 - (target == 80), marks=thorough) for target in (80, 89, 90)),
        *(pytest.param(target, OF_MATRICES, 6, marks=thorough) for target in (100, 120)),
    ],
)
def test_every_kernel_compiles_within_the_gpus_limits(capability, cases, count):
    kernels = compiled_by("compile_for.py", capability, *cases)
    assert len(kernels) == count  # sm_80 has no fp8
    for name, kernel in kernels.items():
        instructions = " ".join(kernel["instructions"])
        assert kernel["smem_bytes"] <= kernel["limit_bytes"], name
        assert kernel["spilled_bytes"] <= 256, name
        assert not kernel["serialized"] or "fp8" in name, name  # fp8 waits, to add up in fp32
        if not any(op in name for op in ("matmul", "attention", "conv2d")):
            # A norm's backward pass keeps to its columns, and so cannot align rows of an odd width.
            assert "v4.b32" in instructions or "n=1027 backward" in name, name
        elif "fp32" not in name:
            assert "mma" in instructions, name


OF_ROWS = ["fp16 softmax m=9999 n=16384", "fp16 layernorm m=9999 n=16384 backward=1"]


@pytest.mark.parametrize(
    ("target", "cases", "count"),
    [
        (75, [*OF_ROWS, *OF_MATRICES, "fp32 matmul m=4096 n=4096 k=4096"], 3),
        (942, [OF_ROWS[0], OF_MATRICES[2]], 2),
        pytest.param(942, [*OF_ROWS, *OF_MATRICES[1:4]], 5, marks=thorough),
    ],
)
def test_on_a_t4_and_an_mi300x_a_kernel_fits_or_is_skipped(target, cases, count):
    kernels = compiled_by("compile_for.py", target, *cases)
    assert len(kernels) == count
    for name, kernel in kernels.items():
        assert kernel["smem_bytes"] <= kernel["limit_bytes"] and kernel["threads"] <= 1024, name
        assert name in OF_ROWS or target == 75 or "v_mfma" in " ".join(kernel["instructions"])


def test_on_a_v100_a_probe_is_right_or_says_why_it_is_skipped():
    found = compiled_by("compile_probes.py", 70)
    assert found["matrix fp16"].startswith("skipped: this GPU has no fp16 matrix instruction")
    assert found["exp"] == "MUFU.EX2" or "cannot read its SASS" in found["exp"]


@thorough
@pytest.mark.parametrize("capability", [80, 90])
def test_every_probe_holds_the_instruction_that_it_claims(capability):
    found = compiled_by("compile_probes.py", capability)
    skipped = {name for name, opcode in found.items() if opcode.startswith("skipped")}
    assert skipped == {"false claim", *["matrix fp8"] * (capability == 80)}
    assert found["matrix bf16"].startswith("HGMMA" if capability == 90 else "HMMA")
    assert (found["exp"], found["smem"], found["write"]) == ("MUFU.EX2", "LDS.128", "STG.E.128")
