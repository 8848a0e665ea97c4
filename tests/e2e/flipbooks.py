"""Makes frames for sheets, and reads sheets back."""

import json
from pathlib import Path

import numpy as np
from PIL import Image

from films import picture
from harness import report


def noise(count, width=6, height=5, seed=0):
    """Frames in which every level of every channel counts, even under an alpha of 0."""
    return np.random.default_rng(seed).integers(0, 256, (count, height, width, 4))


def save(path, pixels):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.uint8(pixels)).save(path)
    return path


def write(path, content):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(content if isinstance(content, str) else json.dumps(content))
    return path


def pack(*arguments, **options):
    return report("sheets", *arguments, "-o", "out", **options)


def options_of(name, folder="out"):
    return json.loads(Path(folder, f"{name}.json").read_text())


def frames_of(name, row=0, folder="out"):
    options, sheet = options_of(name, folder), picture(Path(folder, f"{name}.png"))
    rows = options.get("facings") or options["rows"]
    assert sheet.shape[:2] == (options["h"] * rows, options["w"] * options["frames"])
    return np.array(np.hsplit(np.vsplit(sheet, rows)[row], options["frames"]))


def visible(frames):
    return frames * (frames[..., 3:] > 0)


def write_sheet(name, frames, /, folder="out", **options):
    """As a person would, with no help from Kiln."""
    save(Path(folder, f"{name}.png"), np.hstack(frames))
    height, width = np.shape(frames)[1:3]
    write(Path(folder, f"{name}.json"), {"frames": len(frames), "fps": 10, "w": width, "h": height} | options)


def script(*lines, path="src/a.px.js"):
    return write(path, "\n".join(['include("_palette.px.js")', *lines]) + "\n")


def blank(name, w=8, h=8, frames=2):
    return f'anim("{name}", {{ w: {w}, h: {h}, frames: {frames}, fps: 8 }}, (c) => c.pixel(0, 0, "smoke0"))'


def findings(result):
    return sorted((each["code"], Path(each["file"]).name, each["where"]) for each in result["problems"])
