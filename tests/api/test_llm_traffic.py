"""`llm` with a user's own requests and benchmarks, and with prefixes, drafts and prefill pools."""

import json
from pathlib import Path

import pytest
from pytest import approx

import perfcalc
from perfcalc.errors import InputError
from perfcalc.workloads.readers.requests import read_requests
from perfcalc.workloads.readers.server_benchmark import read_benchmarks

EXAMPLES = Path(__file__).parents[2] / "examples"
SMALL, LARGE = EXAMPLES / "llama-8b.json", EXAMPLES / "llama-70b.json"
KV_BYTES = 2 * 32 * 8 * 128 * 2
RESULT = {"request_rate": "inf", "max_concurrency": 16, "completed": 160, "duration": 40.0}
RESULT |= {"total_input_tokens": 80_000, "total_output_tokens": 48_000}
RESULT |= {"mean_ttft_ms": 150.0, "mean_tpot_ms": 12.0, "p99_ttft_ms": 400.0}


def row(path=SMALL, chip="h100", **options):
    return perfcalc.llm(path, chip=chip, **options).rows[0]


@pytest.mark.parametrize(
    "text",
    [
        "prompt,generate,arrival_s\n1500,20,10\n30,4,10.5\n",
        "\ufeffMine\r\n\r\nInput tokens;Output tokens;Time (ms)\r\n1.500;20;0\r\n30;4;500\r\n",
        "TIMESTAMP,ContextTokens,GeneratedTokens\n2023-11-16 18:17:04.4799600,30,4\n"
        "2023-11-16 18:17:03.9799600,1500,20\n",
        '{"timestamp_ms": 0, "input_length": 1500, "output_length": 20, "hash_ids": [1]}\n'
        '{"timestamp_ms": 500, "input_length": 30, "output_length": 4}\n',
        '[{"prompt": "Hi", "time_s": 1, "usage": {"prompt_tokens": 1500, "completion_tokens": 20}},'
        '{"time_s": 1.5, "prompt_len": 30, "output_len": 4}]',
    ],
)
def test_requests_read_alike_however_they_were_saved(write, text):
    mix, remarks = read_requests(write("requests.txt", text))
    assert (list(mix.requests), remarks) == ([(1500, 20, 0), (30, 4, approx(0.5))], [])


def test_what_is_assumed_or_left_out_of_requests_is_said(write):
    mix, (empty, unit) = read_requests(write("a.csv", "time,isl,osl\n0,5,5\n1,5,0\n4,5,5\n"))
    assert mix.requests_per_s == 0.25 and "1 request with no" in empty and "time_ms" in unit


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no header"),
        ("500,200\n", "no header"),
        ("prompt,generate\n", "no requests"),
        ("prompt,generate\n500\n", "line 2: it has no generate"),
        ("prompt,generate\n1,500,200\n", "more cells"),
        ("prompt,generate\n500,-2\n", "line 2, generate"),
        ("prompt,generate\n500,#REF!\n", "spreadsheet"),
        ("prompt,generate,arrival_s\n5,2,soon\n", "no time"),
        ("input_len,prompt_len,generate\n5,5,2\n", "could both be"),
        ('{"prompt": "Tell me", "generate": 5}', "line 1, prompt"),
        ('{"prompt": 5, "generate": 5}\n{"prompt": 5,', "line 2: not valid JSON"),
    ],
)
def test_bad_requests_are_refused(write, text, cause):
    with pytest.raises(InputError, match=cause):
        read_requests(write("requests.csv", text))


def test_a_rare_long_prompt_is_in_the_tail_and_not_in_the_median(write):
    path = write("requests.csv", "prompt,generate\n" + "500,50\n" * 19 + "16000,50\n")
    found = row(requests=path, gpus=1, rate=1, max_running=16)
    short_s, long_s = (row(concurrency=1, prompt=n, generate=50)["ttft_s"] for n in (500, 16000))
    assert (found["ttft_p50_s"], found["ttft_p99_s"]) == approx((short_s, long_s), rel=0.12)
    limited = {"requests": path, "gpus": 1, "rate": 1, "max_ttft": 0.3, "max_running": 16}
    assert row(**limited)["meets_limits"]
    assert row(**limited, percentile=99)["gpus_needed"] is None


