"""Times training steps on a GPU: `python -m benchmarks.steps FOLDER [FILE.NAME ...]`.

Each model is run under bf16 autocast, compiled and eager. It prints rows for
`times/h100-whole-steps.csv`, and saves the profiles in the folder. With no names, it runs the
models of `trained/unseen.py`. They compile at once, in a process each, and are timed in turn.
"""

import gc
import multiprocessing
import sys
import time
from importlib import import_module
from pathlib import Path

import torch

from benchmarks.record_profiles import timed
from benchmarks.trained.unseen import UNSEEN
from perfcalc.measure.step import stepper
from perfcalc.workloads.readers.module.step import Mode
from perfcalc.workloads.readers.trace import read_ranks


def builder(model):
    file, name = model.rsplit(".", 1)
    return getattr(import_module(f"benchmarks.{file}"), name)


def warm_step(model, compiled):
    """Gives a step that has run, and the memory that it holds at its peak."""
    while True:
        gc.collect()
        others_bytes = torch.cuda.memory_allocated()
        try:
            with torch.device("cuda"):
                step = stepper(builder(model)(), Mode(True, torch.bfloat16, compiled))
            step(), step()
            torch.cuda.reset_peak_memory_stats()
            step()
            return step, torch.cuda.max_memory_allocated() - others_bytes
        except RuntimeError as error:  # the compiler wraps torch's own error
            if "out of memory" not in str(error):
                raise
        finally:
            step = None
            torch._C._cuda_clearCublasWorkspaces()
            torch.cuda.empty_cache()
        time.sleep(2)  # the other processes will soon give their memory back


def kernel_time_us(step, path):
    with torch.profiler.profile(record_shapes=True) as profile:
        step()
    profile.export_chrome_trace(path)
    return round(1e6 * sum(call.time_s or 0 for call in next(read_ranks(path)).calls))


def record(model, folder, all_compiled, turn):
    # A backward pass that is compiled on first use would hold the activations meanwhile.
    import_module("torch._functorch.config").force_non_lazy_backward_lowering = True
    try:
        warm_step(model, False)
        steps = {"compiled": warm_step(model, True)}
    finally:
        all_compiled.wait()
    with turn:
        steps["eager"] = warm_step(model, False)
        # Launches stay slower once a profiler has run, so the clock comes first.
        walls_us = {way: timed(step) for way, (step, _) in steps.items()}
        for way, (step, peak_bytes) in steps.items():
            kernels_us = kernel_time_us(step, f"{folder}/{model}-{way}.json.gz")
            row = model, 1, 1, int(way == "compiled"), kernels_us, walls_us[way], peak_bytes
            print(*row, sep=",", flush=True)
        del steps, step
        gc.collect()
        torch.cuda.empty_cache()


def main(folder, *models):
    Path(folder).mkdir(exist_ok=True)
    models = models or [f"trained.unseen.{build.__name__}" for build in UNSEEN]
    context = multiprocessing.get_context("spawn")
    shared = (folder, context.Barrier(len(models)), context.Lock())
    workers = [context.Process(target=record, args=(model, *shared)) for model in models]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()


if __name__ == "__main__":
    main(*sys.argv[1:])
