from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perfcalc.models.pipeline import Pipeline

times_s = st.floats(10e-9, 2e-6)
pipelines = st.builds(Pipeline, times_s, times_s, times_s)


@given(pipelines, st.integers(1, 24))
def test_the_simulation_agrees_with_the_closed_form(loop, stages):
    assert loop.simulated_utilization(stages) == pytest.approx(loop.utilization(stages), rel=1e-6)


@given(pipelines)
def test_stages_needed_is_the_first_depth_that_reaches_the_best(loop):
    assert loop.utilization(loop.stages_needed) == pytest.approx(loop.max_utilization)
    assert loop.utilization(loop.stages_needed - 1) < loop.max_utilization


@given(pipelines, st.integers(1, 6), st.floats(0, 1))
def test_no_resource_is_used_twice_at_once(loop, stages, jitter):
    steps = loop.simulate(stages, 40, jitter, seed=1)
    for earlier, later in pairwise(steps):
        assert later.transfer_start_s >= earlier.arrived_s
        assert later.compute_start_s >= earlier.done_s
    for step in steps:
        assert sum(s.requested_s <= step.requested_s < s.done_s for s in steps) <= stages


def test_jitter_is_seeded_keeps_the_mean_latency_and_costs_utilization():
    loop = Pipeline(700e-9, 280e-9, 280e-9)
    first, again, other = (loop.simulated_utilization(5, 0.3, seed) for seed in (1, 1, 2))
    assert first == again != other
    assert first < 0.95 < loop.utilization(5)
    assert loop.simulated_utilization(1, 0.3) == pytest.approx(loop.utilization(1), rel=0.01)
