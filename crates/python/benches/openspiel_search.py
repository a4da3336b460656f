"""Simulations a CPU second in OpenSpiel's Connect Four: parlour's search against OpenSpiel's own in Python.

Both search the same positions from an empty tree, with a net of the same size. OpenSpiel's net is in NumPy, and is
asked once for each position's value and priors together, as in its AlphaZero. Prints JSON, after about twenty seconds.
"""

import json
import random
import tempfile
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pyspiel
from open_spiel.python.algorithms import mcts
from safetensors.numpy import load_file

import parlour

SIMS = 600
POSITIONS = 200


class NumPyNet(mcts.Evaluator):  # type: ignore[misc]
    """Has the weights of a parlour net, and so searches a tree of the same shape."""

    def __init__(self, path: str) -> None:
        self.weights = load_file(path)
        self.answers: dict[str, tuple[float, Any]] = {}

    def ask(self, state: Any) -> tuple[float, Any]:
        if (key := state.history_str()) not in self.answers:
            weights, tensor = self.weights, np.asarray(state.observation_tensor(), np.float32)
            rows = weights["hidden.weight"][: 2 * len(tensor)].reshape(2, len(tensor), -1)[state.current_player()]
            hidden = np.clip(tensor @ rows + weights["hidden.bias"], 0, 1)
            head = np.maximum(weights["head.weight"] @ hidden + weights["head.bias"], 0)
            value = np.tanh(weights["value.weight"] @ head + weights["value.bias"][0]).item()
            self.answers[key] = value, hidden
        return self.answers[key]

    def evaluate(self, state: Any) -> list[float]:
        value = self.ask(state)[0]
        return [value, -value] if state.current_player() == 0 else [-value, value]

    def prior(self, state: Any) -> list[tuple[int, float]]:
        moves = state.legal_actions()
        odds = np.exp((self.weights["policy.weight"] @ self.ask(state)[1] + self.weights["policy.bias"])[moves])
        return list(zip(moves, (odds / odds.sum()).tolist(), strict=True))


def position(game: Any, rng: random.Random) -> tuple[Any, list[str]]:
    """A state after up to 20 random moves, and those moves."""
    state, moves = game.new_initial_state(), []
    for _ in range(rng.randrange(21)):
        move = rng.choice(state.legal_actions())
        if not state.child(move).is_terminal():
            moves.append(state.action_to_string(move))
            state.apply_action(move)
    return state, moves


def rate(search: Callable[[Any, list[str]], int], positions: list[tuple[Any, list[str]]]) -> int:
    start = time.process_time()
    sims = sum(search(state, moves) for state, moves in positions)
    return round(sims / (time.process_time() - start))


def main() -> None:
    spiel, game, rng = pyspiel.load_game("connect_four"), parlour.openspiel("connect_four"), random.Random(1)
    positions = [position(spiel, rng) for _ in range(POSITIONS)]
    with tempfile.TemporaryDirectory() as folder:
        run = parlour.train(game, folder, games=500, settings={"measure_games": 0}, threads=1)
        path = f"{folder}/latest.safetensors"
        net = NumPyNet(path)

        def ours(_: Any, moves: list[str]) -> int:
            found = parlour.analyse(game, f"net:path={path},sims={SIMS}", moves=moves, threads=1)
            return sum(move["visits"] for move in found["moves"])

        def theirs(state: Any, _: list[str]) -> int:
            net.answers.clear()
            select = mcts.SearchNode.puct_value
            bot = mcts.MCTSBot(spiel, 2.0, SIMS, net, solve=False, child_selection_fn=select)
            return int(bot.mcts_search(state).explore_count)

        rates = {"parlour": rate(ours, positions), "openspiel": rate(theirs, positions)}
    ratio = round(rates["parlour"] / rates["openspiel"], 1)
    print(json.dumps(rates | {"ratio": ratio, "parlour_in_training": round(run["sims"] / run["cpu_seconds"])}))


if __name__ == "__main__":
    main()
