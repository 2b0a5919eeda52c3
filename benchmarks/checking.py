"""Times `perfcalc check` on a row-per-program kernel, and tries the gate on a slower CPU function.

python -m benchmarks.checking [RUNS]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

ROWS = """import torch, triton, triton.language as tl, perfcalc
@triton.jit
def _softmax(x, y, n, BLOCK: tl.constexpr):
    start, at = tl.program_id(0) * n, tl.arange(0, BLOCK)
    v = tl.load(x + start + at, at < n, -float("inf")).to(tl.float32)
    v = tl.exp(v - tl.max(v))
    tl.store(y + start + at, v / tl.sum(v), at < n)
def softmax(x):
    assert x.is_contiguous()
    y = torch.empty_like(x)
    _softmax[(len(x),)](x, y, x.shape[1], triton.next_power_of_2(x.shape[1]))
    return y
inputs = lambda dtype, m=4096, n=4096: torch.randn(m, n, dtype=dtype)
by_op = perfcalc.benchmark(op="softmax", name="by_op")(lambda x: softmax(x))
own = perfcalc.benchmark(inputs=inputs, reference=lambda x: x.softmax(-1), name="own")(softmax)
"""
RELU = "import perfcalc\n@perfcalc.benchmark(op='relu')\ndef mine(x): return x{}\n"


def perfcalc(*arguments, **environment):
    command = [sys.executable, "-m", "perfcalc", *map(str, arguments), "--device", "cpu", "--json"]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    return json.loads(done.stdout)


def main(runs=10):
    with tempfile.TemporaryDirectory() as folder:
        rows, old, new = (Path(folder, name) for name in ("rows.py", "old.py", "new.py"))
        rows.write_text(ROWS)
        for name in ("by_op", "own"):
            started_s = time.perf_counter()
            report = perfcalc("check", f"{rows}:{name}", TRITON_CACHE_DIR=f"{folder}/{name}")
            print(f"check {name}: {time.perf_counter() - started_s:.1f} s, {report['summary']}")
        old.write_text(RELU.format(".relu()"))
        new.write_text(RELU.format(".relu()" * 4))
        for threads in ({"OMP_NUM_THREADS": "1"}, {}):
            reports = [perfcalc("compare", old, new, "n=2^18", **threads) for _ in range(int(runs))]
            found = [report["rows"][0] for report in reports]
            changes = [f"{row['time_change']:+.0%}" for row in found]
            print(
                f"four relus against one, {threads}:", Counter(r["verdict"] for r in found), changes
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
