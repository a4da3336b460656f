"""A self-play workbench for draughts and dominoes.

>>> import parlour
>>> parlour.match("draughts", "mcts:sims=200", "random", games=100, seed=1)["games"]
100
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from parlour import _native
from parlour._commands import (
    analyse,
    annotate,
    bench,
    curves,
    endgames,
    equilibrium,
    exploit,
    log,
    match,
    odds,
    perft,
    rate,
    replay,
    run,
    stats,
    tournament,
    train,
)
from parlour._host import Agent
from parlour._nets import Net, Searcher, encode, planes, searcher
from parlour._samples import Samples, evaluate, samples

if TYPE_CHECKING:
    from parlour._env import Env

__all__ = [
    "Agent",
    "Net",
    "Samples",
    "Searcher",
    "analyse",
    "annotate",
    "bench",
    "curves",
    "encode",
    "endgames",
    "env",
    "equilibrium",
    "evaluate",
    "exploit",
    "log",
    "match",
    "odds",
    "perft",
    "planes",
    "rate",
    "replay",
    "run",
    "samples",
    "searcher",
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
