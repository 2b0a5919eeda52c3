"""Weights in 4 bits: each group of 128 along k has a scale, and an integer zero point.

A group's codes fill 16 words, in the order in which the tensor cores' threads want them. Column
`32w + 8p + 2t + e` lies in word `4t + w`, at bit `4p + 16e`. So thread `t` loads its four words at
once, and one shift and mask gives it a pair of neighbours.
"""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch.nn import functional

GROUP, WORDS = 128, 16
_LEVELS = 15


class Int4Weights(NamedTuple):
    codes: torch.Tensor
    """The codes are `[groups, n, 16]`, in int32."""
    scales: torch.Tensor
    """The scales are `[groups, n, 2]`, in 16 bits: each is followed by its zero point."""


def _shifts(device: torch.device) -> torch.Tensor:
    """Gives the bit at which each code starts, by `[p, t, e]`."""
    steps = torch.arange(4, dtype=torch.int32, device=device)
    return 4 * steps[:, None, None] + 16 * steps[:2]


def pack(codes: torch.Tensor, scales: torch.Tensor, zeros: torch.Tensor) -> Int4Weights:
    """`codes[n,k]` and `zeros[n,groups]` run from 0 to 15. A weight is (code - zero) × scale."""
    codes = functional.pad(codes.to(torch.int32), (0, -codes.shape[1] % GROUP))
    shifted = codes.view(len(codes), -1, 4, 4, 4, 2) << _shifts(codes.device)
    words = shifted.sum((3, 5), dtype=torch.int32).permute(1, 0, 3, 2)
    pairs = torch.stack([scales.T, zeros.T.to(scales.dtype)], 2)
    return Int4Weights(words.flatten(2).contiguous(), pairs.contiguous())


def quantize(w: torch.Tensor) -> Int4Weights:
    """Rounds to the nearest of 16 levels, which span each group's range and include 0."""
    groups = functional.pad(w.detach().float(), (0, -w.shape[1] % GROUP)).view(len(w), -1, GROUP)
    low, high = groups.amin(2, True).clamp(max=0), groups.amax(2, True).clamp(min=0)
    scales = ((high - low) / _LEVELS).clamp(min=torch.finfo(w.dtype).tiny).to(w.dtype)
    zeros = (-low / scales).round().clamp(0, _LEVELS)
    codes = ((groups / scales).round() + zeros).clamp(0, _LEVELS)
    return pack(codes.flatten(1), scales[..., 0], zeros[..., 0])


def unpack(weights: Int4Weights, k: int, dtype: torch.dtype) -> torch.Tensor:
    """Gives the weights as `[n,k]`."""
    words = weights.codes.unflatten(2, (4, 4)).permute(1, 0, 3, 2)[:, :, :, None, :, None]
    codes = (words >> _shifts(words.device) & _LEVELS).flatten(2).to(dtype)
    scales, zeros = weights.scales.to(dtype).transpose(0, 1).split(1, 2)
    w: torch.Tensor = (codes - zeros) * scales
    return w.flatten(1)[:, :k]
