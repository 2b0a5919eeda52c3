import pytest
from hypothesis import given
from hypothesis import strategies as st

import perfcalc
from perfcalc.models.loaded_memory import QUEUE_S, LoadedMemory

# TB/s on an H100, by another kernel than our probe's. The model's constants were set from these.
WARPS = (1, 2, 4, 8, 16, 32, 48, 64)
LATENCIES_NS = {
    4: (381, 381, 380, 378, 383, 402, 427, 470),
    16: (403, 400, 406, 423, 491, 750, 1068, 1402),
}


@pytest.mark.parametrize("width", LATENCIES_NS)
def test_the_estimate_follows_an_h100_through_the_knee(width):
    rows = perfcalc.little(chip="h100", access=width, warps=WARPS).rows
    assert [r["loaded_latency_s"] * 1e9 for r in rows] == pytest.approx(
        LATENCIES_NS[width], rel=0.05
    )
    assert all(row["estimate_bytes_per_s"] < row["bound_bytes_per_s"] for row in rows)


@given(st.floats(1e10, 1e13), st.floats(5e-8, 2e-6), st.floats(1e2, 1e8))
def test_the_answer_obeys_littles_law(ceiling, idle_s, in_flight):
    memory = LoadedMemory(ceiling, idle_s)
    bandwidth = memory.bytes_per_s(in_flight, 128)
    busy = bandwidth / ceiling
    latency_s = memory.unloaded_s(128) + QUEUE_S * busy / (1 - busy)
    assert 0 < busy < 1
    assert bandwidth * latency_s == pytest.approx(in_flight, rel=1e-4)


def test_a_given_latency_is_the_textbook_case():
    (row,) = perfcalc.little(chip="h100", access=4, latency="700ns").rows
    assert row["estimate_bytes_per_s"] is None
    assert row["bound_bytes_per_s"] == pytest.approx(132 * 2048 * 4 / 700e-9)


def test_a_sweep_names_a_knee_only_if_it_reaches_one():
    short = perfcalc.little(chip="h100", access=4, warps="1-4")
    assert [row["warps"] for row in short.rows] == [1, 2, 3, 4]
    assert "With 4 warps" in short.verdict and "would raise" in short.verdict
    full = perfcalc.little(chip="h100", access=16, warps="4,32,64")
    assert "With 32 warps" in full.verdict and "past the knee" in full.verdict
