"""The constants behind `predict`: their names and meanings."""

from typing import NamedTuple

from perfcalc.dtypes import DTYPES

RANGE_SHARE = 0.9
RANGE_KEYS = ("short_low", "short_high", "long_low", "long_high")
LONG_S = 15e-6
"""Shorter ops are mostly launch and latency, and have a range of their own."""
MEANINGS = {
    "cool_share": "a cool SM's rate, over the peak",
    "matmul_share": "the rate of its two products, over the library's best matmul",
    "compute_share": "of the probed rate of its unit",
    "heat_share": "of what the probed matmul loses to the peak, the part that comes with time",
    "heating_us": "microseconds in which half of that has come",
    "load_bytes_per_clock": "what one SM takes in",
    "l2_bytes_per_clock": "what the L2 gives each SM when all load",
    "store_bytes_per_clock": "what one SM puts out",
    "sum_bytes_per_clock": "each SM's rate in merging the splits of k",
    "step_clocks": "a step's fixed cost",
    "softmax_clocks": "a step's exponentials that no product hides",
    "block_clocks": "a block's fixed cost",
    "block_clocks_per_column": "a block's fixed cost, for each column of a head",
    "row_clocks": "an SM's work for each row",
    "element_clocks": "an SM's work for each element",
    "tanh_clocks": "an SM's work for each element, in the tanh form",
    "erf_clocks": "the same in the erf form",
    "exposed_stores": "the share of a store that the next tile does not hide",
    "tail_blocks": "blocks that an SM still runs when others are done, under a mask",
    "off_sector_loads": "more loading when rows start off a 32-byte boundary",
    "off_sector_stores": "more storing in that case",
    "off_fetch_l2": "more L2 traffic when rows start off a 64-byte boundary",
    "off_sector_l2": "and more again off a 32-byte one",
    "off_line_loads": "more loading when they start off a 128-byte boundary",
    "off_line_dram": "more DRAM traffic in that case",
    "off_sector_dram": "and off a 32-byte one, if several tiles read them",
    "width_gain": "the power of the alignment that the load rate grows with",
    "odd_nt_cost": "more loading for rows of an odd length, when both operands lie along k",
    "dram_share": "of the probed DRAM bandwidth",
    "dram_queue": "the wait for DRAM at half load, over the round trip",
    "load_queue": "the same for an SM's loads",
    "issue_queue": "the same for an SM's arithmetic",
    "fill_latencies": "DRAM latencies before the first result and after the last",
    "crowd_latencies": "more of them, when many first loads come at once",
    "crowd_kib": "the reads at which half of those show",
    "crowd_elements": "the elements at which half of those show",
    "merge_launches": "the kernel that merges splits, in empty launches",
    "row_latencies": "DRAM latencies for a row, beside its loads",
    "trip_latencies": "DRAM latencies for each load that a thread makes in turn",
    "wide_trip_share": "those of a 32-bit type, over those of a 16-bit one",
    "warm_share": "a later wave's wait, over the first one's",
    "l2_share": "of the L2, what the resident rows can fill before half of them miss",
    "l2_edge": "how sharply they start to",
    "sharpness": "how little two limits add to each other: the power of their norm, less 1",
    "dram_sharpness": "the same for the SMs and the memory",
    "evened_odds": "the odds that another tile size evens out a last wave",
    "reread_share": "of the weights that each wave would read again, what a better order leaves",
    "kept_share": "of the L2, the weights at which half of those reads miss",
    "tiles_per_sm": "tiles that share one such read, for each SM",
    "stride_cost": "more loading with a stride",
    "turn_launches": "kernels that turn channels-first tensors, in empty launches",
    "turn_passes": "their traffic, over the op's own",
    "tap_clocks": "an SM's work for each tap of an output",
    "tap_power": "the power of the taps that it grows with",
    "tap_latencies": "DRAM latencies for each tap",
    "split_share": "the rate of the products where the keys are split, over the best matmul",
    "split_clocks": "a step's exponentials there",
    "mask_clocks": "a step's work on a mask",
    "dropout_clocks": "a step's work on dropout",
    "rows_per_sm": "rows that an SM works on at once",
    "serial_clocks": "the wait for each element, of those that are taken in turn",
    "serial_power": "the power of their number that the wait grows with",
    "step_share": "a large kernel's time inside a step, over its time alone",
    "warm_gain": "how much faster a small one is there, with its inputs in the L2",
    "warm_l2_share": "of the L2, the traffic at which half of that gain is left",
    "start_launches": "a kernel's own start, in empty launches",
    "narrowing_passes": "the traffic of narrowing an input, over the input's size",
    "busiest_deviations": "how far over the mean the busiest GPU is, over a normal law's largest",
    "ends_depth": "the depth of a product that costs as much as a tile's start and end",
    "padding_rows": "rows of padding for an expert with one token",
    "padding_power": "the power of its tokens that they grow with",
    "width_passes": "times that a routed token crosses memory at the model's width",
    "inner_passes": "the same at an expert's width",
    "every_width_passes": "those at the model's width for every choice, on any GPU",
    "every_inner_passes": "the same at an expert's width",
    "own_launches": "its other kernels' starts, in empty launches",
    "expert_clocks": "the sorting of tokens, for each expert",
    "link_share": "of the link to the host, what a copy of pinned memory reaches",
    "staged_gb_per_s": "the rate of a copy of pageable memory, in GB/s",
    "start_us": "microseconds for a collective of almost nothing between two cards",
    "hop_us": "more of them for each further card",
    "quick_share": "the rate of the protocol for small messages, over that for large ones",
    "bulk_us": "microseconds that the protocol for large ones adds",
    "bulk_hop_us": "more of them for each further card",
    "share_of_2": "of the link, what large messages reach among two cards",
    "share_of_4": "the same among four",
    "share_of_8": "the same among eight or more",
    "matrix_share": "the library's best 16-bit matmul, over the peak",
    "fp32_share": "its best fp32 matmul, over that peak",
    "copy_share": "the best rate at which memory streams, over its peak",
    "short_low": "the 5th percentile of measured over estimated time, for short ops",
    "short_high": "the 95th",
    "long_low": "the 5th, for long ops",
    "long_high": "the 95th",
}

