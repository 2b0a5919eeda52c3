"""In disaggregated serving, a pool of its own prefills the prompts and sends on their cache."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from perfcalc.models.llm.engine import Engine, PlayOutcome
from perfcalc.models.llm.server import Server
from perfcalc.models.predict.estimators.collectives import NETWORK_HOP_S, PAYLOAD_SHARE
from perfcalc.workloads.llm.split import Split

USUAL_UTILIZATION = 0.8
"""Assumed: with no limit on the TTFT, a prefill pool is sized to be at most this busy."""
_CHUNKS_QUEUED, _FEWEST_QUEUED = 16, 256


def as_prefiller(engine: Engine) -> Engine:
    """A few chunks of prompts keep a pool busy. To let more in would only lengthen its plays."""
    prompts = _CHUNKS_QUEUED * engine.chunk / max(1, engine.mix.prompt - engine.server.prefix)
    enough = max(_FEWEST_QUEUED, math.ceil(prompts)) * engine.split.lanes
    return replace(engine, max_running=min(enough, engine.max_running or enough))


class CacheTransfer(NamedTuple):
    bytes: float
    time_s: float


def cache_transfer(prefiller: Engine, server: Server, split: Split) -> CacheTransfer:
    """A mean prompt's cache crosses the network, on as many ports as the smaller side has."""
    sent_bytes = server.sequence_bytes_per_chip(Split(), prefiller.mix.prompt)
    rate = prefiller.server.chip.need("link.network", "--network")
    rate = min(rate, server.chip.get("link.network", rate))
    ports = min(each.tp * each.pp for each in (prefiller.split, split))
    return CacheTransfer(sent_bytes, NETWORK_HOP_S + sent_bytes / (ports * rate * PAYLOAD_SHARE))


class PrefillPool(NamedTuple):
    engine: Engine
    transfer: CacheTransfer
    replicas: int = 1

    @property
    def gpus(self) -> int:
        return self.replicas * self.engine.split.gpus

    @property
    def lone_s(self) -> float:
        """A request takes this long in an idle pool, with the transfer."""
        return self.engine.with_clients(1).stay_s + self.transfer.time_s

    def sized_for(self, requests_per_s: float) -> "PrefillPool":
        sending_per_s = self.engine.split.groups / self.transfer.time_s
        each_per_s = USUAL_UTILIZATION * min(self.engine.capacity_per_s, sending_per_s)
        return self._replace(replicas=math.ceil(requests_per_s / each_per_s))

    def before(self, decoded: PlayOutcome, requests_per_s: float) -> PlayOutcome:
        """Puts this pool's own times in place of the rough one that the decode pool took."""
        own = self.engine.at_rate(requests_per_s, self.replicas)
        # The decode pool has counted the steps that a request waits for.
        fixed_s = self.transfer.time_s + self.engine.times.constants.request_s - self.lone_s
        size = len(decoded.ttfts_s) * math.ceil(len(own.ttfts_s) / len(decoded.ttfts_s))
        added_s = np.resize(own.ttfts_s - own.delay_s + fixed_s, size)
        ttfts_s, tpots_s, weights = (np.resize(each, size) for each in decoded[:3])
        return decoded._replace(
            ttfts_s=ttfts_s + added_s,
            tpots_s=tpots_s,
            weights=weights / weights.sum(),
            stay_s=decoded.stay_s + float(added_s.mean()),
            delay_s=decoded.delay_s + fixed_s - self.transfer.time_s,
        )
