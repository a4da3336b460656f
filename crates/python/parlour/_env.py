"""A game as a PettingZoo AEC environment."""

from __future__ import annotations

import operator
from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from parlour._game import Game
from parlour._moves import all_moves
from parlour._native import Table
from parlour._shelf import Shelf

Observation: TypeAlias = dict[str, NDArray[np.int8]]

# The count of quiet plies in draughts is the largest number in any observation.
_LARGEST = 80


class Env(AECEnv[str, Observation, int]):  # type: ignore[misc]
    """Seat N is the agent `player_N`. An action is an index into `moves`."""

    def __init__(self, game: str | Game, render_mode: str | None = None) -> None:
        super().__init__()
        modes = ["ansi", "human"]
        if render_mode is not None and render_mode not in modes:
            raise ValueError(f"unknown render_mode {render_mode!r}. The choices are {', '.join(modes)}")
        self.metadata = {"name": "parlour_v0", "render_modes": modes, "is_parallelizable": False}
        self.render_mode = render_mode
        self._table = Table(Shelf().rules_or_name(game), 0, None, [])
        self._deals = np.random.default_rng()
        rules = self._table.game
        self.moves = all_moves(rules) if isinstance(rules, str) else tuple(rules.names)
        """The move that each action stands for, as the game writes it."""
        self._actions = {move: action for action, move in enumerate(self.moves)}
        self.possible_agents = [f"player_{seat}" for seat in range(self._table.seats())]
        self.action_spaces = {agent: spaces.Discrete(len(self.moves)) for agent in self.possible_agents}
        self.observation_spaces = {agent: self._observation_space() for agent in self.possible_agents}
        self.reset()

    def _observation_space(self) -> spaces.Dict:
        seen = spaces.Box(0, _LARGEST, (len(self._table.observe(0)),), np.int8)
        return spaces.Dict(observation=seen, action_mask=spaces.Box(0, 1, (len(self.moves),), np.int8))

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Starts a game: from `options["start"]`, a FEN or a deal, if there is one."""
        if seed is not None:
            self._deals = np.random.default_rng(seed)
        deal = int(self._deals.integers(2**63))
        self._table = Table(self._table.game, deal, (options or {}).get("start"), [])
        self.agents = list(self.possible_agents)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._look()

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None or not 0 <= operator.index(action) < len(self.moves):
            raise ValueError(f"an action is a number below {len(self.moves)}, not {action!r}")
        self._table.play(self.moves[action])
        self._look()
        if self.render_mode == "human":
            self.render()

    def _look(self) -> None:
        values = self._table.values()
        self.rewards = dict(zip(self.agents, values or [0.0] * len(self.agents), strict=True))
        self.terminations = dict.fromkeys(self.agents, values is not None)
        self.agent_selection: str = self.possible_agents[self._table.to_move()]
        self._accumulate_rewards()

    def observe(self, agent: str) -> Observation:
        seat = self.possible_agents.index(agent)
        mask = np.zeros(len(self.moves), np.int8)
        if seat == self._table.to_move():
            mask[[self._actions[move] for move in self._table.legal()]] = 1
        return {"observation": np.frombuffer(self._table.observe(seat), np.int8).copy(), "action_mask": mask}

    def render(self) -> str | None:
        """The board, the line's ends and every hand, or the `str` of a state in Python."""
        if self.render_mode == "human":
            print(self._table.draw(), end="\n\n")
        return self._table.draw() if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""
