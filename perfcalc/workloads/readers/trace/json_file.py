"""Streams the values of a JSON trace, from a file of any size, packed or not."""

import codecs
import gzip
import json
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import ijson

from perfcalc.errors import InputError, first_line

MAX_BYTES, MAX_EXPANSION, MAX_DEPTH = 8 * 2**30, 400, 1000
"""Real traces shrink about twentyfold, and nest a few levels deep."""
RECORD_ONE = "record one with torch.profiler.profile(record_shapes=True) and export_chrome_trace"
GZIP = b"\x1f\x8b"
_CHUNK_BYTES, _PIECE_BYTES, _ALWAYS_ALLOWED_BYTES = 2**18, 2**14, 2**24
_BLANKED = bytes.maketrans(bytes(range(32)), b" " * 32)
_NOT_JSON, _LONGEST_NOT_JSON = re.compile(rb'": ?-?(?:NaN|Infinity|inf|nan)(?=[ ,}])'), 16
"""Profilers write these for a figure that they cannot work out, such as a copy's bandwidth."""
_STRAY_QUOTE = re.compile(r'"name":\s*"(?:[^"\\]|\\.)*"(?:\s*[^,}\s]|,\s*[^"\s])')


class JsonFile:
    """`on_read` is told the share of the file that has been read."""

    def __init__(self, path: Path, on_read: Callable[[float], None]) -> None:
        self.path, self._on_read = path, on_read
        self.head = next(self._texts(), "")

    def _chunks(self) -> Iterator[bytes]:
        with self.path.expanduser().open("rb") as raw:
            size, total = max(1, self.path.expanduser().stat().st_size), 0
            stream = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(GZIP) else raw
            try:
                while chunk := stream.read(_CHUNK_BYTES):
                    total += len(chunk)
                    allowed = max(_ALWAYS_ALLOWED_BYTES, MAX_EXPANSION * raw.tell())
                    if max(size, total) > MAX_BYTES or total > allowed:
                        raise InputError(
                            f"{self.path}: it unpacks past the limit of {MAX_BYTES >> 30} GiB, or "
                            f"of {MAX_EXPANSION} times its size; record fewer steps"
                        )
                    self._on_read(raw.tell() / size)
                    yield chunk
            except (EOFError, zlib.error, gzip.BadGzipFile) as error:
                raise self._cut_short(error) from None

    def _texts(self) -> Iterator[str]:
        encoding = json.detect_encoding(next(self._chunks(), b""))
        return codecs.iterdecode(self._chunks(), encoding, "replace")

    def _clean(self) -> Iterator[bytes]:
        held = b""  # the start of a word that the next chunk may finish
        for text in self._texts():
            chunk = text.encode().translate(_BLANKED)  # kernels' names can hold control characters
            chunk = _NOT_JSON.sub(b'": null', held + chunk)
            chunk, held = chunk[:-_LONGEST_NOT_JSON], chunk[-_LONGEST_NOT_JSON:]
            start = chunk[: 16 * MAX_DEPTH]
            if sum(map(start.count, b"[{")) - sum(map(start.count, b"]}")) > MAX_DEPTH:
                raise InputError(f"{self.path}: nested far deeper than any trace; {RECORD_ONE}")
            # The events of a small piece are still in the CPU's cache when they are used.
            yield from (chunk[at : at + _PIECE_BYTES] for at in range(0, len(chunk), _PIECE_BYTES))
        yield held

    def items(self, prefix: str) -> Iterator[Any]:
        count = 0
        # Floats are far faster than decimals, but with them the parser refuses ids of 64 bits.
        with suppress(ijson.JSONError):
            for item in ijson.items(ijson.from_iter(self._clean()), prefix, use_float=True):
                count += 1
                yield item
            return
        try:
            yield from islice(ijson.items(ijson.from_iter(self._clean()), prefix), count, None)
        except ijson.JSONError as error:
            raise self._stray_quote() or self._cut_short(error) from None

    def in_head(self, prefix: str) -> Any:
        """The value under that key, if it stands whole at the start of the file."""
        with suppress(ijson.JSONError):
            head = self.head.encode().translate(_BLANKED)
            is_there = f'"{prefix}"' in self.head
            return next(ijson.items(head, prefix), None) if is_there else None
        return None

    def _cut_short(self, error: Exception) -> InputError:
        return InputError(
            f"{self.path}: cut short, or no trace ({first_line(error)}); {RECORD_ONE}"
        )

    def _stray_quote(self) -> InputError | None:
        line, carried = 1, ""
        for text in (carried + each for each in self._texts()):
            if found := _STRAY_QUOTE.search(text):
                line += text.count("\n", 0, found.start())
                return InputError(
                    f"{self.path}, line {line}: a name holds quotes that are not escaped, as some "
                    "releases of PyTorch write them; take the quotes out of that range's name"
                )
            carried = text[-1000:]
            line += text.count("\n") - carried.count("\n")
        return None
