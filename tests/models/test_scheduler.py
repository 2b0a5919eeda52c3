"""The played server against queueing theory, against steps priced in full, and against itself."""

import math
import random
from dataclasses import replace
from functools import cache
from itertools import repeat
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pytest import approx

from perfcalc.hardware.catalogue import calibration_of, load_chip
from perfcalc.models.llm.batch import Limits
from perfcalc.models.llm.deployment import ServerPlan
from perfcalc.models.llm.engine import Engine
from perfcalc.models.llm.scheduler import Scheduler, SchedulerRules
from perfcalc.models.llm.search import fewest_copies
from perfcalc.models.llm.server import Server
from perfcalc.models.llm.steps import StepTimes, serving_constants
from perfcalc.models.step.costs import Pricer, total_s
from perfcalc.workloads.llm.parts.base import Sequences, Types
from perfcalc.workloads.llm.split import Split
from perfcalc.workloads.llm.traffic import Request, RequestMix
from perfcalc.workloads.llm.weights import Weights
from perfcalc.workloads.readers.model_config import read_decoder

LLAMA = Path(__file__).parents[2] / "examples" / "llama-8b.json"
NO_HOST = {"sequence_s": 0, "prefill_layer_s": 0, "request_s": 0, "steps_waited": 0}


@cache
def step_times(stages=1, has_host=True):
    chip = load_chip("h100")
    weights, types = Weights(read_decoder(LLAMA), chip.dtype()), Types(*[chip.dtype()] * 3)
    server = Server(Pricer(calibration_of(chip)), weights, types, 1, 0.9)
    constants = serving_constants()._replace(**{} if has_host else NO_HOST)
    return StepTimes(server, Split(pp=stages), constants)


def plan(*requests, stages=1, has_host=True, **options):
    times, mix = step_times(stages, has_host), RequestMix(tuple(Request(*x) for x in requests))
    return ServerPlan(Engine(replace(times.server, context=mix.context), times, mix, **options))


class UnitSteps:
    """Every step takes a second, and a hundredth more for each prompt token."""

    split, constants = Split(), serving_constants()._replace(**NO_HOST)

    def decode_s(self, *_):
        return 1

    def prefill_s(self, _sequences, _busiest, tokens):
        return tokens / 100

    def attention_s(self, *_):
        return 0

    launching_s = attention_s


def played(*requests, chunk=100, room=10**9, reserved=0):
    """A token takes one byte of the cache. Gives each request's TTFT and its end."""
    rules = SchedulerRules(UnitSteps(), 1, chunk, 99, room, float, 0, 1, 0, reserved)
    scheduler = Scheduler(rules, (Request(*each) for each in requests))
    done = scheduler.play(repeat(0.0, len(requests)), range(len(requests)))
    done.sort(key=lambda request: request.number)
    return [(x.ttft_s, x.first_s + (x.generate - 1) * x.tpot_s) for x in done]


def test_prompts_share_a_steps_budget_and_slow_the_answers_beside_them():
    # The steps carry 60 + 40, then 20 + 80, then the last 70 tokens: 2, 2 and 1.7 seconds.
    first, second, third = played((60, 4), (60, 1), (150, 2))
    assert (first, second, third) == (approx((2, 6.7)), approx((4, 4)), approx((5.7, 6.7)))


def test_answers_that_fill_the_cache_put_the_newest_out():
    # Both are prefilled by 1.2 s, and ten steps fill the cache. The first needs ten more. Then the
    # second has 20 tokens prefilled again, and ten steps of its own.
    first, second = played((10, 21), (10, 21), room=40)
    assert (first, second) == (approx((1.2, 21.2)), approx((1.2, 32.4)))
    # With room kept for whole answers, the second waits instead.
    first, second = played((10, 21), (10, 21), room=40, reserved=1)
    assert (first, second) == (approx((1.1, 21.1)), approx((22.2, 42.2)))


@pytest.mark.parametrize("busy", [0.3, 0.7])
@pytest.mark.parametrize("prompts", [[2000], [500] * 9 + [8000]])
def test_one_request_at_a_time_waits_as_pollaczek_and_khinchine_say(busy, prompts):
    """The mean wait of an M/G/1 queue is rate × E[S²] / (2 × the idle share)."""
    services_s = [plan((n, 1), has_host=False).with_clients(1).ttft_s for n in prompts]
    mean_s, square = (sum(s**power for s in services_s) / len(prompts) for power in (1, 2))
    own = plan(*((n, 1) for n in prompts), has_host=False, max_running=1)
    waited_s = own.at_rate(busy / mean_s, 1).ttft_s - mean_s
    # The mean of a thousand waits that depend on each other is no surer than this.
    assert waited_s == approx(busy / mean_s * square / (2 * (1 - busy)), rel=0.2)
    assert own.engine.capacity_per_s == approx(1 / mean_s, rel=0.02)


