"""Reads a list of ops: in our columns, or as a SCALE-Sim topology."""

import re
from dataclasses import replace
from difflib import get_close_matches

from perfcalc.dtypes import parse_dtype
from perfcalc.errors import InputError
from perfcalc.files import FilePath
from perfcalc.units import Dimension, parse_count, parse_quantity
from perfcalc.workloads.ops.base import OPS, Op, sizes_of
from perfcalc.workloads.ops.conv import Conv2d
from perfcalc.workloads.ops.matmul import Matmul
from perfcalc.workloads.readers.table_file import Row, TableFile, is_comment
from perfcalc.workloads.readers.words import build_op, op_class
from perfcalc.workloads.workload import OpCall, Workload

_CONV_COLUMNS = ("name", "height", "width", "filter_h", "filter_w", "channels", "filters", "stride")
_GEMM_COLUMNS = ("name", "m", "n", "k")
_SIZES = {size for name in OPS for size in sizes_of(name)}
_HEADINGS = {
    **{key.replace("_", ""): key for key in (*_SIZES, "op", "dtype", "name", "sparsity")},
    **dict.fromkeys(("layer", "layername", "l"), "name"),
    **dict.fromkeys(("numfilter", "numfilters"), "filters"),
    "ifmapheight": "height",
    "ifmapwidth": "width",
    "filterheight": "filter_h",
    "filterwidth": "filter_w",
    "channel": "channels",
    "strides": "stride",
    "batchsize": "batch",
    "pad": "padding",
    "kernel": "filter_h",
    "timeus": "time_us",
}
_MOST_LINES_NAMED = 5
_NO_VALUE = ("-", "n/a", "na", "nan", "null")
_MICROSECONDS = Dimension(
    "number of microseconds", "12.5", {"us": 1, "\N{GREEK SMALL LETTER MU}s": 1}
)


def read_op_list(path: FilePath) -> Workload:
    """Every row is read or refused. What is passed over is named in a warning."""
    table = TableFile(path)
    columns: list[str | None] = []
    layers: list[OpCall] = []
    times: list[str] = []
    remarks: dict[str, list[int]] = {}
    for row in table.rows():
        remark = None
        if header := _header(row, path):
            columns, remark = header, _unused_columns(row, header)
        elif is_comment(row):
            remark = "passed over as a comment" if _numbers_in(row) >= 3 else None
        elif len(row.cells) == 1 and len(re.findall(r"[\s;,|]\d+(?![^\s;,|])", row.cells[0])) >= 3:
            raise InputError(
                f"{path}, line {row.line}: its sizes are not separated like the others'"
            )
        elif not columns and _numbers_in(row) < 3:
            remark = "passed over as a title" if len(row.cells) > 3 and _numbers_in(row) else None
        elif len(row.cells) == 1 and row.cells[0].lower() not in OPS:
            remark = "passed over as a title, with no sizes"
        else:
            if not columns:
                columns = list(_CONV_COLUMNS if _numbers_in(row) >= 7 else _GEMM_COLUMNS)
                remarks[f"no header, so read as {', '.join(map(str, columns))}"] = [row.line]
            layer, remark = _layer(table, columns, row)
            layers.append(layer)
            place = columns.index("time_us") if "time_us" in columns else len(row.cells)
            times.append(row.cells[place] if place < len(row.cells) else "")
        if remark:
            remarks.setdefault(remark, []).append(row.line)
    if not layers:
        raise InputError(
            f"{path}: no layers; write a header such as op,m,n,k (or SCALE-Sim's), then a row each"
        )
    if any(times):
        layers = _with_times(table, layers, times)
    return Workload(layers, [f"{path}, {_lines(at)}: {text}." for text, at in remarks.items()])


def _with_times(table: TableFile, layers: list[OpCall], cells: list[str]) -> list[OpCall]:
    def seconds(cell: str, origin: str) -> float | None:
        if not cell or cell.lower() in _NO_VALUE:
            return None
        return parse_quantity(cell, _MICROSECONDS, f"{origin}: time_us") / 1e6

    pairs = zip(layers, table.decimals(cells), strict=True)
    return [layer._replace(time_s=seconds(cell, layer.origin)) for layer, cell in pairs]


