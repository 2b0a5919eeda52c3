"""Boils profiles down to one call of each distinct op, as a small trace that the refit reads.

Run `python -m benchmarks.condense_profiles OUTPUT.json.gz TRACE...`. Each op keeps the kernels of
its median call. Where a trace has ranges named "measured", only the ops inside them count.
"""

import gzip
import json
import sys
from collections import defaultdict
from pathlib import Path

RECORDED = ("Input Dims", "Input type", "Input Strides", "Concrete Inputs")


def calls_in(events):
    kernels = defaultdict(list)
    for event in events:
        if event.get("cat") in ("kernel", "gpu_memcpy", "gpu_memset"):
            kernels[event["args"].get("External id")].append(event)
    marks = [e for e in events if (e.get("cat"), e.get("name")) == ("user_annotation", "measured")]
    for op in (event for event in events if event.get("cat") == "cpu_op"):
        args = {key: op["args"][key] for key in RECORDED if key in op["args"]}
        own = kernels.get(op["args"].get("External id"))
        # The profiler drops long lists of tensors, and the rest of the step then gives their size.
        is_whole = args and (args["Input type"][:1], args["Input Dims"][:1]) != (
            ["TensorList"],
            [[]],
        )
        if (
            own
            and is_whole
            and (not marks or any(0 <= op["ts"] - m["ts"] <= m["dur"] for m in marks))
        ):
            for arguments, kernels_of_one in by_gradient(op["name"], args, own):
                yield json.dumps([op["name"], arguments]), kernels_of_one


def by_gradient(name, args, kernels):
    """Splits a convolution's backward pass in two, where the kernels' names tell them apart."""
    *given, wanted = args.get("Concrete Inputs") or [""]
    names = [kernel["name"] for kernel in kernels]
    ends = [place for place, each in enumerate(names, 1) if "dgrad" in each][-1:]
    ends += [place for place, each in enumerate(names, 1) if "nvjet" in each]
    if name != "aten::convolution_backward" or not wanted.startswith("[True, True"):
        return [(args, kernels)]
    if "depthwise2d_backward" in names[-1]:  # PyTorch's own kernels take the weights first
        parts = kernels[-1:], kernels[:-1]
    else:
        end = ends[0] + ("nhwcToNchw" in "".join(names[ends[0] :][:1])) if ends else 0
        parts = kernels[:end], kernels[end:]
    masks = ("[True, False, False]", "[False, True, False]")
    split = [args | {"Concrete Inputs": [*given, mask]} for mask in masks]
    return zip(split, parts, strict=True) if all(parts) else [(args, kernels)]


def events_of(index, at_us, name, args, kernels):
    host = {"ph": "X", "pid": 1, "tid": 1, "ts": index, "dur": 0.5}
    yield host | {"cat": "cpu_op", "name": name, "args": args}
    yield host | {"cat": "cuda_runtime", "name": "launch", "dur": 0, "args": {"correlation": index}}
    for kernel in kernels:
        kept = {key: kernel["args"][key] for key in ("grid", "bytes") if key in kernel["args"]}
        event = {key: kernel[key] for key in ("ph", "cat", "name", "dur")}
        yield event | {"pid": 0, "tid": 7, "ts": at_us, "args": kept | {"correlation": index}}
        at_us += int(kernel["dur"]) + 2


def main(output, *paths):
    calls = defaultdict(list)
    for path in paths:
        with (gzip.open if path.endswith(".gz") else open)(path) as file:
            document = json.load(file)
        for key, kernels in calls_in(document["traceEvents"]):
            calls[key].append(kernels)
    events, at_us = [], len(calls) + 1
    for index, (key, own) in enumerate(sorted(calls.items()), 1):
        median = sorted(own, key=lambda kernels: sum(k["dur"] for k in kernels))[len(own) // 2]
        events += events_of(index, at_us, *json.loads(key), median)
        at_us = events[-1]["ts"] + int(events[-1]["dur"]) + 2
    text = json.dumps({"deviceProperties": document["deviceProperties"], "traceEvents": events})
    Path(output).write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main(*sys.argv[1:])
