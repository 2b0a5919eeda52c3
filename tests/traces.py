"""Builds small profiles: a host that runs functions and launches kernels, and its GPU."""

import json
from contextlib import contextmanager

H100 = {"id": 0, "name": "NVIDIA H100 80GB HBM3", "numSms": 132}
BF16 = "c10::BFloat16"


def recorded(*arguments):
    """A list is a tensor's shape, a pair a shape and a type, and anything else a plain value."""
    pairs = [
        x if isinstance(x, tuple) else (x, BF16) if isinstance(x, list) else ([], "Scalar")
        for x in arguments
    ]
    values = ["" if isinstance(x, list | tuple) or x is None else str(x) for x in arguments]
    return {
        "Input Dims": [x for x, _ in pairs],
        "Input type": [x for _, x in pairs],
        "Concrete Inputs": values,
    }


class Profile:
    def __init__(self, start_us=1e9, **header):
        self.events, self.host_us, self.gpu_us, self.thread = [], start_us, start_us, 1
        self.header = {"deviceProperties": [H100], **header}

    @contextmanager
    def span(self, category, name, **args):
        start_us, self.host_us = self.host_us, self.host_us + 0.5
        yield
        self.host_us += 0.5
        timed = {"ts": start_us, "dur": self.host_us - start_us, "pid": 9, "tid": self.thread}
        self.events.append({"ph": "X", "cat": category, "name": name, **timed, "args": args})

    def function(self, name, file="train.py"):
        return self.span("python_function", f"{file}(7): {name}")

    def range(self, name):
        return self.span("user_annotation", name)

    def work(self, us):
        self.host_us += us

    def launch(self, kernel, us, category="kernel", delay_us=0, **args):
        with self.span(
            "cuda_runtime", "cudaLaunchKernel", correlation=(number := len(self.events))
        ):
            self.work(4)
        start_us = max(self.gpu_us, self.host_us + 3) + delay_us
        self.gpu_us, args = start_us + us, args | {"correlation": number, "stream": 7, "device": 0}
        self.events.append(
            {
                "ph": "X",
                "cat": category,
                "name": kernel,
                "ts": start_us,
                "dur": us,
                "pid": 0,
                "tid": 7,
                "args": args,
            }
        )

    def op(self, name, *arguments, us=1000, kernel="kernel", **args):
        with self.span("cpu_op", name, **recorded(*arguments), **args):
            self.launch(kernel, us)

    def matmuls(self, count=10, us=1000, **args):
        for _ in range(count):
            self.op("aten::mm", [4096, 4096], [4096, 4096], us=us, kernel="nvjet_tst", **args)

    def wait(self, name="cudaDeviceSynchronize", us=0):
        with self.span("cuda_runtime", name):
            self.host_us = max(self.host_us, self.gpu_us) + us

    def steps(self, count=3):
        for step in range(count):
            with self.range(f"ProfilerStep#{step}"), self.function("train"):
                yield step
                self.wait()

    @property
    def text(self):
        return json.dumps(self.header | {"traceEvents": self.events})
