"""What the headings of a list of ops mean, and which unread columns deserve a warning."""

import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from difflib import get_close_matches
from typing import NamedTuple

from perfcalc.dtypes import parse_dtype
from perfcalc.errors import InputError
from perfcalc.workloads.ops.base import OPS, sizes_of
from perfcalc.workloads.readers.words import find_op

CONV_COLUMNS = ("name", "height", "width", "filter_h", "filter_w", "channels", "filters", "stride")
GEMM_COLUMNS = ("name", "m", "n", "k")
SECONDS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}
_OURS = ("op", "dtype", "name", "sparsity", "calls", "phase", "shape")
_SCALESIM = {
    **dict.fromkeys(("layer", "layername", "l"), "name"),
    **dict.fromkeys(("numfilter", "numfilters"), "filters"),
    **{"ifmapheight": "height", "ifmapwidth": "width", "channel": "channels"},
    **{"filterheight": "filter_h", "filterwidth": "filter_w", "strides": "stride"},
    **{"batchsize": "batch", "pad": "padding"},
}
_SYNONYMS = {
    **dict.fromkeys(("precision", "datatype", "computedtype"), "dtype"),
    **dict.fromkeys(("count", "repeats", "numcalls", "ncalls"), "calls"),
    **dict.fromkeys(("operator", "operation", "optype"), "op"),
    **dict.fromkeys(("outdtype", "outputdtype"), "out"),
    **{"inchannels": "channels", "outchannels": "filters", "kernelsize": "filter_h"},
}
_TIME = re.compile(r"(?:time|duration|latency)(?:[\W_]*([nuµμm]s)|[\W_]+(s))\W*")
_BESIDE_THE_POINT = re.compile(
    r"id|index|no|date|layer.*|.*notes?|.*comments?|description|source|url|backend|spread|unnamed\d*"
)


class Columns(NamedTuple):
    keys: list[str | None]
    """The key of each column, or None for one that is not read."""
    headings: Sequence[str] = ()


def _plain(heading: str) -> str:
    return re.sub(r"\(.*\)|[\W_]", "", heading.lower())


def _meanings() -> dict[str, str]:
    sizes = (size for name, kind in OPS.items() for size in (*sizes_of(name), *kind.aliases))
    return {_plain(key): key for key in (*sizes, *_OURS)} | _SCALESIM


def _key(heading: str, meanings: dict[str, str]) -> str | None:
    if timed := _TIME.fullmatch(heading.lower()):
        return "time_" + re.sub("[µμ]", "u", timed[1] or timed[2])
    return meanings.get(_plain(heading))


def read_header(cells: list[str], where: str) -> Columns | None:
    """Returns None unless these cells are a header."""
    if len(cells) < 2 or any(map(str.isdigit, cells)):
        return None
    meanings = _meanings()
    keys = [_key(cell, meanings) for cell in cells]
    for place, cell in enumerate(cells):  # a synonym gives way to the usual name
        if (key := _SYNONYMS.get(_plain(cell))) and key not in keys:
            keys[place] = key
    if not ("op" in keys or {"m", "n", "k"} <= {*keys} or is_convolution(keys)):
        return None
    if keys.count("width") == 2 and "height" not in keys:  # a slip in some published files
        keys[keys.index("width")] = "height"
    if twice := next((key for key in keys if key and keys.count(key) > 1), None):
        raise InputError(f"{where}: two columns hold {twice}; remove one")
    times = sorted((key for key in keys if is_time(key)), key=lambda key: key != "time_us")
    keys = [None if key in times[1:] else key for key in keys]
    return Columns(keys, cells)


def is_convolution(keys: Collection[str | None]) -> bool:
    return {"channels", "filters"} <= {*keys} or {"c", "h", "k"} <= {*keys}


def is_time(key: str | None) -> bool:
    return bool(key and key.startswith("time_"))


def doubt_about(heading: str, cells: Iterable[str]) -> str | None:
    """An unread column's name for a warning, if its heading or its values look meant to count."""
    if not (plain := _plain(heading)) or _BESIDE_THE_POINT.fullmatch(plain):
        return None
    meanings = _meanings() | _SYNONYMS | {"timeus": "time_us"}
    if len(plain) > 2 and (near := get_close_matches(plain, meanings, 1, 0.75)):
        return heading if near[0] == plain else f"{heading} (did you mean {meanings[near[0]]}?)"
    return heading if any(map(_is_a_value, cells)) else None


def _is_a_value(cell: str) -> bool:
    with suppress(InputError):
        return bool(parse_dtype(cell))
    is_flag = cell.lower() in ("true", "false", "yes", "no")
    return is_flag or bool(re.match(r"[\[(]?[+-]?\.?\d", cell) or find_op(cell))
