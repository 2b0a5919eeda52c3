import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_an_installed_wheel_finds_its_specs(tmp_path):
    install = ["pip", "install", "--no-deps", "--no-build-isolation", "--target", tmp_path, ROOT]
    subprocess.run([sys.executable, "-m", *install], check=True, capture_output=True)
    program = "import perfcalc; print(perfcalc.__file__, perfcalc.roofline(chip='tpuv1'))"
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout.startswith(str(tmp_path)) and "MLP0" in done.stdout
