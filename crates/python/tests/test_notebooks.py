"""Results as frames and pictures, progress bars, and agents named by a dict."""

import copy
import json
import os
import pickle
import select
import subprocess
import sys
import time
from types import SimpleNamespace

import numpy as np
import pytest

import parlour


def first(request):
    return request["legal"][0]


def test_a_result_is_a_dict_that_keeps_its_tables_when_it_is_copied():
    result = parlour.tournament("dominoes", "greedy", "random:name=<b>", "doubles", games=20)
    assert result == json.loads(json.dumps(result))
    for same in (result, pickle.loads(pickle.dumps(result)), copy.deepcopy(result)):
        frame, html = same.frame(), same._repr_html_()
        assert list(frame["agent"]) == [rating["agent"] for rating in result["ratings"]]
        assert [frame["elo_low"][0], frame["elo_high"][0]] == result["ratings"][0]["elo_ci"]
        assert "<svg" in html and "<table" in html and "&lt;b&gt;" in html and "<b>" not in html
    assert len(result.frame("pairings")) == 3
    with pytest.raises(ValueError, match="It has ratings, pairings"):
        result.frame("pairs")


def test_each_command_has_its_main_table(tmp_path):
    match = parlour.match("draughts", "greedy", "random", games=2, record=tmp_path / "a.pdn")
    assert list(match.frame()["score"]) == [match["score"]]
    assert len(parlour.analyse("draughts", "alphabeta:depth=2").frame()["move"]) == 7
    assert parlour.odds("dominoes", "greedy", games=200, by="doubles").frame()["deals"].sum() == 200
    assert set(parlour.annotate(tmp_path / "a.pdn", agent="alphabeta:depth=2").frame()["game"]) == {1, 2}
    assert len(parlour.exploit("dominoes:hand=1", "greedy").frame()) == 1
    settings = {"hidden": 32, "round_games": 16, "measure_games": 20, "opponents": ["greedy"]}
    run = parlour.train("dominoes", tmp_path / "run", games=32, settings=settings)
    (tmp_path / "run" / "metrics.csv").unlink()
    curve = run.frame().query("opponent == 'greedy'")
    assert (curve["games"].iloc[-1], curve["score"].iloc[-1]) == (32, pytest.approx(run["scores"][0]["score"]))
    (tmp_path / "a.toml").write_text("[[odds]]\ngame = 'dominoes'\nagent = 'greedy'\nsweep.games = [10, 20]")
    assert list(parlour.run(tmp_path / "a.toml", out=tmp_path / "out").frame()["deals"]) == [10, 20]


def test_a_dict_names_agents_of_every_kind():
    def net(inputs, features):
        return np.zeros(len(inputs)), np.zeros(features.shape[:2])

    field = {"greedy": first, "again": first, "lr=0.1": "greedy", "Tree 4": parlour.searcher(net, sims=4)}
    for result in (
        parlour.tournament("dominoes", field, games=2),
        parlour.tournament("dominoes", agents=field, games=2),
    ):
        assert set(result.frame()["agent"]) == set(field)
    assert parlour.match("dominoes", {"mine": first}, {"tree": "mcts:sims=2"}, games=2)["agents"] == ["mine", "tree"]
    with pytest.raises(ValueError, match="comma"):
        parlour.tournament("dominoes", {"a, b": first}, "random", games=2)
    with pytest.raises(ValueError, match="one name, not 4"):
        parlour.match("dominoes", field, "random", games=2)


def test_a_notebook_shows_a_bar_until_the_work_ends(monkeypatch):
    shown = []

    def display(forms, **_):
        shown.append(forms["text/html"])
        return SimpleNamespace(update=display)

    def waits_for_the_bar(request):
        time.sleep(0 if shown else 0.01)
        return first(request)

    kernel = SimpleNamespace(get_ipython=lambda: SimpleNamespace(kernel=1), display=SimpleNamespace(display=display))
    monkeypatch.setitem(sys.modules, "IPython", kernel)
    parlour.match("dominoes:hand=1", waits_for_the_bar, "random", games=2000, threads=1)
    assert "<progress" in shown[0] and shown[-1] == ""


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_the_installed_command_shows_a_bar_on_a_terminal():
    ours, theirs = os.openpty()
    call = [sys.executable, "-m", "parlour", "match", "dominoes", "greedy", "random", "--games", "1000000000"]
    with subprocess.Popen(call, stdout=subprocess.DEVNULL, stderr=theirs, env={**os.environ, "TERM": "xterm"}) as job:
        os.close(theirs)
        try:
            assert select.select([ours], [], [], 60)[0] and b"%, " in os.read(ours, 4096)
        finally:
            job.kill()
            os.close(ours)
