"""The bytes that a decoder's weights take, in its checkpoint's formats or in a given one."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from perfcalc.dtypes import DType
from perfcalc.errors import InputError
from perfcalc.workloads.llm.decoder import Decoder, Quantization, Scheme
from perfcalc.workloads.llm.parts.base import Matrix, Module, Part, Stored
from perfcalc.workloads.llm.split import Split
from perfcalc.workloads.weight_formats import WeightFormat, plain

QUANTIZED_KINDS = ("attention", "mlp", "expert", "shared")


@dataclass(frozen=True)
class Weights:
    decoder: Decoder
    dtype: DType
    given: WeightFormat | None = None

    def __post_init__(self) -> None:
        if refusal := self._own.refusal:
            raise InputError(f"{refusal}; pass --weight-dtype to say how weights are stored")

    @cached_property
    def _own(self) -> Quantization:
        return (not self.given and self.decoder.quantization) or Quantization()

    @cached_property
    def rest(self) -> WeightFormat:
        """That of embeddings, norms, biases, routers and the head, which few quantize."""
        return self.given if self.given and not self.given.is_quantized else plain(self.dtype)

    @cached_property
    def parts(self) -> Counter[tuple[Part, tuple[Stored, ...]]]:
        """With their matrices as they are stored, which can differ from layer to layer."""
        return Counter(
            (part, tuple(each for matrix in part.matrices for each in self._stored(layer, matrix)))
            for layer, part in self.decoder.placed_parts
        )

    def _stored(self, layer: int, matrix: Matrix) -> Iterator[Stored]:
        """Modules in different formats cannot be fused."""
        usual = Scheme(self.given if self.given and matrix.kind in QUANTIZED_KINDS else self.rest)

        def scheme_of(module: Module) -> Scheme:
            return self._own.schemes.get((layer, module), usual)

        for scheme, modules in groupby(matrix.modules, scheme_of):
            yield Stored(matrix._replace(modules=tuple(modules)), *scheme)

    @cached_property
    def matrices(self) -> Counter[Stored]:
        found = Counter[Stored]()
        for (_, weights), count in self.parts.items():
            for stored in weights:
                found[stored] += count
        return found

    @cached_property
    def scheme(self) -> Scheme:
        """That of most of the quantized weights, if there are any."""
        elements = Counter[Scheme]()
        for stored, count in self.matrices.items():
            elements[Scheme(*stored[1:])] += count * stored.matrix.elements
        return max(elements, key=lambda each: (each.format.is_quantized, elements[each]))

    @property
    def format(self) -> WeightFormat:
        return self.scheme.format

    @property
    def name(self) -> str:
        return self.format.name

    @property
    def remarks(self) -> tuple[str, ...]:
        """Where the checkpoint's own scheme is followed only roughly."""
        return self._own.remarks

    @cached_property
    def bytes(self) -> int:
        matrices = self.matrices.items()
        others = self.decoder.parameters - sum(n * stored.matrix.elements for stored, n in matrices)
        return self.rest.dtype.bytes_of(others) + sum(n * stored.bytes for stored, n in matrices)

    def bytes_per_chip(self, split: Split) -> float:
        """An even share, corrected for the matrices that are shared out otherwise."""
        more_bytes = sum(
            count * stored.bytes * (stored.matrix.share_on_a_chip(split) - 1 / split.tp)
            for stored, count in self.matrices.items()
        )
        return (self.bytes / split.tp + more_bytes) * split.stage_share(len(self.decoder.layers))
