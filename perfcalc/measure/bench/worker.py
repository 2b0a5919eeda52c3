"""A worker process: it takes the steps that `bench` sends on stdin, and answers on stdout."""

import faulthandler
import os
import pickle
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from perfcalc.errors import PerfcalcError, first_line
from perfcalc.measure.bench.records import Job, LostError, StepError


def serve() -> None:
    # The pipes move out of the way first: all that anyone prints from here on goes to stderr.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    faulthandler.enable(all_threads=False)
    threading.Thread(target=_end_with_parent, args=(os.getppid(),), daemon=True).start()
    import torch  # noqa: F401 (loaded while the first request is on its way)

    def send(kind: str, value: object) -> None:
        pickle.dump((kind, value), replies)
        replies.flush()

    runner: Any = None
    while requests.peek(1):
        step, arguments = pickle.load(requests)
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
