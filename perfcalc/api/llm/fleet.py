"""Builds the servers that the flags of `llm` describe, for each chip, type, length and split."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from perfcalc import units
from perfcalc.api.common import inputs
from perfcalc.api.llm import arguments
from perfcalc.api.llm.arguments import MOST_SEQUENCES, MOST_TOKENS, Cluster
from perfcalc.api.llm.options import ServingOptions
from perfcalc.dtypes import DType, parse_dtype
from perfcalc.errors import InputError
from perfcalc.hardware.catalogue import calibration_of
from perfcalc.hardware.chip import Chip
from perfcalc.models.llm.deployment import ServerPlan
from perfcalc.models.llm.engine import USUAL_CHUNK, Engine
from perfcalc.models.llm.pools import PrefillPool, as_prefiller, cache_transfer
from perfcalc.models.llm.search import best_prefiller, candidate_splits
from perfcalc.models.llm.server import Draft, Server, as_served
from perfcalc.models.llm.steps import StepTimes, serving_constants
from perfcalc.models.step.costs import Pricer
from perfcalc.workloads.llm.decoder import Decoder
from perfcalc.workloads.llm.split import Split
from perfcalc.workloads.llm.traffic import RequestMix
from perfcalc.workloads.llm.weights import stored_and_run

_USUAL_MEMORY_FRACTION, _MOST_CHUNKS = 0.9, 1024


class Fleet:
    def __init__(
        self, decoder: Decoder, cluster: Cluster, options: ServingOptions, is_served: bool
    ) -> None:
        self.decoder, self.cluster, self.limits = decoder, cluster, options.limits()
        self._is_served, self._draft = is_served, options.draft_for(decoder, cluster.warnings)
        self._kv = parse_dtype(options.kv_dtype, "--kv-dtype") if options.kv_dtype else None
        self._chunk = inputs.optional_count(options.chunk, "--chunk", MOST_TOKENS) or USUAL_CHUNK
        self._cap = inputs.optional_count(options.max_running, "--max-running", MOST_SEQUENCES)
        self._prefix = units.parse_count(options.prefix or 0, "--prefix", minimum=0)
        self._pricers: dict[str, Pricer] = {}
        self._servers: dict[tuple[str, DType | None], Server] = {}
        self._prefiller = cache(self._best_prefiller)

    def server(self, chip: Chip, dtype: DType | None, context: int) -> Server:
        if (key := (chip.name, dtype)) not in self._servers:
            server = self._running(self.decoder, chip, dtype)
            if self._draft:
                small, *settings = self._draft
                draft = Draft(self._running(small, chip, dtype), *settings)  # type: ignore[arg-type]
                server = replace(server, draft=draft)
            self._servers[key] = replace(server, prefix=self._prefix)
        return replace(self._servers[key], context=context)

    def _running(self, decoder: Decoder, chip: Chip, dtype: DType | None) -> Server:
        if chip.name not in self._pricers:
            self._pricers[chip.name] = Pricer(calibration_of(chip))
        given = dtype, self.cluster.stored, self._kv
        weights, types = stored_and_run(decoder, chip.dtype(), chip.dtypes, *given)
        types = as_served(types, chip) if self._is_served else types
        fraction = self.cluster.memory_fraction or _USUAL_MEMORY_FRACTION
        return Server(self._pricers[chip.name], weights, types, 1, fraction)

    def ways(self, server: Server, is_sized: bool = False) -> Iterator[tuple[Split, int]]:
        """Yields each split, with the copies of it that the cards hold."""
        cluster = self.cluster
        for gpus in cluster.gpus or [0]:
            splits = cluster.splits or (
                candidate_splits(server, gpus) if gpus or is_sized else [Split()]
            )
            for split in arguments.filling(splits, gpus):
                if cluster.can_join(server.chip, split.gpus):
                    yield split, gpus // split.gpus or 1

    def plan(
        self,
        server: Server,
        dtype: DType | None,
        split: Split,
        mix: RequestMix,
        step_factor: float = 1,
    ) -> ServerPlan:
        if self._prefix > (longest := max(each.prompt for each in mix.requests)):
            raise InputError(f"--prefix: it is a part of each prompt, so give {longest:,} or less")
        if longest > _MOST_CHUNKS * self._chunk:
            raise InputError(f"--chunk: past the limit of {_MOST_CHUNKS:,} to a prompt; enlarge it")
        engine = self._engine(server, split, mix, step_factor)
        if not self.cluster.prefill_chip:
            return ServerPlan(engine, self.limits)
        prefiller = self._prefiller(dtype, mix, step_factor)
        pool = PrefillPool(prefiller, cache_transfer(prefiller, server, split))
        return ServerPlan(replace(engine, prefilled_in_s=pool.lone_s), self.limits, pool)

    def _engine(self, server: Server, split: Split, mix: RequestMix, factor: float) -> Engine:
        times = StepTimes(server, split, serving_constants(), factor)
        return Engine(server, times, mix, self._chunk, self._cap)

    def _best_prefiller(self, dtype: DType | None, mix: RequestMix, factor: float) -> Engine:
        chip = self.cluster.prefill_chip
        assert chip
        prompts = RequestMix(tuple(each._replace(generate=1) for each in mix.requests))
        server = self.server(chip, dtype and chip.dtype(dtype), prompts.longest)
        splits = candidate_splits(server, 0)
        splits = [split for split in splits if split.pp == 1] or splits
        splits = [split for split in splits if self.cluster.can_join(chip, split.gpus)] or [Split()]
        if not server.max_batch(splits[0]):
            raise InputError(f"--prefill-chip: no split of {chip.name} holds {self.decoder.name}")
        engines = (self._engine(server, split, prompts, factor) for split in splits)
        return best_prefiller(map(as_prefiller, engines), self.limits)
