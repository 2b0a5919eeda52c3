"""The flags of the commands that predict."""

from typing import Annotated

from perfcalc.cli import options as shared
from perfcalc.cli.options import Text, Texts, flag, switch
from perfcalc.cli.registry import call, command
from perfcalc.report.report import Report

GROUP = "Predict"


@command(GROUP, "predict --chip h100,h200 matmul m=4096 n=4096 k=4096", plots=True)
def predict(
    words: shared.Op = None,
    ops: shared.Ops = None,
    chip: shared.Chips = None,
    dtype: shared.Dtype = None,
    by: shared.By = None,
) -> Report:
    """The time that an op will really take, beside its bound."""
    return call("predict", locals())


@command(GROUP, "model models.py:gpt2 batch=8,16 --chip h100 --train", plots=True)
def model(
    words: Annotated[
        list[str],
        shared.argument(
            "FILE.py:NAME SIZE=N",
            "A function that returns a module and its inputs. A comma sweeps.",
        ),
    ],
    chip: shared.Chips = None,
    train: Annotated[bool, switch("--train", "Add the backward pass and fused AdamW.")] = False,
    autocast: Annotated[Text, flag("--autocast", "bf16|fp16", "Run it under autocast.")] = None,
    by: Annotated[Text, flag("--by", "shape|op|module|phase", "Break the step down.")] = None,
    measure: shared.Measure = False,
) -> Report:
    """Time and memory of a PyTorch module, with no GPU."""
    return call("model", locals())


@command(GROUP, "llm config.json --chip h100,h200 --max-tpot 30ms", plots=True)
def llm(
    config: Annotated[str, shared.argument("CONFIG", "A config.json, its folder, or OWNER/MODEL.")],
    chip: shared.Chips = None,
    batch: Annotated[Texts, flag("--batch", "N,...", "Sequences at once. Default: 1.")] = None,
    prompt: Annotated[Text, flag("--prompt", "N", "Tokens in each prompt. Default: 1024.")] = None,
    context: Annotated[
        Text, flag("--context", "N", "Tokens in each sequence, prompt included. Default: 2048.")
    ] = None,
    tp: Annotated[Texts, flag("--tp", "N,...", "Chips that share each layer. Default: 1.")] = None,
    dtype: shared.Dtype = None,
    weight_dtype: Annotated[
        Text, flag("--weight-dtype", "TYPE", "Like fp8, int4 or mxfp4. Default: the config's.")
    ] = None,
    kv_dtype: Annotated[
        Text, flag("--kv-dtype", "TYPE", "Of the KV cache. Default: the config's.")
    ] = None,
    memory_fraction: Annotated[
        Text, flag("--memory-fraction", "SHARE", "For weights and KV cache. Default: 0.9.")
    ] = None,
    max_tpot: Annotated[
        Text, flag("--max-tpot", "TIME", "Find the best batch within this time per token.")
    ] = None,
    max_ttft: Annotated[
        Text, flag("--max-ttft", "TIME", "The same for the time to the first token.")
    ] = None,
    by: Annotated[Text, flag("--by", "op", "A row for each op, with what limits it.")] = None,
    measure: shared.Measure = False,
) -> Report:
    """Memory, prefill and decode of a language model."""
    return call("llm", locals())
