"""Writes scenes, and reads recordings back with tools other than Kiln."""

import json
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image, ImageSequence

from harness import report


def write_scene(path="scene.json", **keys):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(json.dumps(keys))
    return path


def record(subject, file, *flags, size="128x96", zoom=1, **options):
    return report("scene", subject, "--record", file, "--size", size, "--zoom", zoom, *flags, **options)


def picture(path):
    return np.array(Image.open(path).convert("RGBA"), int)


def probe(path):
    """What ffprobe says of the one stream, with the container's duration."""
    result = subprocess.run(["ffprobe", "-v", "warning", "-count_frames", "-show_streams", "-show_format", "-of",
                             "json", path], check=True, capture_output=True, text=True)
    assert result.stderr == ""
    facts = json.loads(result.stdout)
    stream, = facts["streams"]
    return stream | {"duration": float(facts["format"]["duration"]), "frames": int(stream["nb_read_frames"])}


def decode(path):
    """Every frame, as RGBA."""
    if str(path).endswith(".gif"):
        return np.array([np.array(frame.convert("RGBA"), int) for frame in ImageSequence.Iterator(Image.open(path))])
    facts = probe(path)
    # Only libvpx decodes VP9's alpha.
    decoder = ["-c:v", "libvpx-vp9"] if facts["codec_name"] == "vp9" else []
    data = subprocess.check_output(["ffmpeg", "-v", "error", *decoder, "-i", path, "-sws_flags",
                                    "neighbor+accurate_rnd+full_chroma_int", "-f", "rawvideo", "-pix_fmt", "rgba", "-"])
    return np.frombuffer(data, np.uint8).reshape(-1, facts["height"], facts["width"], 4).astype(int)


def sequence(folder):
    return np.array([picture(path) for path in sorted(Path(folder).glob("*.png"))])
