"""Launches the ops that work row by row."""

from __future__ import annotations

from typing import Any, NamedTuple

import torch

from perfcalc.kernels.common import toolchain
from perfcalc.kernels.common.chaining import chained
from perfcalc.kernels.common.kernel import OURS, Function, Kernel, ours
from perfcalc.kernels.common.rows.kernel import (
    column_sums_kernel,
    gradients_kernel,
    rows_kernel,
    shift_kernel,
)
from perfcalc.kernels.common.rows.pieces import RowShape
from perfcalc.kernels.common.rows.shapes import WORD_BYTES, RowConfig, config_for
from perfcalc.kernels.common.rows.summaries import merge_kernel
from perfcalc.kernels.common.toolchain import FUSED, compiled, next_power_of_two

_MERGED_AT_ONCE = 256
_SUMMED_TILE, _SHIFTED = (256, 16), 1024


class RowOp(NamedTuple):
    """An op is a few Triton functions of a `RowPiece`, which work element by element."""

    centre_term: Any = None
    """A row's centre is the mean of `centre_term(piece)`, or 0 if there is no such function."""
    term: Any = None
    """A row's sum is that of `term(piece, centre)`."""
    recentre: Any = None
    """`recentre(sum, gap, count)` moves a part's sum from its own centre to the whole row's."""
    finish: Any = None
    """The result is `finish(piece, centre, sum)`."""
    weight_term: Any = None
    """The weight's gradient is the sum of `weight_term(piece)` over the rows."""
    takes_max: bool = False
    """The centre is the largest `centre_term`, and not the mean."""


def map_rows(
    op: RowOp,
    x: torch.Tensor,
    *,
    dy: torch.Tensor | None = None,
    weight: torch.Tensor | None = None,
    bias: torch.Tensor | None = None,
    saved: tuple[torch.Tensor, ...] = (),
    epsilon: float = 0.0,
    summary: torch.Tensor | None = None,
    sums: torch.Tensor | None = None,
    config: RowConfig | None = None,
    in_place: bool = False,
) -> torch.Tensor:
    """Fills in `summary[2,m]`, and `sums[1 or 2,n]`: the gradients of the weight and the bias."""
    x, dy = _aligned(x), None if dy is None else _aligned(dy)
    n, gpu, vector = x.shape[-1], toolchain.gpu_of(x.device), WORD_BYTES // x.element_size()
    m, words, operands = x.numel() // n, n // vector, 1 + (dy is not None)
    is_aligned, sum_count = n % vector == 0, 0 if sums is None else len(sums)
    has_centre = op.centre_term is not None
    config = config or config_for(m, words, is_aligned, operands, sum_count, has_centre, gpu)
    parts = config.parts(words)
    last_words = words - (not is_aligned) - (parts - 1) * config.pieces * config.threads
    full_pieces = max(0, last_words) // config.threads
    shape = RowShape(config.rows, config.pieces, config.threads, vector, is_aligned, full_pieces)
    weight, bias = _vectors(weight, bias, vector)
    y = (x if in_place else torch.empty_like(x)) if op.finish else None
    posted = torch.full((m, parts), -1, dtype=torch.int64, device=x.device) if parts > 1 else None
    options = {"num_warps": max(1, config.rows * config.threads // gpu.warp_size), **chained(gpu)}

    def launch(outputs: tuple[Any, Any], lag: int = 0, is_summed: bool = False) -> None:
        rows_kernel[(-(-(m + lag) // config.rows) * parts,)](
            *(
                *op[:4],
                op.takes_max,
                x,
                dy,
                weight,
                bias,
                saved,
                *outputs,
                posted,
                m,
                n,
                parts,
                lag,
            ),
            *(epsilon, shape, next_power_of_two(parts) if lag else 0, is_summed),
            **options,
        )

    is_halved = sums is not None and parts == 2
    if parts > 1 + is_halved and (parts > _MERGED_AT_ONCE or y is None or sums is not None):
        summary = x.new_empty((2, m), dtype=torch.float32) if summary is None else summary
        launch((None, None))
        merge_kernel[(m,)](
            *(op.centre_term, op.recentre, op.takes_max, posted, summary, m, n, parts),
            *(shape, min(_MERGED_AT_ONCE, next_power_of_two(parts + 1))),
            **FUSED,
        )
        if y is not None and sums is None:
            launch((y, summary), is_summed=True)
    elif sums is None:
        lag = min(m, max(1, config.lag_bytes // (operands * n * x.element_size())))
        launch((y, summary), lag * (parts > 1))
    if sums is not None:
        # A multiple of the word's elements, so that all of a program's rows start alike.
        programs = max(1, config.programs_per_sm * gpu.sms // parts)
        programs = min(
            programs if is_aligned else -(-programs // vector) * vector, -(-m // config.rows)
        )
        partial = x.new_empty((len(sums), programs * config.rows, n), dtype=torch.float32)
        gradients_kernel[(programs, parts)](
            *(op.centre_term, op.term, op.finish, op.weight_term, x, dy, weight, saved, y, summary),
            *(tuple(partial), m, n, programs, epsilon, shape, config.stages, is_halved),
            **options,
        )
        column_sums_kernel[(-(-n // _SUMMED_TILE[1]), len(sums))](
            partial, sums, programs * config.rows, n, *_SUMMED_TILE, **chained(gpu)
        )
    return x if y is None else y


def _vectors(
    weight: torch.Tensor | None, bias: torch.Tensor | None, vector: int
) -> tuple[torch.Tensor | None, ...]:
    """If rows start inside a word, each vector is copied once for every place in a word."""
    given = tuple(each.contiguous() for each in (weight, bias) if each is not None)
    if given and (n := len(given[0])) % vector:
        copies = given[0].new_empty((len(given), vector, (n // vector + 2) * vector))
        shift_kernel[(-(-copies.shape[2] // _SHIFTED), vector)](
            given, copies, n, vector, _SHIFTED, **FUSED
        )
        given = tuple(copies)
    return (*given, None, None)[:2]


def _aligned(x: torch.Tensor) -> torch.Tensor:
    x = x.contiguous()
    return x.clone() if x.data_ptr() % WORD_BYTES else x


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
