"""Every key that a spec file may hold, with how it is read and shown."""

import re
from collections.abc import Callable
from functools import cache

from perfcalc import display, units
from perfcalc.dtypes import parse_dtype
from perfcalc.errors import InputError, choose, quoted
from perfcalc.files import FilePath
from perfcalc.hardware.calibration import KERNELS, MEANINGS, RANGE_KEYS, RATES
from perfcalc.hardware.figures import ANY_DTYPE, Field, field_of
from perfcalc.hardware.yaml_tree import Node

SPEC_SCHEMA = 1
LOADED_PER_IDLE = 2
"""Latency under load is assumed to be this multiple of idle latency, if a spec lacks one."""
UNITS = ("matrix", "vector")
_PLAIN_NUMBER = re.compile(r"[0-9]{1,6}(\.[0-9]{1,6})?")
LINK_KINDS = ("switch", "mesh", "torus", "bridge", "pcie")
CLOCK_KEYS = ("clock", "matrix.clock", "vector.clock", "scalar.clock")


def check_schema(node: Node | None, path: FilePath) -> None:
    schema = units.parse_count(node.value if node and node.value else 1, f"{path}: schema")
    if schema > SPEC_SCHEMA:
        raise InputError(
            f"{path}: schema {schema} is newer than the {SPEC_SCHEMA} that this perfcalc reads; "
            "upgrade perfcalc"
        )


def quantity(
    meaning: str,
    dimension: units.Dimension,
    show: Callable[[float], str],
    *,
    allow_zero: bool = False,
) -> Field:
    def read(raw: object, where: str) -> float:
        return units.parse_quantity(raw, dimension, where, allow_zero=allow_zero)

    return Field(meaning, read, show)


def _count(meaning: str) -> Field:
    return Field(meaning, units.parse_count, display.number)


@cache
def _number(meaning: str) -> Field:
    checked = quantity(meaning, units.NUMBER, display.number)

    def read(raw: object, where: str) -> float:
        # A calibrated spec holds over a thousand of these, and every start reads one.
        is_plain = isinstance(raw, str) and _PLAIN_NUMBER.fullmatch(raw)
        return (is_plain and float(str(raw))) or float(checked.read(raw, where))

    return checked._replace(read=read)


def _capacity(meaning: str) -> Field:
    return quantity(meaning, units.CAPACITY, display.size)


def _bandwidth(meaning: str) -> Field:
    return quantity(meaning, units.BANDWIDTH, display.bandwidth)


def _rate(meaning: str) -> Field:
    return quantity(meaning, units.RATE, display.rate)


def _time(meaning: str) -> Field:
    return quantity(meaning, units.TIME, display.seconds)


def _energy(meaning: str) -> Field:
    return quantity(meaning, units.ENERGY, display.joules)


def _word(meaning: str) -> Field:
    return Field(meaning, lambda raw, _: raw if isinstance(raw, str) else str(raw), str)


def parse_compute_capability(raw: object, where: str) -> str:
    """Reads `9.0`, `9`, `90` or `sm_90a` as `9.0`."""
    text = str(raw).strip().lower()
    if match := re.fullmatch(r"(?:sm_?)?([5-9]|1\d)\.?(\d)?[af]?", text):
        return f"{match[1]}.{match[2] or 0}"
    raise InputError(f"{where}: {quoted(raw)} is not a compute capability; write it like 9.0")


def _unit_fields(unit: str) -> dict[str, Field]:
    return {
        f"{unit}.per_core": _count(f"{unit} units in a core"),
        f"{unit}.clock": quantity("its own clock", units.FREQUENCY, display.hertz),
        f"{unit}.fma_per_clock.{ANY_DTYPE}": _number("multiply-adds a clock, per unit or cell"),
        f"{unit}.peak.{ANY_DTYPE}": _rate("peak, given directly"),
        f"{unit}.datasheet.{ANY_DTYPE}": _rate("published peak"),
    }


