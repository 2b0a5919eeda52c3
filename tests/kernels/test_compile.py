import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("triton")
ROOT = Path(__file__).parents[2]


def compiled_by(script, capability):
    environment = os.environ | {"TRITON_INTERPRET": "0"}
    environment["PYTHONPATH"] = os.pathsep.join([str(ROOT), *sys.path])
    command = [sys.executable, Path(__file__).with_name(script), str(capability)]
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stderr[-3000:]
    return json.loads(done.stdout)


@pytest.mark.parametrize("capability", [80, 89, 90])
def test_every_kernel_compiles_within_the_gpus_limits(capability):
    kernels = compiled_by("compile_for.py", capability)
    assert len(kernels) == (28 if capability == 80 else 29)  # it has no fp8
    for name, kernel in kernels.items():
        instructions = " ".join(kernel["instructions"])
        assert kernel["smem_bytes"] <= kernel["limit_bytes"], name
        assert kernel["spilled_bytes"] <= 256, name
        assert not kernel["serialized"] or "fp8" in name, name  # fp8 waits, to add up in fp32
        if not any(op in name for op in ("matmul", "attention", "conv2d")):
            assert "v4.b32" in instructions, name
        elif "fp32" not in name:
            assert "mma" in instructions, name


@pytest.mark.parametrize("capability", [80, 90])
def test_every_probe_holds_the_instruction_that_it_claims(capability):
    found = compiled_by("compile_probes.py", capability)
    skipped = {name for name, opcode in found.items() if opcode.startswith("skipped")}
    assert skipped == {"false claim", *["matrix fp8"] * (capability == 80)}
    assert found["matrix bf16"].startswith("HGMMA" if capability == 90 else "HMMA")
    assert (found["exp"], found["smem"], found["write"]) == ("MUFU.EX2", "LDS.128", "STG.E.128")
