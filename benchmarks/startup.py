"""Times whole commands against the imports that they cannot avoid.

Run `python benchmarks/startup.py`. It exits with 1 if a command is over its limit.
"""

import compileall
import shlex
import statistics
import subprocess
import sys
import time
from pathlib import Path

import perfcalc

ROUNDS = 21
PYTHON = shlex.quote(sys.executable)
PERFCALC = f"{PYTHON} -m perfcalc"
ALEXNET, LLAMA = (
    shlex.quote(str(Path(__file__).parents[1] / "examples" / name))
    for name in ("alexnet.csv", "llama-70b.json")
)

# A command, its yardstick, and the factor and the seconds that it is allowed on top.
LIMITS = [
    (
        f"{PERFCALC} peak h100",
        f"{PYTHON} -c 'import typer, yaml, rich.console, rich.table'",
        1.4,
        0,
    ),
    (
        f"{PERFCALC} systolic --array 256x256 --batch 1350 --simulate",
        f"{PYTHON} -c 'import numpy'",
        3,
        0.5,
    ),
    (f"{PERFCALC} systolic --array 32x32 --ops {ALEXNET}", f"{PERFCALC} peak h100", 1.5, 0),
    (f"{PERFCALC} llm {LLAMA} --chip h100 --tp 4", f"{PYTHON} -c 'import numpy'", 0, 0.5),
    (f"{PERFCALC} llm {LLAMA} --chip b200 --concurrency 64", f"{PYTHON} -c 'import numpy'", 0, 1),
]


def time_s(command: str) -> float:
    started_s = time.perf_counter()
    subprocess.run(shlex.split(command), check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started_s


def main() -> int:
    compileall.compile_dir(perfcalc.__path__[0], quiet=1)  # as an installation does
    missed = False
    for command, yardstick, factor, extra_s in LIMITS:
        rounds = [(time_s(command), time_s(yardstick)) for _ in range(ROUNDS)]
        command_s, yardstick_s = map(statistics.median, zip(*rounds, strict=True))
        limit_s = factor * yardstick_s + extra_s
        missed |= command_s > limit_s
        print(command.replace(PERFCALC, "perfcalc"))
        print(
            f"  {command_s:.3f} s, {command_s / yardstick_s:.2f}x the yardstick's "
            f"{yardstick_s:.3f} s; limit {limit_s:.3f} s{': OVER' * (command_s > limit_s)}"
        )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
