import json
import math
import pickle
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import perfcalc
from perfcalc.hardware.catalogue import load_chip

EXAMPLES = Path(__file__).parents[2] / "examples"
SMALL, LARGE = EXAMPLES / "llama-8b.json", EXAMPLES / "llama-70b.json"


@pytest.fixture
def mixtral(write):
    return write("mixtral.json", json.dumps({"model_type": "mixtral"}))


def row(path=SMALL, chip="h100", **options):
    return perfcalc.llm(path, chip=chip, **options).rows[0]


@settings(max_examples=10)
@given(
    st.sampled_from(["h100", "b200", "mi300x", "l40s", "tpuv5p"]),
    st.sampled_from([1, 3, 100, 1500]),
    st.sampled_from([1, 100, 30_000]),
    st.sampled_from([1, 2, 700]),
    st.sampled_from([{}, {"tp": 2}, {"pp": 3}]),
)
def test_a_server_keeps_its_bounds_and_the_chips_peak(chip, size, prompt, answer, split):
    found = row(chip=chip, concurrency=size, prompt=prompt, generate=answer, **split)
    # By Little's law, the requests being decoded are the tokens a second times a token's time.
    # The mean TPOT has the first round too, and waits after a preemption.
    assert found["requests_per_s"] * (answer - 1) * found["tpot_s"] <= 1.05 * size
    assert found["batch"] + found["waiting"] == size
    assert found["batch"] * prompt <= (found["max_batch"] + 1) * (prompt + answer)
    for key in ("ttft", "tpot"):
        times_s = [found[f"{key}{end}_s"] for end in ("_bound", "_low", "", "_high")]
        assert times_s == sorted(times_s)
    card, flops = load_chip(chip), 2 * 6.9e9 * (prompt + answer - 1)
    assert flops * found["requests_per_s"] < found["gpus"] * card.peak(card.dtype()).flops_per_s


def test_past_a_full_cache_requests_only_wait():
    room = row(concurrency=1, prompt=8000, generate=1000)["max_batch"]
    sizes = [room, 2 * room, 4 * room]
    full, twice, more = perfcalc.llm(
        SMALL, chip="h100", concurrency=sizes, prompt=8000, generate=1000
    ).rows
    # Answers that are half written leave room for a few more.
    assert full["waiting"] == 0 and room <= twice["batch"] <= room * 9000 / 8000
    assert more["tpot_s"] == pytest.approx(twice["tpot_s"], rel=0.03)
    assert more["tokens_per_s"] == pytest.approx(full["tokens_per_s"], rel=0.1)
    assert more["ttft_s"] / twice["ttft_s"] == pytest.approx(3, rel=0.1)


def test_longer_prompts_slow_the_decoding_of_others():
    alone, short, long = (
        row(concurrency=size, prompt=prompt, generate=100)["tpot_s"]
        for size, prompt in ((1, 8000), (32, 100), (32, 8000))
    )
    assert long > 5 * max(alone, short)


def test_the_ops_add_up_to_the_times():
    options = {"chip": "h100", "concurrency": 900, "prompt": 20_000, "tp": 2}
    rows, whole = perfcalc.llm(SMALL, by="op", **options).rows, row(**options)
    for phase, key in (("prefill", "ttft_s"), ("decode", "tpot_s")):
        assert sum(r["estimate_s"] for r in rows if r["phase"] == phase) == pytest.approx(
            whole[key]
        )
    assert {"waiting for room", "others' prefills", "all-reduce"} < {r["name"] for r in rows}


def test_the_best_concurrency_is_that_of_a_search_through_all():
    options = {"chip": "h100", "max_tpot": "9ms", "max_ttft": "1s", "generate": 500}
    every = perfcalc.llm(SMALL, concurrency=range(1, 40), **options).rows
    allowed = [each for each in every if each["meets_limits"]]
    assert 1 < len(allowed) < len(every)
    best, found = max(each["tokens_per_s"] for each in allowed), row(**options)
    # A search stops within 2% of a limit, which here is two or three clients.
    assert found in allowed and found["tokens_per_s"] > 0.9 * best


