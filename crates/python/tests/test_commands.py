"""The commands, called from Python."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import parlour

ENDLESS = 10**11


def command_line(*words: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([sys.executable, "-m", "parlour", *words], capture_output=True, text=True, check=False)


def test_a_function_returns_what_its_command_prints() -> None:
    printed = command_line("match", "draughts", "mcts:sims=20", "random", "--games", "20", "--seed", "1", "--json")
    assert parlour.match("draughts", "mcts:sims=20", "random", games=20, seed=1) == json.loads(printed.stdout)


def test_arguments_may_be_in_pythons_own_forms(tmp_path: Path) -> None:
    games: Any = np.int64(40)
    tested = parlour.match("dominoes", "greedy", "random", games=games, sprt=(0, 10), record=tmp_path / "a.jsonl")
    assert tested["llr"] is not None and len((tmp_path / "a.jsonl").read_text().splitlines()) >= 40
    listed = parlour.tournament("dominoes", ["greedy", "random"], "doubles", games=10)
    assert {rating["agent"] for rating in listed["ratings"]} == {"greedy", "random", "doubles"}
    hand = parlour.odds("dominoes:hand=2", "greedy", exact=True, hand=["6-6", "1-0"])
    assert hand["exact"] and hand["deals"] == 26 * 25 // 2


def test_training_takes_settings_and_goes_on(tmp_path: Path) -> None:
    settings = {"hidden": 32, "round_games": 16, "measure_games": 0}
    assert parlour.train("draughts", tmp_path, games=16, settings=settings, seed=3)["games"] == 16
    assert parlour.train("draughts", tmp_path, games=32)["seed"] == 3


def test_a_wrong_call_is_a_value_error_and_failed_work_a_runtime_error() -> None:
    with pytest.raises(ValueError, match="did you mean `greedy`"):
        parlour.match("draughts", "gredy", "random", games=2)
    with pytest.raises(ValueError, match="did you mean `openings`"):
        parlour.match("draughts", "greedy", "random", games=2, opening="three-move")
    with pytest.raises(ValueError, match="`games` must be a whole number"):
        parlour.match("draughts", "greedy", "random", games=-2)
    with pytest.raises(ValueError, match="`threads` must be from 1"):
        parlour.match("draughts", "greedy", "random", games=2, threads=0)
    with pytest.raises(RuntimeError, match=r"cannot read gone\.safetensors"):
        parlour.match("draughts", "net:path=gone.safetensors", "random", games=2)


def test_the_command_line_has_the_programs_exit_statuses() -> None:
    assert command_line("--version").stdout.split() == ["parlour", parlour.__version__]
    assert "--scheduler" in command_line("run", "--help").stdout
    assert command_line("match").returncode == 2
    assert command_line("perft", "chess", "--depth", "1").returncode == 2
    assert command_line("run", "gone.toml").returncode == 1


def test_a_function_plays_as_the_agent_with_the_same_rule_does() -> None:
    def greedy(request: dict[str, Any]) -> str:
        def weight(move: str) -> tuple[int, ...]:
            ends = [0, 0] if move == "pass" else [int(end) for end in move.split("-")]
            return sum(ends), max(ends), ends[0]

        assert len(request["hand"]) == request["counts"][request["seat"]]
        return str(max(request["legal"], key=weight))

    ours = parlour.match("dominoes", greedy, "random", games=200, seed=2)
    assert ours["faults"] == 0
    assert ours["pairs"] == parlour.match("dominoes", "greedy", "random", games=200, seed=2)["pairs"]
    assert parlour.odds("dominoes", greedy, games=200)["win"] == parlour.odds("dominoes", "greedy", games=200)["win"]


def test_two_functions_of_one_name_are_two_agents() -> None:
    result = parlour.match("draughts", lambda request: request["legal"][0], lambda request: "resign", games=4)
    assert (result["wins"], result["faults"]) == (4, 4)


def test_an_agents_exception_reaches_the_caller() -> None:
    with pytest.raises(KeyError, match="board"):
        parlour.match("draughts", lambda request: request["board"], "random", games=ENDLESS)
    with pytest.raises(TypeError, match="must return one of"):
        parlour.match("draughts", lambda request: request["seat"], "random", games=ENDLESS)


def test_other_threads_run_meanwhile_and_ctrl_c_saves_the_work(tmp_path: Path) -> None:
    def interrupt_once_training() -> None:
        while not (tmp_path / "latest.safetensors").exists():
            time.sleep(0.01)
        os.kill(os.getpid(), signal.SIGINT)

    # A shell starts a background job with SIGINT ignored, and the training would then never end.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt_once_training, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        parlour.train("draughts", tmp_path, games=ENDLESS)
    assert (tmp_path / "report.html").exists()


def test_the_other_commands_are_functions_too(tmp_path):
    assert parlour.stats([34, 54, 63, 64, 75], sprt=(0, 10))["elo"] == pytest.approx(55.58, abs=0.01)
    assert parlour.perft("draughts", depth=3)["nodes"] == 302
    assert parlour.analyse("draughts", "greedy", moves=["11-15", "22-18"])["best"] == "15x22"
    assert parlour.endgames("build", pieces=2, out=tmp_path / "tb")["positions"] == 3488
    assert parlour.endgames("probe", "B:WK14:BK9", tables=tmp_path / "tb")["result"] == "win"
    (tmp_path / "a.pdn").write_text("1. 11-15 * 1. 11-18 *")
    assert len(parlour.replay(tmp_path / "a.pdn", to=tmp_path / "b.jsonl")["errors"]) == 1
    (tmp_path / "a.toml").write_text("[[odds]]\ngame = 'dominoes'\nagent = 'greedy'\ngames = 10")
    assert parlour.run(tmp_path / "a.toml", out=tmp_path / "out")["runs"][0]["result"]["deals"] == 10


def test_the_players_of_several_records_are_rated(tmp_path: Path) -> None:
    files = [tmp_path / "a.pdn", tmp_path / "b.jsonl"]
    for seed, file in enumerate(files):
        parlour.match("draughts", "alphabeta:depth=3,name=Ann", "random:name=Bob", games=20, record=file, seed=seed)
    result = parlour.rate(*files, anchor="Bob=1000")
    ann, bob = result["ratings"]
    assert (result["games"], ann["agent"], bob["elo"]) == (40, "Ann", 1000)
    assert ann["elo"] > 1100


def test_a_result_is_printed_whatever_the_encoding_of_the_console():
    call = [sys.executable, "-m", "parlour", "stats", "--pairs", "0,0,0,0,10"]
    done = subprocess.run(call, env={**os.environ, "PYTHONIOENCODING": "cp1252"}, capture_output=True, check=True)
    assert "∞" in done.stdout.decode()
