"""Stored games are used only by the functions that played them."""

import random
from functools import partial

import numpy as np
import pytest

import parlour


def test_a_redefined_function_is_refused_even_if_vouched_for(tmp_path):
    duel = partial(parlour.match, "dominoes", b="greedy", out=tmp_path)

    def mine(request):
        return request["legal"][0]

    assert duel(mine, games=40) == duel(mine, games=40)

    def mine(request):
        return request["legal"][-1]

    for flags in [{"games": 40}, {"games": 80, "resume": True}]:
        with pytest.raises(ValueError, match="the agent python:mine changed"):
            duel(mine, **flags)


def test_two_lambdas_cannot_be_swapped(tmp_path):
    lambdas = [lambda request: request["legal"][0], lambda request: request["legal"][-1]]
    parlour.tournament("dominoes", [*lambdas, "random"], games=20, out=tmp_path)
    with pytest.raises(ValueError, match="changed how it plays"):
        parlour.tournament("dominoes", [*reversed(lambdas), "random"], games=20, out=tmp_path)


def test_a_function_with_its_own_random_numbers_must_be_vouched_for(tmp_path):
    lots = random.Random(1)
    duel = partial(parlour.match, "dominoes", lambda request: lots.choice(request["legal"]), "greedy", out=tmp_path)
    duel(games=40)
    with pytest.raises(ValueError, match="resume=True"):
        duel(games=60)
    assert duel(games=60, resume=True)["games"] == 60


def material(sign_in_endings):
    def net(inputs, features):
        ours, theirs = inputs[:, :64].sum(axis=1, dtype=int), inputs[:, 64:128].sum(axis=1, dtype=int)
        sign = np.where(ours + theirs <= 8, sign_in_endings, 1)
        return sign * np.tanh((ours - theirs) / 2), np.zeros(features.shape[:2])

    return parlour.searcher(net, sims=8)


def test_a_net_that_changes_only_at_eight_pieces_or_fewer_is_refused(tmp_path):
    duel = partial(parlour.match, "draughts", b="greedy", games=20, out=tmp_path)
    assert duel(material(1)) == duel(material(1))
    with pytest.raises(ValueError, match="searcher:net=net,sims=8 changed"):
        duel(material(-1), resume=True)


def test_a_worker_of_another_release_is_refused():
    pytest.importorskip("distributed")
    from parlour import _cluster

    with pytest.raises(RuntimeError, match=rf"a worker has parlour {parlour.__version__}, and the driver has 0\.1\.0"):
        _cluster.serve(b"", version="0.1.0")
