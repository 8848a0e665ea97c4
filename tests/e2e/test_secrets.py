"""Private files and credentials stay where they are."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from api import Client, code_of
from harness import MODELS, ROOT, command, contents, descendants, eventually, http_get, kiln, report, write_tile
from PIL import Image

WALL = MODELS / "wall.glb"
# Runs a command on what seems to be a kernel without Landlock, whose first system call is number 444.
WITHOUT_LANDLOCK = [sys.executable, "-c", """
import ctypes, errno, os, sys
seccomp = ctypes.CDLL("libseccomp.so.2")
seccomp.seccomp_init.restype = ctypes.c_void_p
rules = ctypes.c_void_p(seccomp.seccomp_init(0x7fff0000))
seccomp.seccomp_rule_add(rules, 0x50000 | errno.ENOSYS, 444, 0)
assert seccomp.seccomp_load(rules) == 0
os.execv(sys.argv[1], sys.argv[1:])"""]
needs_sandbox = pytest.mark.skipif("KILN_SANITIZED" in os.environ, reason="sanitizers run with no sandbox")


def write_picture(path):
    """Returns its digest, which no other has."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Image.frombytes("RGB", (4, 4), os.urandom(48)).save(path, "PNG")
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def stored(daemon):
    return {path.name for path in Path(daemon.data, "blobs").glob("*/*")}


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    (tmp_path / "home/project").mkdir(parents=True)
    return tmp_path / "home"


@pytest.mark.parametrize("private, folder, reason", [
    (".ssh/key", "project", "is hidden|lies outside"), (".ssh/key", ".", "is hidden"),
    ("taxes.png", "project", "lies outside"), ("Downloads/.key", "project", "is hidden")])
def test_a_downloaded_model_cannot_have_a_private_file_uploaded(serve, home, private, folder, reason):
    daemon = serve()
    digest = write_picture(home / private)
    named = write_tile(home / "Downloads/rock/named.gltf", f"../../{private}")
    linked = write_tile(home / "Downloads/rock/linked.gltf", "link.png")
    os.symlink(f"../../{private}", home / "Downloads/rock/link.png")
    for arguments in ["bake", named, "-o", "out"], ["bake", linked, "-o", "out"], ["check", named.parent]:
        assert re.search(reason, daemon.kiln(*arguments, cwd=home / folder, status=1).stderr)
    for kind in "key", "sheets":
        daemon.kiln(kind, named.parent, "-o", "out", cwd=home / folder, status=1)
    assert digest not in stored(daemon)
    daemon.kiln("bake", named, "-o", "out", "--root", home / private, cwd=home / folder)
    assert digest in stored(daemon)


def test_a_project_within_a_hidden_folder_works(home):
    project = home / ".jenkins/workspace"
    write_picture(project / "textures/bark.png")
    model = write_tile(project / "props/trees/oak.gltf", "../../textures/bark.png")
    for folder in project, home / "project":
        kiln("bake", model, "-o", "out", cwd=folder)


def test_only_what_a_job_will_use_is_uploaded(serve):
    daemon = serve()
    used = {write_picture("props/bark.png"), write_picture("props/stone.png")}
    unused = {write_picture(f"props/{name}") for name in ("spare.png", "moss.png", "textures/stone.png", "a.psd")}
    model = json.loads(write_tile("props/oak.gltf", "bark.png").read_text())
    model["images"].append({"uri": "spare.png"})
    model["buffers"].append({"uri": "a.psd", "byteLength": 4})
    model["bufferViews"].append({"buffer": len(model["buffers"]) - 1, "byteLength": 4})
    Path("props/oak.gltf").write_text(json.dumps(model))
    write_tile("props/log.gltf", "moss.png")
    Path("props/rock.obj").write_text("mtllib rock.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl s\nf 1/1 2/1 3/1\n")
    Path("props/rock.mtl").write_text("newmtl s\nmap_Kd stone.png\nmap_Ks spare.png\nmap_zz a.psd\n")
    Path("bake.json").write_text('{"sprites": [{"model": "props/*"}]}')
    daemon.kiln("bake", "bake.json", "--only", "oak", "--only", "rock", "-o", "out")
    assert used <= stored(daemon) and not unused & stored(daemon)


