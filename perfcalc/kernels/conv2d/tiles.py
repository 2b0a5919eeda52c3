"""Chooses a convolution's kernel and tile with a model, and not by trying them."""

import math
from functools import lru_cache
from itertools import product

from perfcalc.dtypes import DType
from perfcalc.kernels.common.toolchain import GpuLimits, next_power_of_two
from perfcalc.kernels.conv2d.implicit import ConvConfig
from perfcalc.models.tile.box_tiles import DEPTH, SHAPES, BoxTile
from perfcalc.models.tile.hopper_time import STEP_BYTES, Tiling
from perfcalc.workloads.ops.conv import Conv2d

_SIDES = (16, 8, 4, 2, 1)
_GATHERED = (
    ConvConfig(64, 64, 64, 6, 4),
    ConvConfig(64, 128, 128, 4, 4),
    ConvConfig(128, 128, 64, 5, 8),
)


def portable_config(gpu: GpuLimits, op: Conv2d, dtype: DType) -> ConvConfig:
    """Tiles are large if there are enough of those to fill the chip."""
    depth = min(int(STEP_BYTES // dtype.size_bytes), max(16, next_power_of_two(op.channels)))
    filters = 128 if op.filters > 64 and dtype.bits == 16 else 64
    is_large = math.ceil(op.gemm.m / 128) * math.ceil(op.filters / filters) >= gpu.sms
    pixels, filters, stages = (128, filters, 3) if is_large else (64, 64, 6)
    stages = min(stages, gpu.smem_per_block // ((pixels + filters) * STEP_BYTES))
    return ConvConfig(pixels, filters, depth, stages, warps=4)


@lru_cache(4096)
def fastest_on_hopper(gpu: GpuLimits, op: Conv2d, dtype: DType) -> BoxTile | ConvConfig:
    """The op must have 16 bits and a stride of one. Small images go pixel by pixel."""
    outputs, steps = (op.batch, *op.output), math.prod(op.window) * math.ceil(op.channels / DEPTH)
    tilings: dict[BoxTile | ConvConfig, Tiling] = {}
    for pixels, width in SHAPES:
        boxes = [(pixels // (h * w), h, w) for h, w in product(_SIDES, _SIDES) if h * w <= pixels]
        boxes += [(1, 1, pixels)]
        tile = min((BoxTile(box, width) for box in boxes), key=lambda each: each.pairs(outputs))
        tiles = tile.pairs(outputs) * math.ceil(op.filters / width)
        tilings[tile] = Tiling("box", tile.rows, width, tiles, steps)
    for config in _GATHERED:
        tiles = math.ceil(op.gemm.m / config.pixels) * math.ceil(op.filters / config.filters)
        at_once = config.depth // DEPTH
        if tiles <= gpu.sms and op.channels % config.depth == 0:
            for splits in {1, max(1, min(6, gpu.sms // tiles, steps // at_once // 4))}:
                tiling = Tiling("gather", *config[:2], tiles, steps, splits, at_once)
                tilings[config._replace(splits=splits)] = tiling
    read_bytes = sum(x.bytes for x in op.inputs(dtype))
    return min(tilings, key=lambda each: tilings[each].time_us(gpu.sms, read_bytes))