def _numbers_in(row: Row) -> int:
    return sum(cell[:1].isdigit() for cell in row.cells[1:])


def _lines(numbers: list[int]) -> str:
    more = len(numbers) - _MOST_LINES_NAMED
    named = ", ".join(map(str, numbers[:_MOST_LINES_NAMED]))
    return f"line{'s' * (len(numbers) > 1)} {named}" + (f" and {more:,} more" if more > 0 else "")


def _unused_columns(row: Row, keys: list[str | None]) -> str | None:
    """Any other column is ordinary, but one that is nearly a size's name was meant to count."""
    near = [
        f"{cell} (did you mean {_HEADINGS[matches[0]]}?)"
        for cell, key in zip(row.cells, keys, strict=True)
        if key is None and len(cell) > 2
        if (matches := get_close_matches(re.sub(r"[\W_]", "", cell.lower()), _HEADINGS, 1, 0.75))
    ]
    return f"columns not used: {', '.join(near)}" if near else None


def _header(row: Row, path: FilePath) -> list[str | None] | None:
    if len(row.cells) < 2 or any(map(str.isdigit, row.cells)):
        return None
    words = (re.sub(r"\(?[uµμ]s\)?$", "us", cell.lower()) for cell in row.cells)  # time (µs)
    keys = [_HEADINGS.get(re.sub(r"\(.*\)|[\W_]", "", word)) for word in words]
    if not ("op" in keys or {"m", "n", "k"} <= {*keys} or {"channels", "filters"} <= {*keys}):
        return None
    if keys.count("width") == 2 and "height" not in keys:  # a slip in some published files
        keys[keys.index("width")] = "height"
    if twice := next((key for key in keys if key and keys.count(key) > 1), None):
        raise InputError(f"{path}, line {row.line}: two columns hold {twice}; remove one")
    if keys[0] is None and "name" not in keys and "op" not in keys:
        keys[0] = "name"
    return keys


def _layer(table: TableFile, columns: list[str | None], row: Row) -> tuple[OpCall, str | None]:
    where = f"{table.path}, line {row.line}: "
    cells = {key: cell for key, cell in zip(columns, row.cells, strict=False) if key and cell}
    name, dtype_name = cells.pop("name", None), cells.pop("dtype", None)
    sparsity, _ = cells.pop("sparsity", None), cells.pop("time_us", None)
    is_topology = "op" not in columns
    kind: type[Op] = Conv2d if "filters" in columns else Matmul
    if not is_topology:
        kind = op_class(cells.pop("op", ""), f"{where}op")
        cells = {k: cell for k, cell in cells.items() if cell.lower() not in _NO_VALUE}
    elif missing := [key for key in columns if key in _CONV_COLUMNS[1:] and key not in cells]:
        raise InputError(f"{where}no value for {missing[0]}; fill it in")
    sizes = {key: table.plain_number(cell, f"{where}{key}") for key, cell in cells.items()}
    batch = sizes.pop("batch") if issubclass(kind, Matmul) and "batch" in sizes else None
    op = build_op(kind, sizes, where)
    if batch and isinstance(op, Matmul):
        op = replace(op, m=op.m * parse_count(batch, f"{where}batch"))

    remark = None
    if sparsity and len(set(sparsity.split(":"))) > 1:
        remark = "sparsity is not modelled, so counted as dense"
    elif batch and batch != "1" and not is_topology:
        remark = "a matmul's batch multiplies m, so all of it shares one w"
    elif is_topology and isinstance(op, Conv2d) and "DP" in (name or "") and op.groups == 1:
        op = replace(op, groups=op.channels, filters=op.filters * op.channels)
        remark = "read as depthwise, as SCALE-Sim does when a name holds DP"
    elif len(row.cells) > len(columns) and row.cells[len(columns)][:1].isdigit():
        remark = "more numbers than the header has columns; the extra ones are not used"
    dtype = parse_dtype(dtype_name, f"{where}dtype") if dtype_name else None
    return OpCall(op, dtype, name=name, origin=where.removesuffix(": ")), remark
