"""Builds each kind of part from a config's keys, as its family spells them."""

from dataclasses import dataclass
from functools import cached_property

from perfcalc.dtypes import parse_dtype
from perfcalc.workloads.llm.parts.attention import Heads, Indexer
from perfcalc.workloads.llm.parts.base import Axis, Matrix, Module, Part
from perfcalc.workloads.llm.parts.feed_forward import Experts, Mlp
from perfcalc.workloads.llm.parts.recurrent import Recurrent
from perfcalc.workloads.readers.model_config.families import Family
from perfcalc.workloads.readers.model_config.sections import Section

_FUSED = {
    **dict.fromkeys(("q_proj", "k_proj", "v_proj"), "qkv_proj"),
    **dict.fromkeys(("gate_proj", "up_proj"), "gate_up_proj"),
    **dict.fromkeys(("in_proj_qkv", "in_proj_z"), "in_proj_qkvz"),
    **dict.fromkeys(("in_proj_b", "in_proj_a"), "in_proj_ba"),
}
_RATES = {"compressed_sparse_attention": 4, "heavily_compressed_attention": 128}


@dataclass(frozen=True)
class Builder:
    config: Section
    family: Family

    @cached_property
    def hidden(self) -> int:
        return self.config.size("hidden_size")

    def own_size(self, key: str) -> int:
        """A key that only some families have. The others ignore it, as their code does."""
        return (self.config.optional_size(key, 0) or 0) if key in self.config.defaults else 0

    def own_flag(self, key: str) -> bool:
        return key in self.config.defaults and self.config.flag(key)

    @cached_property
    def _biased(self) -> set[str]:
        biases = self.family.biases.items()
        return {
            name for k, names in biases if k == "always" or self.config.flag(k) for name in names
        }

    def module(self, path: str, n: int, kv_heads: int = 0) -> Module:
        """Under the usual name, the family's own, and that of the fused module which holds it."""
        *folders, leaf = path.split(".")
        usual = [[*folders, each] for each in (leaf, _FUSED.get(leaf, leaf))]
        own = [[self.family.modules.get(word, word) for word in words] for words in usual]
        names = (".".join(filter(None, words)) for words in own + usual)
        return Module(tuple(dict.fromkeys(names)), n, kv_heads)

    def matrix(
        self, name: str, kind: str, k: int, *modules: Module, split: Axis = "n", copies: int = 1
    ) -> Matrix:
        kept = tuple(module for module in modules if module.n)
        return Matrix(name, kept, k, kind, split, copies, name in self._biased)

    def single(self, name: str, kind: str, path: str, n: int, k: int, split: Axis = "n") -> Matrix:
        return self.matrix(name, kind, k, self.module(path, n), split=split)

    def _attention(self, name: str, leaf: str, n: int, k: int, split: Axis = "n") -> Matrix:
        return self.single(name, "attention", f"self_attn.{leaf}", n, k, split)

    def heads(self, kind: str, window: int | None, has_own_cache: bool) -> Heads:
        config, family, heads = self.config, self.family, self.config.size("num_attention_heads")
        kv_heads, head_dim = self._head_sizes(heads)
        v_dim = self.own_size("v_head_dim") or head_dim
        keys = kv_heads * head_dim * has_own_cache
        has_values = has_own_cache and (window or not self.own_flag("attention_k_eq_v"))
        qkv = (
            self.module("self_attn.q_proj", heads * head_dim * (1 + family.output_gate)),
            self.module("self_attn.k_proj", keys, kv_heads),
            self.module("self_attn.v_proj", kv_heads * v_dim * bool(has_values), kv_heads),
        )
        gains = {"head": head_dim * (1 + has_own_cache), "whole": heads * head_dim + keys}
        is_normed = "use_qk_norm" not in family.defaults or config.flag("use_qk_norm")
        return Heads(
            matrices=(
                self.matrix("qkv", "attention", self.hidden, *qkv),
                self._attention("attention out", "o_proj", self.hidden, heads * v_dim, "k"),
            ),
            vectors=gains.get(family.qk_norm, 0) * is_normed + heads * (kind in family.sinks),
            heads=heads,
            kv_heads=kv_heads,
            head_dim=head_dim,
            v_dim=v_dim,
            window=window,
            is_chunked=bool(window) and kind == "chunked_attention",
            has_own_cache=has_own_cache,
            rotary=family.rotary,
            norms_across_heads=family.qk_norm == "whole",
        )

    def _head_sizes(self, heads: int) -> tuple[int, int]:
        """The KV heads and the size of a head."""
        config, hidden, kv_heads, head_dim = self.config, self.hidden, None, None
        if not self.family.plain_heads:
            kv_heads, head_dim = map(config.optional_size, ("num_key_value_heads", "head_dim"))
        if kv_heads and heads % kv_heads:
            raise config.wrong("num_key_value_heads", f"a divisor of the {heads} attention heads")
        if not head_dim and hidden % heads and not self.family.rounds_head_dim:
            unless = "" if self.family.plain_heads else ", unless head_dim is given"
            raise config.wrong(
                "num_attention_heads", f"a divisor of the hidden size {hidden}{unless}"
            )
        return kv_heads or heads, head_dim or max(1, hidden // heads)

    def _queries(self, width: int) -> list[Matrix]:
        if not (rank := self.config.optional_size("q_lora_rank")):
            return [self._attention("q", "q_proj", width, self.hidden)]
        return [
            self._attention("q down", "q_a_proj", rank, self.hidden, None),
            self._attention("q up", "q_b_proj", width, rank),
        ]

    def _indexer(self, folder: str, queries: str) -> tuple[Indexer, list[Matrix]]:
        indexer = Indexer(*map(self.config.size, ("index_n_heads", "index_head_dim")))
        width, rank = indexer.heads * indexer.head_dim, self.config.size("q_lora_rank")
        path = f"self_attn.{folder}.weights_proj"
        return indexer, [
            self._attention("indexer q", f"{folder}.{queries}", width, rank, None),
            self.single("indexer weights", "small", path, indexer.heads, self.hidden, None),
        ]

    def latent(self, has_indexer: bool) -> Heads:
        """Every head's keys and values unfold from one cached vector."""
        config, hidden, heads = self.config, self.hidden, self.config.size("num_attention_heads")
        config.asked.update(("num_key_value_heads", "head_dim"))
        keys = ("kv_lora_rank", "qk_nope_head_dim", "qk_rope_head_dim", "v_head_dim")
        rank, nope, rope, v_dim = map(config.size, keys)
        matrices = [
            *self._queries(heads * (nope + rope)),
            self._attention("kv down", "kv_a_proj_with_mqa", rank + rope, hidden, None),
            self._attention("kv up", "kv_b_proj", heads * (nope + v_dim), rank),
        ]
        top_k, indexer = self.own_size("index_topk"), None
        vectors = (config.optional_size("q_lora_rank") or 0) + rank
        if top_k and has_indexer:
            indexer, scoring = self._indexer("indexer", "wq_b")
            key = self._attention("indexer k", "indexer.wk", indexer.head_dim, hidden, None)
            matrices, vectors = [*matrices, *scoring, key], vectors + 2 * indexer.head_dim
        return Heads(
            matrices=(
                *matrices,
                self._attention("attention out", "o_proj", hidden, heads * v_dim, "k"),
            ),
            vectors=vectors,
            heads=heads,
            kv_heads=heads,
            head_dim=nope + rope,
            v_dim=v_dim,
            latent_width=rank + rope,
            latent_v_dim=rank,
            top_k=top_k or None,
            indexer=indexer,
        )

    def compressed(self, kind: str) -> Heads:
        """A short window of whole tokens, beside entries that each pool several."""
        config, hidden, heads = self.config, self.hidden, self.config.size("num_attention_heads")
        keys = ("head_dim", "q_lora_rank", "o_groups", "o_lora_rank")
        (head_dim, q_rank, groups, o_rank), rates = (
            map(config.size, keys),
            config.section("compress_rates"),
        )
        rate = rates.size(kind) if rates.has(kind) else _RATES.get(kind, 0)
        matrices = [
            *self._queries(heads * head_dim),
            self._attention("kv", "kv_proj", head_dim, hidden, None),
        ]
        pooled, indexer = {"compressor": head_dim} if rate else {}, None
        if kind == "compressed_sparse_attention":
            indexer, scoring = self._indexer("compressor.indexer", "q_b_proj")
            matrices, pooled["compressor.indexer"] = matrices + scoring, indexer.head_dim
        vectors = heads + q_rank + head_dim
        for folder, size in pooled.items():
            width = size * (2 if indexer else 1)  # the stretches that it pools then overlap
            modules = (self.module(f"self_attn.{folder}.{x}_proj", width) for x in ("kv", "gate"))
            matrices.append(
                self.matrix(folder.replace(".", " "), "small", hidden, *modules, split=None)
            )
            vectors += rate * width + size
        return Heads(
            matrices=(
                *matrices,
                self._attention(
                    "attention groups",
                    "o_a_proj",
                    groups * o_rank,
                    max(1, heads * head_dim // groups),
                ),
                self._attention("attention out", "o_b_proj", hidden, groups * o_rank, "k"),
            ),
            vectors=vectors,
            heads=heads,
            kv_heads=1,
            head_dim=head_dim,
            v_dim=head_dim,
            latent_width=head_dim,
            latent_v_dim=head_dim,
            window=config.size("sliding_window"),
            compression=rate,
            top_k=config.size("index_topk") if indexer else None,
            indexer=indexer,
        )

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
        """Gated DeltaNet: each head keeps a matrix of its key's size by its value's."""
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
        """The routed ones, and the shared ones, which run as one MLP."""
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

    def hyper_connections(self, is_last: bool = False) -> Part:
        """They mix several copies of the residual stream, before each block and before the head."""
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
