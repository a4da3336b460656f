"""Prints the steps a CPU second of `vector_env` and of OpenSpiel's SyncVectorEnv, on one thread.

Both play 1,024 games of draughts at random, with restarts and observations. Only the calls of `step` are timed.
"""

import random
import time

import numpy as np
from open_spiel.python import rl_agent, rl_environment
from open_spiel.python.vector_env import SyncVectorEnv

import parlour

GAMES = 1024


def our_rate(steps: int) -> float:
    env, rng, spent = parlour.vector_env("draughts", GAMES), np.random.default_rng(0), 0.0
    turns = env.reset(seed=0)
    for _ in range(steps):
        columns = rng.integers(turns.legal.sum(1))
        began = time.process_time()
        turns = env.step(columns)
        spent += time.process_time() - began
    return steps * GAMES / spent


def openspiel_rate(steps: int) -> float:
    env, spent = SyncVectorEnv([rl_environment.Environment("checkers") for _ in range(GAMES)]), 0.0
    turns = env.reset()
    for _ in range(steps):
        legal = (turn.observations["legal_actions"][turn.current_player()] for turn in turns)
        outputs = [rl_agent.StepOutput(random.choice(actions), None) for actions in legal]
        began = time.process_time()
        turns, *_ = env.step(outputs, reset_if_done=True)
        spent += time.process_time() - began
    return steps * GAMES / spent


if __name__ == "__main__":
    ours, theirs = our_rate(5000), openspiel_rate(100)
    print(f"Steps a CPU second: parlour {ours:,.0f}, OpenSpiel {theirs:,.0f}, ratio {ours / theirs:,.0f}")
