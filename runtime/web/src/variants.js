// Choices that depend only on a place, so that a game and `kiln scene` make the same ones.

/** @type {(x: number, y: number, salt: number) => number} */
function hashOfPlace(x, y, salt) {
  let hash = Math.imul(x, 0x9E3779B1) + Math.imul(y, 0x85EBCA77) + Math.imul(salt, 0xC2B2AE3D) + 1;
  hash = Math.imul(hash ^ hash >>> 16, 0x85EBCA6B);
  hash = Math.imul(hash ^ hash >>> 13, 0xC2B2AE35);
  return (hash ^ hash >>> 16) >>> 0;
}

/**
 * Returns a random number from 0 up to 1.
 * @type {(x: number, y: number, salt: number) => number}
 */
export const shareOfPlace = (x, y, salt) => hashOfPlace(x, y, salt) / 2 ** 32;

/**
 * Returns the variant for a cell. Those of a Wang set match their neighbours' edges.
 * @type {(sprite: import("./format.js").SpriteData, x: number, y: number) => number}
 */
export function pickVariant({ wang, clips }, x, y) {
  if (!wang) return hashOfPlace(x, y, 2) % clips[0].frames.length;
  const edges = [shareOfPlace(x, y, 0), shareOfPlace(x + 1, y, 1), shareOfPlace(x, y + 1, 0), shareOfPlace(x, y, 1)];
  const combination = edges.reduce((sum, edge, bit) => sum | Number(edge < wang.p) << bit, 0);
  return combination * wang.per_combo + hashOfPlace(x, y, 2) % wang.per_combo;
}
