# Written by `just stubs`, from the jobs' specs.
from collections.abc import Iterable, Mapping
from typing import Any, Literal, overload

from distributed import Client

from parlour._agents import Agent
from parlour._calls import Numbers, Path, Text
from parlour._game import Game
from parlour._result import Result

__all__ = ["analyse", "annotate", "bench", "curves", "endgames", "equilibrium", "exploit", "match", "odds", "perft",
    "rate", "replay", "run", "stats", "teach", "tournament", "train"]

def analyse(game: str | Game, agent: Agent | None = None, *, position: Text | None = None, moves: Text | None = None,
    hand: Text | None = None, games: int | None = None, seed: int | None = None, seat: int | None = None,
    to: int | None = None, standing: Numbers | None = None, threads: int | None = None,
    client: Client | None = None) -> Result: ...
def annotate(file: Path, *, game: int | None = None, hand: Text | None = None, moves: Text | None = None,
    seat: int | None = None, agent: Agent | None = None, to: Path | None = None, seed: int | None = None,
    out: Path | None = None, resume: bool | None = None, threads: int | None = None,
    client: Client | None = None) -> Result: ...
def bench(*, seconds: float | None = None, depth: int | None = None, seed: int | None = None,
    threads: int | None = None, client: Client | None = None) -> Result: ...
def curves(*runs: Path | Iterable[Path], out: Path | None = None, seed: int | None = None, threads: int | None = None,
    client: Client | None = None) -> Result: ...
@overload
def endgames(action: Literal["build"], pieces: int, out: Path, *, threads: int | None = None,
    client: Client | None = None) -> Result: ...
@overload
def endgames(action: Literal["probe"], fen: Text, tables: Path, *, threads: int | None = None,
    client: Client | None = None) -> Result: ...
@overload
def endgames(action: Literal["grade"], agent: Agent | None = None, *, tables: Path, pieces: int | None = None,
    positions: int | None = None, endings: int | None = None, seed: int | None = None, threads: int | None = None,
    client: Client | None = None) -> Result: ...
def equilibrium(game: str | Game, out: Path, *, gap: float | None = None, seconds: float | None = None,
    iterations: int | None = None, from_: Path | None = None, hands: int | None = None, exact: bool | None = None,
    seed: int | None = None, threads: int | None = None, client: Client | None = None) -> Result: ...
def exploit(game: str | Game, agent: Agent, *, hand: Text | None = None, seat: int | None = None,
    hands: int | None = None, exact: bool | None = None, out: Path | None = None, games: int | None = None,
    learn: int | None = None, watch: int | None = None, sims: int | None = None, seed: int | None = None,
    resume: bool | None = None, threads: int | None = None, client: Client | None = None) -> Result: ...
def match(game: str | Game, a: Agent, b: Agent, games: int, *, to: int | None = None, standing: Numbers | None = None,
    sprt: Numbers | None = None, sprt_model: Text | None = None, plain: bool | None = None,
    openings: Text | None = None, record: Path | None = None, adjudicate: Path | None = None, out: Path | None = None,
    seed: int | None = None, resume: bool | None = None, threads: int | None = None,
    client: Client | None = None) -> Result: ...
def odds(game: str | Game, agent: Agent, against: Agent | None = None, *, exact: bool | None = None,
    games: int | None = None, to: int | None = None, standing: Numbers | None = None, seat: int | None = None,
    hand: Text | None = None, moves: Text | None = None, by: str | None = None, study: bool | None = None,
    out: Path | None = None, seed: int | None = None, resume: bool | None = None, threads: int | None = None,
    client: Client | None = None) -> Result: ...
def perft(game: str | Game, depth: int, *, position: Text | None = None, moves: Text | None = None,
    threads: int | None = None, client: Client | None = None) -> Result: ...
def rate(*files: Path | Iterable[Path], anchor: Text | None = None, threads: int | None = None,
    client: Client | None = None) -> Result: ...
def replay(file: Path, *, strict: bool | None = None, syntax_only: bool | None = None, to: Path | None = None,
    threads: int | None = None, client: Client | None = None) -> Result: ...
def run(experiment: Path, *, out: Path | None = None, seed: int | None = None, check: bool | None = None,
    redo: bool | None = None, resume: bool | None = None, threads: int | None = None,
    client: Client | None = None) -> Result: ...
def stats(pairs: Numbers, *, sprt: Numbers | None = None, sprt_model: Text | None = None, threads: int | None = None,
    client: Client | None = None) -> Result: ...
def teach(game: str | Game, solution: Path, net: Path, megabytes: float, out: Path, *, threads: int | None = None,
    client: Client | None = None) -> Result: ...
def tournament(game: str | Game, *agents: Agent | Iterable[Agent], games: int, gauntlet: bool | None = None,
    anchor: Text | None = None, openings: Text | None = None, record: Path | None = None,
    adjudicate: Path | None = None, out: Path | None = None, seed: int | None = None, resume: bool | None = None,
    threads: int | None = None, client: Client | None = None) -> Result: ...
def train(game: str | Game, out: Path, *, seconds: float | None = None, games: int | None = None,
    seed: int | None = None, config: Path | None = None, from_: Path | None = None, tensorboard: bool | None = None,
    settings: Mapping[str, Any] | None = None, resume: bool | None = None, threads: int | None = None,
    client: Client | None = None) -> Result: ...
