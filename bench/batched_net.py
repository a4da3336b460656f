"""Measures the seam for a user's own net. Usage: batched_net.py PARLOUR, with the package and OpenSpiel installed."""

import itertools
import json
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyspiel
from numpy.typing import NDArray
from open_spiel.python.algorithms import mcts

import parlour

SIMS, WIDTH, SECONDS = 100, 64, 3
NET = Path(__file__).parent.parent / "crates/agents/nets/draughts-english.safetensors"
Answers = tuple[NDArray[Any], NDArray[Any]]


def rate(work: Callable[[], int]) -> float:
    done, start = 0, time.process_time()
    while (spent := time.process_time() - start) < SECONDS:
        done += work()
    return done / spent


def overhead(program: str) -> None:
    batches: list[int] = []

    def zeros(inputs: NDArray[Any], features: NDArray[Any]) -> Answers:
        batches.append(len(inputs))
        return np.zeros(len(inputs), np.float32), np.zeros(features.shape[:2], np.float32)

    def play() -> int:
        first = len(batches)
        parlour.samples("draughts", games=1000, net=zeros, seed=first)
        return sum(batches[first:])

    positions = rate(play)
    rates = subprocess.run([program, "bench", "--depth", "8", "--json"], check=True, stdout=subprocess.PIPE).stdout
    sims = json.loads(rates)["draughts_selfplay_sims"]
    print(f"A net of zeros: {positions:,.0f} positions a CPU second, in batches of {np.mean(batches):.0f}")
    print(f"  {positions / sims:.2f} times the {sims:,} simulations of the built-in self-play")


def small_net(inputs: int, outputs: int) -> Callable[[NDArray[Any]], Answers]:
    """Two hidden layers. The sizes of the first and the last are those of each program's encoding."""
    shapes = [(inputs, WIDTH), (WIDTH, WIDTH), (WIDTH, 1 + outputs)]
    first, second, last = (np.random.default_rng(0).normal(0, 0.1, shape).astype(np.float32) for shape in shapes)

    def forward(rows: NDArray[Any]) -> Answers:
        answers = np.maximum(np.maximum(rows.astype(np.float32) @ first, 0) @ second, 0) @ last
        return np.tanh(answers[:, 0]), answers[:, 1:]

    return forward


class Evaluator(mcts.Evaluator):
    """Remembers its answers during a game, as OpenSpiel's own AlphaZero evaluator does."""

    def __init__(self, game: pyspiel.Game) -> None:
        self.forward = small_net(game.observation_tensor_size(), game.num_distinct_actions())
        self.known: dict[bytes, Answers] = {}

    def _answers(self, state: pyspiel.State) -> Answers:
        row = np.asarray([state.observation_tensor()], np.float32)
        if (key := row.tobytes()) not in self.known:
            self.known[key] = self.forward(row)
        return self.known[key]

    def evaluate(self, state: pyspiel.State) -> list[float]:
        value = float(self._answers(state)[0][0])
        return [value, -value]

    def prior(self, state: pyspiel.State) -> list[tuple[int, float]]:
        legal = state.legal_actions()
        weights = np.exp(self._answers(state)[1][0, legal])
        return list(zip(legal, weights / weights.sum(), strict=True))


def against_openspiel() -> None:
    game, forward = pyspiel.load_game("checkers"), small_net(170, 171)
    evaluator, seeds = Evaluator(game), itertools.count()
    bot = mcts.MCTSBot(game, 2.0, SIMS, evaluator, child_selection_fn=mcts.SearchNode.puct_value)

    def theirs() -> int:
        state, sims = game.new_initial_state(), 0
        evaluator.known.clear()
        while not state.is_terminal():
            root = bot.mcts_search(state)
            state.apply_action(root.best_child().action)
            sims += root.explore_count
        return sims

    def net(inputs: NDArray[Any], features: NDArray[Any]) -> Answers:
        values, by_feature = forward(inputs)
        logits = np.take_along_axis(by_feature, features.reshape(len(inputs), -1), axis=1).reshape(features.shape)
        return values, logits[:, :, 0] + logits[:, :, 1]

    def ours() -> int:
        # Each sample is one search.
        played = parlour.samples("draughts", games=512, net=net, settings={"sims": SIMS}, threads=1, seed=next(seeds))
        return SIMS * len(played.value)

    peer, own = rate(theirs), rate(ours)
    print(f"The same small net: {own:,.0f} simulations a CPU second")
    print(f"  {own / peer:.0f} times the {peer:,.0f} of OpenSpiel's Python MCTS")


def against_the_direct_path() -> None:
    player = parlour.searcher(partial(parlour.evaluate, NET), sims=32, batch=1024)
    result = parlour.match("draughts", player, f"net:path={NET},sims=32", games=2000, seed=1)
    low, high = result["score_ci"]
    print(f"searcher against net:path: {result['score']:.1%} [{low:.1%}, {high:.1%}] of {result['games']:,} games")


if __name__ == "__main__":
    overhead(sys.argv[1])
    against_openspiel()
    against_the_direct_path()
