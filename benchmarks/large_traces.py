"""Times `trace` on large inputs: a trace with stacks, a job of 64 ranks, and a page.

    python -m benchmarks.large_traces

The inputs are made by repeating a recorded step. The page is opened if Chromium is installed.
"""

import gzip
import json
import shutil
import tempfile
import time
from pathlib import Path

from benchmarks.whole_models import cost

RECORDED = Path(__file__).parents[1] / "examples" / "stalled.json.gz"
RANKS, KERNELS = 64, 500_000


def repeated(document, copies, kept=lambda event: True):
    """The recorded steps again and again, with new ids and step numbers each time."""
    events = [each for each in document["traceEvents"] if each.get("ph") == "X" and kept(each)]
    events = [each for each in events if each.get("cat") != "Trace"]
    span_us = max(e["ts"] + e["dur"] for e in events) - min(e["ts"] for e in events) + 10
    for copy in range(copies):
        for event in events:
            ids = {
                key: value + copy * 10**5
                for key, value in event.get("args", {}).items()
                if key in ("correlation", "External id", "Sequence number")
            }
            name = event["name"].replace("ProfilerStep#", f"ProfilerStep#{copy + 1}00")
            args = event.get("args", {}) | ids
            yield event | {"name": name, "ts": event["ts"] + copy * span_us, "args": args}


def write(path, document, events, **header):
    with path.open("w") as file:
        file.write(json.dumps({"deviceProperties": document["deviceProperties"], **header})[:-1])
        file.write(', "traceEvents": [{}')
        file.writelines(f",\n{json.dumps(event)}" for event in events)
        file.write("]}")


def opening_s(page):
    from tests.browser import open_browser

    with open_browser() as browser:
        started_s = time.perf_counter()
        browser.get(page.as_uri())
        browser.execute_async_script("requestAnimationFrame(arguments[0])")
        return time.perf_counter() - started_s


def main():
    document = json.loads(gzip.decompress(RECORDED.read_bytes()))
    step_bytes = len(json.dumps(list(repeated(document, 1))))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write(folder / "stacks.json", document, repeated(document, round(50e6 / step_bytes)))
        print("50 MB with stacks:", cost("trace", str(folder / "stacks.json")))
        (job := folder / "job").mkdir()
        events = list(repeated(document, round(10e6 / step_bytes)))
        for rank in range(RANKS):
            place = {"rank": rank, "world_size": RANKS}
            write(job / f"{rank}.json", document, events, distributedInfo=place)
        print(f"{RANKS} ranks of 10 MB:", cost("trace", str(job)))
        shutil.rmtree(job)

        def is_kernel(event):
            return event.get("cat") == "kernel"

        copies = -(-KERNELS // sum(map(is_kernel, document["traceEvents"])))
        write(folder / "long.json", document, repeated(document, copies, is_kernel))
        page = folder / "page.html"
        print(
            f"{KERNELS:,} kernels:", cost("trace", str(folder / "long.json"), "--output", str(page))
        )
        print(f"Its page: {page.stat().st_size / 1e6:.1f} MB")
        if shutil.which("chromedriver"):
            print(f"It opens in {opening_s(page):.1f} s")


if __name__ == "__main__":
    main()
