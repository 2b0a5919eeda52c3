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


class CublasChoice(NamedTuple):
    """The rough time by which cuBLAS is taken to choose a tile. `MEANINGS` explains the names."""

    outputs_per_clock: float
    load_bytes_per_clock: float
    l2_bytes_per_clock: float
    store_bytes_per_clock: float
    sum_bytes_per_clock: float
    load_queue: float
    l2_queue: float
    exposed_stores: float
    start_clocks: float
    merge_clocks: float
    no_cluster_cost: float
    slabs_along_m_cost: float


class TritonBlock(NamedTuple):
    """A plain Triton matmul's costs. Being in clocks and shares, they carry over to other GPUs."""

    setup_clocks: float
    """A block's start and its address arithmetic, before its loop."""
    barrier_clocks: float
    """The cost of barriers, at which a block's warps meet twice in each step along k."""
    load_issue_clocks: float
    """The cost of each 16-byte load that a thread issues."""
    queued_instructions: float
    """Asynchronous matrix instructions that still run when their warps go on to issue loads."""
    arrival_clocks: float
    """The time from the L2's answer to a tile that is ready in shared memory."""
    store_bytes_per_clock: float
    """The rate of a block's outputs, through shared memory to the L2."""
    unpipelined_passes: float
    """With one stage a tile goes through registers, and so more often through shared memory."""
    half_line_cost: float
    """The factor on loads whose rows are shorter than a cache line."""
    crowding_bytes: float
    """The bytes in flight from each SM at which the L2 serves blocks at its stated rate."""
    old_mma_share: float
    """The share of the peak that tiles too short for the warpgroup instruction reach."""


class ProfilerCost(NamedTuple):
    """What PyTorch's profiler adds to the host's time, after each start and end of a span.

    It is a share of the time until the next one, up to a most that depends on the span's kind.
    """

    share: float
    op_us: float
    runtime_us: float
    function_us: float


class HostCost(NamedTuple):
    """The microseconds that the host takes for each piece of its work in a step."""

    op_us: float
    """PyTorch takes this for each op or view, with the Python around it."""
    training_op_us: float
    """An op takes this long instead when autograd records it, or runs it."""
    module_us: float
    weight_us: float
    """An optimizer takes this for each tensor that it updates."""
    launch_us: float
    compiled_launch_us: float
    cublas_us: float
    """A matmul takes this beside its launch."""
    cudnn_us: float
    """A convolution or an attention takes this beside its launch, and twice that backward."""


@cache
def constants_in(file: str, group: str) -> dict[str, Any]:
    text = data_path("fitted", f"{file}.yaml").read_text("utf-8")
    found = yaml.load(text, SafeLoader)[group]
    return {name: value for name, value in found.items() if name not in _NOTES}


def power_limit() -> PowerLimit:
    return PowerLimit(**constants_in("llm", "power_limit"))


def training() -> TrainingConstants:
    return TrainingConstants(**constants_in("llm", "training"))


def cublas_choice() -> CublasChoice:
    return CublasChoice(**constants_in("tiles", "cublas_choice"))


@cache
def triton_block() -> TritonBlock:
    return TritonBlock(**constants_in("tiles", "triton_block"))


def profiler_cost() -> ProfilerCost:
    return ProfilerCost(**constants_in("host", "profiler_cost"))


def host_cost() -> HostCost:
    return HostCost(**constants_in("host", "host_cost"))