RENAMED = {"evened_share": "evened_odds", "tail_share": "tail_blocks"}
"""Specs that were saved with the former names still open."""
HIGHEST = {
    # A probed ceiling is 0.8 or more of a matmul's peak, and 0.9 or more of the memory's.
    **{"compute_share": 1.25, "split_share": 1.25, "dram_share": 1.1},
    # A cool SM runs at its boost clock, up to a tenth over the one that the peak is quoted at.
    **{"cool_share": 1.1, "matmul_share": 1.25 * 1.1},
    **dict.fromkeys(("heat_share", "exposed_stores", "warm_share", "reread_share"), 1.0),
    **dict.fromkeys(("l2_share", "kept_share", "warm_l2_share", "quick_share", "link_share"), 1.0),
}
"""A fit keeps each share within what its meaning allows."""


class Shares(NamedTuple):
    """A chip with no probes reaches these shares of its peaks: a spec's `calibration.rates`."""

    matrix_share: float = 0.8
    fp32_share: float = 0.8
    copy_share: float = 0.9


USUAL_SHARES, RATES = Shares(), Shares._fields


class KernelConstants(NamedTuple):
    constants: tuple[str, ...]
    dtypes: tuple[str, ...]
    """The constants were fitted on these types."""
    base: str | None = None
    """The other constants are those of this kernel, unless a spec gives them too."""

    @property
    def every_constant(self) -> tuple[str, ...]:
        shared = KERNELS[self.base].constants if self.base else ()
        return tuple(dict.fromkeys((*self.constants, *shared)))


