"""Builds MLPs and experts from a config."""

from functools import cached_property

from perfcalc.workloads.llm.parts.base import Matrix, Part
from perfcalc.workloads.llm.parts.feed_forward import Experts, Mlp
from perfcalc.workloads.readers.model_config.parts.base import PartBuilder


class FeedForwardBuilder(PartBuilder):
    def _two_layers(
        self, kind: str, folder: str, width: int, inner: int, copies: int = 1
    ) -> tuple[Matrix, Matrix]:
        prefix, gated = "" if kind == "mlp" else f"{kind} ", self.family.gated
        ups = [self.module(f"{folder}.{x}_proj", inner) for x in ["gate"] * gated + ["up"]]
        down = self.module(f"{folder}.down_proj", width)
        return (
            self.matrix(prefix + "gate and " * gated + "up", kind, width, *ups, copies=copies),
            self.matrix(prefix + "down", kind, inner, down, split="k", copies=copies),
        )

    def mlp(self, inner: int, kind: str = "mlp") -> Mlp:
        folder = "mlp" if kind == "mlp" else "mlp.shared_experts"
        matrices: tuple[Matrix, ...] = self._two_layers(kind, folder, self.hidden, inner)
        if kind == "shared" and self.family.shared_gate:
            path = "mlp.shared_expert_gate"
            matrices += (self.single("shared gate", "small", path, 1, self.hidden, None),)
        return Mlp(
            matrices=matrices,
            inner=inner,
            gated=self.family.gated,
            activation=self._activation,
            label="activation" if kind == "mlp" else "shared activation",
        )

    @cached_property
    def _activation(self) -> str:
        config = self.config
        key = "hidden_activation" if "hidden_activation" in config.defaults else "hidden_act"
        name = (config.text(key) or config.defaults[key]).lower()
        if "gelu" not in name and name not in ("silu", "swish", "relu2"):
            raise config.wrong(key, "silu, relu2 or a form of gelu")
        return "gelu" if "gelu" in name else "silu"

    def experts(self) -> list[Part]:
        """Builds the routed experts, and the shared ones, which run as one MLP."""
        config, hidden, family = self.config, self.hidden, self.family
        count, chosen = config.size("num_experts"), config.size("num_experts_per_tok")
        if chosen > count:
            raise config.wrong("num_experts_per_tok", f"at most the {count} experts that there are")
        inner, latent = config.size(family.experts or ""), self.own_size("moe_latent_size")
        matrices = [
            self.single("router", "router", "mlp.gate", count, hidden, None),
            *self._two_layers("expert", "mlp.experts", latent or hidden, inner, count),
        ]
        if latent:
            matrices.append(
                self.single("latent in", "mlp", "mlp.fc1_latent_proj", latent, hidden, None)
            )
            matrices.append(
                self.single("latent out", "mlp", "mlp.fc2_latent_proj", hidden, latent, None)
            )
        routed = Experts(
            matrices=tuple(matrices),
            vectors=(hidden + count) * family.router_scales,
            count=count,
            chosen=chosen,
            width=latent or hidden,
            inner=inner,
            gated=family.gated,
        )
        shared = (
            self.own_size(family.shared)
            if family.shared
            else inner * self.own_size("n_shared_experts")
        )
        return [routed, self.mlp(shared, "shared")] if shared else [routed]
