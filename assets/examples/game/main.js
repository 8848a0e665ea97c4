// Loads the art and the village, and runs the game. Serve this folder over HTTP, as with `python3 -m http.server`.
import { Atlas, Stage } from "kiln-runtime";
import { Hero } from "./hero.js";
import { Keyboard } from "./keyboard.js";
import { Spells } from "./spells.js";
import { Village } from "./village.js";

const START = [1.6, 3.4];
// About this many rows of texels fill the window.
const VIEW_HEIGHT = 360;
// After a pause, such as in a hidden tab, the game takes one short step, so that nothing jumps through a wall.
const LONGEST_STEP = 0.1;

// Each texel covers a whole number of the screen's pixels, so that all are of one size.
function fitToWindow(canvas) {
  const zoom = Math.max(Math.round((innerHeight * devicePixelRatio) / VIEW_HEIGHT), 1) / devicePixelRatio;
  canvas.width = Math.ceil(innerWidth / zoom);
  canvas.height = Math.ceil(innerHeight / zoom);
  canvas.style.width = `${canvas.width * zoom}px`;
}

// A scene file is JSON that may have lines of comment.
async function loadScene(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} could not be read.`);
  return JSON.parse((await response.text()).replace(/^\s*\/\/.*/gm, ""));
}

function everyFrame(step) {
  let last = performance.now();
  const tick = (now) => {
    step(Math.min(Math.max(now - last, 0) / 1000, LONGEST_STEP));
    last = now;
    requestAnimationFrame(tick);
  };
  requestAnimationFrame(tick);
}

async function start() {
  const [atlas, scene] = await Promise.all([Atlas.load("art/atlas.json"), loadScene("village.json")]);
  const canvas = document.querySelector("canvas");
  fitToWindow(canvas);
  addEventListener("resize", () => fitToWindow(canvas));
  const stage = new Stage(canvas, atlas);
  stage.hour = 22;
  const village = new Village(stage, scene);
  const spells = new Spells(stage, village);
  const hero = new Hero(stage, village, spells, START);
  const keyboard = new Keyboard({
    Space: () => hero.cast(),
    KeyG: () => hero.changeGear(),
    KeyC: () => hero.changeColors(),
    KeyT: () => (stage.hour = (stage.hour + 3) % 24),
  });
  everyFrame((seconds) => {
    hero.update(seconds, keyboard.direction());
    village.update(seconds);
    spells.update(seconds);
    stage.camera = [hero.actor.at[0], hero.actor.at[1], 3];
    stage.update(seconds);
    stage.draw();
  });
  // Try `game.stage.hour = 18` in the browser's console.
  window.game = { stage, hero, spells };
}

start().catch((error) => {
  document.getElementById("help").textContent = `${error.message} Has \`kiln run batch.json\` been run?`;
  throw error;
});
