"""Runs Phaser games in a web_runtime.Site, one step of time after another."""

import os
import re
import shutil
from pathlib import Path

from harness import ROOT
from web_runtime import picture_of

# Starts a game, and stops its clock before its scene is created. `step` then moves time on, and draws once.
START = """
window.start = (scene, config) => new Promise((resolve, reject) => {
  window.onerror = (message) => reject(new Error(message));
  window.game = new Phaser.Game({
    type: Phaser.WEBGL, width: 240, height: 160, pixelArt: true, transparent: true, banner: false,
    audio: {noAudio: true}, preserveDrawingBuffer: true, ...config,
    scene: {...scene, create() {
      if (window.scene) return scene.create.call(this);
      window.scene = this;
      this.game.events.once("postrender", () => {
        this.game.loop.stop();
        resolve(void scene.create.call(this));
      });
    }}});
});
window.step = (milliseconds) => {
  for (let left = milliseconds; left > 0; left -= 10) scene.sys.step(0, Math.min(left, 10));
  game.step(0, 0);
};
"""


def copy_phaser(folder):
    """Puts Phaser in the folder, and returns the HTML that loads it."""
    shutil.copy(Path(os.environ["NODE_PATH"], "phaser/dist/phaser.min.js"), folder)
    return f'<script src="phaser.min.js"></script><script>{START}</script>'


def picture_after(site, milliseconds=0):
    return picture_of(site.run("step(args[0]); return game.canvas.toDataURL()", milliseconds))


def examples_in(page, language):
    """The blocks of code on a page of the manual."""
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / f"docs/{page}.md").read_text(), re.DOTALL)
