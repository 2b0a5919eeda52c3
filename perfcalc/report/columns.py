"""Every key of every report, declared once with its heading and unit. Keys are promises."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from perfcalc import display, units

Value = str | float | bool | None
Record = dict[str, Value]
Row = dict[str, Any]
"""A record while it is worked on, by code that knows the type under each key."""


class Unit(NamedTuple):
    show: Callable[[Any], str]
    dimension: units.Dimension | None
    """How `--require` reads a value to compare with; None for text."""


TEXT = Unit(str, None)
SIZES = Unit(display.op_sizes, None)
YES_NO = Unit(lambda value: "yes" if value else "no", None)
NUMBER = Unit(display.number, units.NUMBER)
TIMES = Unit(display.times, units.NUMBER)
SHARE = Unit(display.percent, units.SHARE)
MEAN_ERROR = Unit(display.percent, units.SHARE._replace(name="error"))
ERROR = Unit("{:+.1%}".format, MEAN_ERROR.dimension)
CHANGE = Unit("{:+.1%}".format, units.SHARE)
TIME = Unit(display.seconds, units.TIME)
HERTZ = Unit(display.hertz, units.FREQUENCY)
BYTES = Unit(display.size, units.BYTES)
BANDWIDTH = Unit(display.bandwidth, units.BANDWIDTH)
FLOPS = Unit(display.flops, units.FLOPS)
RATE = Unit(display.rate, units.RATE)
INTENSITY = Unit(display.number, units.INTENSITY)
WATTS = Unit(display.watts, units.POWER)
JOULES = Unit(display.joules, units.ENERGY)


class Column(NamedTuple):
    heading: str
    unit: Unit


_DECLARED: dict[str, tuple[str, Unit]] = {
    # Shared
    "verdict": ("verdict", TEXT),
    "chip": ("chip", TEXT),
    "dtype": ("dtype", TEXT),
    "name": ("name", SIZES),
    "op": ("op", TEXT),
    "shape": ("shape", SIZES),
    "reason": ("reason", TEXT),
    "limit": ("limit", TEXT),
    "fits": ("fits", YES_NO),
    "flops": ("work", FLOPS),
    "bytes": ("traffic", BYTES),
    "macs": ("multiply-adds", NUMBER),
    "flops_per_byte": ("FLOP/B", INTENSITY),
    "macs_per_byte": ("MAC/B", NUMBER),
    "bound_s": ("bound", TIME),
    "estimate_s": ("estimate", TIME),
    "latency_s": ("latency", TIME),
    "clock_hz": ("clock", HERTZ),
    "utilization": ("utilization", SHARE),
    "fraction_of_peak": ("of peak", SHARE),
    "peak_flops_per_s": ("peak", RATE),
    "peak_bytes_per_s": ("peak bandwidth", BANDWIDTH),
    "ridge_flops_per_byte": ("ridge FLOP/B", INTENSITY),
    "ridge_macs_per_byte": ("ridge MAC/B", NUMBER),
    # Lists of ops
    "bias": ("bias", YES_NO),
    "layout": ("layout", TEXT),
    "total_flops": ("work", FLOPS),
    "total_bytes": ("traffic", BYTES),
    "total_macs": ("multiply-adds", NUMBER),
    "total_cycles": ("cycles", NUMBER),
    "total_time_s": ("total time", TIME),
    # chips
    "chips": ("chips", NUMBER),
    "title": ("title", TEXT),
    "aliases": ("also called", TEXT),
    "memory_bytes": ("memory", BYTES),
    "memory_reads_per_s": ("memory reads/s", NUMBER),
    "power_w": ("power", WATTS),
    "key": ("key", TEXT),
    "value": ("value", NUMBER),
    "text": ("value", TEXT),
    "source": ("source", TEXT),
    "citation": ("citation", TEXT),
    "mark": ("mark", TEXT),
    # peak
    "sparse": ("sparse", YES_NO),
    "unit": ("unit", TEXT),
    "matrix_flops_per_s": ("matrix", RATE),
    "vector_flops_per_s": ("vector", RATE),
    "matrix_to_vector": ("matrix / vector", TIMES),
    "datasheet_flops_per_s": ("datasheet", RATE),
    "flops_per_clock_per_sm": ("FLOP/clock per SM", NUMBER),
    # roofline
    "bound_flops_per_s": ("best rate", RATE),
    "measured_flops_per_s": ("measured", RATE),
    "fraction_of_bound": ("of bound", SHARE),
    "compute_s": ("compute time", TIME),
    "memory_s": ("memory time", TIME),
    "level": ("level", TEXT),
    "l2_bytes_per_s": ("L2 bandwidth", BANDWIDTH),
    "l2_ridge_flops_per_byte": ("L2 needs FLOP/B", INTENSITY),
    "smem_bytes_per_s": ("shared-memory bandwidth", BANDWIDTH),
    "unfused_bytes": ("unfused traffic", BYTES),
    "unfused_bound_s": ("unfused bound", TIME),
    "fusion_speedup": ("fusion gains", TIMES),
    "total_bound_s": ("total bound", TIME),
    "average_bound_s": ("bound of the average", TIME),
    # tile
    "block": ("block", TEXT),
    "stage_bytes": ("one stage", BYTES),
    "max_stages": ("stages that fit", NUMBER),
    "smem_ridge_flops_per_byte": ("shared memory needs FLOP/B", INTENSITY),
    "dram_ridge_flops_per_byte": ("DRAM needs FLOP/B", INTENSITY),
    "smem_fraction_of_peak": ("of peak, from shared memory", SHARE),
    "dram_fraction_of_peak": ("of peak, from DRAM alone", SHARE),
    "mma": ("MMA", TEXT),
    "operands_per_mac": ("operands per multiply-add", NUMBER),
    "a_reuse": ("uses of each A element", NUMBER),
    "b_reuse": ("uses of each B element", NUMBER),
    "tile": ("tile", TEXT),
    "rank": ("rank", NUMBER),
    "warps": ("warps", NUMBER),
    "group": ("group", NUMBER),
    "accumulators_per_thread": ("accumulator registers", NUMBER),
    "tensor_memory_bytes": ("tensor memory", BYTES),
    "cluster_flops_per_byte": ("cluster FLOP/B", INTENSITY),
    "tile_efficiency": ("tile efficiency", SHARE),
    "waves": ("waves", NUMBER),
    "wave_efficiency": ("wave efficiency", SHARE),
    "l2_hit_rate": ("L2 hit rate", SHARE),
    "l2_bytes": ("L2 reads", BYTES),
    "dram_bytes": ("DRAM traffic", BYTES),
    # occupancy
    "cc": ("compute capability", TEXT),
    "threads": ("threads", NUMBER),
    "registers": ("registers", NUMBER),
    "blocks_per_sm": ("blocks per SM", NUMBER),
    "occupancy": ("occupancy", SHARE),
    "limiter": ("limited by", TEXT),
    "resource": ("resource", TEXT),
    "limiting": ("limiting", YES_NO),
    "next_threads": ("threads for one more block", NUMBER),
    "next_registers": ("registers for one more block", NUMBER),
    "next_smem_bytes": ("shared memory for one more block", BYTES),
    # little
    "sms": ("SMs", NUMBER),
    "bytes_in_flight": ("in flight", BYTES),
    "bytes_per_sm": ("in flight per SM", BYTES),
    "max_warps_per_sm": ("warps an SM holds", NUMBER),
    "access": ("access", TEXT),
    "access_bytes": ("request", BYTES),
    "held_in": ("lands in", TEXT),
    "requests_per_sm": ("requests per SM", NUMBER),
    "warps_per_sm": ("warps per SM", NUMBER),
    "loads_per_thread": ("loads per thread", NUMBER),
    "bound_bytes_per_s": ("best bandwidth", BANDWIDTH),
    # pipeline
    "transfer_s": ("transfer time", TIME),
    "jitter": ("jitter", SHARE),
    "seed": ("seed", NUMBER),
    "stages": ("stages", NUMBER),
    "stages_needed": ("stages needed", NUMBER),
    "smem_bytes": ("shared memory", BYTES),
    "max_utilization": ("best utilization", SHARE),
    "closed_form_utilization": ("closed form", SHARE),
    "sm_utilization": ("all blocks", SHARE),
    # overlap
    "head_dim": ("head size", NUMBER),
    "exp_per_s": ("exponentials/s", NUMBER),
    "matmul_s": ("matmul", TIME),
    "exp_s": ("exp", TIME),
    "serial_s": ("serial", TIME),
    "overlapped_s": ("ping-pong", TIME),
    "serial_flops_per_s": ("serial rate", RATE),
    "overlapped_flops_per_s": ("ping-pong rate", RATE),
    # systolic
    "array": ("array", TEXT),
    "dataflow": ("dataflow", TEXT),
    "batch": ("batch", NUMBER),
    "tiles": ("tiles", NUMBER),
    "cycles": ("cycles", NUMBER),
    "padding": ("padding", SHARE),
    "weight_bytes": ("weights", BYTES),
    "stall_cycles": ("DRAM stall cycles", NUMBER),
    "break_even_batch": ("break-even batch", NUMBER),
    "simulated_cycles": ("simulated cycles", NUMBER),
    "matches_matmul": ("equals X @ W", YES_NO),
    "convention": ("convention", TEXT),
    "arrays": ("arrays", NUMBER),
    "layers": ("layers", NUMBER),
    "m": ("m", NUMBER),
    "n": ("n", NUMBER),
    "k": ("k", NUMBER),
    "cycles_per_input": ("cycles per input", NUMBER),
    "mapping_efficiency": ("mapping efficiency", SHARE),
    "compute_utilization": ("compute utilization", SHARE),
    "sram_input_reads": ("SRAM input reads", NUMBER),
    "sram_weight_reads": ("SRAM weight reads", NUMBER),
    "sram_output_writes": ("SRAM output writes", NUMBER),
    "buffer_bytes": ("buffer needed", BYTES),
    "fits_buffer": ("fits buffer", YES_NO),
    "accumulator_bytes": ("accumulators needed", BYTES),
    "fits_accumulators": ("fits accumulators", YES_NO),
    # energy
    "engine": ("engine", TEXT),
    "energy_j": ("energy", JOULES),
    "arithmetic_j": ("arithmetic", JOULES),
    "operands_j": ("operands", JOULES),
    "control_j": ("control", JOULES),
    "dram_j": ("weight from DRAM", JOULES),
    "arithmetic_share": ("useful", SHARE),
    # tpu-study
    "part": ("part", TEXT),
    "flops_per_s_per_w": ("peak per watt", RATE),
    "idle_power_w": ("idle", WATTS),
    "busy_power_w": ("busy", WATTS),
    "active_share": ("active", SHARE),
    "useful_share": ("useful", SHARE),
    "unused_share": ("unused cells", SHARE),
    "weight_stall_share": ("weight stall", SHARE),
    "weight_shift_share": ("weight shift", SHARE),
    "non_matrix_share": ("not matrix", SHARE),
    "max_latency_s": ("latency limit", TIME),
    "inferences_per_s": ("inferences/s", NUMBER),
    "fraction_of_best": ("of best", SHARE),
    "baseline": ("over", TEXT),
    "mlp0_speedup": ("MLP0", TIMES),
    "mlp1_speedup": ("MLP1", TIMES),
    "lstm0_speedup": ("LSTM0", TIMES),
    "lstm1_speedup": ("LSTM1", TIMES),
    "cnn0_speedup": ("CNN0", TIMES),
    "cnn1_speedup": ("CNN1", TIMES),
    "geometric_mean": ("geometric mean", TIMES),
    "weighted_mean": ("weighted mean", TIMES),
    "paper_geometric_mean": ("paper geometric", TIMES),
    "paper_weighted_mean": ("paper weighted", TIMES),
    "roofline_geometric_mean": ("roofline geometric", TIMES),
    "roofline_weighted_mean": ("roofline weighted", TIMES),
    "counter_geometric_mean": ("counter geometric", TIMES),
    "counter_weighted_mean": ("counter weighted", TIMES),
    "change": ("change", TEXT),
    "paper": ("paper", TEXT),
    "bandwidth_scale": ("bandwidth", TIMES),
    "clock_scale": ("clock", TIMES),
    "array_scale": ("array side", TIMES),
    # bench
    "device": ("device", TEXT),
    "impl": ("impl", TEXT),
    "status": ("status", TEXT),
    "timer": ("timer", TEXT),
    "time_s": ("time", TIME),
    "noise": ("noise", SHARE),
    "flops_per_s": ("rate", RATE),
    "bytes_per_s": ("bandwidth", BANDWIDTH),
    "fraction_of_ceiling": ("of ceiling", SHARE),
    "ceiling_bytes_per_s": ("bandwidth ceiling", BANDWIDTH),
    "speedup": ("speed-up", TIMES),
    "max_error": ("largest error", NUMBER),
    "rms_error": ("RMS error", NUMBER),
    "cache": ("cache", TEXT),
    "load": ("load", TEXT),
    "origin": ("origin", TEXT),
    "advice": ("try", TEXT),
    "host_s": ("host time", TIME),
    "launch_s": ("an empty launch", TIME),
    "ceiling_flops_per_s": ("compute ceiling", RATE),
    "flops_source": ("FLOPs from", TEXT),
    "bytes_source": ("bytes from", TEXT),
    "throttled": ("throttled by", TEXT),
    "kernels": ("kernels", NUMBER),
    "spilled_bytes": ("spilled", BYTES),
    "achieved_occupancy": ("achieved occupancy", SHARE),
    "l1_throughput": ("L1 and shared busy", SHARE),
    "dram_throughput": ("DRAM busy", SHARE),
    # probe
    "probe": ("probe", TEXT),
    "expected": ("expected", NUMBER),
    "expected_text": ("expected", TEXT),
    "instruction": ("instruction", TEXT),
    "slowdown": ("slowdown", TIMES),
    "size": ("size", NUMBER),
    "read_bytes_per_s": ("DRAM read", BANDWIDTH),
    "write_bytes_per_s": ("DRAM write", BANDWIDTH),
    "saved": ("saved as", TEXT),
    # --measure
    "error": ("error", ERROR),
    "mean_error": ("mean error", MEAN_ERROR),
    "worst_error": ("worst error", MEAN_ERROR),
    "estimate_bytes_per_s": ("estimate", BANDWIDTH),
    "idle_latency_s": ("latency with no load", TIME),
    "loaded_latency_s": ("latency", TIME),
    "held_clock_hz": ("clock held", HERTZ),
    "best_stages": ("fastest depth", NUMBER),
    "picked_stages": ("the model's depth", NUMBER),
    "triton_config": ("for Triton", TEXT),
    # predict
    "kernel": ("kernel", TEXT),
    "low_s": ("90% from", TIME),
    "high_s": ("to", TIME),
    "calibrated": ("calibrated", YES_NO),
    "total_estimate_s": ("total estimate", TIME),
    "in_range": ("in range", YES_NO),
    "in_range_share": ("times in range", SHARE),
    "under_bound": ("times under the bound", NUMBER),
    "times": ("times", NUMBER),
    "error_before": ("error before", MEAN_ERROR),
    # llm
    "model": ("model", TEXT),
    "family": ("family", TEXT),
    "parameters": ("parameters", NUMBER),
    "active_parameters": ("used by each token", NUMBER),
    "hidden": ("hidden size", NUMBER),
    "heads": ("heads", NUMBER),
    "kv_heads": ("KV heads", NUMBER),
    "experts": ("experts", NUMBER),
    "window": ("sliding window", NUMBER),
    "weight_dtype": ("weights in", TEXT),
    "kv_dtype": ("KV cache in", TEXT),
    "kv_bytes_per_token": ("KV cache per token", BYTES),
    "prompt": ("prompt", NUMBER),
    "context": ("context", NUMBER),
    "memory_fraction": ("usable memory", SHARE),
    "tp": ("tp", NUMBER),
    "kv_bytes": ("KV cache", BYTES),
    "kv_unwindowed_bytes": ("with no window", BYTES),
    "bytes_per_chip": ("held per chip", BYTES),
    "max_batch": ("max batch", NUMBER),
    "min_tp": ("min tp", NUMBER),
    "chips_needed": ("chips to hold it", NUMBER),
    "experts_read": ("experts read", NUMBER),
    "ttft_s": ("TTFT", TIME),
    "ttft_bound_s": ("TTFT bound", TIME),
    "tpot_s": ("TPOT", TIME),
    "tpot_bound_s": ("TPOT bound", TIME),
    "tokens_per_s": ("tokens/s", NUMBER),
    "bound_tokens_per_s": ("tokens/s bound", NUMBER),
    "tokens_per_s_per_chip": ("tokens/s per chip", NUMBER),
    "prompt_tokens_per_s_per_chip": ("prompt tokens/s per chip", NUMBER),
    "meets_limits": ("meets limits", YES_NO),
    "best_prefill_chip": ("best for prefill", TEXT),
    "best_decode_chip": ("best for decode", TEXT),
    "best_tp": ("best tp", NUMBER),
    "best_batch": ("best batch", NUMBER),
    "phase": ("phase", TEXT),
    "calls": ("calls", NUMBER),
    "share": ("share", SHARE),
    "measured_ttft_s": ("measured", TIME),
    "measured_tpot_s": ("measured", TIME),
    "ttft_error": ("error", ERROR),
    "tpot_error": ("error", ERROR),
    # compare
    "threshold": ("threshold", SHARE),
    "gate": ("gate", TEXT),
    "gated": ("gates", YES_NO),
    "old_time_s": ("old", TIME),
    "new_time_s": ("new", TIME),
    "time_change": ("change", CHANGE),
    "low_change": ("at least", CHANGE),
    "high_change": ("at most", CHANGE),
    "regressions": ("regressions", NUMBER),
}
COLUMNS = {key: Column(*declared) for key, declared in _DECLARED.items()}


def heading(key: str, dtype: object = None) -> str:
    return display.in_ops(COLUMNS[key].heading, dtype)


def cell(key: str, record: Mapping[str, Value], dtype: object = None) -> str:
    """A record's value as people read it."""
    value, unit = record.get(key), COLUMNS[key].unit
    if value is None:
        return "-"
    if unit.dimension is None or isinstance(value, str):
        return display.printable(unit.show(value))
    return display.in_ops(unit.show(value), record.get("dtype") or dtype)
