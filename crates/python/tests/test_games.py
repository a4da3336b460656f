"""Games that are written in Python."""

import copy
import functools
import json
import os
import pickle
import random
import re
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from pettingzoo.test import api_test

import parlour

QUICK = {"hidden": 32, "measure_games": 0}
NIM = """
import parlour
import takes

class Nim(parlour.Game):
    actions = ["1", "2", "3"]
    inputs = 22
    def __init__(self, pile=21): self.pile = pile
    def start(self, rng): return self.pile, 0
    def to_move(self, state): return state[1]
    def moves(self, state): return self.actions[: min(state[0], takes.most(state[0]))]
    def play(self, state, move): return state[0] - int(move), 1 - state[1]
    def payoffs(self, state): return None if state[0] else [2 * state[1] - 1, 1 - 2 * state[1]]
    def encode(self, view): return [view[0]]
"""


class Nim(parlour.Game):
    actions = ("1", "2", "3")
    inputs = 22

    def start(self, rng):
        return 21, 0

    def to_move(self, state):
        return state[1]

    def moves(self, state):
        return self.actions[: state[0]]

    def play(self, state, move):
        return state[0] - int(move), 1 - state[1]

    def payoffs(self, state):
        return None if state[0] else [2 * state[1] - 1, 1 - 2 * state[1]]

    def encode(self, view):
        return [view[0]]


class Table(NamedTuple):
    cards: tuple[int, ...]
    bets: tuple[str, ...]


class HighCard(parlour.Game):
    """Each seat has a card from 0 to 9, and doubles the stake or not. The higher card wins it."""

    actions = ("double up", "check")
    inputs = 12

    def start(self, rng):
        return Table(tuple(rng.sample(range(10), 2)), ())

    def to_move(self, table):
        return len(table.bets)

    def moves(self, table):
        return self.actions

    def play(self, table, move):
        return Table(table.cards, (*table.bets, move))

    def payoffs(self, table):
        won = 2 ** table.bets.count("double up") * (1 if table.cards[0] > table.cards[1] else -1)
        return [won, -won] if len(table.bets) == 2 else None

    def view(self, table, seat):
        return Table((table.cards[seat],), table.bets)

    def sample(self, view, rng):
        other = rng.choice([card for card in range(10) if card != view.cards[0]])
        return Table((other, *view.cards) if view.bets else (*view.cards, other), view.bets)

    def encode(self, view):
        return [view.cards[0], *(10 + self.actions.index(bet) for bet in view.bets)]


def nim_with(**members):
    return type("Nim", (Nim,), members)()


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def command(*words):
    return subprocess.run([sys.executable, "-B", "-m", "parlour", *words], capture_output=True, text=True, check=False)


def test_nim_is_learnt_perfectly():
    parlour.train(Nim(), "run", games=2000, settings={"measure_games": 0})
    _, logits = parlour.evaluate("run/latest.safetensors", np.eye(22), np.tile([[0], [1], [2]], (22, 1, 1)))
    winning = [pile for pile in range(22) if pile % 4]
    assert [logits[pile, :pile].argmax() + 1 for pile in winning] == [pile % 4 for pile in winning]


def test_a_search_plays_each_move_in_python_once():
    played = []

    def play(self, history, move):
        played.append((*history, move))
        return played[-1]

    def ended(self, history):
        return [0, 0] if len(history) == 4 else None

    members = {"start": lambda *_: (), "to_move": lambda _, history: len(history) % 2, "encode": lambda *_: []}
    game = nim_with(play=play, payoffs=ended, moves=lambda self, _: self.actions, **members)
    parlour.perft(game, 0)
    checking = len(played)
    parlour.analyse(game, "mcts:sims=5000")
    assert len(played) - 2 * checking == 3 + 9 + 27 + 81


