"""Times plain Triton kernels at drawn settings, and counts their sectors with Nsight Compute.

    python -m benchmarks.kernel_times FILE.csv        # the times, and the driver's figures
    python -m benchmarks.kernel_times FILE.csv count  # adds the counters to that file

Both need an NVIDIA GPU. A third step needs none, and follows each kernel for an H100:

    python -m benchmarks.kernel_times FILE.csv follow  # writes FILE-work.csv

`benchmarks.refit.inspected` fits `perfcalc inspect` to those two files, and judges it.
"""

import csv
import math
import random
import subprocess
import sys
import time
from importlib import import_module
from pathlib import Path

from perfcalc.measure.bench.marks import benchmarks_of
from perfcalc.measure.bench.nsight import find_ncu
from perfcalc.workloads.readers.words import combinations, split_ops

SETTINGS_DRAWN, MOST_ELEMENTS_A_THREAD = 8, 256
BLOCKS = "block=128,256,512,1024,2048,4096,8192 warps=1,2,4,8,16"
TILES = "rows=1,2,4,8,16,32,64 columns=32,64,128,256,512 warps=1,2,4,8,16"
SQUARES = "rows=16,32,64,128 columns=16,32,64,128 warps=1,2,4,8"
PRODUCTS = "rows=32,64,128,256 columns=32,64,128,256 depth=32,64,128 warps=4,8 stages=1,2,3,4"
SMALL_PRODUCTS = "rows=16,32,64,128 columns=32,64,128 depth=16,32,64 warps=2,4,8 stages=1,2,3,4"
PROBLEMS = {
    "fitted:fill": (BLOCKS, "n=2^26", "n=2^22"),
    "fitted:scale": (f"{BLOCKS} programs=64,132,264,528,2048", "n=2^25", "n=2^21", "n=20000003"),
    "fitted:squares": (BLOCKS, "n=2^26", "n=2^20"),
    "fitted:dropout": (BLOCKS, "n=2^25"),
    "fitted:iterate": (BLOCKS, "kind=square", "kind=exp n=2^20", "kind=sin steps=20"),
    "fitted:gather": (
        BLOCKS,
        "entries=2^26",
        "entries=2^20",
        "entries=2^20 adds=1",
        "entries=256 adds=1",
    ),
    "fitted:laplace": (TILES, "m=8192 n=8192", "m=3001 n=2050"),
    "fitted:fir_filter": (BLOCKS, "taps=31", "taps=5 dtype=bf16"),
    "fitted:cumsum": (BLOCKS, "m=4096 n=8192", "m=64 n=200000"),
    "fitted:layernorm": (BLOCKS, "m=8192 n=8192", "m=1024 n=65536", "m=2048 n=1000"),
    "fitted:gemv": (TILES, "m=14336 n=4096", "m=1024 n=16384"),
    "fitted:rotate_pairs": (TILES, "m=8192 n=4096"),
    "fitted:gravity": (SQUARES, "m=2 n=32768"),
    "fitted:grouped_matmul": (
        PRODUCTS,
        "m=8192 n=4096 k=2048",
        "m=1024 n=1024 k=1024",
        "m=8192 n=8192 k=128",
    ),
    "fitted:grouped_matmul ": (
        SMALL_PRODUCTS,
        "m=2048 n=2048 k=1024 dtype=fp32",
        "m=16 n=8192 k=8192",
    ),
    "fitted:gated_matmul": (SMALL_PRODUCTS, "m=2048 n=8192 k=2048"),
    "fitted:tma_matmul": (PRODUCTS, "m=4096 n=4096 k=4096"),
    "fitted:decode": ("block=16,32,64,128 warps=1,2,4,8,16", "heads=512", "heads=64 length=8192"),
    "plain:gelu": (BLOCKS, "n=2^16", "n=2^23"),
    "plain:softmax": ("warps=1,2,4,8,16,32", "m=8192 n=8192", "m=1024 n=2048"),
    "plain:matmul": (PRODUCTS, "m=2048 n=2048 k=2048"),
    "unseen:heat_3d": (TILES, "n=384"),
    "unseen:max_pool": (TILES, "m=8192 n=8192"),
    "unseen:recurrence": (BLOCKS, "m=512 n=131072", "m=2048 n=16384"),
    "unseen:decayed_scan": (BLOCKS, "n=2^25"),
    "unseen:transposed_gemv": (TILES, "m=8192 n=8192"),
    "unseen:log_softmax": (BLOCKS, "m=2048 n=32768", "m=512 n=50257"),
    "unseen:quantize": (TILES, "m=8192 n=8192"),
    "unseen:option_prices": (BLOCKS, "n=2^22"),
    "unseen:distances": (SQUARES, "m=64 n=4096"),
    "unseen:embedding_bag": ("block=64,128,256,512 warps=1,2,4,8", "n=512"),
    "unseen:fused_mlp": (
        "rows=32,64,128 columns=32,64,128 warps=4,8 stages=1,2,3",
        "m=65536 n=4096 k=128",
    ),
    "unseen:linear_attention": ("chunk=16,32,64,128 warps=2,4,8 stages=1,2,3", "d=64"),
    "unseen:nearest": (SMALL_PRODUCTS, "m=32768 n=2048 k=256", "m=16384 n=1024 k=128 dtype=fp32"),
}
COUNTERS = {
    "load_sectors": "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
    "store_sectors": "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum",
    "warp_instructions": "smsp__inst_executed.sum",
    "dram_read_bytes": "dram__bytes_read.sum",
}
COLUMNS = ("function", "problem", "sizes", "fits", "time_us", "registers", "local_bytes", *COUNTERS)


