"""The rules of examples/all_fives.py."""

import random
import sys
from pathlib import Path

import pytest

import parlour

sys.path.append(str(Path(__file__).parents[3] / "examples"))
from all_fives import TILES, AllFives, State, Table, greedy

GAME = AllFives()


def after(first, second, moves, boneyard=()):
    state = State(Table(), (tuple(first), tuple(second)), tuple(boneyard))
    for move in moves.split():
        assert move in GAME.moves(state)
        state = GAME.play(state, move)
    return state


@pytest.mark.parametrize(
    ("moves", "scores"),
    [
        ("6-4", (10, 0)),
        ("5-5", (10, 0)),
        ("5-5 5-0", (10, 10)),
        ("5-5 5-0 5-4", (10, 10)),
        ("5-4 4-4", (0, 0)),
        ("6-4 4-4 6-2", (20, 0)),
    ],
)
def test_ends_that_add_up_to_a_multiple_of_five_score_and_a_double_counts_both_halves(moves, scores):
    assert after([(6, 4), (5, 5), (5, 4), (6, 2)], [(5, 0), (4, 4), (1, 1)], moves).table.scores == scores


def test_a_star_chooses_the_double_of_two_equal_ends():
    hands = [(5, 5), (3, 1), (5, 2)], [(5, 3), (5, 1), (0, 0)]
    assert after(*hands, "5-5 5-3 3-1 1-5 5-2").table.ends == ((2, False), (5, True))
    assert after(*hands, "5-5 5-3 3-1 1-5 5-2*").table.ends == ((2, False), (5, False))


def test_a_player_draws_until_a_tile_fits_and_must_lay_it():
    state = after([(6, 6), (0, 0)], [(1, 1)], "6-6 draw", [(2, 2), (6, 3), (6, 1)])
    assert (GAME.moves(state), state.boneyard) == (["6-3"], ((6, 1),))


def test_the_lighter_hand_scores_the_difference_to_the_nearest_five():
    assert GAME.payoffs(after([(6, 6)], [(4, 4)], "6-6")) == [10, -10]
    assert GAME.payoffs(after([(6, 6), (5, 4)], [(1, 1)], "6-6 pass pass")) == [-5, 5]


def test_a_sample_has_every_tile_once_and_fits_what_the_other_player_has_shown():
    rng = random.Random(1)
    for _ in range(100):
        state = GAME.start(rng)
        while GAME.payoffs(state) is None:
            other = 1 - state.table.seat
            sampled = GAME.sample(GAME.view(state, 1 - other), rng)
            assert GAME.view(sampled, 1 - other) == GAME.view(state, 1 - other)
            assert sorted([*sampled.hands[0], *sampled.hands[1], *sampled.boneyard, *state.table.laid]) == TILES
            for hand in (state.hands[other], sampled.hands[other]):
                assert all(state.table.lacks[other].isdisjoint(tile) for tile in hand)
            state = GAME.play(state, rng.choice(GAME.moves(state)))


def test_taking_points_beats_random_play():
    assert parlour.match(GAME, greedy, "random", games=100)["points_ci"][0] > 0
