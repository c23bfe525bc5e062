import fcntl
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pandas as pd
import pytest
from distributed import Client

import madding

SHOP = """
format = 1
seconds = 60
parameters.haste = 1
world.map = "shop.txt"
places.shelves.scatter = 4
groups.all.traits.file = "people.csv"
actions.browse = { go = "shelves", score = "random()", seconds = "3 * openness / haste" }
"""
GRID = {"scenario": "shop.toml", "vary": {"parameters.haste": [1, 2, 4], "agents": [20, 40]}, "seeds": 4}


@pytest.fixture(autouse=True)
def shop(in_a_folder_of_its_own):
    Path("shop.toml").write_text(SHOP)
    Path("shop.txt").write_text(("." * 14 + "\n" + "..##......##..\n") * 5)
    Path("people.csv").write_text("O,C,E,A,N\n0.1,0.2,0.3,0.4,0.5\n0.9,0.8,0.7,0.6,0.5\n")


@pytest.fixture
def cluster(tmp_path):
    """A client and two workers. They are in another folder, where the scenario's files are not."""
    elsewhere, processes = tmp_path / "elsewhere", []
    elsewhere.mkdir()

    def start(line):
        words = [Path(sys.executable).with_name("dask"), *line.split(), "--host=127.0.0.1", "--scheduler-file=at.json"]
        options = ["--no-dashboard", "--dashboard-address=127.0.0.1:0"]
        processes.append(subprocess.Popen(words + options, cwd=elsewhere, env=os.environ | {"TMPDIR": str(elsewhere)}))

    try:
        start("scheduler --port=0")
        start("worker --nthreads=1 --no-nanny")
        start("worker --nthreads=1 --no-nanny")
        with Client(scheduler_file=str(elsewhere / "at.json"), timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
            yield client, {worker.pid: worker for worker in processes[1:]}
    finally:
        for process in processes:
            process.kill()
            process.wait()


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def journalled(folder):
    journal = Path(folder, "journal.jsonl")
    return journal.read_text().count("\n") if journal.exists() else 0


def test_a_sweep_here_is_that_of_the_command_and_is_not_made_twice(command):
    command("sweep shop.toml --vary parameters.haste=1,2,4 --vary agents=20,40 --seeds 4 --out cli")
    runs = pd.DataFrame(madding.sweep(**GRID, out="here"))
    written = pd.read_csv("cli/runs.csv").assign(message="")
    pd.testing.assert_frame_equal(runs, written, check_dtype=False)
    assert Path("here/means.csv").read_text() == Path("cli/means.csv").read_text()
    assert runs["actions.browse.completed"].nunique() > 10
    # With nothing left to run, it needs no GPU.
    pd.testing.assert_frame_equal(pd.DataFrame(madding.sweep(**GRID, out="cli", adapter="abacus")), runs)


def test_maps_can_be_varied_as_paths():
    Path("yard.txt").write_text("..........\n" * 10)
    runs = madding.sweep("shop.toml", {"map": [Path("shop.txt"), Path("yard.txt")]}, 1)
    assert runs["status"].tolist() == ["ok", "ok"]


def test_a_run_that_fails_is_a_row_and_a_warning():
    with pytest.warns(UserWarning, match="2 of 3 runs failed"):
        runs = madding.sweep("shop.toml", {"agents": [10, "many", 100_000]}, 1)
    assert runs["status"].tolist() == ["ok", "failed", "failed"] and runs["agents"].tolist() == [10, "many", 100_000]


@pytest.mark.parametrize(
    ("vary", "why"), [({"agents": 5}, "not a list"), ({"agents": []}, "no values"), ({"parameters.hast": [1]}, "haste")]
)
def test_a_grid_that_cannot_be_run_is_refused(vary, why):
    with pytest.raises(madding.InputError, match=why):
        madding.sweep("shop.toml", vary)


@pytest.mark.slow
def test_a_cluster_gives_the_same_sweep_even_if_a_worker_is_killed(cluster):
    client, workers = cluster
    here = pd.DataFrame(madding.sweep(**GRID))
    pd.testing.assert_frame_equal(pd.DataFrame(madding.sweep(**GRID, client=client)), here)

    with ThreadPoolExecutor() as threads:
        runs = threads.submit(madding.sweep, **GRID, client=client, out="killed")
        wait_until(lambda: journalled("killed") >= 10)
        busy = client.run(lambda dask_worker: dask_worker.state.executing_count and os.getpid())
        workers[max(busy.values())].kill()
        assert journalled("killed") < len(here)
        pd.testing.assert_frame_equal(pd.DataFrame(runs.result(300)), here)
    assert len(client.nthreads()) == 1

    with pytest.raises(madding.GpuError, match="abacus"):
        madding.sweep(**GRID, client=client, adapter="abacus")


def test_no_worker_runs_a_job_while_another_process_has_the_gpu(cluster):
    client, _ = cluster
    madding.sweep("shop.toml", seeds=2, client=client)
    with ThreadPoolExecutor() as threads, ExitStack() as locks:
        for path in Path("elsewhere").glob("madding-gpu-*.lock"):
            fcntl.flock(locks.enter_context(path.open()), fcntl.LOCK_EX)
        runs = threads.submit(madding.sweep, "shop.toml", seeds=2, client=client, out="held")
        with pytest.raises(TimeoutError):
            runs.result(5)
        assert journalled("held") == 0
        locks.close()
        assert runs.result(300)["status"].tolist() == ["ok", "ok"]