def test_recorded_arrivals_are_replayed_with_their_bursts(write):
    def replayed(times_s, **options):
        lines = "".join(f"{time_s},2000,20\n" for time_s in times_s)
        return row(
            requests=write("a.csv", f"arrival_s,prompt,generate\n{lines}"),
            gpus=1,
            max_running=32,
            **options,
        )

    even, bursts = replayed(range(41)), replayed(n // 20 * 20 for n in range(41))
    assert even["requests_per_s"] == bursts["requests_per_s"] == 1
    assert (
        even["ttft_p99_s"] == approx(even["ttft_p50_s"]) and bursts["ttft_s"] > 4 * even["ttft_s"]
    )
    assert replayed(range(41), rate=12)["tpot_s"] > 1.5 * even["tpot_s"]


def test_the_longest_request_must_fit(write):
    path = write("requests.csv", "prompt,generate\n" + "500,50\n" * 99 + "600000,50\n")
    found = row(requests=path, concurrency=2)
    assert (found["fits"], found["min_tp"]) == (False, 2)


def test_a_prefix_is_neither_prefilled_nor_held_twice_but_is_still_read():
    options = {"concurrency": 1, "prompt": 8000, "generate": 100}
    whole, cached = row(**options), row(prefix=7500, **options)
    assert cached["ttft_s"] < whole["ttft_s"] / 3 and cached["tpot_s"] == approx(whole["tpot_s"])
    free_tokens = (0.9 * 81008 * 2**20 - whole["weight_bytes"]) / KV_BYTES
    assert cached["max_batch"] == int((free_tokens - 7500) / 600)


def test_a_draft_gains_when_it_is_right_and_the_cards_wait_for_memory():
    options = {"chip": "h200", "tp": 4, "concurrency": "2,256", "prompt": 128, "generate": 256}
    plain = perfcalc.llm(LARGE, **options).rows
    report = perfcalc.llm(LARGE, draft=SMALL, draft_tokens=3, acceptance=0.8, **options)
    few, many = (a["tpot_s"] / b["tpot_s"] for a, b in zip(plain, report.rows, strict=True))
    assert report.rows[0]["tokens_per_step"] == approx(1 + 0.8 + 0.64 + 0.512)
    assert 1.4 < few < 2.952 and many < 1.1 and "speculative decoding" in report.warnings[-1]
    draft_bytes = (2 * 8_030_261_248 + 2 * 384 * KV_BYTES) / 4
    assert report.rows[0]["bytes_per_chip"] - plain[0]["bytes_per_chip"] == approx(draft_bytes)
    assert row(LARGE, draft=SMALL, acceptance=0, **options)["tpot_s"] > 1.3 * plain[0]["tpot_s"]


def test_a_models_own_draft_is_one_more_layer(write):
    path = write("config.json", json.dumps(json.loads(SMALL.read_text()) | {"num_mtp_layers": 1}))
    report = perfcalc.llm(path, chip="h100", concurrency=1, draft="self", draft_tokens=1)
    added = report.rows[0]["bytes_per_chip"] - row(path, concurrency=1)["bytes_per_chip"]
    assert added == approx(2 * (218_103_808 + 2 * 4096**2) + 2048 * KV_BYTES / 32, rel=1e-3)
    assert report.rows[0]["tokens_per_step"] == 1.7 and "--acceptance" in report.warnings[0]


def test_a_prefill_pool_keeps_up_and_frees_the_decoding():
    options = {"chip": "h200", "tp": 1, "gpus": 2, "rate": 6, "prompt": 8000, "generate": 200}
    options |= {"max_running": 16}
    report = perfcalc.llm(SMALL, prefill_chip="b200", price="h200=3,b200=5", **options)
    (apart,), together = report.rows, row(**options)
    assert apart["tpot_s"] < together["tpot_s"] / 2 and "prefill pool" in report.warnings[-1]
    assert apart["kv_transfer_bytes"] == 8000 * KV_BYTES
    assert apart["kv_transfer_s"] == approx(8000 * KV_BYTES / (0.8 * 50e9), rel=0.01)
    prefill_s = row(chip="b200", batch=1, prompt=8000)["ttft_s"]
    assert 0.3 < 6 * prefill_s / apart["prefill_gpus"] < 1
    assert apart["ttft_s"] > 0.8 * prefill_s + apart["kv_transfer_s"]
    assert apart["cost_per_hour"] == 3 * apart["gpus_needed"] + 5 * apart["prefill_gpus_needed"]


def test_a_benchmark_gives_the_load_and_scales_the_other_rows(write):
    path = write("result.json", json.dumps(RESULT))
    report = perfcalc.llm(SMALL, chip="h100", against=path, concurrency="16,17")
    measured, beside = report.rows
    plain = row(concurrency=16, prompt=500, generate=300)
    assert (measured["tpot_s"], measured["scaled"]) == (plain["tpot_s"], False)
    assert measured["tpot_error"] == approx(plain["tpot_s"] / 0.012 - 1)
    assert (measured["measured_tokens_per_s"], beside["measured_tpot_s"]) == (1200, None)
    assert beside["scaled"] and "scaled" in report.view.notes[-1]
    assert (beside["ttft_s"], beside["tpot_s"]) == approx((0.15, 0.012), rel=0.05)


def test_runs_at_a_rate_and_all_at_once_are_told_apart(write):
    loads = [(4, None), (4, 64), (50, 64), (float("inf"), None)]
    lines = (json.dumps(RESULT | {"request_rate": x, "max_concurrency": cap}) for x, cap in loads)
    path = write("sglang.jsonl", "\n".join(lines))
    assert [run[:2] for run in read_benchmarks(path)] == [(0, 4), (0, 4), (64, None), (160, None)]
    path.write_text("\n".join(path.read_text().splitlines()[::3]))
    steady, burst = perfcalc.llm(SMALL, chip="h100", against=path, max_running=32).rows[:2]
    assert steady["requests_per_s"] == 4 and burst["concurrency"] == 160
    assert not (steady["scaled"] or burst["scaled"])


@pytest.mark.parametrize(
    ("changes", "flags", "cause"),
    [
        ({"mean_tpot_ms": None}, "", "no mean_tpot_ms"),
        ({"completed": 0}, "", "completed is"),
        ({}, "--memory-fraction 0.1", "--tp"),
        ({}, "--gpus 4", "--tp"),
    ],
)
def test_a_benchmark_that_cannot_be_played_is_refused(write, refused, changes, flags, cause):
    path = write("result.json", json.dumps(RESULT | changes))
    refused(f"llm {SMALL} --chip h100 --against {path} {flags}", cause)
