"""`perfcalc little`: the bytes, requests and warps that must be in flight."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import product

from perfcalc import display, units
from perfcalc.api.common.device_checks import measured_on, nvidia_runner
from perfcalc.api.common.inputs import Chips, gpu, or_present, refuse_unused
from perfcalc.api.little import sweep
from perfcalc.errors import InputError, UnavailableError, quoted
from perfcalc.hardware.chip import Chip
from perfcalc.models.accuracy import error_summary
from perfcalc.models.gpu import loaded_memory
from perfcalc.models.little import Access, InFlight, Requests, SmRoom
from perfcalc.models.loaded_memory import LoadedMemory
from perfcalc.models.tile.block import REGISTER_BYTES
from perfcalc.report.columns import Record, Row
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
    warps: int | str | Iterable[int] | None = None,
    measure: bool = False,
) -> Report:
    """Returns a row for each kind of access: a width in bytes, `cp.async`, `tma` or `tma:16KiB`.

    With `warps` or `measure`, a row per kind and number of warps.
    """
    if measure:
        refuse_unused("--measure uses the card's own", latency=latency, bandwidth=bandwidth)
    device = gpu(or_present(chip, measure), "little")
    device = device.with_figure("memory.latency", latency, "--latency")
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
    most_loads = sweep.MOST_MEASURED_LOADS if measure else 1024
    loads = units.parse_count(loads_per_thread, "--loads-per-thread", maximum=most_loads)
    accesses = _accesses(device, access, measure)
    requests = [Requests(needed, each, room, loads) for each in accesses]
    counts = units.parse_counts(warps, "--warps", room.warps)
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
    if measure:
        counts = counts or [count for count in sweep.MEASURED_WARPS if count <= room.warps]
        return _measured_report(device, summary, requests, counts)
    memory = loaded_memory(device) if latency is None else None
    warnings = [
        f"{device.name} has no {each.name}; its row is a what-if."
        for each in accesses
        if not _has(device, each)
    ]
    if memory and not (device.get("measured.dram.read") and device.get("measured.dram.latency")):
        warnings.append(
            f"{device.name} has not been probed, so the estimates assume a ceiling of "
            f"{display.bandwidth(memory.ceiling_bytes_per_s)} and "
            f"{display.seconds(memory.idle_latency_s)} with no load."
        )
    warnings[:0] = device.caveats(["memory.latency", "memory.bandwidth"])
    if counts:
        rows = [sweep.sweep_row(each, count, memory) for each in requests for count in counts]
        return replace(_sweep_report(device, summary, requests, memory, rows), warnings=warnings)
    rows = [_row(each, memory) for each in requests]
    hidden = ("fraction_of_peak", "bound_bytes_per_s" if memory else "")
    return Report(
        "little",
        summary | _memory_record(memory) | (rows[0] if len(rows) == 1 else {}),
        list(rows),
        _verdict(requests),
        View(
            f"{device.title}: what must be in flight to keep the memory busy",
            summary=[key for key in summary if key not in ("chip", "sms")],
            columns=[key for key in rows[0] if key not in hidden],
            chart=sweep.bandwidth_chart(requests, memory, []),
        ),
        warnings=warnings,
        explanation=[
            *_working(requests),
            *(sweep.loaded_working(requests, memory) if memory else ()),
        ],
    )


def _memory_record(memory: LoadedMemory | None) -> Record:
    return {
        "read_bytes_per_s": memory.ceiling_bytes_per_s if memory else None,
        "idle_latency_s": memory.idle_latency_s if memory else None,
    }


def _sweep_report(
    chip: Chip,
    summary: Record,
    requests: list[Requests],
    memory: LoadedMemory | None,
    rows: list[Row],
) -> Report:
    figures = _memory_record(memory) | error_summary(rows)
    most_bytes_per_s = memory.ceiling_bytes_per_s if memory else chip.need("memory.bandwidth")
    return Report(
        "little",
        summary | figures,
        list(rows),
        sweep.sweep_verdict(rows, most_bytes_per_s, figures["worst_error"]),
        View(
            f"{chip.title}: bandwidth against what is in flight",
            summary=["peak_bytes_per_s", "loads_per_thread", *figures],
            columns=sweep.SHOWN,
            labels=2,
            chart=sweep.bandwidth_chart(requests, memory, rows),
        ),
        explanation=list(sweep.loaded_working(requests, memory)) if memory else [],
    )


def _measured_report(
    chip: Chip, summary: Record, requests: list[Requests], counts: list[int]
) -> Report:
    """The model is given this card's own ceiling and idle latency, from two other kernels."""
    runner = nvidia_runner()
    from perfcalc.kernels.common.toolchain import CannotRunError
    from perfcalc.measure.probes.memory import dram_latency, read_ceiling

    rows, samples = [], []
    try:
        memory = LoadedMemory(read_ceiling(runner).value, dram_latency(runner).value)
        for each, count in product(requests, counts):
            rows.append(row := sweep.sweep_row(each, count, memory))
            times_s = sweep.measure_row(runner, each, row)
            samples.append({"access": each.access.name, "warps": count, "times_s": times_s})
    except CannotRunError as reason:
        raise UnavailableError(f"--measure cannot run on {runner.device.name}: {reason}") from None
    report = _sweep_report(chip, summary, requests, memory, rows)
    return measured_on(runner.device, chip, report, samples)


def _accesses(chip: Chip, access: object, measure: bool) -> list[Access]:
    given = [_parse_access(text) for text in units.split_list(access)]
    if not measure:
        return given or [a for a in (_load(4), _load(16), _CP_ASYNC, _TMA) if _has(chip, a)]
    measurable = [_load(width) for width in sweep.MEASURED_WIDTHS]
    if any(each not in measurable for each in given):
        raise InputError("--access: --measure runs loads of 4, 8 or 16 bytes; choose from those")
    return given or measurable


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


def _row(requests: Requests, memory: LoadedMemory | None) -> Row:
    found = sweep.rates(requests, None, memory)
    return {
        "access": requests.access.name,
        "access_bytes": requests.access.size_bytes,
        "held_in": "smem" if requests.access.asynchronous else "registers",
        "requests_per_sm": requests.per_sm,
        "warps_per_sm": requests.warps_per_sm,
        "fits": requests.fits,
        **found,
        "fraction_of_peak": found["bound_bytes_per_s"] / requests.needed.bytes_per_s,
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
        f"{display.percent(short.most_per_sm / short.per_sm)} of that; {remedy}."
    )
