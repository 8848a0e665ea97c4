"""The commands that work through a daemon."""

import itertools
import json
import os
import shutil
import signal
import time
from pathlib import Path

import pytest
from harness import (MODELS, ROOT, SLOW, contents, descendants, eventually, http_get, is_alive, kiln, listing,
                     process_table, report)


def test_a_detached_job_from_submission_to_files(serve, start):
    daemon = serve(workers=0)
    job = daemon.submit(MODELS / "barrel.glb", MODELS / "wall.glb")
    assert daemon.report("status", job)["state"] == "queued"
    assert daemon.report("status", job)["waiting_for"] == "a worker"
    assert "waiting for a worker" in daemon.kiln("status", job).stdout

    worker = start("worker", "--server", daemon.address, "--slots", 2)
    result = daemon.report("wait", job)
    assert (result["id"], result["state"], len(result["files"])) == (job, "succeeded", 16)
    assert "barrel: attempt 1 started" in daemon.logs(job) and "triangles in 1 frame" in daemon.logs(job)
    assert [each["name"].split(":")[-1] for each in daemon.report("workers")["workers"]] == [str(worker.pid)]
    assert "barrel.glb, wall.glb" in daemon.kiln("jobs").stdout
    assert daemon.report("doctor")["daemon"] == {
        "address": daemon.address, "reachable": True, "workers": 1, "fault": ""}
    assert http_get(daemon.health_url) == (200, "ok\n")

    daemon.kiln("fetch", job, "-o", "fetched")
    kiln("bake", MODELS / "barrel.glb", MODELS / "wall.glb", "-o", "local")
    assert contents("fetched") == contents("local")


def test_only_what_changed_is_uploaded_and_baked(serve):
    daemon = serve()
    shutil.copytree(MODELS, "models")
    bake = ["bake", *sorted(Path("models").iterdir()), "-o", "out", "--json"]
    assert "uploading" in daemon.kiln(*bake).stderr
    # The environment can name the daemon, and a proxy must not capture the connection.
    repeat = kiln(*bake, env=os.environ | {"KILN_SERVER": daemon.address, "http_proxy": "http://127.0.0.1:1"})
    assert "uploading" not in repeat.stderr and json.loads(repeat.stdout)["cached"]

    # Bytes after a .glb's end are ignored. These make it large enough to be streamed.
    Path("models/wall.glb").write_bytes((MODELS / "wall.glb").read_bytes().ljust(9 << 20))
    changed = daemon.kiln(*bake)
    assert "of 9.0 MiB" in changed.stderr and json.loads(changed.stdout)["stats"]["tasks_cached"] == 4


def test_in_a_warm_process_no_kind_of_drawing_changes_the_next(serve):
    daemon = serve()
    Path("land.json").write_text('{"vertices_per_side": 129}')
    kiln("bake", MODELS / "tree.glb", "-o", "sprites")
    kiln("sheets", ROOT / "assets/sheets", "--only", "hit_fire", "-o", "vfx")
    still = ["--size", "96x64", "--zoom", 1, "--at", 0.8, "--time", 22, "--record", "out/still.png"]
    jobs = [["bake", MODELS / "barrel.glb"], ["bake", MODELS / "barrel.glb", "--back-mode", "peel"],
            ["survey", MODELS / "barrel.glb"], ["scene", "sprites/tree", *still], ["vfx", "react_freeze", *still],
            ["terrain", "land.json", *still], ["gallery", "--sheets", "vfx", "hit_fire", "--hold-frame", 2, *still]]

    def files(job, *flags):
        shutil.rmtree("out", ignore_errors=True)
        kiln(*job, "-o", "out", "--no-cache", *flags)
        return contents("out")

    alone = [files(job) for job in jobs]
    for pair in itertools.combinations_with_replacement(range(len(jobs)), 2):
        for number in *pair, pair[0]:
            assert files(jobs[number], "--server", daemon.address) == alone[number], pair


