"""The PettingZoo environment."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import parlour
from parlour._env import Env

GAMES = [
    "draughts",
    "draughts:rules=household",
    "dominoes",
    "dominoes:players=3,hand=5",
    "dominoes:players=4,partners=yes,lead=double",
    "dominoes:players=4,partners=no,block=all",
    "dominoes:draw=yes",
    "dominoes:players=3,hand=5,draw=yes,score=points",
]


def after(game: str, start: str, moves: str = "") -> Env:
    env = parlour.env(game, render_mode="ansi")
    env.reset(options={"start": start})
    for move in moves.split():
        env.step(env.moves.index(move))
    return env


# PettingZoo advises against a dict of observation and mask in any environment but its own board games.
@pytest.mark.filterwarnings("ignore:Observation is not a NumPy array", "ignore:Observation space for each agent")
@pytest.mark.parametrize("game", GAMES)
def test_pettingzoos_own_tests_pass(game: str) -> None:
    api_test(parlour.env(game), num_cycles=300)
    seed_test(lambda: parlour.env(game))


@pytest.mark.parametrize("game", GAMES)
def test_random_games_stay_within_the_spaces_and_pay_out_at_the_end(game: str) -> None:
    env, rng = parlour.env(game), np.random.default_rng(1)
    for seed in range(15):
        env.reset(seed=seed)
        payoffs = []
        for agent in env.agent_iter():
            seen, reward, ended, _, _ = env.last()
            assert env.observation_space(agent).contains(seen)
            assert ended or reward == 0
            payoffs += [reward] if ended else []
            env.step(None if ended else rng.choice(np.flatnonzero(seen["action_mask"])))
        assert len(payoffs) == len(env.possible_agents) and max(payoffs) >= 0 >= min(payoffs)


def test_captures_with_the_same_ends_are_different_actions() -> None:
    env = after("draughts", "B:W14,15,22,23,29:BK10")
    legal = np.flatnonzero(env.observe("player_0")["action_mask"])
    assert {env.moves[action] for action in legal} == {"10x17x26x19x10", "10x19x26x17x10"}


def test_the_seat_that_huffs_moves_again() -> None:
    env = after("draughts:rules=household", "B:W14,27:B9,23", "9-13 huff-13")
    assert env.agent_selection == "player_1"
    env.step(env.moves.index("27x18"))
    assert env.rewards == {"player_0": -1, "player_1": 1}


def test_a_seat_sees_no_hidden_tile() -> None:
    deals = [after("dominoes:hand=2", f"6-6,6-2/6-5,{hidden}", "6-6 6-5") for hidden in ("0-0", "4-3")]
    first, second = ([env.observe(agent)["observation"] for env in deals] for agent in ("player_0", "player_1"))
    assert np.array_equal(first[0], first[1]) and not np.array_equal(second[0], second[1])


def test_only_the_drawer_sees_a_tile_and_the_reward_is_the_points() -> None:
    def drawing(first: str) -> Env:
        named = ["6-6", "3-2", "0-0", "1-1", first, "6-3"]
        rest = [tile for high in range(7) for low in range(high + 1) if (tile := f"{high}-{low}") not in named]
        start = f"6-6,3-2/0-0,1-1/{','.join([first, '6-3', *rest])}"
        return after("dominoes:hand=2,draw=yes,score=points", start, "6-6 draw draw 6-3")

    deals = [drawing("2-1"), drawing("5-4")]
    first, second = ([env.observe(agent)["observation"] for env in deals] for agent in ("player_0", "player_1"))
    assert np.array_equal(first[0], first[1]) and not np.array_equal(second[0], second[1])
    deals[1].step(deals[1].moves.index("3-2"))
    assert deals[1].rewards == {"player_0": 11, "player_1": -11}


def test_partners_are_rewarded_with_the_losers_pips() -> None:
    env = after("dominoes:rules=partnership,hand=1", "6-6/5-4/3-3/1-0", "6-6")
    assert list(env.rewards.values()) == [10, -10, 10, -10]


def test_a_draughts_seat_sees_its_own_men_first() -> None:
    env = after("draughts", "B:WK30:B1")
    assert list(np.flatnonzero(env.observe("player_0")["observation"][:128])) == [0, 96 + 29]
    assert list(np.flatnonzero(env.observe("player_1")["observation"][:128])) == [32 + 29, 64]


def test_an_illegal_action_is_refused_and_changes_nothing() -> None:
    env = after("draughts", "B:W21-32:B1-12")
    before = env.render()
    for action in (env.moves.index("1-5"), -1, len(env.moves), None):
        with pytest.raises(ValueError, match=r"legal moves are 9-13|a number below"):
            env.step(action)
    assert env.render() == before


def test_a_copy_goes_its_own_way() -> None:
    env = after("dominoes:hand=2", "6-6,6-2/6-5,0-0", "6-6")
    for twin in (copy.deepcopy(env), pickle.loads(pickle.dumps(env))):
        assert twin.render() == env.render()
        twin.step(twin.moves.index("6-5"))
        assert twin.render() != env.render()


def test_a_truncated_agent_steps_with_none():
    env = parlour.env("draughts")
    env.truncations = dict.fromkeys(env.agents, True)
    for _ in env.agent_iter():
        env.step(None)
    assert env.agents == []


def test_the_manuals_loop_plays_the_same_game_twice():
    manual = (Path(__file__).parents[3] / "docs" / "python.md").read_text()
    loop = manual.split("## PettingZoo")[1].split("```")[1].removeprefix("python")
    endings = set()
    for _ in range(2):
        names = {"parlour": parlour}
        exec(loop, names)
        endings.add(names["env"].observe("player_0")["observation"].tobytes())
    assert len(endings) == 1
