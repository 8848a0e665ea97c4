// Puts the village on the stage, from the same file that `kiln scene` films. It reads only the keys that this one uses.
import { FACINGS, beside, facingOf } from "./compass.js";
import { placeOnRoute } from "./routes.js";

// Half the width and depth of what cannot be walked through, in tiles, as it faces south.
const SOLIDS = {
  tavern: [2.5, 1.8], townhouse: [2, 1.5], cottage: [1.7, 1.4], windmill: [1.2, 1.2], well: [0.75, 0.75],
  stall: [0.95, 0.7], cart: [0.6, 0.8], fence: [0.6, 0.25], bench: [0.6, 0.3], campfire: [0.6, 0.6],
  barrel: [0.4, 0.4], crate: [0.45, 0.45], lamp: [0.2, 0.2], tree: [0.35, 0.35], maple: [0.35, 0.35], pine: [0.5, 0.5],
};
const WATER = "~";

const listOf = (value) => (value === undefined ? [] : [value].flat());

// Returns numbers from 0 to 1 that are the same in every run, so that the plants stay where they grew.
function newRandom(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

export class Village {
  constructor(stage, scene) {
    Object.assign(this, { stage, scene, time: 0, random: newRandom(1), solids: [], walkers: [], lamps: [] });
    stage.spill = scene.spill;
    stage.ground = scene.ground.map((layer) => (typeof layer === "string" ? { sprite: layer }
      : { sprite: layer.sprite, ragged: layer.ragged, covers: (x, y) => layer.marks.includes(this.markAt([x, y])) }));
    for (const entry of scene.sprites) this.placesOf(entry).forEach((at) => this.addSprite(entry, at));
    for (const entry of scene.lights) this.addLamp(entry, () => placeOnRoute(entry, this.time));
  }

  // Returns the map's character for the cell that holds a point, or undefined beyond the map.
  markAt([x, y]) {
    const [left, top] = this.scene.map_origin;
    return (this.scene.map[Math.round(y) - top] || "")[Math.round(x) - left];
  }

  isSolidAt([x, y]) {
    return this.solids.some(({ at, half }) => Math.abs(x - at[0]) < half[0] && Math.abs(y - at[1]) < half[1]);
  }

  canStandAt(point) {
    return ![undefined, WATER].includes(this.markAt(point)) && !this.isSolidAt(point);
  }

  placesOf({ at = [0, 0], marks, chance = 1, scatter = 0 }) {
    if (!marks) return Array.isArray(at[0]) ? at : [at];
    const [left, top] = this.scene.map_origin;
    return this.scene.map.flatMap((row, y) => [...row].flatMap((mark, x) =>
      (marks.includes(mark) && this.random() < chance
        ? [[left + x, top + y].map((each) => each + scatter * (2 * this.random() - 1))] : [])));
  }

  addSprite(entry, [x, y, z = 0]) {
    const { sprite, clip, variant, shadow } = entry;
    const facing = FACINGS[entry.facing || "south"];
    const actor = this.stage.add(sprite, { at: [x, y, z], facing, clip, variant, shadow });
    if (entry.path || entry.circle) this.walkers.push({ actor, route: entry });
    const half = SOLIDS[sprite];
    if (half) this.solids.push({ at: actor.at, half: facing % 180 ? [half[1], half[0]] : half });
    for (const light of listOf(entry.lights)) this.addLamp({ lit: entry.lit, ...light }, () => beside(actor, light.at));
  }

  addLamp({ color, intensity, range, flicker, glow, shadows, size, lit: [on, off] }, place) {
    const light = this.stage.addLight({ at: place(), color, intensity, range, flicker, glow, shadows, size });
    this.lamps.push({ light, place, isLit: (hour) => hour >= on || hour < off });
  }

  update(seconds) {
    this.time += seconds;
    for (const { actor, route } of this.walkers) {
      const [here, ahead] = [0, 0.05].map((later) => placeOnRoute(route, this.time + later));
      Object.assign(actor, { at: here, facing: facingOf([ahead[0] - here[0], ahead[1] - here[1]]) });
    }
    for (const { light, place, isLit } of this.lamps)
      Object.assign(light, { at: place(), visible: isLit(this.stage.hour) });
  }
}
