"""A function as a net: self-play, search, the encoder and curves."""

import json
import pickle
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import parlour

NETS = Path(__file__).parents[2] / "agents/nets"
FILES = {
    "draughts": NETS / "draughts-english.safetensors",
    "draughts:rules=household": NETS / "draughts-household.safetensors",
}


def net_file(game, folder):
    """The weights of a net that looks at turns."""
    if game in FILES:
        return FILES[game]
    parlour.train(game, folder / "run", games=3000, settings={"afterstates": False, "measure_games": 0})
    return folder / "run/latest.safetensors"


def zeros(inputs, features):
    return np.zeros(len(inputs)), np.zeros(features.shape[:2])


def material(inputs, features):
    lead = inputs[:, :64].sum(axis=1, dtype=int) - inputs[:, 64:128].sum(axis=1, dtype=int)
    return np.tanh(lead / 2), np.zeros(features.shape[:2])


class Counted:
    """A net that fails, in the given way, after so many calls."""

    __name__ = "counted"

    def __init__(self, calls=None, failure=None):
        self.batches, self.calls, self.failure = [], calls, failure

    def __call__(self, inputs, features):
        self.batches.append(len(inputs))
        is_due = self.calls is not None and len(self.batches) > self.calls
        return (self.failure if is_due else material)(inputs, features)


@pytest.mark.parametrize(
    ("game", "teacher"), [("draughts", "search"), ("dominoes", "search"), ("dominoes", "rollouts")]
)
def test_a_function_plays_the_games_of_its_weights_file_in_any_batches(game, teacher, tmp_path):
    play = partial(parlour.samples, game, games=6, settings={"sims": 4, "teacher": teacher, "quiet_plies": 8}, seed=3)
    file = net_file(game, tmp_path)
    direct, net = play(net=file), partial(parlour.evaluate, file)
    together, apart = play(net=net, threads=1), play(net=net, threads=3, batch=4)
    np.testing.assert_equal(tuple(together), tuple(apart))
    # Rounding may part two searches late in a game.
    np.testing.assert_equal(together.inputs[:5], direct.inputs[:5])
    np.testing.assert_allclose(together.policy[:5, :2], direct.policy[:5, :2], atol=1e-3)


def test_samples_tell_their_game_ply_seat_and_result_and_still_unpack_as_five():
    samples = pickle.loads(pickle.dumps(parlour.samples("dominoes:players=3", games=30, seed=1)))
    inputs, _, _, _, value = samples
    assert len(inputs) == len(value) == len(samples.game) and set(samples.game) == set(range(30))
    assert (samples.seat == samples.ply % 3).all() and {-1, 1} <= set(samples.result) <= {-1, 0, 1}
    assert (np.diff(samples.ply)[np.diff(samples.game) == 0] > 0).all()
    for game in range(30):
        assert len(set(samples.seat[(samples.game == game) & (samples.result == 1)])) <= 1
    assert np.corrcoef(samples.result, value)[0, 1] > 0.3


def test_samples_come_from_the_teacher_and_the_tables_that_are_named(tmp_path):
    parlour.endgames("build", pieces=3, out=tmp_path)
    changes = [{}, {"teacher": "alphabeta"}, {"tables": tmp_path}]
    values = {parlour.samples("draughts", games=40, settings={"sims": 2, **more}).value.tobytes() for more in changes}
    assert len(values) == 3
    with pytest.raises(ValueError, match="alphabeta"):
        parlour.samples("draughts", games=1, net=zeros, settings={"teacher": "alphabeta"})


def test_many_games_share_each_call():
    net = Counted()
    parlour.samples("draughts", games=400, net=net, settings={"sims": 2, "quiet_plies": 6})
    assert np.mean(net.batches) > 50


def test_a_searcher_plays_matches_and_tournaments_and_analyses():
    player = parlour.searcher(material, sims=24, tree_reuse=False)
    result = parlour.match("draughts", player, lambda request: request["legal"][0], games=20)
    assert result["score"] > 0.8 and result["agents"][0] == "searcher:net=material,sims=24,tree_reuse=no"
    assert parlour.tournament("dominoes", parlour.searcher(zeros, sims=4), "greedy", "random", games=4)["games"] == 12
    assert parlour.analyse("draughts", player, position="B:W14,15,23:B10")["best"] == "10x19x26"


def broken(*_):
    raise ZeroDivisionError("mine")


@pytest.mark.parametrize(
    ("failure", "error", "message"),
    [
        (broken, ZeroDivisionError, "mine"),
        (lambda i, f: (np.zeros((len(i), 2)), np.zeros(f.shape[:2])), ValueError, "values of shape"),
        (lambda i, f: (np.zeros(len(i)), np.zeros(f.shape)), ValueError, "logits of shape"),
        (lambda i, f: None, TypeError, "two arrays"),
        (lambda i, f: (np.full(len(i), np.nan), np.zeros(f.shape[:2])), RuntimeError, "NaN as a value"),
        (lambda i, f: (np.zeros(len(i)), np.full(f.shape[:2], np.inf)), RuntimeError, "inf as a logit"),
    ],
)
def test_a_failing_net_is_named_and_finished_games_are_kept(failure, error, message):
    play, whole = partial(parlour.samples, "draughts", games=16, settings={"sims": 2}, threads=1), Counted()
    all_games = play(net=whole)
    with pytest.raises(error, match=message) as raised:
        play(net=Counted(len(whole.batches) - 2, failure))
    kept = raised.value.samples
    assert 8 < len(set(kept.game)) < 16
    np.testing.assert_equal(kept.value, all_games.value[np.isin(all_games.game, kept.game)])


