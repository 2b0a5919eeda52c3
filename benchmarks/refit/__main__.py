"""Rebuilds every fitted number and writes it under `specs/`: `python -m benchmarks.refit`.

With no arguments, it fits what rests on perfcalc's own measurements. `--published FOLDER` adds what
rests on other people's. It needs scipy, torch and transformers, and no GPU. See docs/refitting.md.
"""

import argparse
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module

OWN = ("own", "profiler", "outline", "host", "inspected", "hopper_tiles")
PUBLISHED = ("cards", "served_kernels", "collectives", "served", "training")
NOTICEABLE = 0.01


def run(stage, *folder):
    return import_module(f"benchmarks.refit.{stage}").refit(*folder)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--published", metavar="FOLDER", help="holds other people's times")
    parser.add_argument("--only", nargs="+", choices=OWN + PUBLISHED, help="run just these stages")
    given = parser.parse_args()
    stages = given.only or OWN + PUBLISHED * bool(given.published)
    if not given.published and {*stages} & {*PUBLISHED}:
        parser.error("that stage needs --published FOLDER")
    changes = {}
    for stage in (stage for stage in OWN + PUBLISHED if stage in stages):
        # Specs are cached once read, so each stage gets a process that sees what the last wrote.
        with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as fresh:
            changes |= fresh.submit(run, stage, *[given.published] * (stage in PUBLISHED)).result()
    moved = {name: change for name, change in changes.items() if abs(change) > NOTICEABLE}
    print(*(f"{name}: {change:+.1%}" for name, change in moved.items()), sep="\n")
    print(f"{len(moved):,} of {len(changes):,} numbers moved by more than {NOTICEABLE:.0%}.")


if __name__ == "__main__":
    main()
