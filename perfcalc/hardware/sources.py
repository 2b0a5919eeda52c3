"""The documents behind the shipped figures."""

from functools import cache
from typing import NamedTuple

from perfcalc.files import data_path
from perfcalc.hardware.figures import Figure, text_of
from perfcalc.hardware.yaml_tree import read_tree


class Source(NamedTuple):
    citation: str
    second_hand: bool


@cache
def sources() -> dict[str, Source]:
    found = {}
    for key, node in read_tree(data_path("reference", "sources.yaml")).items():
        cited = node.value["second_hand"] if isinstance(node.value, dict) else node
        found[key.replace("_", "-")] = Source(text_of(cited, key), cited is not node)
    return found


def citation(figure: Figure) -> str | None:
    """The full reference for a shipped figure; a user's own `source` as it was written."""
    known = sources().get(figure.source or "")
    return known.citation if known else figure.source


def mark(figure: Figure) -> str | None:
    known = sources().get(figure.source or "")
    return figure.mark or ("second-hand" if known and known.second_hand else None)
