"""The results of ops that a GPU runs, and that the meta device refuses."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

aten = torch.ops.aten


def _packed(x: Tensor, lengths: Tensor, batch_first: bool) -> tuple[Tensor, Tensor]:
    """The lengths are on the CPU, and alone decide the shapes."""
    _, sizes = aten._pack_padded_sequence(
        torch.empty(x.shape[:2], device="cpu"), lengths, batch_first
    )
    return x.new_empty((int(sizes.sum()), *x.shape[2:])), sizes


def _grouped_product(x: Tensor, w: Tensor, *rest: Any, **named: Any) -> Tensor:
    """The meta kernel takes only bf16, where a GPU runs other types a group at a time."""
    return x.new_empty(aten._grouped_mm(x.bfloat16(), w.bfloat16(), *rest, **named).shape)


def _ctc_loss(scores: Tensor, targets: Tensor, *_: Any, **__: Any) -> tuple[Tensor, Tensor]:
    """Targets that lie end to end are taken to be equally long."""
    frames, batch = scores.shape[:2]
    states = 2 * (targets.numel() // batch) + 1
    return scores.new_empty(batch), scores.new_empty(batch, frames, states)


STAND_INS: dict[object, Callable[..., Any]] = {
    aten._pack_padded_sequence: _packed,
    aten._grouped_mm: _grouped_product,
    aten._ctc_loss: _ctc_loss,
    aten._ctc_loss_backward: lambda _, scores, *__, **___: torch.empty_like(scores),
}