def test_a_batch_that_a_ttft_limit_holds_back_points_to_a_server():
    held = perfcalc.llm(SMALL, chip="h100", max_ttft="500ms")
    assert "--concurrency" in held.verdict
    assert row(max_ttft="500ms", generate=1024)["concurrency"] > 5 * held.rows[0]["batch"]
    free = perfcalc.llm(SMALL, chip="h100", max_ttft="100s", max_tpot="9ms")
    assert "--concurrency" not in free.verdict


def test_sixteen_cards_cross_the_network():
    def summing_s(**flags):
        rows = perfcalc.llm(LARGE, chip="h100", tp=16, batch=8, by="op", **flags).rows
        return sum(r["estimate_s"] for r in rows if r["name"] == "all-reduce")

    assert summing_s(link_gpus=16) < summing_s() < summing_s(network="5GB/s") / 5


def test_experts_are_spread_over_the_same_cards(mixtral):
    sliced, dealt, apart = (
        row(mixtral, **split) for split in ({"tp": 8}, {"tp": 8, "ep": 8}, {"ep": 8})
    )
    assert sliced["gpus"] == dealt["gpus"] == apart["gpus"] == 8
    assert sliced["bytes_per_chip"] == pytest.approx(dealt["bytes_per_chip"])
    experts = 32 * 8 * 3 * 4096 * 14336 * 2
    held = apart["weight_bytes"] - experts + experts / 8 + apart["kv_bytes"]
    assert apart["bytes_per_chip"] == pytest.approx(held)
    names = {r["name"] for r in perfcalc.llm(mixtral, chip="h100", ep=8, by="op").rows}
    assert "all-to-all to experts" in names and "all-reduce" not in names


def test_a_pipeline_shares_the_memory_and_not_the_latency():
    one, three = (row(pp=stages) for stages in (1, 3))
    head = 2 * 128256 * 4096
    held = (one["bytes_per_chip"] - 2 * head) * 11 / 32 + head
    assert three["bytes_per_chip"] == pytest.approx(held)
    # Each stage keeps the pace of the last, with 11 layers and the head, which is 7% of the bytes.
    assert three["tpot_s"] / one["tpot_s"] == pytest.approx(3 * (0.93 * 11 / 32 + 0.07), rel=0.03)


def test_a_lone_prompt_is_no_more_work_for_experts_that_many_groups_share(mixtral):
    def experts_flops(**split):
        rows = perfcalc.llm(mixtral, chip="h100", concurrency=1, by="op", **split).rows
        return [r["flops"] for r in rows if r["name"] == "experts"]

    assert experts_flops(ep=8) == experts_flops(tp=8, ep=8)


def test_a_batchs_cost_includes_its_prefill():
    found = row(batch=8, prompt=8000, generate=100, price=3.6)
    taken_s = found["ttft_s"] + 99 * found["tpot_s"]
    assert found["cost_per_million_tokens"] == pytest.approx(taken_s / 1000 / 800 * 1e6)


def test_a_small_chunk_is_named():
    options = {"chip": "h100", "concurrency": 32, "prompt": 8000, "generate": 200}
    assert "--chunk" in perfcalc.llm(SMALL, chunk=256, **options).verdict
    assert "--chunk" not in perfcalc.llm(SMALL, **options).verdict


def test_splits_are_tried_and_ranked(mixtral):
    report = perfcalc.llm(mixtral, chip="h100", gpus=4, concurrency=64)
    splits = [(r["tp"], r["ep"], r["pp"]) for r in report.rows]
    assert {(2, 1, 1), (4, 1, 1), (4, 4, 1), (1, 4, 1), (2, 2, 2), (1, 1, 4)} < set(splits)
    assert (1, 1, 1) not in splits  # it does not fit
    rates = [r["tokens_per_s"] for r in report.rows]
    assert rates == sorted(rates, reverse=True) and {r["gpus"] for r in report.rows} == {4}
    assert tuple(report.summary[f"best_{key}"] for key in ("tp", "ep", "pp")) == splits[0]
    pair = row(mixtral, tp=2, concurrency=32)["tokens_per_s"]
    assert rates[splits.index((2, 1, 1))] == pytest.approx(2 * pair)


