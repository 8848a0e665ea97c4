export { Atlas } from "./atlas.js";
export { Effect } from "./effect.js";
export { Light } from "./light.js";
export { Projection } from "./projection.js";
export { Sprite } from "./sprite.js";
export { Stage } from "./stage.js";

/**
 * @typedef {import("./color.js").Color} Color
 * @typedef {import("./effect.js").EffectOptions} EffectOptions
 * @typedef {import("./ground.js").GroundLayer} GroundLayer
 * @typedef {import("./light.js").LightOptions} LightOptions
 * @typedef {import("./sprite.js").SpriteOptions} SpriteOptions
 */
