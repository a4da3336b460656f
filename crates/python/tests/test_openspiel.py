"""A few of OpenSpiel's games, of each kind. `benches/openspiel_games.py` tries them all."""

import json
import pickle
import random

import numpy as np
import pytest

import parlour


@pytest.mark.parametrize("name", ["tic_tac_toe", "pig(winscore=10)", "leduc_poker", "liars_dice", "oware", "euchre"])
def test_a_game_is_trained_and_played_and_its_records_replay_in_openspiel(name, tmp_path):
    game = parlour.openspiel(name)
    parlour.train(game, tmp_path / "run", games=4, settings={"hidden": 32, "measure_games": 0, "sims": 2})
    net = f"net:path={tmp_path}/run/latest.safetensors,sims=2"
    parlour.match(f"openspiel:{name}", net, "random", games=2, record=tmp_path / "games.jsonl")
    assert parlour.replay(tmp_path / "games.jsonl")["errors"] == []
    record = json.loads((tmp_path / "games.jsonl").read_text().splitlines()[0])
    state = game.start(random.Random(int(record["start"] or 0)))
    for written in record["moves"]:
        state = game.play(state, getattr(state, "state", state).string_to_action(written))
    assert (game.payoffs(state)[0] > 0) == (record["result"][0] == "win")
    assert pickle.loads(pickle.dumps(game)) is game


@pytest.mark.parametrize("name", ["connect_four", "mancala"])
def test_the_native_encoding_is_that_of_encode(name):
    game, seen = parlour.openspiel(name), []

    def first(request):
        seen.append(request)
        return request["legal"][0]

    parlour.match(game, first, "random", games=2)
    for request in seen:
        state = game.start(None)
        for written in request["history"]:
            state = game.play(state, state.string_to_action(written))
        assert request["inputs"] == game.encode(state) and request["view"] == str(state)
    assert len({tuple(request["inputs"]) for request in seen}) == len({request["view"] for request in seen})


def test_moves_are_read_and_written_as_openspiel_writes_them():
    found = parlour.analyse(parlour.openspiel("connect_four"), "mcts:sims=300", moves="x3 o0 x3 o0 x3 o0")
    assert found["best"] == "x3"
    assert all([move[0] for move in row["line"][:2]] in (["x"], ["x", "o"]) for row in found["moves"])
    moves = ["Choose local board 4", "Local board 4: x(0,0)"]
    assert parlour.analyse("openspiel:ultimate_tic_tac_toe", "random", moves=moves)["best"].startswith("Local board 0")
    with pytest.raises(ValueError, match="move 2: `x3` is not legal here; the legal moves are o0, o1"):
        parlour.analyse("openspiel:connect_four", moves="x3 x3")


def test_a_search_cannot_see_the_next_roll():
    game = parlour.openspiel("pig(winscore=10)")
    rolls = {str(game.play(game.start(random.Random(deal)), 0).state): str(deal) for deal in range(40)}
    assert len(rolls) == 6
    opinions = [parlour.analyse(game, "mcts:sims=50", position=deal)["moves"] for deal in rolls.values()]
    assert all(opinion == opinions[0] for opinion in opinions)


def test_the_dice_are_fair():
    game, rng = parlour.openspiel("pig"), random.Random(0)
    totals = [game.play(game.play(game.start(rng), 0), 0).state.history() for _ in range(3600)]
    counts = np.bincount([6 * history[1] + history[3] for history in totals])
    # Chi-squared with 35 degrees of freedom is above 67 one time in a thousand.
    assert ((counts - 100) ** 2 / 100).sum() < 67


@pytest.mark.parametrize("name", ["leduc_poker", "liars_dice", "phantom_ttt"])
def test_a_sample_keeps_what_the_seat_knows_and_varies_the_rest(name):
    game, rng = parlour.openspiel(name), random.Random(0)
    state = game.start(rng)
    state = game.play(state, game.moves(state)[0])
    view = game.view(state, 1)
    samples = [game.sample(view, rng) for _ in range(50)]
    assert {str(game.view(sample, 1)) for sample in samples} == {state.state.information_state_string(1)}
    assert len({sample.state.information_state_string(0) for sample in samples}) >= 5


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("goofspiel", "do not take turns"),
        ("catch", "2 to 4 players, and it has 1"),
        ("tiny_hanabi", "all on one side"),
        ("first_sealed_auction", "does not lose just what the other wins"),
        ("skat", "cannot draw a state that fits"),
        ("misere", "needs parameters"),
        ("pig(colour=3)", "Unknown parameter 'colour'"),
        ("connect4", "The choices are 2048, "),
    ],
)
def test_a_game_that_does_not_fit_is_refused_with_the_reason(name, reason):
    with pytest.raises(ValueError, match=reason):
        parlour.match(f"openspiel:{name}", "random", "random", games=2)
