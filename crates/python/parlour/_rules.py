"""A game that has been checked, in the form that the native code takes."""

from __future__ import annotations

import dataclasses
import functools
import json
import math
import operator
import random
import traceback
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from parlour import _native
from parlour._fingerprint import Makeup, digest
from parlour._game import Game

MOST_SEATS = 4
MOST_INPUTS = 16_384
MOST_ACTIONS = 65_535
_REQUIRED = ("start", "to_move", "moves", "play", "payoffs", "encode")
_MOST_MOVES = 1_000_000
_SHOWN_MOVES = 200
# A round of training gets about this many new states, which take a second or so.
_STATES_A_ROUND = 50_000
_SIMS = 32
_SHORT_GAME = 30

_caches: defaultdict[str, set[str]] = defaultdict(set)
"""For each game's name, its parts that have changed while it was played. They are caches or counters, not rules."""


class Rules:
    """Checks the game's declarations, and tries it in some random games. A fault raises an exception."""

    def __init__(self, game: Game, name: str, kind: str | None = None) -> None:
        self.game, self.name = game, name
        self.kinds = [kind] if kind else [base.__name__ for base in type(game).__mro__]
        """The games whose nets may play it."""
        missing = [f"`{method}`" for method in _REQUIRED if not self._defines(method)]
        self._demand(not missing, f"a game must define {', '.join(missing)}")
        self.seats = self._number("seats", 2, MOST_SEATS)
        self.sides = self.seats if game.sides is None else self._number("sides", 2, self.seats)
        self.inputs = self._number("inputs", 1, MOST_INPUTS)
        self.longest = self._number("longest", 1, _MOST_MOVES)
        self.secret_moves = bool(game.secret_moves)
        self.has_own_notation = self._defines("write")
        self._demand(self.seats % self.sides == 0, "the sides must have equal numbers of seats")
        self._demand(
            self._defines("view") == self._defines("sample"), "a game that hides something needs `view` and `sample`"
        )
        self._demand(self._defines("view") or not self.secret_moves, "`secret_moves` needs `view` and `sample`")
        is_scale = game.scale is None or (isinstance(game.scale, int | float) and 0 < game.scale < math.inf)
        self._demand(is_scale, f"`scale` must be a positive number, not {game.scale!r}")
        self._read_actions()
        self.to_move, self.moves, self.play = game.to_move, game.moves, game.play
        self.payoffs, self.encode = game.payoffs, game.encode
        self.view = game.view if self._defines("view") else None
        self.tensor = getattr(game, "_tensor", None) if kind else None
        """For a game of OpenSpiel, a quicker way to the same inputs."""
        self.mover_shows_end = kind is not None
        self.are_places = self.actions == list(range(len(self.actions)))
        self._try()

    @property
    def itself(self) -> Rules:
        return self

    def __reduce__(self) -> tuple[Callable[[Game, str], Rules], tuple[Game, str]]:
        return checked, (self.game, self.name)

    def __deepcopy__(self, _: object) -> Rules:
        return self

    def _demand(self, holds: bool, otherwise: str) -> None:
        if not holds:
            raise ValueError(f"{self.name}: {otherwise}")

    def _defines(self, method: str) -> bool:
        return getattr(getattr(self.game, method), "__func__", None) is not getattr(Game, method)

    def _number(self, key: str, least: int, most: int) -> int:
        value: Any = getattr(self.game, key, None)
        fits = hasattr(value, "__index__") and least <= value <= most
        self._demand(fits, f"`{key}` must be a whole number from {least} to {most}, not {value!r}")
        return operator.index(value)

    def _read_actions(self) -> None:
        actions: Any = getattr(self.game, "actions", None)
        # A net numbers the moves by their places, so they need an order.
        is_list = isinstance(actions, Sequence) and 1 <= len(actions) <= MOST_ACTIONS
        self._demand(is_list, f"`actions` must be a list of every move that can occur, at most {MOST_ACTIONS}")
        self.actions, self.names = list(actions), [str(action) for action in actions]
        try:
            self.places = {action: place for place, action in enumerate(actions)}
        except TypeError as error:
            raise ValueError(f"{self.name}: `actions` must be immutable, such as strings or tuples: {error}") from None
        for name, count in Counter(" ".join(name.split()) for name in self.names).items():
            self._demand(name != "", "one of `actions` is written as nothing")
            self._demand(count == 1, f"`actions` has {name!r} twice")
        self._demand(len(self.places) == len(actions), "two of `actions` are equal")

    def _try(self) -> None:
        self.scale: float | None = 1.0
        self.fingerprint, self.settings = "", "{}"
        self.is_dealt = False
        caches = _caches[self.name]
        before = Makeup(self.game, caches)
        self._is_on_trial = True
        found = _native.try_rules(self)
        self._is_on_trial = False
        after = Makeup(self.game, caches)
        if changed := {path for path, part in after.parts.items() if before.parts.get(path) != part}:
            caches |= changed
            after = Makeup(self.game, caches)
        self.modules = after.modules
        self.behaviour = found["digest"]
        self.fingerprint = digest(json.dumps([self.behaviour, self.names, sorted(after.parts.items())]))
        self.scale = self.game.scale or found["scale"]
        plies, choices = found["plies"] / found["games"], found["choices"] / found["games"]
        self.settings = json.dumps(_settings(plies, choices, hides=self.view is not None))

    def start(self, seed: int) -> object:
        rng = random.Random(seed)
        unused = rng.getstate() if self._is_on_trial and not self.is_dealt else None
        state = self.game.start(rng)
        self.is_dealt |= unused is not None and rng.getstate() != unused
        return state

    def sampler(self, view: object, seed: int) -> Callable[[], object]:
        return functools.partial(self.game.sample, view, random.Random(seed))

    def write(self, state: object, places: Iterable[int]) -> list[str]:
        """The names of the moves at these places. Where that is not enough to tell them apart, it adds the place."""
        names = {place: self.game.write(state, self.actions[place]) for place in places}
        counts = Counter(name.strip() for name in names.values())
        return [name if name.strip() and counts[name.strip()] == 1 else f"{name} #{at}" for at, name in names.items()]

    def show(self, view: object) -> str:
        return json.dumps(_plain(view))

    def explain(
        self, deal: int, steps: list[tuple[object, int | None]], cause: str, raised: BaseException | None
    ) -> BaseException:
        """The one exception for a fault. A step is a state, and the place of its move or None for a `sample`."""
        if raised is not None and not isinstance(raised, Exception):
            return raised
        moves = [self._written(state, place) for state, place in steps if place is not None]
        skipped = len(moves) - _SHOWN_MOVES
        shown = [*moves[: _SHOWN_MOVES - 20], f"({skipped} more)", *moves[-20:]] if skipped > 0 else moves
        where = f"after the moves [{', '.join(shown)}]" if moves else "at the start"
        if self.is_dealt:
            where += f" of deal {deal}"
        for before in (index for index, (_, place) in enumerate(steps) if place is None):
            where += f", where a search took a state from `sample` after {before} moves"
        if raised is not None:
            frames = [frame for frame in traceback.extract_tb(raised.__traceback__) if frame.filename != __file__]
            cause += f" {type(raised).__name__}: {raised}"
            cause += f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames else ""
        error = RuntimeError(f"the rules of {self.name} failed {where}: {cause}")
        error.__cause__ = raised
        vars(error).update(moves=moves, deal=deal)
        return error

    def _written(self, state: object, place: int) -> str:
        try:
            return str(self.game.write(state, self.actions[place]))
        except Exception:
            return self.names[place]


