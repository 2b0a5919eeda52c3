"""Where a job's code runs: in a worker process that can be replaced, or in the caller's own."""

import ctypes
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from multiprocessing.connection import Listener
from typing import Any

from perfcalc import display
from perfcalc.errors import UnavailableError
from perfcalc.measure.bench.records import Job, LostError, Plan

DEFAULT_TIMEOUT_S = 600.0
# By default glibc gives freed memory back to the system, or not, by what the process did before.
# A worker would then time page faults, which cost more than a CPU kernel does.
_KEEP_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**32)}


class JobHost:
    """Runs a job in the caller's own process, which a crash or a hang takes with it."""

    def __init__(self, job: Job, timeout_s: float = DEFAULT_TIMEOUT_S) -> None:
        self.job, self._timeout_s = job, timeout_s
        self._plan: Plan | None = None
        self._broken: dict[str, str] = {}
        self.announced = ""
        self._runner: Any = None

    def launch(self) -> None:
        """Lets a worker load torch while others are still busy."""

    def start(self) -> Plan:
        """Planning runs users' code, so it is done again without each step that proved fatal."""
        while self._plan is None:
            self.announced = ""
            try:
                self.launch()
                self.ask("start", self.job)
                self._plan = self.ask("plan", self._broken)
            except LostError as lost:
                if not self.announced or self.announced in self._broken:
                    raise UnavailableError(f"the worker did not start: {lost}") from None
                self._broken[self.announced] = str(lost)
        return self._plan

    def ask(self, step: str, *arguments: object, is_users: bool = False) -> Any:
        """Runs a method of the job's `Runner`. The timeout is for steps that are a user's."""
        from perfcalc.measure.bench.runner import Runner

        with _stdout_to_stderr():
            if step == "start":
                self._runner = Runner(self.job, self._announce)
                return None
            return getattr(self._runner, step)(*arguments)

    def stop(self) -> None:
        self._plan = self._runner = None

    def _announce(self, label: str) -> None:
        self.announced = label or self.announced


class Worker(JobHost):
    _process: "subprocess.Popen[bytes] | None" = None

    def launch(self) -> None:
        if self._process:
            return
        # `multiprocessing.Process` would run the caller's script again, and a fork cannot use CUDA.
        with Listener() as listener:
            program = (
                f"import sys; sys.path[:] = {list(map(str, sys.path))!r}\n"
                f"import multiprocessing.connection as c; parent = c.Client({listener.address!r})\n"
                f"from {__package__}.worker import serve; serve(parent)"
            )
            self._process = subprocess.Popen(
                [sys.executable, "-c", program],
                stdin=subprocess.DEVNULL,
                stdout=2,  # all that a user's code prints goes to stderr
                cwd=self.job.folder,
                env={**_KEEP_FREED_MEMORY, **os.environ},
                start_new_session=True,
            )
            self._connection = listener.accept()

    def ask(self, step: str, *arguments: object, is_users: bool = False) -> Any:
        with suppress(OSError):  # it has ended, as the wait will show
            self._connection.send((step, arguments))
        try:
            while True:
                kind, value = self._reply(is_users)
                if kind == "raised":
                    raise value
                if kind == "returned":
                    return value
                self._announce(value)
                is_users |= bool(value)
        except LostError:
            self.stop()
            raise

    def stop(self) -> None:
        """Kills the worker, and every process that it started."""
        if process := self._process:
            self._plan = self._process = None
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL) if os.name == "posix" else process.kill()
            process.wait()
            self._connection.close()

    def _reply(self, is_users: bool) -> Any:
        assert self._process
        limit_s = self._timeout_s if is_users else max(self._timeout_s, DEFAULT_TIMEOUT_S)
        try:
            if self._connection.poll(limit_s):
                return self._connection.recv()
        except (EOFError, OSError):
            raise LostError(_ending(self._process.wait())) from None
        raise LostError(f"it timed out after {display.seconds(limit_s)}; --timeout allows longer")


def _ending(status: int) -> str:
    if status >= 0:
        return f"it ended its process, with exit status {status}"
    name = next((each.name for each in signal.Signals if each == -status), f"signal {-status}")
    return f"it crashed with {name}" + ", most often from lack of memory" * (name == "SIGKILL")


@contextmanager
def _stdout_to_stderr() -> Iterator[None]:
    """Redirects the file descriptor too, since C code and subprocesses write to it."""
    sys.stdout.flush()
    kept = os.dup(1)
    try:
        os.dup2(2, 1)
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        if os.name == "posix":
            ctypes.CDLL(None).fflush(None)
        os.dup2(kept, 1)
        os.close(kept)
