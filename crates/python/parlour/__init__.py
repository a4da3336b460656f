"""A self-play workbench for draughts and block dominoes.

>>> import parlour
>>> parlour.match("draughts", "mcts:sims=200", "random", games=100, seed=1)["games"]
100
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from parlour import _native
from parlour._commands import (
    analyse,
    bench,
    endgames,
    exploit,
    match,
    odds,
    perft,
    replay,
    run,
    stats,
    tournament,
    train,
)
from parlour._host import Agent
from parlour._samples import Samples, evaluate, samples

if TYPE_CHECKING:
    from parlour._env import Env

__all__ = [
    "Agent",
    "Samples",
    "analyse",
    "bench",
    "endgames",
    "env",
    "evaluate",
    "exploit",
    "match",
    "odds",
    "perft",
    "replay",
    "run",
    "samples",
    "stats",
    "tournament",
    "train",
]
__version__ = _native.VERSION


def env(game: str, render_mode: str | None = None) -> Env:
    """A PettingZoo AEC environment of `game`, with action masks. `render_mode` is "ansi" or "human"."""
    # PettingZoo takes longer to import than all the rest, and most callers have no use for it.
    from parlour._env import Env

    return Env(game, render_mode)
