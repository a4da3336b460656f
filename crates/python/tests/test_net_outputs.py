"""What a PyTorch net usually returns plays as plain arrays do."""

import numpy as np
import pytest

import parlour


def plain(inputs, features):
    """Its numbers are exact in 16 bits."""
    lead = inputs[:, :64].sum(axis=1, dtype=int) - inputs[:, 64:128].sum(axis=1, dtype=int)
    return np.clip(lead / 4, -1, 1), (features[:, :, 0] % 5 - 2.0) / 2


class Tensor:
    """As a PyTorch tensor with a gradient, it refuses to become an array until it is detached."""

    def __init__(self, array, is_attached=True):
        self.array, self.is_attached = array, is_attached

    def __array__(self, *_, **__):
        return self.numpy()

    def numpy(self):
        if self.is_attached:
            raise RuntimeError("Can't call numpy() on Tensor that requires grad")
        return self.array

    def detach(self):
        return Tensor(self.array, is_attached=False)

    def cpu(self):
        return self

    def float(self):
        return self


def play(net):
    settings = {"sims": 4, "quiet_plies": 4}
    return vars(parlour.samples("draughts", games=3, net=net, settings=settings, threads=1))


FORMS = {
    "a column of values": lambda values, logits: (values[:, None], logits),
    "squeezed": lambda values, logits: (values.squeeze(), logits.squeeze()),
    "a column of logits": lambda values, logits: (values, logits[:, :, None]),
    "float16": lambda values, logits: (values.astype(np.float16), logits.astype(np.float16)),
    "transposed in memory": lambda values, logits: (values, np.asfortranarray(logits, np.float32)),
    "lists": lambda values, logits: [values.tolist(), logits.tolist()],
    "tensors": lambda values, logits: (Tensor(values[:, None]), Tensor(logits)),
    "lists of tensors": lambda values, logits: (list(map(Tensor, values)), list(map(Tensor, logits))),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_usual_form_plays_the_same_games(form):
    np.testing.assert_equal(play(lambda *turns: FORMS[form](*plain(*turns))), play(plain))


@pytest.mark.parametrize("mask", [-np.inf, np.finfo(np.float64).min])
def test_a_masked_legal_move_gets_no_share_of_the_policy(mask):
    def net(inputs, features):
        values, logits = plain(inputs, features)
        logits[:, 0] = mask
        return values, logits

    policy = play(net)["policy"]
    assert policy[:, 0].max() < 1e-6
    np.testing.assert_allclose(policy.sum(axis=1), 1, atol=1e-4)


def softmax(logits):
    return np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)


@pytest.mark.parametrize(
    ("form", "error", "message"),
    [
        (lambda values, logits: (values, softmax(logits)), RuntimeError, "probabilities"),
        (lambda values, logits: (values, softmax(logits).astype(np.float16)), RuntimeError, "probabilities"),
        (lambda values, logits: (logits, values), ValueError, "return the values first"),
    ],
)
def test_a_usual_mistake_is_named(form, error, message):
    with pytest.raises(error, match=message):
        play(lambda *turns: form(*plain(*turns)))