def test_a_folders_other_json_files_are_not_uploaded(serve):
    daemon = serve()
    kiln("bake", WALL, "-o", "game", "--supersample", 1)
    write_picture("game/spark.png")
    account = b'{"private_key": "mine"}'
    for folder in "game", "game/wall":
        Path(folder, "account.json").write_bytes(account)
    Path("drawn").mkdir()
    for name in "spark.png", "account.json":
        shutil.copy(f"game/{name}", "drawn")
    still = ["--record", "a.png", "--size", "96x54"]
    daemon.kiln("sheets", "drawn", "--name", "flash", "-o", "game")
    daemon.kiln("gallery", "--sheets", "game", *still)
    daemon.kiln("scene", "game/wall", *still)
    said = daemon.kiln("vfx", "cleave", "--effects", "drawn", *still).stderr
    assert "account.json: warning: this file was ignored" in said
    assert hashlib.sha256(account).hexdigest() not in stored(daemon)


@needs_sandbox
def test_a_job_process_gets_no_credentials_and_is_confined(serve, monkeypatch):
    for name in "AWS_SECRET_ACCESS_KEY", "PGPASSWORD", "NVIDIA_API_KEY", "GITHUB_TOKEN":
        monkeypatch.setenv(name, "hunter2")
    monkeypatch.setenv("MESA_NO_ERROR", "0")
    daemon = serve()
    daemon.kiln("bake", WALL, "-o", "out")
    [job_process] = descendants(daemon.pid, "kiln-job")
    environment = Path(f"/proc/{job_process}/environ").read_text()
    assert "hunter2" not in environment and "KILN_TOKEN" not in environment and "MESA_NO_ERROR=0" in environment
    assert "Seccomp:\t2" in Path(f"/proc/{job_process}/status").read_text()
    assert daemon.report("workers")["workers"][0]["sandbox"] == report("doctor")["sandbox"]


@needs_sandbox
def test_without_landlock_jobs_still_run_with_no_jit_and_say_so(serve):
    def has_jit(daemon):
        """SpiderMonkey's compiler reserves nearly 2 GiB of addresses for its code, in one piece."""
        [job_process] = descendants(daemon.pid, "kiln-job")
        spans = [line.split()[0].split("-") for line in Path(f"/proc/{job_process}/maps").read_text().splitlines()]
        return any(int(end, 16) - int(start, 16) > 1 << 30 for start, end in spans)

    bare, confined = serve(data="bare", wrapper=WITHOUT_LANDLOCK), serve()
    for daemon, out in (bare, "slow"), (confined, "quick"):
        daemon.kiln("sheets", ROOT / "assets/sheets/hits.px.js", "-o", out)
    assert contents("slow") == contents("quick")
    assert not has_jit(bare)
    assert has_jit(confined) == (report("doctor")["sandbox"] == "Landlock and seccomp")
    assert "no Landlock, so no JIT" in bare.kiln("workers").stdout
    doctor = subprocess.run([*WITHOUT_LANDLOCK, *command("doctor")], capture_output=True, text=True, check=True)
    assert "no Landlock, so no JIT" in doctor.stdout


def test_data_folders_and_default_caches_are_private(serve, start, tmp_path):
    Path("data").mkdir(mode=0o755)
    daemon = serve()
    kiln("bake", WALL, "-o", "out", umask=0o022)
    kiln("token", "create", "ops", "--data", "other", umask=0o022)
    for path in "data", "data/kiln.db", "data/blobs", "data/worker1", "other", "xdg-cache/kiln":
        assert os.stat(path).st_mode & 0o077 == 0, path
    assert os.stat("out/wall/albedo.png").st_mode & 0o777 == 0o644
    shutil.rmtree("xdg-cache/kiln")
    start("worker", "--server", daemon.address)
    eventually(Path("xdg-cache/kiln/worker").exists)
    assert os.stat("xdg-cache/kiln").st_mode & 0o077 == 0


