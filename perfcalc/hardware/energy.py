"""The table of energies: the shipped one, with a user's changes on top."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from perfcalc import display, units
from perfcalc.errors import InputError
from perfcalc.files import FilePath, data_path
from perfcalc.hardware.figures import ANY_DTYPE, Figure, read_figures
from perfcalc.hardware.schema import check_schema, quantity
from perfcalc.hardware.sources import mark
from perfcalc.hardware.yaml_tree import read_tree

_FIELDS = {
    key: quantity(key, units.ENERGY, display.joules, allow_zero=ANY_DTYPE not in key)
    for key in (
        f"multiply_add.{ANY_DTYPE}",
        "instruction",
        "register_access",
        "per_byte.shared_memory",
        "per_byte.buffer",
        "per_byte.dram",
    )
}


@dataclass(frozen=True)
class EnergyTable:
    figures: Mapping[str, Figure]

    def joules(self, key: str) -> float:
        if key not in self.figures:
            raise InputError(
                f"the energy table has no figure for {key}; pass --energy-table with a YAML file "
                f"that sets it, like `{key}: 1 pJ`"
            )
        return float(self.figures[key].value)

    def assumptions(self, keys: Iterable[str]) -> list[str]:
        return [
            f"{key} = {display.joules(figure.value)} "
            f"({', '.join(filter(None, (figure.source, mark(figure))))})"
            for key in keys
            for figure in [self.figures[key]]
        ]


def load_energy_table(path: FilePath | None = None) -> EnergyTable:
    figures: dict[str, Figure] = {}
    for each in (data_path("reference", "energy.yaml"), *([] if path is None else [path])):
        tree = dict(read_tree(each))
        check_schema(tree.pop("schema", None), each)
        figures |= read_figures(tree, _FIELDS, each)
    return EnergyTable({key: figure for key, figure in figures.items() if figure.value is not None})
