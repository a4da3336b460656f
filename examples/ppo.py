"""PPO for dominoes by self-play, in NumPy alone. parlour plays the games, and measures what this file learns.

    python examples/ppo.py --steps 3_000_000 --seed 1

docs/reinforcement-learning.md explains each step.
"""

import argparse
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

import parlour

Array: TypeAlias = NDArray[Any]

GAMES, ROLLOUT, HIDDEN = 1024, 32, 64
EPOCHS, BATCH, LEARNING_RATE = 2, 512, 2e-3
CLIP, ENTROPY, LAMBDA = 0.2, 0.02, 0.8


class Experience(NamedTuple):
    """One row for each turn."""

    inputs: Array
    features: Array
    legal: Array
    column: Array
    chance: Array
    advantage: Array
    target: Array


def softmax(logits: Array, legal: Array) -> Array:
    logits = np.where(legal, logits, -np.inf)
    weights = np.exp(logits - logits.max(1, keepdims=True))
    return np.asarray(weights / weights.sum(1, keepdims=True))


class Net:
    """One hidden layer. Its last output is the value, and a move's logit is the sum of the outputs of its features."""

    def __init__(self, inputs: int, move_features: int, rng: np.random.Generator) -> None:
        first = rng.normal(0, 0.1, (inputs, HIDDEN))
        self.weights = [first.astype(np.float32), np.zeros((HIDDEN, move_features + 1), np.float32)]
        self.moments = [np.zeros((2, *weight.shape), np.float32) for weight in self.weights]

    def forward(self, inputs: Array, features: Array) -> tuple[Array, Array, Array]:
        hidden = np.maximum(inputs @ self.weights[0], 0)
        outputs = hidden @ self.weights[1]
        rows = np.arange(len(inputs))[:, None, None]
        return hidden, np.tanh(outputs[:, -1]), outputs[rows, features].sum(2)

    def __call__(self, inputs: Array, features: Array) -> tuple[Array, Array]:
        """The values and the logits, as `parlour.searcher` takes them."""
        return self.forward(inputs, features)[1:]

    def gradients(self, batch: Experience) -> list[Array]:
        """Those of the clipped objective, the entropy bonus and the squared error of the values."""
        hidden, values, logits = self.forward(batch.inputs, batch.features)
        chances, rows = softmax(logits, batch.legal), np.arange(len(values))
        ratio = chances[rows, batch.column] / batch.chance
        is_clipped = np.where(batch.advantage > 0, ratio > 1 + CLIP, ratio < 1 - CLIP)
        is_played = np.arange(chances.shape[1]) == batch.column[:, None]
        by_logit = (chances - is_played) * np.where(is_clipped, 0, ratio * batch.advantage)[:, None]
        logs = np.log(chances + 1e-9)
        by_logit += ENTROPY * chances * (logs - (chances * logs).sum(1, keepdims=True))
        by_output = np.zeros((len(rows), self.weights[1].shape[1]), np.float32)
        np.add.at(by_output, (rows[:, None, None], batch.features), by_logit[:, :, None])
        by_output[:, -1] = (values - batch.target) * (1 - values**2)
        by_hidden = by_output @ self.weights[1].T * (hidden > 0)
        return [batch.inputs.T @ by_hidden, hidden.T @ by_output]

    def learn(self, batch: Experience, rate: float) -> None:
        """One step of Adam."""
        for weight, (mean, square), gradient in zip(self.weights, self.moments, self.gradients(batch), strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            weight -= rate * mean / (np.sqrt(square) + 1e-8)


def padded(array: Array, moves: int) -> Array:
    return np.pad(array, [(0, 0), (0, moves - array.shape[1])] + [(0, 0)] * (array.ndim - 2))


def roll_out(
    net: Net, env: parlour.VectorEnv, turns: parlour.Turns, rng: np.random.Generator
) -> tuple[Experience, parlour.Turns]:
    """Plays on from `turns`, with `net` in every seat. Returns the turns with a choice, and the new `turns`."""
    steps, games = [], np.arange(env.n)
    for _ in range(ROLLOUT):
        values, logits = net(turns.inputs, turns.features)
        chances = softmax(logits, turns.legal)
        columns = np.where(turns.legal, logits + rng.gumbel(size=logits.shape), -np.inf).argmax(1)
        after = env.step(columns)
        steps.append((turns, columns, chances[games, columns], values, after))
        turns = after
    # A seat's target mixes the value and the target of its own next turn, or is its payoff if the game ends first.
    later, is_known = np.zeros_like(turns.payoffs), np.zeros(turns.payoffs.shape, bool)
    moves, parts = max(step[0].legal.shape[1] for step in steps), []
    for before, columns, chance, values, after in reversed(steps):
        later[after.done], is_known[after.done] = after.payoffs[after.done], True
        own = games, before.seat
        is_kept = is_known[own] & (before.legal.sum(1) > 1)
        target = np.where(is_known[own], later[own], values)
        later[own], is_known[own] = LAMBDA * target + (1 - LAMBDA) * values, True
        features, legal = padded(before.features, moves), padded(before.legal, moves)
        part = before.inputs, features, legal, columns, chance, target - values, target
        parts.append([array[is_kept] for array in part])
    return Experience(*map(np.concatenate, zip(*parts, strict=True))), turns


def train(game: str, steps: int, seed: int) -> Net:
    env, rng = parlour.vector_env(game, GAMES), np.random.default_rng(seed)
    net, turns = Net(env.inputs, env.move_features, rng), env.reset(seed=seed)
    for done in range(0, steps, GAMES * ROLLOUT):
        experience, turns = roll_out(net, env, turns, rng)
        for _ in range(EPOCHS):
            order = rng.permutation(len(experience.column))
            for rows in np.array_split(order, len(order) // BATCH + 1):
                net.learn(Experience(*(array[rows] for array in experience)), LEARNING_RATE * (1 - done / steps))
    return net


def as_policy(net: Net) -> parlour.Policy:
    @parlour.policy
    def ppo(request: dict[str, Any]) -> dict[str, float]:
        _, logits = net(*parlour.encode(request))
        return dict(zip(request["legal"], softmax(logits, np.ones(logits.shape, bool))[0], strict=True))

    return ppo


def main() -> None:
    parser = argparse.ArgumentParser(description="Trains a policy for dominoes by PPO, and measures it.")
    parser.add_argument("--game", default="dominoes:hand=3", help="block dominoes for two")
    parser.add_argument("--steps", type=int, default=3_000_000, help="the moves of self-play")
    parser.add_argument("--games", type=int, default=20_000, help="the games of each match")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    net = train(arguments.game, arguments.steps, arguments.seed)
    players: dict[str, parlour.Agent] = {"The policy": as_policy(net), "Its search": parlour.searcher(net, sims=32)}
    for name, agent in players.items():
        result = parlour.match(arguments.game, agent, "greedy", games=arguments.games, seed=arguments.seed)
        low, high = result["score_ci"]
        print(f"{name} scores {result['score']:.1%} [{low:.1%}, {high:.1%}] against greedy")
    players = {"random": "random", "greedy": "greedy", "the policy": as_policy(net)}
    for name, agent in players.items():
        print(f"The best response scores {parlour.exploit(arguments.game, agent)['score']:.2%} against {name}")


if __name__ == "__main__":
    main()
