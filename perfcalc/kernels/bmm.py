"""`x[batch,m,k] @ w[batch,n,k].T`, through the library."""

from perfcalc.kernels.common.kernel import Kernel
from perfcalc.kernels.matmul import library_contender, multiply, operands

KERNEL = Kernel(
    reference=multiply,
    inputs=operands,
    contenders={"torch": library_contender},
    default_sizes={"batch": 96, "m": 512, "n": 512, "k": 64},
    scaled_sizes=("batch", "m", "n"),
    dtypes=("bf16", "fp16", "fp32", "tf32"),
    split_inputs=(0, 1),
    typical_output=1.0,
)
