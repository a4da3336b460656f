"""The class from which a game in Python derives."""

from __future__ import annotations

import random
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, TypeVar

_Self = TypeVar("_Self", bound="Game")


class Game:
    """The rules of a turn-based game. Give an instance wherever parlour takes the name of a game.

    A state is any immutable value. Every method must depend on its arguments alone, since parlour remembers answers.
    """

    actions: Sequence[Hashable]
    """Every move that can occur. A move is written as `str` writes it."""
    inputs: int
    """The number of the net's inputs."""
    seats: int = 2
    """The number of players, from 2 to 4."""
    sides: int | None = None
    """2 if four seats play as partners, 0 and 2 against 1 and 3. Otherwise each seat is a side."""
    scale: float | None = None
    """In a game for points, a payoff that few games exceed. The default is the largest of some random games."""
    longest: int = 10_000
    """The most moves of a game. One that goes on is taken never to end."""
    secret_moves: bool = False
    """Whether a seat may not see another's move. Agents are then told no `history`."""

    _rules: Any = None
    """The checked rules of a game that cannot change."""
    _arguments: tuple[tuple[object, ...], dict[str, object]]

    def __new__(cls: type[_Self], *positional: object, **named: object) -> _Self:
        game = super().__new__(cls)
        if (positional or named) and cls.__init__ is object.__init__:
            raise TypeError(f"{cls.__name__}() takes no arguments")
        # They are part of the game's name. A frozen dataclass would refuse a plain assignment.
        object.__setattr__(game, "_arguments", (positional, named))
        return game

    def start(self, rng: random.Random) -> Any:
        """The state before the first move. Chance acts only here, and only through `rng`."""
        raise NotImplementedError

    def to_move(self, state: Any) -> int:
        """The seat whose turn it is, from 0. A seat may move twice in a row."""
        raise NotImplementedError

    def moves(self, state: Any) -> Iterable[Hashable]:
        """The legal moves of a game that has not ended: at least one of `actions`."""
        raise NotImplementedError

    def play(self, state: Any, move: Any) -> Any:
        """The new state after a legal move."""
        raise NotImplementedError

    def payoffs(self, state: Any) -> Sequence[float] | None:
        """None until the game ends. Then for each seat 1, 0 or -1, or the points that it wins or gives away."""
        raise NotImplementedError

    def encode(self, view: Any) -> Iterable[int]:
        """The numbers of the inputs that are on for the seat to move."""
        raise NotImplementedError

    def view(self, state: Any, seat: int) -> Any:
        """What `seat` knows. Only a game that hides something defines this, and `sample` with it."""
        return state

    def sample(self, view: Any, rng: random.Random) -> Any:
        """A random state of which the seat to move has this view."""
        return view

    def write(self, state: Any, move: Any) -> str:
        """How a legal move is written. Only a game whose notation depends on the state defines this."""
        return str(move)
