"""Plays a server's scheduler step by step: continuous batching, with chunked prefills."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush, heapreplace
from typing import NamedTuple

from perfcalc.models.llm.steps import StepTimes
from perfcalc.workloads.llm.traffic import Request

_BALANCING_STEPS = 10
"""Assumed: the most steps for which a prompt is held until the other lanes have one too."""


class SchedulerRules(NamedTuple):
    times: StepTimes
    lanes: int
    """A lane is one micro-batch: of an attention group, in a stage. So many of them are played,
    and the copy's others are taken to do the same."""
    chunk: int
    most_running: float
    room_bytes: float
    held_bytes: Callable[[int], float]
    """This gives the cache that a sequence of some length holds for itself."""
    cached: int
    """So many tokens of each prompt need no prefill."""
    tokens_per_step: float
    away_s: float
    """A request spends this long elsewhere, beside the steps that it waits for."""
    reserved_share: float = 0.7
    """Room is kept for this share of the answers' growth. vLLM keeps none, and TensorRT-LLM all."""


@dataclass(slots=True, eq=False)
class ServedRequest:
    number: int
    prompt: int
    generate: int
    arrival_s: float
    length: int
    """The prompt, and after a preemption the answer so far, must be prefilled up to here."""
    steps_left: int
    prefilled: int = 0
    held_bytes: float = 0
    final_bytes: float = 0
    growth_bytes: float = 0
    """Each decode step adds so much to its cache."""
    since_step: int = 0
    queued_s: float = 0
    """It waited this long for room before its first token."""
    preempted_s: float = 0
    first_s: float = 0
    delay_s: float = 0
    tpot_s: float = 0

    @property
    def ttft_s(self) -> float:
        return self.first_s - self.arrival_s + self.delay_s