def test_the_users_prices_decide():
    for price, winner in (("h100=2.50,B200=$50", "h100"), ({"h100": 50, "b200": 5}, "b200")):
        report = perfcalc.llm(SMALL, price=price, concurrency=64)
        assert report.rows[0]["chip"] == report.summary["best_chip"] == winner
    found = row(price=2.5, tp=2, concurrency=64)
    assert found["cost_per_million_tokens"] == pytest.approx(5 / 3600 / found["tokens_per_s"] * 1e6)


def test_a_load_needs_whole_copies():
    found = row(LARGE, tp=4, rate="1200/min", max_tpot="40ms", price=2)
    copies = found["gpus_needed"] / 4
    fewer = row(LARGE, tp=4, rate=20, max_tpot=0.04, gpus=found["gpus_needed"] - 4)
    assert (fewer["meets_limits"], fewer["gpus_needed"]) == (False, found["gpus_needed"])
    assert found["requests_per_s"] == 20 and found["meets_limits"]
    assert row(tp=1, rate=0.01)["tpot_s"] == pytest.approx(row(concurrency=1)["tpot_s"], rel=0.01)
    assert found["cost_per_million_tokens"] == pytest.approx(8 * copies / (20 * 1024 * 3600e-6))


def test_the_cache_is_in_16_bits_unless_it_is_said_not_to_be():
    assert row(dtype="fp8", concurrency=8)["kv_dtype"] == "bf16"
    assert row(dtype="fp8", concurrency=8, kv_dtype="fp8")["kv_dtype"] == "fp8"


def test_given_cards_are_shown_at_the_load_that_arrives():
    light, busy = (row(gpus=1, rate=rate) for rate in (1, 5))
    assert busy["tpot_s"] > 1.5 * light["tpot_s"] and light["requests_per_s"] == 1
    report = perfcalc.llm(SMALL, chip="h100", gpus=1, rate=50)
    (past,) = report.rows
    assert past["ttft_s"] > 60 and "only grows" in report.verdict
    assert past["gpus_needed"] == math.ceil(50 / (0.95 * past["max_requests_per_s"]))
    assert report.require("tpot_s<=1s").failures


def test_limits_that_no_number_of_cards_keeps_need_none():
    report = perfcalc.llm(SMALL, chip="h100", tp=1, rate=30, max_tpot="2ms", price=2)
    assert (report.rows[0]["gpus_needed"], report.rows[0]["cost_per_hour"]) == (None, None)
    assert "lone request" in report.verdict


def test_a_search_stops_at_the_cache_or_at_the_servers_own_cap():
    free = row(prompt=100, generate=100)
    assert free["concurrency"] == free["max_batch"] > 2000
    assert row(prompt=100, generate=100, max_running=64)["concurrency"] == 64
    report = perfcalc.llm(SMALL, chip="h100", concurrency=100, max_running=64)
    assert report.rows[0]["waiting"] == 36 and "--max-running" in report.verdict


def test_a_limit_holds_for_the_percentile_that_is_named():
    mean, tail = (row(generate=256, max_ttft=0.5, percentile=p) for p in (None, 95))
    assert mean["ttft_s"] <= 0.5 < mean["ttft_p99_s"] and tail["concurrency"] < mean["concurrency"]
    assert tail["ttft_p50_s"] < tail["ttft_at_percentile_s"] <= min(0.5, tail["ttft_p99_s"])


def test_lengths_and_types_sweep():
    options = {"chip": "h100,a100", "dtype": "bf16,fp8", "prompt": "64,128", "generate": [8, 16]}
    report = perfcalc.llm(SMALL, concurrency=2, **options)
    assert len({(r["chip"], r["dtype"], r["prompt"], r["generate"]) for r in report.rows}) == 12
    assert report.rows[-1] == row(chip="h100", dtype="fp8", prompt=128, generate=16, concurrency=2)
    assert report.summary["prompt"] is None and "a100 has no fp8" in report.warnings[0]


