"""Describes how weights are stored: an element type, and the scales and zero points beside it."""

import math
import re
from typing import NamedTuple

from perfcalc.dtypes import DTYPES, DType, parse_dtype
from perfcalc.errors import InputError, quoted, suggest


class WeightFormat(NamedTuple):
    name: str
    dtype: DType
    description: str
    block: tuple[int | None, int | None] = (None, None)  # along n and k; None spans the matrix
    block_bits: float = 0  # of scale and zero point
    matrix_bytes: int = 0  # a second scale, over the blocks' own
    column_bytes: int = 0  # GPTQ's index from each input to its group
    is_codebook: bool = False  # only bitsandbytes stores weights so

    def __str__(self) -> str:
        return self.name

    @property
    def is_quantized(self) -> bool:
        return self.dtype.bits < 16

    def element(self, n: int, k: int) -> DType:
        """Gives the type of one weight of such a matrix, with its share of the scales."""
        return DType(self.name, 8 * self.bytes_of(n, k) / (n * k))

    def bytes_of(self, n: int, k: int) -> int:
        rows, columns = self.block
        blocks = -(-n // (rows or n)) * -(-k // (columns or k))
        beside = math.ceil(blocks * self.block_bits / 8) + self.matrix_bytes + k * self.column_bytes
        return self.dtype.bytes_of(n * k) + beside


def plain(dtype: DType) -> WeightFormat:
    return WeightFormat(dtype.name, dtype, dtype.name)


def scaled(
    name: str,
    element: str,
    block: tuple[int | None, int | None],
    scale_bits: int,
    zero_point: bool = False,
) -> WeightFormat:
    dtype, (rows, columns) = DTYPES[element], block
    if columns is None:
        span = "output channel" if rows else "matrix"
    else:
        span = f"{columns} weights" if rows == 1 else f"{rows}×{columns} block"
    scale = f"{'an' if scale_bits == 8 else 'a'} {scale_bits}-bit scale"
    description = f"{element} with {scale}{' and a zero point' * zero_point} per {span}"
    return WeightFormat(name, dtype, description, block, scale_bits + dtype.bits * zero_point)


def grouped(method: str, element: str, group: int | None, zero_point: bool = True) -> WeightFormat:
    """AWQ and GPTQ store integers in groups along k."""
    found = scaled(method, element, (1, group), 16, zero_point)
    if method != "gptq":
        return found
    description = f"{found.description}, and a 32-bit group index per input"
    return found._replace(description=description, column_bytes=4)


def codebook(name: str, double: bool) -> WeightFormat:
    """The 4-bit types of bitsandbytes index a table, so no tensor core multiplies them as is."""
    scale = "an 8-bit scale, itself scaled," if double else "a 32-bit scale"
    description = f"4-bit codes with {scale} per 64 weights"
    scale_bits = 8 + 32 / 256 if double else 32
    return WeightFormat(name, DTYPES["int4"], description, (1, 64), scale_bits, is_codebook=True)


FORMATS = {
    found.name: found
    for found in (
        *(plain(dtype) for dtype in DTYPES.values() if dtype.bits >= 16),
        scaled("fp8", "fp8", (1, None), 32),
        scaled("fp8-tensor", "fp8", (None, None), 32),
        scaled("fp8-block", "fp8", (128, 128), 32),
        scaled("mxfp8", "fp8", (1, 32), 8),
        scaled("mxfp6", "fp6", (1, 32), 8),
        scaled("mxfp4", "fp4", (1, 32), 8),
        scaled("nvfp4", "fp4", (1, 16), 8)._replace(matrix_bytes=4),
        scaled("int8", "int8", (1, None), 16),
        *(grouped(name, "int4", 128) for name in ("int4", "awq", "gptq")),
        codebook("nf4", double=False),
        codebook("nf4-double", double=True),
    )
}
_USUAL_FORM = {"fp6": "mxfp6", "fp4": "mxfp4"}


def parse_weight_format(text: object, where: str = "--weight-dtype") -> WeightFormat:
    """Reads a data type, a block format, or integers in groups of a given size (`int4-g32`)."""
    if isinstance(text, WeightFormat):
        return text
    name = text.name if isinstance(text, DType) else re.sub("[ _]", "-", str(text).strip().lower())
    if match := re.fullmatch(r"(int[48])-?g([1-9][0-9]{0,5})", name):
        return grouped(f"{match[1]}-g{match[2]}", match[1], int(match[2]))
    if name not in FORMATS:
        try:
            name = parse_dtype(text).name
        except InputError:
            fix = suggest(name, [*FORMATS, *_USUAL_FORM, "int4-g32"])
            raise InputError(f"{where}: unknown weight format {quoted(text)}; {fix}") from None
    return FORMATS[_USUAL_FORM.get(name, name)]
