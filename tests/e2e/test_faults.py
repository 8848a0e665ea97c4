"""An accepted job is never lost."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from harness import BIN, MODELS, SLOW, contents, descendants, eventually, is_alive, kiln, write_tile
from PIL import Image


@pytest.mark.parametrize("victim, reason", [("kiln-job", "signal 9"), ("kiln-worker", "stopped answering")])
def test_killing_a_process_mid_job(serve, slow_sprite, victim, reason):
    daemon = serve()
    job = daemon.submit(*SLOW)
    daemon.await_midway(job)
    [job_process] = descendants(daemon.pid, "kiln-job")
    os.kill(descendants(daemon.pid, victim)[0], signal.SIGKILL)
    daemon.kiln("fetch", job, "-o", "out")
    assert contents("out") == slow_sprite
    assert reason in daemon.logs(job) and "attempt 2 started" in daemon.logs(job)
    assert not is_alive(job_process)


def test_killing_the_daemon_mid_job(serve, start, slow_sprite):
    daemon = serve()
    client = start("bake", *SLOW, "-o", "out", "--server", daemon.address)
    [job] = eventually(lambda: daemon.report("jobs")["jobs"])
    daemon.await_midway(job["id"])
    queued = daemon.submit(MODELS / "wall.glb")
    family = descendants(daemon.pid, "kiln-worker") + descendants(daemon.pid, "kiln-job")
    daemon.end(signal.SIGKILL)
    eventually(lambda: not any(map(is_alive, family)))

    daemon = serve(listen=daemon.address)
    assert client.process.wait(120) == 0, client.output()
    assert contents("out") == slow_sprite
    daemon.kiln("wait", queued)


def test_a_worker_keeps_its_task_through_a_restart_of_the_daemon(serve, start):
    daemon = serve(workers=0)
    start("worker", "--server", daemon.address)
    job = daemon.submit(*SLOW)
    daemon.await_midway(job)
    daemon.end(signal.SIGKILL)
    daemon = serve(workers=0, listen=daemon.address)
    daemon.kiln("wait", job)
    assert "attempt 2" not in daemon.logs(job)


def test_a_frozen_job_process_counts_as_a_hang(serve, start):
    daemon = serve(workers=0)
    worker = start("worker", "--server", daemon.address, "--stall-seconds", 5)
    job = daemon.submit(*SLOW)
    daemon.await_midway(job)
    os.kill(descendants(worker.pid, "kiln-job")[0], signal.SIGSTOP)
    daemon.kiln("wait", job)
    assert "no progress for 5 s" in daemon.logs(job)


def test_a_worker_that_is_told_to_stop_hands_its_task_back(serve, start):
    daemon = serve(workers=0)
    worker = start("worker", "--server", daemon.address)
    job = daemon.submit(*SLOW)
    daemon.await_midway(job)
    assert worker.end() == 0
    assert "handed back" in daemon.logs(job)


def test_a_second_daemon_is_refused_and_harms_nothing(serve):
    daemon = serve()
    job = daemon.submit(MODELS / "wall.glb")
    same_folder = kiln("serve", "--data", daemon.data, "--listen", "127.0.0.1:0", status=3)
    assert f"another daemon is using {daemon.data}" in same_folder.stderr
    same_port = kiln("serve", "--data", "other", "--listen", daemon.address, status=3)
    assert f"cannot listen on {daemon.address}" in same_port.stderr
    http = daemon.health_url.split("/")[2]
    same_http = kiln("serve", "--data", "other", "--listen", "127.0.0.1:0", "--http", http, status=3)
    assert "--http" in same_http.stderr
    daemon.kiln("wait", job)


@pytest.fixture
def small_disk(tmp_path):
    """A command prefix under which ./disk is a file system of 8 MiB, in a mount namespace of its own."""
    (tmp_path / "disk").mkdir()
    wrapper = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=8m tmpfs disk && exec "$@"', "sh"]
    if subprocess.run([*wrapper, "true"], capture_output=True).returncode != 0:
        pytest.skip("this system does not allow mount namespaces")
    return wrapper


def fill_disk(program):
    filler = Path(f"/proc/{program.pid}/cwd/disk/filler")
    with contextlib.suppress(OSError):
        filler.write_bytes(bytes(9 << 20))
    assert os.statvfs(filler).f_bavail == 0
    return filler


def test_a_full_disk_refuses_new_jobs_and_only_delays_accepted_ones(serve, small_disk, slow_sprite):
    daemon = serve(data="disk/data", wrapper=small_disk)
    job = daemon.submit(*SLOW)
    daemon.await_midway(job)
    filler = fill_disk(daemon)
    assert "No space left" in daemon.kiln("bake", MODELS / "wall.glb", "--detach", status=3).stderr
    assert "disk is full" in daemon.kiln("bake", *SLOW, "--detach", status=3).stderr
    # Long enough for the lease to have run out.
    eventually(lambda: "the store is failing" in daemon.output())
    assert daemon.report("status", job)["state"] == "running"

    filler.unlink()
    daemon.kiln("fetch", job, "-o", "out")
    assert contents("out") == slow_sprite
    assert len(daemon.report("jobs")["jobs"]) == 1 and "attempt 2" not in daemon.logs(job)


def test_a_full_disk_at_the_client_leaves_the_old_files_whole(serve, start, small_disk):
    daemon = serve(data="disk/data", wrapper=small_disk)
    out = Path(f"/proc/{daemon.pid}/cwd/disk/out")
    kiln("bake", MODELS / "wall.glb", "-o", out)
    before = contents(out)
    filler = fill_disk(daemon)
    os.truncate(filler, filler.stat().st_size - 8192)
    assert "No space left" in kiln("bake", MODELS / "wall.glb", "--frames", 8, "-o", out, status=3).stderr
    assert contents(out) == before


def test_programs_of_two_builds_say_so(tmp_path):
    build = re.search(r"build (\w+)", kiln("--version").stdout)[1].encode()
    shutil.copy(BIN / "kiln", tmp_path)
    other = Path(shutil.copy(BIN / "kiln-job", tmp_path))
    other.write_bytes(other.read_bytes().replace(build, b"0" * len(build)))
    result = subprocess.run([tmp_path / "kiln", "bake", MODELS / "wall.glb", "-o", "out"], capture_output=True,
                            text=True, timeout=60)
    assert result.returncode == 3 and "another build" in result.stderr


def test_a_worker_whose_own_disk_is_full_hands_its_task_back(serve, start, small_disk):
    daemon = serve(workers=0)
    full = start("worker", "--server", daemon.address, "--cache-dir", "disk/cache", wrapper=small_disk)
    eventually(lambda: daemon.report("workers")["workers"])
    fill_disk(full)
    job = daemon.submit(MODELS / "wall.glb")
    eventually(lambda: "No space left" in daemon.report("status", job).get("waiting_for", ""))
    start("worker", "--server", daemon.address)
    daemon.kiln("wait", job, "--timeout", 60)
    assert "handed back by a worker whose disk is full" in daemon.logs(job)


@pytest.mark.skipif("KILN_SANITIZED" in os.environ, reason="sanitizers take memory of their own")
def test_a_memory_cap_names_the_model_and_a_larger_worker_gets_the_task(serve, start):
    daemon = serve(workers=0)
    start("worker", "--server", daemon.address, "--slots", 1, "--job-memory", 300, "--name", "small")
    Image.new("RGBA", (8192, 8192), "green").save("leaves.png", compress_level=1)
    models = [write_tile("props/giant.gltf", "../leaves.png"), MODELS / "wall.glb"]
    job = daemon.report("bake", *models, "-o", "out", status=1)
    [problem] = job["problems"]
    assert problem["code"] == "memory-cap" and problem["file"].endswith("props/giant.gltf")
    assert problem["message"].startswith("for giant.gltf, the task needs over 300")
    start("worker", "--server", daemon.address, "--slots", 1, "--job-memory", 4000, "--name", "large")
    eventually(lambda: len(daemon.report("workers")["workers"]) == 2)
    daemon.kiln("retry", job["id"])
    daemon.kiln("wait", job["id"])
