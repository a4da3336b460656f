"""A real Dask cluster of worker processes on loopback, whose working folder is not the driver's."""

import itertools
import json
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import dask
import pytest
from distributed import Client, LocalCluster

import parlour
from parlour import _native
from parlour._host import Host

SMALL = {"hidden": 32, "measure_games": 20}
Work = Callable[[Client | None, Path], object]


@pytest.fixture(scope="module")
def client(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Client]:
    # On a busy machine a killed worker may take longer to come back than Dask waits by default.
    with dask.config.set({"distributed.deploy.lost-worker-timeout": "10m"}), pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("workers"))
        cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
        with cluster, Client(cluster) as client:
            yield client


def tasks_done(dask_worker: Any) -> int:
    return int(dask_worker.state.executed_count)


def tasks_running(dask_worker: Any) -> int:
    return int(dask_worker.state.executing_count)


def die_in_the_second_task() -> None:
    serve, served = _native.serve_task, itertools.count(1)

    def serve_or_die(task: bytes, host: Host) -> bytes:
        if next(served) == 2:
            os.kill(os.getpid(), signal.SIGKILL)
        return serve(task, host)

    _native.serve_task = serve_or_die


def match(client: Client | None, folder: Path) -> object:
    # The path is relative, so a worker could not find the file by itself.
    parlour.train("draughts", "run", games=64, settings=SMALL)
    net = "net:path=run/latest.safetensors,sims=100"
    return parlour.match("draughts", net, "mcts:sims=50", games=60, seed=1, client=client)


def exact_odds(client: Client | None, folder: Path) -> object:
    return parlour.odds("dominoes:hand=3", "open", exact=True, by="pips", client=client)


def training(client: Client | None, folder: Path) -> object:
    parlour.train("draughts", folder, games=640, settings=SMALL, seed=1, client=client)
    return (folder / "latest.safetensors").read_bytes()


@pytest.mark.parametrize("work", [match, exact_odds, training])
def test_the_result_is_the_same_as_here_even_if_a_worker_is_killed(
    work: Work, client: Client, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(tmp_path)
    client.wait_for_workers(2, timeout=120)
    expected = work(None, tmp_path / "here")
    before = client.run(tasks_done)
    assert work(client, tmp_path / "there") == expected
    done = client.run(tasks_done)
    assert all(done[worker] > before[worker] for worker in done)

    victim = next(iter(done))
    client.run(die_in_the_second_task, workers=[victim])
    assert work(client, tmp_path / "harmed") == expected
    assert victim not in client.nthreads()


def test_workers_adjudicate_with_the_same_tables(client: Client, tmp_path: Path) -> None:
    parlour.endgames("build", pieces=3, out=tmp_path / "tb")

    def play(client: Client | None) -> dict[str, Any]:
        return parlour.match("draughts", "greedy", "greedy", games=200, adjudicate=tmp_path / "tb", client=client)

    client.wait_for_workers(2, timeout=120)
    before, result = client.run(tasks_done), play(client)
    assert result == play(None)
    assert result["adjudicated"] > 0
    assert client.run(tasks_done) != before


def test_an_experiment_with_a_sweep_runs_on_a_scheduler(client: Client, tmp_path: Path) -> None:
    (tmp_path / "small.toml").write_text("hidden = 32\nmeasure_games = 20\n")
    (tmp_path / "sweep.toml").write_text(
        '[[train]]\nname = "nets"\ngame = "draughts"\ngames = 128\nconfig = "small.toml"\nseeds = 3\n'
        '[[match]]\ngame = "draughts"\na = "net:path=@nets,sims=0"\nb = "random"\ngames = 40\n'
    )

    def run(out: str, *flags: str) -> object:
        words = [sys.executable, "-m", "parlour", "run", "sweep.toml", "--json", "--out", out, *flags]
        runs = json.loads(subprocess.run(words, cwd=tmp_path, stdout=subprocess.PIPE, check=True).stdout)["runs"]
        nets = [(tmp_path / out / "work" / run["id"] / "latest.safetensors").read_bytes() for run in runs[:3]]
        return nets, runs[3:]

    client.wait_for_workers(2, timeout=120)
    assert run("there", "--scheduler", client.scheduler_info()["address"]) == run("here")
    # A run that a worker did whole leaves no checkpoint with the driver.
    assert not (tmp_path / "there/work/nets/seed-0/checkpoint.bin").exists()


def test_ctrl_c_frees_the_workers(client: Client, tmp_path: Path) -> None:
    (tmp_path / "long.toml").write_text('[[train]]\ngame = "draughts"\nseconds = 3600\nseeds = 2\n')

    def wait_until_running(count: int) -> None:
        deadline = time.monotonic() + 60
        while sum(client.run(tasks_running).values()) != count:
            assert time.monotonic() < deadline
            time.sleep(0.05)

    client.wait_for_workers(2, timeout=120)
    words = [sys.executable, "-m", "parlour", "run", "long.toml", "--scheduler", client.scheduler_info()["address"]]
    with subprocess.Popen(words, cwd=tmp_path) as driver:
        try:
            wait_until_running(2)
        finally:
            driver.send_signal(signal.SIGINT)
    assert driver.returncode == 130
    wait_until_running(0)


def test_a_scheduler_that_dies_is_a_runtime_error():
    cluster = LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None)
    with Client(cluster.scheduler_address, timeout=1, set_as_default=False) as client:
        threading.Timer(0.5, cluster.close).start()
        for _ in range(2):
            with pytest.raises(RuntimeError, match="scheduler"):
                parlour.match("draughts", "random", "random", games=100, client=client)


def test_a_game_in_python_travels_with_its_code(
    client: Client, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    # The workers cannot import it.
    monkeypatch.syspath_prepend(Path(__file__).parents[3] / "examples")
    game = "python:all_fives.AllFives(hand=3)"
    before = sum(client.run(tasks_done).values())
    for folder, cluster in [("here", None), ("there", client)]:
        parlour.train(game, tmp_path / folder, games=12, settings={**SMALL, "measure_games": 0}, client=cluster)
    assert (tmp_path / "here/latest.safetensors").read_bytes() == (tmp_path / "there/latest.safetensors").read_bytes()
    assert sum(client.run(tasks_done).values()) > before
