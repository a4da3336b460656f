"""A self-play workbench for draughts and dominoes.

>>> import parlour
>>> parlour.match("draughts", "mcts:sims=200", "random", games=100, seed=1)["games"]
100
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from parlour import _commands, _native
from parlour._agents import Agent, Policy, policy
from parlour._commands import *  # noqa: F403
from parlour._game import Game
from parlour._log import log
from parlour._nets import Net, Searcher, encode, planes, searcher
from parlour._result import Result
from parlour._samples import Samples, evaluate, samples
from parlour._shelf import openspiel
from parlour._vector_env import Turns, VectorEnv, vector_env

if TYPE_CHECKING:
    from parlour._env import Env

__all__ = ["Agent", "Game", "Net", "Policy", "Result", "Samples", "Searcher", "Turns", "VectorEnv"]
__all__ += ["encode", "env", "evaluate", "log", "openspiel", "planes", "policy", "samples", "searcher", "vector_env"]
__all__ += _commands.__all__
__version__ = _native.VERSION


def env(game: str | Game, render_mode: str | None = None) -> Env:
    """A PettingZoo AEC environment of `game`, with action masks. `render_mode` is "ansi" or "human"."""
    # PettingZoo takes longer to import than all the rest, and most callers have no use for it.
    from parlour._env import Env

    return Env(game, render_mode)
