"""CUDA's autocast, for tensors that are on no device. The CPU's switch holds its state."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from unittest.mock import patch

import torch
from torch import Tensor
from torch.nn.functional import nll_loss
from torch.utils._pytree import tree_map_only

# The ops that CUDA's autocast runs in 16 bits, in fp32, and in the widest type among their inputs.
_NARROWED = """
    linear matmul __matmul__ __rmatmul__ mm bmm mv addmm addmv addbmm baddbmm addr einsum prelu
    conv1d conv2d conv3d conv_transpose1d conv_transpose2d conv_transpose3d convolution conv_tbc
    scaled_dot_product_attention lstm_cell gru_cell rnn_tanh_cell rnn_relu_cell lstm gru rnn_tanh
    rnn_relu linalg_matmul linalg_multi_dot linalg_vecdot chain_matmul
""".split()  # noqa: SIM905
_WIDENED = """
    softmax log_softmax layer_norm group_norm rms_norm sum prod cumsum cumprod norm logsumexp pow
    __pow__ __rpow__ __rtruediv__ exp expm1 log log2 log10 log1p rsqrt reciprocal softplus acos asin
    cosh sinh tan erfinv cosine_similarity cdist dist nll_loss nll_loss_nd kl_div l1_loss mse_loss
    smooth_l1_loss huber_loss binary_cross_entropy_with_logits square pdist renorm linalg_norm
    linalg_vector_norm linalg_matrix_norm cosine_embedding_loss hinge_embedding_loss
    margin_ranking_loss multi_margin_loss multilabel_margin_loss poisson_nll_loss soft_margin_loss
    triplet_margin_loss
""".split()  # noqa: SIM905
_PROMOTED = """
    addcdiv addcmul atan2 bilinear cross dot vdot grid_sampler index_put scatter_add tensordot
""".split()  # noqa: SIM905


class Autocast:
    def __init__(self) -> None:
        self._weights: dict[Tensor, Tensor] = {}

    @property
    def is_on(self) -> bool:
        return torch.is_autocast_enabled("cpu")

    @staticmethod
    @contextmanager
    def followed() -> Iterator[None]:
        begin = torch.autocast.__init__

        def on_the_cpu(
            self: Any, device_type: str, dtype: Any = None, *rest: Any, **named: Any
        ) -> None:
            begin(
                self,
                "cpu",
                dtype or (None if device_type == "cpu" else torch.float16),
                *rest,
                **named,
            )

        # Code that asks about autocast, as `custom_fwd` does, gets the CPU's state too.
        answers: Any = {
            name: partial(lambda ask, *_, **__: ask("cpu"), getattr(torch, name))
            for name in ("is_autocast_enabled", "get_autocast_dtype")
        }
        answers["get_autocast_gpu_dtype"] = answers["get_autocast_dtype"]
        cast = torch.amp.autocast_mode._cast
        with (
            patch.object(torch.autocast, "__init__", on_the_cpu),
            patch.multiple(torch, **answers),
            patch.object(torch.amp.autocast_mode, "_cast", lambda x, _, to: cast(x, "meta", to)),
        ):
            yield

    def cast(self, func: Any, args: Any, kwargs: Any) -> Any:
        """Returns the function to call, its arguments and its named arguments."""
        name = getattr(func, "__name__", "")
        if not self.is_on:
            self._weights.clear()
            if name in _NARROWED and len(types := _types_of(args[:2])) > 1:  # meta tensors allow it
                raise RuntimeError(f"{name.strip('_')} got both {' and '.join(types)}")
        elif name in _NARROWED:
            args, kwargs = tree_map_only(Tensor, self._narrowed, (args, kwargs))
        elif kwargs.get("dtype") is None and _is_widened(name, args):
            args, kwargs = tree_map_only(Tensor, _widened, (args, kwargs))
        elif name == "cross_entropy_loss" and _is_cast(args[0]):
            func = _cross_entropy
        return func, args, kwargs

    def _narrowed(self, x: Tensor) -> Tensor:
        """A weight is cast once, and kept until autocast ends."""
        if not _is_cast(x):
            return x
        narrow = self._weights[x] if x in self._weights else x.to(torch.get_autocast_dtype("cpu"))
        if x.is_leaf and x.requires_grad:
            self._weights[x] = narrow
        return narrow


def _widened(x: Tensor) -> Tensor:
    return x.float() if _is_cast(x) else x


def _cross_entropy(
    x: Tensor,
    target: Tensor,
    weight: Any = None,
    reduction: int = 1,
    ignore_index: int = -100,
    label_smoothing: float = 0,
) -> Tensor:
    """Autocast sees only its parts, so the softmax stays in 16 bits and what follows is widened."""
    axis, reduced = min(1, x.dim() - 1), ("none", "mean", "sum")[reduction]
    logs = x.log_softmax(axis)
    has_probabilities = target.shape == x.shape and target.is_floating_point()
    if not has_probabilities:
        loss = nll_loss(logs.float(), target, weight, ignore_index=ignore_index, reduction=reduced)
        if not label_smoothing:
            return loss
    spread = (logs * target if has_probabilities else logs).sum(axis, dtype=torch.float)
    spread = spread.sum() if reduction else spread
    return -spread if has_probabilities else loss - label_smoothing * spread


def _types_of(args: Any) -> list[str]:
    return sorted({str(x.dtype) for x in args if isinstance(x, Tensor) and _is_cast(x)})


def _is_widened(name: str, args: Any) -> bool:
    if name in _PROMOTED:
        return "torch.float32" in _types_of(args)
    return name in _WIDENED or "upsample_" in name


def _is_cast(x: Tensor) -> bool:
    return x.is_meta and x.is_floating_point() and x.dtype != torch.float64
