"""Every move that a game could ever have, in a fixed order: an action is a place in this list."""

from collections.abc import Iterator
from functools import cache

_DIAGONALS = [(-1, -1), (-1, 1), (1, -1), (1, 1)]
_PLACES = {index + 1: (index // 4, 2 * (index % 4) + 1 - index // 4 % 2) for index in range(32)}
_SQUARES = {place: square for square, place in _PLACES.items()}


def _reached(square: int, distance: int) -> Iterator[int]:
    row, column = _PLACES[square]
    places = ((row + distance * down, column + distance * across) for down, across in _DIAGONALS)
    return (_SQUARES[place] for place in places if place in _SQUARES)


def _captures(path: list[int]) -> Iterator[str]:
    """Every longer path of leaps that begins with `path` and leaps no square twice."""
    leaps = [set(path[index : index + 2]) for index in range(len(path) - 1)]
    for landing in _reached(path[-1], 2):
        if {path[-1], landing} not in leaps:
            yield "x".join(map(str, [*path, landing]))
            yield from _captures([*path, landing])


@cache
def all_moves(game: str) -> tuple[str, ...]:
    """The moves of `game`, which is named as parlour writes it."""
    if game.startswith("dominoes"):
        lays = (f"{touching}-{opened}" for touching in range(7) for opened in range(7))
        return (*lays, "pass", "draw") if "draw=yes" in game else (*lays, "pass")
    steps = [f"{square}-{to}" for square in _PLACES for to in _reached(square, 1)]
    captures = [capture for square in _PLACES for capture in _captures([square])]
    answers = [*(f"huff-{square}" for square in _PLACES), "compel", "stand"] if "household" in game else []
    return (*steps, *captures, *answers)
