"""Chooses the runs that get a row in `llm --train`."""

from itertools import product
from typing import NamedTuple

from perfcalc import units
from perfcalc.api.common import inputs
from perfcalc.api.llm import arguments, warnings
from perfcalc.api.llm.arguments import MOST_SEQUENCES, MOST_TOKENS, Cluster, Counts
from perfcalc.dtypes import DType
from perfcalc.errors import InputError
from perfcalc.hardware.catalogue import calibration_of
from perfcalc.hardware.chip import Chip
from perfcalc.models.llm.training import OLDER_ATTENTION, TrainingRun
from perfcalc.models.step.costs import Pricer
from perfcalc.report.report import Report
from perfcalc.workloads.llm.decoder import Decoder
from perfcalc.workloads.llm.parts.base import ForwardPass, Sequences, Types
from perfcalc.workloads.llm.split import Split
from perfcalc.workloads.llm.training import MicroBatch
from perfcalc.workloads.llm.weights import Weights
from perfcalc.workloads.weight_formats import WeightFormat, plain

_USUAL_SEQUENCE, _USUAL_MEMORY_FRACTION, _HIGHEST_RANK = 2048, 0.98, 4096
_TOKENS = units.Dimension(
    "number of tokens", "15T, 300B or 1e9", {"k": 1e3, "m": 1e6, "b": 1e9, "g": 1e9, "t": 1e12}
)


class TrainingOptions(NamedTuple):
    """The flags that only training takes, as they were given."""

    sequence: Counts
    accumulate: Counts
    recompute: bool
    zero: Counts
    lora: int | str | None
    tokens: units.Quantity | None
    fast_attention: bool
    fp32_gradients: bool


def training(decoder: Decoder, cluster: Cluster, batch: Counts, options: TrainingOptions) -> Report:
    sequence, accumulate, recompute, zero, lora, tokens, fast_attention, fp32_gradients = options
    usual_length = min(_USUAL_SEQUENCE, decoder.max_context or _USUAL_SEQUENCE)
    lengths = [
        units.parse_count(each, "--sequence", minimum=2, maximum=MOST_TOKENS)
        for each in units.split_list(sequence) or [max(2, usual_length)]
    ]
    stages = [units.parse_count(x, "--zero", minimum=0, maximum=3) for x in units.split_list(zero)]
    sweeps = (
        _ways(cluster),
        list(dict.fromkeys(lengths)),
        arguments.counts(batch, "--batch", MOST_SEQUENCES) or [1],
        arguments.counts(accumulate, "--accumulate", MOST_SEQUENCES) or [1],
        list(dict.fromkeys(stages)) or [0],
    )
    arguments.check_size(len(cluster.chips), *(len(each) for each in sweeps), flag="--batch")
    rank = inputs.optional_count(lora, "--lora", _HIGHEST_RANK) or 0
    total = None if tokens is None else units.parse_quantity(tokens, _TOKENS, "--tokens")
    fraction, runs = cluster.memory_fraction or _USUAL_MEMORY_FRACTION, []
    for chip, dtype in cluster.chips:
        weights, matmul = _stored_and_run(decoder, chip, dtype, cluster.stored, rank)
        types, pricer = (
            Types(weights.dtype, weights.dtype, weights.dtype),
            Pricer(calibration_of(chip)),
        )
        for (gpus, split), length, size, batches, stage in product(*sweeps):
            step = ForwardPass(types, split, (Sequences(size, length, length),), is_training=True)
            library = OLDER_ATTENTION * (not fast_attention)
            micro = MicroBatch(weights, step, matmul, rank, library, fp32_gradients)
            if cluster.can_join(chip, gpus):
                runs.append(TrainingRun(pricer, micro, gpus, batches, recompute, stage, fraction))
    if not runs:
        cluster.chips[0][0].need("link_bandwidth", "--link-bandwidth")
    from perfcalc.api.llm.training_report import build_report  # serving starts without it

    found = [*cluster.warnings, *warnings.of_runs(runs)]
    return build_report(runs, cluster.prices, total, cluster.by_op, found)


def _ways(cluster: Cluster) -> list[tuple[int, Split]]:
    splits = cluster.splits or [Split()]
    ways = [(gpus, split) for gpus in cluster.gpus for split in arguments.filling(splits, gpus)]
    return ways or [(split.gpus, split) for split in splits]


def _stored_and_run(
    decoder: Decoder, chip: Chip, dtype: DType | None, given: WeightFormat | None, rank: int
) -> tuple[Weights, DType]:
    """Only frozen weights stay as narrow as their checkpoint has them."""
    if dtype and dtype.name.startswith("int"):
        raise InputError(f"--dtype: training needs a floating-point type, and not {dtype.name}")
    activations = dtype if dtype and dtype.bits >= 16 else chip.dtype()
    if not rank and given not in (None, plain(activations)):
        raise InputError("--weight-dtype: only frozen weights take it; add --lora, or use --dtype")
    stored = given if rank else plain(activations)
    return Weights(decoder, activations, stored), dtype or activations
