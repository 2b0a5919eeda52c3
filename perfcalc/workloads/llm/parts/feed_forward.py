"""Describes a dense MLP, and routed experts."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from perfcalc.workloads.llm.parts.base import ForwardPass, Part, Stored
from perfcalc.workloads.ops.quantized import Moe
from perfcalc.workloads.ops.rows import Gelu, Silu, SwiGlu
from perfcalc.workloads.workload import OpCall


@dataclass(frozen=True, kw_only=True)
class Mlp(Part):
    inner: int
    gated: bool = True
    activation: str = "silu"
    label: str = "activation"

    def inner_calls(self, step: ForwardPass) -> Iterator[OpCall]:
        """A gated GELU moves the same bytes as SwiGLU, and a squared ReLU as SiLU."""
        kind = SwiGlu if self.gated else Gelu if self.activation == "gelu" else Silu
        op = kind(m=step.tokens, n=math.ceil(self.inner / step.tp))
        yield OpCall(op, step.types.activations, 1, self.label)


@dataclass(frozen=True, kw_only=True)
class Experts(Part):
    count: int
    chosen: int
    width: int
    """The experts' inputs are this wide, as some models narrow them first."""
    inner: int
    gated: bool = True

    @property
    def idle_parameters(self) -> int:
        one = sum(m.parameters // m.copies for m in self.matrices if m.kind == "expert")
        return one * (self.count - self.chosen)

    def read_by(self, tokens: int) -> float:
        """So many experts are chosen by at least one token, if all are equally liked."""
        return self.count * (1 - (1 - self.chosen / self.count) ** tokens)

    def calls(self, step: ForwardPass, weights: Sequence[Stored]) -> Iterator[OpCall]:
        """One fused op runs all the experts, in the format of their largest matrix."""
        routed = [stored for stored in weights if stored.matrix.kind == "expert"]
        yield from (step.product(stored) for stored in weights if stored not in routed)
        largest = max(routed, key=lambda stored: stored.bytes)
        op = Moe(
            tokens=step.routed_tokens,
            width=self.width,
            expert_width=self.inner,
            experts=self.count,
            chosen=self.chosen,
            tp=step.split.stage_gpus // step.split.ep,
            ep=step.split.ep,
            is_dispatched=step.split.groups > 1,
            routing=step.routing,
            weight_dtype=largest.format,
            gated=self.gated,
        )
        yield OpCall(op, step.types.of(largest), 1, "experts")
