"""Delivery never harms a user's files."""

import contextlib
import hashlib
import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from harness import (MODELS, RECORD, ROOT, SLOW, command, contents, descendants, eventually, is_alive, kiln, report,
                     write_tile)
from PIL import Image

WALL = MODELS / "wall.glb"
QUICK = ["--supersample", 1]
STILL = ["--size", "32x32", "--zoom", 1]


def write_oak(folder="art/oak", picture="albedo.png"):
    model = write_tile(f"{folder}/oak.gltf", picture)
    Image.new("RGB", (4, 4), "green").save(model.parent / picture)
    return model


def write_manifest(path, *names):
    Path(path).parent.mkdir(exist_ok=True)
    shutil.copy(WALL, Path(path).parent)
    Path(path).write_text(json.dumps({"sprites": [{"name": name, "model": "wall.glb"} for name in names]}))


def sprites(folder="out"):
    return sorted(path.name for path in Path(folder).iterdir() if path.is_dir())


def temporary_files(folder):
    return list(Path(folder).rglob(".kiln-part-*"))


def refused_before_any_work(*arguments):
    before = contents("art")
    said = kiln(*arguments, "--cache-dir", "unused-cache", status=2).stderr
    assert "would be written over" in said
    assert contents("art") == before and not Path("unused-cache").exists()
    return said


@pytest.mark.parametrize("picture", ["albedo.png", "bark.png"])
def test_a_sprite_is_never_baked_into_the_folder_of_its_inputs(picture):
    assert "art/oak holds" in refused_before_any_work("bake", write_oak(picture=picture), "-o", "art")


def test_no_link_leads_a_bake_onto_its_inputs():
    model = write_oak()
    os.symlink("art", "to-folder")
    Path("to-sprite").mkdir()
    os.symlink("../art/oak", "to-sprite/oak")
    for name, link in ("soft", os.symlink), ("hard", os.link):
        Path(name, "oak").mkdir(parents=True)
        link(Path("art/oak/albedo.png").resolve(), f"{name}/oak/albedo.png")
    for out in "to-folder", "to-sprite", "soft", "hard":
        refused_before_any_work("bake", model, "-o", out)


def test_each_kind_that_could_replace_an_input_is_refused():
    kiln("bake", WALL, "-o", "art", *QUICK)
    refused_before_any_work("scene", "art/wall", "--record", "art/wall/albedo.png")
    refused_before_any_work("key", "art/wall/preview.png", "-o", "art/wall")
    refused_before_any_work("vfx", "cleave", "--caster", write_oak(), "--record", "art/oak/albedo.png")
    refused_before_any_work("vfx", "cleave", "--caster", write_oak("art/a", "f7.png"), "--record", "art/a/f%d.png")
    refused_before_any_work("views", write_oak("art/b", "oak_views_color.png"), "-o", "art/b")
    Path("art/World.json").write_text('{"name": "Isle", "vertices_per_side": 65}')
    for name in "Isle_Height.png", "Isle_Flow.png", "preview.png":
        Image.new("L", (8, 8)).save(f"art/{name}")
        refused_before_any_work("terrain", "art/World.json", "--source-file", f"art/{name}", "-o", "art")


def test_a_recording_in_its_sprites_folder_can_be_made_again():
    kiln("bake", WALL, "-o", "out", *QUICK)
    for hour in 9, 22:
        kiln("scene", "out/wall", "--record", "out/wall/lit.png", "--time", hour, *STILL)


def test_fetch_spares_inputs_from_any_folder_and_after_an_edit(serve):
    daemon = serve()
    job = daemon.submit(write_oak(), *QUICK)
    Image.new("RGB", (4, 4), "red").save("art/oak/albedo.png")
    before = contents("art")
    for folder, out in (".", "art"), ("art", "."), ("art/oak", ".."):
        assert "written over" in daemon.kiln("fetch", job, "-o", out, cwd=folder, status=1).stderr
    assert contents("art") == before and not temporary_files("art")
    daemon.kiln("fetch", job, "-o", "out")
    assert Path("out/oak/sprite.json").exists()


def test_only_recorded_files_that_nobody_changed_are_removed():
    brazier = ["bake", MODELS / "brazier.glb", "-o", "out", *QUICK]
    kiln(*brazier, "--atlas")
    painted, *others = sorted(Path("out/brazier/atlas").iterdir())
    painted.write_bytes(b"painted over")
    foreign = [Path("out/brazier/clips.json"), Path("out/brazier/previews/notes.gif")]
    for path in foreign:
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    assert f"removed {len(others)} stale files" in kiln(*brazier).stderr
    assert list(painted.parent.iterdir()) == [painted] and all(path.exists() for path in foreign)


