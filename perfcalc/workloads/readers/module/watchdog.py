"""Stops a dry run that hangs in Python, where no op is run that could be counted to a limit."""

import ctypes
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from perfcalc.workloads.readers.module.errors import EndlessRun

PATIENCE_S = 20.0


class _Stalled(EndlessRun):
    def __init__(self) -> None:
        super().__init__(f"it has run no op for {PATIENCE_S:g} s")


@contextmanager
def stopped_if_stalled(count_ops: Callable[[], int]) -> Iterator[None]:
    runner, is_done = ctypes.c_ulong(threading.get_ident()), threading.Event()

    def watch() -> None:
        seen = count_ops()
        while not is_done.wait(PATIENCE_S):
            if seen == (seen := count_ops()):
                ctypes.pythonapi.PyThreadState_SetAsyncExc(runner, ctypes.py_object(_Stalled))

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        is_done.set()
