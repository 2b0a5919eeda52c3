"""Reads a list of ops: in our columns, or as a SCALE-Sim topology."""

import re
from collections import defaultdict
from dataclasses import replace

from perfcalc import units
from perfcalc.dtypes import parse_dtype
from perfcalc.errors import InputError, quoted
from perfcalc.files import FilePath
from perfcalc.units import parse_count
from perfcalc.workloads.ops.base import OPS, Op, sizes_of
from perfcalc.workloads.ops.conv import Conv2d
from perfcalc.workloads.ops.custom import Custom
from perfcalc.workloads.ops.matmul import Matmul, MatmulBiasGelu
from perfcalc.workloads.readers.op_columns import (
    CONV_COLUMNS,
    GEMM_COLUMNS,
    SECONDS,
    Columns,
    doubt_about,
    is_convolution,
    is_time,
    read_header,
)
from perfcalc.workloads.readers.table_file import Row, TableFile, is_comment, refuse_error_code
from perfcalc.workloads.readers.words import (
    find_op,
    is_counted_by_hand,
    named_op,
    op_class,
    split_ops,
)
from perfcalc.workloads.workload import OPTIONS, OpCall, Workload

_MOST_LINES_NAMED, _MOST_VALUES_KEPT = 5, 100
_NO_VALUE = ("-", "n/a", "na", "nan", "null")
_NOT_SIZES = ("name", "op", "dtype", "sparsity", "calls", "phase", "shape")
_TELLING_SIZES = {
    *("m", "n", "k", "batch", "heads", "kv_heads", "q_len", "kv_len", "head_dim", "causal", "form"),
    *(*CONV_COLUMNS[1:], "padding", "groups", "ceil_mode"),
}
"""These sizes on an op that lacks them mean a shifted row or a wrong op. Others get a warning."""


def read_op_list(path: FilePath) -> Workload:
    """Every row is read or refused. What is passed over is named in a warning."""
    return _Reader(TableFile(path)).read()


class _Reader:
    def __init__(self, table: TableFile) -> None:
        self._table, self._columns = table, Columns([])
        self._remarks: dict[str, list[int]] = defaultdict(list)
        self._unread: dict[tuple[int, str], set[str]] = {}
        self._header_line = 0
        self._times: list[tuple[str, str]] = []

    def read(self) -> Workload:
        path = self._table.path
        calls = [self._call(row) for row in self._table.rows() if self._holds_an_op(row)]
        if not calls:
            raise InputError(
                f"{path}: no layers; write a header such as op,m,n,k (or SCALE-Sim's), then a row "
                "each"
            )
        doubts: dict[int, list[str]] = defaultdict(list)
        for (line, heading), cells in self._unread.items():
            doubts[line] += filter(None, [doubt_about(heading, cells)])
        for line, named in (each for each in doubts.items() if each[1]):
            self._remarks[f"columns not used: {', '.join(named)}"].append(line)
        warnings = [f"{path}, {_lines(at)}: {text}." for text, at in self._remarks.items()]
        return Workload(self._with_times(calls), warnings)

    def _holds_an_op(self, row: Row) -> bool:
        """Takes note of a header, a comment or a title."""
        where, cells, remark = f"{self._table.path}, line {row.line}", row.cells, None
        refuse_error_code(cells[0], where)
        if header := read_header(cells, where):
            self._columns, self._header_line = header, row.line
        elif is_comment(row):
            remark = "passed over as a comment" if _numbers_in(row) >= 3 else None
        elif len(cells) == 1 and len(re.findall(r"[\s;,|]\d+(?![^\s;,|])", cells[0])) >= 3:
            raise InputError(f"{where}: its sizes are not separated like the others'")
        elif not self._columns.keys and _numbers_in(row) < 3:
            remark = "passed over as a title" if len(cells) > 3 and _numbers_in(row) else None
        elif len(cells) == 1 and cells[0].lower() not in OPS and not _is_typed(cells[0]):
            remark = "passed over as a title, with no sizes"
        else:
            if not self._columns.keys:
                keys = CONV_COLUMNS if _numbers_in(row) >= 7 else GEMM_COLUMNS
                self._columns = Columns(list(keys))
                self._remarks[f"no header, so read as {', '.join(keys)}"].append(row.line)
            return True
        if remark:
            self._remarks[remark].append(row.line)
        return False

    def _cells(self, row: Row, where: str) -> dict[str, str]:
        """A row's cells by key. With no column of ops or names, an unknown first one names the
        rows.
        """
        (keys, headings), found, time = self._columns, {}, ("", "time_us")
        for place, (key, cell) in enumerate(zip(keys, row.cells, strict=False)):
            if key is None:
                seen = self._unread.setdefault((self._header_line, headings[place]), set())
                if len(seen) < _MOST_VALUES_KEPT:
                    seen.add(cell)
                if place == 0 and "op" not in keys and "name" not in keys:
                    found["name"] = cell
            elif cell:
                refuse_error_code(cell, f"{where}{key}")
                if is_time(key):
                    time = cell, key
                else:
                    found[key] = cell
        self._times.append(time)
        return found

    def _call(self, row: Row) -> OpCall:
        origin, keys = f"{self._table.path}, line {row.line}", self._columns.keys
        where, remarks = f"{origin}: ", list[str]()
        cells = self._cells(row, where)
        name, is_topology = cells.pop("name", None), "op" not in keys
        unknown = {key: cell for key, cell in cells.items() if cell.lower() in _NO_VALUE}
        if not is_topology:
            cells = {key: cell for key, cell in cells.items() if key not in unknown}
        elif missing := [key for key in keys if key in CONV_COLUMNS[1:] and key not in cells]:
            raise InputError(f"{where}no value for {missing[0]}; fill it in")
        own = {key: cells.pop(key, "") for key in _NOT_SIZES}
        sizes = {key: self._table.plain_number(cell, where + key) for key, cell in cells.items()}
        if is_topology:
            own["op"] = "conv2d" if is_convolution(keys) else "matmul"
        op = _op(own["op"], own["shape"], sizes, where, remarks, is_topology)
        given = {op.aliases.get(key, key) for key in sizes}
        given |= set(re.findall(r"(\w+)\s*=", f"{own['op']} {own['shape']}".lower()))
        for key, cell in unknown.items():  # its default would stand in, and nobody would know
            if (size := op.aliases.get(key, key)) in (
                *sizes_of(op.name),
                "calls",
            ) and size not in given:
                raise InputError(
                    f"{where}{key} is {quoted(cell)}, but {op.label} needs it; give a value, or "
                    "leave the cell empty for the default"
                )
        if len(set(own["sparsity"].split(":"))) > 1:
            remarks.append("sparsity is not modelled, so counted as dense")
        elif is_topology and isinstance(op, Conv2d) and "DP" in (name or "") and op.groups == 1:
            op = replace(op, groups=op.channels, filters=op.filters * op.channels)
            remarks.append("read as depthwise, as SCALE-Sim does when a name holds DP")
        elif len(row.cells) > len(keys) and row.cells[len(keys)][:1].isdigit():
            remarks.append("more numbers than the header has columns; the extra ones are not used")
        for remark in remarks:
            self._remarks[remark].append(row.line)
        dtype = parse_dtype(own["dtype"], f"{where}dtype") if own["dtype"] else None
        count = self._table.plain_number(own["calls"] or "1", f"{where}calls")
        calls = parse_count(count, f"{where}calls")
        return OpCall(op, dtype, calls, name or None, own["phase"] or None, origin=origin)

    def _with_times(self, calls: list[OpCall]) -> list[OpCall]:
        if not any(cell for cell, _ in self._times):
            return calls
        cells = self._table.decimals([cell for cell, _ in self._times])
        return [
            call._replace(time_s=_seconds(cell, key, call.origin))
            for call, cell, (_, key) in zip(calls, cells, self._times, strict=True)
        ]