def test_a_public_url_needs_tokens_or_insecure(serve):
    public = ["--public-url", "https://render.example"]
    assert "needs tokens" in kiln("serve", "--data", "data", "--listen", "127.0.0.1:0", *public, status=2).stderr
    serve(workers=0, flags=["--public-url", "http://localhost:8080"]).end()
    serve(workers=0, flags=[*public, "--insecure"]).end()
    kiln("token", "create", "ops", "--data", "data")
    assert http_get(serve(workers=0, flags=public).url + "/api/me")[0] == 401


def test_kiln_token_says_which_database_it_changed(serve, tmp_path):
    made = kiln("token", "create", "ops", "--role", "admin")
    assert made.stderr == f'created the token "ops" in {tmp_path}/xdg-data/kiln/kiln.db\n'
    daemon = serve(workers=0)
    assert daemon.address in daemon.kiln("token", "create", "ci").stderr
    assert f'revoked the token "ci" in {daemon.data}' in kiln("token", "revoke", "ci", "--data", "data").stderr


def test_listing_tokens_leaves_a_folder_with_no_database_alone():
    Path("team").mkdir(0o755)
    assert "there is no database in team" in kiln("token", "list", "--data", "team", status=1).stderr
    assert os.listdir("team") == [] and os.stat("team").st_mode & 0o777 == 0o755


def test_a_ticket_is_signed_with_the_farms_own_secret_and_outlives_a_restart(serve, monkeypatch):
    token = kiln("token", "create", "ops", "--data", "data").stdout.strip()
    monkeypatch.setenv("KILN_TOKEN", token)
    daemon = serve()
    job = daemon.report("bake", WALL, "-o", "out")["id"]
    ticket = json.loads(http_get(f"{daemon.url}/api/jobs/{job}/ticket", token)[1])["ticket"]
    daemon.end()
    daemon = serve(workers=0)
    _, expiry, signature = ticket.split("-")
    for tried, status in (ticket, 200), (f"{job}-{int(expiry) + 3600}-{signature}", 401), (job, 401):
        assert http_get(f"{daemon.url}/files/{tried}/wall/sprite.json")[0] == status


def test_a_workers_token_reads_only_the_inputs_of_its_own_tasks(serve, protos):
    tokens = {name: kiln("token", "create", name, "--role", role, "--data", "data").stdout.strip()
              for name, role in [("ci", "client"), ("first", "worker"), ("second", "worker")]}
    daemon = serve(workers=0)
    client = Client(daemon, protos)
    as_ci = {"env": os.environ | {"KILN_TOKEN": tokens["ci"]}}
    job = daemon.kiln("bake", WALL, "--detach", **as_ci).stdout.strip()
    daemon.kiln("bake", MODELS / "tree.glb", "--detach", **as_ci)
    held, other = (client.blob(path.read_bytes()).sha256 for path in (WALL, MODELS / "tree.glb"))

    def downloads(name, digest):
        metadata = [("authorization", f"Bearer {tokens[name]}")]
        batch = client.blobs.DownloadBlobs.future(protos.DownloadBlobsRequest(sha256=[digest]), metadata=metadata)
        stream = client.blobs.DownloadBlob(protos.DownloadBlobRequest(sha256=digest), metadata=metadata)
        if batch.code().name == "OK":
            return b"".join(message.chunk for message in stream) == batch.result().blobs[0].data
        assert batch.code().name == code_of(next, stream) == "PERMISSION_DENIED"
        return False

    assert not downloads("first", held)
    claim = protos.ClaimTaskRequest(worker={"id": "w", "devices": [""]})
    protos.WorkersStub(client.channel).ClaimTask(claim, metadata=[("authorization", f"Bearer {tokens['first']}")])
    assert downloads("first", held) and downloads("ci", other)
    assert not downloads("first", other) and not downloads("second", held)
    daemon.kiln("cancel", job, **as_ci)
    assert not downloads("first", held)
