"""The games in Python that one call uses."""

from __future__ import annotations

import functools
import pickle
import sys

from parlour._game import Game
from parlour._names import game_named, name_of
from parlour._rules import Rules, checked


def openspiel(name: str) -> Game:
    """OpenSpiel's game of this name, such as "connect_four" or "pig(winscore=20)".

    One that parlour cannot play raises ValueError, with the reason. This needs the package's extra `openspiel`.
    """
    from parlour import _openspiel

    return _openspiel.openspiel(name.strip())


class Shelf:
    """Each game is checked once in a call, since it may have been edited since the last."""

    def __init__(self, packed: bytes | None = None) -> None:
        self._games = dict(_unpack(packed)) if packed else {}

    def __len__(self) -> int:
        return len(self._games)

    def add(self, game: Game) -> Rules:
        """Checks `game`, which its name then stands for."""
        rules = game._rules or Rules(game, name_of(game))
        self._games[rules.name] = rules
        return rules

    def find(self, typed: str) -> Rules:
        """The game whose name begins with `python:` or `openspiel:`. A wrong name raises ValueError."""
        if typed not in self._games:
            family, _, name = (part.strip() for part in typed.partition(":"))
            try:
                game = openspiel(name) if family.lower() == "openspiel" else game_named(name)
            except ImportError as error:
                raise ValueError(str(error)) from error
            self._games[typed] = self.add(game)
        return self._games[typed]

    def rules_or_name(self, game: str | Game) -> Rules | str:
        """A game in Python with its rules checked, or else the name as it is."""
        if isinstance(game, Game):
            return self.add(game)
        return self.find(game) if str(game).partition(":")[0].strip().lower() in ("python", "openspiel") else game

    def pack(self) -> bytes:
        """The games with the user's code that they need, so that a cluster's workers need no copy of it."""
        import cloudpickle

        names = {name for rules in self._games.values() for name in rules.modules}
        modules = [sys.modules[name] for name in names - cloudpickle.list_registry_pickle_by_value() & {*sys.modules}]
        games = {typed: (rules.game, rules.name, rules.behaviour) for typed, rules in self._games.items()}
        try:
            for module in modules:
                cloudpickle.register_pickle_by_value(module)
            return bytes(cloudpickle.dumps(games))
        except (pickle.PicklingError, TypeError) as error:
            raise RuntimeError(f"{', '.join(games)} cannot be sent to the cluster: {error}") from error
        finally:
            for module in modules:
                cloudpickle.unregister_pickle_by_value(module)


@functools.lru_cache(8)
def _unpack(packed: bytes) -> dict[str, Rules]:
    games = {}
    for typed, (game, name, behaviour) in pickle.loads(packed).items():
        games[typed] = checked(game, name)
        if games[typed].behaviour != behaviour:
            raise RuntimeError(f"{name} plays differently on a worker; are its libraries and files the same there?")
    return games
