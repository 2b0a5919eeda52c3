"""The bytes that a decoder's weights take, in its checkpoint's format or in a given one."""

from dataclasses import dataclass
from functools import cached_property

from perfcalc.dtypes import DType
from perfcalc.errors import InputError
from perfcalc.workloads.llm.decoder import Decoder, Matrix
from perfcalc.workloads.llm.weight_formats import QUANTIZED_PARTS, WeightFormat, plain


@dataclass(frozen=True)
class Weights:
    decoder: Decoder
    dtype: DType
    given: WeightFormat | None = None

    def __post_init__(self) -> None:
        stored = self.decoder.quantization
        if stored and not stored.format and not self.given:
            raise InputError(f"{stored.refusal}; pass --weight-dtype to say how weights are stored")

    @cached_property
    def format(self) -> WeightFormat:
        """That of the bulk of the weights."""
        stored = self.decoder.quantization
        return self.given or (stored.format if stored else None) or plain(self.dtype)

    @cached_property
    def rest(self) -> WeightFormat:
        """That of embeddings, norms, biases, routers and the head, which nobody quantizes."""
        return plain(self.dtype) if self.format.is_quantized else self.format

    @property
    def name(self) -> str:
        return self.format.name

    @property
    def remarks(self) -> tuple[str, ...]:
        """Where the checkpoint's own scheme is followed only roughly."""
        stored = self.decoder.quantization
        return stored.remarks if stored and not self.given else ()

    def format_of(self, matrix: Matrix) -> WeightFormat:
        stored = self.decoder.quantization
        if stored and not self.given:
            return self.format if matrix.name in stored.matrices else self.rest
        return self.format if matrix.part in QUANTIZED_PARTS else self.rest

    @cached_property
    def bytes(self) -> int:
        matrices = self.decoder.matrices
        others = self.decoder.parameters - sum(matrix.elements for matrix in matrices)
        return self.rest.dtype.bytes_of(others) + sum(
            self.format_of(matrix).bytes_of(matrix.n, matrix.k) * matrix.layers * matrix.copies
            for matrix in matrices
        )
