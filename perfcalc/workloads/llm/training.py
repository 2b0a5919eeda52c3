"""Lists a training step's ops, made from those of the forward pass, and what it keeps in memory."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from perfcalc.dtypes import DTYPES, DType
from perfcalc.workloads.llm.ops import CachedAttention, LayerMatmul, Scan
from perfcalc.workloads.llm.parts.attention import Heads
from perfcalc.workloads.llm.parts.base import LINEAR_KINDS, ForwardPass
from perfcalc.workloads.llm.passes import calls_of
from perfcalc.workloads.llm.weights import Weights
from perfcalc.workloads.ops.attention import Attention
from perfcalc.workloads.ops.base import Differentiable
from perfcalc.workloads.ops.custom import Streaming
from perfcalc.workloads.ops.gather import CrossEntropy
from perfcalc.workloads.ops.quantized import Moe, QuantizedLinear
from perfcalc.workloads.workload import OpCall, Role

_LOGIT_COPIES = 3  # the logits, their log-softmax and its gradient
_CAST_BYTES = 4  # 16 bits are read, and 8 written both ways round


class Held(NamedTuple):
    """A card holds these before ZeRO shards them. The next that holds them is `stride` cards on."""

    trained: float
    weight_bytes: float
    stride: int


@dataclass(frozen=True)
class MicroBatch:
    """A micro-batch goes through all layers, on one of the cards that share each."""

    weights: Weights
    step: ForwardPass
    matmul: DType
    lora_rank: int
    attention_library: str
    has_fp32_gradients: bool = False

    @property
    def gradient_dtype(self) -> DType:
        """Gradients are kept and summed in this type."""
        return DTYPES["fp32"] if self.has_fp32_gradients else self._dtype

    @property
    def _dtype(self) -> DType:
        return self.step.types.activations

    @cached_property
    def _main_calls(self) -> list[OpCall]:
        logits = math.ceil(self.weights.decoder.vocabulary / self.step.tp)
        op = CrossEntropy(m=self.step.tokens, n=logits)
        loss = OpCall(op, self._dtype, 1, "loss", role=Role.LOSS)
        return [*map(self._as_trained, calls_of(self.weights, self.step)), loss]

    def _as_trained(self, call: OpCall) -> OpCall:
        if type(op := call.op) is Attention:
            return call._replace(op=replace(op, library=self.attention_library))
        if self.matmul.bits < 16 and isinstance(op, LayerMatmul) and op.may_narrow:
            return call._replace(op=replace(op, stored=self.matmul), dtype=self.matmul)
        if (
            self.matmul.bits < 16
            and isinstance(op, Moe)
            and not op.stored(self._dtype).is_quantized
        ):
            return call._replace(op=replace(op, weight_dtype=None), dtype=self.matmul)
        return call

    def _adapters(self) -> Iterator[OpCall]:
        for stored, count in self.weights.matrices.items():
            if self.lora_rank and (matrix := stored.matrix).kind in LINEAR_KINDS:
                n, k = map(math.ceil, matrix.on_a_chip(self.step.tp))
                rank, tokens = self.lora_rank, self.step.tokens
                for way, sizes in (("in", (rank * len(matrix.modules), k)), ("out", (n, rank))):
                    op = LayerMatmul(tokens, *sizes, stored=self._dtype)
                    yield OpCall(op, self._dtype, count, f"{matrix.name} adapter {way}")

    def _casts(self, *operands: str) -> list[OpCall]:
        """Narrow matmuls need these operands narrowed first."""
        cast = [(c.calls, c.op) for c in self._main_calls if c.dtype == self.matmul != self._dtype]
        elements = sum(
            calls * math.prod(getattr(op, size) for size in sizes)
            for calls, op in cast
            if isinstance(op, LayerMatmul)
            for sizes in operands
        )
        count = sum(calls for calls, _ in cast) * len(operands)
        if not elements:
            return []
        each = math.ceil(elements / count)
        op = Streaming(called="cast", pattern="cast", elements=each, bytes=_CAST_BYTES * each)
        return [OpCall(op, self._dtype, count, "narrowing")]

    @cached_property
    def forward(self) -> list[OpCall]:
        return [*self._main_calls, *self._adapters(), *self._casts("mk", "nk")]

    @property
    def layers_forward(self) -> list[OpCall]:
        return [call for call in self.forward if call.role == Role.LAYER]

    @cached_property
    def backward(self) -> list[OpCall]:
        is_frozen = bool(self.lora_rank)
        return [
            *_gradients(self._main_calls, is_frozen),
            *_gradients(self._adapters(), False),
            *self._casts("mn"),
        ]

    @property
    def layers_saved_bytes(self) -> int:
        """The backward pass reads so many bytes again. Adapters read what their matrix does."""
        inside = (call for call in self._main_calls if call.role == Role.LAYER)
        return sum(call.calls * _saved_bytes(call, self._dtype) for call in inside)

    @property
    def stream_bytes(self) -> int:
        return self._dtype.bytes_of(self.step.tokens * self.weights.decoder.hidden)

    @property
    def loss_bytes(self) -> int:
        return _LOGIT_COPIES * self._main_calls[-1].op.inputs(self._dtype)[0].bytes

    @cached_property
    def adapter_parameters(self) -> int:
        """Each of a checkpoint's modules has two matrices of that rank, as in PEFT."""
        return self.lora_rank * sum(
            count * (module.n + stored.matrix.k)
            for stored, count in self.weights.matrices.items()
            if stored.matrix.kind in LINEAR_KINDS
            for module in stored.matrix.modules
        )

    @cached_property
    def held(self) -> list[Held]:
        """The experts, which fewer cards hold alike, are kept apart from the rest."""
        weights, split = self.weights, self.step.split
        share, size = split.stage_share(len(weights.decoder.layers)), self._dtype.size_bytes
        expert_bytes = share * sum(
            count * stored.bytes * stored.matrix.share_on_a_chip(split)
            for stored, count in weights.matrices.items()
            if stored.matrix.kind == "expert"
        )
        rest_bytes = weights.bytes_per_chip(split) - expert_bytes
        adapters = self.adapter_parameters * share / split.tp
        experts, rest = (0, adapters) if adapters else (expert_bytes / size, rest_bytes / size)
        return [
            *[Held(experts, expert_bytes, split.stage_gpus)] * bool(expert_bytes),
            Held(rest, rest_bytes + adapters * size, split.tp),
        ]

    @property
    def model_flops_per_token(self) -> int:
        """As in PaLM's MFU, attention counts with no causal mask, and nothing is run twice."""
        decoder, (own,) = self.weights.decoder, self.step.sequences
        table = decoder.vocabulary * decoder.hidden * (not decoder.tied)
        scores = sum(
            layers * part.heads * (part.head_dim + part.v_dim) * part.reach(own.length)
            for part, layers in decoder.parts.items()
            if isinstance(part, Heads)
        )
        per_weight = 4 if self.lora_rank else 6
        return per_weight * (decoder.active_parameters - table) + 6 * (
            scores + self.adapter_parameters
        )


