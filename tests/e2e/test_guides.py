"""Follows each page of docs/guides/ as its reader would, from an empty folder."""

import filecmp
import json
import os
import re
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

from harness import BIN, ROOT, contents, eventually, http_get, listing, needs, report
from servers import free_ports

DOCS = ROOT / "docs"
# A block of code, and the name that the words before it say to save it under.
BLOCK = re.compile(r"(?:Save\s+(?:this|it)\s+as\s+`([^`]+)`:\n\n)?```(\w+)\n(.*?)```", re.DOTALL)


class Reader:
    """Each step saves the files that come before the next shell block, and then runs that block in a new shell."""

    def __init__(self, logs):
        self.logs = logs
        self.text = ""
        self.blocks = []
        self.terminals = []

    def open(self, name, replacements=()):
        self.text = (DOCS / f"guides/{name}.md").read_text()
        for old, new in replacements:
            assert old in self.text
            self.text = self.text.replace(old, new)
        self.blocks = BLOCK.findall(self.text)

    def next_script(self):
        while True:
            name, language, body = self.blocks.pop(0)
            if language == "sh":
                return body
            assert name, f"the guide does not say where to save {body}"
            Path(name).write_text(body)

    def run(self, status=0):
        """Returns all that the block printed. A `cd` lasts."""
        place = self.logs / "place"
        script = f"trap 'pwd >\"{place}\"' EXIT\n{self.next_script()}"
        result = subprocess.run(["bash", "-ec", script], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                                timeout=300)
        assert result.returncode == status and "warning" not in result.stdout, result.stdout
        os.chdir(place.read_text().strip())
        return result.stdout

    def leave_running(self):
        """For a block of one command. Returns its process and its log."""
        log = self.logs / f"terminal{len(self.terminals)}.txt"
        with log.open("w") as output:
            self.terminals.append(subprocess.Popen(["bash", "-c", "exec " + self.next_script()], stdout=output,
                                                   stderr=output))
        return self.terminals[-1], log

    def quoted(self, pattern):
        """What the guide's prose has in backticks. There must be some."""
        found = re.findall(f"`({pattern})`", BLOCK.sub("", self.text))
        assert found
        return found

    def finish(self, *folders):
        """No block is left, and every file that the prose names in these folders exists."""
        assert self.blocks == []
        assert [path for folder in folders for path in self.quoted(f"{folder}/[^`]+") if not Path(path).exists()] == []


@pytest.fixture
def reader(tmp_path, monkeypatch):
    (tmp_path / "empty").mkdir()
    monkeypatch.chdir(tmp_path / "empty")
    monkeypatch.setenv("PATH", f"{BIN}{os.pathsep}{os.environ['PATH']}")
    made = Reader(tmp_path)
    yield made
    for process in reversed(made.terminals):
        process.terminate()
        process.wait(30)


def load(path):
    return json.loads(Path(path).read_text())


def frames_of(path):
    with Image.open(path) as picture:
        return np.array([np.asarray(frame.convert("RGB")) for frame in ImageSequence.Iterator(picture)], int)


def frame_names(atlas):
    return {frame["filename"] for page in load(atlas)["textures"] for frame in page["frames"]}


def test_a_model_becomes_a_lit_sprite(reader):
    reader.open("sprite")
    reader.run()
    assert listing("sprites") == ["barrel", "brazier", "ground", "tree", "wall"]

    reader.run()
    day, night = frames_of("day.png")[0], frames_of("night.png")[0]
    assert night[:40, -40:].mean() < 0.6 * day[:40, -40:].mean()
    # The ground is warm at the brazier's feet, and cold in the far corner.
    warmth = night[..., 0] - night[..., 2]
    assert warmth[340:380, 170:240].mean() > 30 and warmth[:40, -40:].mean() < 0

    reader.run()
    assert set(reader.quoted("barrel/.*?")) <= frame_names("art/phaser_lights.json")
    brazier = load("art/animations.json")["sprites"]["brazier"]
    assert len(brazier["facings"]) == 8 and brazier["projection"]["tile_w"] == 48
    reader.finish("sprites", "art")


def test_a_character_is_dressed(reader):
    reader.open("character")
    reader.run()
    reader.run()
    before = contents("sprites/hero/layers")
    assert {"sword", "bow"} < set(listing("sprites/hero/layers"))

    tasks, cached = map(int, re.search(r"(\d+) tasks \((\d+) from the cache\)", reader.run()).groups())
    assert tasks - cached <= 3  # The staff, and the two pictures that show every layer.
    after = contents("sprites/hero/layers")
    assert before.items() < after.items() and {Path(name).parts[0] for name in after.keys() - before} == {"staff"}

    reader.run()
    party = frames_of("party.gif")
    assert len(party) == 6
    red, green, blue = np.moveaxis(party[0], 2, 0)
    reds, blues = ([part.sum() for part in np.hsplit(mask, 4)]
                   for mask in ((red > 2 * green) & (red > 150), (blue > 2 * red) & (blue > 150)))
    assert reds[0] > 500 > blues[0] and blues[3] > 500 > reds[3]
    assert {f"{name}/0000" for name in reader.quoted("hero/.*?")} <= frame_names("art/atlas.json")
    reader.finish("sprites")


