"""Work that is shared out ends with a one-line error, not a hang, when a worker or the scheduler fails."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from distributed import Client

import ownhand
from ownhand import FileError, OptionError, clusters, workers


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    """Starts a scheduler and one worker on loopback, and gives their address and processes."""
    monkeypatch.setattr(clusters, "_PATIENCE", 3)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address = f"tcp://127.0.0.1:{port}"
    local = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]

    def launch(program, *words, **environment):
        start = [sys.executable, "-m", f"distributed.cli.{program}", *words, *local]
        process = subprocess.Popen(start, stderr=subprocess.DEVNULL, cwd=tmp_path, env=os.environ | environment)
        processes.enter_context(process)
        processes.callback(process.kill)
        return process

    def start(**worker_environment):
        scheduler = launch("dask_scheduler", f"--port={port}")
        worker = launch("dask_worker", address, "--no-nanny", "--nthreads=1", **worker_environment)
        with Client(address, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(1, timeout=60)
        return address, {"scheduler": scheduler, "worker": worker}

    with ExitStack() as processes:
        yield start


@pytest.mark.parametrize(("victim", "cause"), [("worker", "lost all its workers"), ("scheduler", "stopped answering")])
def test_a_cluster_that_dies_is_named_and_resume_goes_on(cluster, tmp_path, caplog, victim, cause):
    address, processes = cluster()
    table = tmp_path / "guests.csv"
    table.write_text("Name\n" + "Ada\n" * 80)
    options = {"out_dir": tmp_path / "letters", "format": "svg", "seed": 1, "engine": "spline", "resume": True}

    def kill_midway(step, done, total):
        if step == "Writing" and done == 4:
            processes[victim].kill()

    with pytest.raises(FileError, match=cause):
        ownhand.merge("Dear {Name}", table, cluster=address, progress=kill_midway, **options)
    assert not caplog.records
    done = len(list(options["out_dir"].glob("*.svg")))
    assert 0 < done < 80 and len(ownhand.merge("Dear {Name}", table, **options)) == 80 - done


@pytest.mark.parametrize("other", ["edited", "older"])
def test_a_worker_with_another_version_does_no_work(cluster, tmp_path, other):
    package = tmp_path / "elsewhere" / "ownhand"
    shutil.copytree(Path(ownhand.__file__).parent, package, ignore=shutil.ignore_patterns("*.npz", "*.onnx", "*.pyc"))
    if other == "edited":
        (package / "new.py").write_text("NEW = True\n")
    else:
        (package / "clusters.py").unlink()
    address, _ = cluster(PYTHONPATH=str(package.parent))
    with pytest.raises(FileError, match="install the same"):
        list(workers.parallel_map(abs, [-1], cluster=address))


def test_a_slow_job_on_a_cluster_is_waited_for_and_its_own_error_comes_back(cluster):
    address, _ = cluster()
    results = workers.parallel_map(time.sleep, [1.5, "long"], cluster=address)
    assert next(results) is None
    with pytest.raises(TypeError):
        next(results)


def test_windows_gets_no_more_workers_than_it_can_wait_for(monkeypatch):
    sizes = []

    def pool(size, *_):
        sizes.append(size)
        raise OptionError("far enough")

    monkeypatch.setattr(workers, "ProcessPoolExecutor", pool)
    monkeypatch.setattr(workers, "sys", type("Windows", (), {"platform": "win32"}))
    with pytest.raises(OptionError):
        list(workers.parallel_map(abs, [1], workers=128))
    assert sizes == [61]