@pytest.mark.parametrize("record", [None, "<<<<<<< HEAD", '{"version": 1, "sets": 3}'])
def test_with_no_usable_record_files_are_replaced_and_none_is_removed(record):
    kiln("bake", WALL, "-o", "out", "--atlas", *QUICK)
    before = contents("out")
    Path("out", RECORD).write_text(record) if record else Path("out", RECORD).unlink()
    kiln("bake", WALL, "-o", "out", "--frames", 4, *QUICK)
    after = contents("out")
    assert after.keys() == before.keys() and after["wall/albedo.png"] != before["wall/albedo.png"]


def test_a_record_cannot_reach_outside_its_folder():
    kiln("bake", WALL, "-o", "out", *QUICK)
    Path("private").mkdir()
    shutil.copy("out/wall/albedo.png", "private")
    os.symlink("../private", "out/link")
    record = json.loads(Path("out", RECORD).read_text())
    digest = record["sets"][0]["files"][0].split()[0]
    record["sets"][0]["files"] += [f"{digest} ../private/albedo.png", f"{digest} link/albedo.png"]
    Path("out", RECORD).write_text(json.dumps(record))
    kiln("bake", WALL, "-o", "out", *QUICK)
    assert Path("private/albedo.png").exists()


def test_only_a_whole_run_of_its_own_manifest_removes_a_sprite():
    write_manifest("props/bake.json", "a", "b", "c", "d")
    write_manifest("folk/bake.json", "x")
    props = ["bake", "props/bake.json", "-o", "out", *QUICK]
    kiln(*props)
    kiln("bake", WALL, "--name", "d", "-o", "out", *QUICK)
    Path("out/c/notes.txt").write_text("mine")
    write_manifest("props/bake.json", "a", "e")
    kiln(*props, "--only", "e")
    kiln("bake", "folk/bake.json", "-o", "out", *QUICK)
    assert sprites() == ["a", "b", "c", "d", "e", "x"]

    Path("moved").mkdir()
    for name in "props", "out":
        shutil.move(name, "moved")
    write_manifest("moved/props/bake.json", "a")
    kiln(*props, cwd="moved")
    assert sprites("moved/out") == ["a", "c", "d", "x"] and os.listdir("moved/out/c") == ["notes.txt"]


def test_a_stale_path_that_leads_to_a_wanted_file_is_not_removed():
    write_manifest("art/bake.json", "old")
    kiln("bake", "art/bake.json", "-o", "out", *QUICK)
    write_manifest("art/bake.json", "new")
    os.rename("out/old", "out/new")
    os.symlink("new", "out/old")
    assert all(Path("out", file).exists() for file in report("bake", "art/bake.json", "-o", "out", *QUICK)["files"])


@pytest.mark.parametrize("lost", ["models/walls", "models/walls/wall.glb"])
def test_a_model_that_is_out_of_sight_is_not_taken_for_deleted(lost):
    Path("models/walls").mkdir(parents=True)
    shutil.copy(WALL, "models/walls")
    shutil.copy(WALL, "models/gate.glb")
    os.symlink("nowhere", "models/notes.txt")
    Path("bake.json").write_text('{"sprites": [{"model": "models/**/*.glb"}]}')
    kiln("bake", "bake.json", "-o", "out", *QUICK)
    os.rename(lost, "elsewhere")
    os.symlink("unmounted", lost)
    assert f"{lost}, which is a symbolic link that" in kiln("bake", "bake.json", "-o", "out", status=2).stderr
    assert sprites() == ["gate", "wall"]


def test_a_shorter_gallery_removes_the_longer_ones_last_pages():
    for count, pages in (10, ["a.png", "a_2.png"]), (1, ["a.png"]):
        Path("own.json").write_text(json.dumps({"effects": {f"e{i}": {"like": "cleave"} for i in range(10)}}))
        keys = [f"e{i}" for i in range(count)]
        kiln("gallery", *keys, "--effects", "own.json", "--record", "out/a.png", "--size", "96x54")
        assert sorted(path.name for path in Path("out").glob("*.png")) == pages


def test_a_fetched_run_of_a_manifest_removes_a_sprite_too(serve):
    daemon = serve()
    for names in ["a", "b"], ["a"]:
        write_manifest("props/bake.json", *names)
        daemon.kiln("fetch", daemon.submit("props/bake.json", *QUICK), "-o", "out")
        assert sprites() == names


