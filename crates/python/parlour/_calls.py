"""Makes a function of each command, from the spec of its job. Each returns what the command prints with `--json`."""

from __future__ import annotations

import json
import keyword
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from inspect import Parameter, Signature
from typing import TYPE_CHECKING, Any, TypeAlias

from parlour import _native
from parlour._agents import Named
from parlour._host import Host
from parlour._result import Result

if TYPE_CHECKING:
    from distributed import Client

Path: TypeAlias = str | os.PathLike[str]
Text: TypeAlias = str | os.PathLike[str] | Iterable[str]
"""Text, or its words one by one, such as the tiles of a hand or a list of moves."""
Numbers: TypeAlias = str | Iterable[float]
Function: TypeAlias = Callable[..., Result]


def call(command: str, client: Client | None, arguments: dict[str, Any]) -> Result:
    """Does the job called `command`, whose spec has the keys of `arguments`."""
    host = Host(client)
    written, sections = _native.call(command, host.encode(arguments), host)
    return Result.of(command, json.loads(written), sections)


def _members(group: Any) -> Iterable[Any]:
    if isinstance(group, Mapping):
        return (Named(name, agent) for name, agent in group.items())
    return group if _is_collection(group) else [group]


def _is_collection(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str) and not callable(value)


@dataclass(frozen=True)
class _Key:
    key: str
    help: str
    type: str
    is_required: bool = False
    is_list: bool = False

    @property
    def name(self) -> str:
        return f"{self.key}_" if keyword.iskeyword(self.key) else self.key

    def parameter(self, may_be_positional: bool) -> Parameter:
        if may_be_positional and self.is_list:
            return Parameter(self.name, Parameter.VAR_POSITIONAL, annotation=f"{self.type} | Iterable[{self.type}]")
        kind = Parameter.POSITIONAL_OR_KEYWORD if may_be_positional else Parameter.KEYWORD_ONLY
        if self.is_required:
            return Parameter(self.name, kind, annotation=self.type)
        return Parameter(self.name, kind, default=None, annotation=f"{self.type} | None")

    def plain(self, value: Any) -> Any:
        """`value` as the spec takes it."""
        if not _is_collection(value):
            return value
        if self.is_list:
            return [item for group in ([value] if isinstance(value, Mapping) else value) for item in _members(group)]
        if self.type == "Agent" and isinstance(value, Mapping):
            if len(value) != 1:
                raise ValueError(f"`{self.name}` is one agent, so its dict must have one name, not {len(value)}")
            return Named(*next(iter(value.items())))
        if self.type == "Text":
            return " ".join(map(str, value))
        return dict(value) if self.type.startswith("Mapping") else list(value)


_COMMON = [
    _Key("threads", "The number of threads [default: one for each core]", "int"),
    _Key("client", "A Dask client, whose cluster takes the work that can be shared out", "Client"),
]


def _signature(keys: list[_Key]) -> Signature:
    """The first keys may be given by position, for as long as they are required, and then one agent."""
    parameters, may_be_positional = [], True
    for key in keys:
        may_be_positional &= key.is_required or key.type == "Agent"
        parameters.append(key.parameter(may_be_positional))
        may_be_positional &= key.is_required and not key.is_list
    return Signature(parameters, return_annotation="Result")


def _function(command: str, about: str, keys: list[_Key]) -> Function:
    signature = _signature(keys)

    def function(*positional: Any, **named: Any) -> Result:
        # The job itself refuses an unknown key, with the nearest that it knows.
        unknown = {name: named.pop(name) for name in list(named) if name not in signature.parameters}
        listed = {key.name: named.pop(key.name) for key in keys if key.is_list and key.name in named}
        given = signature.bind_partial(*positional, **named).arguments | listed
        client = given.pop("client", None)
        arguments = {key.key: key.plain(given[key.name]) for key in keys if key.name in given}
        return call(command, client, arguments | unknown)

    described = (f"{key.name}: {key.help}" for key in keys if key.help)
    function.__doc__ = "\n".join([f"{about}.\n", *described])
    function.__dict__["__signature__"] = signature
    return function


def _group(group: str, members: dict[str, Function]) -> Function:
    def function(action: str, *positional: Any, **named: Any) -> Result:
        if action not in members:
            raise ValueError(f"unknown action {action!r} of {group}. The choices are {', '.join(members)}")
        return members[action](*positional, **named)

    function.__doc__ = "\n\n".join(f'With the action "{name}": {member.__doc__}' for name, member in members.items())
    function.__dict__["actions"] = members
    return function


def functions() -> dict[str, Function]:
    """Each command's function by name. A group of commands is one function, whose first argument chooses."""
    found: dict[str, Function] = {}
    groups: dict[str, dict[str, Function]] = {}
    for command in json.loads(_native.commands()):
        keys = [_Key(**parameter) for parameter in command["parameters"]]
        function = _function(command["name"], command["about"], keys + _COMMON)
        name, _, action = command["name"].partition(" ")
        if action:
            groups.setdefault(name, {})[action] = function
        else:
            found[name] = function
    found |= {name: _group(name, members) for name, members in groups.items()}
    for name, function in found.items():
        # With these, `help` and pickle find it in the package.
        function.__name__ = function.__qualname__ = name
        function.__module__ = "parlour"
    return found
