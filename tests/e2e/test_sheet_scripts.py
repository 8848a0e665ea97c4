"""`kiln sheets` on .px.js sources."""

import subprocess
from pathlib import Path

import numpy as np
import pytest

from flipbooks import blank, findings, frames_of, options_of, pack, script, write
from harness import ROOT, command, contents, kiln, report
from sprites import codes

ELEMENTS = "slash pierce crush fire cold lightning poison holy arcane".split()
SMOKE = [0xa8, 0x9c, 0xa4, 255]


def drawn(calls, w=12, h=10, frames=1, before=""):
    result = pack(script(before, f'anim("a", {{ w: {w}, h: {h}, frames: {frames} }}, (c) => {{ {calls} }})'))
    assert not result["problems"]
    return frames_of("a")


def test_shapes_cover_the_pixels_whose_centres_are_inside():
    y, x = np.mgrid[:10, :12] + 0.5
    distance = np.hypot(x - 6, y - 4.5)
    shapes = {
        "c.pixel(3.9, 2, K); c.pixel(-1, 3, K); c.pixel(12, 3, K)": (x == 3.5) & (y == 2.5),
        "c.rect(-2, 7, 5, 9, K)": (x < 3) & (y > 7),
        "c.disc(6, 4.5, 3.7, K)": distance < 3.7,
        "c.ring(6, 4.5, 4.2, K, 2)": (distance < 4.2) & (distance > 2.2),
        "c.polygon([[1, 1], [11, 1], [1, 6]], K)": (x > 1) & (y > 1) & ((x - 1) / 10 + (y - 1) / 5 < 1),
        "c.line(1, 8, 8, 1, K)": (x + y == 10) & (x > 1) & (x < 9),
        "c.line(-1e9, 4, 1e9, 4, K, 4)": abs(y - 4) < 2,
        "c.rect(0, 0, c.w, c.h, K); c.rect(0, 0, 4, c.h, null)": x > 4}
    calls = "; ".join(f"if (c.frame === {i}) {{ {each} }}" for i, each in enumerate(shapes))
    for frame, (call, inside) in zip(drawn(calls, frames=len(shapes), before='const K = "smoke0"'), shapes.items()):
        assert np.array_equal(frame, inside[..., None] * SMOKE), call


def test_phase_ramps_alpha_and_helpers():
    frames = drawn('c.pixel(0, 0, c.ramp("smoke", c.phase)); c.stamp("_dot", c.frame + 1, 0); '
                   'c.alpha = 0.5; c.pixel(0, 1, "smoke0")', frames=4,
                   before='anim("_dot", { w: 1, h: 1 }, (c) => c.pixel(0, 0, "smoke0"))')
    assert frames[:, 0, 0, 0].tolist() == [0xa8, 0x7a, 0x4e, 0x32]
    assert all(frames[i, 0, i + 1].tolist() == SMOKE for i in range(4))
    assert frames[0, 1, 0].tolist() == [*SMOKE[:3], 128] and list(options_of("vfx")) == ["a"]


def test_random_numbers_are_even_and_repeat():
    calls = 'for (let i = 0; i < 4096; ++i) if (%s < 0.25) c.pixel(i %% 64, i / 64, "smoke0")'
    for source, moves in ("c.random()", False), ("c.random(i, c.frame)", True), ("Math.random()", True):
        frames = drawn(calls % source, 64, 64, 2)
        assert abs(np.mean(frames[..., 3] > 0) - 0.25) < 0.02 and np.array_equal(*frames) != moves
        pack("src", "--no-cache")
        assert np.array_equal(frames_of("a"), frames)


def test_defaults_follow_the_name():
    pack(script(*map(blank, ["proj_a", "hit_a", "state_a", "react_a"]), blank("zone_a", 96, 96),
                blank("zone_a_air", 96, 120), blank("zone_a_r2", 160, 160), blank("zone_a_r2_air", 160, 180)))
    keys = "plane", "loop", "anchor", "mount", "nudge", "radius", "with"
    assert {name: [options.get(key) for key in keys] for name, options in options_of("vfx").items()} == {
        "proj_a": ["billboard", True, [4, 4], "hand", 0.35, None, None],
        "hit_a": ["billboard", False, [4, 4], "body", 0.35, None, None],
        "state_a": ["billboard", True, [4, 7], "feet", 0.35, None, None],
        "react_a": ["billboard", False, [4, 4], None, 0.35, None, None],
        "zone_a": ["ground", True, [48, 48], "ground", 0.04, 1, ["zone_a_air"]],
        "zone_a_air": ["billboard", True, [48, 120 - 48], "ground", 2, 1, None],
        "zone_a_r2": ["ground", True, [80, 80], "ground", 0.04, 2, ["zone_a_r2_air"]],
        "zone_a_r2_air": ["billboard", True, [80, 180 - 80], "ground", 3, 2, None]}


