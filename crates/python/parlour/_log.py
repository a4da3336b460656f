"""Curves for a net that is trained outside parlour."""

import time
from collections.abc import Mapping
from typing import Any

from parlour._calls import Path, call


def log(out: Path, result: Mapping[str, Any], *, games: int, seconds: float, **figures: Any) -> dict[str, Any]:
    """Adds a point to the curves of a run that is trained elsewhere, and writes its report in the folder `out`.

    `result` is what `match` returned for the net after `games` of self-play and `seconds` of training. `figures` are
    any of `value_loss`, `policy_loss`, `samples`, `sims` and `cpu_seconds`, which is otherwise this process's.
    """
    score = {"opponent": result["agents"][1], "score": result["score"], "score_ci": result["score_ci"]}
    point = {"games": games, "seconds": seconds, "cpu_seconds": time.process_time(), **score, **figures}
    return call("log", None, {"out": out, "game": result["game"], "measured_games": result["games"], **point})
