"""Real values for the small tensors that code branches on: ids, masks, positions and lengths.

Each is worked out on the CPU beside the dry run. What comes from the weights stays unknown.
"""

import os
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary, WeakSet

import torch
from torch import Tensor
from torch.utils._pytree import tree_map_only

from perfcalc.errors import InputError, PerfcalcError, UnavailableError, first_line

DEPENDS_ON_DATA = (
    "a shape here depends on the values in a tensor, which a run with no data cannot know; give it "
    "a fixed size, or profile a real run and use `perfcalc trace`"
)
_MOST_WHOLE_NUMBERS, _MOST_FLOATS = 2**23, 2**17
_NOT_USERS = tuple(f"{folder}{os.sep}" for folder in (*torch.__path__, Path(__file__).parents[3]))


def _is_small(x: Tensor) -> bool:
    most = _MOST_FLOATS if x.is_floating_point() else _MOST_WHOLE_NUMBERS
    return x.untyped_storage().nbytes() <= most * x.element_size()


def users_line(error: BaseException | None = None) -> str:
    """The innermost line that is neither torch's nor ours."""
    frames = traceback.extract_tb(error.__traceback__) if error else traceback.extract_stack()
    own = [f for f in frames if not f.filename.startswith((*_NOT_USERS, "<frozen"))]
    own = [frame for frame in own if Path(frame.filename).name not in ("contextlib.py", "copy.py")]
    return f"{Path(own[-1].filename).name}, line {own[-1].lineno}" if own else "the module"


@contextmanager
def users_errors() -> Iterator[None]:
    try:
        yield
    except PerfcalcError:
        raise
    except ModuleNotFoundError as error:
        raise UnavailableError(f"{users_line(error)}: {error}; install it") from error
    except (Exception, SystemExit) as error:
        raise InputError(f"{users_line(error)}: it failed with {first_line(error)}") from error


class Values:
    def __init__(self, guess: int) -> None:
        self._known = WeakKeyDictionary[torch.UntypedStorage, torch.UntypedStorage]()
        self._checks = WeakSet[torch.UntypedStorage]()
        self._guess = guess
        self.guessed_at: str | None = None
        self.branches: dict[str, bool] = {}

    def of(self, x: Tensor) -> Tensor | None:
        if not x.is_meta:
            return x.cpu()
        if (storage := self._known.get(x.untyped_storage())) is None:
            return None
        return torch.empty(0, dtype=x.dtype, device="cpu").set_(
            storage, x.storage_offset(), x.shape, x.stride()
        )

    def twin(self, x: Tensor) -> Tensor:
        """With no data. Fractions are somebody's samples, and no shape may follow from them."""
        if x.is_meta:
            return x
        twin = x.detach().to("meta").requires_grad_(x.requires_grad)
        if _is_small(twin) and (not x.is_floating_point() or x.equal(x.round())):
            self._set(twin, x.detach())
        return twin

    def _set(self, x: Tensor, value: Tensor) -> None:
        if (storage := x.untyped_storage()) not in self._known:
            self._known[storage] = torch.zeros(
                storage.nbytes(), dtype=torch.uint8, device="cpu"
            ).untyped_storage()
        self.of(x).copy_(value)  # type: ignore[union-attr]

    def on_the_cpu(self, op: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        """The op's real result. It may change nothing, since `follow` does that."""
        real_args, real_kwargs = tree_map_only(Tensor, self.of, (args, kwargs))
        return op(*real_args, **real_kwargs | ({"device": "cpu"} if "device" in kwargs else {}))

    def are_known(self, tensors: list[Tensor]) -> bool:
        return all(not x.is_meta or x.untyped_storage() in self._known for x in tensors)

    def follow(
        self, op: Any, args: Any, kwargs: dict[str, Any], read: list[Tensor], written: list[Tensor]
    ) -> None:
        """Gives the results of an op their values, or takes them away."""
        name = op.overloadpacket.__name__
        if name == "all":
            self._checks.add(written[0].untyped_storage())
        if (
            name in ("copy_", "fill_", "zero_")
            and written[0].nbytes == written[0].untyped_storage().nbytes()
            and _is_small(written[0])
            and self.are_known(read[1:])
        ):
            self._set(written[0], torch.zeros((), device="cpu"))  # all of it is overwritten
        read = read[name.endswith("_like") or name.startswith("new_") :]
        is_sampled = torch.Tag.nondeterministic_seeded in op.tags and written[0].is_floating_point()
        if (
            self.are_known(read)
            and all(map(_is_small, written))
            and not is_sampled
            and "empty" not in name
        ):
            with suppress(
                RuntimeError, IndexError, TypeError
            ):  # the CPU lacks it, or an id is too large
                if name.endswith("_like") or name.startswith("new_"):
                    args = (torch.empty_like(args[0], device="cpu"), *args[1:])
                real = self.on_the_cpu(op, args, kwargs)
                for x, value in zip(
                    written, real if isinstance(real, tuple | list) else [real], strict=False
                ):
                    self._set(x, value)
                return
        for x in written:
            self._known.pop(x.untyped_storage(), None)

    def read(self, x: Tensor) -> Tensor:
        """Its value, or a guess: `all` holds, as in a passing check, and other tests do not."""
        if (value := self.of(x)) is not None:
            return value
        if x.dtype == torch.bool and x.numel() == 1:
            guess = self.branches[users_line()] = x.untyped_storage() in self._checks
            return torch.full(x.shape, guess, device="cpu")
        self.guessed_at = self.guessed_at or users_line()
        return torch.full(
            (),
            self._guess % 2 if x.dtype == torch.bool else self._guess,
            dtype=x.dtype,
            device="cpu",
        ).expand(x.shape)
