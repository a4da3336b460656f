"""Prints parlour's rates beside its peers', all taken now, one after another. Usage: compare.py PARLOUR"""

import json
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
# The rates that a peer has too, by key. None does self-play with learning, so that rate gets no ratio.
PEERS = {
    "draughts_perft": "rapid-draughts (JavaScript)",
    "draughts_playouts": "OpenSpiel (C++)",
    "draughts_mcts_sims": "OpenSpiel (C++)",
    "dominoes_playouts": "OpenSpiel (its game is in Python)",
}


def rates(*command: str | Path) -> dict[str, float]:
    found: dict[str, float] = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return found


def main() -> None:
    peers = rates(sys.executable, HERE / "openspiel_rates.py") | rates("node", HERE / "rapid_draughts_perft.cjs")
    ours = rates(sys.argv[1], "bench", "--json")
    print(f"{'Per CPU second':24}{'parlour':>14}{'Peer':>12}{'Ratio':>8}")
    for key, rate in ours.items():
        comparison = f"{peers[key]:12,.0f}{rate / peers[key]:8,.0f}  {PEERS[key]}" if key in PEERS else ""
        print(f"{key:24}{rate:14,.0f}{comparison}")


if __name__ == "__main__":
    main()
