"""The commands as functions. Each returns what the command prints with `--json`."""

from __future__ import annotations

import json
import time
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from parlour import _native
from parlour._host import Agent, Host
from parlour._nets import Searcher

if TYPE_CHECKING:
    from distributed import Client

Path: TypeAlias = str | PathLike[str]


def _call(command: str, client: Client | None, **arguments: Any) -> dict[str, Any]:
    host = Host(client)
    result: dict[str, Any] = json.loads(_native.call(command, host.encode(arguments), host))
    return result


def _joined(words: str | Iterable[str] | None, separator: str) -> str | None:
    return words if words is None or isinstance(words, str) else separator.join(words)


def train(
    game: str,
    out: Path,
    *,
    seconds: float | None = None,
    games: int | None = None,
    settings: Mapping[str, Any] | None = None,
    from_: Path | None = None,
    seed: int | None = None,
    threads: int | None = None,
    client: Client | None = None,
    **flags: Any,
) -> dict[str, Any]:
    """Trains a net by self-play in the folder `out`, or resumes the run that is there.

    Give `seconds` or `games`: the run's total. `settings` holds what a `config` file would, and `from_` is `--from`.
    """
    budget = {"seconds": seconds, "games": games}
    recipe = {"settings": settings and dict(settings), "from": from_, "seed": seed}
    return _call("train", client, game=game, out=out, threads=threads, **{**budget, **recipe, **flags})


def match(
    game: str,
    a: Agent,
    b: Agent,
    *,
    games: int,
    seed: int = 0,
    threads: int | None = None,
    client: Client | None = None,
    **flags: Any,
) -> dict[str, Any]:
    """Plays `a` against `b`, in pairs with the sides swapped. The result is `a`'s.

    `flags` are the command's others, such as `openings="three-move"`, `record="games.pdn"` and `sprt=(0, 10)`.
    """
    return _call("match", client, game=game, a=a, b=b, games=games, seed=seed, threads=threads, **flags)


def tournament(
    game: str,
    *agents: Agent | Iterable[Agent],
    games: int,
    seed: int = 0,
    threads: int | None = None,
    client: Client | None = None,
    **flags: Any,
) -> dict[str, Any]:
    """Plays `games` between each two of the agents, given one by one or in a list, and rates them.

    `flags` are the command's others, such as `gauntlet=True`.
    """
    groups = ([agent] if isinstance(agent, str | Searcher) or callable(agent) else agent for agent in agents)
    entrants = [agent for group in groups for agent in group]
    return _call("tournament", client, game=game, agents=entrants, games=games, seed=seed, threads=threads, **flags)


def rate(*files: Path, anchor: str | None = None, **flags: Any) -> dict[str, Any]:
    """Rates the players of the games in PDN or JSON Lines files. `anchor` is a name, or `NAME=ELO`."""
    return _call("rate", None, files=list(files), anchor=anchor, **flags)


def odds(
    game: str,
    agent: Agent,
    *,
    exact: bool = False,
    games: int | None = None,
    hand: str | Iterable[str] | None = None,
    moves: str | Iterable[str] | None = None,
    seed: int = 0,
    threads: int | None = None,
    client: Client | None = None,
    **flags: Any,
) -> dict[str, Any]:
    """The chances of a seat whose side plays `agent`: `exact`, or over so many `games`.

    `flags` are the command's others, such as `against="greedy"`, `seat=1` and `by="pips"`.
    """
    known = {"hand": _joined(hand, ","), "moves": _joined(moves, " ")}
    extent = {"exact": exact, "games": games}
    return _call("odds", client, game=game, agent=agent, seed=seed, threads=threads, **{**known, **extent, **flags})


def exploit(
    game: str,
    agent: str,
    *,
    hand: str | Iterable[str] | None = None,
    hands: int | None = None,
    exact: bool = False,
    games: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    client: Client | None = None,
    **flags: Any,
) -> dict[str, Any]:
    """What the best response scores against `agent`: with one `hand`, with so many `hands` a seat, or `exact`.

    The response to an agent that searches is learnt, and is scored in so many `games`.
    """
    extent = {"hand": _joined(hand, ","), "hands": hands, "exact": exact, "games": games}
    return _call("exploit", client, game=game, agent=agent, seed=seed, threads=threads, **{**extent, **flags})


