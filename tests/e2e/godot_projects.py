"""Real Godot 3, on a display of its own."""

import json
import os
import re
import signal
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

from flipbooks import write

SIZE = (200, 160)
FPS = 100
SETTINGS = """config_version=4
[display]
window/size/width=64
window/size/height=64
window/vsync/use_vsync=false
[editor_plugins]
enabled=PoolStringArray("leave")
"""
# The editor may crash as it shuts down, since its threads are still at work. So it imports, and then kills itself.
PLUGIN = '[plugin]\nname="leave"\ndescription=""\nauthor=""\nversion=""\nscript="leave.gd"\n'
LEAVE = """tool
extends EditorPlugin
var idle = 0
func _process(_delta):
    idle = 0 if get_editor_interface().get_resource_filesystem().is_scanning() else idle + 1
    if idle == 10:
        get_tree().quit()
func _exit_tree():
    OS.kill(OS.get_process_id())
"""


def node(what, parent=None, **properties):
    """A scene's path or a class. In a property's name, `__` follows the name of the child that has it."""
    entry = {"node": what, "set": {name.replace("__", "/"): str(value) for name, value in properties.items()}}
    return entry if parent is None else entry | {"parent": parent}


def quoted(text):
    return json.dumps(text, ensure_ascii=False)


def shot(*nodes, frames=3, size=SIZE):
    return {"nodes": nodes, "frames": frames, "size": size}


class Project:
    def __init__(self, folder):
        self.folder = Path(folder)
        for path, text in {"project.godot": SETTINGS, "shots/.gdignore": "", "addons/leave/plugin.cfg": PLUGIN,
                           "addons/leave/leave.gd": LEAVE}.items():
            write(self.folder / path, text)

    def run(self, *arguments, status=0):
        home = {f"XDG_{name}_HOME": str(self.folder.parent / "home") for name in ("CONFIG", "DATA", "CACHE")}
        result = subprocess.run(
            ["xvfb-run", "-a", "timeout", "240", "godot3", "--audio-driver", "Dummy", "--language", "en", "--path",
             self.folder, *map(str, arguments)], env=os.environ | home | {"LC_ALL": "C.UTF-8"}, text=True,
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        assert result.returncode == status, result.stdout
        # Godot goes on after a file, a script or a shader that it cannot read. It knows no locale named C.
        assert not re.search(r"ERROR(?!.*locale)", result.stdout), result.stdout

    def open_editor(self):
        """Which imports the pictures."""
        self.run("--video-driver", "GLES2", "--editor", status=128 + signal.SIGKILL)

    def film(self, *shots):
        """The last picture of each shot. `self.shown` then has the page and place of each frame of its first node."""
        (self.folder / "shots.json").write_text(json.dumps(shots, ensure_ascii=False))
        self.run("--video-driver", "GLES3", "--fixed-fps", FPS, "--script", Path(__file__).with_name("godot_driver.gd"))
        self.shown = json.loads((self.folder / "shots/shown.json").read_text())
        return [np.array(Image.open(self.folder / f"shots/{i}.png").convert("RGBA"), int) for i in range(len(shots))]
