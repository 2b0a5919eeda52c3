"""Swaps our functions into a Llama, Qwen or Mistral from `transformers`.

Each replacement checks on every call that it would compute what the module does, and otherwise runs
the module's own code. So padding, adapters and hooks keep working, even if they are added later.
"""

import inspect
import re
from collections import Counter
from types import FunctionType, MethodType
from typing import Any

import torch
from torch.nn import functional

from perfcalc.ops import functions

_FAMILIES = re.compile(r"transformers\.models\.(llama|mistral|qwen2|qwen3)\.modeling_\1")
_ATTENTION = "perfcalc"
_IGNORED = -100
_PLAIN_ARGUMENTS = frozenset(
    {"inputs_embeds", "use_cache", "return_dict", "num_items_in_batch", "shift_labels"}
)
"""With no other argument than these, each row of a batch is one whole prompt."""


def patch(model: torch.nn.Module) -> dict[str, int]:
    """Changes `model` in place, and gives how many of each kind of layer now run our kernels.

    In training with `labels`, the result then has a loss but no logits.
    """
    ours: list[Any] = [x for x in model.modules() if _FAMILIES.fullmatch(type(x).__module__)]
    if not ours:
        raise ValueError(
            f"patch takes a Llama, Qwen2, Qwen3 or Mistral from transformers, "
            f"and this {type(model).__name__} holds none"
        )
    swapped = Counter[str]()
    for module in ours:
        name = type(module).__name__
        if name.endswith("RMSNorm"):
            swapped["rmsnorm"] += _swap(module, _norm_forward)
        elif name.endswith("MLP") and module.config.hidden_act == "silu":
            swapped["matmul_swiglu"] += _swap(module, _mlp_forward)
        elif name.endswith("ForCausalLM"):
            swapped["linear_cross_entropy"] += _swap(module, _causal_forward)
        elif name.endswith("Attention"):
            swapped["attention"] += _swap_attention(module.config)
    return dict(+swapped)


def _swap(module: torch.nn.Module, forward: Any) -> bool:
    """A module whose `forward` another library has replaced, to offload it say, is left alone."""
    if "forward" not in vars(module):
        # Trainers and `generate` read the signature, to find out what the model takes.
        own = FunctionType(forward.__code__, globals(), "forward", forward.__defaults__)
        own.__kwdefaults__ = forward.__kwdefaults__
        vars(own)["__signature__"] = inspect.signature(type(module).forward)
        module.forward = MethodType(own, module)
    return getattr(module.forward, "__code__", None) is forward.__code__


def _swap_attention(config: Any) -> bool:
    from transformers import AttentionInterface, AttentionMaskInterface
    from transformers.masking_utils import sdpa_mask

    if config._attn_implementation == "sdpa":
        AttentionInterface.register(_ATTENTION, _attention)
        AttentionMaskInterface.register(_ATTENTION, sdpa_mask)
        config._attn_implementation = _ATTENTION
    return bool(config._attn_implementation == _ATTENTION)


def _is_bare(linear: Any) -> bool:
    """Says whether calling this layer does nothing but multiply by its weight."""
    if type(linear) is not torch.nn.Linear or linear.bias is not None:
        return False
    has_hooks = linear._forward_hooks or linear._forward_pre_hooks or linear._backward_hooks
    is_plain = type(linear.weight) in (torch.nn.Parameter, torch.Tensor)
    return is_plain and not has_hooks and "forward" not in vars(linear)


def _norm_forward(self: Any, hidden_states: torch.Tensor) -> Any:
    # The compiler fuses its own norm with the residual's addition, which it could not do with ours.
    if (torch.compiler.is_compiling()) or hidden_states.dtype != self.weight.dtype:
        return type(self).forward(self, hidden_states)
    return functions.rmsnorm(hidden_states, self.weight, self.variance_epsilon)


def _mlp_forward(self: Any, x: torch.Tensor) -> Any:
    layers = self.gate_proj, self.up_proj, self.down_proj
    if all(_is_bare(each) for each in layers):
        return functions.matmul_swiglu(x, *(each.weight for each in layers))
    return self.down_proj(functions.swiglu(self.gate_proj(x), self.up_proj(x)))


def _attention(
    module: Any,
    q: torch.Tensor,
    k: torch.Tensor,
    v: torch.Tensor,
    attention_mask: torch.Tensor | None,
    is_whole_prompt: bool = False,
    **options: Any,
) -> Any:
    """Under `torch.compile`, transformers writes out a mask even where it is only causal."""
    from transformers.integrations.sdpa_attention import sdpa_attention_forward

    if is_whole_prompt or (attention_mask is None and q.shape[2] in (1, k.shape[2])):
        is_usual = options.get("scaling") in (None, q.shape[3] ** -0.5)
        is_usual = is_usual and options.get("is_causal") in (None, True) and module.is_causal
        if is_usual and not options.get("dropout"):
            window = options.get("sliding_window") or 0
            window = window if window < k.shape[2] else 0
            q, k, v = q.contiguous(), k.contiguous(), v.contiguous()
            return functions.attention(q, k, v, True, window).transpose(1, 2), None
    return sdpa_attention_forward(module, q, k, v, attention_mask, **options)


def _causal_forward(
    self: Any, input_ids: Any = None, *arguments: Any, labels: Any = None, **options: Any
) -> Any:
    from transformers.loss.loss_utils import ForCausalLMLoss
    from transformers.modeling_outputs import CausalLMOutputWithPast

    given = {name for name, value in options.items() if value is not None}
    if not arguments and given <= _PLAIN_ARGUMENTS and getattr(self.config, "is_causal", True):
        options["is_whole_prompt"] = self.config._attn_implementation == _ATTENTION
    wants_logits = arguments or labels is None or not self.training or "logits_to_keep" in given
    is_usual = _is_bare(self.lm_head) and self.loss_function is ForCausalLMLoss
    if wants_logits or not is_usual or not options.get("return_dict", self.config.return_dict):
        options |= {} if labels is None else {"labels": labels}
        return type(self).forward(self, input_ids, *arguments, **options)
    rest = dict(self.model(input_ids=input_ids, **options))
    hidden, targets = rest.pop("last_hidden_state"), options.get("shift_labels")
    if targets is None:
        targets = functional.pad(labels[..., 1:], (0, 1), value=_IGNORED)
    targets = targets.to(hidden.device).reshape(hidden.shape[:-1])
    targets = targets.masked_fill(targets == options.get("ignore_index", _IGNORED), _IGNORED)
    count = options.get("num_items_in_batch")
    reduction = "mean" if count is None else "sum"
    loss: Any = functions.linear_cross_entropy(hidden, self.lm_head.weight, targets, reduction)
    if count is not None:
        loss = loss / torch.as_tensor(count, device=loss.device)
    return CausalLMOutputWithPast(loss=loss, **rest)
