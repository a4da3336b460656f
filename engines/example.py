#!/usr/bin/env python3
"""An engine for both games: the longest capture in draughts, the heaviest tile in dominoes."""

import json
import sys


def merit(game: str, move: str) -> int:
    if game.startswith("draughts"):
        return move.count("x")
    return 0 if move in ("pass", "draw") else sum(int(end) for end in move.split("-"))


def choose(game: str, legal: list[str]) -> str:
    return max(legal, key=lambda move: merit(game, move))


for line in sys.stdin:
    request = json.loads(line)
    print(json.dumps({"move": choose(request["game"], request["legal"])}), flush=True)