FIELDS: dict[str, Field] = {
    "compute_capability": Field("NVIDIA's; supplies `sm` keys", parse_compute_capability, str),
    "cores": _count("SMs, compute units or cores"),
    "clock": quantity("core clock", units.FREQUENCY, display.hertz),
    **_unit_fields("matrix"),
    "matrix.array": Field(
        "rows and columns of a systolic array",
        lambda raw, where: units.parse_shape(raw, "256x256", where),
        display.shape,
    ),
    "matrix.at_core_clock": Field(
        "data types that ignore `matrix.clock`",
        lambda raw, where: tuple(parse_dtype(name, where).name for name in units.split_list(raw)),
        ", ".join,
    ),
    f"matrix.sparse.{ANY_DTYPE}": _number("speed-up with structured sparsity"),
    **_unit_fields("vector"),
    "scalar.clock": quantity("the scalar engine's clock", units.FREQUENCY, display.hertz),
    "scalar.exp_per_clock": _number("exponentials a clock, in a core's scalar engine"),
    "memory.kind": _word("the main memory's technology"),
    "memory.holds": Field(
        "`weights`, where a product's activations never go there",
        lambda raw, where: choose(raw, ("everything", "weights"), where),
        str,
    ),
    "memory.size": _capacity("main memory, as the device reports it"),
    "memory.bandwidth": _bandwidth("main memory's peak bandwidth"),
    "memory.latency": _time("latency under load"),
    "l2.size": _capacity("L2 cache"),
    "l2.bytes_per_clock": _number("L2 bytes a clock, per core"),
    "on_chip.buffer": _capacity("software-managed SRAM, per chip"),
    "on_chip.accumulators": _capacity("accumulator SRAM, per chip"),
    "on_chip.cache": _capacity("last-level cache, per chip"),
    "sm.warp_size": _count("threads in a warp"),
    "sm.max_warps": _count("resident warps"),
    "sm.max_blocks": _count("resident blocks"),
    "sm.barriers": _count("block barriers, where they can limit occupancy"),
    "sm.max_threads_per_block": _count("threads in a block"),
    "sm.registers": _count("32-bit registers"),
    "sm.max_registers_per_thread": _count("registers of a thread"),
    "sm.register_unit": _count("a warp's registers come in multiples of this"),
    "sm.partitions": _count("parts that share the registers equally"),
    "sm.smem": _capacity("shared memory"),
    "sm.smem_per_block": _capacity("shared memory that one block may use"),
    "sm.smem_unit": quantity("shared memory comes in multiples of this", units.BYTES, display.size),
    "sm.smem_reserved": quantity(
        "shared memory that each block costs", units.BYTES, display.size, allow_zero=True
    ),
    "sm.smem_bytes_per_clock": _number("shared-memory bytes a clock"),
    "sm.exp_per_clock": _number("exponentials a clock"),
    "sm.tensor_memory": _capacity("accumulator memory beside the tensor cores"),
    "power": quantity("board power", units.POWER, display.watts),
    "link_bandwidth": _bandwidth("chip to chip, both directions together"),
    "link.kind": Field(
        "how cards are joined: switch, mesh, torus, bridge or pcie",
        lambda raw, where: choose(raw, LINK_KINDS, where),
        str,
    ),
    "link.gpus": _count("cards that share the link"),
    "link.sums": Field(
        "the switch adds up an all-reduce", units.parse_flag, lambda x: str(x).lower()
    ),
    "link.to_peer": _bandwidth("in a mesh, to one other card, in one direction"),
    "link.axes": _count("a torus's dimensions, with two links for each"),
    "link.ring": _count("chips along an axis of a torus at which it wraps around"),
    "link.pcie": _bandwidth("past a bridge, in one direction"),
    "link.network": _bandwidth("to other nodes, for each card, in one direction"),
    "measured.dram.read": _bandwidth("main memory, reading"),
    "measured.dram.write": _bandwidth("main memory, writing"),
    "measured.dram.copy": _bandwidth("main memory, bytes read and written by a copy"),
    "measured.dram.latency": _time("a pointer chase in main memory, with no other load"),
    "measured.dram.energy": _energy("a byte read, above idle"),
    "measured.l2.read": _bandwidth("the L2, reading"),
    "measured.l2.latency": _time("a pointer chase in the L2"),
    "measured.smem.read": _bandwidth("all shared memories together"),
    f"measured.matrix.{ANY_DTYPE}": _rate("matrix instructions alone, in a burst"),
    f"measured.sustained.{ANY_DTYPE}": _rate("the same, once the power has settled"),
    f"measured.matmul.{ANY_DTYPE}": _rate("the library's best matmul, in a burst"),
    f"measured.vector.{ANY_DTYPE}": _rate("multiply-adds alone, in a burst"),
    f"measured.energy.{ANY_DTYPE}": _energy("a FLOP, above idle"),
    "measured.exp": Field("exponentials a second", _rate("").read, display.per_second),
    "measured.launch": _time("one more empty kernel in a graph"),
    "measured.idle_power": quantity("board power with no work", units.POWER, display.watts),
    **{
        f"calibration.{name}.{constant}": _number(MEANINGS[constant])
        for name, kernel in KERNELS.items()
        for constant in (*kernel.every_constant, *RANGE_KEYS)
    },
    **{f"calibration.rates.{name}": _number(MEANINGS[name]) for name in RATES},
}


def show_figure(key: str, value: object) -> str:
    """Shows a figure with its unit. A rate under an integer type's key is in OPs."""
    return display.in_ops(field_of(key, FIELDS).show(value), key.split(".")[-1])
