"""A patched model gives the losses and gradients that it gave before."""

import copy
import inspect

import pytest
import torch

from perfcalc import ops

transformers = pytest.importorskip("transformers")
pytestmark = pytest.mark.filterwarnings("ignore::perfcalc.ops.FallbackWarning")
SIZES = {"vocab_size": 99, "hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 1}
HEADS = {"num_attention_heads": 2, "num_key_value_heads": 1, "head_dim": 16}
IDS = torch.tensor([[3, 14, 15, 92, 65], [35, 89, 79, 32, 38]])


def pair(family="llama", **options):
    """Gives a model, and a patched copy. Large weights make a wrong mask show in the loss."""
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(
        family, **SIZES, **HEADS, initializer_range=0.3, **options
    )
    plain = transformers.AutoModelForCausalLM.from_config(config)
    patched = copy.deepcopy(plain)
    ops.patch(patched)
    return plain, patched


def trained(model, ids=IDS, **options):
    loss = model(ids, **{"labels": ids, "use_cache": False} | options).loss
    return loss, torch.autograd.grad(loss, list(model.parameters()))


def agree(found, expected):
    torch.testing.assert_close(found, expected, rtol=1e-3, atol=1e-5)


def test_on_our_kernels(kernel_device):
    plain, patched = (x.to(kernel_device) for x in pair())
    agree(*(trained(x, IDS.to(kernel_device)) for x in (patched, plain)))


@pytest.mark.parametrize(
    ("family", "options", "norms"),
    [
        ("llama", {"mlp_bias": True}, 3),
        ("mistral", {"sliding_window": 2}, 3),
        ("qwen2", {}, 3),
        ("qwen3", {}, 5),
    ],
)
def test_each_family_and_what_is_said_to_be_swapped(family, options, norms):
    plain, patched = pair(family, **options)
    swapped = {"linear_cross_entropy": 1, "attention": 1, "matmul_swiglu": 1, "rmsnorm": norms}
    assert ops.patch(patched) == swapped
    assert inspect.signature(patched.forward) == inspect.signature(plain.forward)
    assert patched(IDS, labels=IDS).logits is None
    agree(trained(patched), trained(plain))


@pytest.mark.parametrize(
    "options",
    [
        {"attention_mask": torch.tensor([[0, 0, 1, 1, 1], [1] * 5])},
        {"position_ids": torch.tensor([[0, 1, 0, 1, 2]] * 2)},
        {"labels": IDS.masked_fill(IDS > 80, -100), "num_items_in_batch": 7},
        {"shift_labels": IDS.flip(1)},
        {"ignore_index": 15},
    ],
    ids=lambda options: next(iter(options)),
)
def test_padding_packing_and_the_losss_options(options):
    agree(*(trained(model, **options) for model in pair()))


def test_a_hook_that_comes_later_still_runs():
    models = pair()
    for model in models:
        for layer in (model.model.layers[0].mlp.up_proj, model.lm_head):
            layer.register_forward_hook(lambda _, __, y: 2 * y)
    agree(*map(trained, models))


def test_generating_with_a_cache_and_a_window():
    options = {"max_new_tokens": 3, "output_logits": True, "return_dict_in_generate": True}
    agree(*(x.eval().generate(IDS, **options).logits for x in pair("mistral", sliding_window=6)))


def test_it_compiles_to_one_graph():
    plain, patched = pair()
    agree(trained(torch.compile(patched, backend="eager", fullgraph=True)), trained(plain))
