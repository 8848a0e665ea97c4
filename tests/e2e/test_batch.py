"""`kiln run`."""

import json
import shutil
import signal
from pathlib import Path

import pytest
from harness import MODELS, contents, eventually, kiln, report

STILL = {"size": "96x64", "zoom": 1}
JOBS = [
    {"name": "film", "kind": "scene", "inputs": "scene.json",
     "options": {"sprites": "{props}", "record": "out/film.png", **STILL}},
    {"name": "props", "kind": "bake", "inputs": ["models\\*.GLB"], "out": "out/sprites", "options": {"frames": 4.0}},
    {"name": "looks", "kind": "scene", "inputs": "{props}/*", "each": True,
     "options": {"record": "out/{each}.png", **STILL}},
    {"name": "effect", "kind": "gallery", "inputs": "react_f*",
     "options": {"record": "out/effect.png", "no-hud": True, **STILL}},
    {"name": "check", "kind": "check", "inputs": "out/*.png", "after": ["film", "looks"]}]


def write_batch(jobs=JOBS):
    Path("my art/models").mkdir(parents=True, exist_ok=True)
    for name in "wall", "barrel":
        shutil.copy(MODELS / f"{name}.glb", "my art/models")
    Path("my art/scene.json").write_text(json.dumps({"sprites": [{"sprite": "wall", "at": [0, 0]}]}))
    Path("my art/batch.json").write_text("// Saved by Notepad\n" + json.dumps({"jobs": jobs}), encoding="utf-16")
    return "my art/batch.json"


def outcomes(result):
    return {job["name"]: "cached" if job["cached"] else job["state"] for job in result["jobs"]}


@pytest.mark.parametrize("remote", [False, True])
def test_jobs_feed_each_other_and_a_second_run_redoes_only_what_changed(serve, remote):
    run = ["run", write_batch(), "--strict", *(["--server", serve().address] if remote else [])]
    first = report(*run)
    assert outcomes(first) == dict.fromkeys(["film", "props", "looks/barrel", "looks/wall", "effect", "check"],
                                            "succeeded")
    assert set(first["files"]) == {f"my art/out/{name}" for name in contents("my art/out")}
    kiln("scene", "my art/scene.json", "--sprites", "my art/out/sprites", "--record", "by_hand.png", "--size", "96x64",
         "--zoom", 1)
    assert Path("by_hand.png").read_bytes() == Path("my art/out/film.png").read_bytes()

    shutil.copy(MODELS / "tree.glb", "my art/models/barrel.glb")
    assert outcomes(report(*run)) == {"film": "cached", "props": "succeeded", "looks/barrel": "succeeded",
                                      "looks/wall": "cached", "effect": "cached", "check": "succeeded"}
    assert report(*run)["cached"]


def test_a_failure_skips_only_its_dependants():
    batch = write_batch([*JOBS, {"name": "none", "kind": "bake", "inputs": "*.fbx", "out": "x"},
                         {"name": "wrong", "kind": "bake", "inputs": "models/wall.glb", "out": "x",
                          "options": {"frames": 65}}])
    Path("my art/models/barrel.glb").write_bytes(b"glTF")
    result = report("run", batch, status=1)
    assert outcomes(result) == {"film": "skipped", "props": "failed", "looks": "skipped", "effect": "succeeded",
                                "check": "skipped", "none": "failed", "wrong": "failed"}
    assert [(each["file"], each["where"]) for each in result["problems"]] == [
        ("my art/models/barrel.glb", "byte 4"), (batch, "/jobs/5/inputs"), (batch, "/jobs/6")]
    assert "--frames" in result["problems"][2]["message"]


def test_every_fault_of_the_file_is_reported_before_anything_runs():
    batch = write_batch([
        {"name": "a", "kind": "bake", "inputs": "{b}/x", "out": "a", "options": {"frame": 8, "fit": "two"}},
        {"name": "b", "kind": "bak", "out": "b", "after": "a"}, {"name": "b", "kind": "check", "after": ["z"]},
        {"name": "c", "kind": "vfx", "inputs": ["cleave"], "each": True, "options": {"record": "same.mp4"}},
        *({"name": name, "kind": "vfx", "inputs": name, "options": {"record": file}}
          for name, file in (("d", "x.gif"), ("e", "./x.gif"))), {"name": "f", "kind": "bake", "inputs": "x.glb"},
        {"kind": "check", "inputs": ["{c}", "{each}"]}, JOBS[1]])
    for command in "run", "check":
        assert {(each["code"], each["where"]) for each in report(command, batch, status=1)["problems"]} == {
            ("unknown-key", "/jobs/0/options/frame"), ("wrong-type", "/jobs/0/options/fit"), ("job-cycle", "/jobs/0"),
            ("bad-value", "/jobs/1/kind"), ("bad-name", "/jobs/2/name"), ("unknown-job", "/jobs/2/after/0"),
            ("bad-value", "/jobs/3/each"), ("missing-value", "/jobs/7/name"), ("bad-value", "/jobs/7/inputs/0"),
            ("bad-value", "/jobs/7/inputs/1"), ("duplicate-output", "/jobs/5"), ("missing-value", "/jobs/6")}
    assert not Path("my art/out").exists()


def test_a_batch_waits_out_a_daemons_limits(serve):
    daemon = serve(flags=["--max-rate", 10, "--max-queued", 1])
    jobs = [{"name": str(fit), "kind": "bake", "inputs": "models/wall.glb", "out": str(fit),
             "options": {"fit": fit / 8}}
            for fit in range(1, 7)]
    assert set(outcomes(daemon.report("run", write_batch(jobs))).values()) == {"succeeded"}


def test_interrupting_a_batch_cancels_its_jobs_and_only_independent_ones_detach(serve, start):
    daemon = serve(workers=0)
    assert "cannot be detached" in daemon.kiln("run", write_batch(), "--detach", status=2).stderr
    client = start("run", write_batch(), "--server", daemon.address)
    eventually(lambda: len(daemon.report("jobs")["jobs"]) == 2)
    assert client.end(signal.SIGINT) == 130
    assert [job["state"] for job in daemon.report("jobs")["jobs"]] == ["cancelled"] * 2
    ids = daemon.kiln("run", write_batch([JOBS[1], JOBS[3]]), "--detach").stdout.split()
    assert [daemon.report("status", job)["state"] for job in ids] == ["queued"] * 2
