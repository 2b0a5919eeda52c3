"""The flags of `model`."""

from typing import Annotated

from perfcalc.cli import options as shared
from perfcalc.cli.options import Text, flag, switch
from perfcalc.cli.predict import GROUP, Sustained
from perfcalc.cli.registry import call, command
from perfcalc.report.report import Report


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
) -> Report:
    """Time and memory of a PyTorch module, with no GPU."""
    return call("model", locals())
