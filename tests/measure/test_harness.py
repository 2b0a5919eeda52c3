"""The steps of a case on a GPU, through a stand-in for its worker."""

from types import SimpleNamespace

from perfcalc.measure.bench.harness import Assignment, run_case
from perfcalc.measure.bench.records import CheckResult, ContenderInfo, Outcome
from perfcalc.measure.timing.sampling import BURST
from perfcalc.measure.timings import Timing
from perfcalc.report.saved import USER


class GpuHost:
    def __init__(self, estimates_launches):
        self.job, self.steps = SimpleNamespace(estimates_launches=estimates_launches), []

    def start(self):
        return SimpleNamespace(device=SimpleNamespace(kind="cuda"), cases=[SimpleNamespace(work=1)])

    def ask(self, step, *_, **__):
        self.steps.append(step)
        answers = {"check": CheckResult(None), "prepare": Timing("graph", 2), "follow": ["work"]}
        return (answers | {"sample": (1e-6, None)}).get(step)


def outcome_on(host, rule):
    outcome = Outcome(ContenderInfo("mine", USER, 0, ""))
    run_case([Assignment(host, 0, outcome)], rule, lambda _: None)
    return outcome


def test_a_check_replays_its_graph_but_takes_no_sample():
    assert outcome_on(host := GpuHost(False), None).status == "ok"
    assert host.steps == ["open", "check", "prepare", "verify", "close"]


def test_bench_follows_a_users_launches_after_timing_them():
    outcome = outcome_on(GpuHost(True), BURST)
    assert (outcome.time_s, outcome.launched) == (1e-6, ["work"])
