"""Checks parameter counts, cache widths and windows against transformers, on the meta device.

Run `python benchmarks/parameters.py [CONFIG...]` with torch and transformers 5 installed. It takes
every family with its defaults and in seeded variations, then the given files. It exits with 1 if
any of them differs.
"""

import argparse
import json
import random
import sys
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
import transformers

from perfcalc.workloads.readers.model_config import read_decoder
from perfcalc.workloads.readers.model_config.families import Family, families


def variation(family: Family, seed: int) -> dict[str, Any]:
    pick = random.Random(f"{family.name} {seed}")
    layers, heads = pick.randint(1, 13), pick.choice([4, 8, 16])
    required = {
        "num_hidden_layers": layers,
        "num_attention_heads": heads,
        "hidden_size": heads * pick.choice([16, 32, 48]),
    }
    optional: dict[str, Any] = {
        "vocab_size": pick.randint(60_000, 70_000),
        "intermediate_size": pick.randint(100, 999),
        "max_position_embeddings": pick.choice([4096, 8192]),
        **{k: pick.random() < 0.5 for k in ("tie_word_embeddings", "attention_bias", "mlp_bias")},
    }
    if family.latent:
        required["num_key_value_heads"] = heads
        optional |= {
            "q_lora_rank": pick.choice([None, 48, 96]),
            "kv_lora_rank": pick.choice([24, 40]),
            **{f"{k}_head_dim": pick.choice([8, 16, 32]) for k in ("qk_nope", "qk_rope", "v")},
            "n_shared_experts": pick.randint(1, 3),
            "first_k_dense_replace": pick.randint(0, 4),
        }
    elif not family.plain_heads:
        required["num_key_value_heads"] = heads // pick.choice([1, 2, 4])
        may_be_null = family.name in ("llama", "mistral", "mixtral")
        optional["head_dim"] = pick.choice([24, 64, *[None] * may_be_null])
    if family.windows:
        optional["sliding_window"] = pick.choice([64, 512])
        optional["sliding_window_pattern"] = pick.randint(2, 5)
        optional["max_window_layers"] = pick.randint(0, layers)
        optional["use_sliding_window"] = pick.random() < 0.7
    if family.windows in ("late", "pattern") and pick.random() < 0.3:
        kinds = pick.choices(["sliding_attention", "full_attention"], k=layers)
        required |= {"layer_types": kinds, "use_sliding_window": True}
    if family.experts:
        required["num_experts_per_tok"] = pick.randint(1, 4)
        optional["num_experts"] = pick.choice([8, 16, 24])
        optional["moe_intermediate_size"] = pick.randint(16, 99)
        optional["decoder_sparse_step"] = pick.randint(1, 3)
        optional["mlp_only_layers"] = pick.sample(range(layers), pick.randint(0, layers // 2))
    keys = {key: value for key, value in optional.items() if pick.random() < 0.7} | required
    spelt = {family.aliases.get(key, [key])[0]: value for key, value in keys.items()}
    return {"model_type": family.name, **spelt}


def configs(variations: int) -> Iterator[tuple[str, dict[str, Any]]]:
    for name, family in families().items():
        # The library has no default for this one key, and cannot run without it.
        needed = {"num_experts_per_tok": 6} if name == "deepseek_v2" else {}
        yield f"{name}-defaults", {"model_type": name, **needed}
        for seed in range(variations):
            yield f"{name}-{seed}", variation(family, seed)
    for wrapper, name in (("gemma3", "gemma3_text"), ("llava", "llama"), ("mistral3", "mistral")):
        for seed in range(variations // 4):
            text = variation(families()[name], seed)
            yield f"{wrapper}-nested-{seed}", {"model_type": wrapper, "text_config": text}


def theirs(path: Path) -> tuple[int, int, int, set[int]]:
    """Parameters, cached elements a token, windowed layers and their windows."""
    config = transformers.AutoConfig.from_pretrained(path, trust_remote_code=False)
    config = config.get_text_config()
    with torch.device("meta"):
        model = transformers.AutoModelForCausalLM.from_config(config, trust_remote_code=False)
    cached = 0
    for name, module in model.named_modules():
        if name.endswith((".k_proj", ".v_proj", ".kv_a_proj_with_mqa")):
            cached += module.out_features
        elif hasattr(module, "qkv_proj"):
            cached += module.qkv_proj.out_features - module.o_proj.in_features
        elif name.endswith(".c_attn"):
            cached += module.nf - module.nx
    caches = transformers.DynamicCache(config=config).layers
    windows = [layer.sliding_window for layer in caches if layer.is_sliding]
    return sum(weight.numel() for weight in model.parameters()), cached, len(windows), set(windows)


def ours(path: Path) -> tuple[int, int, int, set[int]]:
    decoder = read_decoder(path)
    windows = {decoder.window} if decoder.window else set()
    return decoder.parameters, decoder.kv_elements_per_token, decoder.windowed_layers, windows


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("configs", nargs="*", type=Path)
    parser.add_argument("--variations", type=int, default=20, help="of each family")
    arguments = parser.parse_args()
    transformers.logging.set_verbosity_error()
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        paths = []
        for name, config in configs(arguments.variations):
            paths.append(Path(folder, f"{name}.json"))
            paths[-1].write_text(json.dumps(config))
        paths += arguments.configs
        equal = 0
        for path in paths:
            found, expected = ours(path), theirs(path)
            equal += found == expected
            verdict = "equal" if found == expected else f"DIFFERS: {found} against {expected}"
            print(f"{path.stem:24} {expected[0]:>18,}  {verdict}")
    print(f"{equal} of {len(paths)} equal transformers {transformers.__version__}")
    return int(equal != len(paths))


if __name__ == "__main__":
    sys.exit(main())
