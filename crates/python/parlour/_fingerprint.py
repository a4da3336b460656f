"""What a game is made of: its attributes and its code, with all of the user's own that the code refers to.

Random games cannot show a change to a rule that seldom applies, and a file cannot show one made in a notebook or in
another module. Comments, docstrings and the layout of the source are no part of this.
"""

from __future__ import annotations

import contextlib
import dis
import functools
import hashlib
import numbers
import os
import sys
import sysconfig
from collections.abc import Container, Iterable
from enum import Enum
from types import CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace

import numpy as np

from parlour._game import Game

_FOLDERS = [*map(sysconfig.get_path, ("stdlib", "purelib", "platlib")), os.path.dirname(__file__)]
_LIBRARIES = ("<frozen", *(folder + os.sep for folder in _FOLDERS))
_DEEPEST = 24


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()


@functools.lru_cache(4096)
def _read(code: CodeType) -> tuple[str, frozenset[str]]:
    """A digest of `code`, and the names that it uses."""
    lines, names = [], set(code.co_names)
    for step in dis.get_instructions(code):
        operand = step.argval
        if isinstance(operand, CodeType):
            operand, inner = _read(operand)
            names |= inner
        lines.append(f"{step.opname} {sorted(map(repr, operand)) if isinstance(operand, frozenset) else operand!r}")
    return digest("\n".join(lines)), frozenset(names)


class Makeup:
    """The digests of a game's `parts`, by the paths that lead to them, apart from those that are `ignored`."""

    def __init__(self, game: Game, ignored: Container[str] = ()) -> None:
        self.parts: dict[str, str] = {}
        self.modules: set[str] = set()
        """The user's modules that hold them."""
        self._ignored = ignored
        self._package = type(game).__module__.partition(".")[0]
        self._seen: dict[int, object] = {id(game): game}
        self._add("", [("class", type(game)), *vars(game).items()], 0)

    def _add(self, path: str, named: Iterable[tuple[str, object]], depth: int) -> None:
        for name, value in sorted(named, key=lambda pair: pair[0]):
            if (inner := f"{path}.{name}") not in self._ignored:
                self.parts[inner] = digest(self.parts.get(inner, "") + self._text(value, inner, depth + 1))

    def _is_users(self, module: str, file: str | None) -> bool:
        """Whether code may be edited. An installed library is taken as it is, unless the game comes from it."""
        is_near = module.partition(".")[0] in (self._package, "__main__") and self._package != "parlour"
        if is_users := is_near or not (file is None or file.startswith(_LIBRARIES)):
            self.modules.add(module)
        return is_users

    def _is_users_class(self, kind: type) -> bool:
        return self._is_users(kind.__module__, getattr(sys.modules.get(kind.__module__), "__file__", None))

    def _text(self, value: object, path: str, depth: int) -> str:
        def texts(values: Iterable[object]) -> list[str]:
            return [self._text(item, path, depth + 1) for item in values]

        if isinstance(value, numbers.Number | str | bytes | range | Enum | np.generic | None):
            return repr(value)
        if isinstance(value, np.ndarray) and value.dtype != object:
            return f"{value.shape} {hashlib.sha256(value.tobytes()).hexdigest()}"
        if depth > _DEEPEST:
            return ""
        if isinstance(value, tuple | list):
            return f"[{', '.join(texts(value))}]"
        if isinstance(value, set | frozenset | dict):
            return f"{{{', '.join(sorted(texts(value.items() if isinstance(value, dict) else value)))}}}"
        if isinstance(value, functools.partial):
            return str(texts([value.func, value.args, value.keywords]))
        if isinstance(value, MethodType):
            return str(texts([value.__func__, value.__self__]))
        if isinstance(value, property | functools.cached_property):
            return self._text(value.fget if isinstance(value, property) else value.func, path, depth + 1)
        is_new = id(value) not in self._seen
        self._seen[id(value)] = value
        # This finds the function in a static method, a cache or any other polite decorator.
        if wrapped := getattr(value, "__wrapped__", None):
            self._add(path, [("wrapped", wrapped)], depth)
        if isinstance(value, FunctionType) and self._is_users(str(value.__module__), value.__code__.co_filename):
            self._add(path, self._references(value) if is_new else [], depth)
            return _read(value.__code__)[0]
        if isinstance(value, type) and is_new and self._is_users_class(value):
            members = [pair for pair in vars(value).items() if not pair[0].startswith("__") or callable(pair[1])]
            self._add(path, [*members, ("bases", value.__bases__)], depth)
        elif is_new and (isinstance(value, SimpleNamespace) or self._is_users_class(type(value))):
            slots = [(name, getattr(value, name, None)) for name in getattr(value, "__slots__", ())]
            self._add(path, [("class", type(value))], depth)
            return self._text({**getattr(value, "__dict__", {}), **dict(slots)}, path, depth + 1)
        return str(getattr(value, "__name__", type(value).__name__))

    def _references(self, function: FunctionType) -> Iterable[tuple[str, object]]:
        """What `function` takes from outside itself."""
        names = _read(function.__code__)[1]
        found = {name: function.__globals__[name] for name in names if name in function.__globals__}
        for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
            # A variable that has not yet been assigned has no contents.
            with contextlib.suppress(ValueError):
                found[name] = cell.cell_contents
        for name, module in list(found.items()):
            if isinstance(module, ModuleType) and self._is_users(module.__name__, getattr(module, "__file__", None)):
                found |= {f"{name}.{member}": value for member, value in vars(module).items() if member in names}
        return [*found.items(), ("defaults", (function.__defaults__, function.__kwdefaults__))]
