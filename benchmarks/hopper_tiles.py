"""Times our Hopper matmuls on their likeliest tiles, for `benchmarks.refit` to fit their model to.

Run `python -m benchmarks.hopper_tiles TYPE... > benchmarks/times/CARD-tiles.csv`. The types that we
ran are `bf16 fp8` on an H200, and `int4` on an H100.
"""

import math
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import torch

from benchmarks import real_shapes
from benchmarks.refit.hopper_tiles import models_for, name_of
from perfcalc.kernels.common import cuda_cpp, toolchain
from perfcalc.kernels.matmul import clustered, run_on_hopper
from perfcalc.kernels.quantized_linear import hopper, packing
from perfcalc.models.tile.cluster_tiles import ClusterTile
from perfcalc.models.tile.int4_tiles import Int4Tile
from perfcalc.workloads.readers.words import parse_ops

# The type, the fewest and most rows, and the number of shapes.
DRAWS = (
    *(("bf16", 1, 64, 30), ("bf16", 65, 1024, 60), ("bf16", 1025, 8192, 35), ("fp8", 8, 8192, 60)),
    *(("int4", 1, 16, 35), ("int4", 17, 128, 55), ("int4", 129, 2048, 10)),
)
TRIED = {"clustered": 11, "swapped": 4, "int4": 16}
TYPES = {"bf16": torch.bfloat16, "fp8": torch.float8_e4m3fn, "int4": torch.bfloat16}
MOST_FLOPS, COLD_BYTES, REST_S = 4e11, 160 * 2**20, 5e-4


def cases(sms, kinds):
    """Yields each shape with the tiles that the model likes best, and one that it likes less."""
    real_shapes.generator.seed("tiles")
    for kind, fewest, most, count in (draw for draw in DRAWS if draw[0] in kinds):
        drawn = (parse_ops(real_shapes.matmul(fewest, most))[0].gemm for _ in range(3 * count))
        for gemm in [gemm for gemm in dict.fromkeys(drawn) if gemm.flops < MOST_FLOPS][:count]:
            by_kernel, tiles = {}, []
            for tile, (kernel, time_us) in models_for(sms, kind, gemm).items():
                by_kernel.setdefault(kernel.removesuffix("_fp8"), {})[tile] = time_us(None)
            for kernel, times_us in by_kernel.items():
                ranked, tried = sorted(times_us, key=times_us.get), TRIED.get(kernel, 1)
                tiles += ranked[:tried] + ranked[2 * tried : 2 * tried + 1]
            yield kind, gemm, tiles


def operands(kind, gemm):
    x, w = (torch.randn(rows, gemm.k, device="cuda", dtype=torch.bfloat16) for rows in gemm[:2])
    y = x.new_empty(gemm[:2])
    return (
        (x, *packing.quantize(w), y)
        if kind == "int4"
        else (x.to(TYPES[kind]), w.to(TYPES[kind]), y)
    )


def launch(kind, tile, x, *rest):
    gpu = toolchain.gpu_of(x.device)
    if kind == "int4":
        hopper.run(x, packing.Int4Weights(*rest[:2]), rest[2], tile)
    else:
        run_on_hopper(x, *rest, None, None, tile, gpu)


def warm_up(chosen):
    """Compiles every kernel, and checks that all of a shape's tiles give the same product."""
    launchers = {ClusterTile: clustered, Int4Tile: hopper}
    sources = {
        launchers[type(tile)].source_for(tile, TYPES[kind])
        for kind, _, tiles in chosen
        for tile in tiles
        if type(tile) in launchers
    }
    with ThreadPoolExecutor() as pool:
        list(pool.map(cuda_cpp.compile_for_hopper, sources))
    for kind, gemm, tiles in chosen:
        *inputs, y = operands(kind, gemm)
        launch(kind, tiles[-1], *inputs, expected := torch.empty_like(y))
        for tile in tiles:
            launch(kind, tile, *inputs, y.fill_(math.nan))
            assert (y - expected).float().norm() < 4e-3 * expected.float().norm(), (gemm, tile)


def time_us(run, copies, calls):
    """Calls go in short bursts from a cold L2, with rests between, as `bench` has them."""
    graph, times_us = torch.cuda.CUDAGraph(), []
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    graph.capture_begin()
    for call in range(calls):
        run(*copies[call % len(copies)])
    graph.capture_end()
    for _ in range(4):
        time.sleep(REST_S)
        torch.cuda._sleep(500_000)  # so that the graph is queued before the clock starts
        start.record()
        graph.replay()
        end.record()
        end.synchronize()
        times_us.append(1e3 * start.elapsed_time(end) / calls)
    return min(times_us[1:])  # a late host can only add time


def measure(chosen):
    with torch.cuda.stream(torch.cuda.Stream()):
        for kind, gemm, tiles in chosen:
            first = operands(kind, gemm)
            count = min(64, math.ceil(COLD_BYTES / sum(x.nbytes for x in first)))
            copies = [first, *(tuple(x.clone() for x in first) for _ in range(count - 1))]
            calls = count * math.ceil(max(2, min(8, 4e11 / gemm.flops)) / count)
            for tile in tiles:
                found_us = time_us(partial(launch, kind, tile), copies, calls)
                print(kind, *gemm, name_of(tile), f"{found_us:.2f}", sep=",")


if __name__ == "__main__":
    every = list(cases(toolchain.gpu_of(torch.device("cuda")).sms, sys.argv[1:]))
    warm_up(every)
    print("type,m,n,k,tile,time_us")
    measure(every)
