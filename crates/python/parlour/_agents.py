"""Python's own kinds of agent, and what they may answer."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, SupportsFloat, TypeAlias

from parlour._nets import Searcher

Request: TypeAlias = dict[str, Any]
Probabilities: TypeAlias = Mapping[str, SupportsFloat]
Chooser: TypeAlias = Callable[[Request], str | Probabilities]
Agent: TypeAlias = str | Chooser | Searcher | Mapping[str, str | Chooser | Searcher]
"""An agent's name, a `searcher`, or a function from a request of the engine protocol to one of its `legal` moves or to
their probabilities. A dict gives agents the names that they have in results."""

# Probabilities in 16 bits add up to 1 within this.
_ROUNDING = 0.02


class Policy:
    """An agent that `policy` has made. Calling it calls its function."""

    def __init__(self, function: Callable[[Request], Probabilities]) -> None:
        functools.update_wrapper(self, function, updated=())
        self._function = function

    def __call__(self, request: Request) -> Probabilities:
        return self._function(request)


def policy(function: Callable[[Request], Probabilities]) -> Policy:
    """Declares that `function` always returns `{move: probability}`, and the same for the same request.

    Exact `exploit` and `odds` then take it as an agent. It also works as a decorator.
    """
    if not callable(function):
        raise TypeError(f"a policy is a function from a request to {{move: probability}}, not {function!r}")
    return Policy(function)


@dataclass(frozen=True)
class Named:
    """An entry of a dict of agents."""

    name: str
    agent: str | Chooser | Searcher

    def __post_init__(self) -> None:
        if not isinstance(self.agent, str | Searcher) and not callable(self.agent):
            raise TypeError(f"the agent {self.name!r} must be text, a function or a searcher, not {self.agent!r}")
        if "," in str(self.name):
            raise ValueError(f"an agent's name cannot have a comma, as {self.name!r} does")


def read_reply(reply: object, legal: Sequence[str], name: str, *, may_be_move: bool) -> str | list[float]:
    """The move that the agent called `name` returned, or else its probability for each of `legal`."""
    if isinstance(reply, str) and may_be_move:
        return reply
    if not isinstance(reply, Mapping):
        wanted = "one of the request's `legal` moves, or " if may_be_move else ""
        raise TypeError(f"{name} must return {wanted}{{move: probability}}, not {reply!r}")
    for move, probability in reply.items():
        if move not in legal and probability != 0:
            raise ValueError(f"{name} gave a probability to {move!r}; the legal moves are {', '.join(legal)}")
    chances = [float(reply.get(move, 0)) for move in legal]
    total = sum(chances)
    if min(chances) < 0 or not math.isclose(total, 1, abs_tol=_ROUNDING):
        raise ValueError(f"{name} must return probabilities from 0 that add up to 1, not {reply!r}")
    # Dividing would only spoil the last digit of chances that are exact.
    return chances if math.isclose(total, 1, rel_tol=1e-12) else [chance / total for chance in chances]
