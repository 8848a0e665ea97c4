// The player's character: one body, whose outfits are layers and whose colours are a tint.
import { beside, directionOf, facingOf } from "./compass.js";

const TILES_A_SECOND = 3.6;
const GEAR = [
  { outfit: "mage", spell: "arcane" }, { outfit: "knight", spell: "fire" }, { outfit: "ranger", spell: "frost" }];
const COLORS = ["#c83040", "#3868c8", "#30a050", "#e0b030"];
const LANTERN = [0.3, 0.9, 1.5];

export class Hero {
  constructor(stage, village, spells, [x, y]) {
    this.village = village;
    this.gear = 0;
    this.color = 0;
    this.actor = stage.add("hero", { at: [x, y, 0], facing: 135, clip: "idle", wear: [GEAR[0].outfit] });
    this.actor.onEvent = (name) => {
      if (name === "release") spells.launch(GEAR[this.gear].spell, this.actor);
    };
    this.actor.onEnd = () => this.actor.play("idle");
    // A faint light keeps the hero easy to find in the dark.
    this.lantern = stage.addLight({ color: "#ffe0b8", intensity: 1.3, range: 3.5, shadows: false });
  }

  cast() {
    if (this.actor.clip !== "cast") this.actor.play("cast");
  }

  changeGear() {
    this.gear = (this.gear + 1) % GEAR.length;
    this.actor.wear = [GEAR[this.gear].outfit];
  }

  changeColors() {
    this.color = (this.color + 1) % COLORS.length;
    this.actor.tint = { team: COLORS[this.color] };
  }

  update(seconds, [right, down]) {
    const { actor } = this;
    if (actor.clip !== "cast") {
      const clip = right || down ? "run" : "idle";
      if (actor.clip !== clip) actor.play(clip);
      // On the screen, east runs down and to the right, and south runs down and to the left.
      if (clip === "run") this.walk(facingOf([down + right, down - right]), TILES_A_SECOND * seconds);
    }
    this.lantern.at = beside(actor, LANTERN);
  }

  // Each axis is tried by itself, so that the hero slides along a wall.
  walk(facing, distance) {
    this.actor.facing = facing;
    directionOf(facing).forEach((share, axis) => {
      const next = [...this.actor.at];
      next[axis] += share * distance;
      if (this.village.canStandAt(next)) this.actor.at = next;
    });
  }
}
