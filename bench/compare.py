"""Prints parlour's rates beside its peers', all taken now, one after another. Usage: compare.py PARLOUR"""

import json
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
# Our key, the peer's key, and the peer.
ROWS = [
    ("draughts_perft", "draughts_perft", "rapid-draughts (JavaScript)"),
    ("draughts_playouts", "draughts_playouts", "OpenSpiel (C++)"),
    ("draughts_mcts_sims", "draughts_mcts_sims", "OpenSpiel (C++)"),
    ("draughts_selfplay_sims", "draughts_mcts_sims", "OpenSpiel's MCTS (C++)"),
    ("dominoes_playouts", "dominoes_playouts", "OpenSpiel (its game is in Python)"),
]


def rates(*command: str | Path) -> dict[str, float]:
    found: dict[str, float] = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return found


def main() -> None:
    peers = rates(sys.executable, HERE / "openspiel_rates.py") | rates("node", HERE / "rapid_draughts_perft.cjs")
    ours = rates(sys.argv[1], "bench", "--json")
    print(f"{'Per CPU second':24}{'parlour':>14}{'Peer':>12}{'Ratio':>8}")
    for key, peer_key, peer in ROWS:
        print(f"{key:24}{ours[key]:14,.0f}{peers[peer_key]:12,.0f}{ours[key] / peers[peer_key]:8,.0f}  {peer}")


if __name__ == "__main__":
    main()
