"""Builds linear attention and state-space layers from a config."""

from perfcalc.dtypes import parse_dtype
from perfcalc.workloads.llm.parts.base import Matrix
from perfcalc.workloads.llm.parts.recurrent import Recurrent
from perfcalc.workloads.readers.model_config.parts.base import PartBuilder


class RecurrentBuilder(PartBuilder):
    def _recurrent(
        self,
        inputs: list[Matrix],
        vectors: int,
        heads: int,
        channels: int,
        taps: int,
        width: int,
        size: int,
    ) -> Recurrent:
        closing = self.single(
            "mixer out", "attention", "linear_attn.out_proj", self.hidden, width, "k"
        )
        key, config = "mamba_ssm_dtype", self.config
        return Recurrent(
            matrices=(*inputs, closing),
            vectors=vectors + channels * taps,
            heads=heads,
            channels=channels,
            taps=taps,
            width=width,
            state_size=size,
            state_dtype=parse_dtype(
                config.text(key) or "fp32", f"{config.path}: {config.spelling(key)}"
            ),
        )

    def delta(self) -> Recurrent:
        """In Gated DeltaNet, each head keeps a matrix of its key's size by its value's."""
        keys = (
            "num_key_heads",
            "num_value_heads",
            "key_head_dim",
            "value_head_dim",
            "conv_kernel_dim",
        )
        key_heads, heads, key_dim, v_dim, taps = (self.config.size(f"linear_{key}") for key in keys)
        width, hidden = heads * v_dim, self.hidden
        sizes = {"qkv": 2 * key_heads * key_dim + width, "z": width, "b": heads, "a": heads}
        modules = [self.module(f"linear_attn.in_proj_{name}", n) for name, n in sizes.items()]
        inputs = [
            self.matrix("mixer in", "attention", hidden, *modules[:2]),
            self.matrix("mixer rates", "small", hidden, *modules[2:]),
        ]
        return self._recurrent(
            inputs, 2 * heads + v_dim, key_heads, sizes["qkv"], taps, width, key_dim
        )

    def mamba2(self) -> Recurrent:
        keys = ("mamba_num_heads", "mamba_head_dim", "n_groups", "ssm_state_size", "conv_kernel")
        heads, head_dim, groups, size, taps = map(self.config.size, keys)
        width = heads * head_dim
        channels = width + 2 * groups * size
        inputs = self.single(
            "mixer in", "attention", "linear_attn.in_proj", width + channels + heads, self.hidden
        )
        vectors = 3 * heads + width + channels * self.own_flag("use_conv_bias")
        return self._recurrent([inputs], vectors, heads, channels, taps, width, size)
