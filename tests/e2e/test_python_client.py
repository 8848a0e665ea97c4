"""The Python client, installed as its users would, and run from outside the checkout."""

import os
import random
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from flipbooks import write
from harness import MODELS, ROOT, contents, kiln, make_certificate
from links import Link
from sprites import write_mover

PIP = [sys.executable, "-m", "pip", "-q", "--disable-pip-version-check", "--no-cache-dir"]
OFFLINE = ["--no-index", "--no-build-isolation"]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The folders into which it was installed from a wheel and from a git URL."""
    home = tmp_path_factory.mktemp("client")
    shutil.copytree(ROOT / "clients", home / "repository/clients")
    git = ["git", "-C", home / "repository", "-c", "user.name=Kiln", "-c", "user.email=kiln@example.com"]
    for step in ["init", "-q"], ["add", "."], ["commit", "-qm", "All"]:
        subprocess.run(git + step, check=True)
    subprocess.run([*PIP, "wheel", *OFFLINE, "-w", home, home / "repository/clients/python"], check=True)
    for name, source in [("wheel", next(home.glob("*.whl"))),
                         ("git", f"git+file://{home}/repository#subdirectory=clients/python")]:
        subprocess.run([*PIP, "install", *OFFLINE, "--target", home / name, source], check=True)
    return home / "wheel", home / "git"


@pytest.fixture
def package(installed, monkeypatch):
    monkeypatch.syspath_prepend(installed[0])
    module = __import__("kiln_client")
    assert Path(module.__file__).with_name("py.typed").is_relative_to(installed[0])
    return module


def run(folder, url, *arguments):
    """With -S, it sees nothing but the standard library and itself."""
    return subprocess.run([sys.executable, "-BS", folder / "bin/kiln-client", *map(str, arguments)], text=True,
                          capture_output=True, env=os.environ | {"PYTHONPATH": str(folder), "KILN_URL": url})


def test_its_command_writes_what_kiln_does(installed, serve):
    daemon = serve()
    write_mover("art é/hero.gltf", hop=1)
    shutil.copy(MODELS / "barrel.glb", "barrel.glb")
    line = ["bake", "art é/hero.gltf", "--attach", "barrel.glb@body", "--clip", "hop", "--fps", 2, "--shadow"]
    daemon.kiln(*line, "-o", "wanted")
    for folder in installed:
        result = run(folder, daemon.url, *line, "-o", folder.name)
        assert result.returncode == 0 and "downloading 100%" in result.stderr, result.stderr
        assert contents(folder.name) == contents("wanted")
    failed = run(installed[0], daemon.url, "check", write("broken.glb", "glTF"))
    assert failed.returncode == 1 and "broken.glb" in failed.stderr and "[bad-glb]" in failed.stderr
    wrong = run(installed[0], daemon.url, "bake", "barrel.glb", "--frames", 900)
    assert wrong.returncode == 2 and "--frames" in wrong.stderr
    assert "--source-elevation" in run(installed[0], daemon.url, "terrain", "--help").stdout


def test_its_command_reruns_into_a_sent_folder_and_explains_first_mistakes(installed, serve):
    daemon = serve()
    shutil.copy(MODELS / "wall.glb", "wall.glb")
    write("bake.json", '{"sprites": [{"model": "wall.glb"}]}')
    assert "--send" in run(installed[0], daemon.url, "bake", "bake.json", "-o", "sprites").stderr
    Path("art").mkdir()
    for name in "wall.glb", "bake.json":
        shutil.move(name, "art")
    for light in "-40,30", "40,30":
        result = run(installed[0], daemon.url, "bake", "art/bake.json", "--send", "art", "-o", "art/sprites",
                     "--style", "pixel", "--light", light)
        assert result.returncode == 0, result.stderr
    for url, words in (daemon.url + "/api", "bare address"), ("http://" + daemon.address, "not gRPC's"):
        assert words in run(installed[0], url, "--help").stderr


def test_any_kind_takes_files_or_folders_and_only_what_is_missing_is_sent(package, proxy):
    shutil.copytree(ROOT / "assets/examples/vfx", "fx")
    write("fx/.env", "a secret")
    client = package.Client(proxy.url)
    options = {"effects": "fx/effects.json", "record": "a.png", "size": (64, 48), "zoom": 1, "caster": "creature"}
    with pytest.raises(package.KilnError, match="seal.png"):
        client.submit("vfx", "my_bolt", **options).fetch("out")
    assert client.submit("vfx", "my_bolt", files="fx", **options).fetch("out") == [Path("out/a.png")]
    assert proxy.seen.count("/api/blobs") == 4
    client.submit("bake", MODELS / "wall.glb").fetch("sprites")
    client.job(client.submit("atlas", Path("sprites/wall"), engine=["phaser"]).id).fetch("art")
    kiln("atlas", "sprites/wall", "--engine", "phaser", "-o", "wanted")
    assert contents("art") == contents("wanted")
    mistakes = ("fry", {}, "not a kind"), ("vfx", {"sede": 1}, "sede"), ("vfx", {"fps": 0}, "--fps must")
    for kind, wrong, words in mistakes:
        with pytest.raises(package.KilnError, match=words):
            client.submit(kind, "cleave", **wrong)


def test_it_replaces_no_input_and_sends_nothing_from_outside_a_folder(package, serve):
    client = package.Client(serve().url)
    shutil.copytree(ROOT / "assets/examples/key", "raw")
    shutil.move(client.submit("key", "raw").fetch("first")[0], "raw/painting.png")
    job = client.submit("key", "raw/painting.png", ground=True)
    before = contents("raw")
    for same_job in job, client.job(job.id):
        with pytest.raises(package.KilnError, match="one of the job's inputs"):
            same_job.fetch("raw")
    assert contents("raw") == before
    Path("raw/link.png").symlink_to(Path(write("private.txt", "mine")).resolve())
    with pytest.raises(package.KilnError, match="is a link"):
        client.submit("key", "raw")


def test_it_waits_out_an_outage(package, proxy):
    client = package.Client(proxy.url)
    proxy.down = True
    with pytest.raises(package.KilnError, match="status 502"):
        package.Client(proxy.url, patience=0).job("none")
    threading.Timer(0.5, setattr, (proxy, "down", False)).start()
    assert client.submit("check", MODELS / "wall.glb").wait().state == "succeeded"


def test_its_upload_goes_on_from_where_a_link_broke(package, serve):
    Path("large.bin").write_bytes(random.Random(1).randbytes(12 << 20))
    with Link(serve().url.removeprefix("http://"), cut_after=5 << 20) as link:
        job = package.Client(f"http://{link.address}").submit("check", MODELS / "wall.glb", files="large.bin")
        assert job.wait().state == "succeeded" and sum(link.carried) < 13 << 20


def test_it_speaks_tls_with_a_token(package, serve, tmp_path):
    token = kiln("token", "create", "artist", "--role", "client", "--data", tmp_path / "data").stdout.strip()
    url = serve(workers=0, flags=make_certificate("127.0.0.1")).url
    job = package.Client(url, token=token, ca_file="cert.pem").submit("vfx", "cleave")
    job.cancel()
    assert job.state == "cancelled"
    for options, words in ({"token": token}, "CERTIFICATE_VERIFY_FAILED"), ({"ca_file": "cert.pem"}, "token"):
        with pytest.raises(package.KilnError, match=words):
            package.Client(url, **options).job(job.id)


def test_it_takes_a_towns_folder_and_a_sequence_of_frames(package, proxy):
    shutil.copytree(ROOT / "tests/releases/0.1/inputs/town", "town")
    client = package.Client(proxy.url)
    frames = client.submit("town", "town", record="f%02d.png", seconds=0.1, size=(32, 18)).fetch("a")
    assert len(frames) == 3
    shutil.copytree("a", "b")
    client.submit("diff", "a/f%02d.png", "b/f%02d.png").fetch("same")
    Path("b/f02.png").unlink()
    with pytest.raises(package.KilnError, match="f02.png"):
        client.submit("diff", "a/f%02d.png", "b/f%02d.png").fetch("short")
