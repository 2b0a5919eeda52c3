"""For an op with no model of its own: its FLOPs and its bytes at the rates that can be reached."""

import numpy as np

from perfcalc.models.gpu import Gpu
from perfcalc.models.predict.walk import Constants, KernelModel, Walk, columns
from perfcalc.workloads.ops.base import Op


def walk(ops: list[Op], gpu: Gpu, c: Constants) -> Walk:
    flops, moved = columns(ops, "flops", dtype=gpu.dtype)
    compute_s = flops / (c.compute_share * gpu.reachable.flops_per_s)
    busy_s = np.maximum(compute_s, moved / (c.dram_share * gpu.reachable.bytes_per_s))
    filled_s = busy_s + c.fill_latencies * gpu.dram.idle_latency_s
    return Walk({"reachable rates": busy_s, "pipeline fill": filled_s})


GENERAL = {"vector": KernelModel("general", walk), "matrix": KernelModel("general_matrix", walk)}
