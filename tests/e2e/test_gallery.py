"""`kiln gallery`, and Kiln's library of effects."""

import json
import re
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest

from films import decode, picture, probe, sequence
from harness import ROOT, contents, kiln, report
from sprites import codes

COUNTS = {"weapon": 102, "escape": 12, "armour": 20, "reaction": 10, "trigger": 53, "keystone": 10, "aura": 10,
          "formation": 6, "impact": 7, "spell": 63, "bolt": 7, "state": 20}
LIBRARY = json.loads((ROOT / "assets/effects/library.json").read_text())["effects"]
SMALL = ["--size", "96x54", "--zoom", 1, "--seconds", 0.2]


def listed(*arguments):
    return kiln("gallery", *arguments, "--list").stdout.splitlines()


def write(path, **sections):
    Path(path).write_text(json.dumps(sections))
    return path


def cells(frames):
    """From frames, to each of the nine cells' frames."""
    height, width = (side + 1 for side in frames.shape[1:3])
    return np.array([frames[:, i // 3 * height // 3:, i % 3 * width // 3:][:, :height // 3 - 1, :width // 3 - 1]
                     for i in range(9)])


def test_the_library_is_what_its_generator_writes():
    subprocess.run([sys.executable, "-B", ROOT / "assets/generators/effects.py", "--check"], check=True)


def test_the_catalogue_has_its_groups_and_every_key_has_an_effect():
    assert {group: len(listed(group)) for group in COUNTS} == COUNTS and len(set(listed("all"))) == 320
    lines = kiln("gallery", "--coverage").stdout.splitlines()
    assert lines[-1] == "total: 320 of 320"
    assert [sum(line.startswith(group) for line in lines) for group in ("weapon:", "spell:")] == [11, 7]
    assert listed("challenge,blind,rally,war_cry,guardians_oath,insight,state_frozen,state_hidden,bolt_frost")


def test_selectors_add_up_in_order_and_pages_count_from_one():
    assert listed() == ["cleave", "react_electrocute", "react_freeze", "react_holy_fire"]
    assert listed("state_wet, bolt_f*", "state_wet") == ["state_wet", "bolt_fire", "bolt_frost"]
    assert len(listed("weapon:hammer")) == 9 and set(listed("weapon:hammer")) < set(listed("weapon"))
    assert listed("trigger,page:3") == listed("trigger")[18:27] and listed("page:36") == listed("all")[315:]


@pytest.mark.parametrize("selector, named", [("hammer", "weapon:hammer"), ("cleeve,state", "cleave"),
                                             ("state,page:4", "3 pages"), ("page:0", "page:1"), ("page:x", "page:1")])
@pytest.mark.parametrize("mode", [["--list"], SMALL])
def test_a_selector_that_matches_nothing_is_refused(selector, named, mode):
    result = kiln("gallery", selector, *mode, status=1)
    assert named in result.stderr and result.stdout == "" and not Path("gallery.mp4").exists()


def test_a_users_catalogue_replaces_ours_and_reports_what_it_lacks():
    flags = ["--catalogue",
             write("list.json", catalogue=[{"key": key, "group": "mine"} for key in ("z", "gap", "cleave")]),
             "--effects", write("fx.json", effects={key: {"like": "cleave"} for key in ("z", "stray", "_base")})]
    assert listed("all", *flags) == ["z", "cleave", "stray"]
    assert kiln("gallery", "--coverage", *flags, status=1).stdout == (
        "mine: 2 of 3\n  with: z, cleave\n  missing: gap\ntotal: 2 of 3\n")
    result = report("gallery", "mine,stray", *flags, *SMALL)
    assert codes(result) == ["no-effect"] and result["stats"]["effects"] == 3
    broken = write("broken.json", effects={"lunge": {"layers": []}, "riposte": {"like": "nothing"}})
    assert "missing: riposte, lunge" in kiln("gallery", "--coverage", "--effects", broken, status=1).stdout
    write("list.json", catalogue=[{"key": "z", "clip": "swnig"}])
    assert "list.json: /catalogue/0/clip: error" in kiln("gallery", "z", "--list", *flags, status=1).stderr


def test_a_vignette_does_not_disturb_its_neighbours_and_labels_take_any_script():
    calm = {"layers": [{"shape": "star"}]}
    wild = {"layers": [{"shape": {"kind": "disc", "radius": 20}}], "lights": [{"range": 50, "intensity": 1e6}],
            "hitstop": {"secs": 0.3}, "shake": {"secs": 1, "amp": 20}}
    films = []
    for middle, name, flags in (calm, "Ж", ["--no-hud"]), (wild, "Ж", ["--no-hud"]), (calm, "Ж", []), (calm, "λ", []):
        write("fx.json", effects={f"x{i}": middle if i == 4 else calm for i in range(9)},
              catalogue=[{"key": f"x{i}", "name": name if i == 4 else ""} for i in range(9)])
        kiln("gallery", "x*", "--effects", "fx.json", "--record", "f/%d.png", "--size", "479x269", "--zoom", 1,
             "--seconds", 1, "--fps", 8, *flags)
        films.append(cells(sequence("f")))
    for a, b in (0, 1), (0, 2), (2, 3):
        assert [i for i in range(9) if not np.array_equal(films[a][i], films[b][i])] == [4]


class Tags(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.append(data)


def test_all_pages_are_tasks_of_their_own_with_an_index(serve):
    daemon, odd = serve(), '<img src=x onerror="a()">'
    effects = {f"x{i:02}": {"like": "_b", "size": 1 + i / 20} for i in range(19)} | {odd: {"like": "cleave"}}

    def record(**changes):
        write("fx.json", palettes={"p": "fire"}, effects=effects | {"_b": {"layers": [{"shape": "ring"}]}} | changes)
        return daemon.report("gallery", "x*,<*", "--effects", "fx.json", "--all-pages", "-o", "out", *SMALL, "--at",
                             0.5)

    assert sorted(record()["files"]) == ["index.html", "page_01.mp4", "page_02.mp4", "page_03.mp4"]
    page, before = Tags(Path("out/index.html").read_text()), contents("out")
    assert [probe("out/" + attributes["src"])["frames"] for tag, attributes in page.tags if tag == "video"] == [6] * 3
    assert set(effects) <= set(page.texts) and "img" not in dict(page.tags)
    assert record(x10={"like": "_b", "palette": "p"})["stats"]["tasks_cached"] == 3
    assert [name for name, content in contents("out").items() if content != before[name]] == ["page_02.mp4"]
    daemon.kiln("gallery", "cleave", "--all-pages", "-o", "out", *SMALL)
    assert sorted(contents("out")) == ["index.html", "page_01.mp4"]
    problem, = daemon.report("gallery", "x", "--effects",
                             write("bad.json", effects={"x": {"size": 0, "like": "cleave"}}),
                             status=1)["problems"]
    assert (problem["file"], problem["where"]) == ("bad.json", "/effects/x/size")


def test_a_cast_too_wide_for_its_cell_closes_up():
    write("fx.json", catalogue=[{"key": "cleave", "reach": 40, "targets": 1}])
    kiln("gallery", "cleave", "--effects", "fx.json", "--record", "a.png", "--size", "200x120", "--transparent")
    seen = picture("a.png")[..., 3].any(0)
    assert seen[:100].any() and seen[300:].any() and not seen[[0, 200, -1]].any()


def test_only_the_armour_that_reaches_others_has_targets():
    entries = json.loads((ROOT / "assets/effects/catalogue.json").read_text())["catalogue"]
    assert {entry["key"] for entry in entries if entry["group"] == "armour" and entry["targets"]} == {
        "challenge", "blind", "insight", "rally", "war_cry", "guardians_oath"}


def test_one_effect_looks_as_it_does_in_vfx():
    for command in "gallery", "vfx":
        kiln(command, "meteor", "--record", f"{command}.png", "--at", 1.2, "--size", "200x140")
    assert np.array_equal(picture("gallery.png"), picture("vfx.png"))


def film_library(name, change):
    """Every key's vignette, at 5 frames a second and half size, after `change` has had its way with a definition."""
    keys = listed("all")
    write(f"{name}.json", effects={key: change(key) for key in keys})
    kiln("gallery", "--all-pages", "--effects", f"{name}.json", "-o", name, "--size", "640x360", "--zoom", 1,
         "--palette", "fire", "--no-hud", "--fps", 5, "--at", 0.2, "--seconds", 1.4, "--quality", "lossless")
    pages = [cells(decode(path)[..., :3].astype(np.int16))[:, :, ::2, ::2] for path in sorted(Path(name).glob("*.mp4"))]
    return keys, np.concatenate(pages)[:len(keys)]


def longest_cut(key, drawn):
    """The most samples that are drawn along one edge of a cell. What falls from the sky may cross the top."""
    layers = LIBRARY[key]["layers"] if key in LIBRARY else []
    falls = key == "react_holy_fire" or any(
        layer.get("height", 0) > 2.7 or re.search("pillar|bolt|rain", str(layer["shape"])) for layer in layers)
    edges = [drawn[:, -1], drawn[:, :, 0], drawn[:, :, -1]] + ([] if falls else [drawn[:, 0]])
    return max(edge.sum(1).max() for edge in edges)


def test_every_effect_shows_whole_and_no_two_look_the_same_in_one_palette():
    # Light and shake would change much of any picture, and must not stand in for a shape.
    keys, played = film_library("on",
                                lambda key: {"like": key, "lights": [], "shake": {"amp": 0}, "hitstop": {"secs": 0}})
    _, unplayed = film_library("off", lambda key: {"like": key, "lights": [], "shake": {"amp": 0},
                                                   "hitstop": {"secs": 0}, "size": 0.01})
    # Shadows and stray sparks may leave a cell.
    cuts = {key: longest_cut(key, lit) for key, lit in zip(keys, (played - unplayed).max(4) > 30)}
    assert ", ".join(f"{key} {cut}" for key, cut in cuts.items() if cut > 6) == ""
    shapes = (np.abs(played - unplayed).max(4) > 30).reshape(len(keys), -1).astype(np.float32)
    areas = shapes.sum(1)
    assert [(key, area) for key, area in zip(keys, areas) if area < 60] == []
    shared = shapes @ shapes.T
    overlap = np.triu(shared / (areas[:, None] + areas - shared), 1)
    assert [(keys[a], keys[b], overlap[a, b]) for a, b in np.argwhere(overlap > 0.7)] == []


@pytest.mark.parametrize("name, files", [("a.b.png", ["a.b.png", "a.b_2.png", "a.b_3.png"]),
                                         ("%d.png", ["0.png", "0_2.png", "0_3.png"])])
def test_later_pages_are_recorded_beside_the_first(name, files):
    flags = [*SMALL, "--fps", 5, "--at", 0.4]
    result = report("gallery", "state", *flags, "--record", f"all/{name}")
    assert (sorted(contents("all")), result["problems"], result["stats"]["effects"]) == (files, [], 20)
    kiln("gallery", "state,page:3", *flags, "--record", f"one/{name}")
    assert contents("one") == {files[0]: contents("all")[files[2]]}
