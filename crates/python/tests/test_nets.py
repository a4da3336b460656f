"""Samples as arrays, and weights files that pass between NumPy and parlour."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

import parlour


def forward(weights: dict[str, NDArray[Any]], samples: parlour.Samples) -> tuple[NDArray[Any], NDArray[Any]]:
    """The formulas of docs/nets.md."""
    hidden = np.clip(samples.inputs @ weights["hidden.weight"] + weights["hidden.bias"], 0, 4)
    head = hidden @ weights["head.weight"].T + weights["head.bias"]
    value = np.tanh(np.maximum(head, head / 8) @ weights["value.weight"] + weights["value.bias"])
    by_feature = hidden @ weights["policy.weight"].T + weights["policy.bias"]
    return value, by_feature[np.arange(len(hidden))[:, None, None], samples.features].sum(axis=2)


@pytest.fixture(scope="module", params=["draughts:rules=household", "dominoes:lead=double"])
def trained(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> tuple[str, Path]:
    out = tmp_path_factory.mktemp("run")
    games = 500 if "draughts" in request.param else 10_000
    parlour.train(request.param, out, games=games, settings={"measure_games": 0, "afterstates": False}, seed=1)
    return request.param, out / "latest.safetensors"


def test_samples_are_targets_over_the_legal_moves_on_any_number_of_threads(trained: tuple[str, Path]) -> None:
    game, net = trained
    samples, again = (parlour.samples(game, games=20, net=net, seed=4, threads=threads) for threads in (1, 2))
    np.testing.assert_equal(vars(samples), vars(again))
    assert len(samples.value) >= 20 and np.abs(samples.value).max() <= 1
    assert (samples.legal.sum(axis=1) >= 2).all() and not samples.policy[~samples.legal].any()
    np.testing.assert_allclose(samples.policy.sum(axis=1), 1, atol=1e-4)


def test_numpy_computes_the_same_outputs_from_a_weights_file(trained: tuple[str, Path]) -> None:
    game, net = trained
    samples = parlour.samples(game, games=20, net=net)
    ours = parlour.evaluate(net, samples.inputs, samples.features)
    for computed, expected in zip(forward(load_file(net), samples), ours, strict=True):
        assert np.ptp(expected) > 0.5
        np.testing.assert_allclose(computed, expected, atol=0.02)


def test_a_net_trained_in_numpy_plays_here(trained: tuple[str, Path], tmp_path: Path) -> None:
    game, teacher = trained
    samples = parlour.samples(game, games=100 if "draughts" in game else 3000, net=teacher)
    weights = {name: np.zeros_like(tensor) for name, tensor in load_file(teacher).items()}
    for _ in range(30):
        chances = np.exp(weights["policy.bias"][samples.features].sum(axis=2)) * samples.legal
        error = samples.policy - chances / chances.sum(axis=1, keepdims=True)
        np.add.at(weights["policy.bias"], samples.features, error[:, :, None] / len(error))
    save_file(weights, tmp_path / "own.safetensors", {"parlour": json.dumps({"format": 1, "game": game})})
    result = parlour.match(game, f"net:path={tmp_path / 'own.safetensors'},sims=0", "random", games=1200)
    assert result["score_ci"][0] > 0.5


def test_arrays_of_another_game_are_refused(trained: tuple[str, Path]) -> None:
    with pytest.raises(ValueError, match="the net is for"):
        parlour.evaluate(trained[1], np.zeros((1, 5)), np.zeros((1, 2, 2)))


def test_a_net_that_looks_at_afterstates_guides_samples_but_does_not_evaluate_them() -> None:
    net = Path(__file__).parents[2] / "agents/nets/dominoes.safetensors"
    samples = parlour.samples("dominoes", games=2, net=net)
    with pytest.raises(ValueError, match="looks at afterstates"):
        parlour.evaluate(net, samples.inputs, samples.features)
