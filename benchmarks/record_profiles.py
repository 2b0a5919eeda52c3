"""Profiles models, random layers and stalled loops on a GPU, for the fits and for `trace`.

Run `python -m benchmarks.record_profiles FOLDER`. It writes a trace for each, and `steps.csv`
with each step's time when no profiler runs. Workers warm their libraries up side by
side, and then take turns, so that each is alone while it measures.
"""

import csv
import gc
import multiprocessing
import statistics
import sys
import threading
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import torch

from benchmarks import models, stalled_loops
from benchmarks.random_layers import run_layers
from perfcalc.measure.step import stepper
from perfcalc.workloads.readers.module.step import Mode

WORKERS, LAYERS, TIMED_STEPS = 10, 1200, 7
COLUMNS = ("trace", "wall_time_us")


def model_step(build, train):
    with torch.device("cuda"):
        built = build()
    return stepper(built, Mode(train))


def steps_to_record():
    for build in (*models.FITTED, *models.UNSEEN):
        for train in (False, True):
            name = f"{build.__name__}-{'train' if train else 'forward'}"
            yield name, partial(model_step, build, train), 1
    for loop in stalled_loops.CULPRITS:
        yield f"{loop.__name__}-stalled", partial(loop, False), 3
        yield f"{loop.__name__}-cured", partial(loop, True), 3


def warmed(build):
    gc.collect()
    torch.cuda.empty_cache()
    step = build()
    step(), step()
    torch.cuda.synchronize()
    return step


def timed(step):
    times_s = []
    for _ in range(TIMED_STEPS):
        start_s = time.perf_counter()
        step()
        torch.cuda.synchronize()
        times_s.append(time.perf_counter() - start_s)
    return round(statistics.median(times_s) * 1e6)


def profiled(step, steps, path, with_stack):
    with torch.profiler.profile(
        record_shapes=True,
        with_stack=with_stack,
        schedule=torch.profiler.schedule(wait=0, warmup=1, active=steps, repeat=1),
        on_trace_ready=lambda profile: profile.export_chrome_trace(str(path)),
    ) as profile:
        for _ in range(1 + steps):
            step()
            torch.cuda.synchronize()
            profile.step()


def work(index, folder, everyone, turn, rows):
    own, seeds = list(steps_to_record())[index::WORKERS], range(index, LAYERS, WORKERS)
    for name, build, count in own[:]:
        try:
            warmed(build)
        except torch.OutOfMemoryError:  # the other workers hold the memory for now
            pass
        except Exception as error:
            print(f"{name} is left out: {error}", flush=True)
            own.remove((name, build, count))
    run_layers(seeds)
    gc.collect()
    torch.cuda.empty_cache()
    with suppress(threading.BrokenBarrierError):  # a worker has died
        everyone.wait()
    with turn:
        # Launches stay slower once a profiler has run, so the clock comes first.
        steps = [(name, warmed(build), count) for name, build, count in own]
        rows += [(name, timed(step)) for name, step, _ in steps]
        for name, step, count in steps:
            profiled(step, count, folder / f"{name}.json", with_stack=False)
            profiled(step, count, folder / f"{name}-stacks.json", with_stack=True)
        del steps, step
        with torch.profiler.profile(record_shapes=True) as profile:
            run_layers(seeds)
        gc.collect()
        torch.cuda.empty_cache()
        with (folder / "steps.csv").open("w", newline="") as file:
            csv.writer(file).writerows([COLUMNS, *rows])
    print(f"Worker {index} is done.", flush=True)
    profile.export_chrome_trace(str(folder / f"layers-{index}.json"))


def main(folder):
    Path(folder).mkdir(exist_ok=True)
    spawning = multiprocessing.get_context("spawn")
    shared = Path(folder), spawning.Barrier(WORKERS, timeout=60), spawning.Lock()
    with spawning.Manager() as manager:
        shared += (manager.list(),)
        workers = [spawning.Process(target=work, args=(i, *shared)) for i in range(WORKERS)]
        for worker in workers:
            worker.start()
        for worker in workers:
            worker.join()


if __name__ == "__main__":
    main(*sys.argv[1:])
