"""The events of a PyTorch profiler trace, from a file of any size, packed or not."""

import codecs
import gzip
import json
import os
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from perfcalc.errors import InputError, first_line
from perfcalc.files import FilePath, note_input

MAX_BYTES = 8 * 2**30
MAX_EXPANSION = 400
"""Real traces shrink about twentyfold."""
WHOLE_BYTES = 16 * 2**20
"""Up to this, a file is parsed at once; past it, an event at a time, with a progress bar."""
RECORD_ONE = "record one with torch.profiler.profile(record_shapes=True) and export_chrome_trace"
_GZIP, _HEAD_BYTES = b"\x1f\x8b", 2**16
_TAIL_CHUNKS = 16
_CHUNK_BYTES, _BLANKED = 2**16, bytes.maketrans(bytes(range(32)), b" " * 32)
Event = dict[str, Any]


class Document(NamedTuple):
    devices: Any
    """Known for sure only once the events have been read."""
    events: Iterable[Event]


class _Limited:
    """The unpacked bytes, refused once they pass the limits."""

    def __init__(self, path: FilePath, raw: BinaryIO) -> None:
        self._path, self._raw, self._is_packed = path, raw, raw.read(2) == _GZIP
        self.rewind()

    def rewind(self) -> None:
        self._raw.seek(0)
        self._stream = gzip.GzipFile(fileobj=self._raw) if self._is_packed else self._raw
        self._total = 0

    def read(self, size: int) -> bytes:
        data = self._stream.read(size)
        self._total += len(data)
        if self._total > min(MAX_BYTES, max(WHOLE_BYTES, MAX_EXPANSION * self._raw.tell())):
            raise InputError(
                f"{self._path}: it unpacks past the limit of {MAX_BYTES >> 30} GiB, or of "
                f"{MAX_EXPANSION} times its size; record fewer steps"
            )
        return data


def is_trace(path: FilePath) -> bool:
    """As against a result of ours, which is never packed and starts with its schema."""
    try:
        with Path(path).expanduser().open("rb") as file:
            head = file.read(_HEAD_BYTES).replace(b"\0", b"")
    except (OSError, ValueError, RuntimeError):
        return False
    marks = (b'"traceEvents"', b'"schemaVersion"', b'"deviceProperties"', b'"ph"')
    return head.startswith(_GZIP) or (b'"schema"' not in head and any(m in head for m in marks))


@contextmanager
def open_trace(path: FilePath) -> Iterator[Document]:
    try:
        with Path(path).expanduser().open("rb") as raw:
            note_input(path)
            if (size := os.fstat(raw.fileno()).st_size) > MAX_BYTES:
                raise InputError(
                    f"{path}: past the limit of {MAX_BYTES >> 30} GiB; record fewer steps"
                )
            stream = _Limited(path, raw)
            head = stream.read(WHOLE_BYTES + 1)
            if len(head) <= WHOLE_BYTES:
                yield _whole(path, head)
            else:
                yield _streamed(path, head, stream, lambda: raw.tell() / size)
    except (EOFError, zlib.error, gzip.BadGzipFile, json.JSONDecodeError, UnicodeError) as error:
        raise InputError(
            f"{path}: cut short, or no trace ({first_line(error)}); {RECORD_ONE}"
        ) from None
    except RecursionError:
        raise InputError(f"{path}: nested far deeper than any trace; {RECORD_ONE}") from None
    except OSError as error:
        raise InputError(f"{path}: cannot read it ({error.strerror}); check the path") from None


def _whole(path: FilePath, data: bytes) -> Document:
    document = json.loads(data.decode(json.detect_encoding(data), "replace"), strict=False)
    document = {"traceEvents": document} if isinstance(document, list) else document
    if not isinstance(document, dict) or not isinstance(document.get("traceEvents"), list):
        raise InputError(f"{path}: no traceEvents, so not a profiler trace; {RECORD_ONE}")
    return Document(document.get("deviceProperties"), document["traceEvents"])


def _devices_in(text: str) -> list[Any]:
    """They stand before the events or after them."""
    rest = text.partition('"deviceProperties"')[2].lstrip(": \t\r\n")
    return json.JSONDecoder(strict=False).raw_decode(rest)[0] if rest.startswith("[") else []


def _streamed(path: FilePath, head: bytes, stream: _Limited, done: Callable[[], float]) -> Document:
    import ijson
    from rich.console import Console
    from rich.progress import Progress

    encoding = json.detect_encoding(head)
    start, found, _ = head.decode(encoding, "replace").partition('"traceEvents"')
    if not found and not start.lstrip().startswith("["):
        raise InputError(f"{path}: no traceEvents near its start, so not a trace; {RECORD_ONE}")
    devices, prefix = _devices_in(start), "traceEvents.item" if found else "item"
    tail = deque[str](maxlen=_TAIL_CHUNKS)

    def as_bytes(chunk: str) -> bytes:
        tail.append(chunk)
        return chunk.encode().translate(_BLANKED)  # kernels' names can hold raw control characters

    def events() -> Iterator[Event]:
        stream.rewind()
        chunks = codecs.iterdecode(
            iter(partial(stream.read, _CHUNK_BYTES), b""), encoding, "replace"
        )
        source = ijson.from_iter(map(as_bytes, chunks))
        with Progress(console=Console(stderr=True), redirect_stdout=False) as progress:
            task = progress.add_task("Reading the trace", total=1)
            try:
                for count, event in enumerate(ijson.items(source, prefix, use_float=True)):
                    if count % 20_000 == 0:
                        progress.update(task, completed=done())
                    yield event
            except ijson.JSONError as error:
                raise InputError(
                    f"{path}: cut short, or no trace ({first_line(error)}); {RECORD_ONE}"
                ) from None
            progress.update(task, completed=1)
        devices[:] = devices or _devices_in("".join(tail))

    return Document(devices, events())
