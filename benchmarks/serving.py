"""Times the widest search of `llm`: `python -m benchmarks.serving`. It exits with 1 if it is slow.

It tries every split of 72 cards, on three chips, for a model of DeepSeek V3's shape.
"""

import json
import sys
import tempfile
import time
from pathlib import Path

import perfcalc

LIMIT_S = 30
SEARCH = {"chip": "h100,h200,b200", "dtype": "fp8", "gpus": 72, "generate": 1024}
LIMITS = {"max_ttft": "2s", "max_tpot": "50ms"}


def main() -> int:
    slowest_s = 0.0
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "model.json")).write_text(json.dumps({"model_type": "deepseek_v3"}))
        for goal in ({}, LIMITS, LIMITS | {"rate": 30}):
            started_s = time.process_time()
            rows = perfcalc.llm(path, **SEARCH, **goal).rows
            slowest_s = max(slowest_s, taken_s := time.process_time() - started_s)
            print(f"{len(rows)} splits with {goal or 'no limits'}: {taken_s:.1f} s of CPU")
    return int(slowest_s > LIMIT_S)


if __name__ == "__main__":
    sys.exit(main())
