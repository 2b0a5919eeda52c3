"""Reads a PyTorch module into ops, by a dry run on tensors that have shapes and no memory."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.parameter import is_lazy
from torch.utils._pytree import tree_leaves
from torch.utils.checkpoint import checkpoint

from perfcalc import display
from perfcalc.errors import InputError
from perfcalc.workloads.dry_run import Dispatch, DryRun, Holder
from perfcalc.workloads.ops.custom import Custom
from perfcalc.workloads.ops.matmul import Matmul
from perfcalc.workloads.readers.module.compiler import as_compiled
from perfcalc.workloads.readers.module.errors import (
    SHARDING_FLAGS,
    EndlessRun,
    depends_on_data,
    is_under_torch_compile,
    users_errors,
)
from perfcalc.workloads.readers.module.flow import DataFlow, FlowNode
from perfcalc.workloads.readers.module.gpu_paths import (
    as_on_a_gpu,
    seeing_inner_calls,
    sparse_gradients,
    without_a_driver,
)
from perfcalc.workloads.readers.module.moving import borrowed, moved_inputs
from perfcalc.workloads.readers.module.optimizers import update
from perfcalc.workloads.readers.module.pretrained import without_weights
from perfcalc.workloads.readers.module.recorder import Recorder
from perfcalc.workloads.readers.module.recurrent import RECURRENT_OPS
from perfcalc.workloads.readers.module.step import (
    Built,
    Mode,
    forward,
    is_compiled,
    last_outputs,
    leading_size,
    loss_of,
    outputs_of,
)
from perfcalc.workloads.readers.module.tensors import dtype_of
from perfcalc.workloads.readers.module.values import Values
from perfcalc.workloads.readers.module.watchdog import stopped_if_stalled
from perfcalc.workloads.step import module_label
from perfcalc.workloads.workload import OpCall

_WORKSPACE_BYTES = 33 * 2**20
"""cuBLAS and cuBLASLt hold this on Hopper for each thread that multiplies. Backward has its own."""
_NOTABLE_SHARE = 0.02
_REPLICATING = (nn.parallel.DistributedDataParallel, nn.DataParallel)


def dry_run(
    build: Callable[[], Built], mode: Mode, on_progress: Callable[[int], None] = lambda _: None
) -> DryRun:
    """What the module reads from a tensor with no data is guessed.

    A test that makes it fail at once gets the other answer. A number must not change its ops.
    """
    had_transformers, flipped = "transformers" in sys.modules, set[str]()

    def tried(guess: int) -> tuple[DryRun | InputError, Values]:
        values = Values(guess, flipped, may_draw=True)
        try:
            return _run(build, mode, values, on_progress), values
        except InputError as error:
            if isinstance(error.__cause__, EndlessRun):
                raise
            return error, values

    runs = [tried(1)]
    while isinstance(runs[-1][0], InputError):
        if not had_transformers and "transformers" in sys.modules:  # too late to be patched
            return dry_run(build, mode, on_progress)
        if not (test := runs[-1][1].suspect_test()):
            runs.sort(key=lambda run: run[1].ops)  # the one that got furthest has the real error
            break
        flipped.add(test)
        runs.append(tried(1))
    found, values = runs[-1]
    if place := values.guessed_at:
        if not _are_alike(found, other := tried(2)[0]):  # either guess may be an end token's id
            third, _ = tried(3)
            if isinstance(third, InputError) or not any(
                _are_alike(third, x) for x in (found, other)
            ):
                raise depends_on_data(place)
            third.warnings.append(
                f"{place} reads a number that only data can give; it is taken to be 3."
            )
            return third
        if isinstance(found, InputError) and values.last_guesses():
            raise depends_on_data(place)
    if isinstance(found, InputError):
        raise found
    return found


def _are_alike(one: DryRun | InputError, other: DryRun | InputError) -> bool:
    if isinstance(one, DryRun):
        return isinstance(other, DryRun) and one.calls == other.calls
    return isinstance(other, InputError) and one.args == other.args


def _run(
    build: Callable[[], Built], mode: Mode, values: Values, on_progress: Callable[[int], None]
) -> DryRun:
    recorder = Recorder(values, on_progress)
    paths = as_on_a_gpu(recorder.is_compiling, is_capturing=mode.cuda_graph)
    with torch.random.fork_rng([]), without_weights(), paths, users_errors(), ExitStack() as loan:
        loan.enter_context(without_a_driver(recorder.wait, recorder.asks_for_cuda))
        torch.default_generator.manual_seed(0)
        with recorder, torch.device("meta"):
            built = build()
            if any(is_lazy(x) and x.is_meta for x in built[0].parameters()):
                forward(*built, Mode())  # the first call gives them their shapes
        module, inputs = loan.enter_context(_without_data(built, values, mode))
        values.forget_guesses()  # what sets up the weights may look at them
        recorder.is_compiled = partial(is_under_torch_compile, otherwise=mode.compile)
        _name_modules(module, recorder)
        for x in (x for x in tree_leaves(inputs) if isinstance(x, Tensor)):
            recorder.flow.read(x)
        with stopped_if_stalled(lambda: recorder.ops):
            output = _passes(module, inputs, mode, recorder)
        warnings, guessed_at = [*values.warnings(), *recorder.warnings()], values.guessed_at
        weights = [weight for weight in module.parameters() if weight.requires_grad]
        trained_bytes = update(mode.optimizer, weights, recorder) if mode.train else 0
        warnings += _without_gradients(weights) if mode.train else ()
        values.guessed_at = guessed_at  # an optimizer's own numbers change none of its ops
        flow, parameters = recorder.flow, [*module.parameters()]
        live = flow.live
    nodes = as_compiled(flow.nodes, live, dtype_of(mode.autocast) if mode.autocast else None)
    calls = [call for node in nodes for call in node.calls]
    if any(isinstance(call.op, Matmul) for call in calls):
        flow.hold(_WORKSPACE_BYTES * (1 + mode.train), Holder.ACTIVATIONS)
    allocations = flow.close(nodes, live)
    del output  # a training loop holds it until the step ends
    types = Counter[torch.dtype]()
    for weight in parameters:
        types[weight.dtype] += weight.numel()
    return DryRun(
        calls,
        [each for node in nodes for each in _dispatches(node)],
        allocations,
        types.total(),
        dtype_of(max(types, key=types.__getitem__, default=torch.float32)),
        trained_bytes,
        max(1, len(_blocks(module))),
        recorder.logits,
        leading_size(inputs),
        [*warnings, *_warnings(built[0], calls)],
    )


def _passes(module: nn.Module, inputs: Any, mode: Mode, recorder: Recorder) -> Any:
    with recorder, seeing_inner_calls(), torch.set_grad_enabled(mode.train):
        recorder.phase = "forward"
        output = forward(module.train(mode.train), inputs, mode)
        if mode.train:
            recorder.is_compiled, outputs = lambda: False, outputs_of(output)
            last = [outputs[i] for i in last_outputs(outputs)]
            loss = loss_of(last)
            # A compiled graph takes a gradient for each of its outputs, if only one of zeros.
            others = [
                x
                for x in (tree_leaves(output) if mode.compile or is_compiled(module) else ())
                if isinstance(x, Tensor) and x.grad_fn and not any(x is each for each in last)
            ]
            recorder.phase = "backward"
            torch.autograd.backward([loss, *others], [None, *map(torch.zeros_like, others)])
    return output


def _dispatches(node: FlowNode) -> list[Dispatch]:
    """An op's further kernels are launched from inside it, and any wait comes after them all."""
    later = node.dispatch._replace(ops=0, modules=0, weights=0, is_inner=node.name in RECURRENT_OPS)
    each = [node.dispatch, *[later] * (len(node.calls) - 1)]
    return [*(x._replace(waits=False) for x in each[:-1]), each[-1]]


