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
    Texts, argument("CHIP", "Name the chips, or their YAML specs.", autocompletion=complete_chip)
]
Chip = Annotated[
    Texts, flag("--chip", "CHIP", "Name the chip, or its YAML spec.", autocompletion=complete_chip)
]
Chips = Annotated[
    Texts,
    flag(
        "--chip", "CHIP,...", "Name the chips, or their YAML specs.", autocompletion=complete_chip
    ),
]
Set = Annotated[
    Texts,
    flag("--set", "KEY=VALUE", "Change a figure of the chip: memory.bandwidth=5TB/s, or cores=2x."),
]
Op = Annotated[
    Texts,
    argument("OP SIZE=N", "Give the work, like matmul m=64 n=64 k=64. A comma sweeps a size."),
]
Dtype = Annotated[
    Text,
    flag(
        "--dtype",
        "TYPE",
        "Set the data type. Default: bf16, else fp16, else the chip's main type.",
        autocompletion=complete_dtype,
    ),
]
Clock = Annotated[Text, flag("--clock", "HZ", "Run every unit at this clock, like 1.5GHz.")]
Bandwidth = Annotated[Text, flag("--bandwidth", "RATE", "Set the memory bandwidth, like 180GB/s.")]
Latency = Annotated[
    Text, flag("--latency", "TIME", "Set the memory's latency under load, like 700ns.")
]
Block = Annotated[Text, flag("--block", "MxNxK", "Set the block's tile, like 128x128x64.")]
Measure = Annotated[bool, switch("--measure", "Also run it on the GPU here, and show the error.")]
Seed = Annotated[Text, flag("--seed", "N", "Seed the random numbers. Default: 0.")]
Ops = Annotated[
    Text,
    flag(
        "--ops",
        "FILE",
        "Read the work from a CSV, a trace, a result, a config.json or FILE.py:NAME.",
    ),
]
By = Annotated[Text, flag("--by", "op|phase", "Show a row for each group of ops, with its totals.")]
Warps = Annotated[Text, flag("--warps", "N", "Set a block's warps. Default: 4 or 8.")]
Registers = Annotated[Text, flag("--registers", "N", "Set a thread's registers.")]
Array = Annotated[Text, flag("--array", "RxC", "Set the array's rows and columns, like 256x256.")]
EnergyTable = Annotated[
    Text, flag("--energy-table", "FILE", "Change the energies with this YAML file.")
]

_links = partial(flag, rich_help_panel="Links between cards")
Link = Annotated[
    Text, _links("--link", "KIND", "Cards are joined by a switch, mesh, torus, bridge or pcie.")
]
LinkGpus = Annotated[Text, _links("--link-gpus", "N", "So many cards share the link.")]
LinkBandwidth = Annotated[
    Text, _links("--link-bandwidth", "RATE", "Set a card's link rate, both directions together.")
]
Network = Annotated[
    Text,
    _links("--network", "RATE", "Set a card's one-way rate between nodes. 400 Gbit/s is 50GB/s."),
]
