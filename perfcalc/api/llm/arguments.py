"""Reads and checks the flags of `llm` that serving and training share."""

import math
from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

from perfcalc import display, units
from perfcalc.api.common import inputs
from perfcalc.dtypes import DType, parse_dtype
from perfcalc.errors import InputError, quoted
from perfcalc.hardware.chip import Chip
from perfcalc.workloads.llm.decoder import MOST_CHIPS, Decoder
from perfcalc.workloads.llm.parts.attention import Heads
from perfcalc.workloads.llm.split import Split
from perfcalc.workloads.weight_formats import WeightFormat

Counts = int | str | Iterable[int] | None
Prices = str | float | Iterable[str] | dict[str, float] | None

MAX_POINTS, MOST_TOKENS, MOST_SEQUENCES = 2000, 2**26, 2**20
_PRICE = units.NUMBER._replace(name="price", example="h100=2.50,b200=5")


class Cluster(NamedTuple):
    """The cards that were asked about, with the flags that serving and training share."""

    chips: list[tuple[Chip, DType | None]]
    """Each chip comes with the type that was asked for."""
    splits: list[Split]
    gpus: list[int]
    prices: dict[str, float]
    memory_fraction: float | None
    warnings: list[str]
    stored: WeightFormat | None
    """`--weight-dtype` gives the weights this format."""
    by_op: bool
    prefill_chip: Chip | None

    def can_join(self, chip: Chip, gpus: int) -> bool:
        """Among several chips, one with no link is left out. Alone, it cannot be split."""
        if gpus == 1 or chip.get("link_bandwidth"):
            return True
        if len({each.name for each, _ in self.chips}) == 1 and self.splits:
            chip.need("link_bandwidth", "--link-bandwidth")
        self.warnings.append(f"{chip.name} has no link_bandwidth, and is left out of any split.")
        return False


def counts(values: Counts, flag: str, maximum: int) -> list[int]:
    given = (units.parse_count(each, flag, maximum=maximum) for each in units.split_list(values))
    return list(dict.fromkeys(given))


def check_size(*sweeps: int, flag: str) -> None:
    if math.prod(sweeps) > MAX_POINTS:
        raise InputError(f"{flag}: past the limit of {MAX_POINTS:,} rows; choose fewer")


def share(value: units.Quantity, flag: str, *, allow_zero: bool = False) -> float:
    if (found := units.parse_quantity(value, units.SHARE, flag, allow_zero=allow_zero)) > 1:
        raise InputError(f"{flag}: that is more than all of it; write it like 0.9")
    return found


def chips_with_dtypes(
    chips: list[Chip], dtypes: object
) -> tuple[list[tuple[Chip, DType | None]], list[str]]:
    """Pairs each chip with each of the types that it has, and warns of those that it lacks."""
    kinds = list(dict.fromkeys(map(parse_dtype, units.split_list(dtypes))))
    if not kinds:
        return [(chip, None) for chip in chips], []
    pairs: list[tuple[Chip, DType | None]] = []
    warnings = []
    for kind in kinds:
        able, _ = inputs.chips_with_dtype(chips, kind.name)
        pairs += able
        if lacking := [chip.name for chip in chips if kind not in chip.dtypes]:
            has, is_so = ("have", "are") if lacking[1:] else ("has", "is")
            warnings.append(
                f"{display.listing(lacking)} {has} no {kind.name} rate and {is_so} left out."
            )
    return pairs, warnings


def given_splits(decoder: Decoder, tp: Counts, ep: Counts, pp: Counts) -> list[Split]:
    """Gives every combination of the sizes that were named, and none if none were."""
    flags = {"--tp": tp, "--ep": ep, "--pp": pp}
    tps, eps, pps = (counts(values, flag, MOST_CHIPS) for flag, values in flags.items())
    if uneven := next((count for count in tps if count not in decoder.even_splits), None):
        found = decoder.usual(Heads)
        heads = f"{found.heads} heads and {found.kv_heads} KV heads" if found else "its heads"
        raise InputError(
            f"--tp: {uneven} chips cannot share {heads} evenly; choose from "
            f"{', '.join(map(str, decoder.even_splits))}"
        )
    if max(eps, default=1) > max(1, experts := decoder.expert_count):
        raise InputError(f"--ep: {decoder.name} has {experts or 'no'} experts to share out")
    if max(pps, default=1) > len(decoder.layers):
        raise InputError(f"--pp: {decoder.name} has only {len(decoder.layers)} layers to share")
    if not (tps or eps or pps):
        return []
    check_size(*(len(ways) or 1 for ways in (tps, eps, pps)), flag="--tp")
    splits = [Split(*ways) for ways in product(tps or [1], eps or [1], pps or [1])]
    if not (even := [s for s in splits if max(s.tp, s.ep) % min(s.tp, s.ep) == 0]):
        raise InputError("--ep: it uses the same cards as --tp, so one must divide the other")
    return even


def filling(splits: list[Split], gpus: int) -> list[Split]:
    """Keeps the splits of which so many cards hold whole copies."""
    if not (whole := [split for split in splits if gpus % split.gpus == 0]):
        raise InputError(
            f"--gpus: {splits[0]} takes {splits[0].gpus:,} cards; give a multiple of that"
        )
    return whole


def named_prices(price: Prices) -> list[tuple[str, float]]:
    """Pairs each price with its chip's name, which is empty for a lone number."""
    pairs = [f"{k}={v}" for k, v in price.items()] if isinstance(price, dict) else price
    found = (str(each).rpartition("=") for each in units.split_list(pairs))
    return [
        (name.strip(), units.parse_quantity(value.strip(" $€£"), _PRICE, "--price"))
        for name, _, value in found
    ]


def prices_of(chips: list[Chip], named: list[tuple[str, float]]) -> dict[str, float]:
    """Maps each chip's name to its price for a card and an hour."""
    names, prices = [chip.name for chip in chips], dict[str, float]()
    for name, value in named:
        if not name and len(chips) * len(named) > 1:
            raise InputError(f"--price: say whose it is, like {names[0]}=2.50; decimals take a dot")
        key = names[0] if not name else name if name in names else inputs.load_chip(name).name
        if prices.setdefault(key, value) != value:
            raise InputError(f"--price: {quoted(name)} has two prices; keep one")
    if named and (missing := next((name for name in names if name not in prices), None)):
        raise InputError(f"--price: {missing} has none; add {missing}=PRICE, for a card and hour")
    return prices
