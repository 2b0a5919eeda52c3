import pytest

from perfcalc.models.diagnosis import Diagnosis


@pytest.mark.parametrize(
    ("time_us", "memory_us", "compute_us", "known", "limit", "words"),
    [
        (100, 97, 5, {}, "memory", "fewer bytes"),
        (100, 5, 97, {}, "compute", "fewer FLOPs"),
        (1.8, 0.01, 0, {}, "launch", "more work"),
        (1.8, 0.01, 0, {"host_s": 20e-6}, "launch", "CUDA graph"),
        (12, 3, 0, {"kernels": 8}, "launch", "8 kernels"),
        (300, 100, 0, {"spilled_bytes": 512}, "memory", "spills 512"),
        (300, 100, 0, {"waves": 0.1, "blocks_per_sm": 2}, "memory", "20.0% of the SMs"),
        (300, 100, 0, {"occupancy": 0.06}, "memory", "6.0% occupancy"),
        (115, 10, 100, {}, "compute", "perfcalc tile"),
        (4, 6, 0, {"host_s": 20e-6}, "memory", "cache"),
        (300, 10, 100, {}, "compute", "perfcalc tile"),
    ],
)
def test_the_limit_and_the_advice(time_us, memory_us, compute_us, known, limit, words):
    diagnosis = Diagnosis(time_us * 1e-6, memory_us * 1e-6, compute_us * 1e-6, 1.3e-6, **known)
    assert diagnosis.limit == limit
    assert words in diagnosis.advice
