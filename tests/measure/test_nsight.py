"""Against a stand-in for `ncu` that writes a prepared log."""

import sys

import pytest

from perfcalc import UnavailableError
from perfcalc.measure.bench import nsight


@pytest.fixture
def ncu(write, monkeypatch, tmp_path):
    def install(log, status=0):
        script = f"""#!{sys.executable}
import sys
assert sys.argv[sys.argv.index("--clock-control") + 1] == "none"
open(sys.argv[sys.argv.index("--log-file") + 1], "w").write({log!r})
sys.exit({status})"""
        write("ncu", script).chmod(0o755)

    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("CUDA_HOME", str(tmp_path))
    return install


def kernel(number, name, duration, percent):
    metrics = {"gpu__time_duration.sum": duration} | dict.fromkeys(nsight.METRICS.values(), percent)
    return "".join(f'"{number}","{name}","{key}","{value}"\n' for key, value in metrics.items())


def test_kernels_are_grouped_by_call_and_weighted_by_time(ncu):
    kernels = [
        ("spin_kernel()", 1, 0),
        ("a", "3,000", 80),
        ("b", "1,000", 40),
        ("spin_kernel()", 1, 0),
        ("c", 5, 10),
    ]
    header = '==PROF== Connected\n"ID","Kernel Name","Metric Name","Metric Value"\n'
    ncu(header + "".join(kernel(i, *each) for i, each in enumerate(kernels)))
    assert [call["dram_throughput"] for call in nsight.profile(["program"])] == [0.7, 0.1]


def test_a_refused_permission_is_explained(ncu):
    ncu("==ERROR== ERR_NVGPUCTRPERM - The user does not have permission", status=1)
    with pytest.raises(UnavailableError, match="NVreg_RestrictProfilingToAdminUsers"):
        nsight.profile(["program"])


def test_no_ncu(ncu):
    with pytest.raises(UnavailableError, match="PATH"):
        nsight.find_ncu()
