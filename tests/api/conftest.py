import pytest

from perfcalc.measure.bench import hosts, pools
from perfcalc.measure.timing import ceiling, stopwatch


@pytest.fixture(autouse=True)
def _small_buffers(monkeypatch):
    """The CPU's real sizes would make each run of bench take seconds."""
    monkeypatch.setattr(stopwatch, "_CPU_EVICTION_BYTES", 4096)
    monkeypatch.setattr(ceiling, "_CPU_COPY_BYTES", 2**16)
    monkeypatch.setattr(ceiling, "_LONGEST_MATMUL_S", 0)


@pytest.fixture
def no_workers(monkeypatch):
    """Runs files in this process, since each worker takes seconds to import torch."""
    monkeypatch.setattr(pools, "Worker", hosts.JobHost)
