"""The flags of `model`."""

from functools import partial
from typing import Annotated

from perfcalc.cli import options as shared
from perfcalc.cli.options import Text, Texts, flag, switch
from perfcalc.cli.predict import GROUP, Sustained
from perfcalc.cli.registry import call, command
from perfcalc.report.report import Report

_cards = partial(flag, rich_help_panel="Several cards")


@command(GROUP, "model models.py:gpt2 batch=8,16 --chip h100 --train", plots=True)
def model(
    words: Annotated[
        list[str],
        shared.argument(
            "MODEL SIZE=N",
            "The model is FILE.py:NAME, for a function that returns a module and its inputs, or a "
            "config.json, or OWNER/MODEL on the Hub. A comma sweeps a size.",
        ),
    ],
    chip: shared.Chips = None,
    train: Annotated[bool, switch("--train", "Add the backward pass and the optimizer.")] = False,
    optimizer: Annotated[
        Text,
        flag("--optimizer", "NAME", "Update with adamw (the default), sgd, momentum or adafactor."),
    ] = None,
    autocast: Annotated[
        Text, Texts, flag("--autocast", "bf16|fp16", "Run the module under autocast.")
    ] = None,
    compile: Annotated[bool, switch("--compile", "Run the module under torch.compile.")] = False,
    cuda_graph: Annotated[bool, switch("--cuda-graph", "Replay the step as a CUDA graph.")] = False,
    by: Annotated[
        Text,
        flag(
            "--by",
            "GROUP",
            "Break the step down by shape, op, kind, source, module, range or phase.",
        ),
    ] = None,
    measure: shared.Measure = False,
    sustained: Sustained = False,
    gpus: Annotated[
        Texts, _cards("--gpus", "N,...", "Train on so many cards, each with a batch of its own.")
    ] = None,
    zero: Annotated[
        Texts, _cards("--zero", "1|2|3", "Shard the optimizer (1), gradients (2) and weights (3).")
    ] = None,
    link: shared.Link = None,
    link_gpus: shared.LinkGpus = None,
    link_bandwidth: shared.LinkBandwidth = None,
    network: shared.Network = None,
) -> Report:
    """Predict the time and memory of a PyTorch module, with no GPU."""
    return call("model", locals())