def test_the_jobs_take_a_game_that_no_name_could_import():
    game = nim_with(start=lambda *_: (10, 0))
    result = parlour.tournament(game, "mcts:sims=200", "random", games=10, record="games.jsonl")
    assert result["game"] == "python:test_games.Nim"
    assert [row["agent"] for row in parlour.rate("games.jsonl")["ratings"]] == ["mcts:sims=200", "random"]
    assert parlour.replay("games.jsonl")["errors"] == []
    mistakes = [mistake for game in parlour.annotate("games.jsonl")["games"] for mistake in game["mistakes"]]
    assert mistakes and all(mistake["loss"] > 1 for mistake in mistakes)
    assert parlour.analyse(game, moves=["3"])["best"] == "3"
    assert parlour.odds(game, "mcts:sims=500", games=5)["win"] == 1
    assert parlour.samples(game, games=2).inputs[:, 11:].sum() == 0


def test_a_function_can_be_the_net_and_threads_change_nothing():
    def net(inputs, features):
        return np.zeros(len(inputs)), np.zeros(features.shape[:2])

    agent = parlour.searcher(net, sims=8)
    one, two = (parlour.match(HighCard(), agent, "random", games=40, threads=threads) for threads in (1, 2))
    assert (one["pairs"], one["points"]) == (two["pairs"], two["points"])


def test_an_agent_is_told_its_own_view_and_no_more():
    requests = []

    def bold(request):
        requests.append(request)
        return "double up" if request["view"]["cards"][0] > 4 else "check"

    result = parlour.match(HighCard(), bold, "random", games=400)
    assert result["points_ci"][0] > 0
    for request in requests:
        assert "start" not in request and len(request["view"]["cards"]) == 1
        assert request["history"] == request["view"]["bets"]
        inputs, features = parlour.encode(request)
        assert inputs[0, request["view"]["cards"][0]] == 1 and features.tolist() == [[[0], [1]]]
    requests.clear()
    parlour.match(type("Secret", (HighCard,), {"secret_moves": True})(), bold, "random", games=4)
    assert [request["history"] for request in requests] == [[]] * 4


def test_a_search_judges_by_the_view_alone():
    deals = {}
    for deal in range(60):
        deals.setdefault(HighCard().start(random.Random(deal)).cards, str(deal))
    first, second = next((a, b) for a in deals for b in deals if a[1] == b[1] and a[0] < a[1] < b[0])
    opinions = [parlour.analyse(HighCard(), position=deals[cards], moves="double up") for cards in (first, second)]
    assert opinions[0]["moves"] == opinions[1]["moves"]


def test_partners_share_their_result():
    def payoffs(self, state):
        return None if state[0] else [1, -1] * 2 if state[1] % 2 else [-1, 1] * 2

    game = nim_with(seats=4, sides=2, payoffs=payoffs, play=lambda _, s, move: (s[0] - int(move), (s[1] + 1) % 4))
    result = parlour.match(game, "mcts:sims=50", "random", games=20)
    assert result["draws"] == 0 and result["wins"] > result["losses"]


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_environments_take_a_game():
    api_test(parlour.env(HighCard()), num_cycles=10)
    env = parlour.env("openspiel:connect_four", "ansi")
    env.step(3)
    for twin in (copy.deepcopy(env), pickle.loads(pickle.dumps(env))):
        twin.step(3)
        assert twin.render().split()[-2:] == ["...o...", "...x..."] and "o" not in env.render()
    env = parlour.env(Fragile())
    with pytest.raises(RuntimeError, match="`play` raised KeyError"):
        for move in "1111112":
            env.step(env.moves.index(move))
    games = parlour.vector_env(Nim(), 2)
    games.reset()
    turns = [games.step([2, 0]) for _ in range(7)][-1]
    assert turns.payoffs.tolist() == [[1, -1], [0, 0]] and turns.inputs.argmax(axis=1).tolist() == [21, 14]


