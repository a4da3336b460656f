"""Curves for a net that is trained outside parlour."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from parlour._calls import Path, call
from parlour._result import Result


@dataclass(frozen=True)
class _Moment:
    seconds: float
    cpu_seconds: float

    @staticmethod
    def now() -> "_Moment":
        return _Moment(time.monotonic(), time.process_time())


# When this process last logged a point, of any run.
_last_logged = [_Moment.now()]


def log(out: Path, result: Mapping[str, Any], *, games: int, seconds: float, **figures: Any) -> Result:
    """Adds a point to the curves of a run that is trained elsewhere, and writes its report in the folder `out`.

    `result` is what `match` returned for the net after `games` of self-play and `seconds` of training. `figures` are
    any of `value_loss`, `policy_loss`, `samples`, `sims` and `cpu_seconds`. That is otherwise counted from the CPU time
    that this process has spent on the run.
    """
    now, last = _Moment.now(), _last_logged[0]
    point = {
        "out": out,
        "game": result["game"],
        "games": games,
        "seconds": seconds,
        "opponent": result["agents"][1],
        "score": result["score"],
        "score_ci": result["score_ci"],
        "measured_games": result["games"],
        "qualifications": [qualification["text"] for qualification in result.get("qualifications", [])],
        "spent": {"seconds": now.seconds - last.seconds, "cpu_seconds": now.cpu_seconds - last.cpu_seconds},
    }
    logged = call("log", None, point | figures)
    _last_logged[0] = now
    return logged
