"""Samples of self-play as NumPy arrays, for training a net elsewhere."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from parlour import _native
from parlour._game import Game
from parlour._host import Host
from parlour._nets import Net


@dataclass(eq=False)
class Samples:
    """One row for each turn that had a choice. Its legal moves are padded to the most that any turn has."""

    inputs: NDArray[np.uint8]
    """[turns, inputs]: 1 where the net's input is on."""
    features: NDArray[np.uint16]
    """[turns, moves, features of a move]: the rows of `policy.weight` that each move reads."""
    legal: NDArray[np.bool_]
    """[turns, moves]: false for the padding."""
    policy: NDArray[np.float32]
    """[turns, moves]: the target chance of each move."""
    value: NDArray[np.float32]
    """[turns]: the target value for the seat to move, from -1 to 1."""
    game: NDArray[np.int32]
    """[turns]: the number of the game, from 0."""
    ply: NDArray[np.int32]
    """[turns]: the plies that had been played in it."""
    seat: NDArray[np.int32]
    """[turns]: the seat to move."""
    result: NDArray[np.int32]
    """[turns]: 1, 0 or -1, as that seat won, drew or lost. A game that stalled goes to the side that was ahead."""
    payoff: NDArray[np.float32]
    """[turns]: with `score=points`, the points that the seat won or gave away. Otherwise the same as `result`."""

    def __iter__(self) -> Iterator[NDArray[Any]]:
        """The five arrays that a net learns from."""
        return iter((self.inputs, self.features, self.legal, self.policy, self.value))


def samples(
    game: str | Game,
    *,
    games: int,
    net: str | PathLike[str] | Net | None = None,
    settings: Mapping[str, Any] | None = None,
    seed: int = 0,
    threads: int | None = None,
    batch: int | None = None,
) -> Samples:
    """What training would learn from `games` of self-play by `net`: a weights file, a function, or the built-in net.

    For a function, each thread keeps `batch` games in progress. If the call fails midway, the exception's attribute
    `samples` holds the games that had finished.
    """
    if threads is not None and not 1 <= threads <= 1024:
        raise ValueError(f"`threads` must be from 1 to 1024, not {threads}")
    host, kept = Host(), list[Samples]()
    guide = {"function": host.add_net(net)} if callable(net) else {"net": net}
    spec = {"game": game, "games": games, "settings": dict(settings or {}), "seed": seed, "batch": batch, **guide}
    try:
        _native.self_play(host.encode(spec), threads, host, lambda **arrays: kept.append(Samples(**arrays)))
    except BaseException as error:
        for finished in kept:
            vars(error)["samples"] = finished
        raise
    return kept[0]


def evaluate(
    net: str | PathLike[str], inputs: ArrayLike, features: ArrayLike
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The values [turns] and move logits [turns, moves] that parlour gets from the weights file `net`.

    `inputs` and `features` are as in `Samples`. It plays in 16-bit integers, so floats agree to about 0.02.
    """
    inputs, features = np.asarray(inputs, np.bool_), np.asarray(features, np.uint16)
    if (inputs.ndim, features.ndim) != (2, 3):
        raise ValueError("`inputs` must be [turns, inputs], and `features` [turns, moves, features of a move]")
    values, logits = _native.evaluate(net, inputs, features)
    return np.tanh(values), logits
