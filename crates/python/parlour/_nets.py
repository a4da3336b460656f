"""A function as a net: how it is called, and the agent that searches with it."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from parlour import _native

Net: TypeAlias = Callable[[NDArray[np.uint8], NDArray[np.uint16]], tuple[ArrayLike, ArrayLike]]
"""A function from `inputs` and `features`, as in `Samples`, to values [turns] and logits [turns, moves]."""

_DRAUGHTS_INPUTS = 170


class Encoded(NamedTuple):
    """The arguments of a net."""

    inputs: NDArray[np.uint8]
    features: NDArray[np.uint16]


@dataclass(frozen=True)
class Searcher:
    """An agent that `searcher` has made."""

    net: Net
    name: str | None
    options: Mapping[str, object]


def searcher(net: Net, *, sims: int = 800, name: str | None = None, **options: object) -> Searcher:
    """The agent that runs parlour's tree search with `net`, for `match`, `tournament` and `analyse`.

    `options` are those of the tree search, such as `exploration=1.5`, and `batch`: the games that each thread keeps
    in progress, and so the largest batch. `name` is the net's name in results.
    """
    if not callable(net):
        raise TypeError(f"a net is a function of `inputs` and `features`, not {net!r}; a file plays as net:path=FILE")
    return Searcher(net, name, {"sims": sims, **options})


def answer(net: Net, name: str, turns: Encoded) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """What `net` returns, as values [turns] and logits [turns, moves]."""
    wanted = turns.features.shape[:1], turns.features.shape[:2]
    returned: Any = net(*turns)
    try:
        values, logits = (_floats(part) for part in returned)
    except (TypeError, ValueError, RuntimeError) as error:
        raise TypeError(f"the net {name} must return two arrays, the values and the logits: {error}") from error
    if not (_fits(values, wanted[0]) and _fits(logits, wanted[1])):
        is_swapped = _fits(logits, wanted[0]) and _fits(values, wanted[1])
        raise ValueError(
            f"the net {name} returned values of shape {values.shape} and logits of shape {logits.shape}, "
            f"instead of {wanted[0]} and {wanted[1]}{'; return the values first' if is_swapped else ''}"
        )
    return values.reshape(wanted[0]), logits.reshape(wanted[1])


def _floats(numbers: Any) -> NDArray[np.float32]:
    # NumPy refuses a PyTorch tensor that has a gradient, is on a GPU or holds bfloat16.
    if hasattr(numbers, "detach"):
        numbers = numbers.detach().cpu().float().numpy()
    elif isinstance(numbers, list | tuple) and any(hasattr(part, "detach") for part in numbers):
        numbers = [_floats(part) for part in numbers]
    # The lowest float64, a common mask, becomes -inf.
    with np.errstate(over="ignore"):
        return np.asarray(numbers, np.float32)


def _fits(array: NDArray[np.float32], shape: tuple[int, ...]) -> bool:
    """Axes of length 1 do not count: a linear layer leaves one, and `squeeze()` drops that of a batch of one."""
    return array.squeeze().shape == tuple(length for length in shape if length != 1)


def encode(request: Mapping[str, Any]) -> Encoded:
    """A request of the engine protocol as a batch of one turn, with its moves in the order of `request["legal"]`."""
    # A game in Python puts its encoding in the request, since a view does not tell enough to rebuild its state.
    if "input_count" in request:
        inputs = np.zeros((1, request["input_count"]), np.uint8)
        inputs[0, request["inputs"]] = 1
        return Encoded(inputs, np.array(request["actions"], np.uint16).reshape(1, -1, 1))
    return Encoded(*_native.encode(json.dumps(dict(request))))


def planes(inputs: ArrayLike) -> NDArray[Any]:
    """The `inputs` of draughts as boards [turns, 4, 8, 8]: the mover's men and kings, then the other side's.

    The mover's own back row is row 0. The inputs from 128 on describe the whole board, and are left out.
    """
    inputs = np.asarray(inputs)
    if inputs.shape[-1:] != (_DRAUGHTS_INPUTS,):
        raise ValueError(f"the inputs of draughts have the shape [turns, {_DRAUGHTS_INPUTS}], not {inputs.shape}")
    rows, places = np.divmod(np.arange(32), 4)
    boards = np.zeros((*inputs.shape[:-1], 4, 8, 8), inputs.dtype)
    boards[..., rows, 2 * places + 1 - rows % 2] = inputs[..., :128].reshape(*inputs.shape[:-1], 4, 32)
    return boards