def mutate(self, state, move):
    state[:] = state[0] - int(move), 1 - state[1]
    return state


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"moves": lambda _, state: ["1", "4"]}, "at the start: `moves` gave `'4'`, which is not one of `actions`"),
        ({"moves": lambda _, state: ["1", "1"]}, "gave `'1'`, twice"),
        ({"moves": lambda _, state: ["1"] * (state[0] > 19)}, "after the moves [1, 1]: `moves` gave no move"),
        ({"to_move": lambda _, state: 2}, "`to_move` gave `2`, and the seats are 0 to 1"),
        ({"encode": lambda _, view: [22]}, "`encode` gave `22`, and the inputs are 0 to 21"),
        ({"encode": lambda _, view: [int(n == view[0]) for n in range(22)]}, "a 0 or 1 for each input"),
        ({"payoffs": lambda _, state: [0, 0]}, "it must give None until the game ends"),
        ({"payoffs": lambda _, state: None if state[0] else [1, 0]}, "one must lose what the other wins"),
        ({"payoffs": lambda _, state: None if state[0] else 1}, "a finite number for each of the 2 seats"),
        ({"play": lambda _, state, move: state, "longest": 300}, "(100 more), "),
        ({"play": lambda _, state, move: state}, "has not ended after 10000 moves"),
        ({"play": lambda _, state, move: None}, "must return one"),
        ({"play": lambda _, state, move: (random.randrange(state[0]), 0)}, "chance may act only in `start`"),
        ({"start": lambda _, rng: [21, 0], "play": mutate}, "`play` changed the state that it was given"),
        ({"view": lambda _, state, seat: state, "sample": lambda *_: (20, 0)}, "a state that has another view"),
        ({"view": lambda _, state, seat: state, "sample": lambda *_: (21, 1)}, "another seat to move"),
        ({"view": lambda _, state, seat: state}, "needs `view` and `sample`"),
        ({"encode": parlour.Game.encode}, "a game must define `encode`"),
        ({"actions": {"1", "2"}}, "`actions` must be a list"),
        ({"actions": [1, "1"]}, "`actions` has '1' twice"),
        ({"inputs": 0}, "`inputs` must be a whole number from 1 to 16384, not 0"),
        ({"seats": 5}, "`seats` must be a whole number from 2 to 4"),
    ],
)
def test_broken_rules_are_refused_before_any_work(members, message):
    with pytest.raises((RuntimeError, ValueError), match=re.escape(message)):
        parlour.train(nim_with(**members), "run", games=10)
    assert not Path("run").exists()


class Fragile(Nim):
    """Fails in one rare line, which has every move in its state."""

    def start(self, rng):
        return 21, 0, ""

    def play(self, state, move):
        if state[2] + move == "1111112":
            raise KeyError("oops")
        return *super().play(state, move), state[2] + move


@pytest.mark.parametrize(
    "job",
    [
        functools.partial(parlour.analyse, moves="1 1 1 1"),
        functools.partial(parlour.match, a="random", b="random", games=100_000),
        functools.partial(parlour.odds, agent="random", games=100_000),
        functools.partial(parlour.perft, depth=7),
    ],
)
def test_an_exception_gives_one_error_with_the_moves_that_show_it(job):
    message = r"after the moves \[1, 1, 1, 1, 1, 1, 2\]: `play` raised KeyError: 'oops' \(.*test_games.py, line \d+\)"
    with pytest.raises(RuntimeError, match=message) as caught:
        job(Fragile())
    assert isinstance(caught.value.__cause__, KeyError) and caught.value.moves == list("1111112")


def test_work_before_a_fault_is_kept(monkeypatch, caplog):
    calls = iter(range(10**9))

    def encode(self, view):
        if next(calls) > int(os.environ.get("FAIL_AFTER", 10**9)):
            raise OSError("the disk is gone")
        return [view[0]]

    game = nim_with(encode=encode, start=lambda _, rng: (rng.randint(15, 21), 0))
    whole = parlour.train(game, "whole", games=256, settings=QUICK)
    count = next(calls)
    monkeypatch.setenv("FAIL_AFTER", str(2 * count - 2000))
    with pytest.raises(RuntimeError, match=r"of deal \d+: `encode` raised OSError"):
        parlour.train(game, "run", games=256, settings=QUICK)
    monkeypatch.delenv("FAIL_AFTER")
    caplog.set_level("INFO")
    assert parlour.train(game, "run", games=256)["samples"] == whole["samples"]
    assert re.search(r"resuming from [1-9]\d+ games", caplog.text)


