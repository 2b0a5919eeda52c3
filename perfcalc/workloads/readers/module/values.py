"""Real values for the small tensors that code branches on: ids, masks, positions and lengths.

Each is worked out on the CPU beside the dry run. What comes from the weights stays unknown.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any
from weakref import WeakKeyDictionary, WeakSet

import torch
from torch import Tensor
from torch.utils._pytree import tree_leaves, tree_map_only

from perfcalc.workloads.readers.module.errors import EndlessRun, users_line

_MOST_WHOLE_NUMBERS, _MOST_FLOATS = 2**23, 2**17
_MOST_TESTS = 2000
_OVERWRITE = ("copy_", "fill_", "zero_")
_DRAWS = ("rand", "rand_like", "bernoulli")
_PICKS = ("topk", "argmax", "argmin", "max", "min", "multinomial")
_MOST_OPS_TO_A_FAILURE = 4


def _is_small(x: Tensor) -> bool:
    most = _MOST_FLOATS if x.is_floating_point() else _MOST_WHOLE_NUMBERS
    return x.untyped_storage().nbytes() <= most * x.element_size()


def _is_any_in(storages: WeakSet[torch.UntypedStorage], tensors: list[Tensor]) -> bool:
    return any(x.is_meta and x.untyped_storage() in storages for x in tensors)


class Values:
    def __init__(
        self, guess: int, flipped: Collection[str] = (), *, may_draw: bool = False
    ) -> None:
        """The tests on the lines that are `flipped` get the other answer.

        With `may_draw`, random masks and a router's picks get typical values.
        """
        self._known = WeakKeyDictionary[torch.UntypedStorage, torch.UntypedStorage]()
        self._checks = WeakSet[torch.UntypedStorage]()
        self._matches = WeakSet[torch.UntypedStorage]()
        self._drawn = WeakSet[torch.UntypedStorage]()
        self._guess, self._flipped = guess, flipped
        self._may_draw = may_draw
        self._drawn_at: str | None = None
        self.ops = 0
        self._guessed_after: dict[str, int] = {}
        self.branches: dict[str, bool] = {}
        self._tests = Counter[str]()
        self.guessed_at: str | None = None

    def forget_guesses(self) -> None:
        self.branches, self._tests, self.guessed_at = {}, Counter(), None
        self._guessed_after, self._drawn_at = {}, None

    def warnings(self) -> Iterator[str]:
        for place, taken in self.branches.items():
            yield f"{place} tests a value that only data can give; it is taken to be {taken}."
        if self._drawn_at:
            yield (
                f"{self._drawn_at} depends on random numbers, or on picks such as a router's; "
                "they are taken to be spread evenly."
            )

    def last_guesses(self) -> list[str]:
        """Returns the lines of guesses that hardly any op has followed, the latest first."""
        ago = {line: self.ops - ops for line, ops in self._guessed_after.items()}
        return [
            line for line in sorted(ago, key=ago.__getitem__) if ago[line] <= _MOST_OPS_TO_A_FAILURE
        ]

    def suspect_test(self) -> str | None:
        """Returns the line of a test that may be a failed check, such as an `assert`."""
        tests = (x for x in self.last_guesses() if x in self.branches and x not in self._flipped)
        return next(tests, None)

    def rely_on(self, tensors: list[Tensor]) -> None:
        """Notes that a shape or a branch follows from these tensors."""
        if not self._drawn_at and _is_any_in(self._drawn, tensors):
            self._drawn_at = users_line()

    def of(self, x: Tensor) -> Tensor | None:
        if not x.is_meta:
            return x.cpu()
        if (storage := self._known.get(x.untyped_storage())) is None:
            return None
        return torch.empty(0, dtype=x.dtype, device="cpu").set_(
            storage, x.storage_offset(), x.shape, x.stride()
        )

    def twin(self, x: Tensor) -> Tensor:
        """Returns a meta copy. Fractions are only samples, so no shape may follow from them."""
        if x.is_meta:
            return x
        twin = x.detach().to("meta").requires_grad_(x.requires_grad)
        # A guess, as `read` makes for a module that is moved to the CPU, is one repeated number.
        if _is_small(twin) and (
            not x.is_floating_point() or (all(x.stride()) and x.equal(x.round()))
        ):
            self._set(twin, x.detach())
        return twin

    def _set(self, x: Tensor, value: Tensor) -> None:
        if (storage := x.untyped_storage()) not in self._known:
            blank = torch.zeros(storage.nbytes(), dtype=torch.uint8, device="cpu")
            self._known[storage] = blank.untyped_storage()
        self.of(x).copy_(value)  # type: ignore[union-attr]

    def are_known(self, tensors: list[Tensor]) -> bool:
        return all(not x.is_meta or x.untyped_storage() in self._known for x in tensors)

    def on_the_cpu(self, op: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        """Runs the op on the values of those tensors that have them."""
        args, kwargs = tree_map_only(
            Tensor, lambda x: x if (value := self.of(x)) is None else value, (args, kwargs)
        )
        return op(*args, **kwargs | ({"device": "cpu"} if "device" in kwargs else {}))

    def follow(
        self, op: Any, args: Any, kwargs: dict[str, Any], read: list[Tensor], written: list[Tensor]
    ) -> None:
        """Gives the results of an op their values, or takes them away."""
        name, first = op.overloadpacket.__name__, written[0]
        self.ops += 1
        # A generated token is taken not to be the one, like the end of text, that is looked for.
        is_match = name in ("eq", "isin") and not any(x.is_floating_point() for x in read)
        if name == "isin" and is_match and not self.are_known(read[:1]) and _is_small(first):
            return self._set(first, torch.tensor(kwargs.get("invert", False), device="cpu"))
        if is_match or _is_any_in(self._matches, read):
            self._matches.update(x.untyped_storage() for x in written if not x.is_floating_point())
        elif name in ("all", "_is_all_true"):
            self._checks.add(first.untyped_storage())
        is_overwritten = name in _OVERWRITE and first.nbytes == first.untyped_storage().nbytes()
        needs_only_shape = is_overwritten or name.endswith("_like") or name.startswith("new_")
        is_sampled = torch.Tag.nondeterministic_seeded in op.tags and first.is_floating_point()
        is_defined = "empty" not in name and all(map(_is_small, written))
        is_defined &= not is_sampled or (self._may_draw and name in _DRAWS)
        if is_defined and self.are_known(read[needs_only_shape:]):
            with suppress(RuntimeError, IndexError, TypeError):  # such as an op that the CPU lacks
                if needs_only_shape:
                    args = (torch.empty_like(args[0], device="cpu"), *args[1:])
                real = tree_leaves(self.on_the_cpu(op, args, kwargs))
                for x, value in zip(written, real, strict=False):
                    self._set(x, value)
                if is_sampled or _is_any_in(self._drawn, read[needs_only_shape:]):
                    self._drawn.update(x.untyped_storage() for x in written)
                return None
        for x in written:
            self._known.pop(x.untyped_storage(), None)
            self._drawn.discard(x.untyped_storage())
        if self._may_draw and name in _PICKS and read[0].is_floating_point():
            self._spread(read[0], written[-1], args[1] if name in ("topk", "multinomial") else 1)
        return None

    def _spread(self, scores: Tensor, picks: Tensor, per_row: int) -> None:
        """Picks take the choices in turn, if there are enough for all. Next tokens are too few."""
        choices = scores.numel() * per_row // max(1, picks.numel())
        if picks.dtype == torch.int64 and 0 < choices <= picks.numel() and _is_small(picks):
            self._set(picks, torch.arange(picks.numel(), device="cpu").view(picks.shape) % choices)
            self._drawn.add(picks.untyped_storage())

    def read(self, x: Tensor) -> Tensor:
        """Returns its value, or a guess: `all` holds, as in a passing check, and no other test."""
        if (value := self.of(x)) is not None:
            self.rely_on([x])
            return value
        self._tests[line := users_line()] += 1
        self._guessed_after[line] = self.ops
        if self._tests[line] > _MOST_TESTS:
            raise EndlessRun(
                f"it has made {_MOST_TESTS:,} turns on a value that only data can give"
            )
        if x.dtype == torch.bool and x.numel() == 1:
            is_check = x.untyped_storage() in self._checks
            guess = self.branches[line] = is_check != (line in self._flipped)
            return torch.full(x.shape, guess, device="cpu")
        self.guessed_at = self.guessed_at or line
        number = self._guess % 2 if x.dtype == torch.bool else self._guess
        return torch.full((), number, dtype=x.dtype, device="cpu").expand(x.shape)
