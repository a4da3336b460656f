"""Many games that advance together, for PPO and its kin."""

from __future__ import annotations

import json
import operator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from parlour import _native
from parlour._game import Game
from parlour._host import Host


@dataclass(frozen=True, eq=False)
class Turns:
    """The present turn of each game. Where `done` is true, it is the first turn of a new game."""

    inputs: NDArray[np.uint8]
    """[games, inputs]: 1 where the net's input is on, for the seat to move."""
    features: NDArray[np.uint16]
    """[games, moves, features of a move]: padded with 0 to the most moves that any of these turns has."""
    legal: NDArray[np.bool_]
    """[games, moves]: false for the padding."""
    seat: NDArray[np.int32]
    """[games]: the seat to move."""
    done: NDArray[np.bool_]
    """[games]: whether the last step ended a game."""
    payoffs: NDArray[np.float32]
    """[games, seats]: what that game paid each seat, or zeros."""


class VectorEnv:
    """Games that restart by themselves. `vector_env` makes it."""

    def __init__(self, game: str | Game, n: int) -> None:
        if operator.index(n) < 1:
            raise ValueError(f"the number of games must be at least 1, not {n}")
        host = Host()
        self._new_games = partial(_native.Games, json.loads(host.encode({"game": game}))["game"], n, host)
        self._games = self._new_games()
        self._seeds = np.random.default_rng()
        self.n = n
        self.inputs, self.move_features = self._games.sizes()

    def reset(self, seed: int | None = None) -> Turns:
        """Starts every game afresh. A `seed` fixes all the deals from here on, those after later resets too."""
        if seed is not None:
            self._seeds = np.random.default_rng(seed)
        # A game whose rules have raised an exception plays no more.
        self._games = self._new_games()
        return Turns(**self._games.reset(int(self._seeds.integers(2**63))))

    def step(self, columns: ArrayLike) -> Turns:
        """Plays in each game the move in that column of `legal`. If any column is illegal, nothing is played."""
        columns = np.asarray(columns)
        if columns.ndim != 1 or columns.dtype.kind not in "iu":
            found = f"{columns.dtype} of shape {columns.shape}"
            raise ValueError(f"`columns` must be {self.n} whole numbers, one for each game, not {found}")
        return Turns(**self._games.step(columns.astype(np.int64, copy=False)))

    def moves(self) -> list[list[str]]:
        """Each game's legal moves by column, as the game writes them."""
        return self._games.moves()


def vector_env(game: str | Game, n: int) -> VectorEnv:
    """`n` games of `game` that advance together, one move at each `step`, and restart by themselves."""
    return VectorEnv(game, n)
