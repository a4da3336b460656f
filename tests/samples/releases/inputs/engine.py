"""Plays the first legal move, and logs each request so that a test can tell whether a game was played again."""

import json
import sys

for line in sys.stdin:
    with open("engine.log", "a") as log:
        log.write(line)
    print(json.dumps({"move": json.loads(line)["legal"][0]}), flush=True)
