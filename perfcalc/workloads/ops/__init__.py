"""The catalogue of ops. A new op is one class, in any of these files."""

from importlib import import_module

for _module in (
    "attention",
    "collectives",
    "conv",
    "custom",
    "gather",
    "matmul",
    "quantized",
    "rows",
):
    import_module(f"{__name__}.{_module}")  # it fills OPS