class Scheduler:
    """A request is let in when there is room. If answers fill the cache, the newest goes out.

    Steps in which nothing but the contexts changes are taken together.
    """

    def __init__(self, rules: SchedulerRules, requests: Iterator[Request]) -> None:
        self.rules, self._requests, self._times = rules, requests, rules.times
        self._lanes, self._stages = rules.lanes, min(rules.lanes, rules.times.split.pp)
        self._copy_share = rules.lanes / rules.times.split.lanes
        self.now_s, self._step, self._count, self._held_since = 0.0, 0, 0, 0
        self._waiting, self._prefilling = deque[ServedRequest](), deque[ServedRequest]()
        self._decoding: dict[ServedRequest, None] = {}  # the newest is last
        self._ends: list[tuple[int, int, ServedRequest]] = []
        self._used_bytes = self._final_bytes = self._growth_bytes = 0.0
        self._context_tokens = self._full_s = 0.0
        # These add up over every step of every sequence.
        self.decoded = self.batches = self.contexts = self.decode_s = self.stepped_s = 0.0

    def play(
        self, arrivals_s: Iterator[float], counted: range, resends: Iterator[float] | None = None
    ) -> list[ServedRequest]:
        """Gives the `counted` requests.

        With `resends`, each answer brings a new request, after so many times its own delay.
        """
        done, resent_s, next_s = list[ServedRequest](), list[float](), next(arrivals_s)
        while len(done) < len(counted):
            while next_s <= self.now_s:
                self._arrive(next_s)
                next_s = next(arrivals_s, math.inf)
            while resent_s and resent_s[0] <= self.now_s:
                self._arrive(heappop(resent_s))
            self._make_room()
            for request in self._advance(min(next_s, resent_s[0]) if resent_s else next_s):
                if request.number in counted:
                    done.append(request)
                if resends:
                    heappush(resent_s, self.now_s + next(resends) * request.delay_s)
        return done

    def _arrive(self, time_s: float) -> None:
        prompt, generate, _ = next(self._requests)
        steps = math.ceil((generate - 1) / self.rules.tokens_per_step)
        request = ServedRequest(self._count, prompt, generate, time_s, prompt, steps)
        self._count += 1
        self._waiting.append(self._queued(request))

    def _queued(self, request: ServedRequest) -> ServedRequest:
        held_bytes = self.rules.held_bytes
        request.held_bytes = held_bytes(request.length)
        request.final_bytes = held_bytes(request.prompt + request.generate - 1)
        request.growth_bytes = (request.final_bytes - request.held_bytes) / (
            request.steps_left or 1
        )
        request.prefilled = min(self.rules.cached, request.length - 1)
        request.queued_s -= 0 if request.first_s else self._full_s
        return request

    def _make_room(self) -> None:
        rules, waiting, prefilling = self.rules, self._waiting, self._prefilling
        while self._used_bytes + self._growth_bytes > rules.room_bytes and self._running > 1:
            if prefilling:
                request = prefilling.pop()
                self._used_bytes -= request.held_bytes
                self._final_bytes -= request.final_bytes
            else:
                request = next(reversed(self._decoding))
                self._stop_decoding(request)
                request.preempted_s -= self.now_s
            waiting.appendleft(self._queued(request))
        while waiting and (running := self._running) < rules.most_running:
            request = waiting[0]
            used_bytes = self._used_bytes + request.held_bytes
            to_come_bytes = self._final_bytes + request.final_bytes - used_bytes
            next_bytes = self._growth_bytes + request.growth_bytes
            kept_bytes = max(next_bytes, rules.reserved_share * to_come_bytes)
            if running and used_bytes + kept_bytes > rules.room_bytes:
                break
            prefilling.append(waiting.popleft())
            self._used_bytes = used_bytes
            self._final_bytes += request.final_bytes
            request.queued_s += 0 if request.first_s else self._full_s

    @property
    def _running(self) -> int:
        return len(self._decoding) + len(self._prefilling)

    def _advance(self, arrival_s: float) -> list[ServedRequest]:
        """Runs until something changes, and gives the requests that ended."""
        sequences, rules = len(self._decoding), self.rules
        if not (sequences or self._prefilling):
            self.now_s = arrival_s
            return []
        in_copy = round(sequences / self._copy_share)
        context = self._context_tokens / sequences if sequences else 1
        step_s = decode_s = self._times.decode_s(in_copy or 1, context)
        prefilled: Sequence[ServedRequest] = ()
        steps, held = 1, self._steps_held() if self._prefilling else 0
        if self._prefilling and not held:
            busiest, tokens, attention_s, prefilled = self._share_out_chunks()
            tokens = round(tokens / self._copy_share)
            step_s += attention_s + self._times.prefill_s(in_copy, busiest, tokens)
            step_s = max(step_s, self._times.launching_s(busiest))
        else:
            until_arrival = (arrival_s - self.now_s) / step_s + 1
            until_full = (rules.room_bytes - self._used_bytes) / max(1, self._growth_bytes)
            if sequences == 1 and not self._prefilling:  # a lone one is never put out
                until_full = math.inf
            until_end = self._ends[0][0] - self._step
            steps = max(1, int(min(until_end, until_arrival, until_full, held or math.inf)))
            if steps > 1:
                context += (steps - 1) * rules.tokens_per_step / 2
                step_s = decode_s = self._times.decode_s(in_copy, context)
        if not held:
            self._held_since = self._step + steps
        self._pass(steps, step_s)
        self.decoded += (weight := steps * sequences)
        self.batches += weight * in_copy
        self.contexts += weight * context
        self.decode_s += weight * decode_s
        self.stepped_s += weight * step_s
        for request in prefilled:
            self._start_decoding(request, decode_s)
        return self._ended()

    def _pass(self, steps: int, step_s: float) -> None:
        self.now_s += steps * step_s
        self._full_s += steps * step_s if self._waiting else 0
        self._step += steps
        self._used_bytes += steps * self._growth_bytes
        self._context_tokens += steps * len(self._decoding) * self.rules.tokens_per_step

    def _steps_held(self) -> int:
        """A prompt in one lane stalls them all, so a busy server gathers one for each lane."""
        if self._lanes == 1 or not self._decoding:
            return 0
        oldest = self._prefilling[0]
        left = oldest.length - oldest.prefilled
        lanes_filled = len(self._prefilling) * min(self._stages, math.ceil(left / self.rules.chunk))
        if lanes_filled < self._lanes and left > 1 and oldest.prefilled <= self.rules.cached:
            expected = _BALANCING_STEPS * len(self._decoding) / (oldest.steps_left or math.inf)
            allowed = int(_BALANCING_STEPS * min(1, expected / self._lanes))
            return max(0, self._held_since + allowed - self._step)
        return 0

    def _share_out_chunks(self) -> tuple[int, int, float, list[ServedRequest]]:
        """Each prompt goes to the emptiest lane. Its chunks follow each other through stages."""
        lanes, chunk = [(0, 0.0)] * self._lanes, self.rules.chunk
        prefilled: list[ServedRequest] = []
        unfinished: list[ServedRequest] = []
        tokens, busiest, longest_s = 0, 0, 0.0
        while self._prefilling and lanes[0][0] < chunk:
            request = self._prefilling.popleft()
            for _ in range(self._stages):
                taken, attention_s = lanes[0]
                if not (new := min(request.length - request.prefilled, chunk - taken)):
                    break
                if new > 1:
                    attention_s += self._times.attention_s(new, request.prefilled)
                heapreplace(lanes, (taken + new, attention_s))
                request.prefilled, tokens = request.prefilled + new, tokens + new
                busiest, longest_s = max(busiest, taken + new), max(longest_s, attention_s)
            (prefilled if request.prefilled == request.length else unfinished).append(request)
        self._prefilling.extendleft(reversed(unfinished))
        return busiest, tokens, longest_s, prefilled

    def _start_decoding(self, request: ServedRequest, decode_s: float) -> None:
        if request.first_s:
            request.preempted_s += self.now_s
        else:
            request.first_s, request.tpot_s = self.now_s, decode_s
            request.delay_s = self.rules.away_s + self._times.constants.steps_waited * decode_s
        request.since_step, self._decoding[request] = self._step, None
        self._growth_bytes += request.growth_bytes
        self._context_tokens += request.length
        heappush(self._ends, (self._step + request.steps_left, request.number, request))

    def _stop_decoding(self, request: ServedRequest) -> None:
        steps = self._step - request.since_step
        del self._decoding[request]
        self._growth_bytes -= request.growth_bytes
        self._used_bytes -= request.held_bytes + steps * request.growth_bytes
        self._final_bytes -= request.final_bytes
        self._context_tokens -= request.length + steps * self.rules.tokens_per_step
        request.length += int(steps * self.rules.tokens_per_step)
        request.steps_left -= steps

    def _ended(self) -> list[ServedRequest]:
        ended = []
        while self._ends and self._ends[0][0] <= self._step:
            step, _, request = heappop(self._ends)
            # A preempted request leaves its old end behind.
            if request in self._decoding and step == request.since_step + request.steps_left:
                self._stop_decoding(request)
                if request.generate > 1:
                    request.tpot_s = (self.now_s - request.first_s) / (request.generate - 1)
                ended.append(request)
        return ended
