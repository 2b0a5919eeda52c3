"""What cuBLAS takes for a batch of matmuls."""

from perfcalc.dtypes import DType
from perfcalc.models.predict.estimators import matmul
from perfcalc.models.predict.walk import KernelModel, estimates
from perfcalc.workloads.ops.matmul import Bmm


@estimates("bmm")
def choose(op: Bmm, dtype: DType) -> KernelModel | None:
    if op.batch == 1 and not op.is_ragged:
        return matmul.choose(op, dtype)
    if dtype.name == "fp32":  # off the tensor cores, alignment matters little
        return KernelModel("bmm_fp32", matmul.split_walk)
    if op.is_ragged or matmul.is_aligned(op, dtype):
        return KernelModel("bmm_ragged" if op.is_ragged else "bmm", matmul.split_walk)
    return KernelModel("bmm_unaligned", matmul.unaligned_walk)
