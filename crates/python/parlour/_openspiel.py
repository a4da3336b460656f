"""OpenSpiel's games, as subclasses of `Game`.

OpenSpiel does not declare all that parlour must know, such as the range of a tensor's numbers or who is whose partner.
Seeded random games show it, so a game is always encoded in the same way.
"""

from __future__ import annotations

import functools
import importlib
import itertools
import os
import random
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
# Where OpenSpiel cannot draw a state that fits a view, games are played again until one does. It must take no more than
# so many moves in all to find one for the last turn of each of so many games.
_MOST_REPLAYED, _TRIED_GAMES = 30_000, 20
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
        self.last_turns: list[State] = []
        payoffs: list[list[float]] = []
        rng = random.Random(0)
        while len(payoffs) < _FEWEST_GAMES or (len(payoffs) < _MOST_GAMES and len(self.turns) < _SURVEYED_PLIES):
            state, seed = _roll(game.new_initial_state(), rng.getrandbits(64))
            while not state.is_terminal():
                self.turns.append(state)
                state, seed = _roll(state.child(rng.choice(state.legal_actions())), seed)
            self.last_turns += self.turns[-1:]
            payoffs.append(state.returns())
        self.turns = rng.sample(self.turns, min(len(self.turns), _SURVEYED_PLIES))
        self.payoffs = np.array(payoffs)


class _Tensor(NamedTuple):
    """How a seat's tensor becomes inputs. The native code reads it too, and so encodes with no Python between."""

    fill: Callable[[Any, int], NDArray[np.float32] | None]
    """Returns the tensor of a view and a seat, or leaves it in `buffer`."""
    buffer: NDArray[np.float32]
    cells: list[int]
    levels: list[float]
    """For each input, a cell of the tensor and the level above which that turns it on."""
    stride: int
    """Each seat's inputs come so many after those of the one before. The very last inputs name the seat."""


def _tensor(game: Any, turns: Sequence[State]) -> _Tensor:
    kind = game.get_type()
    recalls = kind.provides_information_state_tensor and (_hides(game) or not kind.provides_observation_tensor)
    if not (recalls or kind.provides_observation_tensor):
        raise Unfit("it has no tensor to show a net")
    observe = functools.partial(make_observation, game, INFO_STATE_OBS_TYPE if recalls else None)
    seats = game.num_players()

    def tensor(state: State, seat: int) -> NDArray[np.float32]:
        observation = observe()
        observation.set_from(state, seat)
        return np.array(observation.tensor, np.float32)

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
    stride = len(cells) if is_shared and (len(cells) + 1) * seats <= MOST_INPUTS else 0
    # One buffer is safe only for a game in C++, since no other thread can run while that fills it.
    native = getattr(shared := observe(), "_observation", None)
    flat = [float(level) for level in itertools.chain(*levels)]
    return _Tensor(
        native.set_from if native else tensor, np.asarray(shared.tensor, np.float32), cells.tolist(), flat, stride
    )


def _hides(game: Any) -> bool:
    return bool(game.get_type().information != pyspiel.GameType.Information.PERFECT_INFORMATION)


def _has_chance(game: Any) -> bool:
    return bool(game.get_type().chance_mode != pyspiel.GameType.ChanceMode.DETERMINISTIC)


class _Open(Game):
    """A game with no chance and nothing hidden. A state is OpenSpiel's own."""

    def __init__(self, game: Any, survey: _Survey) -> None:
        self.game, self.version = game, pyspiel.__version__
        self.actions = range(game.num_distinct_actions())
        self.seats = game.num_players()
        # A few games declare too low a length.
        self.longest = max(self.longest, 2 * game.max_game_length())
        if self.seats == 4 and (survey.payoffs[:, :2] == survey.payoffs[:, 2:]).all():
            self.sides = 2
        is_zero_sum = game.utility_sum() is not None and np.allclose(survey.payoffs.sum(axis=1), 0)
        if (self.sides or self.seats) == 2 and not is_zero_sum:
            raise Unfit("one side does not lose just what the other wins")
        if (game.min_utility(), game.max_utility()) != (-1, 1) or (self.sides or self.seats) > 2:
            self.scale = float(np.abs(survey.payoffs).max() or game.max_utility())
        self._tensor = _tensor(game, survey.turns)
        self.inputs = self._tensor.stride * (self.seats - 1) + len(self._tensor.cells) + self.seats

    def start(self, rng: random.Random) -> Any:
        return self.game.new_initial_state()

    # With no Python between, these take half the time.
    to_move = staticmethod(pyspiel.State.current_player)
    moves = staticmethod(pyspiel.State.legal_actions)
    play = staticmethod(pyspiel.State.child)

    def payoffs(self, state: Any) -> Sequence[float] | None:
        return state.returns() if state.is_terminal() else None

    def encode(self, view: Any) -> list[int]:
        (fill, buffer, cells, levels, stride), seat = self._tensor, view.current_player()
        returned = fill(view, seat)
        on = np.flatnonzero((buffer if returned is None else returned)[cells] > levels)
        return [*(on + seat * stride).tolist(), self.inputs - self.seats + seat]

    def write(self, state: Any, move: int) -> str:
        return str(state.action_to_string(move))

    def __repr__(self) -> str:
        return f"parlour.openspiel({self._rules.name.partition(':')[2]!r})"

    def __reduce__(self) -> tuple[Callable[[str], Game], tuple[str]]:
        return openspiel, (self._rules.name.partition(":")[2],)


