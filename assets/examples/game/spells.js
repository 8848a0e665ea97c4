// Bolts that light their way, and burst when they meet something or have flown far enough. Each is one of Kiln's
// effects, baked as its three parts in eight facings.
import { directionOf } from "./compass.js";

const COLORS = { arcane: "#c070ff", fire: "#ff8030", frost: "#70c8ff" };
const TILES_A_SECOND = 7;
const FLIGHT_SECONDS = 0.7;
const FADE_SECONDS = 0.5;
const BOLT_INTENSITY = 3;
const BURST_INTENSITY = 5;

export class Spells {
  constructor(stage, village) {
    Object.assign(this, { stage, village, bolts: new Set(), flashes: new Set() });
  }

  launch(kind, caster) {
    const [at, facing] = [caster.socket("hand.r"), caster.facing];
    this.stage.spawn(`bolt_${kind}_cast`, { on: caster });
    const effect = this.stage.spawn(`bolt_${kind}_flight`, { at, facing });
    const light = this.stage.addLight({ at, color: COLORS[kind], intensity: BOLT_INTENSITY, range: 4.5, glow: 0.1 });
    this.bolts.add({ kind, effect, light, direction: directionOf(facing), age: 0 });
  }

  update(seconds) {
    for (const bolt of this.bolts) this.fly(bolt, seconds);
    for (const light of this.flashes) this.fade(light, seconds);
  }

  fly(bolt, seconds) {
    const [x, y, z] = bolt.effect.at;
    const [east, south] = bolt.direction.map((share) => share * TILES_A_SECOND * seconds);
    const next = [x + east, y + south, z];
    bolt.age += seconds;
    if (bolt.age > FLIGHT_SECONDS || this.village.isSolidAt(next)) this.burst(bolt);
    else bolt.effect.at = bolt.light.at = next;
  }

  burst(bolt) {
    // A hit is anchored on the ground, beneath where it bursts.
    const { at: [x, y], facing } = bolt.effect;
    this.stage.spawn(`bolt_${bolt.kind}_hit`, { at: [x, y], facing });
    bolt.effect.remove();
    bolt.light.intensity = BURST_INTENSITY;
    this.bolts.delete(bolt);
    this.flashes.add(bolt.light);
  }

  fade(light, seconds) {
    light.intensity -= (BURST_INTENSITY * seconds) / FADE_SECONDS;
    if (light.intensity > 0) return;
    light.remove();
    this.flashes.delete(light);
  }
}
