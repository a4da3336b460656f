"""`python -m parlour`: the command line, with `--scheduler ADDRESS` to do the work on a Dask cluster."""

from __future__ import annotations

import argparse
import contextlib
import io
import signal
import sys
from typing import TYPE_CHECKING

from parlour import _native
from parlour._host import Host

if TYPE_CHECKING:
    from distributed import Client

_HELP = """
From Python only:
  --scheduler ADDRESS  Do the work on this Dask cluster, such as tcp://10.0.0.1:8786
  python:MODULE.CLASS  As a game, a subclass of parlour.Game, such as python:nim.Nim for the class Nim in nim.py
  openspiel:NAME       As a game, one of OpenSpiel's, such as openspiel:connect_four"""


class _TerminalHost(Host):
    def note(self, line: str) -> None:
        print(line, file=sys.stderr, flush=True)

    def warn(self, line: str) -> None:
        self.note(f"warning: {line}")


def _connect(address: str | None) -> contextlib.AbstractContextManager[Client | None]:
    if address is None:
        return contextlib.nullcontext()
    # Given no address, Dask would start a cluster of its own.
    if not address.strip():
        raise ValueError("--scheduler needs an address, such as tcp://10.0.0.1:8786")
    try:
        from distributed import Client
    except ImportError as error:
        raise RuntimeError("--scheduler needs Dask, which the package's extra `dask` installs") from error
    try:
        return Client(address)
    except OSError as error:
        raise RuntimeError(f"cannot reach the scheduler: {error}") from error


def main() -> int:
    """Runs the command in `sys.argv`, and returns the exit status."""
    # The program writes UTF-8 whatever the locale, and results hold signs such as ∞.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    parser = argparse.ArgumentParser(prog="parlour", add_help=False, allow_abbrev=False)
    parser.add_argument("--scheduler", metavar="ADDRESS")
    own, words = parser.parse_known_args()
    try:
        command = _native.CommandLine(words)
    except SystemExit as leaving:
        if leaving.code == 0 and {"--help", "-h", "help"} & set(words):
            print(_HELP)
        raise
    # A request to end, as from a batch system, saves the work as Ctrl-C does.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL if command.is_interactive else signal.default_int_handler)
    try:
        with _connect(own.scheduler) as client:
            shown, failed = command.run(_TerminalHost(client))
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return 130
    except (ValueError, RuntimeError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2 if isinstance(error, ValueError) else 1
    if shown.strip():
        with contextlib.suppress(BrokenPipeError):
            print(shown.rstrip(), flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