def test_an_effect_is_played_and_baked_in_parts(reader):
    reader.open("effect")
    assert reader.quoted("bolt_.*?")[0] in reader.run()

    reader.run()
    film = frames_of("comet.gif")
    is_fire = (film[..., 0] > 240) & (film[..., 2] < 120)
    caster, target = (half.sum((1, 2)) for half in np.array_split(is_fire, 2, axis=2))
    assert caster.max() > 300 and target.max() > 300 and caster.argmax() < target.argmax()

    reader.run()
    sheets = load("art/animations.json")["sheets"]
    assert {name: (len(sheet["facings"]), sheet.get("loop", False)) for name, sheet in sheets.items()} == {
        "witch_comet_cast": (8, False), "witch_comet_flight": (8, True), "witch_comet_hit": (8, False)}
    animations = {each["key"] for each in load("art/phaser_animations.json")["anims"]}
    assert set(reader.quoted("witch_comet_.*?")) <= animations
    reader.finish()


def test_a_world_is_drafted_filmed_and_exported(reader):
    reader.open("world")
    reader.run()
    draft = load("draft/landscape.json")

    reader.run()
    view = frames_of("view.png")[0]
    assert view[:40].mean((0, 1)).argmax() == 2 and view[300:340].mean((0, 1)).argmax() == 1  # Sky over green land.

    reader.run()
    world = load("unity/landscape.json")
    assert world["width_m"] == draft["width_m"] == 5100 and world["unity"]["resolution"] == 1025
    assert abs(world["highest_m"] - 620) < 10 and abs(draft["highest_m"] - 620) < 10
    assert Path("unity/Isle_Height.raw").stat().st_size == 2 * 1025 ** 2
    assert ("Mirror", 30) in [(lake.get("name"), lake["level_m"]) for lake in load("unity/water.json")["lakes"]]
    assert [road["name"] for road in load("unity/roads.json")["roads"]] == ["Shore Road"]
    assert len(Path("unity/Isle_Forest.csv").read_text().splitlines()) > 1000
    reader.finish("draft", "unity")


def test_a_pipeline_fails_until_a_change_is_accepted(reader):
    reader.open("pipeline")
    reader.run()
    assert contents("golden") == contents("results/captures")

    # The barrel and the contact sheet are all that is redone.
    assert "[sprites] succeeded: 6 tasks (4 from the cache)" in reader.run(status=1)
    findings = re.findall(r"(?m)^\| (.*?) \| different \|(.*?)\|", Path("results/diff/summary.md").read_text())
    assert {name: source.strip() for name, source in findings} == {
        "scene.png": "", "sprites/barrel": "art/models/barrel.glb"}
    assert "<failure" in Path("results/diff.xml").read_text()

    reader.run()
    assert filecmp.cmp("golden/scene.png", "results/captures/scene.png", shallow=False)
    reader.finish("results")


@needs("openssl")
def test_a_farm_runs_jobs_behind_tls_and_tokens(reader):
    grpc, http = (f"127.0.0.1:{port}" for port in free_ports(2))
    reader.open("farm", [("127.0.0.1:7480", grpc), ("127.0.0.1:7481", http)])
    reader.run()
    daemon, log = reader.leave_running()
    eventually(lambda: "dashboard at" in log.read_text() or daemon.poll() is not None)
    assert f"dashboard at https://{http}" in log.read_text()
    worker, _ = reader.leave_running()

    reader.run()
    assert contents("again") == contents("sprites") and "barrel" in listing("sprites")
    access = ["--server", grpc, "--tls-ca", "cert.pem", "--token-file", "artist.token"]
    jobs = report("jobs", *access)["jobs"]
    assert [(job["owner"], job["state"]) for job in jobs] == [("artist", "succeeded")] * 2
    assert [report("status", job["id"], *access)["cached"] for job in jobs] == [True, False]
    token = Path("artist.token").read_text().strip()
    assert [http_get(f"https://{http}/metrics", each, "cert.pem")[0] for each in (None, token)] == [401, 200]

    reader.run()
    assert worker.wait(30) == 0
    daemon.send_signal(signal.SIGINT)
    assert daemon.wait(30) == 0
    reader.finish()


def links_of(page):
    """(file, anchor) for each link and picture that is not on the web."""
    targets = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text()))
    return {((page.parent / path).resolve() if path else page, anchor) for path, anchor in targets}


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", BLOCK.sub("", page.read_text()))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_readme_reaches_every_page_and_no_link_is_broken():
    readme = ROOT / "README.md"
    assert {*DOCS.rglob("*.md"), ROOT / "CHANGELOG.md"} - {path for path, _ in links_of(readme)} == set()
    links = {link for page in (readme, *DOCS.glob("guides/*.md")) for link in links_of(page)}
    assert [(path, anchor) for path, anchor in links
            if not path.exists() or anchor and anchor not in anchors_of(path)] == []
    assert set(DOCS.glob("images/guides/*")) <= {path for path, _ in links}