def test_clients_and_arrivals_agree_by_littles_law():
    own = plan((1000, 300))
    closed = own.with_clients(40)
    opened = own.at_rate(closed.requests_per_s, 1)
    assert opened.concurrency == approx(40, rel=0.06)
    assert opened.tpot_s == approx(closed.tpot_s, rel=0.06)


def test_an_interpolated_step_is_the_step_priced_in_full():
    times, draw, errors = step_times(has_host=False), random.Random(0), []
    for _ in range(20):
        batch, context, new = (round(2 ** draw.uniform(*x)) for x in ((0, 8), (7, 13), (6, 13)))
        decoding, cached = times.decoding(batch, context), draw.choice([0, 3000])
        step_s = times.decode_s(batch, context)
        errors.append(step_s / total_s(times.costs(decoding)) - 1)
        step_s += times.prefill_s(batch, new, new) + times.attention_s(new, cached)
        errors.append(step_s / total_s(times.costs(Sequences(1, new, cached + new), decoding)) - 1)
    # A matmul's time rises a tile at a time, and a straight line cuts those corners.
    assert max(map(abs, errors)) < 0.15 and sum(map(abs, errors)) / len(errors) < 0.04


@pytest.mark.parametrize("lengths", [(200, 500), (4000, 300)])
@pytest.mark.parametrize("clients", [1, 12, 90])
def test_the_guess_that_guides_a_search_is_near_the_play(lengths, clients):
    own = plan(lengths)
    rough_s = own.engine.rough_latencies_s(clients, None)
    ttft_s, tpot_s = own.with_clients(clients).latencies_s(None)
    assert rough_s == (approx(ttft_s, rel=0.35), approx(tpot_s, rel=0.1))


@settings(max_examples=60)
@given(
    st.sampled_from([1, 2]),
    st.integers(1, 8) | st.integers(1, 70),
    st.sampled_from([1, 100, 511, 512, 1024, 2048, 4096, 8192, 16384]),
    st.integers(1, 32) | st.integers(32, 600),
    st.sampled_from([512, 2048, 8192]),
)
# With lengths that hardly vary, these clients fall into step.
@example(1, 17, 4096, 56, 8192)
@example(2, 17, 8192, 7, 8192)
@example(2, 8, 4096, 7, 2048)
@example(1, 13, 100, 2, 8192)
# These prompts end just where a chunk does.
@example(1, 6, 2048, 5, 2048)
@example(2, 6, 8192, 23, 8192)
@example(1, 3, 8192, 10, 8192)
# These need the exceptions.
@example(1, 1, 16384, 40, 2048)
@example(1, 11, 16384, 295, 512)
@example(1, 3, 4096, 2, 8192)
@example(2, 14, 4096, 1, 8192)
def test_one_more_token_or_request_moves_no_mean_by_a_third(stages, clients, prompt, answer, chunk):
    """Two exceptions are forced, as the others' prefills must fall somewhere in a request's stay.

    One more client adds a prefill to each stay, however short that was. And the same prefills
    fall into one gap between two tokens, but two gaps between three; one token has no gap.
    """

    def means_s(clients, *lengths):
        return plan(lengths, stages=stages, chunk=chunk).with_clients(clients).latencies_s(None)

    def near(time_s, forced_s=0):
        return approx(time_s, rel=1 / 3, abs=forced_s)

    ttft_s, tpot_s = means_s(clients, prompt, answer)
    prefill_s, gaps = means_s(1, prompt, answer)[0], max(1, answer - 1)
    busier = near(ttft_s, prefill_s), near(tpot_s, prefill_s / gaps)
    assert means_s(clients + 1, prompt, answer) == busier
    assert means_s(clients, prompt + 1, answer) == (near(ttft_s), near(tpot_s))
    longer = near(ttft_s), near(tpot_s, {1: math.inf, 2: tpot_s / 2}.get(answer, 0))
    assert means_s(clients, prompt, answer + 1) == longer


def test_varied_plays_give_the_same_answer_each_time():
    assert len({plan((4096, 56)).with_clients(17).latencies_s(None) for _ in range(2)}) == 1


@pytest.mark.parametrize("tpot_s", [0.009, 0.015, 1])
def test_the_rough_plays_of_a_wide_search_size_a_load_nearly_as_the_full_ones(tpot_s):
    full = plan((2000, 500))._replace(limits=Limits(None, tpot_s))
    rough = full._replace(engine=replace(full.engine, is_rough=True))
    assert fewest_copies(rough, 300).gpus == approx(fewest_copies(full, 300).gpus, rel=0.12)


def test_lanes_that_are_not_played_change_little(monkeypatch):
    few = plan((1000, 400), stages=4).with_clients(1000)
    monkeypatch.setattr("perfcalc.models.llm.engine._ENOUGH_IN_FLIGHT", 10**6)
    every = plan((1000, 400), stages=4).with_clients(1000)
    assert few.tokens_per_s == approx(every.tokens_per_s, rel=0.1)
