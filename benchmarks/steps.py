"""Times training steps on a GPU: `python -m benchmarks.steps FOLDER [FILE.NAME ...]`.

Each model is run under bf16 autocast, compiled and eager. It prints rows for
`times/h100-whole-steps.csv`, and saves the profiles in the folder. With no names, it runs the
models of `trained_unseen.py`. They compile at once, in a process each, and are timed in turn.
"""

import gc
import multiprocessing
import sys
import time
from importlib import import_module
from pathlib import Path

import torch

from benchmarks.trained_unseen import UNSEEN
from perfcalc.measure.step import measured, stepper
from perfcalc.workloads.readers.module.step import Mode


def builder(model):
    file, name = model.split(".")
    return getattr(import_module(f"benchmarks.{file}"), name)


def step_of(model, compiled):
    gc.collect()  # the last model must not count toward the peak
    with torch.device("cuda"):
        return stepper(builder(model)(), Mode(True, torch.bfloat16, compiled))


def warm_step(model, compiled):
    while True:
        try:
            measured(step := step_of(model, compiled))
            return step
        except RuntimeError as error:  # the compiler wraps torch's own error
            if "out of memory" not in str(error):
                raise
        finally:
            torch.cuda.empty_cache()
        step = None
        time.sleep(2)  # the other processes will soon give their memory back


def report(model, compiled, step, folder):
    found = measured(step)
    with torch.profiler.profile(record_shapes=True) as profile:
        step()
    profile.export_chrome_trace(f"{folder}/{model}-{'compiled' if compiled else 'eager'}.json.gz")
    times_us = (
        round(s * 1e6) for s in (sum(call.time_s or 0 for call in found.calls), found.wall_s)
    )
    print(model, 1, 1, int(compiled), *times_us, found.peak_memory_bytes, sep=",", flush=True)


def record(model, folder, all_compiled, turn):
    # A backward pass that is compiled on first use would hold the activations meanwhile.
    import_module("torch._functorch.config").force_non_lazy_backward_lowering = True
    try:
        warm_step(model, False)
        step = warm_step(model, True)
    finally:
        all_compiled.wait()
    with turn:
        report(model, True, step, folder)
        del step
        torch.compiler.reset()
        report(model, False, step_of(model, False), folder)
        gc.collect()
        torch.cuda.empty_cache()


def main(folder, *models):
    Path(folder).mkdir(exist_ok=True)
    models = models or [f"trained_unseen.{build.__name__}" for build in UNSEEN]
    context = multiprocessing.get_context("spawn")
    shared = (folder, context.Barrier(len(models)), context.Lock())
    workers = [context.Process(target=record, args=(model, *shared)) for model in models]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()


if __name__ == "__main__":
    main(*sys.argv[1:])