def test_bad_input_fails_at_once_and_spares_the_rest(serve):
    daemon = serve()
    Path("broken.gltf").write_text('{"asset": {"version": "2.0"},\n"nodes": [{"mesh": 3}]}')
    result = daemon.report("bake", "broken.gltf", MODELS / "ground.glb", "-o", "out", status=1)
    [problem] = result["problems"]
    assert (Path(problem["file"]).name, problem["where"]) == ("broken.gltf", "/nodes/0/mesh")
    assert listing("out") == ["ground"] and "attempt 2" not in daemon.logs(result["id"])
    assert daemon.report("wait", result["id"], status=1) == result
    assert [job["id"] for job in daemon.report("jobs", "--state", "failed")["jobs"]] == [result["id"]]


@pytest.mark.parametrize("flag, good, bad", [("--kind", "terrain", "terain"), ("--state", "queued", "qeued")])
def test_a_misspelt_filter_is_not_taken_for_an_empty_list(serve, flag, good, bad):
    daemon = serve(workers=0)
    assert daemon.report("jobs", flag, good)["jobs"] == []
    assert good in daemon.kiln("jobs", flag, bad, status=2).stderr


def test_higher_priority_runs_first(serve, start):
    daemon = serve(workers=0)
    jobs = {rank: daemon.submit(MODELS / "ground.glb", "--priority", rank, "--no-cache") for rank in (0, -5, 9)}
    worker = start("worker", "--server", daemon.address)
    daemon.kiln("wait", jobs[-5])
    order = [line.split("job ")[1][:12] for line in worker.output().splitlines() if "running ground" in line]
    assert order == [jobs[9], jobs[0], jobs[-5]]


def test_cancelling_stops_the_work_and_retrying_finishes_it(serve, slow_sprite):
    daemon = serve()
    job = daemon.submit(*SLOW)
    daemon.await_midway(job)
    assert daemon.report("cancel", job)["state"] == "cancelled"

    def ticks():
        job_processes = descendants(daemon.pid, "kiln-job")
        return sum(used for pid, _, _, used in process_table() if pid in job_processes)

    time.sleep(2)
    before = ticks()
    time.sleep(0.5)
    assert ticks() - before <= 2
    assert daemon.report("wait", job, status=3)["files"] == []

    daemon.kiln("retry", job)
    daemon.kiln("fetch", job, "-o", "out")
    assert contents("out") == slow_sprite
    assert "only a failed or cancelled job" in daemon.kiln("retry", job, status=1).stderr


def test_interrupting_the_client_cancels_its_job(serve, start):
    daemon = serve(workers=0)
    client = start("bake", *SLOW, "-o", "out", "--server", daemon.address)
    eventually(lambda: "waiting" in client.output())
    assert client.end(signal.SIGINT) == 130
    assert [job["state"] for job in daemon.report("jobs")["jobs"]] == ["cancelled"]


def test_a_stopped_daemon_takes_its_workers_along(serve):
    daemon = serve(workers=2)
    eventually(lambda: len(daemon.report("workers")["workers"]) == 2)
    family = descendants(daemon.pid, "kiln-worker") + descendants(daemon.pid, "kiln-job")
    assert daemon.end() == 0
    assert len(family) == 4 and not any(map(is_alive, family))


def test_mistakes_get_plain_answers(serve):
    daemon = serve(workers=0)
    for command in ("status", "wait", "logs", "cancel", "retry"):
        assert 'there is no job "nope"' in daemon.kiln(command, "nope", status=1).stderr
    assert "--insecure" in kiln("serve", "--listen", "0.0.0.0:0", status=2).stderr
    assert "`kiln status`" in kiln("stauts", status=2).stderr
    daemon.end()
    problem = report("bake", MODELS / "wall.glb", "-o", "out", "--server", daemon.address, status=3)["problems"][0]
    assert f"no daemon is listening at {daemon.address}" in problem["message"]
