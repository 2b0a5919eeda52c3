import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("triton")
ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("capability", [80, 89, 90])
def test_every_kernel_compiles_within_the_gpus_limits(capability):
    environment = os.environ | {"TRITON_INTERPRET": "0"}
    environment["PYTHONPATH"] = os.pathsep.join([str(ROOT), *sys.path])
    command = [sys.executable, Path(__file__).with_name("compile_for.py"), str(capability)]
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stderr[-3000:]
    kernels = json.loads(done.stdout)
    assert len(kernels) == (24 if capability == 80 else 25)  # it has no fp8
    for name, kernel in kernels.items():
        instructions = " ".join(kernel["instructions"])
        assert kernel["smem_bytes"] <= kernel["limit_bytes"], name
        assert kernel["spilled_bytes"] <= 256, name
        assert not kernel["serialized"] or "fp8" in name, name  # fp8 waits, to add up in fp32
        if "matmul" not in name and "attention" not in name:
            assert "v4.b32" in instructions, name
        elif "fp32" not in name:
            assert "mma" in instructions, name