_HALVES, _PLAIN = ("bf16", "fp16"), ("bf16", "fp16", "fp32")
_VARIED = (
    "cool_share",
    "load_bytes_per_clock",
    "store_bytes_per_clock",
    "fill_latencies",
    "merge_launches",
)
_MATMUL = (
    *(*_VARIED, "heat_share", "heating_us", "step_clocks", "load_queue", "exposed_stores"),
    *("l2_bytes_per_clock", "sum_bytes_per_clock", "dram_share", "dram_queue", "crowd_latencies"),
    *("crowd_kib", "off_sector_loads", "off_sector_stores", "off_fetch_l2"),
    *("off_sector_l2", "off_line_loads", "off_line_dram", "off_sector_dram"),
    *("reread_share", "kept_share", "tiles_per_sm", "evened_odds"),
)
_FLAT = ("dram_share", "fill_latencies", "crowd_latencies", "crowd_elements")
_ROWS = (
    *("row_latencies", "trip_latencies", "wide_trip_share", "warm_share", "row_clocks"),
    *("element_clocks", "issue_queue", "dram_queue"),
)
_GENERAL = ("compute_share", "dram_share", "fill_latencies")
_REREAD = (*_ROWS, "l2_share", "l2_edge")
_TILED = (
    *("compute_share", "load_bytes_per_clock", "sharpness", "step_clocks", "block_clocks"),
    *("store_bytes_per_clock", "evened_odds", "dram_share", "dram_sharpness", "crowd_kib"),
    *("fill_latencies", "crowd_latencies", "sum_bytes_per_clock", "merge_launches"),
)
_CONV = (*_TILED, "stride_cost", "turn_launches", "turn_passes")
_DEPTHWISE = (
    *("element_clocks", "tap_clocks", "tap_power", "stride_cost", "dram_share", "dram_sharpness"),
    *("fill_latencies", "tap_latencies"),
)
_ATTENTION = ("matmul_share", "softmax_clocks", "dram_share", "dram_sharpness", "fill_latencies")
_CHUNK = (*_ATTENTION, "block_clocks", "split_share", "split_clocks", "merge_launches")
_BLOCKWISE = (
    *_ATTENTION,
    "mask_clocks",
    "dropout_clocks",
    "block_clocks_per_column",
    "tail_blocks",
)
_STREAM = ("dram_share", "element_clocks", "sharpness", "fill_latencies")
_SERIAL = ("row_clocks", "rows_per_sm", "serial_clocks", "serial_power")
_STEP = ("step_share", "warm_gain", "warm_l2_share", "start_launches")
_LINEAR = (*_TILED, "serial_clocks", "serial_power", "narrowing_passes", "row_clocks")
_MOE = (
    *("compute_share", "dram_share", "dram_sharpness", "ends_depth", "padding_rows"),
    *("padding_power", "serial_clocks", "serial_power", "busiest_deviations", "width_passes"),
    *("inner_passes", "every_width_passes", "every_inner_passes", "own_launches", "expert_clocks"),
)
_COLLECTIVE = (
    *("start_us", "hop_us", "quick_share", "bulk_us", "bulk_hop_us"),
    *("share_of_2", "share_of_4", "share_of_8"),
)
_COLLECTIVES = "all_reduce all_reduce_server all_gather reduce_scatter all_to_all"
_NARROW = {"fp8": ("fp8",), "blocks": ("fp8",), "fp4": ("fp4",), "unpacking4": _HALVES}
_CONVOLUTIONS = """
    conv conv_1x1 conv_1x1_strided conv_large conv_stem conv_patch conv_grouped conv_dx conv_dw
    conv_1x1_first conv_stem_dw conv_grouped_backward conv_grouped_odd conv_grouped_odd_backward
"""
# `transfer` is no longer used, and stays so that specs that were calibrated with it open.
_BY_ELEMENT = """
    vectorized costly cast strided transposed dropout cat cat_strided shuffle sort scatter pool
    pool_backward optimizer foreach random transfer batchnorm_eval_last
    pool_average_backward scatter_add resize_last resize_backward resize_backward_last
    resize_nearest resize_nearest_last resize_nearest_backward resize_nearest_backward_last
    embedding_bag compiled compiled_rows compiled_costly compiled_sliced compiled_random
    compiled_transposed compiled_contended compiled_atomic compiled_pooled
"""
_BY_ROW = """
    reduce_rows reduce_columns loss log_softmax softmax_unaligned norm_unaligned softmax_narrow
    layernorm_narrow rmsnorm_narrow softmax_warp_backward softmax_backward layernorm_backward
    rmsnorm_backward batchnorm batchnorm_last batchnorm_backward batchnorm_backward_last groupnorm
    groupnorm_backward batchnorm_eval scatter_sorted embedding_backward embedding_unsorted
"""
KERNELS = {
    "matmul": KernelConstants(_MATMUL, _HALVES),
    "matmul_fp8": KernelConstants(_VARIED, ("fp8",), "matmul"),
    "matmul_tf32": KernelConstants(_VARIED, ("tf32",), "matmul"),
    "matmul_fp32": KernelConstants(_VARIED, ("fp32",), "matmul"),
    "matmul_unaligned": KernelConstants((*_VARIED, "width_gain"), _HALVES, "matmul"),
    "attention_prefill": KernelConstants(
        (
            *("matmul_share", "softmax_clocks", "block_clocks_per_column", "tail_blocks"),
            *("dram_queue", "fill_latencies"),
        ),
        _HALVES,
    ),
    "attention_decode": KernelConstants(
        (
            *("load_bytes_per_clock", "block_clocks", "dram_share", "dram_queue"),
            *("fill_latencies", "merge_launches"),
        ),
        _HALVES,
    ),
    "gelu": KernelConstants((*_FLAT, "tanh_clocks", "erf_clocks", "dram_queue"), _PLAIN),
    "add": KernelConstants(_FLAT, _PLAIN),
    "softmax_warp": KernelConstants(_ROWS, _PLAIN),
    "softmax_registers": KernelConstants(_ROWS, _PLAIN),
    "softmax_long": KernelConstants(_REREAD, _PLAIN),
    "layernorm": KernelConstants(_REREAD, _PLAIN),
    "rmsnorm": KernelConstants(_REREAD, _PLAIN),
    "matmul_bias": KernelConstants(_VARIED, _HALVES, "matmul"),
    "matmul_older": KernelConstants(_TILED, _HALVES),
    "matmul_long": KernelConstants(_TILED, _HALVES),
    "matmul_vocabulary": KernelConstants(
        (*_TILED, "width_gain", "off_sector_stores", "odd_nt_cost"), _HALVES
    ),
    "bmm": KernelConstants(_TILED, _HALVES),
    "bmm_ragged": KernelConstants(
        ("compute_share", "block_clocks", "fill_latencies"), _HALVES, "bmm"
    ),
    "bmm_fp32": KernelConstants(
        ("compute_share", "load_bytes_per_clock", "block_clocks"), ("fp32",), "bmm"
    ),
    "bmm_unaligned": KernelConstants(
        (*_TILED, "width_gain", "off_sector_stores", "odd_nt_cost"), _HALVES
    ),
    **dict.fromkeys(
        _CONVOLUTIONS.split(),
        KernelConstants(_CONV, (*_HALVES, "tf32")),
    ),
    **{
        f"depthwise{first}{way}": KernelConstants(_DEPTHWISE, _HALVES)
        for first in ("", "_first", "_native")
        for way in ("", "_dx", "_dw")
    },
    "conv_fallback": KernelConstants(("compute_share",), (), "conv"),
    "attention_chunk": KernelConstants(_CHUNK, _HALVES),
    **{
        f"attention_{library}{way}": KernelConstants(_BLOCKWISE, _PLAIN)
        for library in ("cudnn", "flash", "efficient")
        for way in ("", "_backward")
    },
    **dict.fromkeys(_BY_ELEMENT.split(), KernelConstants(_STREAM, _PLAIN)),
    "resize": KernelConstants((*_STREAM, "rows_per_sm", "serial_clocks"), _PLAIN),
    "embedding": KernelConstants((*_STREAM, "row_clocks"), _PLAIN),
    **dict.fromkeys(_BY_ROW.split(), KernelConstants((*_STREAM, *_SERIAL), _PLAIN)),
    **dict.fromkeys(("step_matrix", "step_vector"), KernelConstants(_STEP, _PLAIN)),
    **{f"linear_{kind}": KernelConstants(_LINEAR, dtypes) for kind, dtypes in _NARROW.items()},
    "linear_int8": KernelConstants(_LINEAR, ("int8",)),
    "linear_unpacking8": KernelConstants(_LINEAR, _HALVES),
    **dict.fromkeys(("moe", "moe_mxfp4"), KernelConstants(_MOE, _HALVES)),
    **{f"moe_{kind}": KernelConstants(_MOE, dtypes) for kind, dtypes in _NARROW.items()},
    **{
        f"{name}{link}": KernelConstants(_COLLECTIVE, tuple(DTYPES))
        for name in _COLLECTIVES.split()
        for link in ("", "_pcie")
    },
    "host_copy": KernelConstants(("link_share", "staged_gb_per_s"), _PLAIN),
    "general": KernelConstants(_GENERAL, ()),
    "general_matrix": KernelConstants(_GENERAL, ()),
}
