"""A decoder-only model is a list of layers, each made of parts."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, TypeVar

from perfcalc.dtypes import DType
from perfcalc.workloads.llm.parts.attention import Heads
from perfcalc.workloads.llm.parts.base import Cache, Matrix, Module, Part
from perfcalc.workloads.llm.parts.feed_forward import Experts
from perfcalc.workloads.weight_formats import WeightFormat

Kind = TypeVar("Kind", bound=Part)
HEAD_LAYER, MOST_CHIPS = -1, 1024


class DecoderLayer(NamedTuple):
    parts: tuple[Part, ...]
    norms: int = 2
    """The layer has so many norms at the model's width."""
    blocks: int = 2
    """A block adds to the residual stream, and ends in an all-reduce under tensor parallelism."""


class Scheme(NamedTuple):
    """A scheme says how some weights are stored, and in which narrow type they are multiplied."""

    format: WeightFormat
    inputs: DType | None = None


class Quantization(NamedTuple):
    """A checkpoint says this of itself. If it cannot be followed, `refusal` says why."""

    schemes: Mapping[tuple[int, Module], Scheme] = {}
    """The keys are a layer and a module. Other modules are not quantized."""
    kv_dtype: DType | None = None
    remarks: tuple[str, ...] = ()
    refusal: str = ""
    spared: Mapping[tuple[int, Module], int] = {}
    """So many of a quantized module's experts are skipped."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Decoder:
    name: str
    family: str
    layers: tuple[DecoderLayer, ...]
    hidden: int
    vocabulary: int
    outer: Part = field(default_factory=Part)
    """This part holds what lies in no layer, but for the embedding, the last norm and the head."""
    max_context: int | None = None
    norm: str = "rmsnorm"
    tied: bool = False
    dtype: DType | None = None
    quantization: Quantization | None = None
    checkpoint_bytes: int | None = None
    """The files beside the config hold so many bytes of these weights."""
    has_prediction_layers: bool = False
    """Its checkpoint has layers for multi-token prediction, which are not among `layers`."""
    remarks: tuple[str, ...] = ()

    def prediction_layer(self) -> "Decoder":
        """Multi-token prediction runs this draft: a projection, and a layer like the last."""
        last, own = len(self.layers) - 1, self.quantization
        merging = Matrix("merge", (Module(("eh_proj",), self.hidden),), 2 * self.hidden, "small")
        if own:
            kept = {(0, module): x for (at, module), x in own.schemes.items() if at == last}
            own = own._replace(schemes=kept, spared={})
        layers, outer = self.layers[last:], Part(matrices=(merging,))
        return replace(self, layers=layers, outer=outer, quantization=own)

    @cached_property
    def head(self) -> Part:
        """The head is there even when it is tied, and then stands for the embedding."""
        modules = (Module(("lm_head",), self.vocabulary),)
        return Part(matrices=(Matrix("head", modules, self.hidden, "head"),))

    @cached_property
    def placed_parts(self) -> list[tuple[int, Part]]:
        """Each part comes with its layer, in the order that a token meets them."""
        inside = [(index, part) for index, layer in enumerate(self.layers) for part in layer.parts]
        return [*inside, (HEAD_LAYER, self.outer), (HEAD_LAYER, self.head)]

    @cached_property
    def parts(self) -> Counter[Part]:
        return Counter(part for _, part in self.placed_parts)

    def usual(self, kind: type[Kind]) -> Kind | None:
        """Gives the commonest part of that kind."""
        return next((part for part, _ in self.parts.most_common() if isinstance(part, kind)), None)

    @cached_property
    def expert_count(self) -> int:
        return min((part.count for part in self.parts if isinstance(part, Experts)), default=0)

    @cached_property
    def parameters(self) -> int:
        norms = 1 + sum(layer.norms for layer in self.layers)
        rows = norms * (2 if self.norm == "layernorm" else 1) + self.vocabulary * (not self.tied)
        return rows * self.hidden + sum(n * part.parameters for part, n in self.parts.items())

    @property
    def active_parameters(self) -> int:
        """A token uses all but the experts that it does not choose. The embedding table counts."""
        return self.parameters - sum(n * part.idle_parameters for part, n in self.parts.items())

    @cached_property
    def caches(self) -> Counter[Cache]:
        return Counter(cache for _, part in self.placed_parts for cache in part.caches)

    @property
    def kv_elements_per_token(self) -> int:
        """A token adds so many elements to all layers' caches, as if none had a window."""
        return self.kv_elements(1)

    def kv_elements(self, context: int, tp: int = 1) -> int:
        """One sequence caches so many on one chip. A windowed layer forgets what lies behind it."""
        held = (n * c.held(context) / min(tp, c.kv_heads) for c, n in self.caches.items())
        return math.ceil(sum(held))

    @property
    def state_elements(self) -> int:
        return sum(n * part.state_elements for part, n in self.parts.items())

    def state_bytes(self, activations: DType) -> int:
        return sum(n * part.state_bytes(activations) for part, n in self.parts.items())

    @property
    def window(self) -> int | None:
        return next((cache.window for cache in self.caches if cache.window), None)

    @property
    def windowed_layers(self) -> int:
        return sum(n for part, n in self.parts.items() if isinstance(part, Heads) and part.window)

    @cached_property
    def even_splits(self) -> list[int]:
        """These tensor parallel sizes can share each layer evenly."""
        counts = range(1, MOST_CHIPS + 1)
        return [tp for tp in counts if all(part.splits_evenly(tp) for part in self.parts)]
