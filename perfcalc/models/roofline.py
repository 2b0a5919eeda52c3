"""The roofline: work takes at least as long as its arithmetic, and as its traffic."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Roof:
    flops_per_s: float
    bytes_per_s: float

    @property
    def ridge_flops_per_byte(self) -> float:
        return self.flops_per_s / self.bytes_per_s

    def bound_flops_per_s(self, flops_per_byte: float) -> float:
        if self.limit(flops_per_byte) == "compute":
            return self.flops_per_s
        return flops_per_byte * self.bytes_per_s

    def fraction_of_peak(self, flops_per_byte: float) -> float:
        return self.bound_flops_per_s(flops_per_byte) / self.flops_per_s

    def limit(self, flops_per_byte: float) -> str:
        # Work exactly at the ridge must not fall short of it by a rounding error.
        return "memory" if flops_per_byte < self.ridge_flops_per_byte * (1 - 1e-12) else "compute"

    def compute_s(self, flops: float) -> float:
        return flops / self.flops_per_s

    def memory_s(self, bytes_moved: float) -> float:
        return bytes_moved / self.bytes_per_s

    def bound_s(self, flops: float, bytes_moved: float) -> float:
        return max(self.compute_s(flops), self.memory_s(bytes_moved))
