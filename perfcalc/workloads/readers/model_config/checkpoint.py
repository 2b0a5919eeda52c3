"""Reads the bytes of a model's weights from the safetensors files or index beside its config."""

import json
import re
from pathlib import Path

from perfcalc.errors import InputError
from perfcalc.files import FilePath, read_text
from perfcalc.workloads.llm.decoder import Decoder

MAX_HEADER_BYTES = 100_000_000  # the format's own limit
_ELSEWHERE = re.compile(r"vis(ion|ual)|audio|multi_modal|projector|\bmtp\b|\.(masked_)?attn\.bias$")
_LAYER = re.compile(r"\blayers\.([0-9]{1,9})\.")
_MALFORMED = (
    OSError,
    ValueError,
    OverflowError,
    KeyError,
    TypeError,
    AttributeError,
    RecursionError,
    InputError,
)


def stored_bytes(config: FilePath, decoder: Decoder) -> tuple[int | None, list[str]]:
    """Gives the bytes, and remarks. Only headers are read, and only the decoder's tensors count."""
    if (file := Path(config).expanduser()).name != "config.json":
        return None, []
    read, shards = (
        file.with_name("model.safetensors.index.json"),
        _whole_set(file.parent),
    )
    try:
        if read.is_file():
            index = json.loads(read_text(read, MAX_HEADER_BYTES))
            shards = [file.with_name(name) for name in set(index["weight_map"].values())]
            if not all(shard.is_file() for shard in shards):
                return _by_the_index(index["metadata"]["total_size"], index["weight_map"], decoder)
        sizes: dict[str, int] = {}
        for read in (shard for shard in shards if shard.is_file()):
            sizes |= _tensor_bytes(read)
    except _MALFORMED:
        return None, [f"{read.name} cannot be read, so the weights' bytes are not checked"]
    return sum(size for name, size in sizes.items() if _is_counted(name, decoder)) or None, []


def _whole_set(folder: Path) -> list[Path]:
    """With no index, the checkpoint is the one file, or all the shards that their names count."""
    shards = sorted(folder.glob("model-*-of-*.safetensors"))
    is_whole = shards and shards[0].stem.rpartition("-")[2].lstrip("0") == str(len(shards))
    return shards if is_whole else [folder / "model.safetensors"]


def _by_the_index(
    total: int, names: dict[str, str], decoder: Decoder
) -> tuple[int | None, list[str]]:
    if all(_is_counted(name, decoder) for name in names):
        return int(total), []
    return None, [
        f"its index has {int(total):,} bytes in all, with tensors that are not counted here"
    ]


def _tensor_bytes(shard: Path) -> dict[str, int]:
    with shard.open("rb") as file:
        if (length := int.from_bytes(file.read(8), "little")) > MAX_HEADER_BYTES:
            raise ValueError(length)
        header = json.loads(file.read(length))
    header.pop("__metadata__", None)
    return {name: int(x["data_offsets"][1] - x["data_offsets"][0]) for name, x in header.items()}


def _is_counted(name: str, decoder: Decoder) -> bool:
    is_extra_layer = (layer := _LAYER.search(name)) and int(layer[1]) >= len(decoder.layers)
    return not (is_extra_layer or _ELSEWHERE.search(name) or (decoder.tied and "lm_head" in name))
