"""Spreads a sweep's jobs over a Dask cluster."""

import itertools

from distributed import Client, Future, KilledWorker, as_completed

from . import _native


def run_job(job: str, adapter: str | None) -> tuple[str, str]:
    """What a worker calls."""
    return _native.run_job(job, adapter)


def run_jobs(grid: _native.Sweep, client: Client, adapter: str | None) -> None:
    """Records each job as it ends. Dask runs one again elsewhere if its worker dies."""
    waiting = iter(range(grid.jobs()))
    sent: dict[Future[tuple[str, str]], int] = {}
    ended = as_completed(loop=client.loop)

    def send_more() -> None:
        # Each job holds the scenario's files, so only enough are out to keep every worker busy.
        wanted = max(8, 2 * sum(client.nthreads().values()))
        for number in itertools.islice(waiting, max(0, wanted - len(sent))):
            future = client.submit(run_job, grid.job(number), adapter, pure=False)
            sent[future] = number
            ended.add(future)

    try:
        send_more()
        for future in ended:
            try:
                answer = future.result()
            except KilledWorker:
                answer = ("gpu", "it ended the worker each time that it was tried")
            grid.record(sent.pop(future), answer)
            send_more()
    except BaseException:
        if client.status == "running":
            client.cancel(list(sent))
        raise
