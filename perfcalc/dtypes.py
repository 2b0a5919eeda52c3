"""Data types and their names."""

from typing import NamedTuple

from perfcalc.errors import InputError, quoted, suggest


class DType(NamedTuple):
    name: str
    bits: float
    """A fraction, for quantized weights with their share of the scales."""
    torch_name: str | None = None

    def __str__(self) -> str:
        return self.name

    def bytes_of(self, elements: float) -> int:
        return int(-(-elements * self.bits // 8))

    @property
    def size_bytes(self) -> float:
        return self.bits / 8

    @property
    def product(self) -> "DType":
        """The type that a matmul in this one is written in."""
        return DTYPES["bf16"] if self.bits < 16 and self.name.startswith("fp") else self


DTYPES = {
    dtype.name: dtype
    for dtype in (
        DType("fp64", 64, "float64"),
        DType("fp32", 32, "float32"),
        DType("tf32", 32, "float32"),
        DType("bf16", 16, "bfloat16"),
        DType("fp16", 16, "float16"),
        DType("fp8", 8, "float8_e4m3fn"),
        DType("fp6", 6),
        DType("fp4", 4),
        DType("int8", 8, "int8"),
        DType("int4", 4),
    )
}
INDEX = DType("int64", 64, "int64")
"""The type of ids and targets. No chip is rated in it."""
_FP8_FORMS = ("e4m3", "e4m3fn", "e4m3fnuz", "e5m2", "e5m2fnuz")
_ALIASES = {
    "fp64": ("float64", "f64", "double"),
    "fp32": ("float32", "f32", "float"),
    "tf32": ("tensorfloat32",),
    "bf16": ("bfloat16",),
    "fp16": ("float16", "f16", "half"),
    "fp8": (
        *("float8", "f8", "mxfp8", "bf8"),
        *(prefix + form for prefix in ("", "fp8_", "float8_", "f8_") for form in _FP8_FORMS),
    ),
    "fp6": ("float6", "mxfp6", "e2m3", "e3m2"),
    "fp4": ("float4", "nvfp4", "mxfp4", "e2m1", "fp4_e2m1", "float4_e2m1fn", "float4_e2m1fn_x2"),
    "int8": ("i8", "s8", "uint8"),
    "int4": ("i4", "uint4"),
}
_BY_NAME = DTYPES | {alias: DTYPES[name] for name in _ALIASES for alias in _ALIASES[name]}
BY_TORCH_NAME = {
    f"torch.{d.torch_name}": d for d in DTYPES.values() if d.name != "tf32" and d.torch_name
}
"""The types by `str(tensor.dtype)`. No tensor has tf32, which is a way to multiply fp32."""


def parse_dtype(value: object, where: str = "--dtype") -> DType:
    """A data type by our name (`bf16`) or torch's (`bfloat16`, `torch.bfloat16`)."""
    if isinstance(value, DType):
        return value
    name = str(value).strip().lower().removeprefix("torch.").replace("-", "_")
    if name not in _BY_NAME:
        raise InputError(f"{where}: unknown data type {quoted(value)}; {suggest(name, DTYPES)}")
    return _BY_NAME[name]
