"""Hardware counters from Nsight Compute, for a program that marks off its calls."""

import csv
import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from perfcalc.errors import UnavailableError
from perfcalc.measure.timings import MARKER

METRICS = {
    "achieved_occupancy": "sm__warps_active.avg.pct_of_peak_sustained_active",
    "l1_throughput": "l1tex__throughput.avg.pct_of_peak_sustained_elapsed",
    "dram_throughput": "gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed",
    "l2_hit_rate": "lts__t_sector_hit_rate.pct",
}
_DURATION = "gpu__time_duration.sum"
_TIMEOUT_S = 900


def find_ncu() -> str:
    folders = [os.environ.get("PATH", ""), f"{os.environ.get('CUDA_HOME', '/usr/local/cuda')}/bin"]
    if not (path := shutil.which("ncu", path=os.pathsep.join(folders))):
        raise UnavailableError(
            "--profile needs Nsight Compute; install it from the CUDA toolkit and put ncu on PATH"
        )
    return path


def profile(program: Sequence[str]) -> list[dict[str, float]]:
    """Returns each marked call's counters as shares, averaged over its kernels by their time."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "ncu.csv")
        command = [
            *(find_ncu(), "--clock-control", "none", "--profile-from-start", "off", "--csv"),
            *("--print-units", "base", "--log-file", str(log)),
            *("--metrics", ",".join([_DURATION, *METRICS.values()]), *program),
        ]
        try:
            done = subprocess.run(command, capture_output=True, text=True, timeout=_TIMEOUT_S)
        except subprocess.TimeoutExpired:
            raise UnavailableError(f"Nsight Compute gave no answer in {_TIMEOUT_S} s") from None
        text = log.read_text(errors="replace") if log.exists() else ""
    said = f"{done.stdout}\n{done.stderr}\n{text}"
    if "ERR_NVGPUCTRPERM" in said:
        raise UnavailableError(
            "the driver lets only administrators read counters; run as root (in a container, with "
            "CAP_SYS_ADMIN), or have NVreg_RestrictProfilingToAdminUsers set to 0"
        )
    if done.returncode or not (calls := _calls(text)):
        lines = [line for line in said.splitlines() if "ERROR" in line.upper()] or [
            "no kernels seen"
        ]
        raise UnavailableError(f"Nsight Compute failed: {lines[0][:200]}")
    return calls


def _calls(text: str) -> list[dict[str, float]]:
    calls: list[dict[str, dict[str, float]]] = []
    for row in csv.DictReader(line for line in text.splitlines() if line.startswith('"')):
        if MARKER in row["Kernel Name"]:
            calls += [{}] * (row["Metric Name"] == _DURATION)
        elif calls and (value := row["Metric Value"].replace(",", ""))[:1].isdigit():
            calls[-1].setdefault(row["ID"], {})[row["Metric Name"]] = float(value)
    return [
        {
            key: sum(k[metric] * k[_DURATION] for k in kernels)
            / sum(k[_DURATION] for k in kernels)
            / 100
            for key, metric in METRICS.items()
            if kernels and all(metric in k and k.get(_DURATION) for k in kernels)
        }
        for kernels in (call.values() for call in calls)
    ]
