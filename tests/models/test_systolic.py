import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perfcalc.models import array_simulator
from perfcalc.models.array_mapping import fold_and_run, simulate_gemm
from perfcalc.models.array_simulator import Pass
from perfcalc.models.systolic import Array, Schedule, weight_stationary
from perfcalc.workloads.ops import Gemm

arrays = st.builds(Array, st.integers(1, 7), st.integers(1, 7))
gemms = st.builds(Gemm, st.integers(1, 16), st.integers(1, 16), st.integers(1, 16))


@given(arrays, gemms)
def test_the_simulator_is_exact_and_takes_the_closed_forms_cycles(array, gemm):
    simulation = simulate_gemm(array, gemm, seed=0)
    assert simulation.matches
    assert simulation.run.cycles == Schedule(array, weight_stationary(gemm)).cycles


def test_a_product_worked_by_hand():
    result, run = fold_and_run(
        Array(2, 2), Pass(np.array([[1, 2], [3, 4]]), held=np.array([[[5, 6], [7, 8]]]))
    )
    assert result.tolist() == [[19, 22], [43, 50]]
    assert run.cycles == 5


def test_weights_that_are_never_loaded_give_a_mismatch(monkeypatch):
    monkeypatch.setattr(array_simulator._Machine, "has_bus_work", lambda *_: False)
    assert not simulate_gemm(Array(4, 4), Gemm(2, 8, 8), seed=0).matches


@given(arrays, gemms, st.floats(0.1, 40))
def test_stalls_agree_with_stepping_through_a_double_buffer(array, gemm, fetch_cycles):
    schedule = Schedule(array, weight_stationary(gemm))
    start = fetch_cycles
    for _ in range(schedule.tiles - 1):  # the next fetch begins when a pass frees the spare buffer
        start = max(start + fetch_cycles, start + max(gemm.m, array.rows))
    end = start + gemm.m + array.rows + array.columns - 1
    assert schedule.cycles + schedule.stall_cycles(fetch_cycles) == pytest.approx(end)
