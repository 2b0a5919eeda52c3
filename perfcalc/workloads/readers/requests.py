"""Reads a user's requests, as CSV or JSON lines: their lengths, and perhaps when they arrived."""

import math
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from perfcalc import display, units
from perfcalc.errors import InputError, quoted
from perfcalc.files import FilePath, read_text
from perfcalc.workloads.llm.traffic import Request, RequestMix
from perfcalc.workloads.readers.json_records import json_records
from perfcalc.workloads.readers.table_file import (
    MAX_BYTES,
    MAX_LINES,
    TableFile,
    is_comment,
    refuse_error_code,
)

MOST_TOKENS = 2**26
_LENGTH = "(tokens|len|length|toks)?"
_NAMES = {
    "prompt": re.compile(f"(num)?(prompt|input|context|prefill|request){_LENGTH}|isl"),
    "generate": re.compile(
        f"(num)?(generated?|output|completion|decode|response|answer){_LENGTH}|osl"
    ),
    "arrival": re.compile("(arrival|arrivedat|arrivaltime|timestamp|time)(s|ms|us|ns)?"),
}
_SECONDS = {"s": 1, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}
_HINT = "name the columns prompt and generate, in tokens, and perhaps arrival_s"

Cells = dict[str, tuple[str, object]]
"""For each of `_NAMES` that a row has, this holds the file's own name and the value."""


def read_requests(path: FilePath) -> tuple[RequestMix, list[str]]:
    """Gives the requests, and warnings of what was passed over or assumed."""
    text = read_text(path, MAX_BYTES)
    is_json = re.search(r"(?m)^[ \t\[]*\{", text[:1000])
    rows = list(_json_rows(path, text) if is_json else _table_rows(TableFile(path)))
    if len(rows) > MAX_LINES:
        raise InputError(f"{path}: past the limit of {MAX_LINES:,} requests; take a sample")
    is_timed = any("arrival" in cells for _, cells in rows)
    every = [_request(where, cells, is_timed) for where, cells in rows]
    if not (kept := [each for each in every if each.prompt and each.generate]):
        raise InputError(f"{path}: it has no requests; {_HINT}")
    remarks = []
    if empty := len(every) - len(kept):
        remarks.append(f"{display.counted(empty, 'request')} with no prompt or no answer left out")
    kept.sort(key=lambda each: each.arrival_s)
    start_s = kept[0].arrival_s
    mix = RequestMix(tuple(each._replace(arrival_s=each.arrival_s - start_s) for each in kept))
    if is_timed and not mix.requests_per_s:
        remarks.append("all requests arrive at once, so only their lengths are used")
    elif is_timed and _unit(*rows[0][1]["arrival"]) is None:
        name = rows[0][1]["arrival"][0]
        remarks.append(
            f"{name} is read as seconds, which gives {display.number(mix.requests_per_s or 0, 3)} "
            f"requests/s; name it {name}_ms if it is in milliseconds"
        )
    return mix, [f"{path}: {remark}." for remark in remarks]


def _squeezed(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower().replace("µ", "u"))


def _roles(names: Iterable[str], where: str) -> dict[str, int]:
    """Finds the place of each of `_NAMES`. `prompt_tokens` goes before a bare `prompt`."""
    squeezed, found = list(map(_squeezed, names)), {}
    for role, pattern in _NAMES.items():
        matches = [(at, m) for at, name in enumerate(squeezed) if (m := pattern.fullmatch(name))]
        places = [at for at, m in matches if m.groups()[-1]] or [at for at, _ in matches]
        if places[1:]:
            twins = " and ".join(quoted(squeezed[at]) for at in places[:2])
            raise InputError(f"{where}: {twins} could both be the {role}; keep one")
        if places:
            found[role] = places[0]
    return found


def _json_rows(path: FilePath, text: str) -> Iterator[tuple[str, Cells]]:
    known: dict[tuple[str, ...], dict[str, int]] = {}
    for where, record in json_records(path, text):
        if isinstance(usage := record.get("usage"), dict):  # as an OpenAI-style response has it
            record = record | usage
        if (names := tuple(record)) not in known:
            known[names] = _roles(names, where)
        yield where, {role: (names[at], record[names[at]]) for role, at in known[names].items()}


def _table_rows(table: TableFile) -> Iterator[tuple[str, Cells]]:
    header, places, rows = list[str](), dict[str, int](), []
    for row in table.rows():
        where = f"{table.path}, line {row.line}"
        if header and any(cell[:1].isdigit() for cell in row.cells) and not is_comment(row):
            if len(row.cells) > len(header):
                raise InputError(f"{where}: it has more cells than the header has names")
            if re.fullmatch(r"(?i)(grand )?totals?|sum|mean|average", row.cells[0]):
                raise InputError(f"{where}: that looks like a total, and no request; remove it")
            rows.append((where, row.cells + [""] * len(header)))
        elif {"prompt", "generate"} <= (found := _roles(row.cells, where)).keys():
            if header and found != places:
                raise InputError(f"{where}: a second header has other columns; split the file")
            header, places = row.cells, found
        elif header and len(row.cells) > 1 and not is_comment(row):
            rows.append((where, row.cells + [""] * len(header)))
    if not header:
        raise InputError(f"{table.path}: no header was found; {_HINT}")
    times = [cells[places["arrival"]] for _, cells in rows] if "arrival" in places else []
    times = times if any(":" in x or _is_a_date(x) for x in times[:1]) else table.decimals(times)
    for index, (where, cells) in enumerate(rows):
        own: Cells = {}
        for role, at in places.items():
            refuse_error_code(cells[at], where)
            value = times[index] if role == "arrival" else table.plain_number(cells[at], where)
            own[role] = header[at], value
        yield where, own


def _request(where: str, cells: Cells, is_timed: bool) -> Request:
    for role in ("prompt", "generate", *["arrival"] * is_timed):
        if cells.get(role, ("", None))[1] in ("", None):
            raise InputError(f"{where}: it has no {role}; {_HINT}")
    prompt, generate = (
        units.parse_count(value, f"{where}, {name}", minimum=0, maximum=MOST_TOKENS)
        for name, value in (cells["prompt"], cells["generate"])
    )
    return Request(prompt, generate, _arrival_s(where, *cells["arrival"]) if is_timed else 0)


def _is_a_date(value: object) -> bool:
    return isinstance(value, str) and bool(re.match(r"\d{4}-\d\d-\d\d", value))


def _unit(name: str, value: object) -> float | None:
    """Gives the seconds in one unit of a column of times, if its name or its dates say."""
    match = _NAMES["arrival"].fullmatch(_squeezed(name))
    return 1 if _is_a_date(value) else _SECONDS.get(match[2] if match else "")


def _arrival_s(where: str, name: str, value: object) -> float:
    try:
        if _is_a_date(value):
            moment = datetime.fromisoformat(str(value))
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
        if math.isfinite(number := float(str(value))) and abs(number) < 1e20:
            return number * (_unit(name, value) or 1)
    except ValueError:
        pass
    raise InputError(
        f"{where}, {name}: {quoted(str(value))} is no time; write seconds, or a date like "
        "2025-01-31 12:00:00.5"
    )