def checked(game: Game, name: str) -> Rules:
    return game._rules or Rules(game, name)


def _settings(plies: float, choices: float, *, hides: bool) -> dict[str, object]:
    """The changes to training's defaults for a game of so many plies, with so many legal moves in all of them.

    The defaults are for games that play a hundred times as fast. Here samples are dear and learning is cheap.
    """
    states, usual = (2 * choices, 2048) if hides else (_SIMS * plies, 64)
    settings: dict[str, object] = {"round_games": min(usual, max(4, int(_STATES_A_ROUND / states))), "batch": 128}
    if hides or plies > _SHORT_GAME:
        # The playouts of `mcts` would take longer than the training that they measure.
        settings["opponents"] = ["random"]
    # By values alone, a result would reach the start of a long game too slowly.
    return settings | ({"reuse": 4, "lambda": round(max(0.3, 1 - 10 / plies), 2)} if hides else {"reuse": 8})


def _plain(value: Any) -> object:
    """`value` as JSON can hold it. A named tuple or a dataclass keeps the names of its fields."""
    if isinstance(value, str | int | None) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if hasattr(value, "_asdict"):
        return _plain(value._asdict())
    if dataclasses.is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(map(_plain, value), key=json.dumps)
    if isinstance(value, tuple | list | range | bytes):
        return [_plain(item) for item in value]
    return _plain(value.tolist()) if hasattr(value, "tolist") else str(value)
