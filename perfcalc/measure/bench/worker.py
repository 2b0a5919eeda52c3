"""A worker process: it runs the steps that its parent sends, and answers each."""

import faulthandler
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from perfcalc.errors import PerfcalcError, first_line
from perfcalc.measure.bench.records import Job, LostError, StepError


def serve(parent: Connection) -> None:
    sys.stdout = sys.stderr
    faulthandler.enable(all_threads=False)
    threading.Thread(target=_end_with_parent, args=(os.getppid(),), daemon=True).start()
    import torch  # noqa: F401 (loaded while the first request is on its way)

    def send(kind: str, value: object) -> None:
        parent.send((kind, value))

    runner: Any = None
    while True:
        try:
            step, arguments = parent.recv()
        except EOFError:
            return
        try:
            if step == "start":
                runner = _started(arguments[0], lambda label: send("announced", label))
            send("returned", None if step == "start" else getattr(runner, step)(*arguments))
        except (PerfcalcError, StepError, LostError, KeyboardInterrupt) as error:
            send("raised", error)
        except Exception as error:
            send("raised", LostError(first_line(error)))


def _started(job: Job, announce: Callable[[str], None]) -> object:
    """Triton builds its launcher in other processes, so torch's compiler can load meanwhile."""
    from perfcalc.kernels.common.toolchain import CannotRunError, need_triton
    from perfcalc.measure.bench.runner import Runner
    from perfcalc.measure.device import find_device

    def warm_triton() -> None:
        with suppress(CannotRunError, PerfcalcError):
            need_triton(find_device(job.device_name).handle)

    runner = Runner(job, announce)
    (warming := threading.Thread(target=warm_triton)).start()
    import torch._dynamo  # noqa: F401 (guards need it, and it must not count against a timeout)

    warming.join()
    return runner


def _end_with_parent(parent: int) -> None:
    """A hung kernel must not outlive a `bench` that was killed outright."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)