def test_a_search_shows_and_draws_each_chips_best():
    chips = ["b200", "h200", "h100", "a100"]
    report = perfcalc.llm(SMALL, chip=chips[:2], gpus=4, batch=8)
    assert len(report.rows) == 12 and report.shown_rows[0] == report.rows[0]
    assert sorted(each["chip"] for each in report.shown_rows) == sorted(3 * chips[:2])
    report = perfcalc.llm(SMALL, chip=chips, tp=1, concurrency=2, max_running=4, max_tpot=0.02)
    *curves, limit = report.view.drawn_chart().series
    assert [curve.label for curve in curves] == chips and limit.points[0][0] == 50
    for users, cards in (zip(*curve.points, strict=True) for curve in curves):
        assert list(users) == sorted(users, reverse=True) and list(cards) == sorted(cards)


def test_a_warning_for_several_chips_is_given_once():
    report = perfcalc.llm(LARGE, chip="h100,h200", tp=16)
    assert [text[:14] for text in report.warnings if "between nodes" in text] == ["h100 and h200:"]


def test_advice_names_what_takes_the_time(mixtral):
    far = perfcalc.llm(mixtral, chip="h100", ep=8, batch=512, link_bandwidth="4GB/s")
    assert "all-to-alls" in far.verdict
    assert "reading weights" in perfcalc.llm(SMALL, chip="h100").verdict
    assert "too small" in perfcalc.llm(SMALL, chip="gb200", tp=8, dtype="fp8").verdict


def test_groups_with_their_own_requests_beat_a_latent_cache_on_every_card(write):
    path = write("config.json", json.dumps({"model_type": "deepseek_v3"}))
    options = {"chip": "h200", "dtype": "fp8", "ep": 8, "prompt": 8192, "generate": 1024}
    own, shared = (row(path, tp=tp, **options)["tokens_per_s"] for tp in (1, 8))
    assert own > shared


def test_fp8_experts_are_faster_than_16_bit_ones_on_hopper(mixtral):
    narrow, plain = (
        row(mixtral, tp=2, batch=16, dtype=dtype)["tpot_s"] for dtype in ("fp8", "bf16")
    )
    assert narrow < 0.8 * plain


@pytest.mark.parametrize(
    "flags", ["--concurrency 1,64", "--gpus 2 --tp 1,2 --price 2 --rate 9 --max-ttft 1s"]
)
def test_tables_and_plots(cli, tmp_path, flags):
    result = cli(
        f"llm {SMALL} --chip h100 {flags} --max-running 32 --explain --plot {tmp_path / 'a.svg'}"
    )
    assert result.status == 0 and max(map(len, result.out.splitlines())) <= 80
    assert "TTFT, ms" in (tmp_path / "a.svg").read_text()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--batch 4 --concurrency 4", "drop one"),
        ("--prompt 10 --generate 10 --context 30", "give two"),
        ("--concurrency 4 --prompt 10 --context 10", "no room"),
        ("--ep 2", "no experts"),
        ("--pp 33", "32 layers"),
        ("--gpus 6 --tp 4", "multiple"),
        ("--price b200=5", "h100 has none"),
        ("--price h100=2,50", "dot"),
        ("--price h100=free", "h100=2.50"),
        ("--rate fast", "600/min"),
        ("--zero 3", "--train"),
        ("--percentile 0.99 --max-ttft 1s", "like 99"),
        ("--prompt 100 --prefix 200", "100 or less"),
        ("--chunk 1 --prompt 2000", "enlarge it"),
        ("--acceptance 0.8", "add --draft"),
        ("--draft self", "no multi-token prediction"),
        ("--batch 2 --prefix 10", "drop one"),
        ("--prefill-chip h100,b200", "one chip"),
        ("--requests a.csv --prompt 5", "gives the lengths"),
        ("--train --concurrency 4", "serving"),
    ],
)
def test_a_mistake_is_named(refused, flags, cause):
    refused(f"llm {SMALL} --chip h100 {flags}", cause)


def test_a_report_can_be_sent_to_another_process():
    report = perfcalc.llm(SMALL, chip="h100", concurrency=4)
    sent = pickle.loads(pickle.dumps(report))
    assert sent.rows == report.rows and sent.view.chart == report.view.drawn_chart()
