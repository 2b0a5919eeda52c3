"""Counts the bytes of a decoder's weights, in its checkpoint's formats or in a given one."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from perfcalc.dtypes import DType
from perfcalc.errors import InputError
from perfcalc.workloads.llm.decoder import Decoder, Quantization, Scheme
from perfcalc.workloads.llm.parts.base import (
    LINEAR_KINDS,
    QUANTIZED_KINDS,
    Matrix,
    Module,
    Part,
    Stored,
    Types,
)
from perfcalc.workloads.llm.split import Split
from perfcalc.workloads.weight_formats import WeightFormat, parse_weight_format, plain

BITSANDBYTES_EXPERTS = "bitsandbytes narrows only nn.Linear, so routed experts stay in 16 bits"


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
        """Embeddings, norms, biases, routers and the head keep this format, as is usual."""
        return self.given if self.given and not self.given.is_quantized else plain(self.dtype)

    @cached_property
    def parts(self) -> Counter[tuple[Part, tuple[Stored, ...]]]:
        """Each part comes with its matrices as stored, which can differ from layer to layer."""
        return Counter(
            (part, tuple(each for matrix in part.matrices for each in self._stored(layer, matrix)))
            for layer, part in self.decoder.placed_parts
        )

    def _stored(self, layer: int, matrix: Matrix) -> Iterator[Stored]:
        """Modules in different formats cannot be fused."""
        kinds = LINEAR_KINDS if self.given and self.given.is_codebook else QUANTIZED_KINDS
        usual = Scheme(self.given if self.given and matrix.kind in kinds else self.rest)

        def way_of(module: Module) -> tuple[Scheme, int]:
            place = layer, module
            return self._own.schemes.get(place, usual), self._own.spared.get(place, 0)

        for (scheme, spared), modules in groupby(matrix.modules, way_of):
            own = matrix._replace(modules=tuple(modules))
            yield Stored(own._replace(copies=own.copies - spared), *scheme)
            if spared:
                yield Stored(own._replace(copies=spared), *usual)

    @cached_property
    def matrices(self) -> Counter[Stored]:
        found = Counter[Stored]()
        for (_, weights), count in self.parts.items():
            for stored in weights:
                found[stored] += count
        return found

    @cached_property
    def scheme(self) -> Scheme:
        """Most of the quantized weights have this scheme, if there are any."""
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
        """These say where the checkpoint's own scheme is followed only roughly."""
        if self.given and self.given.is_codebook and self.decoder.expert_count:
            return (f"--weight-dtype {self.given.name}: {BITSANDBYTES_EXPERTS}.",)
        return self._own.remarks

    @cached_property
    def bytes(self) -> int:
        matrices = self.matrices.items()
        others = self.decoder.parameters - sum(n * stored.matrix.elements for stored, n in matrices)
        return self.rest.dtype.bytes_of(others) + sum(n * stored.bytes for stored, n in matrices)

    @property
    def table_bytes(self) -> int:
        """The embedding takes so many bytes, and so does a head that is not quantized."""
        return self.rest.dtype.bytes_of(self.decoder.vocabulary * self.decoder.hidden)

    def bytes_per_chip(self, split: Split) -> float:
        """A chip holds an even share, corrected for the matrices that are shared out otherwise."""
        more_bytes = sum(
            count * stored.bytes * (stored.matrix.share_on_a_chip(split) - 1 / split.tp)
            for stored, count in self.matrices.items()
        )
        decoder, whole_bytes = self.decoder, self.bytes / split.tp + more_bytes
        if split.pp == 1:
            return whole_bytes
        # A pipeline's first stage has the embedding, and its last the head.
        end_bytes = self.table_bytes / split.tp
        layers_bytes = max(0, whole_bytes - end_bytes * (2 - decoder.tied))
        return layers_bytes * split.stage_share(len(decoder.layers)) + end_bytes


def stored_and_run(
    decoder: Decoder,
    usual: DType,
    supported: Iterable[DType],
    dtype: DType | None = None,
    given: WeightFormat | None = None,
    kv: DType | None = None,
) -> tuple[Weights, Types]:
    """Says how a model is stored and multiplied on a chip whose own 16-bit type is `usual`.

    A narrow `dtype` is for the matmuls alone: what lies between them stays in 16 bits.
    """
    activations, own = dtype if dtype and dtype.bits >= 16 else usual, decoder.quantization
    matmul = dtype or activations
    if not given and matmul.bits < 16 and not (own and own.schemes):
        given = parse_weight_format(matmul)
    weights = Weights(decoder, activations, given)
    if matmul != activations and not weights.format.is_quantized:
        raise InputError(
            f"--weight-dtype: {matmul.name} matmuls need narrow weights; drop one of the two"
        )
    types = Types(matmul, activations, kv or (own and own.kv_dtype) or activations)
    if dtype or activations.bits < 16:
        return weights, types
    as_stored, inputs = frozenset(supported), weights.scheme.inputs
    matmul = inputs if inputs in as_stored else matmul
    return weights, types._replace(matmul=matmul, as_stored=as_stored)