def equilibrium(
    game: str,
    out: Path,
    *,
    gap: float | None = None,
    seconds: float | None = None,
    from_: Path | None = None,
    seed: int = 0,
    threads: int | None = None,
    client: Client | None = None,
    **flags: Any,
) -> dict[str, Any]:
    """Seeks the strategy that nothing beats in the folder `out`, or resumes the search that is there.

    It stops when the bounds are `gap` apart, or after `seconds` or `iterations` in all. `from_` is `--from`.
    """
    plan = {"gap": gap, "seconds": seconds, "from": from_}
    return _call("equilibrium", client, game=game, out=out, seed=seed, threads=threads, **{**plan, **flags})


def run(experiment: Path, *, out: Path | None = None, client: Client | None = None, **flags: Any) -> dict[str, Any]:
    """Does everything that an experiment file asks for, and writes its report.

    `flags` are the command's others, such as `seed=5` and `check=True`.
    """
    return _call("run", client, experiment=experiment, out=out, **flags)


def analyse(
    game: str,
    agent: Agent | None = None,
    *,
    position: str | None = None,
    hand: str | Iterable[str] | None = None,
    moves: str | Iterable[str] | None = None,
    **flags: Any,
) -> dict[str, Any]:
    """What `agent`, or the built-in net, thinks of each legal move after `moves`."""
    known = {"position": position, "hand": _joined(hand, ","), "moves": _joined(moves, " ")}
    return _call("analyse", None, game=game, agent=agent, **{**known, **flags})


def annotate(
    file: Path, *, game: int | None = None, agent: Agent | None = None, to: Path | None = None, **flags: Any
) -> dict[str, Any]:
    """Finds the mistakes in the games of a PDN or JSON Lines file, and writes the annotated games `to` another."""
    return _call("annotate", None, file=file, game=game, agent=agent, to=to, **flags)


def perft(game: str, *, depth: int, moves: str | Iterable[str] | None = None, **flags: Any) -> dict[str, Any]:
    """Counts the move sequences of `depth` plies."""
    return _call("perft", None, game=game, depth=depth, moves=_joined(moves, " "), **flags)


def replay(file: Path, *, to: Path | None = None, **flags: Any) -> dict[str, Any]:
    """Checks the games of a PDN or JSON Lines file, and writes the legal ones `to` another.

    A faulty game is listed under `errors`, and raises nothing. `flags` are `strict` and `syntax_only`.
    """
    return _call("replay", None, file=file, to=to, **flags)


def stats(pairs: str | Iterable[int], *, sprt: str | Iterable[float] | None = None, **flags: Any) -> dict[str, Any]:
    """A match's statistics from the numbers of pairs in which A scored 0, ½, 1, 1½ and 2."""
    return _call("stats", None, pairs=pairs, sprt=sprt, **flags)


def endgames(action: Literal["build", "probe", "grade"], fen: str | None = None, **flags: Any) -> dict[str, Any]:
    """Builds, probes or grades by the endgame tables of draughts.

    For example `endgames("build", pieces=4, out="tb")`, and then `endgames("probe", "B:WK32:BK1,K5", tables="tb")`.
    """
    return _call(f"endgames {action}", None, fen=fen, **flags)


def bench(**flags: Any) -> dict[str, Any]:
    """Rates per CPU second on one thread."""
    return _call("bench", None, **flags)


def log(out: Path, result: Mapping[str, Any], *, games: int, seconds: float, **figures: Any) -> dict[str, Any]:
    """Adds a point to the curves of a run that is trained elsewhere, and writes its report in the folder `out`.

    `result` is what `match` returned for the net after `games` of self-play and `seconds` of training. `figures` are
    any of `value_loss`, `policy_loss`, `samples`, `sims` and `cpu_seconds`, which is otherwise this process's.
    """
    score = {"opponent": result["agents"][1], "score": result["score"], "score_ci": result["score_ci"]}
    point = {"games": games, "seconds": seconds, "cpu_seconds": time.process_time(), **score, **figures}
    return _call("log", None, out=out, game=result["game"], measured_games=result["games"], **point)


def curves(*runs: Path, out: Path | None = None) -> dict[str, Any]:
    """Compares the learning curves in the folders `runs`, and writes a report in `out`.

    Folders whose names differ only in an ending such as `-seed-2` are averaged, with a band.
    """
    return _call("curves", None, runs=runs, out=out)
