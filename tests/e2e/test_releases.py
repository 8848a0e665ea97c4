"""Programs that were written against a release keep working, and what was stored with it opens whole."""

import contextlib
import json
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest
from harness import ROOT, contents, kiln, report
from proto_promises import broken_promises
from releases import KEEP, RELEASES, describe_protos, list_commands, recall
from servers import Postgres

each_release = pytest.mark.parametrize("release", sorted(RELEASES.iterdir()), ids=lambda folder: folder.name)


@each_release
def test_the_api_and_the_stored_records_have_only_grown(release):
    assert broken_promises((release / "protos.pb").read_bytes(), describe_protos(ROOT / "protos", "now.pb")) == []


SAMPLE_PROTOS = {
    "api.proto": """syntax = "proto3"; package kiln.v1;
        service Jobs { rpc Get(Job) returns (Job); }
        message Job { int32 a = 1; oneof o { bool b = 2; } enum E { NONE = 0; X = 1; } E e = 3; }
        message BakeJob { Settings settings = 1; }
        message Settings { double tile = 1; }
        message BakeTask { string part = 1; }
        service Workers { rpc Claim(Lease) returns (Lease); }
        message Lease { int64 attempt = 1; }""",
    "records.proto": """syntax = "proto3"; package kiln.internal;
        message TaskRecord { Lane lane = 1; State state = 2; }
        message Lane { uint64 memory = 1; }
        enum State { BLOCKED = 0; READY = 1; }
        message RunTask { bytes folder = 1; }"""}


def breaks_a_promise(old, new):
    assert any(old in text for text in SAMPLE_PROTOS.values())
    descriptors = []
    for replacement in old, new:
        for name, text in SAMPLE_PROTOS.items():
            Path(name).write_text(text.replace(old, replacement))
        descriptors.append(describe_protos(Path.cwd(), "sample.pb"))
    return broken_promises(*descriptors) != []


@pytest.mark.parametrize("old, new", [
    ("int32 a = 1;", ""), ("a = 1", "a = 4"), ("a = 1", "renamed = 1"), ("int32", "sint32"),
    ("int32", "repeated int32"), ("int32", "optional int32"), ("X = 1", "X = 2"),
    ("oneof o { bool b = 2; }", "bool b = 2;"), ("returns (Job", "returns (stream Job"), ("Get", "Put"),
    ("BakeJob", "SpriteJob"), ("tile = 1", "tile_px = 1"),
    ("memory = 1", "memory = 2"), ("uint64", "double"), ("Lane lane = 1;", ""), ("READY = 1", "READY = 2")])
def test_that_check_catches_a_break_of_the_api_a_spec_or_a_stored_record(old, new):
    assert breaks_a_promise(old, new)


@pytest.mark.parametrize("old, new", [
    ("int32 a = 1;", "int32 a = 1; string added = 9;"), ("rpc Get", "rpc Added(Job) returns (Job); rpc Get"),
    ("Lane", "Line"), ("memory", "memory_bytes"), ("READY", "WAITING"),
    ("string part = 1;", ""), ("Claim", "Take"), ("attempt = 1", "attempt = 2"), ("bytes folder = 1;", "")])
def test_that_check_allows_additions_stored_names_and_what_only_kiln_exchanges(old, new):
    assert not breaks_a_promise(old, new)


@each_release
def test_every_command_and_flag_is_still_there(release):
    commands = list_commands()
    for name, flags in json.loads((release / "surface.json").read_text())["commands"].items():
        # Only a daemon gives this one, to its own workers.
        assert set(flags.split()) - {"--follow-parent"} <= set(commands[name]), name


@each_release
def test_its_inputs_are_sound_and_give_all_that_they_gave(release):
    shutil.copytree(release / "inputs", "inputs")
    assert report("check", "inputs")["problems"] == report("run", "inputs/batch.json")["problems"] == []
    assert set(json.loads((release / "surface.json").read_text())["outputs"]) <= contents("inputs/out").keys()


def holds(now, then):
    """Objects may have gained keys."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    return len(now) == len(then) and all(map(holds, now, then)) if isinstance(then, list) else now == then


def finish_queue(daemon, answers):
    """Runs the jobs that the release had queued, and returns the files of each kind."""
    waiting = [job for job in answers["jobs"] if job["state"] == "queued"]
    assert {job["kind"] for job in waiting} == {job["kind"] for job in answers["jobs"]}
    for job in waiting:
        daemon.kiln("wait", job["id"], "--timeout", 200)
    return {job["kind"]: recall(daemon, job["id"])["files"] for job in waiting}


def run_batch_afresh(daemon, release):
    """Submits the batch that made those jobs with today's client, and returns the files of each kind."""
    shutil.copytree(release / "inputs", "inputs")
    earlier = {job["id"] for job in daemon.report("jobs")["jobs"]}
    daemon.kiln("run", "inputs/batch.json")
    return {job["kind"]: recall(daemon, job["id"])["files"]
            for job in daemon.report("jobs")["jobs"] if job["id"] not in earlier}


@each_release
@pytest.mark.parametrize("store", ["sqlite", "postgres"])
def test_its_daemons_jobs_files_and_tokens_open_whole_and_its_queue_runs_on(release, store, serve, monkeypatch):
    with tarfile.open(release / f"{store}.tar.xz") as archive:
        archive.extractall()
    answers = json.loads(Path("answers.json").read_text())
    monkeypatch.setenv("TZ", "UTC")
    with contextlib.ExitStack() as stack:
        flags, database = KEEP, ["--data", "data"]
        if store == "postgres":
            url = stack.enter_context(Postgres()).url
            subprocess.run(["psql", "-q", "-v", "ON_ERROR_STOP=1", "-f", "dump.sql", url], check=True)
            database = ["--database", url]
            flags = [*KEEP, *database, "--blobs", "blobs"]
        daemon = serve(workers=0, flags=flags)
        kiln("jobs", "--server", daemon.address, status=3)
        monkeypatch.setenv("KILN_TOKEN", answers["token"])
        assert holds(daemon.report("jobs")["jobs"], answers["jobs"])
        for job, answer in answers["ended"].items():
            assert holds(recall(daemon, job), answer), answer["status"]
        daemon.end()

        # The release's token may not retry another owner's jobs.
        monkeypatch.setenv("KILN_TOKEN", kiln("token", "create", "boss", "--role", "admin", *database).stdout.strip())
        daemon = serve(flags=flags)
        # The release planned the failed job and ran its tasks. It never started the cancelled one.
        stopped = {answer["status"]["state"]: job for job, answer in answers["ended"].items()}
        for state in "failed", "cancelled":
            daemon.kiln("retry", stopped[state])
        files = finish_queue(daemon, answers)
        # A stored spec must still mean what the same options mean today.
        assert files == run_batch_afresh(daemon, release)
        daemon.kiln("wait", stopped["cancelled"], "--timeout", 200)
        daemon.kiln("wait", stopped["failed"], "--timeout", 200, status=1)
        again, before = recall(daemon, stopped["failed"]), answers["ended"][stopped["failed"]]
        assert "starts over" in again["log"] or kiln("--version").stdout.split()[1].startswith(f"{release.name}.")
        assert again["files"].keys() >= before["files"].keys() != set()
        assert [problem["file"] for problem in again["status"]["problems"]] == ["broken.glb"]
        daemon.end()