def _is_typed(text: str) -> bool:
    return "=" in text and bool(find_op(text.split()[0]))


def _op(
    name: str, shape: str, sizes: dict[str, str], where: str, remarks: list[str], is_topology: bool
) -> Op:
    """An op's sizes have a column each, or are typed in the cell of its name or its shape."""
    if "=" in name or ("=" in shape and not _TELLING_SIZES & sizes.keys()):
        (typed_name, typed), *more = split_ops(name if "=" in name else f"op {shape}")
        if more or any(len(values) > 1 for values in typed.values()):
            raise InputError(f"{where}a row holds one op, and no sweep; give each its own row")
        name = (typed_name or "") if "=" in name else name
        options = {key: sizes[key] for key in OPTIONS if key in sizes}
        sizes = (sizes if not shape else options) | {k: str(v[0]) for k, v in typed.items()}
    elif shape and not _TELLING_SIZES & sizes.keys() and "bytes" not in sizes:
        raise InputError(f"{where}shape: write it like m=64 n=64 k=64, or give each size a column")
    kind = Custom if is_counted_by_hand(name, sizes) else op_class(name, f"{where}op")
    batch = sizes.pop("batch", None) if kind in (Matmul, MatmulBiasGelu) else None
    known = sizes_of(kind.name)
    for key in [key for key in sizes if key not in known and key not in kind.aliases]:
        if kind is Custom or key not in _TELLING_SIZES:
            is_off = sizes.pop(key).lower() in ("0", "false", "no")
            remarks += [f"{key} is not used for {kind.name}"] * (not is_off)
    op = named_op(name, sizes, where)
    if batch and isinstance(op, Matmul):
        op = replace(op, m=op.m * parse_count(batch, f"{where}batch"))
        if batch != "1" and not is_topology:
            remarks.append("a matmul's batch multiplies m, so all of it shares one w; see bmm")
    return op


def _seconds(cell: str, key: str, origin: str) -> float | None:
    if not cell or cell.lower() in _NO_VALUE:
        return None
    unit = key.removeprefix("time_")
    scales = {name: scale / SECONDS[unit] for name, scale in units.TIME.scales.items()}
    dimension = units.Dimension(f"time in {unit}", "12.5", scales | {unit: 1})
    return units.parse_quantity(cell, dimension, f"{origin}: {key}") / round(1 / SECONDS[unit])


def _numbers_in(row: Row) -> int:
    return sum(cell[:1].isdigit() for cell in row.cells[1:])


def _lines(numbers: list[int]) -> str:
    more = len(numbers) - _MOST_LINES_NAMED
    named = ", ".join(map(str, numbers[:_MOST_LINES_NAMED]))
    return f"line{'s' * (len(numbers) > 1)} {named}" + (f" and {more:,} more" if more > 0 else "")
