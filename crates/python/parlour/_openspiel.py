"""OpenSpiel's games, as subclasses of `Game`.

OpenSpiel does not declare all that parlour must know, such as the range of a tensor's numbers or who is whose partner.
Seeded random games show it, so a game is always encoded in the same way.
"""

from __future__ import annotations

import functools
import importlib
import itertools
import math
import random
import threading
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from parlour._game import Game
from parlour._rules import MOST_ACTIONS, MOST_INPUTS, MOST_SEATS, Rules

try:
    import pyspiel
    from open_spiel.python.observation import INFO_STATE_OBS_TYPE, make_observation
except ImportError as error:
    raise ImportError("OpenSpiel's games need the package open_spiel, which the extra `openspiel` installs") from error

_SURVEYED_PLIES = 3000
_FEWEST_GAMES, _MOST_GAMES = 6, 200
# A number of the tensor becomes at most so many inputs, each of which is on above one level.
_LEVELS = 16
# Deals are drawn until one fits a view, if no deal is less likely than this.
_RAREST_DEAL = 1e-4
_SEEDS = 2**64

State = Any
"""A `pyspiel.State` that is not a chance node."""


class Unfit(ValueError):
    """A game that parlour cannot play, with the reason."""


def _roll(state: State, seed: int) -> tuple[State, int]:
    """Makes the moves of chance that are due in `state`, as `seed` decides, and returns it with the next seed."""
    while state.is_chance_node():
        # Knuth's generator for MMIX. Seeding a `random.Random` would take longer than all the rest of a move.
        seed = (seed * 6364136223846793005 + 1442695040888963407) % _SEEDS
        left = seed / _SEEDS
        for outcome, chance in state.chance_outcomes():  # noqa: B007
            if (left := left - chance) < 0:
                break
        state.apply_action(outcome)
    return state, seed


class _Survey:
    """Some random games: their turns, and what they paid."""

    def __init__(self, game: Any) -> None:
        self.turns: list[State] = []
        self.ends: list[State] = []
        rng = random.Random(0)
        while len(self.ends) < _FEWEST_GAMES or (len(self.ends) < _MOST_GAMES and len(self.turns) < _SURVEYED_PLIES):
            state, seed = _roll(game.new_initial_state(), rng.getrandbits(64))
            while not state.is_terminal():
                self.turns.append(state)
                state, seed = _roll(state.child(rng.choice(state.legal_actions())), seed)
            self.ends.append(state)
        self.turns = rng.sample(self.turns, min(len(self.turns), _SURVEYED_PLIES))
        self.payoffs = np.array([state.returns() for state in self.ends])


class _Encoder(threading.local):
    """Turns a seat's tensor into inputs. Each thread has its own buffers."""

    def __init__(self, observe: Callable[[], Any], cells: Any, levels: NDArray[np.float32], seats: int, apart: bool):
        observation = observe()
        # The wrapper's own method would add a call in Python to every simulation.
        fill = getattr(observation, "_observation", observation).set_from
        size = len(levels)
        inputs = np.zeros((seats, size * seats if apart else size + seats), np.bool_)
        if not apart:
            inputs[:, size:] = np.eye(seats)
        rows = list(inputs)
        parts = [row[seat * size * apart :][:size] for seat, row in enumerate(rows)]
        tensor, greater = observation.tensor, np.greater

        def encode(state: State) -> NDArray[np.bool_]:
            seat = state.current_player()
            fill(state, seat)
            greater(tensor if cells is None else tensor[cells], levels, parts[seat])
            return rows[seat]  # type: ignore[no-any-return]

        self.size, self.encode = len(rows[0]), encode


def _encoder(game: Any, turns: Sequence[State]) -> _Encoder:
    kind = game.get_type()
    recalls = kind.provides_information_state_tensor and (_hides(game) or not kind.provides_observation_tensor)
    if not (recalls or kind.provides_observation_tensor):
        raise Unfit("it has no tensor to show a net")
    observe = functools.partial(make_observation, game, INFO_STATE_OBS_TYPE if recalls else None)
    observation, seats = observe(), game.num_players()

    def tensor(state: State, seat: int) -> NDArray[np.float32]:
        observation.set_from(state, seat)
        return np.array(observation.tensor)

    seen = np.array([tensor(state, state.current_player()) for state in turns])
    levels = [[0.5]] * seen.shape[1]
    for cell in np.flatnonzero(((seen != 0) & (seen != 1)).any(axis=0)):
        values = np.unique(np.append(seen[:, cell], 0))
        between = (values[1:] + values[:-1]) / 2
        levels[cell] = list(np.unique(np.quantile(between, np.linspace(0, 1, _LEVELS), method="nearest")))
    cells = np.repeat(np.arange(len(levels)), list(map(len, levels)))
    if len(cells) + seats > MOST_INPUTS:
        raise Unfit(f"its tensor needs {len(cells)} inputs, and a net has at most {MOST_INPUTS}")
    # A board that is the same for every seat means the opposite to each, so each gets inputs of its own.
    is_shared = all(np.array_equal(tensor(state, 0), tensor(state, 1)) for state in turns[:100])
    apart = is_shared and len(cells) * seats <= MOST_INPUTS
    flat = np.array(list(itertools.chain(*levels)), np.float32)
    return _Encoder(observe, None if len(cells) == len(levels) else cells, flat, seats, apart)


