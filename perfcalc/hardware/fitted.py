"""The fitted constants that belong to no one chip. Their values are in `specs/fitted/`."""

from functools import cache
from typing import Any, NamedTuple

import yaml

from perfcalc.files import data_path
from perfcalc.hardware.yaml_tree import SafeLoader

_NOTES = ("fitted_to", "reproducible")


class PowerLimit(NamedTuple):
    added_time_share: float
    """What the tensor cores' time grows by once the card has settled at its power limit."""
    hot_share: float
    """The share of the time for which the tensor cores must be busy for the card to get there."""


class ServerConstants(NamedTuple):
    blackwell_factor: float
    """A kernel's time in a server over its estimate, on chips with tensor memory."""
    block_scaled_factor: float
    """The same factor for products with fp8 blocks."""
    expert_parallel_factor: float
    """The same factor for experts under expert parallelism, whose routing is more even."""
    mxfp4_factor: float
    """The same factor for mxfp4 experts with fp8 inputs, which the nvfp4 kernel stands in for."""
    sequence_s: float
    """The time of scheduling and sampling, for each sequence in a step."""
    prefill_layer_s: float
    """The least that a layer takes in a prefill, whose kernels the host launches one by one."""
    steps_waited: float
    """The steps that a new request waits while it is tokenized, scheduled and streamed."""
    arriving_together: float
    """The share of the running requests that come at once, as at a benchmark's start."""
    tpot_low: float = 1
    """The 5th percentile of measured over estimated TPOT, on models that a fit left out."""
    tpot_high: float = 1
    ttft_low: float = 1
    ttft_high: float = 1


class TrainingConstants(NamedTuple):
    attention_factor: float
    """Attention's time in the published runs, over that of FlashAttention 2 in today's PyTorch."""
    hopper_attention_factor: float
    """A further factor from Hopper on, which the kernel of those runs was not written for."""
    small_ops_factor: float
    """The same factor for norms, activations and the loss, with the copies between them."""
    contention_share: float
    """The share of overlapped communication that still shows, as it takes SMs and bandwidth."""
    between_steps_s: float
    """The time of clipping, logging, and waiting for the slowest of eight cards or more."""
    step_low: float = 1
    """The 5th percentile of measured over estimated time, on models that a fit left out."""
    step_high: float = 1


@cache
def constants_in(file: str, group: str) -> dict[str, Any]:
    text = data_path("fitted", f"{file}.yaml").read_text("utf-8")
    found = yaml.load(text, SafeLoader)[group]
    return {name: value for name, value in found.items() if name not in _NOTES}


def power_limit() -> PowerLimit:
    return PowerLimit(**constants_in("llm", "power_limit"))


def serving() -> ServerConstants:
    return ServerConstants(**constants_in("llm", "serving"))


def training() -> TrainingConstants:
    return TrainingConstants(**constants_in("llm", "training"))