@contextmanager
def _without_data(built: Built, values: Values, mode: Mode) -> Iterator[Built]:
    """A caller's own module gets its weights, mode and gradients back afterwards."""
    module, inputs = built
    module = module.module if isinstance(module, _REPLICATING) else module
    for weight in module.parameters():
        if is_lazy(weight):
            raise InputError("the module has lazy parameters; run it once, to give them shapes")
        if hasattr(weight, "placements") or hasattr(weight, "_is_flat_param"):
            raise InputError(f"the module is sharded already; {SHARDING_FLAGS}")
    if any(isinstance(each, torch.jit.ScriptModule) for each in module.modules()):
        raise InputError("perfcalc cannot follow TorchScript; give it the module as it was before")
    inputs = moved_inputs(inputs, values.twin)
    with borrowed(module, values.twin):
        if mode.is_narrowed:
            module.bfloat16()
            inputs = moved_inputs(inputs, lambda x: x.bfloat16() if x.is_floating_point() else x)
        if mode.is_checkpointed:
            _checkpoint(module)
        yield module, inputs


def _blocks(module: nn.Module, *, is_root: bool = True) -> list[nn.Module]:
    """Returns the members of the outermost lists of layers that have weights."""
    if isinstance(module, nn.ModuleList) or (is_root and isinstance(module, nn.Sequential)):
        return [each for each in module.children() if any(True for _ in each.parameters())]
    found = [block for each in module.children() for block in _blocks(each, is_root=False)]
    if found or not is_root:
        return found
    return [
        block for x in module.children() if isinstance(x, nn.Sequential) for block in _blocks(x)
    ]