def _hides(game: Any) -> bool:
    return bool(game.get_type().information != pyspiel.GameType.Information.PERFECT_INFORMATION)


class _Open(Game):
    """A game with no chance and nothing hidden. A state is OpenSpiel's own."""

    _rules: Rules

    def __init__(self, game: Any, survey: _Survey) -> None:
        self.game, self.version = game, pyspiel.__version__
        self.actions = range(game.num_distinct_actions())
        self.seats = game.num_players()
        # A few games declare too low a length.
        self.longest = max(self.longest, 2 * game.max_game_length())
        if self.seats == 4 and (survey.payoffs[:, :2] == survey.payoffs[:, 2:]).all():
            self.sides = 2
        if (self.sides or self.seats) == 2 and not np.allclose(survey.payoffs[:, 0], -survey.payoffs[:, 1]):
            raise Unfit("one side does not lose just what the other wins")
        if (game.min_utility(), game.max_utility()) != (-1, 1) or (self.sides or self.seats) > 2:
            self.scale = float(np.abs(survey.payoffs).max() or game.max_utility())
        self._encoder = _encoder(game, survey.turns)
        self.inputs = self._encoder.size

    def start(self, rng: random.Random) -> Any:
        return self.game.new_initial_state()

    # With no Python between, these take half the time.
    to_move = staticmethod(pyspiel.State.current_player)
    moves = staticmethod(pyspiel.State.legal_actions)
    play = staticmethod(pyspiel.State.child)

    def payoffs(self, state: Any) -> Sequence[float] | None:
        return state.returns() if state.is_terminal() else None

    def encode(self, view: Any) -> NDArray[np.bool_]:
        return self._encoder.encode(view)

    def write(self, state: Any, move: int) -> str:
        return str(state.action_to_string(move))

    def __reduce__(self) -> tuple[Callable[[str], Game], tuple[str]]:
        return openspiel, (self._rules.name.partition(":")[2],)


class _Rolled(NamedTuple):
    """A state, and the seed that decides all the moves of chance that are still to come."""

    state: State
    seed: int


class _Dice(_Open):
    """A game in which only the future is hidden. A view lacks the seed, and a sample has a new one."""

    def start(self, rng: random.Random) -> _Rolled:
        return _Rolled(*_roll(self.game.new_initial_state(), rng.getrandbits(64)))

    def to_move(self, rolled: _Rolled) -> int:
        return int(rolled.state.current_player())

    def moves(self, rolled: _Rolled) -> Any:
        return rolled.state.legal_actions()

    def play(self, rolled: _Rolled, move: int) -> _Rolled:
        return _Rolled(*_roll(rolled.state.child(move), rolled.seed))

    def payoffs(self, rolled: _Rolled) -> Sequence[float] | None:
        return super().payoffs(rolled.state)

    def write(self, rolled: _Rolled, move: int) -> str:
        return super().write(rolled.state, move)

    def view(self, rolled: _Rolled, seat: int) -> Any:
        return rolled.state

    def sample(self, view: Any, rng: random.Random) -> _Rolled:
        return _Rolled(view, rng.getrandbits(64))


def _knowledge(state: State, seat: int) -> str:
    recalls = state.get_game().get_type().provides_information_state_string
    return str(state.information_state_string(seat) if recalls else state.observation_string(seat))


class _Seen:
    """OpenSpiel has no views, so this keeps the state to itself. An agent is shown only its text."""

    def __init__(self, state: State) -> None:
        self._state = state

    def __str__(self) -> str:
        return _knowledge(self._state, self._state.current_player())


