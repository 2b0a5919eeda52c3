"""Builds the small parts that some families put between the usual ones, or outside the layers."""

from perfcalc.workloads.llm.parts.base import Part
from perfcalc.workloads.readers.model_config.parts.base import PartBuilder


class ExtrasBuilder(PartBuilder):
    def hyper_connections(self, is_last: bool = False) -> Part:
        """These mix several copies of the residual stream, before each block and the head."""
        streams = self.own_size("hc_mult")
        n = streams if is_last else (2 + streams) * streams
        matrix = self.single("mix streams", "small", "hc.fn", n, streams * self.hidden, None)
        return Part(matrices=(matrix,), vectors=n + (1 if is_last else 3))

    def layer_input(self, size: int) -> Part:
        """Each layer mixes in an embedding of its own."""
        gate = self.single(
            "layer input gate", "mlp", "per_layer_input_gate", size, self.hidden, None
        )
        back = self.single("layer input", "mlp", "per_layer_projection", self.hidden, size, None)
        return Part(matrices=(gate, back), vectors=self.hidden)

    def outer(self, layers: int) -> Part:
        if self.own_size("hc_mult"):
            return self.hyper_connections(is_last=True)
        if size := self.own_size("hidden_size_per_layer_input"):
            table = self.config.size("vocab_size_per_layer_input") * layers * size
            path = "per_layer_model_projection"
            matrix = self.single("layer inputs", "small", path, layers * size, self.hidden, None)
            return Part(matrices=(matrix,), vectors=table + size)
        positions = (
            self.config.size("max_position_embeddings") if self.family.learned_positions else 0
        )
        return Part(vectors=positions * self.hidden)
