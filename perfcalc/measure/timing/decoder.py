"""Times a decoder's passes as a busy server runs them: CUDA graphs, one straight after another."""

import math
from collections.abc import Callable
from functools import partial

import torch

from perfcalc.kernels.common.toolchain import CannotRunError
from perfcalc.kernels.decoder import RandomDecoder
from perfcalc.measure.timing.graphs import capture
from perfcalc.measure.timing.stopwatch import Stopwatch

_SETTLE_S, _WINDOW_S = 0.6, 0.4


def _samples_s(stopwatch: Stopwatch, work: Callable[[], torch.Tensor]) -> list[float]:
    work()  # compiles, and lets the libraries choose their kernels
    torch.cuda.empty_cache()
    graph, logits = capture(work, None)
    (once_s,) = stopwatch.stream_times_s(lambda: None, graph.replay, 1)
    if not logits.isfinite().all():
        raise CannotRunError("its logits overflowed, so the time would not be a real model's")
    unsettled, counted = int(_SETTLE_S / once_s), math.ceil(_WINDOW_S / once_s)
    return stopwatch.stream_times_s(lambda: None, graph.replay, unsettled + counted)[unsettled:]


def time_passes(
    stopwatch: Stopwatch, model: RandomDecoder, batch: int, prompt: int, context: int
) -> dict[str, list[float]]:
    """Times the step that adds the last token, then the prompts, which leave the card hotter."""
    caches, device = model.new_caches(batch), stopwatch.device.handle
    found = {}
    for phase, new, first in (("decode", 1, context - 1), ("prefill", prompt, 0)):
        ids = torch.randint(model.decoder.vocabulary, (batch, new), device=device)
        found[phase] = _samples_s(stopwatch, partial(model.forward, ids, caches, first))
    return found
