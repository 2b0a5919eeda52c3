"""Builds attention from a config: plain heads, latent or compressed."""

from perfcalc.workloads.llm.parts.attention import Heads, Indexer
from perfcalc.workloads.llm.parts.base import Axis, Matrix
from perfcalc.workloads.readers.model_config.parts.base import PartBuilder

_RATES = {"compressed_sparse_attention": 4, "heavily_compressed_attention": 128}


class AttentionBuilder(PartBuilder):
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
        """Gives the number of KV heads, and the size of a head."""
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
        """The layer keeps a short window of whole tokens, beside entries that each pool several."""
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