def test_a_match_keeps_the_games_that_finished_before_its_net_failed(tmp_path):
    def duel(net, folder):
        player = parlour.searcher(net, sims=2)
        return parlour.match("draughts", player, "random", games=32, threads=1, out=tmp_path / folder)

    whole, checked, resumed = Counted(), Counted(), Counted()
    result = duel(whole, "whole")
    duel(checked, "whole")
    with pytest.raises(ZeroDivisionError):
        duel(Counted(len(whole.batches) - 2, broken), "broken")
    assert duel(resumed, "broken") == result
    # Any stored match asks the net again, to see that it is the same.
    assert sum(resumed.batches) - sum(checked.batches) < sum(whole.batches) / 4


def test_a_folder_is_not_resumed_with_a_net_that_has_changed(tmp_path):
    duel = partial(parlour.match, "draughts", b="random", games=2, out=tmp_path)
    duel(parlour.searcher(zeros, sims=2, name="mine"))
    with pytest.raises(ValueError, match="the net in searcher:net=mine,sims=2 changed"):
        duel(parlour.searcher(material, sims=2, name="mine"))


def test_samples_of_a_game_for_points_have_its_payoffs():
    data = parlour.samples("dominoes:draw=yes,score=points", games=50, seed=1)
    # A loser who is left with the double blank gives nothing away.
    assert np.all((np.sign(data.payoff) == data.result) | (data.payoff == 0))
    assert data.payoff.max() > 10 and np.abs(data.value).max() <= 1


@pytest.mark.parametrize("game", ["draughts:rules=household", "dominoes:players=3,lead=double", "dominoes:draw=yes"])
def test_an_encoded_request_gives_the_move_of_the_net_itself(game, tmp_path):
    file = net_file(game, tmp_path)

    def policy(request):
        return request["legal"][parlour.evaluate(file, *parlour.encode(request))[1][0].argmax()]

    def moves(agent, name):
        parlour.match(game, agent, "random", games=3, openings="start", record=tmp_path / name, threads=1)
        return [json.loads(line)["moves"] for line in (tmp_path / name).read_text().splitlines()]

    assert moves(policy, "a.jsonl") == moves(f"net:path={file},sims=0", "b.jsonl")


def test_planes_show_the_board_from_the_movers_side():
    request = {"game": "draughts", "start": "W:W32,K18:B1,K5", "history": [], "legal": ["32-28"]}
    boards = parlour.planes(parlour.encode(request).inputs)
    assert np.argwhere(boards).tolist() == [[0, 0, 0, 1], [0, 1, 3, 4], [0, 2, 7, 6], [0, 3, 6, 7]]
    with pytest.raises(ValueError, match="`history` must be a list"):
        parlour.encode(request | {"history": "11-15"})


def test_logged_curves_are_compared_with_ours_over_seeds(tmp_path):
    scores = []
    for seed in (1, 2):
        for games in (100, 200):
            result = parlour.match("dominoes", "random", "greedy", games=50, seed=seed + games)
            parlour.log(tmp_path / f"mine-seed-{seed}", result, games=games, seconds=1.5, value_loss=0.5)
        scores.append(result["score"])
    with pytest.raises(ValueError, match="reached 200 games"):
        parlour.log(tmp_path / "mine-seed-1", result, games=100, seconds=1)
    parlour.train("dominoes", tmp_path / "ours", games=64)
    with pytest.raises(RuntimeError, match="other work"):
        parlour.log(tmp_path / "ours", result, games=100, seconds=1)
    rows = parlour.curves(*sorted(tmp_path.iterdir()), out=tmp_path / "both")["rows"]
    assert [(row["run"], row["seeds"]) for row in rows if row["opponent"] == "greedy"] == [("mine", 2), ("ours", 1)]
    assert rows[0]["score"] == pytest.approx(np.mean(scores)) and "<svg" in (tmp_path / "both/report.html").read_text()

    steps = "[[train]]\nname = 'ours'\ngame = 'dominoes'\ngames = 64\nseeds = 2\n[[curves]]\n"
    (tmp_path / "study.toml").write_text(f"{steps}runs = ['@ours', '{tmp_path / 'mine-seed-1'}']")
    rows = parlour.run(tmp_path / "study.toml", out=tmp_path / "study")["runs"][-1]["result"]["rows"]
    assert {(row["run"], row["seeds"]) for row in rows} == {("ours", 2), ("mine", 1)}


def test_a_second_run_in_one_process_logs_its_own_cpu_time(tmp_path, monkeypatch):
    result = parlour.match("dominoes", "random", "greedy", games=2)

    def log(run, games, seconds, clock, cpu_clock):
        monkeypatch.setattr(parlour._log._Moment, "now", lambda: parlour._log._Moment(clock, cpu_clock))
        parlour.log(tmp_path / run, result, games=games, seconds=seconds)
        return float((tmp_path / run / "metrics.csv").read_text().splitlines()[-1].split(",")[4])

    monkeypatch.setattr(parlour._log, "_last_logged", [parlour._log._Moment(0, 0)])
    assert [log("first", 1, 10, 10, 20), log("first", 2, 20, 20, 40)] == [20, 40]
    # Half of the time before its first point was not the second run's.
    assert [log("second", 1, 5, 30, 50), log("second", 2, 10, 35, 55)] == [5, 10]
