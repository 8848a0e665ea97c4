// The types of atlas.json and animations.json, which docs/atlas.md describes.

/**
 * @typedef {{x: number, y: number, w: number, h: number}} RectData
 * @typedef {{filename: string, frame: RectData, spriteSourceSize: RectData}} FrameData
 * @typedef {{image: string, size: {w: number, h: number}, maps: Record<string, string>, frames: FrameData[]}} PageData
 * @typedef {{textures: PageData[], meta?: {animations?: string}}} AtlasData
 * @typedef {{tile_w: number, tile_h: number, px_per_unit: number, yaw: number}} ProjectionData
 * @typedef {{name: string, color: string, ramp?: string[]}} TintData
 */

/**
 * @typedef {object} ClipData
 * @property {string} name
 * @property {boolean} loop
 * @property {number[]} durations
 * @property {string[][]} frames For each view, the name of each step's frame.
 * @property {string[][]} [shadows] The same for its shadow, if it was baked with one.
 * @property {number[][][]} [order] For each step and view, the numbers of the layers from back to front.
 * @property {{name: string, step: number}[]} [events]
 * @property {{sockets?: Record<string, number[][]>}[]} [markers]
 */

/**
 * @typedef {object} SpriteData
 * @property {number[]} size
 * @property {number[]} anchor
 * @property {string[]} [facings]
 * @property {string[]} [variants]
 * @property {ProjectionData} projection
 * @property {"smooth" | "pixel"} style
 * @property {number} height_range
 * @property {number} [depth_range]
 * @property {number} emissive_scale
 * @property {number[]} footprint
 * @property {boolean} [ground]
 * @property {{p: number, per_combo: number}} [wang]
 * @property {TintData[]} [tints]
 * @property {{name: string, hides: string[]}[]} [layers]
 * @property {string[]} [skins]
 * @property {{name: string, wears: string[]}[]} [outfits]
 * @property {ClipData[]} clips
 */

/**
 * @typedef {object} SheetData
 * @property {number[]} size
 * @property {number[]} anchor
 * @property {number} fps
 * @property {boolean} loop
 * @property {number} emissive
 * @property {boolean} [self_lit]
 * @property {"billboard" | "ground"} plane
 * @property {number} nudge
 * @property {"feet" | "body" | "head" | "ground" | "hand"} [mount]
 * @property {string[]} [with]
 * @property {string[]} [facings]
 * @property {ProjectionData} [projection]
 * @property {number[]} [heights]
 * @property {string[][]} frames For each row, the names of its frames.
 */

/**
 * @typedef {object} AnimationData
 * @property {number} version
 * @property {Record<string, SpriteData>} sprites
 * @property {Record<string, SheetData>} sheets
 */

export {};
