"""Attention needs a matmul and an exponential for each score, and they use different units."""

from dataclasses import dataclass

from perfcalc.workloads.ops.attention import flops_per_score


@dataclass(frozen=True)
class Overlap:
    """The times are for one attention score, over the whole chip."""

    head_dim: int
    flops_per_s: float
    exp_per_s: float

    @property
    def matmul_s(self) -> float:
        return flops_per_score(self.head_dim) / self.flops_per_s

    @property
    def exp_s(self) -> float:
        return 1 / self.exp_per_s

    @property
    def serial_s(self) -> float:
        return self.matmul_s + self.exp_s

    @property
    def overlapped_s(self) -> float:
        """In ping-pong, one group of warps multiplies while another takes exponentials."""
        return max(self.matmul_s, self.exp_s)

    def rate(self, score_s: float) -> float:
        return flops_per_score(self.head_dim) / score_s

    @property
    def speedup(self) -> float:
        return self.serial_s / self.overlapped_s
