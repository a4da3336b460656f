"""The rate of two one-thread Dask workers over that of one, and the sizes of the tasks.

python crates/python/benches/scaling.py [SCALE [JOB...]]
"""

import os
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from unittest import mock

from distributed import Client, LocalCluster

import parlour
from parlour._cluster import Cluster

SCALE = float(sys.argv[1]) if __name__ == "__main__" and len(sys.argv) > 1 else 1.0


def match(client: Client) -> None:
    parlour.match("draughts", "mcts:sims=400", "mcts:sims=200", games=2 * round(400 * SCALE), client=client)


def exact_odds(client: Client) -> None:
    parlour.odds(f"dominoes:hand={5 if SCALE >= 1 else 4}", "open", exact=True, client=client)


def training(client: Client) -> None:
    with tempfile.TemporaryDirectory() as out:
        settings = {"round_games": 1024, "measure_games": 0}
        parlour.train("draughts", out, games=1024 * round(6 * SCALE + 0.5), settings=settings, client=client)


@dataclass
class Cost:
    seconds: float = 0
    worker_cpu: float = 0
    driver_cpu: float = 0
    tasks: int = 0
    sent: int = 0
    returned: int = 0


def measure(work: Callable[[Client], None], workers: int) -> Cost:
    cost, run = Cost(), Cluster.run

    def counted(cluster: Cluster, tasks: list[bytes]) -> list[bytes]:
        replies = run(cluster, tasks)
        cost.tasks += len(tasks)
        cost.sent += sum(map(len, tasks))
        cost.returned += sum(map(len, replies))
        return replies

    cluster = LocalCluster(n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client:
        # The workers import parlour before the clock starts.
        parlour.match("draughts", "random", "random", games=16, client=client)

        def clocks() -> list[float]:
            return [time.perf_counter(), sum(client.run(time.process_time).values()), time.process_time()]

        with mock.patch.object(Cluster, "run", counted):
            began = clocks()
            work(client)
            cost.seconds, cost.worker_cpu, cost.driver_cpu = (b - a for a, b in zip(began, clocks(), strict=True))
    return cost


def seconds_on_one_core(work: Callable[[Client], None]) -> float:
    """With one worker, which shares a core with the driver and the scheduler as two workers share two."""
    if sys.platform != "linux":
        return float("nan")
    cores = os.sched_getaffinity(0)

    def confine(allowed: set[int]) -> None:
        # New threads and processes inherit it.
        for thread in threading.enumerate():
            os.sched_setaffinity(thread.native_id or 0, allowed)

    confine({min(cores)})
    try:
        return measure(work, 1).seconds
    finally:
        confine(cores)


def main() -> None:
    print("For each task, on two workers. The driver's CPU time includes the scheduler's.")
    print("Job         One worker  Two workers  Ratio  Tasks  Bytes out  Bytes back  Worker CPU  Driver CPU", end="")
    print("  Over one core")
    for work in (match, exact_odds, training):
        if sys.argv[2:] and work.__name__ not in sys.argv[2:]:
            continue
        one, two = measure(work, 1), measure(work, 2)
        print(
            f"{work.__name__:10}  {one.seconds:8.1f} s  {two.seconds:9.1f} s  {one.seconds / two.seconds:5.2f}  "
            f"{two.tasks:5}  {two.sent // two.tasks:9,}  {two.returned // two.tasks:10,}  "
            f"{1000 * two.worker_cpu / two.tasks:7.0f} ms  {1000 * two.driver_cpu / two.tasks:7.0f} ms  "
            f"{seconds_on_one_core(work) / two.seconds:13.2f}"
        )


if __name__ == "__main__":
    main()
