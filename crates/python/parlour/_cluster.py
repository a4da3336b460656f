"""Tasks on a Dask cluster. Dask places them, and runs again those of a worker that dies."""

from __future__ import annotations

import concurrent.futures
import functools
import threading
import time
from collections.abc import Callable
from typing import Any

import distributed

from parlour import _native
from parlour._host import Host
from parlour._shelf import Shelf

_POLL_SECONDS = 0.1
# Workers come and go, but asking before every wave of tasks would add a round trip to each.
_RECOUNT_SECONDS = 2.0
# How Dask tells of a lost scheduler depends on when it was lost.
_LOST = (concurrent.futures.CancelledError, distributed.client.ClosedClientError, OSError)


class Cluster:
    """The driver's side."""

    def __init__(self, client: distributed.Client, games: Shelf, warn: Callable[[str], None]) -> None:
        if not isinstance(client, distributed.Client):
            raise TypeError(f"`client` must be a dask.distributed.Client, not {client!r}")
        self.stopping = threading.Event()
        self._client = client
        self._games = games
        self._warn = warn
        # Packing again for each wave would make the workers check the games again.
        self._pack = functools.cache(lambda count: games.pack() if count else None)
        self._slots = -1
        self._counted = -_RECOUNT_SECONDS

    def slots(self) -> int:
        if time.monotonic() - self._counted >= _RECOUNT_SECONDS:
            try:
                slots = sum(self._client.nthreads().values())
            except (*_LOST, AttributeError) as error:
                raise RuntimeError(f"the cluster's scheduler is gone: {error}") from error
            if slots == 0 and self._slots != 0:
                self._warn("the cluster has no workers; waiting for one")
            self._slots, self._counted = slots, time.monotonic()
        return max(self._slots, 1)

    def run(self, tasks: list[bytes]) -> list[bytes]:
        futures: list[distributed.Future[bytes]] = []
        try:
            shared: dict[str, Any] = {"version": _native.VERSION, "games": self._pack(len(self._games))}
            # Training queues a round behind the one before it, and needs them back in that order.
            futures = self._client.map(serve, tasks, pure=False, fifo_timeout="0ms", **shared)
            while not self._have_ended(futures):
                if self.stopping.is_set():
                    raise KeyboardInterrupt
            replies: list[bytes] = self._client.gather(futures)
        except distributed.KilledWorker as error:
            raise RuntimeError(f"the workers that took one task kept dying: {error}") from error
        except _LOST as error:
            raise RuntimeError(f"the cluster dropped a task, or its scheduler is gone: {error}") from error
        finally:
            # Dask drops a task that nobody waits for, and an exception would keep these alive.
            for future in futures:
                future.release()
        return replies

    def _have_ended(self, futures: list[distributed.Future[bytes]]) -> bool:
        """Whether all of them are finished or one has failed, after a short wait for that."""
        try:
            with self._client.as_current():
                distributed.wait(futures, timeout=_POLL_SECONDS)
        except distributed.TimeoutError:
            failed = next((future for future in futures if future.status == "error"), None)
            if failed is not None:
                failed.result()
            return False
        return True


class _WorkerHost(Host):
    def __init__(self, games: bytes | None) -> None:
        super().__init__()
        self.games = Shelf(games)
        worker = distributed.get_worker()
        self._task = worker.state.tasks[worker.get_current_task()]

    def poll(self) -> None:
        # Dask cannot end a running thread, and a whole training run may have hours to go.
        if self._task.state == "cancelled":
            raise RuntimeError("the driver no longer wants this task")


def serve(task: bytes, version: str, games: bytes | None = None) -> bytes:
    """The worker's side."""
    if version != _native.VERSION:
        raise RuntimeError(f"a worker has parlour {_native.VERSION}, and the driver has {version}")
    return _native.serve_task(task, _WorkerHost(games))
