"""The names of games in Python, such as `python:nim.Nim(pile=15)`, and finding a class by its name."""

from __future__ import annotations

import ast
import importlib
import importlib.util
import os
import re
import sys
from pathlib import Path
from types import ModuleType

from parlour._game import Game

_FORM = "python:MODULE.CLASS or python:MODULE.CLASS(key=value), as in python:nim.Nim"
_LONGEST_ARGUMENT = 60

_given: dict[str, Game] = {}
"""The last game of each name that cannot be imported, so that its records can be read in this process."""


def name_of(game: Game) -> str:
    """The name that `game` has in results and records. Unless that leads back to it, the game is remembered."""
    kind = type(game)
    positional, named = game._arguments
    arguments = [*map(_literal, positional), *(f"{key}={_literal(named[key])}" for key in sorted(named))]
    module = _script_name() if kind.__module__ == "__main__" else kind.__module__
    name = f"python:{module}.{kind.__name__}" + (f"({', '.join(arguments)})" if arguments else "")
    if "..." in name or getattr(sys.modules.get(kind.__module__), kind.__name__, None) is not kind:
        _given[name] = game
    else:
        _given.pop(name, None)
    return name


def _literal(value: object) -> str:
    text = repr(value)
    try:
        # The order of a set's items differs from process to process.
        is_plain = len(text) <= _LONGEST_ARGUMENT and not any(
            isinstance(node, ast.Set) for node in ast.walk(ast.parse(text))
        )
        return text if is_plain and ast.literal_eval(text) == value else "..."
    except (ValueError, SyntaxError):
        return "..."


def _script_name() -> str:
    """The name by which another process would import `__main__`. A notebook has none."""
    main = sys.modules["__main__"]
    if spec := getattr(main, "__spec__", None):
        return str(spec.name)
    stem = Path(getattr(main, "__file__", "")).stem
    return stem if stem.isidentifier() else "__main__"


def game_named(text: str) -> Game:
    """The game that follows `python:` in a name. A wrong name raises ValueError."""
    if game := _given.get(f"python:{text}"):
        return game
    match = re.fullmatch(r"(\w+(?:\.\w+)*)\.(\w+)\s*(\(.*\))?", text, re.DOTALL)
    if not match:
        raise ValueError(f"`python:{text}` should be {_FORM}")
    module, name, arguments = match.groups()
    try:
        call = ast.parse(f"game{arguments or '()'}", mode="eval").body
        if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Name)) or "..." in (arguments or ""):
            raise ValueError
        positional = [ast.literal_eval(value) for value in call.args]
        named = {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in call.keywords}
    except (ValueError, SyntaxError):
        raise ValueError(f"the arguments in `python:{text}` must be plain values, such as 3 or 'text'") from None
    try:
        kind = getattr(_module(module, name), name, None)
        if isinstance(kind, type) and issubclass(kind, Game):
            return kind(*positional, **named)
    except Exception as error:
        raise ValueError(f"cannot load python:{text}: {type(error).__name__}: {error}") from error
    raise ValueError(f"the module `{module}` defines no subclass of parlour.Game called `{name}`")


def _module(name: str, wanted: str) -> ModuleType | None:
    """The module called `name`, if it may define the class `wanted`."""
    if name == _script_name():
        return sys.modules["__main__"]
    if name in sys.modules:
        return sys.modules[name]
    # The installed command, unlike `python -m parlour`, does not look in the working folder.
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    importlib.invalidate_caches()
    # Importing runs code, and the name may come from a stranger's record. So no other script is run.
    first, *others = name.split(".")
    spec = importlib.util.find_spec(first)
    for part in others:
        spec = importlib.util.find_spec(f"{spec.name}.{part}") if spec and spec.submodule_search_locations else None
    if spec is None:
        raise ModuleNotFoundError(f"there is no module `{name}` in the working folder or on Python's path")
    source = getattr(spec.loader, "get_source", lambda _: None)(name)
    return importlib.import_module(name) if re.search(rf"\bclass\s+{wanted}\b", source or "") else None
