"""The Python side of one call into the native code: its games, its agents, its cluster and its messages."""

from __future__ import annotations

import json
import logging
import os
import re
import sys
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from parlour._agents import Chooser, Named, Policy, read_reply
from parlour._game import Game
from parlour._nets import Encoded, Net, Searcher, answer
from parlour._notebook import NotebookBar
from parlour._shelf import Shelf

if TYPE_CHECKING:
    from distributed import Client

    from parlour._cluster import Cluster
    from parlour._rules import Rules

_log = logging.getLogger("parlour")


class Host:
    """The native code calls these methods from its own threads. An exception ends its work."""

    def __init__(self, client: Client | None = None) -> None:
        self.games = Shelf()
        self.agents: dict[str, Chooser] = {}
        self.policies: set[str] = set()
        self.nets: dict[str, Net] = {}
        self.has_terminal = sys.stderr is not None and sys.stderr.isatty()
        self._bar = NotebookBar()
        self.cluster: Cluster | None = None
        if client is not None:
            from parlour import _cluster

            self.cluster = _cluster.Cluster(client, self.games, self.warn)

    def encode(self, arguments: dict[str, Any]) -> str:
        """The arguments that are given, as JSON in which each game and function has become a name."""
        given = {key: value for key, value in arguments.items() if value is not None}
        encoded = json.dumps(given, default=self._plain, allow_nan=False)
        if (self.agents or self.nets) and self.cluster:
            self.warn("a Python function cannot be sent to the cluster, so these games are played here")
            self.cluster = None
        return encoded

    def _plain(self, value: object) -> object:
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if isinstance(value, type) and issubclass(value, Game):
            raise TypeError(f"a game is an instance: give {value.__name__}(), not the class {value.__name__}")
        if isinstance(value, Game):
            return self.games.add(value).name
        if isinstance(value, Named):
            return self._add_named(value)
        if isinstance(value, Searcher):
            words = {True: "yes", False: "no"}
            options = (f"{key}={words[to] if isinstance(to, bool) else to}" for key, to in value.options.items())
            return f"searcher:net={self.add_net(value.net, value.name)},{','.join(options)}"
        if hasattr(value, "tolist"):
            return value.tolist()
        if not callable(value):
            raise TypeError(f"{value!r} is not text, a number, a path, a list, a dict or a function")
        # The prefix keeps a function called `greedy` apart from the built-in agent.
        return self._add_function(value, f"python:{getattr(value, '__name__', type(value).__name__)}")

    def _add_function(self, function: Chooser, name: str) -> str:
        while self.agents.setdefault(name, function) is not function:
            name += "'"
        if isinstance(function, Policy):
            self.policies.add(name)
        return name

    def _add_named(self, named: Named) -> str:
        if callable(named.agent):
            return self._add_function(named.agent, f"python:name={named.name}")
        spec = named.agent if isinstance(named.agent, str) else str(self._plain(named.agent))
        kind, _, options = spec.partition(":")
        # It goes first, since an engine's command takes in all that follows it.
        return f"{kind}:name={named.name},{options}".removesuffix("," if not options else "")

    def add_net(self, net: Net, name: str | None = None) -> str:
        """Returns the name by which the native code knows `net`."""
        name = re.sub(r"[,=\s]+", "-", name or str(getattr(net, "__name__", type(net).__name__)))
        while self.nets.setdefault(name, net) != net:
            name += "'"
        return name

    def rules(self, name: str) -> Rules:
        return self.games.find(name)

    def evaluate(
        self, name: str, inputs: NDArray[np.uint8], features: NDArray[np.uint16]
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        return answer(self.nets[name], name, Encoded(inputs, features))

    def choose(self, name: str, written: str) -> str | list[float]:
        request = json.loads(written)
        # The function may change its request.
        agent, legal = self.agents[name], tuple(request["legal"])
        return read_reply(agent(request), legal, name, may_be_move=not isinstance(agent, Policy))

    def note(self, line: str) -> None:
        _log.info("%s", line)

    def warn(self, line: str) -> None:
        _log.warning("%s", line)

    def poll(self) -> None:
        """Called many times a second, on the caller's thread."""

    def show_progress(self, progress: tuple[str, int, int] | None) -> None:
        """Called as often, with the job under way, its finished units and its total."""
        if progress:
            self._bar.show(*progress)

    def hide_progress(self) -> None:
        self._bar.hide()

    def stop(self) -> None:
        """Called when the caller has been interrupted."""
        if self.cluster:
            self.cluster.stopping.set()
