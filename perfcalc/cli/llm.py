"""The flags of `llm`, in groups."""

from functools import partial
from typing import Annotated

from perfcalc.cli import options as shared
from perfcalc.cli.options import Text, Texts, flag, switch
from perfcalc.cli.predict import GROUP
from perfcalc.cli.registry import call, command
from perfcalc.report.report import Report

_serving = partial(flag, rich_help_panel="Serving")
_cards = partial(flag, rich_help_panel="Several cards")
_training = partial(flag, rich_help_panel="Training")
_training_switch = partial(switch, rich_help_panel="Training")


@command(GROUP, "llm config.json --chip h100,h200 --concurrency 16,64", plots=True)
def llm(
    config: Annotated[str, shared.argument("CONFIG", "A config.json, its folder, or OWNER/MODEL.")],
    chip: shared.Chips = None,
    batch: Annotated[
        Texts, flag("--batch", "N,...", "Sequences in one pass, all alike. Default: 1.")
    ] = None,
    dtype: shared.Dtype = None,
    weight_dtype: Annotated[
        Text, flag("--weight-dtype", "TYPE", "Like fp8, int4 or mxfp4. Default: the config's.")
    ] = None,
    memory_fraction: Annotated[
        Text, flag("--memory-fraction", "SHARE", "Usable. Default: 0.9, or 0.98 in training.")
    ] = None,
    by: Annotated[Text, flag("--by", "op", "A row for each op, with what limits it.")] = None,
    measure: shared.Measure = False,
    concurrency: Annotated[
        Texts, _serving("--concurrency", "N,...", "Requests in flight in a server.")
    ] = None,
    prompt: Annotated[Text, _serving("--prompt", "N", "Tokens in a prompt. Default: 1024.")] = None,
    generate: Annotated[
        Text, _serving("--generate", "N", "Tokens in an answer. Default: 1024.")
    ] = None,
    context: Annotated[Text, _serving("--context", "N", "Those of both together.")] = None,
    max_ttft: Annotated[
        Text,
        _serving("--max-ttft", "TIME", "Find the best size within this time to a first token."),
    ] = None,
    max_tpot: Annotated[
        Text, _serving("--max-tpot", "TIME", "The same for each later token.")
    ] = None,
    rate: Annotated[
        Text, _serving("--rate", "N", "Find the cards for so many requests a second.")
    ] = None,
    chunk: Annotated[
        Text, _serving("--chunk", "N", "Prompt tokens in a step. Default: 8192.")
    ] = None,
    kv_dtype: Annotated[Text, _serving("--kv-dtype", "TYPE", "Of the KV cache.")] = None,
    gpus: Annotated[
        Texts, _cards("--gpus", "N,...", "In all. For serving, their splits are ranked.")
    ] = None,
    tp: Annotated[Texts, _cards("--tp", "N,...", "Cards that share each layer.")] = None,
    ep: Annotated[Texts, _cards("--ep", "N,...", "Ways to deal experts out over those.")] = None,
    pp: Annotated[Texts, _cards("--pp", "N,...", "Stages of a pipeline.")] = None,
    price: Annotated[
        Texts, _cards("--price", "CHIP=X,...", "Yours, for a card and hour. It ranks by cost.")
    ] = None,
    train: Annotated[bool, _training_switch("--train", "With --batch sequences a card.")] = False,
    sequence: Annotated[
        Texts, _training("--sequence", "N,...", "Tokens in each. Default: 2048.")
    ] = None,
    accumulate: Annotated[
        Texts, _training("--accumulate", "N,...", "Batches to an optimizer step.")
    ] = None,
    recompute: Annotated[
        bool, _training_switch("--recompute", "Keep only each layer's input, and run it twice.")
    ] = False,
    zero: Annotated[
        Texts, _training("--zero", "1|2|3", "Shard the optimizer, the gradients too, or all.")
    ] = None,
    lora: Annotated[Text, _training("--lora", "RANK", "Train only adapters.")] = None,
    tokens: Annotated[
        Text, _training("--tokens", "N", "Give the days and cost for so many, like 15T.")
    ] = None,
    fast_attention: Annotated[
        bool, _training_switch("--fast-attention", "Take the fastest library's attention.")
    ] = False,
    link: shared.Link = None,
    link_gpus: shared.LinkGpus = None,
    link_bandwidth: shared.LinkBandwidth = None,
    network: shared.Network = None,
) -> Report:
    """Serve or train a language model: memory, time, cost."""
    return call("llm", locals())
