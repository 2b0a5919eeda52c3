"""Checks `llm` against `llm --measure`: `python -m benchmarks.decoders FOLDER [MODEL...]`."""

import json
import sys
from pathlib import Path

import perfcalc

KEYS = (
    *("model_type", "num_hidden_layers", "hidden_size", "intermediate_size"),
    *("num_attention_heads", "num_key_value_heads", "head_dim", "vocab_size"),
)
# The sizes of published models. Those that the estimate was tuned on come last.
CHECKED = {
    "qwen3-0.6b": ("qwen3", 28, 1024, 3072, 16, 8, 128, 151936),
    "llama-3.1-8b": ("llama", 32, 4096, 14336, 32, 8, 128, 128256),
    "qwen3-32b": ("qwen3", 64, 5120, 25600, 64, 8, 128, 151936),
}
TUNED = {
    "smollm2-360m": ("llama", 32, 960, 2560, 15, 5, 64, 49152),
    "llama-3.2-1b": ("llama", 16, 2048, 8192, 32, 8, 64, 128256),
    "gemma-2-2b": ("gemma2", 26, 2304, 9216, 8, 4, 256, 256000),
    "qwen3-4b": ("qwen3", 36, 2560, 9728, 32, 8, 128, 151936),
    "qwen2.5-14b": ("qwen2", 48, 5120, 13824, 40, 8, 128, 152064),
}


def main(folder, *names):
    print("| Model | Batch | First token, ms | Error | Each further, ms | Error |")
    for name in names or CHECKED:
        config = Path(folder, f"{name}.json")
        config.write_text(json.dumps(dict(zip(KEYS, (CHECKED | TUNED)[name], strict=True))))
        report = perfcalc.llm(config, batch="1,16,64", measure=True)
        for row in (row for row in report.rows if row["measured_ttft_s"]):
            print(
                f"| {name} | {row['batch']} | {row['measured_ttft_s'] * 1e3:.2f} | "
                f"{row['ttft_error']:+.1%} | {row['measured_tpot_s'] * 1e3:.3f} | "
                f"{row['tpot_error']:+.1%} |"
            )
        print(*report.view.notes, sep="\n", end="", file=sys.stderr)


if __name__ == "__main__":
    main(*sys.argv[1:])
