"""The burst timer, on a simulated GPU whose host takes its time to queue the work."""

import pytest
import torch

from perfcalc.measure.timing.stopwatch import Stopwatch

KERNEL_S, CLOCK_HZ = 1e-3, 2e9


class Stream:
    """Work starts when it has been queued and the work before it is done."""

    def __init__(self):
        self.host_s = self.gpu_s = 0

    def queue(self, gpu_s, host_s=0):
        self.host_s += host_s
        self.gpu_s = max(self.gpu_s, self.host_s) + gpu_s
        return self.gpu_s

    def synchronize(self):
        self.host_s = self.queue(0)


@pytest.fixture
def stream(monkeypatch):
    stream = Stream()

    class Event:
        def __init__(self, enable_timing):
            pass

        def record(self):
            self.at_s = stream.queue(0)

        def query(self):
            return self.at_s <= stream.host_s

        def elapsed_time(self, end):
            return (end.at_s - self.at_s) * 1e3

    monkeypatch.setattr(torch.cuda, "Event", Event)
    monkeypatch.setattr(torch.cuda, "_sleep", lambda clocks: stream.queue(clocks / CLOCK_HZ))
    monkeypatch.setattr(torch.cuda, "synchronize", stream.synchronize)
    return stream


def burst(stream, launch_s):
    """The time, and how often the burst was prepared."""
    prepared = []
    time_s = Stopwatch.__new__(Stopwatch).burst_time_s(
        lambda: prepared.append(True), lambda: stream.queue(KERNEL_S, launch_s)
    )
    return time_s, len(prepared)


@pytest.mark.parametrize(("launch_s", "attempts"), [(2e-5, 1), (8e-4, 2), (5e-3, 3)])
def test_a_late_host_is_not_timed(stream, launch_s, attempts):
    assert burst(stream, launch_s) == (pytest.approx(KERNEL_S), attempts)


def test_a_host_that_is_never_in_time_still_gets_an_answer(stream):
    time_s, attempts = burst(stream, 0.1)
    assert KERNEL_S < time_s < 0.1 and attempts == 3