def test_a_failed_run_removes_no_sprite_and_no_run_removes_an_input():
    write_manifest("props/bake.json", "old", "kept")
    kiln("bake", "props/bake.json", "-o", "out", *QUICK)
    Path("props/bake.json").write_text('{"sprites": [{"model": "wall.glb"}, {"model": "tile.gltf"}]}')
    Path("props/tile.gltf").write_text("broken")
    kiln("bake", "props/bake.json", "-o", "out", *QUICK, status=1)
    assert sprites() == ["kept", "old", "wall"]
    write_tile("props/tile.gltf", "../out/kept/preview.png")
    kiln("bake", "props/bake.json", "-o", "out", *QUICK)
    assert sprites() == ["kept", "tile", "wall"] and os.listdir("out/kept") == ["preview.png"]


def test_a_survey_removes_its_own_thumbnails_and_no_others():
    kiln("survey", WALL, "-o", "site")
    Path("site/thumbnails/castle_gate_wide.png").write_text("mine")
    assert len(os.listdir("site/thumbnails")) == 2
    kiln("survey", WALL, "-o", "site", "--no-thumbnails")
    assert os.listdir("site/thumbnails") == ["castle_gate_wide.png"]


def test_a_cached_result_is_taken_only_by_the_renderer_that_drew_it(monkeypatch):
    def is_cached(vector_bits):
        monkeypatch.setenv("LP_NATIVE_VECTOR_WIDTH", vector_bits)
        return report("bake", WALL, "-o", "out", "--device", "software", *QUICK)["cached"]

    assert [is_cached(bits) for bits in ("128", "256", "128", "256")] == [False, False, True, True]


def test_a_read_only_folder_is_found_before_rendering():
    Path("out").mkdir()
    wrapper = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o ro tmpfs out && exec "$@"', "sh"]
    if subprocess.run([*wrapper, "true"], capture_output=True).returncode != 0:
        pytest.skip("this system does not allow mount namespaces")
    for arguments in ["bake", WALL, "-o", "out/new"], ["vfx", "cleave", "--record", "out/a.mp4"]:
        line = [*wrapper, *command(*arguments, "--cache-dir", "cache")]
        result = subprocess.run(line, capture_output=True, text=True)
        assert result.returncode == 3 and "cannot write in out: Read-only file system" in result.stderr
    assert not Path("cache").exists()


@pytest.fixture
def stalled_fetch(serve, start):
    """A fetch of new sprites over old ones, which has staged some files and waits for the daemon's last."""
    daemon = serve()
    write_manifest("props/bake.json", "a", "b")
    daemon.kiln("bake", "props/bake.json", "-o", "out", *QUICK)
    # Noise makes a file large enough for a call of its own.
    Image.effect_noise((1400, 1400), 100).save("noise.png")
    Image.new("RGB", (8, 8), "red").save("a.png")
    job = daemon.kiln("key", "a.png", "noise.png", "--ground", "--detach").stdout.strip()
    daemon.kiln("fetch", job, "-o", "keyed")
    content = Path("keyed/noise.png").read_bytes()
    [largest] = Path(daemon.data, "blobs").glob("*/" + hashlib.sha256(content).hexdigest())
    largest.unlink()
    os.mkfifo(largest)
    before = contents("out")
    fetch = start("fetch", job, "-o", "out", "--server", daemon.address)
    with largest.open("wb", buffering=0) as pipe:
        def resume():
            with contextlib.suppress(BrokenPipeError):
                pipe.write(content)

        eventually(lambda: len(temporary_files("out")) == 3)
        yield fetch, before, resume


@pytest.mark.parametrize("how", [signal.SIGHUP, signal.SIGINT])
def test_a_hang_up_or_an_interrupt_during_delivery_leaves_the_old_files_and_no_litter(stalled_fetch, how):
    fetch, before, resume = stalled_fetch
    for _ in range(3 if how == signal.SIGHUP else 1):
        fetch.process.send_signal(how)
    with pytest.raises(subprocess.TimeoutExpired):
        fetch.process.wait(0.5)
    resume()
    assert fetch.process.wait(30) == 130
    assert contents("out") == before


def test_the_next_run_clears_what_a_killed_one_left(stalled_fetch):
    fetch, before, _ = stalled_fetch
    fetch.end(signal.SIGKILL)
    assert temporary_files("out")
    kiln("bake", "props/bake.json", "-o", "out", "--only", "a", *QUICK)
    assert contents("out") == before


def test_the_next_run_clears_a_killed_ones_scratch_folder_and_spares_a_live_ones(start, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(Path("tmp").resolve()))
    Path("tmp").mkdir()
    killed, live = (start("bake", *SLOW, "-o", name, "--no-cache") for name in "ab")
    eventually(lambda: all("running" in run.output() for run in (killed, live)))
    live.process.send_signal(signal.SIGSTOP)
    killed.end(signal.SIGKILL)
    assert len(os.listdir("tmp")) == 2
    kiln("bake", WALL, "-o", "out", "--no-cache", *QUICK)
    assert len(os.listdir("tmp")) == 1
    live.end()
    assert os.listdir("tmp") == []