def _checkpoint(module: nn.Module) -> None:
    """A model of `transformers` knows its own blocks, and switches its KV cache off for it."""
    own: Any = next(
        (x for x in module.modules() if hasattr(x, "gradient_checkpointing_enable")), None
    )
    if own is not None and own.supports_gradient_checkpointing:
        getattr(own, "activation_checkpointing_enable", own.gradient_checkpointing_enable)()
    else:
        for block in _blocks(module):
            block.forward = partial(checkpoint, block.forward, use_reentrant=False)


def _name_modules(root: nn.Module, recorder: Recorder) -> None:
    _hold_weights(root, [], recorder.flow)
    for module in root.modules():
        if not hasattr(module, "_orig_mod"):
            module.register_forward_pre_hook(recorder.enter, prepend=True)
            module.register_forward_hook(recorder.leave, always_call=True)


def _hold_weights(module: nn.Module, classes: list[str], flow: DataFlow) -> None:
    is_called = type(module).forward is not nn.Module.forward and not hasattr(module, "_orig_mod")
    classes = [*classes, *[type(module).__name__] * is_called]
    for x in (*module.parameters(recurse=False), *module.buffers(recurse=False)):
        block = flow.read(x).version.allocation
        block.holder, block.module = Holder.WEIGHTS, block.module or module_label(classes)
    for child in module.children():
        _hold_weights(child, classes, flow)


def _without_gradients(weights: list[nn.Parameter]) -> Iterator[str]:
    idle = sum(x.numel() for x in weights if x.grad is None and not sparse_gradients(x))
    if (share := idle / max(1, sum(x.numel() for x in weights))) > _NOTABLE_SHARE:
        yield (
            f"These inputs leave {display.percent(share)} of the trainable weights unused, so "
            "those have no gradients and no optimizer state here."
        )


def _warnings(module: nn.Module, calls: list[OpCall]) -> Iterator[str]:
    if unknown := Counter(call.label for call in calls if not call.is_counted):
        named = (f"{name} ({display.counted(n, 'call')})" for name, n in unknown.items())
        yield f"This leaves out {display.listing(named)}, whose FLOPs and bytes are not known."
    if any(type(call.op) is Custom and "convolution" in call.op.label for call in calls):
        yield (
            "Convolutions in 3-D, or with unequal strides, are priced by their FLOPs and bytes "
            "alone; cuDNN can take several times as long."
        )
    if any(isinstance(each, nn.RNNBase) for each in module.modules()):
        yield (
            "Recurrent layers are taken to run a matmul and one more kernel for each time step; "
            "that is a rough guess at cuDNN's own kernels."
        )
    if isinstance(module, _REPLICATING):
        yield f"The module is taken out of its {type(module).__name__}; --gpus counts the cards."
    for name in {vars(each).get("replaced_attention") for each in module.modules()} - {None}:
        yield f"Its {name} is counted as torch's own attention, which does not skip padding."
    configs = [getattr(each, "config", None) for each in module.modules()]
    if any("linear_attention" in (getattr(x, "layer_types", None) or ()) for x in configs):
        yield (
            "Its linear attention or Mamba layers run in plain torch here; with their own kernels "
            "installed, they can be many times faster."
        )
    if any(getattr(config, "quantization_config", None) for config in configs):
        yield (
            "Its checkpoint is quantized, and is counted here with plain weights; `perfcalc llm` "
            "counts quantized ones."
        )
