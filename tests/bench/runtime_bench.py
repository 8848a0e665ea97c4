"""Times the web runtime on 1,000 animated sprites and 8 lights, beside Phaser's own lit sprites, in Chromium.

Draw calls are counted at WebGL, for 10, 100 and 1,000 sprites. Exits 1 if the runtime's grow with the sprites.
"""

import json
import os
import sys
import tempfile
from pathlib import Path

from measure import ROOT, seconds, spread

sys.path.append(str(ROOT / "tests/e2e"))
from phaser_games import copy_phaser  # noqa: E402
from web_runtime import open_site, picture_of  # noqa: E402

KILN = Path(os.environ.get("KILN_BIN", ROOT / "build/bin")) / "kiln"
COUNTS = 10, 100, 1000
FRAMES = 15
NAMES = "farmer", "maid", "guard"
CONTENDERS = {"phaser": "Phaser's lit sprites", "unshadowed": "The runtime, with no shadows",
              "runtime": "The runtime", "plugin": "The runtime through its Phaser plug-in"}


def pack_villagers(folder):
    environment = os.environ | {"KILN_SERVER": ""}
    models = [ROOT / f"assets/village/models/{name}.glb" for name in NAMES]
    seconds([KILN, "bake", *models, "-o", folder / "sprites", "--frames", "8", "--clip", "walk", "--scale", "0.8"],
            environment)
    seconds([KILN, "atlas", folder / "sprites", "-o", folder / "art", "--engine", "phaser"], environment)
    (folder / "crowd.js").write_text((ROOT / "tests/bench/runtime_crowd.js").read_text())


def race(site, contender, count, frames):
    """Returns each frame's milliseconds, and the most draw calls in one."""
    site.open(copy_phaser(site.folder))
    result = site.run('return (await import("/crowd.js")).race(...args)', contender, NAMES, count, frames)
    errors = site.errors()
    covered = (picture_of(result["picture"])[..., :3].max(2) > 24).sum()
    if errors or covered < 40 * count:
        sys.exit(f"{contender} drew {covered} pixels of {count} sprites; its errors: {json.dumps(errors)}")
    return result["times"], result["calls"]


def main():
    with tempfile.TemporaryDirectory() as name, open_site(Path(name)) as site:
        pack_villagers(site.folder)
        missed = False
        for contender, title in CONTENDERS.items():
            times, calls = zip(*(race(site, contender, count, FRAMES if count == COUNTS[-1] else 1)
                                 for count in COUNTS))
            print(f"{title}: {spread(times[-1], 'ms')} a frame; {calls} draw calls for {COUNTS} sprites")
            missed |= contender != "phaser" and calls[-1] > calls[0]
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
