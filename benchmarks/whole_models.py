"""The time and memory of `model` on 1B and 70B parameters.

Run `python benchmarks/whole_models.py`.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

EXAMPLES = Path(__file__).parents[1] / "examples"


def llama_70b(batch=1, length=4096):
    import torch
    import transformers

    config = transformers.LlamaConfig.from_json_file(EXAMPLES / "llama-70b.json")
    ids = torch.randint(0, 30000, (batch, length))
    return transformers.LlamaForCausalLM(config).bfloat16(), {"input_ids": ids, "labels": ids}


def llama_1b(batch=4, length=2048):
    import torch
    import transformers

    sizes = {"hidden_size": 2048, "intermediate_size": 8192, "num_hidden_layers": 16}
    config = transformers.LlamaConfig(num_key_value_heads=8, use_cache=False, **sizes)
    ids = torch.randint(0, 30000, (batch, length))
    return transformers.LlamaForCausalLM(config), {"input_ids": ids, "labels": ids}


def cost(*words):
    started_s = time.perf_counter()
    child = subprocess.Popen([sys.executable, "-m", "perfcalc", *words], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0
    return f"{time.perf_counter() - started_s:.1f} s, {usage.ru_maxrss / 1e3:,.0f} MB"


def main():
    for flags in (["--chip", "b300"], ["--chip", "h100", "--train"]):
        print(f"model of 70B, {' '.join(flags)}: {cost('model', f'{__file__}:llama_70b', *flags)}")
    flags = ["--chip", "h100", "--train", "--autocast", "bf16", "--compile"]
    print(f"model of 1B, {' '.join(flags)}: {cost('model', f'{__file__}:llama_1b', *flags)}")


if __name__ == "__main__":
    main()
