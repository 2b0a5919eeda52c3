import json
import random
from pathlib import Path

import pytest

import perfcalc
from perfcalc.models.change import DRIFTS, DRIFTS_IN_TURNS, Change, Run

SAMPLE = Path(__file__).parents[1] / "samples" / "result_schema_1.json"


def result(times_s, spread=0.001, device="GPU", cache="cold", timer="graph"):
    """`times_s` maps an impl to its time or status. Names that start with `m` are a user's."""
    rows, samples = [], []
    for impl, time_s in times_s.items():
        identity = {"op": "gelu", "shape": "n=8", "dtype": "bf16", "impl": impl}
        origin, is_ok = "user" if impl.startswith("m") else "library", isinstance(time_s, float)
        figures = (
            {"status": "ok", "time_s": time_s, "timer": timer} if is_ok else {"status": time_s}
        )
        rows.append(identity | {"origin": origin} | figures)
        if is_ok:
            samples.append(
                identity | {"times_s": [time_s * (1 + spread * i) for i in range(-3, 4)]}
            )
    return json.dumps(
        {
            "schema": 1,
            "command": "bench",
            "summary": {"cache": cache, "load": "burst"},
            "rows": rows,
        }
        | {"environment": {"device": device}, "samples": samples}
    )


@pytest.fixture
def compare(cli, write):
    def invoke(old, new, flags=""):
        write("old.json", old)
        write("new.json", new)
        return cli(f"compare old.json new.json {flags}")

    return invoke


@pytest.mark.parametrize(
    ("new", "spread", "flags", "verdict", "status"),
    [
        (100.5e-6, 0.001, "", "same", 0),
        (105e-6, 0.001, "", "slower", 1),
        (95e-6, 0.001, "", "faster", 0),
        (105e-6, 0.05, "", "inconclusive", 0),
        (100e-6, 0.05, "", "inconclusive", 0),
        (105e-6, 0.001, "--threshold 10%", "same", 0),
        ("wrong", 0.001, "", "broken", 1),
        ("skipped", 0.001, "", "vanished", 1),
    ],
)
def test_verdicts_and_exit_statuses(compare, new, spread, flags, verdict, status):
    done = compare(result({"torch": 100e-6}), result({"torch": new}, spread), f"{flags} --json")
    assert (done.report["rows"][0]["verdict"], done.status) == (verdict, status)


def test_only_a_users_own_functions_gate_by_default(compare):
    old = result({"mine": 1e-3, "torch": 1e-3, "compile": 1e-3})
    new = result({"mine": 1e-3, "torch": 2e-3, "my_new": 1e-3})
    assert compare(old, new).status == 0
    assert compare(old, new, "--gate all").err.count("failed:") == 2
    assert "vanished" in compare(old, result({"torch": 1e-3})).err


@pytest.mark.parametrize("other", [{"device": "other"}, {"cache": "warm"}, {"timer": "wall clock"}])
def test_unlike_results_are_refused_unless_forced(compare, other):
    old, new = result({"mine": 1e-3}), result({"mine": 1e-3}, **other)
    refusal = compare(old, new)
    assert refusal.status == 2 and "--force" in refusal.err
    assert len(compare(old, new, "--force --json").report["warnings"]) == 1


GOOD = result({"mine": 1e-3})


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (GOOD[:-40], "cut short"),
        ("", "cut short"),
        ("[1, 2]", "not a perfcalc result"),
        ('{"benchmarks": []}', "not a perfcalc result"),
        (GOOD.replace('"schema": 1', '"schema": 2'), "upgrade"),
        (GOOD.replace('"bench"', '"peak"'), "'peak', not of bench"),
        (GOOD.replace('"time_s": 0.001', '"time_s": NaN'), "lacks"),
        (GOOD.replace('"times_s"', '"other"'), "lacks"),
        (GOOD.replace('"rows": [', '"rows": [3, '), "entry 1"),
        pytest.param("[" * 100_000, "nested", id="deep"),
    ],
)
def test_a_bad_file_gets_a_clear_error(compare, text, words):
    done = compare(GOOD, text)
    assert done.status == 2 and "new.json" in done.err and words in done.err


def test_markdown_for_a_pull_request(compare):
    text = compare(GOOD, result({"mine": 1.1e-3}), "--format markdown").out
    assert "| mine | slower | 1 ms | 1.1 ms | +10.0% |" in text


def test_a_schema_1_result_opens_whole():
    report = perfcalc.compare(SAMPLE, SAMPLE, gate="all")
    saved = json.loads(SAMPLE.read_text())["rows"]
    assert [row["old_time_s"] for row in report.rows] == [row["time_s"] for row in saved]
    assert {row["verdict"] for row in report.rows} == {"same"}


def test_what_bench_saves_is_what_compare_reads(cli):
    assert cli("bench gelu n=999 --device cpu --output a.json").status == 0
    assert cli("compare a.json a.json").status == 0


def test_the_interval_holds_the_true_ratio_on_scripted_runs():
    generator, drift = random.Random(0), DRIFTS["graph"]

    def run(true_s):
        level_s = generator.gauss(true_s, true_s * drift.share)
        samples_s = sorted(generator.gauss(level_s, 0.005 * level_s) for _ in range(9))
        return Run(samples_s[4], samples_s, drift)

    unchanged = [Change.between(run(1e-3), run(1e-3)) for _ in range(1000)]
    slowed = [Change.between(run(1e-3), run(1.05e-3)) for _ in range(1000)]
    assert sum(change.low < 0 < change.high for change in unchanged) >= 990
    assert sum(change.verdict(0.02) == "slower" for change in unchanged) <= 5
    assert sum(change.verdict(0.02) == "slower" for change in slowed) >= 950


def test_a_gate_with_nothing_measured_is_never_a_pass(compare):
    both = result({"mine": "skipped", "torch": 1e-3})
    assert compare(both, both).status == 2
    assert compare(result({"mine": "wrong"}), result({"torch": 1e-3})).status == 1


def test_an_inconclusive_row_is_counted_and_fails_when_strict(compare):
    old, new = result({"mine": 1e-3}, 0.2), result({"mine": 1.9e-3}, 0.2)
    lenient, strict = compare(old, new, "--json"), compare(old, new, "--strict")
    assert (lenient.status, lenient.report["summary"]["inconclusive"], strict.status) == (0, 1, 1)
    assert "cannot tell" in compare(old, new).out and "+90.0%" in strict.out


def test_a_cpu_that_slowed_as_a_whole_raises_no_alarm(compare):
    def on_cpu(times_s):
        return result(times_s).replace('"device": "GPU"', '"device": "CPU", "device_type": "cpu"')

    old = on_cpu({"mine": 1e-3, "torch": 1e-3})
    assert compare(old, on_cpu({"mine": 3e-3, "torch": 2.5e-3})).status == 0
    assert compare(old, on_cpu({"mine": 3e-3, "torch": 1e-3})).status == 1


def test_taking_turns_cancels_a_drift_that_both_meet():
    generator, drift = random.Random(0), DRIFTS_IN_TURNS["graph"]
    levels = [generator.uniform(1e-3, 2e-3) for _ in range(15)]
    old, new = (
        Run(1e-3, [ratio * generator.gauss(s, s / 1000) for s in levels], drift)
        for ratio in (1, 1.025)
    )
    assert Change.in_turns(old, new).share == pytest.approx(0.025, abs=0.002)
    assert Change.in_turns(old, new).verdict(0.02) == "slower"
