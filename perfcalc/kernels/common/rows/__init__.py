"""Launches the ops that work row by row."""

from __future__ import annotations

from typing import Any, NamedTuple

import torch

from perfcalc.kernels.common import toolchain
from perfcalc.kernels.common.chaining import chained
from perfcalc.kernels.common.kernel import OURS, Function, Kernel, ours
from perfcalc.kernels.common.rows.kernel import column_sums_kernel, merge_kernel, rows_kernel
from perfcalc.kernels.common.rows.shapes import VECTOR_BYTES, Config, config_for
from perfcalc.kernels.common.toolchain import compiled, next_power_of_two

_MERGED_AT_ONCE = 256
_SUMMED_TILE = (128, 32)


class RowOp(NamedTuple):
    """Triton functions of a `Piece`, element by element."""

    centre_term: Any = None
    """(piece) -> what the centre is the mean of. With none, the centre is 0."""
    term: Any = None
    """(piece, centre) -> what is summed."""
    recentre: Any = None
    """(sum, its centre less the whole row's, count) -> that part's sum about the row's centre."""
    finish: Any = None
    """(piece, centre, sum) -> y."""
    weight_term: Any = None
    """(piece) -> what the weight's gradient is the sum of."""
    takes_max: bool = False
    """The centre is the largest x."""


def map_rows(
    op: RowOp,
    x: torch.Tensor,
    *,
    dy: torch.Tensor | None = None,
    weight: torch.Tensor | None = None,
    bias: torch.Tensor | None = None,
    saved: tuple[torch.Tensor | None, ...] = (None, None),
    epsilon: float = 0.0,
    summary: torch.Tensor | None = None,
    sums: torch.Tensor | None = None,
    config: Config | None = None,
) -> torch.Tensor:
    """Fills in `summary[2,m]`, and `sums[1 or 2,n]`: the gradients of the weight and the bias."""
    x, dy = _aligned(x), None if dy is None else _aligned(dy)
    weight, bias = (None if each is None else each.contiguous() for each in (weight, bias))
    n, gpu, vector = x.shape[-1], toolchain.gpu_of(x.device), VECTOR_BYTES // x.element_size()
    m, is_aligned, y = x.numel() // n, n % vector == 0, torch.empty_like(x) if op.finish else None
    span = n if is_aligned else n + vector - 1
    config = config or config_for(
        m, span, vector, 1 + (dy is not None), is_aligned, sums is not None, gpu
    )
    parts, teams = config.parts(span), -(-m // (config.rows * config.rounds))
    if not is_aligned:  # so that all of a program's rows have the same shift
        teams = min(-(-teams // vector) * vector, -(-m // config.rows))
    partial = (
        None
        if sums is None
        else x.new_empty((len(sums), teams * config.rows, n), dtype=torch.float32)
    )
    mail = torch.full((m, parts), -1, dtype=torch.int64, device=x.device) if parts > 1 else None
    is_exact = n % (config.block * config.pieces) == 0
    whole = (config.pieces if is_exact else n // config.block * (parts == 1)) * is_aligned

    def launch(outputs: tuple[Any, ...], slots: int = 0, is_summed: bool = False) -> None:
        rows_kernel[(teams * parts,)](
            *(*op, x, dy, weight, bias, *saved, *outputs, mail, m, n, teams, parts, epsilon),
            *(*config[:3], whole, vector, is_aligned, slots, config.stages),
            *(int(config.lags and slots > 0), is_summed),
            num_warps=config.warps,
            **chained(gpu),
        )

    gradients = (*(() if partial is None else partial), None, None)[:2]
    if parts == 1 or (parts <= gpu.sms and gpu.capability[0] >= 7):
        launch((y, summary, *gradients), next_power_of_two(parts) * (parts > 1))
    else:  # a team could not all run at once, so the row is read twice
        summary = x.new_empty((2, m), dtype=torch.float32) if summary is None else summary
        launch((None,) * 4)
        merge_kernel[(m,)](
            *(op.centre_term, op.recentre, op.takes_max, mail, summary, m, n, parts),
            *(config.block * config.pieces, vector, _MERGED_AT_ONCE),
        )
        if y is not None:
            launch((y, summary, *gradients), is_summed=True)
    if sums is not None:
        column_sums_kernel[(-(-n // _SUMMED_TILE[1]), len(sums))](
            partial, sums, teams * config.rows, n, *_SUMMED_TILE, **chained(gpu)
        )
    return x if y is None else y


def _aligned(x: torch.Tensor) -> torch.Tensor:
    x = x.contiguous()
    return x.clone() if x.data_ptr() % VECTOR_BYTES else x


def row_kernel(
    own: Function, trainable: Function, eager: Function, unfused: Function, typical_output: float
) -> Kernel:
    """Each function takes `x[m,n]`, then the op's vectors of length `n`."""
    return Kernel(
        reference=lambda _, *inputs: unfused(*inputs),
        contenders={
            OURS: ours(own, trainable),
            "torch": lambda *_: eager,
            "compile": lambda *_: compiled(eager),
            "unfused": lambda *_: unfused,
        },
        default_sizes={"m": 1, "n": 4096},
        default_elements=2**28,
        scaled_sizes=("m",),
        typical_output=typical_output,
    )
