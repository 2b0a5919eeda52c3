"""Flags that several commands share. Values stay text: the API reads and checks them."""

from functools import partial
from typing import Annotated, Any

import typer

from perfcalc.dtypes import DTYPES


def flag(name: str, metavar: str, help: str, **settings: Any) -> Any:
    return typer.Option(name, metavar=metavar, help=help, show_default=False, **settings)


def switch(name: str, help: str, **settings: Any) -> Any:
    return typer.Option(name, metavar=" ", help=help, show_default=False, **settings)


def argument(metavar: str, help: str, **settings: Any) -> Any:
    return typer.Argument(metavar=metavar, help=help, show_default=False, **settings)


def complete_chip(incomplete: str) -> list[str]:
    from perfcalc.hardware.catalogue import shipped_names

    return [name for name in shipped_names() if name.startswith(incomplete)]


def complete_dtype(incomplete: str) -> list[str]:
    return [name for name in DTYPES if name.startswith(incomplete)]


Text = str | None
Texts = list[str] | None

ChipNames = Annotated[
    Texts, argument("CHIP", "Chip names or YAML specs.", autocompletion=complete_chip)
]
Chip = Annotated[
    Texts, flag("--chip", "CHIP", "A chip's name, or a YAML spec.", autocompletion=complete_chip)
]
Chips = Annotated[
    Texts,
    flag("--chip", "CHIP,...", "Chip names or YAML specs.", autocompletion=complete_chip),
]
Op = Annotated[
    Texts,
    argument("OP SIZE=N", "Work, like matmul m=4096 n=4096 k=4096. A comma sweeps a size."),
]
Dtype = Annotated[
    Text,
    flag(
        "--dtype",
        "TYPE",
        "Data type. Default: bf16, else fp16, else the chip's main type.",
        autocompletion=complete_dtype,
    ),
]
Clock = Annotated[Text, flag("--clock", "HZ", "Run every unit at this clock, like 1.5GHz.")]
Bandwidth = Annotated[Text, flag("--bandwidth", "RATE", "Memory bandwidth, like 180GB/s.")]
Latency = Annotated[Text, flag("--latency", "TIME", "Memory latency under load, like 700ns.")]
Block = Annotated[Text, flag("--block", "MxNxK", "The block's tile, like 128x128x64.")]
Measure = Annotated[bool, switch("--measure", "Also run it on the GPU here, and show the error.")]
Seed = Annotated[Text, flag("--seed", "N", "Seed of the random numbers. Default: 0.")]
Ops = Annotated[Text, flag("--ops", "FILE", "A CSV of ops, a trace, a bench result or a topology.")]
By = Annotated[Text, flag("--by", "op|phase", "A row for each group of ops, with its totals.")]
Warps = Annotated[Text, flag("--warps", "N", "Warps in a block. Default: 4 or 8.")]
Registers = Annotated[Text, flag("--registers", "N", "Registers of a thread.")]
Array = Annotated[Text, flag("--array", "RxC", "Rows and columns of the array, like 256x256.")]
EnergyTable = Annotated[Text, flag("--energy-table", "FILE", "YAML that changes the energies.")]

_links = partial(flag, rich_help_panel="Links between cards")
Link = Annotated[Text, _links("--link", "KIND", "switch, mesh, bridge or pcie.")]
LinkGpus = Annotated[Text, _links("--link-gpus", "N", "Cards that share that link.")]
LinkBandwidth = Annotated[
    Text, _links("--link-bandwidth", "RATE", "A card's, in both directions together.")
]
Network = Annotated[
    Text,
    _links("--network", "RATE", "Between nodes, for each card, one way. 400 Gbit/s is 50GB/s."),
]