def test_a_line_gives_options_and_the_palette_gives_glow():
    write("src/_palette.px.js", 'palette({\n hot: "#ff8000", // glow\n unused: "#ff0000", // glow\n ash: "#555" })')
    shape = "{ w: 2, h: 2, frames: 3, fps: 16 }"
    pack(script('// @vfx proj_a {"emissive": 2.5, "loop": false, "anchor": [0, 1]}',
                f'anim("proj_a", {shape}, (c) => c.pixel(0, 0, "ash"))',
                f'anim("proj_a__r1", {shape}, (c) => c.pixel(1, 1, "hot"))'))
    assert options_of("vfx") == {"proj_a": {
        "frames": 3, "fps": 16, "w": 2, "h": 2, "anchor": [0, 1], "loop": False, "emissive": 2.5, "plane": "billboard",
        "rows": 2, "nudge": 0.35, "mount": "hand", "glow": ["#ff8000"]}}
    assert (frames_of("proj_a", 1)[:, 1, 1] == [255, 128, 0, 255]).all()


def test_a_raw_colour_is_a_warning_unless_the_palette_has_it():
    source = script('anim("a", { w: 2, h: 1, frames: 9 }, (c) => {', 'c.pixel(0, 0, "#FFD27A")',
                    'c.pixel(1, 0, "#123456") })')
    assert findings(pack(source)) == [("raw-color", "a.px.js", "line 4")]
    assert frames_of("a")[0, 0, 1].tolist() == [0x12, 0x34, 0x56, 255]
    pack(source, "--strict", status=1)


DRAW = 'anim("a", { w: 4, h: 4 }, (c) => { %s })'
# Copying costs the script so little time that memory is the first limit that it passes, on any machine.
HOARD = "const all = [], block = %s; for (;;) all.push(block.slice())"


@pytest.mark.parametrize("line, code, words", [
    ("let x = = 1", "script-error", "SyntaxError"),
    (DRAW % "nothing()", "script-error", "nothing is not defined"),
    (DRAW % 'c.disc(1, 1, "fire0")', "script-error", "c.disc(x, y, radius, color)"),
    (DRAW % 'c.pixel(1, 1, "fyre0")', "script-error", '"fyre0" is not a colour'),
    ('anim("a", { w: 1e6, h: 4 }, () => {})', "script-error", "4096"),
    ('anim("../a", { w: 4, h: 4 }, () => {})', "script-error", "cannot name a sheet"),
    ('// @vfx nobody {}', "unknown-sheet", "nobody"),
    ('// @vfx good {"emissive": 9}', "out-of-range", "emissive"),
    ('include("../x")', "script-error", "../x"),
    ('include("../x.px.js")', "script-error", "outside"),
    ('include("/etc/passwd")', "script-error", "outside"),
    ("function f() { f() } f()", "script-error", "recursion"),
    ("while (true) {}", "script-limit", "time limit"),
    (DRAW % "for (;;) try { for (;;) {} } catch (error) {}", "script-limit", "time limit"),
    (HOARD % "new Uint8Array(1e6).fill(1)", "script-limit", "MiB"),
    (HOARD % "new Array(1e5).fill(1.5)", "script-limit", "MiB")])
def test_a_fault_names_its_file_and_line(line, code, words):
    for outside in "x", "x.px.js":
        write(outside, "")
    result = pack(script(blank("good"), line), status=1)
    assert findings(result) == [(code, "a.px.js", "line 3")] and words in result["problems"][0]["message"]
    assert not list(Path().glob("out/*.png"))


@pytest.mark.parametrize("line, words", [("while (true) {}", "time limit"),
                                         (HOARD % "new Uint8Array(1e6).fill(1)", "MiB")])
def test_limits_hold_where_proc_is_another_namespaces(line, words):
    wrapper = ["unshare", "-rp", "--kill-child"]
    if subprocess.run([*wrapper, "true"], capture_output=True).returncode != 0:
        pytest.skip("this system does not allow PID namespaces")
    result = subprocess.run([*wrapper, *command("sheets", script(line), "-o", "out")], capture_output=True, text=True,
                            timeout=60)
    assert result.returncode == 1 and words in result.stderr


