"""Linear attention and state-space layers keep a state in place of a cache."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from perfcalc.dtypes import DTYPES, DType
from perfcalc.workloads.llm.ops import Scan
from perfcalc.workloads.llm.parts.base import ForwardPass, Part
from perfcalc.workloads.ops.rows import Silu, SwiGlu
from perfcalc.workloads.workload import OpCall

_FLOPS_PER_STATE = 4  # a multiply-add to update each element, and one to read it out


@dataclass(frozen=True, kw_only=True)
class Recurrent(Part):
    heads: int
    channels: int
    """The short convolution has so many channels, and keeps `taps` values of each."""
    taps: int
    width: int
    """The output is this wide, over all heads."""
    state_size: int
    """The state keeps so many values for each element of the output."""
    state_dtype: DType = DTYPES["fp32"]

    @property
    def state_elements(self) -> int:
        return self.channels * self.taps + self.width * self.state_size

    def state_bytes(self, activations: DType) -> int:
        recurrent = self.state_dtype.bytes_of(self.width * self.state_size)
        return recurrent + activations.bytes_of(self.channels * self.taps)

    def splits_evenly(self, tp: int) -> bool:
        return self.heads % tp == 0

    def inner_calls(self, step: ForwardPass) -> Iterator[OpCall]:
        dtype = step.types.activations
        channels, width = (math.ceil(size / step.tp) for size in (self.channels, self.width))
        if channels:
            yield OpCall(Silu(m=step.tokens, n=channels), dtype, 1, "convolution")
        # A prompt starts from no state, so it only writes one.
        states = sum(each.batch * (1 + (each.length > each.new)) for each in step.sequences)
        state_bytes = states * self.state_bytes(dtype) // step.tp
        scan = Scan(
            flops=_FLOPS_PER_STATE * step.tokens * width * self.state_size,
            bytes=state_bytes + dtype.bytes_of(step.tokens * (channels + width)),
            state_bytes=state_bytes,
        )
        yield OpCall(scan, dtype, 1, "state update")
        yield OpCall(SwiGlu(m=step.tokens, n=width), dtype, 1, "gated norm")
