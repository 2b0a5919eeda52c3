"""Prices a decoder's pass when passes follow one another, and bounds what fusion could save."""

from collections.abc import Sequence

from perfcalc.models.links import node_gpus
from perfcalc.models.step.costs import Cost, Pricer, range_s, total_s
from perfcalc.workloads.llm.decoder import Decoder
from perfcalc.workloads.llm.ops import unavoidable_work
from perfcalc.workloads.llm.parts.base import ForwardPass
from perfcalc.workloads.llm.passes import handovers_of
from perfcalc.workloads.ops.quantized import Moe
from perfcalc.workloads.workload import OpCall, Role


def pass_costs(pricer: Pricer, calls: Sequence[OpCall]) -> list[Cost]:
    step = [call._replace(in_step=True) for call in calls]
    return [_fused_bound(cost, pricer) for cost in pricer.costs(step, sustained=True)]


def longest_stage_costs(
    pricer: Pricer, decoder: Decoder, step: ForwardPass, costs: Sequence[Cost]
) -> list[tuple[Cost, float]]:
    """Adds the handovers to a pass's costs, and gives each the share that the longest stage runs.

    That is the last stage, which has the head and the loss beside its layers.
    """
    if handovers := list(handovers_of(decoder, step, node_gpus(pricer.chip))):
        costs = [*costs, *pass_costs(pricer, handovers)]
    of_layers = step.split.stage_share(len(decoder.layers))
    return [
        (c, 1 if c.call and c.call.role in (Role.HEAD, Role.LOSS) else of_layers) for c in costs
    ]


def _fused_bound(cost: Cost, pricer: Pricer) -> Cost:
    call, each = cost.call, cost.each
    assert call and each
    if call.role == Role.EXCHANGE:  # other work could hide it
        return cost._replace(bound_s=0)
    gpu, (flops, stored) = pricer.gpu(call.dtype), unavoidable_work(call)
    roof = gpu.roof_of(call.op)
    bound_s = roof.bound_s(flops, stored)
    limit = "compute" if roof.compute_s(flops) > roof.memory_s(stored) else "memory"
    limit = "launch" if max(bound_s, each.bound_s) < gpu.launch_s else limit
    if isinstance(call.op, Moe):  # its bound reads the fewest experts, and a real batch reads more
        limit = "compute" if 2 * each.matrix_s > each.estimate_s else "memory"
    return cost._replace(bound_s=cost.calls * bound_s, limit=limit).times(1)


def widened_range_s(costs: list[Cost], low: float, high: float) -> tuple[float, float]:
    """Gives the range of real runs around the estimate, or that of the ops if it is wider."""
    ops, time_s = [cost for cost in costs if cost.call], total_s(costs)
    own_low, own_high = (end_s / total_s(ops) for end_s in range_s(ops))
    bound_s = sum(cost.bound_s for cost in ops)
    return max(bound_s, min(own_low, low) * time_s), max(own_high, high) * time_s
