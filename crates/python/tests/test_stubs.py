"""Editors and type checkers know the commands from `_commands.pyi`. Running this file writes it afresh."""

import inspect
import textwrap
from pathlib import Path

import parlour
from parlour import _commands

STUBS = Path(__file__).parent.parent / "parlour" / "_commands.pyi"
HEAD = """\
# Written by `just stubs`, from the jobs' specs.
from collections.abc import Iterable, Mapping
from typing import Any, Literal, overload

from distributed import Client

from parlour._agents import Agent
from parlour._calls import Numbers, Path, Text
from parlour._game import Game
from parlour._result import Result
"""


def stubs():
    names = sorted(_commands.__all__)
    lines = ["__all__ = [" + ", ".join(f'"{name}"' for name in names) + "]", ""]
    for name in names:
        function = getattr(parlour, name)
        for action, member in getattr(function, "actions", {"": function}).items():
            signature = str(inspect.signature(member)).replace("'", "")
            if action:
                lines.append("@overload")
                signature = f'(action: Literal["{action}"], {signature[1:]}'
            lines.append(f"def {name}{signature}: ...")

    def wrapped(line):
        # Lines break only after commas.
        unbroken = line.replace(" ", "~").replace(",~", ", ")
        return textwrap.fill(unbroken, 120, subsequent_indent="    ", break_on_hyphens=False).replace("~", " ")

    return "\n".join([HEAD, *map(wrapped, lines)]) + "\n"


def test_the_stubs_follow_the_specs():
    assert STUBS.read_text() == stubs(), "run `just stubs`"


def test_a_function_has_the_signature_and_the_help_of_its_spec():
    assert list(inspect.signature(parlour.match).parameters)[:4] == ["game", "a", "b", "games"]
    assert "from_" in inspect.signature(parlour.train).parameters
    assert "sprt: Stop as soon as" in parlour.match.__doc__


if __name__ == "__main__":
    STUBS.write_text(stubs())