class _Cards(_Dice):
    """A game in which the seats know different things."""

    def __init__(self, game: Any, survey: _Survey) -> None:
        super().__init__(game, survey)
        self.secret_moves = any(map(_has_secret_move, survey.turns[:500]))
        self._resamples = _can_resample(survey.turns[:100])
        if not self._resamples and (self.secret_moves or min(map(_likelihood, survey.ends)) < _RAREST_DEAL):
            raise Unfit("OpenSpiel cannot draw a state that fits what a seat knows, which a search needs")

    def view(self, rolled: _Rolled, seat: int) -> _Seen:
        return _Seen(rolled.state)

    def encode(self, view: _Seen) -> NDArray[np.bool_]:
        return super().encode(view._state)

    def sample(self, view: _Seen, rng: random.Random) -> _Rolled:
        real = view._state
        state = real.resample_from_infostate(real.current_player(), rng.random) if self._resamples else None
        while state is None:
            state = self._deal_again(real, rng)
        return _Rolled(state, rng.getrandbits(64))

    def _deal_again(self, real: State, rng: random.Random) -> State | None:
        """The seats' moves with other moves of chance, if the seat to move could not tell that from `real`."""
        state, seed = _roll(self.game.new_initial_state(), rng.getrandbits(64))
        for step in real.full_history():
            if step.player >= 0:
                if state.current_player() != step.player or step.action not in state.legal_actions():
                    return None
                state, seed = _roll(state.child(step.action), seed)
        seat = real.current_player()
        return state if state.current_player() == seat and _knowledge(state, seat) == _knowledge(real, seat) else None


def _has_secret_move(state: State) -> bool:
    """Whether the next seat cannot tell the first legal move from the last."""
    moves, other = state.legal_actions(), (state.current_player() + 1) % state.num_players()
    first, last = state.child(moves[0]), state.child(moves[-1])
    goes_on = len(moves) > 1 and not (first.is_terminal() or last.is_terminal())
    return goes_on and _knowledge(first, other) == _knowledge(last, other)


def _can_resample(turns: Sequence[State]) -> bool:
    """Whether OpenSpiel draws states that fit, and by no random numbers but those that it is given."""

    def fits(state: State) -> bool:
        seat = state.current_player()
        one, other = (state.resample_from_infostate(seat, random.Random(0).random) for _ in range(2))
        is_same_turn = one.current_player() == seat and one.legal_actions() == state.legal_actions()
        return is_same_turn and str(one) == str(other) and _knowledge(one, seat) == _knowledge(state, seat)

    try:
        return all(map(fits, turns))
    except pyspiel.SpielError:
        return False


def _likelihood(end: State) -> float:
    """The probability of all the moves of chance in a game."""
    state, chances = end.get_game().new_initial_state(), []
    for action in end.history():
        chances.append(dict(state.chance_outcomes())[action] if state.is_chance_node() else 1.0)
        state.apply_action(action)
    return math.prod(chances)


def _load(name: str) -> Any:
    short = name.partition("(")[0]
    if short not in pyspiel.registered_names():
        # Importing these takes a while, so it waits until one may be wanted.
        importlib.import_module("open_spiel.python.games")
    if short not in (names := pyspiel.registered_names()):
        raise ValueError(f"OpenSpiel has no game `{short}`. The choices are {', '.join(sorted(names))}")
    return pyspiel.load_game(name)


def _adapt(game: Any) -> _Open:
    kind, types = game.get_type(), pyspiel.GameType
    if kind.dynamics != types.Dynamics.SEQUENTIAL:
        raise Unfit("its players do not take turns")
    if not 2 <= game.num_players() <= MOST_SEATS:
        raise Unfit(f"parlour seats 2 to {MOST_SEATS} players, and it has {game.num_players()}")
    if kind.utility == types.Utility.IDENTICAL:
        raise Unfit("its players are all on one side")
    if kind.chance_mode == types.ChanceMode.SAMPLED_STOCHASTIC:
        raise Unfit("it draws its own random numbers, so no seed could repeat a game")
    if game.num_distinct_actions() > MOST_ACTIONS:
        raise Unfit(f"it has {game.num_distinct_actions()} actions, and a net has at most {MOST_ACTIONS}")
    adapter = _Cards if _hides(game) else _Open if kind.chance_mode == types.ChanceMode.DETERMINISTIC else _Dice
    return adapter(game, _Survey(game))


@functools.lru_cache(16)
def openspiel(name: str) -> Game:
    """The game with its checked rules. Nothing about it can change, so it is checked only once."""
    try:
        spiel = _load(name)
        game = _adapt(spiel)
    except (Unfit, pyspiel.SpielError) as error:
        raise ValueError(f"parlour cannot take OpenSpiel's {name}: {str(error).splitlines()[0]}") from None
    game._rules = Rules(game, f"openspiel:{name}", spiel.get_type().short_name)
    return game
