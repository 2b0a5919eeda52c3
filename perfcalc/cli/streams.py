"""Standard streams that fail in one line, or quietly, and never with a traceback."""

import codecs
import io
import os
import sys
from typing import Any

from perfcalc.errors import InputError

_ASCII = str.maketrans("×µ─│└┤┬³", "xu-|+++3")


class _Descriptor(io.FileIO):
    """After a failure, whatever is left goes nowhere: a later flush must not fail again."""

    is_broken = False

    def write(self, data: Any) -> int:
        try:
            return len(data) if self.is_broken else super().write(data)
        except OSError as error:
            self.is_broken = True
            if isinstance(error, BrokenPipeError) or self.fileno() != 1:
                return len(data)  # a reader such as `head` has seen enough
            raise InputError(f"stdout: cannot write to it ({error.strerror})") from None


def _as_ascii(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    text = error.object[error.start : error.end].translate(_ASCII)
    return text.encode("ascii", "backslashreplace").decode(), error.end


def guard_streams() -> None:
    codecs.register_error("perfcalc-ascii", _as_ascii)
    for number, name in ((1, "stdout"), (2, "stderr")):
        stream = getattr(sys, name)
        if stream is None:  # closed: a descriptor that refuses writes keeps files off its number
            os.dup2(os.open(os.devnull, os.O_RDONLY), number)
        if stream is None or (stream is getattr(sys, f"__{name}__") and not stream.isatty()):
            buffer = io.BufferedWriter(_Descriptor(number, "w", closefd=False))
            encoding = getattr(stream, "encoding", None)
            stream = io.TextIOWrapper(buffer, encoding, line_buffering=True)
            setattr(sys, name, stream)
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="perfcalc-ascii")
