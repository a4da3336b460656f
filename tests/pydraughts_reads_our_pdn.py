"""Checks that pydraughts reads the PDN that parlour writes, and plays it with the same moves.

Usage: python tests/pydraughts_reads_our_pdn.py PARLOUR [FILE.pdn ...]

It checks the games of a short match, from the usual start and from FENs, the same games annotated, and then each
FILE after `replay --to`. It needs `pip install pydraughts`.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from draughts import Board  # type: ignore[import-untyped,import-not-found,unused-ignore]
from draughts.PDN import PDNReader  # type: ignore[import-untyped,import-not-found,unused-ignore]

OPENINGS = "11-15\nW:W18,22,23,24,K3:B6,7,9,11,K30\nB:W6,7,14,15,22,23:BK2,K4\n"


def squares(move: str) -> list[int]:
    return [int(square) for square in re.split("[-x]", move)]


def compare(parlour: str, pdn: Path) -> tuple[int, int]:
    """The games and plies of `pdn`. Exits if the two programs differ on any."""
    records = pdn.with_suffix(".jsonl")
    subprocess.run([parlour, "replay", pdn, "--to", records], check=True, stdout=subprocess.DEVNULL)
    ours = [json.loads(line)["moves"] for line in records.read_text("utf-8").splitlines()]
    theirs = PDNReader(filename=str(pdn)).games
    for number, (moves, game) in enumerate(zip(ours, theirs, strict=True), 1):
        # pydraughts doubles the first move after a FEN with Black to move, in its own files too.
        if game.tags.get("FEN", "").startswith("B") and game.moves[:1] == game.moves[1:2]:
            game.moves = game.moves[1:]
        if game.moves != moves:
            sys.exit(f"game {number}: parlour wrote {moves}, and pydraughts read {game.moves}")
        board = Board("english", game.tags.get("FEN", "startpos"))
        for move in moves:
            legal = [known for known in board.legal_moves() if known.steps_move == squares(move)]
            if not legal:
                sys.exit(f"game {number}: pydraughts has no move {move} in {board.fen}")
            board.push(legal[0])
    return len(ours), sum(map(len, ours))


def main(parlour: str, *files: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        openings, pdn = Path(folder, "openings.txt"), Path(folder, "games.pdn")
        openings.write_text(OPENINGS)
        match = ["match", "draughts", "random", "greedy", "--games", "12", "--openings", str(openings)]
        played = Path(folder, "played.pdn")
        subprocess.run([parlour, *match, "--record", played], check=True, stdout=subprocess.DEVNULL)
        annotate = ["annotate", str(played), "--agent", "alphabeta:depth=3", "--to"]
        writers = {"a match": [*match, "--record"], "its annotation": annotate}
        writers |= {file: ["replay", file, "--to"] for file in files}
        for name, arguments in writers.items():
            subprocess.run([parlour, *arguments, pdn], check=True, stdout=subprocess.DEVNULL)
            games, plies = compare(parlour, pdn)
            print(f"{name}: the same {plies} plies in {games} games")
            pdn.unlink()
            pdn.with_suffix(".jsonl").unlink()


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
