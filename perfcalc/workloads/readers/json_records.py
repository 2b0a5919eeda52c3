"""Reads JSON objects from a file: a lone one, a list of them, or one on each line."""

import json
import re
from collections.abc import Iterator
from typing import Any

from perfcalc.errors import InputError
from perfcalc.files import FilePath

_GAP = re.compile(r"[\s,]*")


def json_records(path: FilePath, text: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yields each object, after the words that say where in the file it is."""
    decoder, end, line, counted = json.JSONDecoder(), 0, 1, 0
    while (start := _GAP.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "it is too large or too deep")
            line = getattr(error, "lineno", line)
            raise InputError(f"{path}, line {line}: not valid JSON ({cause})") from None
        is_list = isinstance(value, list)
        for index, record in enumerate(value if is_list else [value], 1):
            where = f"{path}, item {index}" if is_list else f"{path}, line {line}"
            if not isinstance(record, dict):
                raise InputError(f"{where}: it is not a JSON object")
            yield where, record
