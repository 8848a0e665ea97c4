"""What CI systems and scripts rely on: reports, waiting, watching, examples and installed files."""

import gzip
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import time
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml
from PIL import Image

from flipbooks import write
from harness import BIN, MODELS, ROOT, Program, contents, descendants, eventually, kiln, needs

EXAMPLES = ROOT / "examples"
COMMANDS = re.findall(r"^  ([a-z]+)  ", kiln("--help").stdout, re.MULTILINE)
KINDS = COMMANDS[:COMMANDS.index("init")]
SCENE = """{
  // "at": in a comment
  "sprites": [
    {"sprite": "a", "at": [0, 0]},
    {"sprite": "b\\"]",
     "at": [0,
            "far"]},
    {"at": [1, 1]},
  ],
  "tmie": 3
}"""


def shell(script, status=0):
    result = subprocess.run(["bash", "-ec", script], env=os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}"},
                            capture_output=True, text=True)
    assert result.returncode == status, result.stderr
    return result.stdout


def cases(path="junit.xml"):
    return {case.get("name"): [each.tag for each in case] for case in ElementTree.parse(path).iter("testcase")}


def test_annotations_land_on_their_file_and_line(monkeypatch, tmp_path):
    write("art/a,b/scene.json", SCENE)
    write("art/c/scene.json", '{\n"sprites": [}')
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    printed = kiln("check", ".", "--format", "github", "--junit", "../junit.xml", status=1, cwd="art").stdout
    assert sorted(re.findall(r"^::(\w+) file=(.*),line=(\d+),title=(.*?)::", printed, re.MULTILINE)) == [
        ("error", "art/a%2Cb/scene.json", "1", "missing-file"),
        ("error", "art/a%2Cb/scene.json", "7", "wrong-type"), ("error", "art/a%2Cb/scene.json", "8", "missing-value"),
        ("error", "art/c/scene.json", "2", "bad-json"), ("warning", "art/a%2Cb/scene.json", "10", "unknown-key")]
    assert cases() == {"a,b/scene.json": ["failure"], "c/scene.json": ["failure"]}
    kiln("check", MODELS / "wall.glb", "--junit", "junit.xml")
    assert list(cases().values()) == [[]]
    kiln("check", "art", "--junit", "art/c/scene.json", status=2)


def test_terrain_shares_its_format_flag_with_annotations():
    write("World.json", '{"vertices_per_side": 127,\n"seeed": 1}')
    flags = ["--format", "r16", "--format", "github", "--format", "exr"]
    printed = kiln("terrain", "World.json", "-o", "out", *flags).stdout
    assert re.findall(r"^::warning file=(.*),line=(\d+),title=unknown-key", printed, re.MULTILINE) == [
        ("World.json", "2")]
    assert sorted(path.suffix for path in Path("out").glob("*_Height.*")) == [".exr", ".png", ".r16"]


def test_a_batch_reports_each_job():
    write("ci/<b>.json", {"jobs": [
        {"name": "good", "kind": "check", "inputs": str(MODELS / "wall.glb")},
        {"name": "bad", "kind": "check", "inputs": "scene.json"},
        {"name": "late", "kind": "check", "inputs": "scene.json", "after": "bad"}]})
    write("ci/scene.json", SCENE)
    printed = kiln("run", "ci/<b>.json", "--junit", "junit.xml", "--format", "github", status=1).stdout
    assert "::error file=ci/scene.json,line=7," in printed
    assert cases() == {"good": [], "ci/scene.json": ["failure"], "late": ["skipped"]}


def test_wait_times_out_and_outlasts_a_daemon_that_is_away(serve, start):
    daemon = serve(workers=0)
    job = daemon.submit(MODELS / "wall.glb")
    late = daemon.report("wait", job, "--timeout", 0.5, "--junit", "junit.xml", status=3)
    assert (late["state"], late["problems"][0]["code"], cases()) == ("queued", "timed-out", {job: ["failure"]})
    daemon.end()
    waiting = start("wait", job, "--timeout", 100, "--server", daemon.address)
    assert "no daemon has answered" in daemon.kiln("wait", job, "--timeout", 3, status=3).stderr
    serve(listen=daemon.address)
    assert waiting.process.wait(60) == 0


def test_watch_runs_again_after_each_change(start):
    write("art/scene.json", "{")
    watcher = start("check", "art", "--watch")
    eventually(lambda: watcher.output().count("watching") == 1)
    write("art/scene.json", {"ground": {"color": "#fff"}})
    eventually(lambda: watcher.output().count("watching") == 2)
    write("art/new.gltf", "[]")
    eventually(lambda: watcher.output().count("watching") == 3)
    assert re.findall(r"^(failed|succeeded)", watcher.output(), re.MULTILINE) == ["failed", "succeeded", "failed"]
    assert watcher.end(signal.SIGINT) == 130


def test_watch_ignores_its_own_report_and_log():
    write("art/scene.json", "{")
    watcher = Program(Path("art/log.txt"), "check", "art", "--watch", "--junit", "art/report.xml")
    try:
        eventually(lambda: "watching" in watcher.output())
        # Long enough for several looks.
        time.sleep(1.5)
        assert watcher.output().count("watching") == 1
    finally:
        watcher.end()


@pytest.mark.parametrize("kind", KINDS)
def test_each_kinds_example_does_what_it_says(kind):
    command = shlex.split(kiln("init", kind, "-o", "mine").stdout.splitlines()[-1])
    assert command[:2] == ["kiln", kind]
    brief = ["--seconds", 0.1] if "--record" in command else []
    if kind == "terrain":
        write("mine/World.json", Path("mine/World.json").read_text().replace("2041", "127"))
    kiln(*command[1:], *brief, "--strict", status=int(kind == "diff"), cwd="mine")


