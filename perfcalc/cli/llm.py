"""Declares the flags of `llm`, in groups."""

from functools import partial
from typing import Annotated

from perfcalc.cli import options as shared
from perfcalc.cli.options import Text, Texts, flag, switch
from perfcalc.cli.predict import GROUP
from perfcalc.cli.registry import call, command
from perfcalc.report.report import Report

_load = partial(flag, rich_help_panel="Requests and limits")
_serving = partial(flag, rich_help_panel="The server")
_cards = partial(flag, rich_help_panel="Several cards")
_training = partial(flag, rich_help_panel="Training")
_training_switch = partial(switch, rich_help_panel="Training")


@command(GROUP, "llm config.json --chip h100,h200 --concurrency 16,64", plots=True)
def llm(
    config: Annotated[
        str, shared.argument("CONFIG", "The model: a config.json, its folder, or its Hub name.")
    ],
    chip: shared.Chips = None,
    batch: Annotated[
        Texts, flag("--batch", "N,...", "Run one batch of so many sequences. Default: 1.")
    ] = None,
    dtype: Annotated[
        Texts,
        flag(
            "--dtype",
            "TYPE,...",
            "Run the matmuls in this type. Default: the checkpoint's, else bf16.",
            autocompletion=shared.complete_dtype,
        ),
    ] = None,
    weight_dtype: Annotated[
        Text,
        flag(
            "--weight-dtype",
            "TYPE",
            "Store the weights as fp8, int4, mxfp4 or the like. Default: as the checkpoint does.",
        ),
    ] = None,
    memory_fraction: Annotated[
        Text,
        flag(
            "--memory-fraction",
            "SHARE",
            "Use this share of a card's memory. Default: 0.9, or 0.98 in training.",
        ),
    ] = None,
    by: Annotated[Text, flag("--by", "op", "Give a row for each op, with what limits it.")] = None,
    measure: shared.Measure = False,
    concurrency: Annotated[
        Texts,
        _load("--concurrency", "N,...", "Keep so many requests in flight, as a benchmark does."),
    ] = None,
    rate: Annotated[
        Text,
        _load(
            "--rate",
            "N",
            "So many requests arrive a second. With no --gpus, find the cards for them.",
        ),
    ] = None,
    prompt: Annotated[
        Texts, _load("--prompt", "N,...", "A prompt has so many tokens. Default: 1024.")
    ] = None,
    generate: Annotated[
        Texts, _load("--generate", "N,...", "An answer has so many tokens. Default: 1024.")
    ] = None,
    context: Annotated[
        Text, _load("--context", "N", "A prompt and its answer have so many tokens together.")
    ] = None,
    requests: Annotated[
        Text,
        _load(
            "--requests", "FILE", "Read the lengths, and any arrival times, from CSV or JSON lines."
        ),
    ] = None,
    against: Annotated[
        Text,
        _load(
            "--against",
            "FILE",
            "Compare with a saved vLLM or SGLang benchmark, and scale other rows by it.",
        ),
    ] = None,
    max_ttft: Annotated[
        Text, _load("--max-ttft", "TIME", "Keep the time to the first token (TTFT) within this.")
    ] = None,
    max_tpot: Annotated[
        Text, _load("--max-tpot", "TIME", "Keep the time per output token (TPOT) within this.")
    ] = None,
    percentile: Annotated[
        Text,
        _load(
            "--percentile",
            "P",
            "The limits hold for this percentile of the requests, like 99. Default: their mean.",
        ),
    ] = None,
    chunk: Annotated[
        Text, _serving("--chunk", "N", "A step prefills at most so many tokens. Default: 8192.")
    ] = None,
    max_running: Annotated[
        Text,
        _serving(
            "--max-running",
            "N",
            "A copy runs at most so many requests. Default: as many as its cache holds.",
        ),
    ] = None,
    kv_dtype: Annotated[
        Text,
        _serving(
            "--kv-dtype",
            "TYPE",
            "Keep the KV cache in this type. Default: the checkpoint's, else 16 bits.",
        ),
    ] = None,
    prefix: Annotated[
        Text,
        _serving("--prefix", "N", "So many tokens of each prompt are shared, and already cached."),
    ] = None,
    draft: Annotated[
        Text,
        _serving(
            "--draft",
            "CONFIG|self",
            "Decode speculatively with this model, or with the model's own prediction layers.",
        ),
    ] = None,
    draft_tokens: Annotated[
        Text, _serving("--draft-tokens", "N", "Draft so many tokens a step. Default: 3.")
    ] = None,
    acceptance: Annotated[
        Text,
        _serving(
            "--acceptance",
            "SHARE",
            "A drafted token is accepted this often, if those before it were. Default: 0.7.",
        ),
    ] = None,
    prefill_chip: Annotated[
        Text,
        _serving(
            "--prefill-chip", "CHIP", "Prefill in a separate pool of this chip, sized to match."
        ),
    ] = None,
    gpus: Annotated[
        Texts,
        _cards(
            "--gpus", "N,...", "Use so many cards in all. For serving, their splits are ranked."
        ),
    ] = None,
    tp: Annotated[
        Texts, _cards("--tp", "N,...", "Tensor parallel size: so many cards share each layer.")
    ] = None,
    ep: Annotated[
        Texts, _cards("--ep", "N,...", "Expert parallel size: so many cards share the experts.")
    ] = None,
    pp: Annotated[
        Texts, _cards("--pp", "N,...", "Pipeline parallel size: so many stages share the layers.")
    ] = None,
    price: Annotated[
        Texts,
        _cards("--price", "CHIP=X,...", "Rank by cost, with your prices for a card and an hour."),
    ] = None,
    train: Annotated[
        bool, _training_switch("--train", "Train the model, with --batch sequences on each card.")
    ] = False,
    sequence: Annotated[
        Texts, _training("--sequence", "N,...", "A sequence has so many tokens. Default: 2048.")
    ] = None,
    accumulate: Annotated[
        Texts,
        _training("--accumulate", "N,...", "Accumulate gradients over so many micro-batches."),
    ] = None,
    recompute: Annotated[
        bool, _training_switch("--recompute", "Keep only each layer's input, and run it twice.")
    ] = False,
    zero: Annotated[
        Texts,
        _training("--zero", "1|2|3", "ZeRO stage: shard the optimizer, the gradients too, or all."),
    ] = None,
    fp32_gradients: Annotated[
        bool,
        _training_switch("--fp32-gradients", "Keep and sum gradients in fp32, as Megatron does."),
    ] = False,
    lora: Annotated[
        Text, _training("--lora", "RANK", "Train only LoRA adapters of this rank.")
    ] = None,
    tokens: Annotated[
        Text, _training("--tokens", "N", "Give the days and cost for so many tokens, like 15T.")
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
