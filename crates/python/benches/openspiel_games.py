"""Tries each of OpenSpiel's games, or those that are named, with a short training run and a match."""

import sys
import tempfile
import time

import open_spiel.python.games  # noqa: F401 (registers the games that are written in Python)
import pyspiel

import parlour


def is_taken(name: str) -> bool:
    start = time.process_time()
    try:
        game = parlour.openspiel(name)
    except ValueError as refusal:
        print(refusal, flush=True)
        return False
    with tempfile.TemporaryDirectory() as folder:
        parlour.train(game, folder, games=2, settings={"hidden": 32, "sims": 4, "measure_games": 0})
        net, record = f"net:path={folder}/latest.safetensors,sims=4", f"{folder}/games.jsonl"
        parlour.match(game, net, "random", games=game.sides or game.seats, record=record)
        if errors := parlour.replay(record)["errors"]:
            sys.exit(f"{name}: {errors}")
    print(f"{name} is taken ({time.process_time() - start:.1f} s)", flush=True)
    return True


if __name__ == "__main__":
    names = sys.argv[1:] or sorted(pyspiel.registered_names())
    print(f"{sum(map(is_taken, names))} of {len(names)} games are taken")
