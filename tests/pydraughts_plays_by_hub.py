"""Checks both ends of the Hub protocol against pydraughts.

Usage: python tests/pydraughts_plays_by_hub.py PARLOUR

First pydraughts is the client of `parlour engine`. Then parlour is the client of this script, which plays by
pydraughts' rules when it is given `--engine LOG`. It needs `pip install pydraughts`.
"""

import json
import logging.handlers
import shlex
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Any

from draughts import Board, Move  # type: ignore[import-untyped,import-not-found,unused-ignore]
from draughts.engine import HubEngine, Limit  # type: ignore[import-untyped,import-not-found,unused-ignore]

# Black's king has six ways to capture. Two end where they began, and take the same pieces.
MANY_PATHS = "B:W6,7,14,15,22,23:BK2,K4"
WHITE_TO_MOVE = "W:W18,22,23,24,K3:B6,7,9,11,K30"
LIMITS = [Limit(depth=4), Limit(nodes=500), Limit(movetime=0.002), Limit(time=0.05), Limit(time=0.001, inc=0.01)]


def check_our_engine(parlour: str) -> None:
    # pydraughts logs a warning for each line that it does not expect.
    complaints = logging.handlers.BufferingHandler(1000)
    logging.getLogger("pydraughts").addHandler(complaints)
    engine = HubEngine([parlour, "engine", "--protocol", "hub"])
    try:
        assert (engine.id["name"], engine.variants) == ("parlour", {"english"})
        engine.configure({"variant": "english"})
        engine.init()
        for fen in ["startpos", MANY_PATHS, WHITE_TO_MOVE]:
            engine.send("new-game")
            play_some_moves(engine, Board("english", fen))
        for path in Board("english", MANY_PATHS).legal_moves():
            board = Board("english", MANY_PATHS).push(path)
            assert board.is_over() or engine.play(board, LIMITS[0], ponder=False).move
        # The score is for the side to move, in men.
        won = engine.play(Board("english", "W:W22,26,30,31:B7,15"), Limit(depth=8), ponder=False)
        assert won.info["score"]["cp"] > 100 and won.info["pv"].strip('"').startswith(won.move.hub_move), won.info
        for signal, limit in [(engine.stop, Limit(movetime=1000)), (engine.ponderhit, Limit(movetime=0.01))]:
            ponder_until(engine, limit, signal)
        assert not complaints.buffer, complaints.buffer
        engine.send("pos pos=nonsense")
        engine.ping()
        assert "no position" in complaints.buffer[0].getMessage()
        engine.quit()
        assert engine.p.communicate(timeout=60)[0] == "" and engine.p.returncode == 0
    finally:
        if engine.p.poll() is None:
            engine.kill_process()


def play_some_moves(engine: Any, board: Any) -> None:
    """pydraughts raises an error for a move, or an expected answer, that is not legal."""
    while len(board.move_stack) < 20 and not board.is_over():
        board.push(engine.play(board, LIMITS[len(board.move_stack) % len(LIMITS)], ponder=False).move)


def ponder_until(engine: Any, limit: Any, signal: Any) -> None:
    results = []
    engine.info = {}
    search = threading.Thread(target=lambda: results.append(engine.play(Board("english"), limit, ponder=True)))
    search.start()
    while "pv" not in engine.info and search.is_alive():
        time.sleep(0.01)
    assert not results
    signal()
    search.join(60)
    assert results[0].move


def be_an_engine(log: Path) -> None:
    """Plays the last legal move, and writes what it is told into `log`."""
    answers = {
        "hub": 'id name=Last\nparam name=variant value=normal type=enum values="normal english"\nwait',
        "init": "loading\nready",
    }
    board, game = None, ("", [""])
    for line in sys.stdin:
        with log.open("a") as file:
            file.write(line)
        command, *words = shlex.split(line)
        if command == "pos":
            given = dict(word.split("=") for word in words)
            start, moves = given["pos"], given.get("moves", "").split()
            if board is None or (start, moves[: len(game[1])]) != game:
                board = Board("english", start)
            for move in moves[len(board.move_stack) :]:
                board.push(Move(board, hub_move=move))
            game = start, moves
        elif command == "go" and board:
            best = board.legal_moves()[-1].hub_move
            print(f'info depth=7 score=0.25 pv="{best}"\ndone move={best}', flush=True)
        elif command in answers:
            print(answers[command], flush=True)


def check_our_client(parlour: str, folder: Path) -> None:
    (folder / "openings.txt").write_text(f"{MANY_PATHS}\n{WHITE_TO_MOVE}\n")
    log, record = folder / "told.log", folder / "games.pdn"
    command = shlex.join([sys.executable, __file__, "--engine", str(log)])
    engine = f"engine:protocol=hub,tc=600+1,startup=60000,params=book=false,cmd={command}"
    flags = ["--games", "4", "--threads", "1", "--openings", str(folder / "openings.txt"), "--record", str(record)]
    printed = subprocess.check_output([parlour, "match", "draughts", engine, "alphabeta:depth=8", *flags, "--json"])
    assert json.loads(printed)["fault_reasons"] == [], printed
    told = log.read_text().splitlines()
    settings = ["set-param name=variant value=english", "set-param name=book value=false"]
    assert told[:5] == ["hub", *settings, "init", "new-game"], told
    assert told[6:8] == ["level time=599 inc=1", "go think"], told
    assert (told.count("new-game"), told[-1]) == (4, "quit"), told
    assert "+0.25/7" in record.read_text()


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--engine", log]:
            be_an_engine(Path(log))
        case [parlour]:
            check_our_engine(parlour)
            with tempfile.TemporaryDirectory() as folder:
                check_our_client(parlour, Path(folder))
            print("pydraughts and parlour understand each other by Hub")
        case _:
            sys.exit(__doc__)