def test_every_command_has_an_example_and_completes():
    for command in COMMANDS:
        assert f"Example:\n  kiln {command}" in kiln(command, "--help").stdout
    script = 'source <(kiln completion bash); COMP_WORDS=(%s); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); '
    for words, expected in [("kiln ga", "gallery"), ("kiln serve --pub", "--public-url"),
                            ("kiln diff --m", "--max-error --mean-error"), ("kiln bake --projection d", "dimetric"),
                            ("kiln init s", "scene sheets survey"), ("kiln token r", "revoke"),
                            ("kiln completion z", "zsh"), ("kiln bake b", "")]:
        assert shell(script % words + '_kiln kiln "" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}"').strip() == expected


def test_an_install_has_its_programs_pages_and_protos(tmp_path):
    subprocess.run(["cmake", "--install", BIN.parent, "--prefix", "root"], check=True, capture_output=True)
    subprocess.run(["root/bin/kiln", "vfx", "cleave", "--record", "a.png"], check=True)
    for command in COMMANDS:
        assert b".SH EXAMPLE" in gzip.decompress(Path(f"root/share/man/man1/kiln-{command}.1.gz").read_bytes())
    subprocess.run(["protoc", "-I", "root/share/kiln/protos", "-o", "all", "kiln/v1/jobs.proto"], check=True)
    assert Path("root/lib/systemd/system/kiln.service").exists() and os.listdir("root/share/kiln/schemas")


def test_the_archives_folder_runs_from_anywhere_on_its_own_libraries(serve, monkeypatch, tmp_path):
    subprocess.run([sys.executable, "-B", ROOT / "packaging/archive.py", BIN.parent, "made", "--no-archive"],
                   check=True)
    moved = Path("made/kiln").rename(tmp_path / "moved away")
    monkeypatch.setattr("harness.BIN", moved / "bin")
    daemon = serve()
    daemon.kiln("vfx", "cleave", "--size", "64x48", "--at", 0.5, "--record", "a.exr")
    # None of the formats may need a library that is left out.
    Path("pictures").mkdir()
    for name in "a.jpg", "a.tga", "a.bmp", "a.webp", "a.gif":
        Image.new("RGB", (8, 8), "teal").save(f"pictures/{name}")
    for name in "a.mp4", "a.webm":
        daemon.kiln("vfx", "cleave", "--size", "64x48", "--seconds", 0.1, "--record", f"pictures/{name}")
    shutil.copy("a.exr", "pictures")
    daemon.kiln("diff", "golden", "pictures", "--update")
    assert contents("golden") == contents("pictures")
    job, = descendants(daemon.pid, "kiln-job")
    loaded = set(re.findall(r" (/.*\.so[.\d]*)$", Path(f"/proc/{job}/maps").read_text(), re.MULTILINE))
    strangers = {Path(path).name for path in loaded if not path.startswith(str(moved))}
    assert {"libEGL_kiln_mesa.so.0", "kiln-pictures.so"} <= {Path(path).name for path in loaded}
    assert [name for name in strangers
            if not re.match(r"(ld-.*|lib(c|m|dl|pthread|resolv|rt|stdc\+\+|gcc_s))\.so", name)] == []
    assert "x264" in (moved / "share/doc/kiln/licences/SOURCES").read_text()
    daemon.end()
    shutil.rmtree(moved)


@pytest.mark.parametrize("name", ["github-workflow.yml", "gitlab-ci.yml"])
def test_a_workflows_commands_fail_until_a_change_is_accepted(name):
    workflow = yaml.safe_load((EXAMPLES / name).read_text())
    steps = workflow["art"]["script"] if "art" in workflow else [
        step.get("run", "") for step in workflow["jobs"]["art"]["steps"]]
    script = "\n".join(step for step in steps if step.startswith("kiln"))
    kiln("init", "run", "-o", "art")
    shell(script, status=1)
    assert cases("results/diff.xml") == {"golden": ["failure"]}
    kiln("diff", "golden", "results/captures", "--update")
    shutil.rmtree("results")
    shell(script)
    assert Path("results/diff/index.html").exists()
    # A sprite that the scene does not show must be compared too.
    manifest = json.loads(Path("art/bake.json").read_text())
    manifest["sprites"].append({"model": "models/barrel.glb", "name": "unseen"})
    Path("art/bake.json").write_text(json.dumps(manifest))
    shell(script, status=1)
    assert "| sprites/unseen | extra | art/models/barrel.glb |" in Path("results/diff/summary.md").read_text()
    assert "vars." not in (EXAMPLES / name).read_text()


@needs("actionlint")
def test_the_github_workflow_passes_actionlint():
    subprocess.run(["actionlint", EXAMPLES / "github-workflow.yml"], check=True)


def test_the_python_client_bakes(serve, protos):
    folder = Path(sys.modules["kiln.v1.jobs_pb2"].__file__).parents[2]
    subprocess.run([sys.executable, "-B", EXAMPLES / "client.py", serve().address, MODELS / "wall.glb", "out"],
                   env=os.environ | {"PYTHONPATH": str(folder)}, check=True)
    kiln("check", "out/wall", "--strict")


@needs("grpcurl")
def test_grpcurl_submits_and_polls_by_reflection(serve):
    assert '"path": "cleave.mp4"' in shell(f"{EXAMPLES / 'grpcurl.sh'} {serve().address} cleave")
