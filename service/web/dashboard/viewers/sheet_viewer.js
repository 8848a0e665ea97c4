// Plays the flipbook sheets that a vfx.json lists.
import { fetchJson, refusalOf } from "../api.js";
import { el, fill, inSteps, prefersStillness } from "../dom.js";
import { folderOf } from "../words.js";
import { enlarge, fittingZoom } from "./sprite_player.js";
import { newCanvas } from "./sprite_stage.js";

/** @typedef {{w: number, h: number, frames: number, fps: number}} Sheet */

const ROOM = [224, 184];

/**
 * Each lap shows the next row, which is another facing.
 * @type {(name: string, sheet: Sheet, url: string) => HTMLElement}
 */
function playerOf(name, { w, h, frames, fps }, url) {
  const context = newCanvas([w, h]);
  const picture = el("img", { src: url });
  enlarge(context.canvas, fittingZoom([w, h], ROOM));
  const draw = (/** @type {number} */ milliseconds) => {
    const count = prefersStillness() ? frames >> 1
      : Math.floor((milliseconds * fps) / 1000);
    const row = Math.floor(count / frames) % Math.max(Math.floor(picture.height / h), 1);
    context.reset();
    context.drawImage(picture, (count % frames) * w, row * h, w, h, 0, 0, w, h);
    if (context.canvas.isConnected) requestAnimationFrame(draw);
  };
  picture.onload = () => requestAnimationFrame(draw);
  return el("a", { href: url, target: "_blank" }, el("div.stage", {}, context.canvas), name);
}

/** @type {(output: Output, index: string) => HTMLElement} */
export function sheetViewer(output, index) {
  const panel = el("section.panel", { "aria-label": "Sheets" });
  const paths = new Set(output.files.map(({ path }) => path));
  const pathOf = (/** @type {string} */ name) => `${folderOf(index)}${name}.png`;
  const show = (/** @type {Record<string, Sheet>} */ sheets) => fill(panel,
    inSteps(el("div.sheets"), Object.keys(sheets).filter((name) => paths.has(pathOf(name))), 12,
      (name) => playerOf(name, sheets[name], output.urlOf(pathOf(name)))));
  fetchJson(output, index).then(show, (error) => fill(panel, el("p.complaint", {}, refusalOf(error).message)));
  return panel;
}