def _gradients(calls: Iterable[OpCall], is_frozen: bool) -> Iterator[OpCall]:
    """Yields the backward ops. A frozen weight needs no gradient, but passes its input's on."""
    for call in calls:
        op = call.op
        if isinstance(op, CachedAttention) and not op.has_gradient:
            continue
        if is_frozen and call.role == Role.EMBEDDING:
            continue
        if isinstance(op, QuantizedLinear) or (is_frozen and isinstance(op, LayerMatmul)):
            yield call._replace(op=replace(op, n=op.k, k=op.n))
        elif isinstance(op, Differentiable):
            yield call._replace(op=replace(op, backward=True))
        else:
            yield call._replace(calls=call.calls * (1 if is_frozen and isinstance(op, Moe) else 2))


def _saved_bytes(call: OpCall, dtype: DType) -> int:
    op = call.op
    if isinstance(op, Moe):
        return dtype.bytes_of(op.rows * (2 * op.width + (2 + op.gated) * op.inner))
    if isinstance(op, Scan):
        return op.bytes - op.state_bytes
    # Weights are held anyway, and attention's output is kept as the next matmul's input.
    kept = {*getattr(op, "saved", ("x",))} - {"w", "y", "cos", "sin"}
    return sum(tensor.bytes for tensor in op.inputs(dtype) if tensor.name in kept)