def test_a_script_has_nothing_to_reach_out_with():
    names = "require process std os read load fetch XMLHttpRequest WebSocket Date setTimeout SharedArrayBuffer".split()
    drawn(f"for (const name of {names}) if (name in globalThis) throw name; c.pixel(0, 0, 'smoke0')")


def test_a_fault_in_an_include_names_that_file_and_spares_other_sources():
    write("src/parts/_bad.px.js", "\n\nnull.x")
    script('include("parts/_bad.px.js")', blank("a"))
    script(blank("b"), path="src/b.px.js")
    assert findings(pack("src", status=1)) == [("script-error", "_bad.px.js", "line 3")]
    assert Path("out/b.png").exists()
    assert findings(report("check", "src/a.px.js", status=1)) == [("script-error", "_bad.px.js", "line 3")]


def test_a_daemon_fails_an_endless_script_once_and_goes_on(serve):
    daemon = serve()
    result = daemon.report("sheets", script("for (;;) {}"), "-o", "out", status=1)
    assert codes(result) == ["script-limit"] and "attempt 2" not in daemon.logs(result["id"])
    daemon.kiln("sheets", script("globalThis.left = 1", blank("a")), "-o", "out")
    daemon.kiln("sheets", script("if (globalThis.left) throw 1", blank("a")), "-o", "out")


@pytest.mark.parametrize("second, code", [(blank("a__r1", frames=3), "wrong-size"), (blank("b__r1"), "missing-sheet"),
                                          (blank("c", 8, 6) + ";" + blank("c__r1", 8, 6), "not-square")])
def test_rows_must_match_and_be_square(second, code):
    assert codes(pack(script(blank("a"), second), status=1)) == [code]


def test_an_edit_to_an_include_is_seen():
    source = script('include("_size.px.js")', blank("a", "SIZE"))
    for size in 3, 5:
        write("src/_size.px.js", f"const SIZE = {size}")
        pack(source)
        assert options_of("a")["w"] == size


def test_a_source_saved_on_windows_reads_the_same():
    source = script('// @vfx a {"emissive": 2,}', 'palette({ é: "#102030" }) // glow',
                    'anim("a", { w: 1, h: 1 }, (c) => c.pixel(0, 0, "é"))')
    pack(source)
    text = Path(source).read_text().replace("\n", "\r\n")
    for encoding in "utf-8-sig", "utf-16":
        Path(source).write_bytes(text.encode(encoding))
        kiln("sheets", source, "-o", encoding, "--strict")
        assert contents(encoding) == contents("out") and options_of("a")["glow"] == ["#102030"]


def test_our_own_sheets_are_whole_and_clean():
    pack(ROOT / "assets/sheets", "--strict")
    kiln("check", "out", "--strict")
    index = options_of("vfx")
    zones = {name.split("_")[1] for name in index if name.startswith("zone_")}
    states = {name for name in index if name.startswith("state_")}
    assert (len(zones), len(states)) == (3, 4)
    assert set(index) == {*states, *(f"{kind}_{each}" for kind in ("proj", "hit") for each in ELEMENTS),
                          *(f"zone_{zone}{form}" for zone in zones for form in ("", "_air", "_r2", "_r2_air"))}
    for name in index:
        frames = frames_of(name)
        assert frames[..., 3].any(axis=(1, 2)).all(), f"{name} has an empty frame"
        assert len({frame.tobytes() for frame in frames}) > 2, f"{name} hardly moves"


@pytest.mark.parametrize("opening, closing", [("// glow", ""), ("", "// glow")])
def test_a_mark_may_follow_code_or_a_lone_bracket(opening, closing):
    pack(script("palette({ dull: ['#101010'],", "hot: [ " + opening, "'#202020',", "'#303030',", "], " + closing,
                "cold: '#404040' })",
                "anim('a', { w: 4, h: 1 }, (c) => ['dull0', 'hot0', 'hot1', 'cold'].map((k, x) => c.pixel(x, 0, k)))"
                ' // @vfx a {"emissive": 2}'))
    assert (options_of("a")["glow"], options_of("a")["emissive"]) == (["#202020", "#303030"], 2)


@pytest.mark.parametrize("lines, code, status", [
    (['anim("a", { w: 2, h: 2 }, async (c) => c.nothing())'], "script-error", 1),
    (['anim("a", { w: 2, h: 2 }, () => {})'], "blank-sheet", 0),
    ([blank("a"), '// @vfx a {"emissive": 1}'], "absent-glow", 0),
    ([blank("a"), blank("a__r1").replace("fps: 8", "fps: 9")], "ignored-option", 0)])
def test_a_likely_slip_does_not_pass_in_silence(lines, code, status):
    assert codes(pack(script(*lines), status=status)) == [code]
