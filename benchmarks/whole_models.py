"""The time and memory of `trace` on large files, and of `model` on 1B and 70B parameters.

Run `python benchmarks/whole_models.py`. It writes 1 GB to a temporary folder.
"""

import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SAMPLE = Path(__file__).parents[1] / "examples/step.json.gz"
IDS = ("correlation", "External id", "Sequence number")


def write_steps(path, size_bytes):
    """The sample's one step, again and again, each with its own times and ids."""
    document = json.loads(gzip.decompress(SAMPLE.read_bytes()))
    events = document.pop("traceEvents")
    with path.open("w") as file:
        file.write(json.dumps(document)[:-1] + ', "traceEvents": [{}')
        while file.tell() < size_bytes:
            for event in events:
                event["ts"] += 200_000
                for key in event.get("args", {}).keys() & IDS:
                    event["args"][key] += 100_000
            file.write(",\n" + json.dumps(events)[1:-1])
        file.write("]}")


def llama_70b(batch=1, length=4096):
    import torch
    import transformers

    config = transformers.LlamaConfig.from_json_file(SAMPLE.with_name("llama-70b.json"))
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
    with tempfile.TemporaryDirectory() as folder:
        for size_mb in (50, 250, 1000):
            write_steps(path := Path(folder, "trace.json"), size_mb * 1e6)
            print(f"trace of {size_mb:,} MB: {cost('trace', path)}", flush=True)
    for flags in (["--chip", "b300"], ["--chip", "h100", "--train"]):
        print(f"model of 70B, {' '.join(flags)}: {cost('model', f'{__file__}:llama_70b', *flags)}")
    flags = ["--chip", "h100", "--train", "--autocast", "bf16", "--compile"]
    print(f"model of 1B, {' '.join(flags)}: {cost('model', f'{__file__}:llama_1b', *flags)}")


if __name__ == "__main__":
    main()