def drawn_settings():
    for function, (knobs, *problems) in PROBLEMS.items():
        choices = [
            each
            for each in combinations(split_ops(knobs)[0][1], function)
            if math.prod(int(each.get(key, 1)) for key in ("block", "rows", "columns"))
            <= MOST_ELEMENTS_A_THREAD * 32 * int(each["warps"])
        ]
        for problem in problems:
            generator = random.Random(function + problem)
            for each in generator.sample(choices, min(SETTINGS_DRAWN, len(choices))):
                sizes = " ".join([problem, *(f"{key}={value}" for key, value in each.items())])
                yield {"function": function.strip(), "problem": problem, "sizes": sizes}


def prepared(setting):
    """Returns a setting's function, and the function that makes its inputs."""
    import torch

    from perfcalc.dtypes import DTYPES
    from perfcalc.workloads.readers.python_file import parameters_of

    module, name = setting["function"].split(":")
    function = getattr(import_module(f"benchmarks.triton_kernels.{module}"), name)
    (mark,), words = benchmarks_of(function), dict(w.split("=") for w in setting["sizes"].split())
    dtype = getattr(torch, DTYPES[words.pop("dtype", mark.dtype or "bf16")].torch_name)
    values = {"dtype": dtype, "device": "cuda"} | {key: _number(w) for key, w in words.items()}
    sizes = {key: values[key] for key in parameters_of(mark.inputs) if key in values}
    return function, lambda: mark.inputs(**sizes)


def _number(word):
    return word if word.isalpha() else 2 ** int(word[2:]) if "^" in word else int(word)


def timed(setting, stopwatch):
    from unittest.mock import patch

    import triton

    from perfcalc.measure.inspecting.profiling import kernel_times

    def run(*arguments, **options):
        kernels.append(real_run(*arguments, **options))

    (function, inputs), kernels, real_run = prepared(setting), [], triton.JITFunction.run
    try:
        with patch.object(triton.JITFunction, "run", run):
            ((_, time_s),) = kernel_times(function, inputs(), stopwatch)
    except triton.OutOfResources:
        return setting | {"fits": 0}
    used = {"registers": kernels[0].n_regs, "local_bytes": 4 * kernels[0].n_spills}
    return setting | {"fits": 1, "time_us": round(time_s * 1e6, 2), **used}


def followed(setting):
    """Returns what `inspect` finds of a setting, and the seconds that it took beyond compiling."""
    from perfcalc.hardware.catalogue import load_chip
    from perfcalc.measure.inspecting import inspector
    from perfcalc.measure.inspecting.dry_run import DryRunner
    from perfcalc.measure.inspecting.targets import compile_target

    runner = DryRunner(target := compile_target(load_chip("h100")))
    with runner.running():
        items, _ = runner.items_of(*prepared(setting))
    binaries, started_s = inspector.compiled(items[0], target), time.process_time()
    ((launch,),) = inspector.followed(items, binaries, target)
    found = {"fits": int(launch.fits), "registers": launch.binary.registers}
    if launch.followed:
        found["follow_s"] = round(time.process_time() - started_s, 2)
        found |= {key: f"{value:.5g}" for key, value in launch.followed.work._asdict().items()}
    return found


def read(path):
    with Path(path).open(newline="") as file:
        return list(csv.DictReader(file))


def write(path, rows, columns=COLUMNS):
    with Path(path).open("w", newline="") as file:
        writer = csv.DictWriter(file, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def add_counters(path):
    command = [find_ncu(), "--clock-control", "none", "--csv", "--print-units", "base"]
    command += ["--metrics", ",".join(COUNTERS.values()), "--kernel-name", "regex:^_"]
    command += [sys.executable, "-m", "benchmarks.kernel_times", path, "launch"]
    lines = subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
    rows, keys = read(path), {metric: key for key, metric in COUNTERS.items()}
    launched = [row for row in rows if row["fits"] == "1"]
    for each in csv.DictReader(line for line in lines if line.startswith('"')):
        launched[int(each["ID"])][keys[each["Metric Name"]]] = each["Metric Value"].replace(",", "")
    write(path, rows)


def main(path, step="time"):
    if step == "count":
        add_counters(path)
    elif step == "follow":
        rows = [followed(row) for row in read(path)]
        write(f"{path.removesuffix('.csv')}-work.csv", rows, max(rows, key=len))
        seconds = [row["follow_s"] for row in rows if "follow_s" in row]
        print(
            f"A setting took {sum(seconds) / len(seconds):.2f} s to follow; at most {max(seconds)}."
        )
    elif step == "launch":
        for function, inputs in (prepared(row) for row in read(path) if row["fits"] == "1"):
            function(*inputs())
    else:
        from perfcalc.measure.device import find_device
        from perfcalc.measure.timing.stopwatch import Stopwatch

        stopwatch = Stopwatch(find_device("cuda"))
        write(path, (timed(setting, stopwatch) for setting in drawn_settings()))


if __name__ == "__main__":
    main(*sys.argv[1:])
