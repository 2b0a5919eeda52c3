"""`perfcalc llm`: a language model on some cards, in a batch, in a server or in training."""

from perfcalc import units
from perfcalc.api.common import inputs
from perfcalc.api.common.inputs import Chips
from perfcalc.api.common.links import LinkFlags
from perfcalc.api.llm import arguments
from perfcalc.api.llm.arguments import Cluster, Counts, Prices
from perfcalc.api.llm.serving import ServingOptions, serving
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
    prompt: int | str | None = None,
    context: int | str | None = None,
    tp: Counts = None,
    dtype: str | None = None,
    weight_dtype: str | None = None,
    kv_dtype: str | None = None,
    memory_fraction: Quantity | None = None,
    max_tpot: Quantity | None = None,
    max_ttft: Quantity | None = None,
    by: str | None = None,
    measure: bool = False,
    concurrency: Counts = None,
    generate: int | str | None = None,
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
) -> Report:
    """A row per chip, split and size, for a Hugging Face `config.json` or model name.

    With a limit and neither `batch` nor `concurrency`, each row has the best size within it.
    """
    decoder, named = read_decoder(config), arguments.named_prices(price)
    by_op = by is not None and choose(by, ("op",), "--by") == "op"
    if not units.split_list(chip):
        chip = [name for name, _ in named if name] or chip
    chips = inputs.several_chips(inputs.or_present(chip, measure))
    joined = LinkFlags(link, link_gpus, link_bandwidth, network).applied
    chosen, warnings = inputs.chips_with_dtype(list(map(joined, chips)), dtype)
    cluster = Cluster(
        [(each, kind if dtype else None) for each, kind in chosen],
        arguments.given_splits(decoder, tp, ep, pp),
        arguments.counts(gpus, "--gpus", MOST_GPUS),
        arguments.prices_of([each for each, _ in chosen], named),
        None if memory_fraction is None else arguments.memory_share(memory_fraction),
        warnings,
        None if weight_dtype is None else parse_weight_format(weight_dtype),
        by_op,
    )
    for_serving = ServingOptions(
        prompt, context, generate, chunk, concurrency, rate, max_tpot, max_ttft, kv_dtype, measure
    )
    for_training = TrainingOptions(
        sequence, accumulate, recompute, zero, lora, tokens, fast_attention
    )
    if measure and by_op:
        raise InputError("--measure: it times whole passes; drop --by")
    if train:
        inputs.refuse_unused("it is for serving, and not for --train", **for_serving._asdict())
        return training(decoder, cluster, batch, for_training)
    inputs.refuse_unused("it is for training; add --train", **for_training._asdict())
    return serving(decoder, cluster, batch, for_serving)
