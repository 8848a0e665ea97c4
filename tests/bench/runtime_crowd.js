// The page of runtime_bench.py: one crowd and its lamps, drawn in each of several ways.
/* global start, step, game */
import { Atlas, Stage } from "kiln-runtime";
import { KilnPlugin } from "kiln-runtime/phaser";

const [WIDTH, HEIGHT] = [960, 540];
const STEP_MILLISECONDS = 20;
const WARM_UP_FRAMES = 3;
const FACINGS = ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"];
const LAMPS = Array.from({ length: 8 }, (_, lamp) =>
  [(((lamp % 4) + 0.5) * WIDTH) / 4, ((Math.floor(lamp / 4) + 0.5) * HEIGHT) / 2]);
const LAMP = { color: "#ffc080", intensity: 4, range: 8 };
const LAMP_HEIGHT = 2;

// The R2 sequence spreads any number of places evenly.
const crowdOf = (names, count) => Array.from({ length: count }, (_, index) => ({
  name: names[index % names.length], view: index % 8,
  x: Math.round(((index * 0.754877666) % 1) * WIDTH), y: Math.round(30 + ((index * 0.569840291) % 1) * (HEIGHT - 30)),
}));

async function withRuntime(crowd, shadows) {
  const canvas = Object.assign(document.createElement("canvas"), { width: WIDTH, height: HEIGHT });
  const stage = new Stage(canvas, await Atlas.load("art/atlas.json"));
  Object.assign(stage, { hour: 22, shadows });
  for (const { name, view, x, y } of crowd)
    stage.add(name, { at: stage.toGame([x, y], 0), facing: 45 * view, clip: "walk" });
  for (const place of LAMPS)
    stage.addLight({ ...LAMP, at: [...stage.toGame(place, 0).slice(0, 2), LAMP_HEIGHT] });
  return { gl: canvas.getContext("webgl2"), advance() {
    stage.update(STEP_MILLISECONDS / 1000);
    stage.draw();
  } };
}

async function inPhaser(scene) {
  const plugins = { scene: [{ key: "kiln", plugin: KilnPlugin, mapping: "kiln" }] };
  await start(scene, { width: WIDTH, height: HEIGHT, transparent: false, plugins });
  return { gl: game.renderer.gl, advance: () => step(STEP_MILLISECONDS) };
}

const CONTENDERS = {
  runtime: (crowd) => withRuntime(crowd, true),
  unshadowed: (crowd) => withRuntime(crowd, false),
  plugin: (crowd) => inPhaser({
    preload() { this.kiln.load("art/atlas.json"); },
    create() {
      this.kiln.stage.hour = 22;
      for (const { name, view, x, y } of crowd) this.kiln.sprite(x, y, name, { facing: 45 * view, clip: "walk" });
      for (const [x, y] of LAMPS) this.kiln.light(x, y, { ...LAMP, elevation: LAMP_HEIGHT });
    },
  }),
  phaser: (crowd) => inPhaser({
    preload() {
      this.load.multiatlas("kiln", "art/phaser_lights.json", "art");
      this.load.animation("kiln", "art/phaser_animations.json");
    },
    create() {
      for (const { name, view, x, y } of crowd) {
        this.add.sprite(x, y, "kiln").play(`${name}/walk/${FACINGS[view]}`).setDepth(y).setPipeline("Light2D");
      }
      this.lights.enable().setAmbientColor(0x404060);
      for (const [x, y] of LAMPS) this.lights.addLight(x, y, 180, 0xffc080, 2);
    },
  }),
};

function countDrawCalls() {
  const counter = { calls: 0 };
  for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
    for (const name of Object.keys(prototype).filter((key) => /^draw(Arrays|Elements|Range)/.test(key))) {
      const draw = prototype[name];
      prototype[name] = function (...values) {
        ++counter.calls;
        draw.apply(this, values);
      };
    }
  }
  return counter;
}

export async function race(contender, names, count, frames) {
  const counter = countDrawCalls();
  const { gl, advance } = await CONTENDERS[contender](crowdOf(names, count));
  const measured = Array.from({ length: WARM_UP_FRAMES + frames }, () => {
    counter.calls = 0;
    const begin = performance.now();
    advance();
    // Reading a pixel waits until the frame has been drawn.
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    return { time: performance.now() - begin, calls: counter.calls };
  }).slice(WARM_UP_FRAMES);
  return { times: measured.map(({ time }) => time), calls: Math.max(...measured.map(({ calls }) => calls)),
    picture: gl.canvas.toDataURL() };
}
