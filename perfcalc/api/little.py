"""`perfcalc little`: the bytes, requests and warps that must be in flight."""

from collections.abc import Iterable

from perfcalc import display, units
from perfcalc.api.inputs import Chips, gpu
from perfcalc.errors import InputError, quoted
from perfcalc.hardware.chip import Chip
from perfcalc.models.little import Access, InFlight, Requests, SmRoom
from perfcalc.models.tile import REGISTER_BYTES
from perfcalc.report.chart import Chart, Series
from perfcalc.report.columns import Record
from perfcalc.report.report import Report, View
from perfcalc.units import Quantity

_WIDEST_LOAD_BYTES = 32
_CP_ASYNC = Access("cp.async", 16, asynchronous=True)
_TMA = Access("tma", 32 * 1024, asynchronous=True, bulk=True)  # one 128x128x64 stage in bf16
_SINCE_CAPABILITY = {_CP_ASYNC.name: 8.0, _TMA.name: 9.0}


def little(
    *,
    chip: Chips = None,
    latency: Quantity | None = None,
    bandwidth: Quantity | None = None,
    access: Quantity | Iterable[Quantity] | None = None,
    loads_per_thread: int | str = 1,
) -> Report:
    """A row per kind of access: a width in bytes, `cp.async`, `tma` or `tma:16KiB`."""
    device = gpu(chip, "little").with_figure("memory.latency", latency, "--latency")
    device = device.with_figure("memory.bandwidth", bandwidth, "--bandwidth")
    needed = InFlight(
        device.need("memory.bandwidth", "--bandwidth"),
        device.need("memory.latency", "--latency"),
        device.need("cores"),
    )
    room = SmRoom(
        device.need("sm.max_warps"),
        device.need("sm.warp_size"),
        device.need("sm.registers") * REGISTER_BYTES,
        device.need("sm.smem"),
    )
    loads = units.parse_count(loads_per_thread, "--loads-per-thread", maximum=1024)
    accesses = [_parse_access(text) for text in units.split_list(access)] or [
        each for each in (_load(4), _load(16), _CP_ASYNC, _TMA) if _has(device, each)
    ]
    requests = [Requests(needed, each, room, loads) for each in accesses]
    rows = [_row(each) for each in requests]
    summary: Record = {
        "chip": device.name,
        "peak_bytes_per_s": needed.bytes_per_s,
        "latency_s": needed.latency_s,
        "sms": needed.sms,
        "bytes_in_flight": needed.bytes,
        "bytes_per_sm": needed.bytes_per_sm,
        "max_warps_per_sm": room.warps,
        "loads_per_thread": loads,
    }
    lacking = [each.name for each in accesses if not _has(device, each)]
    return Report(
        "little",
        summary | (rows[0] if len(rows) == 1 else {}),
        rows,
        _verdict(requests),
        View(
            f"{device.title}: what must be in flight to keep the memory busy",
            summary=[key for key in summary if key not in ("chip", "sms")],
            columns=[key for key in rows[0] if key != "fraction_of_peak"],
            chart=_chart(requests),
        ),
        warnings=device.caveats(["memory.latency", "memory.bandwidth"])
        + [f"{device.name} has no {name}; its row is a what-if." for name in lacking],
        explanation=_working(requests),
    )


def _load(size_bytes: int) -> Access:
    return Access(f"{size_bytes} B load", size_bytes)


def _has(chip: Chip, access: Access) -> bool:
    return chip.at_least(_SINCE_CAPABILITY.get(access.name, 0))


def _parse_access(value: object) -> Access:
    name, _, size = str(value).strip().partition(":")
    kind = {each.name: each for each in (_CP_ASYNC, _TMA)}.get(name.lower())
    if kind and not size:
        return kind
    if not kind and not name[:1].isdigit():
        raise InputError(f"--access: cannot read {quoted(value)}; write 16, cp.async or tma:32KiB")
    size_bytes = units.parse_quantity(size if kind else value, units.BYTES, "--access")
    if not size_bytes.is_integer():
        raise InputError(f"--access: {quoted(value)} is not whole bytes; write it like 16")
    if kind or size_bytes > _WIDEST_LOAD_BYTES:  # no thread loads more in one instruction
        return (kind or _TMA)._replace(size_bytes=int(size_bytes))
    return _load(int(size_bytes))


def _row(requests: Requests) -> Record:
    return {
        "access": requests.access.name,
        "access_bytes": requests.access.size_bytes,
        "held_in": "smem" if requests.access.asynchronous else "registers",
        "requests_per_sm": requests.per_sm,
        "warps_per_sm": requests.warps_per_sm,
        "fits": requests.fits,
        "bound_bytes_per_s": requests.bound_bytes_per_s,
        "fraction_of_peak": requests.bound_bytes_per_s / requests.needed.bytes_per_s,
    }


def _working(all_requests: list[Requests]) -> list[str]:
    needed = all_requests[0].needed
    per_sm = f"{display.number(needed.bytes_per_sm)} B"
    lines = [
        f"{display.bandwidth(needed.bytes_per_s)} × {display.seconds(needed.latency_s)} / "
        f"{needed.sms} SMs = {per_sm} in flight per SM"
    ]
    for requests in all_requests:
        access, room = requests.access, requests.room
        line = f"{access.name}: {per_sm} / {access.size_bytes:,} B = "
        line += f"{display.number(requests.per_sm)} requests"
        if not access.bulk:
            line += f"; / ({room.warp_size} threads × {requests.loads_per_thread}) = "
            line += f"{display.number(requests.warps_per_sm)} warps"
        lines.append(f"{line}; the SM has room for {display.number(requests.most_per_sm)} requests")
    return lines


def _verdict(all_requests: list[Requests]) -> str:
    needed = all_requests[0].needed
    opening = f"Each SM must keep {display.size(needed.bytes_per_sm)} in flight"
    short = next((requests for requests in all_requests if not requests.fits), None)
    if short is None:
        leanest = min(all_requests, key=lambda requests: requests.warps_per_sm)
        return (
            f"{opening}, which {leanest.access.name} requests do with "
            f"{display.number(leanest.warps_per_sm, 3)} of its {leanest.room.warps} warps; "
            "a longer latency raises that in proportion."
        )
    remedy = "only a shorter latency or a smaller request would fit"
    if not short.access.asynchronous and needed.bytes_per_sm <= short.room.register_bytes:
        remedy = f"use wider loads, or {short.loads_per_thread_needed} independent ones per thread"
    return (
        f"{opening}, and {short.access.name} requests reach only "
        f"{display.percent(short.bound_bytes_per_s / needed.bytes_per_s)} of that; {remedy}."
    )


def _chart(all_requests: list[Requests]) -> Chart:
    def curve(requests: Requests) -> Series:
        warp_counts = range(1, min(requests.room.warps, 256) + 1)
        points = [(warps, requests.bytes_per_s_with(warps) / 1e12) for warps in warp_counts]
        style = "dashed" if requests.access.asynchronous else "line"
        return Series(requests.access.name, points, style)  # type: ignore[arg-type]

    return Chart("warps per SM that are loading", "TB/s", [curve(each) for each in all_requests])
