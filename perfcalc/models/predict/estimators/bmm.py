"""What cuBLAS takes for a batch of matmuls."""

import numpy as np

from perfcalc.dtypes import DType
from perfcalc.models.gpu import Gpu
from perfcalc.models.predict.estimators import matmul
from perfcalc.models.predict.tiled import Products, fastest_tiling
from perfcalc.models.predict.walk import Constants, KernelModel, Walk, columns, estimates
from perfcalc.workloads.ops.matmul import Bmm


@estimates("bmm")
def choose(op: Bmm, dtype: DType) -> KernelModel | None:
    if op.batch == 1 and not op.is_ragged:
        return matmul.choose(op, dtype)
    if op.is_ragged:
        return KernelModel("bmm_ragged", walk)
    return KernelModel("bmm" if matmul.is_aligned(op, dtype) else "bmm_unaligned", walk)


def walk(ops: list[Bmm], gpu: Gpu, c: Constants) -> Walk:
    products = Products(*columns(ops, "batch", "m", "n", "k", dtype=gpu.dtype))
    widths = np.array([matmul.aligned_elements(op) for op in ops])
    slowdown = 1 / np.minimum(widths, 4) ** getattr(c, "width_gain", 0)
    return fastest_tiling(products, gpu, c, slowdown)
