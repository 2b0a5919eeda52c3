"""Moves a module and its inputs to another device for a step, and leaves the originals alone."""

import copy
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_map

Move = Callable[[Tensor], Tensor]


class _Moving(TorchFunctionMode):
    """Turns a deep copy into a move of each tensor that it finds."""

    def __init__(self, move: Move) -> None:
        super().__init__()
        self._move = move

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        return self._move(args[0]) if func is Tensor.__deepcopy__ else func(*args, **kwargs or {})


def _moved(value: Any, move: Move, copies: dict[int, Any]) -> Any:
    try:
        with _Moving(move):
            return copy.deepcopy(value, copies)
    except (TypeError, copy.Error):  # it holds a lock, a file or the like
        return copy.copy(value) if isinstance(value, dict | list) else value


def moved_inputs(inputs: Any, move: Move) -> Any:
    """A tensor that is passed twice, as ids and as labels, stays one tensor."""
    once, copies = cache(move), dict[int, Any]()

    def moved(x: Any) -> Any:
        if isinstance(x, PackedSequence):  # its batch sizes stay on the CPU
            return PackedSequence(once(x.data), x.batch_sizes, *map(moved, x[2:]))
        return once(x) if isinstance(x, Tensor) else _moved(x, once, copies)

    return tree_map(moved, inputs, is_leaf=lambda x: isinstance(x, PackedSequence))


@contextmanager
def borrowed(module: nn.Module, move: Move) -> Iterator[None]:
    """Meanwhile the module's attributes are copies, with their tensors moved.

    The modules themselves are not copied, as closures and patched methods would still call the old
    ones. A tensor that is neither a weight nor a buffer stays on the CPU, as it does in `.cuda()`.
    """
    originals = [(each, dict(vars(each))) for each in module.modules()]
    copies: dict[int, Any] = {id(each): each for each, _ in originals}
    copies |= {id(x): move(x.detach()) for x in module.buffers()}
    copies |= {id(x): nn.Parameter(move(x.detach()), x.requires_grad) for x in module.parameters()}

    def plain(x: Tensor) -> Tensor:
        return x.detach().clone() if x.is_cpu else move(x.detach())

    try:
        for each, own in originals:
            vars(each).update({key: _moved(x, plain, copies) for key, x in own.items()})
        yield
    finally:
        for each, own in originals:
            vars(each).clear()
            vars(each).update(own)
