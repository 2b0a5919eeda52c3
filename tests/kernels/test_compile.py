import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("triton")
thorough = pytest.mark.thorough
ROOT = Path(__file__).parents[2]


def compiled_by(script, argument):
    # Fusing is off unless it is asked for, as it will be from Triton 3.10.
    environment = os.environ | {"TRITON_INTERPRET": "0", "TRITON_DEFAULT_FP_FUSION": "0"}
    environment["PYTHONPATH"] = os.pathsep.join([str(ROOT), *sys.path])
    command = [sys.executable, Path(__file__).with_name(script), json.dumps(argument)]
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


OF_ROWS = ["fp16 softmax m=9999 n=16384", "fp16 layernorm m=9999 n=16384 backward=1"]
INT4 = "bf16 quantized_linear m=16 n=512 k=512 weight_dtype=int4"
ON_HOPPER = [
    "bf16 matmul m=1363 n=8192 k=8192",  # this one has helpers in its last wave
    "bf16 attention heads=2 q_len=1024 head_dim=128 causal=1 ragged=1",
    *(*OF_MATRICES[1:], INT4, "bf16 softmax m=4 n=131072", "bf16 gelu n=4097"),
]
ELSEWHERE = {
    75: [*OF_ROWS, *OF_MATRICES, "fp32 matmul m=4096 n=4096 k=4096"],
    80: [OF_MATRICES[0], OF_MATRICES[4], "bf16 rmsnorm m=4 n=32768"],
    **dict.fromkeys((89, 100, 120), OF_MATRICES[1:2]),
    942: [OF_ROWS[0], OF_MATRICES[2]],
}


@pytest.mark.parametrize(
    ("cases", "counts"),
    [
        pytest.param({90: ON_HOPPER}, [10], id="hopper"),
        pytest.param(ELSEWHERE, [3, 3, 1, 1, 1, 2], id="elsewhere"),  # a T4 skips 16-bit products
        pytest.param({80: []}, [39], marks=thorough, id="ampere"),  # it has no fp8
        *(pytest.param({target: []}, [41], marks=thorough, id=str(target)) for target in (89, 90)),
        pytest.param(
            dict.fromkeys((100, 120), OF_MATRICES), [6, 6], marks=thorough, id="blackwell"
        ),
        pytest.param({942: [*OF_ROWS, *OF_MATRICES[1:4], INT4]}, [6], marks=thorough, id="amd"),
    ],
)
def test_every_kernel_compiles_within_the_gpus_limits_or_is_skipped(cases, counts):
    found = compiled_by("compile_for.py", cases)
    assert list(map(len, found.values())) == counts
    for target, kernels in found.items():
        for name, kernel in kernels.items():
            assert kernel["smem_bytes"] <= kernel["limit_bytes"] and kernel["threads"] <= 1024, name
            assert kernel["fuses"], name
            if target == "942":
                assert name in OF_ROWS or "v_mfma" in " ".join(kernel["instructions"]), name
            elif target != "75":
                check_machine_code(name, kernel)


def check_machine_code(name, kernel):
    instructions = " ".join(kernel["instructions"])
    assert kernel["spilled_bytes"] <= 256, name
    assert not any(kernel["local_loads_by_loop"]), name
    assert bool(kernel["local_loads_by_loop"]) == ("wgmma" in instructions), name
    assert not kernel["serialized"] or "fp8 matmul" in name, name  # it waits, to add up in fp32
    if not any(op in name for op in ("matmul", "attention", "conv2d", "linear")):
        # A norm's backward pass keeps to its columns, and so cannot align rows of an odd width.
        assert "v4.b32" in instructions or "n=1027 backward" in name, name
    elif "fp32" not in name:
        assert "mma" in instructions, name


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
