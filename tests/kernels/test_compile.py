import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("triton")
ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("capability", [80, 90])
def test_kernels_compile_with_wide_loads_and_no_spills(capability):
    environment = os.environ | {"TRITON_INTERPRET": "0", "PYTHONPATH": str(ROOT)}
    command = [sys.executable, Path(__file__).with_name("compile_for.py"), str(capability)]
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stderr[-3000:]
    kernels = json.loads(done.stdout)
    assert len(kernels) == 9
    for name, kernel in kernels.items():
        assert kernel["spilled_bytes"] == 0, name
        assert "ld.global.v4.b32" in kernel["instructions"], name