def write_batch(**second):
    jobs = [{"name": name, "kind": "bake", "inputs": f"{name}/*.glb", "out": "out"} for name in "ab"]
    for job in jobs:
        Path(job["name"]).mkdir(exist_ok=True)
        shutil.copy(WALL, job["name"])
    Path("batch.json").write_text(json.dumps({"jobs": [jobs[0], jobs[1] | second]}))


def test_two_jobs_of_a_batch_that_write_one_file_are_reported():
    write_batch()
    assert report("run", "batch.json")["problems"] == []
    write_batch(options={"frames": 4})
    [problem] = report("run", "batch.json", status=1)["problems"]
    assert (problem["severity"], problem["code"], problem["where"]) == ("error", "duplicate-output", "/jobs/1")
    assert 'the jobs "a" and "b" both wrote out/wall/albedo.png' in problem["message"]
    write_batch(options={"frames": 4}, after="a")
    assert [each["severity"] for each in report("run", "batch.json")["problems"]] == ["warning"]
    kiln("run", "batch.json", "--strict", status=1)


@pytest.mark.parametrize("at_once", [1, 2])
def test_jobs_of_a_batch_may_share_an_index_of_sheets(at_once):
    for name in "ab":
        Image.new("RGBA", (8, 4), "red").save(f"{name}.png")
    jobs = [{"name": name, "kind": "sheets", "inputs": f"{name}.png", "out": "vfx"} for name in "ab"]
    Path("batch.json").write_text(json.dumps({"jobs": jobs}))
    assert "duplicate-output" not in kiln("run", "batch.json", "--parallel", at_once).stderr
    assert list(json.loads(Path("vfx/vfx.json").read_text())) == ["a", "b"]


def test_an_index_keeps_the_sheets_that_arrived_while_its_job_ran(serve):
    daemon = serve()
    for name in "abc":
        Image.new("RGBA", (8, 4), "red").save(f"{name}.png")
    kiln("sheets", "a.png", "-o", "vfx")
    job = daemon.kiln("sheets", "b.png", "-o", "vfx", "--detach").stdout.strip()
    kiln("sheets", "a.png", "c.png", "-o", "vfx", "--fps", 5)
    daemon.kiln("fetch", job, "-o", "vfx")
    merged = Path("vfx/vfx.json").read_text()
    kiln("sheets", "--index", "-o", "vfx")
    assert merged == Path("vfx/vfx.json").read_text() and list(json.loads(merged)) == ["a", "b", "c"]


def test_a_killed_batch_leaves_no_children_and_no_jobs(serve, start):
    daemon = serve(workers=0)
    write_batch(out="other")
    batch = start("run", "batch.json", "--server", daemon.address)
    eventually(lambda: batch.output().count("waiting") >= 2)
    children = [pid for pid in descendants(batch.pid, "kiln") if pid != batch.pid]
    assert len(children) == 2
    batch.end(signal.SIGKILL)
    eventually(lambda: not any(map(is_alive, children)))
    assert [job["state"] for job in daemon.report("jobs")["jobs"]] == ["cancelled"] * 2


def run_into(redirection, *arguments):
    return subprocess.run(["sh", "-c", f'exec "$@" {redirection}', "sh", *command(*arguments)], capture_output=True,
                          text=True, timeout=60)


@pytest.mark.parametrize("redirection", [">/dev/full", ">&-"])
def test_failing_to_write_standard_output_is_a_failure(redirection):
    for arguments in (["--version"], ["gallery", "all", "--list"], ["check", ROOT / "assets/meadow", "--json"],
                      ["completion", "bash"]):
        result = run_into(redirection, *arguments)
        assert result.returncode == 3 and "cannot write standard output" in result.stderr, arguments


def test_failing_to_write_standard_error_costs_no_files():
    assert run_into("2>/dev/full", "bake", WALL, "-o", "out", *QUICK).returncode == 0
    assert Path("out/wall/sprite.json").exists()


def test_a_token_that_could_not_be_shown_is_not_stored(serve):
    daemon = serve(workers=0)
    for place in ["--data", daemon.data], ["--server", daemon.address]:
        result = run_into(">/dev/full", "token", "create", "ops", *place)
        assert result.returncode == 3 and "no token was made" in result.stderr
    assert daemon.report("token", "list") == {"tokens": []}