def test_a_changed_game_never_gets_a_stored_result():
    rare = {1000: 3}

    @functools.cache
    def most(pile):
        return rare.get(pile, 3)

    def make():
        return nim_with(moves=lambda self, state: self.actions[: min(state[0], most(state[0]))])

    jobs = [
        lambda: parlour.match(make(), "random", "random", games=10, out="match"),
        lambda: parlour.odds(make(), "random", games=10, out="odds"),
        lambda: parlour.train(make(), "train", games=10, settings=QUICK),
    ]
    for job in jobs * 2:
        job()
    # No game reaches this rule.
    rare[1000] = 2
    for job in jobs:
        with pytest.raises((ValueError, RuntimeError), match=r"before the game python:test_games\.Nim changed"):
            job()


def test_a_game_that_fills_a_cache_is_still_the_same():
    def moves(self, state):
        self.calls = getattr(self, "calls", 0) + 1
        return self.known.setdefault(state, self.actions[: state[0]])

    game = nim_with(moves=moves, known={})
    assert [parlour.match(game, "random", "random", games=n, out="match")["games"] for n in (10, 20)] == [10, 20]


def test_a_game_is_named_on_the_command_line_and_in_experiments():
    Path("nim.py").write_text(NIM)
    Path("takes.py").write_text("def most(pile): return 3")
    steps = """
        [[match]]
        game = "python:nim.Nim(pile={pile})"
        a = "mcts:sims=50"
        b = "random"
        games = 4
        record = "games.jsonl"
        sweep.pile = [5, 6]
    """
    Path("study.toml").write_text(textwrap.dedent(steps))
    assert command("run", "study.toml", "--out", "study").returncode == 0
    record = next(Path().rglob("*.jsonl"))
    assert json.loads(record.read_text().splitlines()[0])["game"].startswith("python:nim.Nim(pile=")
    assert command("replay", str(record)).returncode == 0
    Path("nim.py").write_text(
        "# A comment changes nothing.\n" + NIM.replace("inputs =", '"""Nor this."""\n    inputs =')
    )
    assert command("run", "study.toml", "--out", "study").returncode == 0
    Path("takes.py").write_text("def most(pile): return 2 if pile == 1000 else 3")
    assert "before the game python:nim.Nim(pile=5) changed" in command("run", "study.toml", "--out", "study").stderr


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("python:Nim", "should be python:MODULE.CLASS"),
        ("python:absent.Nim", "there is no module `absent`"),
        ("python:script.Nim", "defines no subclass of parlour.Game called `Nim`"),
        ("python:os.getcwd", "defines no subclass of parlour.Game"),
        ("python:test_games.HighCard(open('x'))", "must be plain values"),
        ("python:test_games.HighCard(size=3)", "takes no arguments"),
    ],
)
def test_a_wrong_name_runs_nothing(name, message, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("script.py").write_text("open('ran', 'w')")
    with pytest.raises(ValueError, match=re.escape(message)):
        parlour.perft(name, 1)
    assert not Path("ran").exists()


def test_a_net_plays_only_its_own_game_and_the_subclasses():
    parlour.train(Nim(), "run", games=1, settings=QUICK)
    net = "net:path=run/latest.safetensors,sims=0"
    assert "python:test_games.Nim" in str(parlour.match(Fragile(), net, net, games=2)["qualifications"])
    other = type("Other", (parlour.Game,), {key: value for key, value in vars(Nim).items() if key[0] != "_"})
    with pytest.raises(RuntimeError, match="that is another game"):
        parlour.match(other(), net, "random", games=2)
