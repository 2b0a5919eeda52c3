"""The pictures of `warp`: lanes on sectors, on banks and on paths."""

import textwrap
from collections.abc import Iterator
from string import ascii_letters, digits

from perfcalc.models.warp import BANK_BYTES, BANKS, SECTOR_BYTES, StridedAccess
from perfcalc.report.chart import Chart, Series

_LANES = digits + ascii_letters + "@#"
_WIDTH, _MARGIN = 79, 11
_MOST_LINES = 4
_MOST_SERIES = 8

KEY = "A digit or a letter is a lane, and a dot is fetched or held but not used."


def _block(label: str, lines: list[str], more: str = "") -> Iterator[str]:
    if more and len(lines) > _MOST_LINES:
        lines = [*lines[: _MOST_LINES - 1], f"and {len(lines) - _MOST_LINES + 1} more {more}"]
    for index, line in enumerate(lines):
        yield f"  {label * (index == 0):<{_MARGIN - 2}}{line}"


def of_stride(access: StridedAccess) -> Iterator[str]:
    """Draws each sector that is fetched, and then a line for each time that the banks answer."""
    sectors: dict[int, list[str]] = {}
    for lane, address in reversed(list(enumerate(access.addresses.tolist()))):
        cells = sectors.setdefault(
            address // SECTOR_BYTES, ["."] * (SECTOR_BYTES // access.element_bytes)
        )
        cells[address % SECTOR_BYTES // access.element_bytes] = _LANES[lane % len(_LANES)]
    row = " ".join("".join(sectors[index]) for index in sorted(sectors))
    queues = access.bank_queues
    turns = [
        "".join(_LANES[queue[turn]] if turn < len(queue) else "." for queue in queues)
        for turn in range(access.bank_ways)
    ]
    yield from ("", f"stride {access.stride:,}")
    yield from _block("sectors", textwrap.wrap(row, _WIDTH - _MARGIN))
    yield from _block("banks", turns, "turns")


def of_paths(paths: int, lanes: int) -> Iterator[str]:
    turns = [
        "".join(
            _LANES[lane % len(_LANES)] if lane % paths == path else "." for lane in range(lanes)
        )
        for path in range(paths)
    ]
    yield from ("", f"{paths} path{'s' * (paths > 1)}")
    yield from _block("in turn", turns, "paths")


def stride_chart(accesses: list[StridedAccess]) -> Chart:
    def panel(label: str, unit_bytes: int, wraps_at: int) -> Chart:
        series = [
            Series(
                f"stride {each.stride:,}",
                list(enumerate((each.addresses // unit_bytes % wraps_at).tolist())),
                "points",
            )
            for each in accesses[:_MOST_SERIES]
        ]
        return Chart("lane", label, series)

    banks = panel("bank", BANK_BYTES, BANKS)
    return panel("sector", SECTOR_BYTES, 2**62)._replace(beside=[banks])
