"""What a learner of its own needs: many games at once, and policies that state their probabilities."""

import os
import random
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import parlour


@parlour.policy
def uniform(request):
    return dict.fromkeys(request["legal"], 1 / len(request["legal"]))


def random_steps(game, n, seed, steps):
    env, rng = parlour.vector_env(game, n), np.random.default_rng(0)
    turns = [env.reset(seed=seed)]
    for _ in range(steps):
        turns.append(env.step(rng.integers(turns[-1].legal.sum(1))))
    return turns


def test_a_vector_env_shows_each_turn_as_encode_does_and_restarts():
    env, rng = parlour.vector_env("draughts:rules=household", 2), np.random.default_rng(1)
    first = turns = env.reset()
    history = []
    while not turns.done[0]:
        moves = env.moves()[0]
        request = {"game": "draughts:rules=household", "seat": int(turns.seat[0]), "history": history, "legal": moves}
        inputs, features = parlour.encode(request)
        assert (turns.inputs[0] == inputs).all() and (turns.features[0, turns.legal[0]] == features).all()
        assert not turns.payoffs[0].any() and turns.inputs.shape == (2, env.inputs)
        columns = rng.integers(turns.legal.sum(1))
        history.append(moves[columns[0]])
        turns = env.step(columns)
    assert (turns.inputs[0] == first.inputs[0]).all() and turns.seat[0] == 0
    assert sorted(turns.payoffs[0]) in ([-1, 1], [0, 0])


def test_random_play_in_a_vector_env_has_the_exact_odds():
    payoffs = np.concatenate([turns.payoffs[turns.done] for turns in random_steps("dominoes:hand=2", 200, 1, 400)])
    exact = parlour.odds("dominoes:hand=2", "random", exact=True)
    assert len(payoffs) > 10_000 and (payoffs.sum(1) == 0).all()
    assert payoffs[:, 0].mean() == pytest.approx(exact["win"] - exact["loss"], abs=0.03)


def test_a_seed_fixes_a_vector_envs_deals_and_points_are_paid():
    game = "dominoes:players=3,draw=yes,score=points"
    one, same, other = (random_steps(game, 20, seed, 60) for seed in (5, 5, 6))
    assert (one[-1].inputs == same[-1].inputs).all() and (one[0].inputs != other[0].inputs).any()
    assert one[0].payoffs.shape == (20, 3) and max(turns.payoffs.max() for turns in one) > 1


def test_a_wrong_step_plays_nothing():
    env = parlour.vector_env("draughts", 2)
    with pytest.raises(ValueError, match="`reset` before"):
        env.step([0, 0])
    env.reset()
    before = env.moves()
    wrong = {"game 1 has no move in column 7": [0, 7], "column -1": [0, -1], "each of 2": [0], "whole": [0.0, 1.0]}
    for cause, columns in wrong.items():
        with pytest.raises(ValueError, match=cause):
            env.step(columns)
    assert env.moves() == before
    for n in (-1, 0, 10**6):
        with pytest.raises(ValueError, match="number of games"):
            parlour.vector_env("draughts", n)


def test_a_vector_env_takes_a_game_in_python_and_outlives_its_exception():
    class Race(parlour.Game):
        actions, inputs, is_broken = ("1", "2"), 5, False

        def start(self, rng):
            return 4, 0

        def to_move(self, state):
            return state[1]

        def moves(self, state):
            return self.actions[: state[0]]

        def play(self, state, move):
            assert not self.is_broken
            return state[0] - int(move), 1 - state[1]

        def payoffs(self, state):
            return None if state[0] else [2 * state[1] - 1, 1 - 2 * state[1]]

        def encode(self, view):
            return [view[0]]

    env = parlour.vector_env(race := Race(), 2)
    env.reset()
    race.is_broken = True
    with pytest.raises(RuntimeError, match="`play` raised"):
        env.step([0, 0])
    race.is_broken = False
    env.reset()
    assert env.step([1, 0]).inputs.argmax(1).tolist() == [2, 3]
    assert env.step([1, 1]).payoffs.tolist() == [[-1, 1], [0, 0]]


def test_a_uniform_policy_has_exactly_the_figures_of_random():
    assert parlour.exploit("dominoes:hand=2", uniform)["score"] == parlour.exploit("dominoes:hand=2", "random")["score"]
    ours, built_in = (
        parlour.odds("dominoes:hand=2", agent, exact=True, hand="6-1,5-1") for agent in (uniform, "random")
    )
    assert ours["exact"] and ours["win"] == pytest.approx(built_in["win"], abs=1e-12)


def test_probabilities_go_to_the_moves_that_they_name():
    def heaviest(request):
        def weight(move):
            ends = [0, 0] if move == "pass" else [int(end) for end in move.split("-")]
            return sum(ends), max(ends), ends[0]

        return {max(request["legal"], key=weight): np.float32(0.999), "no move": 0}

    game = "dominoes:hand=2"
    assert parlour.exploit(game, parlour.policy(heaviest))["score"] == parlour.exploit(game, "greedy")["score"]
    pairs = [parlour.match("dominoes", agent, "random", games=100)["pairs"] for agent in (heaviest, "greedy")]
    assert pairs[0] == pairs[1]
    with pytest.raises(ValueError, match="cannot tell the chance"):
        parlour.exploit(game, heaviest, exact=True)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (lambda legal: legal[0], "must return {move: probability}"),
        (lambda legal: {"7-7": 1}, "probability to '7-7'"),
        (lambda legal: dict.fromkeys(legal, 1), "add up to 1"),
        (lambda legal: {legal[0]: 2, legal[1]: -1}, "add up to 1"),
        (lambda legal: {legal[0]: float("nan")}, "add up to 1"),
    ],
)
def test_a_policy_that_fails_midway_gives_its_error_and_stores_nothing_wrong(reply, cause, tmp_path):
    is_broken = True

    @parlour.policy
    def mine(request):
        return reply(request["legal"]) if is_broken and request["history"] == ["6-5"] else uniform(request)

    question = {"game": "dominoes:hand=2", "hand": "6-5,1-0"}
    with pytest.raises((TypeError, ValueError), match=cause):
        parlour.exploit(**question, agent=mine, out=tmp_path)
    is_broken = False
    assert (
        parlour.exploit(**question, agent=mine, out=tmp_path)["score"]
        == parlour.exploit(**question, agent="random")["score"]
    )


def test_a_request_has_the_open_ends_and_a_seed_that_repeats_on_any_threads():
    seeds = []

    def chooser(request):
        seeds.append(request["seed"])
        assert len(request["ends"]) == (2 if request["history"] else 0)
        assert all(
            move == "pass" or not request["ends"] or int(move[0]) in request["ends"] for move in request["legal"]
        )
        return random.Random(request["seed"]).choice(request["legal"])

    one = parlour.match("dominoes", chooser, "greedy", games=60, threads=1)
    assert len(set(seeds)) > 0.9 * len(seeds)
    assert one == parlour.match("dominoes", chooser, "greedy", games=60, threads=3)


def test_the_ppo_example_learns_a_policy_that_plays_and_searches():
    example = Path(__file__).parents[3] / "examples" / "ppo.py"
    call = [sys.executable, example, "--game", "dominoes:hand=2", "--steps", "130000", "--games", "200"]
    printed = subprocess.check_output(call, env={**os.environ, "OPENBLAS_NUM_THREADS": "1"}, text=True)
    responses = {name: float(score) for score, name in re.findall(r"response scores (.*)% against (.*)", printed)}
    assert "Its search scores" in printed and responses["the policy"] < responses["random"] - 2, printed
