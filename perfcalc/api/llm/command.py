"""`perfcalc llm` puts a language model on some cards, in a batch, in a server or in training."""

from collections.abc import Iterable

from perfcalc import units
from perfcalc.api.common import inputs
from perfcalc.api.common.inputs import Chips
from perfcalc.api.common.links import LinkFlags
from perfcalc.api.llm import arguments
from perfcalc.api.llm.arguments import Cluster, Counts, Prices
from perfcalc.api.llm.options import ServingOptions
from perfcalc.api.llm.serving import serving
from perfcalc.api.llm.training import TrainingOptions, training
from perfcalc.errors import InputError, choose
from perfcalc.files import FilePath
from perfcalc.report.report import Report
from perfcalc.units import Quantity
from perfcalc.workloads.ops.collectives import MOST_GPUS
from perfcalc.workloads.readers.model_config import read_decoder
from perfcalc.workloads.weight_formats import parse_weight_format


def llm(
    config: FilePath,
    *,
    chip: Chips = None,
    batch: Counts = None,
    prompt: Counts = None,
    context: int | str | None = None,
    tp: Counts = None,
    dtype: str | Iterable[str] | None = None,
    weight_dtype: str | None = None,
    kv_dtype: str | None = None,
    memory_fraction: Quantity | None = None,
    max_tpot: Quantity | None = None,
    max_ttft: Quantity | None = None,
    by: str | None = None,
    measure: bool = False,
    concurrency: Counts = None,
    generate: Counts = None,
    chunk: int | str | None = None,
    rate: Quantity | None = None,
    ep: Counts = None,
    pp: Counts = None,
    gpus: Counts = None,
    price: Prices = None,
    train: bool = False,
    sequence: Counts = None,
    accumulate: Counts = None,
    recompute: bool = False,
    zero: Counts = None,
    lora: int | str | None = None,
    tokens: Quantity | None = None,
    fast_attention: bool = False,
    link: str | None = None,
    link_gpus: int | str | None = None,
    link_bandwidth: Quantity | None = None,
    network: Quantity | None = None,
    requests: FilePath | None = None,
    percentile: Quantity | None = None,
    max_running: int | str | None = None,
    prefix: int | str | None = None,
    draft: FilePath | None = None,
    draft_tokens: int | str | None = None,
    acceptance: Quantity | None = None,
    prefill_chip: Chips = None,
    against: FilePath | None = None,
    fp32_gradients: bool = False,
) -> Report:
    """Gives a row for each chip, split and size, for a Hugging Face `config.json` or model name.

    With a limit and neither `batch` nor `concurrency`, each row has the best size within it.
    """
    decoder, named = read_decoder(config), arguments.named_prices(price)
    by_op = by is not None and choose(by, ("op",), "--by") == "op"
    prefillers = inputs.several_chips(prefill_chip) if prefill_chip is not None else []
    if prefillers[1:]:
        raise InputError(f"--prefill-chip: name one chip, like {prefillers[0].name}")
    if not units.split_list(chip):
        chip = [name for name, _ in named if name] or chip
    joined = LinkFlags(link, link_gpus, link_bandwidth, network).applied
    chips = list(map(joined, inputs.several_chips(inputs.or_present(chip, measure))))
    chosen, warnings = arguments.chips_with_dtypes(chips, dtype)
    priced = {each.name: each for each in [*(each for each, _ in chosen), *prefillers]}
    cluster = Cluster(
        chosen,
        arguments.given_splits(decoder, tp, ep, pp),
        arguments.counts(gpus, "--gpus", MOST_GPUS),
        arguments.prices_of(list(priced.values()), named),
        None if memory_fraction is None else arguments.share(memory_fraction, "--memory-fraction"),
        warnings,
        None if weight_dtype is None else parse_weight_format(weight_dtype),
        by_op,
        joined(prefillers[0]) if prefillers else None,
    )
    for_serving = ServingOptions(
        prompt=prompt,
        context=context,
        generate=generate,
        requests=requests,
        concurrency=concurrency,
        rate=rate,
        max_tpot=max_tpot,
        max_ttft=max_ttft,
        percentile=percentile,
        chunk=chunk,
        max_running=max_running,
        prefix=prefix,
        draft=draft,
        draft_tokens=draft_tokens,
        acceptance=acceptance,
        prefill_chip=prefill_chip,
        against=against,
        kv_dtype=kv_dtype,
        measure=measure,
    )
    for_training = TrainingOptions(
        sequence, accumulate, recompute, zero, lora, tokens, fast_attention, fp32_gradients
    )
    if measure and by_op:
        raise InputError("--measure: it times whole passes; drop --by")
    if train:
        inputs.refuse_unused("it is for serving, and not for --train", **for_serving._asdict())
        if len(units.split_list(dtype)) > 1:
            raise InputError("--dtype: training takes one type; run it once for each")
        return training(decoder, cluster, batch, for_training)
    inputs.refuse_unused("it is for training; add --train", **for_training._asdict())
    return serving(decoder, cluster, batch, for_serving)
