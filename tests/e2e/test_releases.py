"""Programs that were written against a release keep working, and what was stored with it opens whole."""

import contextlib
import json
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorSet
from harness import ROOT, contents, kiln, report
from releases import KEEP, RELEASES, describe_protos, list_commands, recall
from servers import Postgres

each_release = pytest.mark.parametrize("release", sorted(RELEASES.iterdir()), ids=lambda folder: folder.name)


def promises_of(descriptors):
    """All that a client, or a stored message, may rely on. A later release may only add to these."""
    def of_enum(scope, enum):
        return {f"{scope}.{enum.name}.{value.name} = {value.number}" for value in enum.value}

    def of_message(scope, message):
        name = f"{scope}.{message.name}"
        oneofs = [oneof.name for oneof in message.oneof_decl]
        fields = {f"{name}.{field.name} = {field.number}: label {field.label}, type {field.type} {field.type_name}, "
                  f"JSON {field.json_name}, oneof {field.HasField('oneof_index') and oneofs[field.oneof_index]}"
                  for field in message.field}
        return {name}.union(fields, *(of_message(name, each) for each in message.nested_type),
                            *(of_enum(name, each) for each in message.enum_type))

    promises = set()
    for file in FileDescriptorSet.FromString(descriptors).file:
        # Only programs of one build exchange these.
        if file.name.endswith("job_process.proto"):
            continue
        promises.update(*(of_message(file.package, each) for each in file.message_type),
                        *(of_enum(file.package, each) for each in file.enum_type), {file.name})
        promises |= {f"{file.package}.{service.name}.{call.name}: {call.client_streaming} {call.input_type}, "
                     f"{call.server_streaming} {call.output_type}"
                     for service in file.service for call in service.method}
    return promises


@each_release
def test_the_protos_have_only_grown(release):
    assert promises_of((release / "protos.pb").read_bytes()) <= promises_of(describe_protos(ROOT / "protos", "now.pb"))


@pytest.mark.parametrize("old, new, is_break", [
    ("int32 a = 1;", "int32 a = 1; string added = 9;", False), ("rpc", "rpc Added(M) returns (M); rpc", False),
    ("int32 a = 1;", "", True), ("a = 1", "a = 3", True), ("a = 1", "renamed = 1", True), ("int32", "sint32", True),
    ("int32", "repeated int32", True), ("int32", "optional int32", True), ("X = 1", "X = 2", True),
    ("oneof o { bool b = 2; }", "bool b = 2;", True), ("returns (M", "returns (stream M", True), ("Get", "Put", True)])
def test_that_check_tells_a_break_from_an_addition(old, new, is_break):
    text = """syntax = "proto3"; message M { int32 a = 1; oneof o { bool b = 2; } enum E { NONE = 0; X = 1; } }
              service S { rpc Get(M) returns (M); }"""
    promises = []
    for version in text, text.replace(old, new):
        Path("m.proto").write_text(version)
        promises.append(promises_of(describe_protos(Path.cwd(), "m.pb")))
    assert (not promises[0] <= promises[1]) == is_break


@each_release
def test_every_command_and_flag_is_still_there(release):
    commands = list_commands()
    for name, flags in json.loads((release / "surface.json").read_text())["commands"].items():
        assert set(flags.split()) <= set(commands[name]), name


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


@each_release
@pytest.mark.parametrize("store", ["sqlite", "postgres"])
def test_its_daemons_jobs_files_and_tokens_open_whole_and_its_queue_runs_on(release, store, serve, monkeypatch):
    with tarfile.open(release / f"{store}.tar.xz") as archive:
        archive.extractall()
    answers = json.loads(Path("answers.json").read_text())
    monkeypatch.setenv("TZ", "UTC")
    with contextlib.ExitStack() as stack:
        flags = KEEP
        if store == "postgres":
            url = stack.enter_context(Postgres()).url
            subprocess.run(["psql", "-q", "-v", "ON_ERROR_STOP=1", "-f", "dump.sql", url], check=True)
            flags = [*KEEP, "--database", url, "--blobs", "blobs"]
        daemon = serve(workers=0, flags=flags)
        kiln("jobs", "--server", daemon.address, status=3)
        monkeypatch.setenv("KILN_TOKEN", answers["token"])
        assert holds(daemon.report("jobs")["jobs"], answers["jobs"])
        for job, answer in answers["ended"].items():
            assert holds(recall(daemon, job), answer), answer["status"]
        daemon.end()

        daemon = serve(flags=flags)
        waiting = [job for job in answers["jobs"] if job["state"] == "queued"]
        assert {job["kind"] for job in waiting} == {job["kind"] for job in answers["jobs"]}
        for job in waiting:
            daemon.kiln("wait", job["id"], "--timeout", 200)
        daemon.end()
