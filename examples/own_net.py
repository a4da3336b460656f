"""AlphaZero for draughts with a residual net in PyTorch: parlour plays the games, and this file learns from them.

    python examples/own_net.py --out runs/own-seed-1 --minutes 15 --seed 1

docs/own-net.md explains each step. To try an idea, change `Net` or `learn`.
"""

import argparse
import time
from collections import deque
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

import parlour

GAME = "draughts"
INPUTS, MOVE_FEATURES = 170, 171
OPPONENT = "alphabeta:depth=4"
ROUND_GAMES, SIMS, WINDOW = 512, 16, 6
BATCH, REUSE, LEARNING_RATE, POLICY_WEIGHT = 512, 2, 2e-3, 0.2


class Block(nn.Module):
    """Two layers whose output is added to their input."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, width), nn.ReLU(), nn.Linear(width, width))

    def forward(self, hidden: Tensor) -> Tensor:
        change: Tensor = self.layers(hidden)
        return hidden + change


class Net(nn.Module):
    """Gives each turn a value, and each of its moves a logit: the sum of the outputs of that move's features."""

    def __init__(self, width: int = 128, blocks: int = 2) -> None:
        super().__init__()
        self.body = nn.Sequential(nn.Linear(INPUTS, width), *(Block(width) for _ in range(blocks)), nn.ReLU())
        self.value = nn.Linear(width, 1)
        self.policy = nn.Linear(width, MOVE_FEATURES)

    def forward(self, inputs: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        hidden = self.body(inputs)
        by_feature = self.policy(hidden).gather(1, features.flatten(1))
        return self.value(hidden).squeeze(1).tanh(), by_feature.view(features.shape).sum(2)

    def tensors(self, inputs: NDArray[np.uint8], features: NDArray[np.uint16]) -> tuple[Tensor, Tensor]:
        device = self.value.weight.device
        return torch.from_numpy(inputs).to(device).float(), torch.from_numpy(features.astype(np.int64)).to(device)

    def answer(
        self, inputs: NDArray[np.uint8], features: NDArray[np.uint16]
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """The function that parlour's search calls, with hundreds of turns at a time."""
        with torch.inference_mode():
            values, logits = self(*self.tensors(inputs, features))
            return values.cpu().numpy(), logits.cpu().numpy()


def learn(
    net: Net, optimiser: torch.optim.Optimizer, rounds: deque[parlour.Samples], rng: np.random.Generator
) -> dict[str, float]:
    """Takes the steps that the newest round has earned, on samples of the latest rounds. Returns the mean losses."""
    steps, losses = REUSE * len(rounds[-1].value) // BATCH + 1, np.zeros(2)
    for _ in range(steps):
        samples = rounds[rng.integers(len(rounds))]
        rows = rng.integers(len(samples.value), size=BATCH)
        values, logits = net(*net.tensors(samples.inputs[rows], samples.features[rows]))
        legal, policy, value = (
            torch.from_numpy(array[rows]).to(values.device) for array in (samples.legal, samples.policy, samples.value)
        )
        value_loss = (values - value).square().mean()
        policy_loss = -(policy * logits.masked_fill(~legal, -1e9).log_softmax(1)).sum(1).mean()
        optimiser.zero_grad()
        (value_loss + POLICY_WEIGHT * policy_loss).backward()
        optimiser.step()
        losses += value_loss.item(), policy_loss.item()
    return {"value_loss": losses[0] / steps, "policy_loss": losses[1] / steps}


def train(out: Path, seconds: float, seed: int, device: str) -> Net:
    """Plays and learns in turns until the time is spent, and logs a curve in `out`."""
    torch.manual_seed(seed)
    net, rng = Net(), np.random.default_rng(seed)
    net.to(device)
    optimiser = torch.optim.AdamW(net.parameters(), weight_decay=0.01, fused=True)
    rounds: deque[parlour.Samples] = deque(maxlen=WINDOW)
    began, games, next_measurement = time.monotonic(), 0, 0
    while (spent := time.monotonic() - began) < seconds:
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * (1 - spent / seconds)
        settings, round_seed = {"sims": SIMS}, int(rng.integers(2**32))
        rounds.append(parlour.samples(GAME, games=ROUND_GAMES, net=net.answer, settings=settings, seed=round_seed))
        losses = learn(net, optimiser, rounds, rng)
        games += ROUND_GAMES
        spent = time.monotonic() - began
        if games >= next_measurement or spent >= seconds:
            # 32 simulations, as in parlour's own runs, so that the curves can be compared.
            player = parlour.searcher(net.answer, sims=32)
            result = parlour.match(GAME, player, OPPONENT, games=256, openings="varied", seed=round_seed)
            parlour.log(out, result, games=games, seconds=spent, **losses)
            torch.save(net.state_dict(), out / "net.tmp")
            (out / "net.tmp").replace(out / "net.pt")
            print(f"{games:7,} games {spent:5.0f} s  {result['score']:.1%} against {OPPONENT}", flush=True)
            next_measurement = 2 * games
    return net


def main() -> None:
    parser = argparse.ArgumentParser(description="Trains a residual net for draughts by self-play.")
    parser.add_argument("--out", type=Path, required=True, help="a new folder for the curves and the weights")
    parser.add_argument("--minutes", type=float, default=15)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--device", default="cuda" if torch.cuda.is_available() else "cpu")
    arguments = parser.parse_args()
    if arguments.out.exists() and any(arguments.out.iterdir()):
        parser.error(f"{arguments.out} is not empty; choose another --out")
    # Each of parlour's threads calls the net with a batch of its own.
    torch.set_num_threads(1)
    net = train(arguments.out, 60 * arguments.minutes, arguments.seed, arguments.device)
    player = parlour.searcher(net.answer, sims=200)
    result = parlour.match(GAME, player, OPPONENT, games=312, openings="three-move", seed=arguments.seed)
    low, high = result["score_ci"]
    print(f"At 200 simulations: {result['score']:.1%} [{low:.1%}, {high:.1%}] of 312 games against {OPPONENT}")
    print(f"{time.process_time() / 60:.1f} CPU minutes. The curves are in {arguments.out / 'report.html'}")


if __name__ == "__main__":
    main()
