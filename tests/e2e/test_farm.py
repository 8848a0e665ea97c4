"""Many daemons and workers: sharing, placing, draining, watching and tidying."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from harness import MODELS, ROOT, SLOW, contents, descendants, eventually, http_get, kiln, listing, report
from PIL import Image
from prometheus_client.parser import text_string_to_metric_families
from servers import NO_S3, Postgres, Seaweed

FILM = ["vfx", "cleave", "--size", "64x48", "--zoom", 2, "--fps", 10, "--at", 0.5]


@pytest.mark.skipif(not Seaweed.is_wanted(), reason=NO_S3)
def test_two_daemons_share_postgres_and_s3_and_everyone_fails_over(serve, start, monkeypatch, slow_sprite):
    with Postgres() as postgres, Seaweed() as seaweed:
        flags = ["--database", postgres.url, "--blobs", "s3://kiln/a/farm"]
        with monkeypatch.context() as patch:
            for name, value in seaweed.environment.items():
                patch.setenv(name, value)
            first, second = (serve(workers=0, data=name, flags=flags) for name in ("first", "second"))
            patch.setenv("AWS_SECRET_ACCESS_KEY", "hunter2")
            refusal = kiln("serve", *flags, status=3).stderr
            assert "403" in refusal and "hunter2" not in refusal
        both = f"{first.address},{second.address}"
        job = first.submit(*SLOW)
        client = start("fetch", job, "-o", "out", "--server", both)
        worker = start("worker", "--server", both)
        second.await_midway(job)
        assert second.report("workers")["workers"][0]["name"].endswith(f":{worker.pid}")
        first.end(signal.SIGKILL)
        shutil.rmtree("first")
        assert client.process.wait(120) == 0 and contents("out") == slow_sprite
        assert report("bake", *SLOW, "-o", "again", "--server", both)["cached"]

        assert "the same --blobs" in kiln("serve", *flags[:3], "elsewhere", status=2).stderr

        postgres.crash()
        eventually(lambda: http_get(second.health_url)[0] == 503)
        assert http_get(second.health_url.replace("healthz", "livez"))[0] == 200
        postgres.start()
        eventually(lambda: http_get(second.health_url)[0] == 200)
        second.kiln("bake", MODELS / "wall.glb", "-o", "out")
        assert seaweed.environment["AWS_SECRET_ACCESS_KEY"] not in second.output()
        worker.end()
        second.end()


def test_a_short_storm_of_faults_loses_and_repeats_nothing():
    subprocess.run([sys.executable, "-B", ROOT / "tests/e2e/storm.py", "--jobs", "60"], check=True, timeout=900)


@pytest.mark.parametrize("name", ["a.mp4", "a.webm", "a.gif", "%02d.png", "%02d.exr"])
def test_a_recording_in_parts_has_the_bytes_of_a_whole_one(name):
    options = [*FILM, "--seconds", 2.5, *(["--transparent"] if name not in ("a.gif", "a.mp4") else [])]
    whole = report(*options, "--record", f"whole/{name}")
    parts = report(*options, "--record", f"parts/{name}", "--part-seconds", 1)
    assert contents("parts") == contents("whole")
    assert parts["stats"].pop("tasks") == (3 if "%" in name else 4) and whole["stats"].pop("tasks") == 1
    assert (parts["stats"], parts["problems"]) == (whole["stats"], whole["problems"])


def test_a_daemon_shares_a_long_recording_out_unasked(serve, start):
    daemon = serve(workers=0)
    workers = [start("worker", "--server", daemon.address, "--threads", 1) for _ in range(2)]
    eventually(lambda: len(daemon.report("workers")["workers"]) == 2)
    Path("land.json").write_text('{"vertices_per_side": 129}')
    film = ["terrain", "land.json", "--size", "96x64", "--zoom", 1, "--seconds", 21]
    job = daemon.report(*film, "-o", "farm", "--record", "farm/orbit.mp4")
    assert report(*film, "-o", "local", "--record", "local/orbit.mp4")["stats"]["tasks"] == 2
    assert job["stats"]["tasks"] == 5 and contents("farm") == contents("local")
    assert all(", part " in worker.output() for worker in workers)


def test_identical_jobs_in_flight_run_once(serve, start):
    daemon = serve(workers=0)
    jobs = [daemon.submit(*SLOW) for _ in range(3)]
    worker = start("worker", "--server", daemon.address, "--slots", 3)
    assert sorted(daemon.report("wait", job)["cached"] for job in jobs) == [False, True, True]
    assert worker.output().count("running tree") == 1


def test_tags_place_work_and_an_idle_worker_leaves(serve, start):
    daemon = serve()
    job = daemon.submit(MODELS / "wall.glb", "--require", "big,linux")
    for_gpu = daemon.submit(MODELS / "wall.glb", "--require", "gpu", "--require", "none")
    assert daemon.report("status", job)["waiting_for"] == "a worker tagged big, linux"
    assert daemon.report("status", for_gpu)["waiting_for"] == "a worker with --device gpu tagged none"
    worker = start("worker", "--server", daemon.address, "--tag", "big", "--tag", "linux", "--name", "spot",
                   "--job-memory", 900, "--idle-exit", 3, "--health-file", "healthy")
    daemon.kiln("wait", job)
    [listed] = [each for each in daemon.report("workers")["workers"] if each["name"].startswith("spot:")]
    assert (listed["tags"], listed["memory_bytes"]) == (["big", "linux"], 900 << 20)
    assert worker.process.wait(60) == 0 and Path("healthy").exists()
    daemon.end()
    last_line = daemon.kiln("worker", "--idle-exit", 0.5, "--log-format", "json", status=3).stderr.splitlines()[-1]
    assert "never reached" in json.loads(last_line)["message"]


@pytest.mark.parametrize("how, finishes",
                         [(["drain", "w", "--wait"], True), (["drain", "w", "--now"], False), (None, True)])
def test_a_drained_worker_finishes_or_hands_back_and_takes_no_more(serve, start, how, finishes):
    daemon = serve(workers=0)
    worker = start("worker", "--server", daemon.address, "--name", "w", "--slots", 1, "--grace-seconds", 100)
    job = daemon.submit(*SLOW)
    daemon.await_midway(job)
    # The job is paused, so that it cannot end before the order comes.
    [job_process] = descendants(worker.pid, "kiln-job")
    os.kill(job_process, signal.SIGSTOP)
    later = daemon.submit(MODELS / "wall.glb")
    if how:
        order = start(*how, "--server", daemon.address)
        eventually(lambda: "drained w" in daemon.output())
    else:
        worker.process.terminate()
        eventually(lambda: "taking no more tasks" in worker.output())
    if finishes:
        os.kill(job_process, signal.SIGCONT)
    assert worker.process.wait(100) == 0
    assert not how or order.process.wait(30) == 0
    assert (daemon.report("status", job)["state"] == "succeeded") == finishes != ("handed back" in daemon.logs(job))
    assert daemon.report("status", later)["state"] == "queued"


def test_a_worker_whose_driver_draws_nothing_takes_no_work(serve):
    daemon = serve(workers=0)
    # llvmpipe then opens as ever, and skips all rasterising.
    broken = {"env": os.environ | {"LP_NO_RAST": "1"}}
    assert "test picture" in daemon.kiln("worker", "--device", "software", status=3, **broken).stderr
    assert daemon.report("workers")["workers"] == []


def test_a_workers_cache_keeps_to_its_size(serve, start):
    daemon = serve(workers=0)
    start("worker", "--server", daemon.address, "--cache-dir", "cache", "--cache-size", 3)
    for size in 1, 2, 5, 1.1:
        Path("wall.glb").write_bytes((MODELS / "wall.glb").read_bytes().ljust(int(size * 2**20)))
        daemon.kiln("bake", "wall.glb", "-o", "out")
    eventually(lambda: 2**20 < sum(path.stat().st_size for path in Path("cache/blobs").glob("*/*")) <= 3 << 20)


def test_metrics_and_logs_tell_what_happened_and_a_purge_undoes_it(serve, start):
    daemon = serve(workers=0, flags=["--log-format", "json"])

    def metrics():
        text = http_get(daemon.health_url.replace("healthz", "metrics"))[1]
        return {(each.name, *each.labels.values()): each.value
                for family in text_string_to_metric_families(text) for each in family.samples}

    job = daemon.submit(MODELS / "wall.glb")
    assert (metrics()["kiln_queue_depth", "any"], metrics()["kiln_jobs", "queued"]) == (1, 1)
    worker = start("worker", "--server", daemon.address, "--name", 'say "hi"', "--log-format", "json")
    daemon.kiln("wait", job)
    hit = daemon.report("bake", MODELS / "wall.glb", "-o", "out")
    assert {("kiln_queue_depth", "any"): 0, ("kiln_cache_hits_total",): 2, ("kiln_retries_total",): 0,
            ("kiln_workers", "idle"): 1, ("kiln_task_wait_seconds_count", "bake"): 2,
            ("kiln_task_run_seconds_count", "bake"): 2,
            ("kiln_jobs_total", "bake", "succeeded"): 2}.items() <= metrics().items()
    for lines in daemon.output().splitlines()[3:], worker.output().splitlines():
        assert (job, f'say "hi":{worker.pid}') in [(each.get("job"), each.get("worker"))
                                                   for each in map(json.loads, lines)]

    assert f'from job {job} on say "hi"' in daemon.logs(hit["id"])
    assert daemon.report("cache", "purge", "--job", job, "--dry-run") == {"results": 2}
    assert daemon.report("cache", "purge", "--worker", 'say "hi"') == {"results": 2}
    assert not daemon.report("bake", MODELS / "wall.glb", "-o", "out")["cached"]


def test_old_jobs_and_their_files_go_but_a_waiting_jobs_stay(serve):
    daemon = serve(flags=["--keep-days", 3 / 86400])
    waiting = daemon.submit(MODELS / "tree.glb", "--require", "none")
    daemon.kiln("bake", MODELS / "wall.glb", "-o", "out")
    eventually(lambda: len(list((daemon.data / "blobs").glob("*/*"))) == 1)
    assert list(contents(daemon.data / "blobs").values()) == [(MODELS / "tree.glb").read_bytes()]
    assert [job["id"] for job in daemon.report("jobs")["jobs"]] == [waiting]


def test_ten_thousand_tiny_files_travel_in_batches(serve):
    daemon = serve(flags=["--max-rate", 20])
    Path("in").mkdir()
    for number in range(10_000):
        Image.new("RGB", (1, 1), number).save(f"in/{number}.png")
    shutil.copy(MODELS / "wall.glb", "in")
    # A call for each file would take ten minutes at that rate.
    daemon.kiln("check", "in")
    assert len(list((daemon.data / "blobs").glob("*/*"))) == 10_001
    daemon.kiln("vfx", "cleave", "--size", "8x8", "--zoom", 1, "--fps", 200, "--seconds", 50, "--part-seconds", 0,
                "--no-characters", "--transparent", "--record", "out/%d.png")
    assert len(listing("out")) == 10_000


def test_pgbouncer_works_by_sessions_and_is_refused_by_transactions(serve):
    with Postgres() as postgres:
        pools = "".join(f"{mode} = host={postgres.folder} dbname=postgres user=kiln pool_mode={mode}\n"
                        for mode in ("session", "transaction"))
        (postgres.folder / "pools.ini").write_text(
            f"[databases]\n{pools}[pgbouncer]\nunix_socket_dir = {postgres.folder}\nauth_type = any\n")
        with subprocess.Popen([shutil.which("pgbouncer") or "/usr/sbin/pgbouncer", "pools.ini"], cwd=postgres.folder,
                              user=postgres.user) as bouncer:
            try:
                eventually((postgres.folder / ".s.PGSQL.6432").exists)
                flags = ["--blobs", "blobs", "--database"]
                pool = f"postgresql:///{{}}?host={postgres.folder}&port=6432&user=kiln".format
                assert "pool_mode = session" in kiln("serve", *flags, pool("transaction"), status=2).stderr
                daemon = serve(flags=[*flags, pool("session")])
                daemon.kiln("bake", MODELS / "wall.glb", "-o", "out")
                daemon.end()
            finally:
                bouncer.kill()


def test_sqlite_on_a_network_file_system_is_refused_before_it_is_made(monkeypatch, tmp_path):
    # No test can count on mounting one, so statfs is made to say NFS.
    source = "#include <sys/vfs.h>\nint statfs(const char* at, struct statfs* out) { out->f_type = 0x6969; return 0; }"
    subprocess.run(["cc", "-shared", "-fPIC", "-xc", "-", "-o", "nfs.so"], input=source.encode(), check=True)
    monkeypatch.setenv("LD_PRELOAD", str(tmp_path / "nfs.so"))
    assert "data is on NFS" in kiln("serve", "--data", "data", status=2).stderr
    assert not list(tmp_path.glob("data/kiln.db*"))
