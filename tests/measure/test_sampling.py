import itertools
import random

import pytest

from perfcalc.measure.timing.sampling import StopRule, interleave
from perfcalc.models.change import noise


def test_noise_is_the_standard_deviation_and_ignores_an_outlier():
    generator = random.Random(0)
    samples = [generator.gauss(100, 2) for _ in range(4000)]
    assert noise([*samples, 1e9]) == pytest.approx(0.02, rel=0.05)


def test_contenders_take_turns_and_steady_ones_stop_early():
    order = []
    samplers = {name: lambda name=name: order.append(name) or 1.0 for name in "abc"}
    taken = interleave(samplers, StopRule(min_samples=3), clock=lambda: 0)
    assert "".join(order) == "abc" + "bca" + "cab"
    assert taken == {name: [1.0] * 3 for name in "abc"}


def test_a_noisy_contender_goes_on_until_the_count_or_the_time_runs_out():
    generator = random.Random(0)
    noisy = {"a": lambda: generator.uniform(1, 2)}
    assert len(interleave(noisy, StopRule(max_samples=40), clock=lambda: 0)["a"]) == 40
    ticks = itertools.count()
    assert len(interleave(noisy, StopRule(7, 40, budget_s=2.5), clock=ticks.__next__)["a"]) == 9


def test_a_warm_up_is_dropped_and_a_failed_sampler_leaves_the_rest_going():
    now = itertools.count()
    failing = iter([1.0, 1.0, 1.0, None])
    samplers = {"good": itertools.count(1.0).__next__, "bad": failing.__next__}
    taken = interleave(samplers, StopRule(3, 3, warm_up_s=2.5), clock=now.__next__)
    assert taken == {"good": [3, 4, 5], "bad": [1]}