class _Rolled(NamedTuple):
    """A state, and the seed that decides all the moves of chance that are still to come."""

    state: State
    seed: int

    def __str__(self) -> str:
        return str(self.state)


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

    def current_player(self) -> int:
        return int(self._state.current_player())

    def __str__(self) -> str:
        return _knowledge(self._state, self.current_player())


class _Cards(_Dice):
    """A game in which the seats know different things."""

    def __init__(self, game: Any, survey: _Survey) -> None:
        super().__init__(game, survey)
        fill = self._tensor.fill
        self._tensor = self._tensor._replace(fill=lambda view, seat: fill(view._state, seat))
        # With no chance, there is nothing else to hide.
        self.secret_moves = not _has_chance(game) or any(map(_has_secret_move, survey.turns[:500]))
        self._resamples = _can_resample(survey.turns[:100])
        rng, replayed = random.Random(0), 0
        for state in [] if self._resamples else survey.last_turns[:_TRIED_GAMES]:
            while self._play_again(state, rng) is None:
                if (replayed := replayed + len(state.history())) > _MOST_REPLAYED:
                    raise Unfit("OpenSpiel cannot draw a state that fits what a seat knows, which a search needs")

    def view(self, rolled: _Rolled, seat: int) -> _Seen:
        return _Seen(rolled.state)

    def sample(self, view: _Seen, rng: random.Random) -> _Rolled:
        real = view._state
        state = real.resample_from_infostate(real.current_player(), rng.random) if self._resamples else None
        while state is None:
            state = self._play_again(real, rng)
        return _Rolled(state, rng.getrandbits(64))

    def _play_again(self, real: State, rng: random.Random) -> State | None:
        """A new game with the moves that the seat to move has seen, if it could not tell that from `real`."""
        seat = real.current_player()

        def is_seen(player: int) -> bool:
            return player == seat or (player >= 0 and not self.secret_moves)

        seen = (step.action for step in real.full_history() if is_seen(step.player))
        state, seed = _roll(self.game.new_initial_state(), rng.getrandbits(64))
        while not state.is_terminal():
            player, moves = state.current_player(), state.legal_actions()
            move = next(seen, None) if is_seen(player) else rng.choice(moves)
            if move not in moves:
                fits = move is None and player == seat and _knowledge(state, seat) == _knowledge(real, seat)
                return state if fits else None
            state, seed = _roll(state.child(move), seed)
        return None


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

    # OpenSpiel prints each exception that it raises, and this one is no fault.
    with open(os.devnull, "wb") as nowhere, os.fdopen(os.dup(2), "wb") as stderr:
        os.dup2(nowhere.fileno(), 2)
        try:
            return all(map(fits, turns))
        except pyspiel.SpielError:
            return False
        finally:
            os.dup2(stderr.fileno(), 2)


def _load(name: str) -> Any:
    short = name.partition("(")[0]
    if short not in pyspiel.registered_names():
        # Importing these takes a while, so it waits until one may be wanted.
        importlib.import_module("open_spiel.python.games")
    if short not in (names := pyspiel.registered_names()):
        raise ValueError(f"OpenSpiel has no game `{short}`. The choices are {', '.join(sorted(names))}")
    if name == short and not any(
        kind.default_loadable for kind in pyspiel.registered_games() if kind.short_name == name
    ):
        raise Unfit("it needs parameters, as in NAME(key=value)")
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
    if kind.short_name == "bridge" and game.get_parameters().get("use_double_dummy_result", True):
        raise Unfit("it solves each deal, which takes too long; give it the parameter use_double_dummy_result=false")
    adapter = _Cards if _hides(game) else _Dice if _has_chance(game) else _Open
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
