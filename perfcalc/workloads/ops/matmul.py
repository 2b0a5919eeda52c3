"""Matrix products."""

from dataclasses import KW_ONLY, dataclass, field, replace
from typing import ClassVar, NamedTuple

from perfcalc.dtypes import DTYPES, INDEX, DType, parse_dtype
from perfcalc.workloads.ops.base import Differentiable, Op, Tensor, Tensors, hint
from perfcalc.workloads.ops.gather import CrossEntropy
from perfcalc.workloads.ops.rows import Gelu, Sum, SwiGlu


class Gemm(NamedTuple):
    """The sizes of `x[m,k] @ w[n,k].T`."""

    m: int
    n: int
    k: int

    @property
    def macs(self) -> int:
        return self.m * self.n * self.k

    @property
    def flops(self) -> int:
        return 2 * self.macs

    @property
    def operands(self) -> int:
        return (self.m + self.n) * self.k


@dataclass(frozen=True)
class Matmul(Differentiable):
    name = "matmul"
    example = "m=4096 n=4096 k=4096"
    unit = "matrix"
    saved = ("x", "w")
    options = ("bias", "layout")
    choices: ClassVar[dict[str, tuple[str, ...]]] = {"layout": ("nt", "nn", "tn", "tt")}

    m: int
    n: int
    k: int
    _: KW_ONLY
    out: DType | None = field(default=None, metadata={"read": parse_dtype})
    bias: bool = False
    layout: str = "nt"
    """Each operand of `[m,k] @ [k,n]` is stored as it is (n) or transposed (t)."""
    is_ragged: bool = hint(False)
    """Its groups share out the rows unevenly, as experts do."""
    has_padded_rows: bool = hint(False)
    """The operands' rows have odd lengths, but are padded to start on 16-byte boundaries."""
    is_older_kernel: bool = hint(False)
    """cuBLAS ran it on a kernel that was written for Ampere, on a later GPU."""

    @property
    def gemm(self) -> Gemm:
        return Gemm(self.m, self.n, self.k)

    @property
    def groups(self) -> int:
        """The op is this many products of that size, each with its own `w`."""
        return 1

    @property
    def forward_flops(self) -> int:
        return 2 * self.groups * self.m * self.n * self.k

    def _matrix(self, name: str, shape: tuple[int, int], dtype: DType, is_flipped: bool) -> Tensor:
        return Tensor(name, shape, dtype, order=(1, 0) if is_flipped else None)

    def inputs(self, dtype: DType) -> Tensors:
        x = self._matrix("x", (self.m, self.k), dtype, self.layout[0] == "t")
        w = self._matrix("w", (self.n, self.k), dtype, self.layout[1] == "n")
        return (x, w, Tensor("bias", (self.n,), dtype.product)) if self.bias else (x, w)

    def outputs(self, dtype: DType) -> Tensors:
        return (self._matrix("y", (self.m, self.n), self.out or dtype.product, False),)

    @property
    def parts(self) -> tuple[Op, ...]:
        """The backward pass is `dy @ w`, `dy.T @ x`, and a sum over the rows for the bias."""
        if not self.backward:
            return (self,)
        plain, (m, n, k) = replace(self, backward=False, bias=False, out=None), self.gemm
        x_layout, w_layout = self.layout[0], self.layout[1]
        return (
            replace(plain, n=k, k=n, layout="nn" if w_layout == "t" else "nt"),
            replace(plain, m=n, n=k, k=m, layout="tn" if x_layout == "n" else "tt"),
            *[Sum(m=self.groups * m, n=n, over="m")] * self.bias,
        )


@dataclass(frozen=True, kw_only=True)
class Bmm(Matmul):
    name = "bmm"
    example = "batch=96 m=512 n=512 k=64"

    batch: int = 1

    @property
    def groups(self) -> int:
        return self.batch

    def _matrix(self, name: str, shape: tuple[int, int], dtype: DType, is_flipped: bool) -> Tensor:
        return Tensor(name, (self.batch, *shape), dtype, order=(0, 2, 1) if is_flipped else None)


class MatmulBiasGelu(Matmul):
    """The epilogue runs on the vector units, beside the matmul, and so adds no FLOPs to it."""

    name = "matmul_bias_gelu"

    def inputs(self, dtype: DType) -> Tensors:
        return (*super().inputs(dtype)[:2], Tensor("bias", (self.n,), dtype.product))

    @property
    def parts(self) -> tuple[Op, ...]:
        if not self.backward:
            return (self,)
        linear = Matmul(*self.gemm, bias=True, layout=self.layout, backward=True)
        return (Gelu(m=self.m, n=self.n, backward=True), *linear.parts)

    @property
    def elements_spilled(self) -> int:
        return 4 * self.m * self.n  # the bias and the GELU each read and write the result


@dataclass(frozen=True)
class MatmulSwiGlu(Op):
    """The op is `silu(x @ gate.T) * (x @ up.T)`, and `w` holds `n` rows of gate and then of up."""

    name = "matmul_swiglu"
    example = "m=8192 n=8192 k=2048"
    unit = "matrix"

    m: int
    n: int
    k: int

    @property
    def flops(self) -> int:
        return 4 * self.m * self.n * self.k

    def inputs(self, dtype: DType) -> Tensors:
        return Matmul(self.m, 2 * self.n, self.k).inputs(dtype)

    def outputs(self, dtype: DType) -> Tensors:
        return (Tensor("y", (self.m, self.n), dtype.product),)

    @property
    def parts(self) -> tuple[Op, ...]:
        return Matmul(self.m, 2 * self.n, self.k), SwiGlu(m=self.m, n=self.n)

    @property
    def elements_spilled(self) -> int:
        return 6 * self.m * self.n  # both products and the SiLU are each written and read


@dataclass(frozen=True)
class LinearCrossEntropy(Op):
    """The op sums the rows' cross-entropies of the logits `x @ w.T`, which need not be kept."""

    name = "linear_cross_entropy"
    example = "m=8192 n=128256 k=2048 gradient=1"
    unit = "matrix"

    m: int
    n: int
    k: int
    _: KW_ONLY
    gradient: bool = False
    """The op also gives the loss's gradients for x and for w."""

    @property
    def flops(self) -> int:
        return (6 if self.gradient else 2) * self.m * self.n * self.k

    def inputs(self, dtype: DType) -> Tensors:
        targets = Tensor("targets", (self.m,), INDEX, indexes=self.n, has_gradient=False)
        return (*Matmul(self.m, self.n, self.k).inputs(dtype), targets)

    def outputs(self, dtype: DType) -> Tensors:
        loss = Tensor("loss", (), max(dtype, DTYPES["fp32"], key=lambda x: x.bits))
        gradients = (Tensor(f"d{x.name}", x.shape, dtype.product) for x in self.inputs(dtype)[:2])
        return (loss, *gradients) if self.gradient else (loss,)

    @property
    def parts(self) -> tuple[Op, ...]:
        forward = Matmul(self.m, self.n, self.k), CrossEntropy(m=self.m, n=self.n)
        backward = (part for op in forward[::-1] for part in replace(op, backward=True).parts)
        return (*forward, *backward) if self.gradient else forward

    @property
    def elements_spilled(self) -> int:
        # The logits are written and read, and their logarithms written. Backward, those are read,
        # and the logits' gradient is written once and read by two matmuls.
        return (7 if self.gradient else 3) * self.m * self.n
