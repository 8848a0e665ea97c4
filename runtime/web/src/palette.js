/**
 * Returns the packed colours of an atlas's pixel art, from the commonest.
 * @param {import("./pages.js").Pages} pages
 */
export function colorsOfPixelArt(pages) {
  const { atlas } = pages;
  const frames = Object.values(atlas.sprites).filter((sprite) => sprite.style === "pixel")
    .flatMap((sprite) => sprite.clips.flatMap((clip) => clip.frames.flat())).map((name) => atlas.frame(name));
  /** @type {Map<number, number>} */
  const counts = new Map();
  atlas.pages.forEach(({ size }, page) => {
    const read = pages.readerOf(page);
    for (const frame of frames.filter((each) => each.page === page)) {
      countColors(read("lit"), size.w, frame, counts);
      countColors(read("albedo"), size.w, frame, counts);
    }
  });
  return [...counts].sort((a, b) => b[1] - a[1]).map(([color]) => color);
}

/**
 * @param {Uint32Array} texels
 * @param {number} width
 * @param {import("./atlas.js").Frame} frame
 * @param {Map<number, number>} counts
 */
function countColors(texels, width, { x, y, w, h }, counts) {
  for (let row = y; row < y + h; ++row) {
    for (const texel of texels.subarray(row * width + x, row * width + x + w)) {
      if (texel >>> 24 !== 0) counts.set(texel & 0xFFFFFF, (counts.get(texel & 0xFFFFFF) || 0) + 1);
    }
  }
}
