"""The catalogue of ops. A new op is one class, in any of these files."""

from perfcalc.workloads.ops import (  # noqa: F401 (they fill OPS)
    attention,
    collectives,
    conv,
    custom,
    gather,
    matmul,
    quantized,
    rows,
)
