"""`model` against the profiler, on a GPU: `python -m benchmarks.steps [FILE.py:NAME ...]`.

With no names, it runs the models that no constant was fitted to.
"""

import statistics
import sys

import perfcalc


def main(*targets):
    if not targets:
        from benchmarks.models import UNSEEN

        targets = UNSEEN
    print("| Model | Step | GPU ms | Error | In range | Peak GiB | Error |")
    found = []
    for target in targets:
        for train in (False, True):
            found.append(own := perfcalc.model(target, train=train, measure=True).summary)
            print(
                f"| {own['model']} | {'training' if train else 'forward'} | "
                f"{own['time_s'] * 1e3:.1f} | {own['error']:+.1%} | "
                f"{'yes' if own['low_s'] <= own['time_s'] <= own['high_s'] else 'no'} | "
                f"{own['measured_memory_bytes'] / 2**30:.2f} | {own['memory_error']:+.1%} |",
                flush=True,
            )
    for key in ("error", "memory_error"):
        errors = [abs(each[key]) for each in found]
        print(f"{key}: mean {statistics.mean(errors):.1%}, worst {max(errors):.1%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
