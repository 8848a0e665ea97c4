// Decides where on the shelf a file goes, so that each model keeps the pictures that were meant for it.
import { folderOf, nameOf } from "../words.js";
import { isSameFile } from "./shelf.js";

/** @typedef {import("./shelf.js").Shelf} Shelf */

/**
 * Returns the paths of the arrivals that would replace another file.
 * @type {(arrivals: Arrival[], shelf: Shelf) => string[]}
 */
export const clashesOf = (arrivals, shelf) => arrivals.filter(({ path, file }) => {
  const item = shelf.items.get(path);
  // One that waits to be dropped again is meant to be replaced.
  return item && !item.isStale && !item.trouble && !(item.file && isSameFile(item.file, file));
}).map(({ path }) => path);

/**
 * Splits arrivals into groups with no path twice, as files from a search may have.
 * @param {Arrival[]} arrivals
 */
export function withoutRepeats(arrivals) {
  /** @type {Map<string, Arrival>[]} */
  const groups = [];
  for (const arrival of arrivals) {
    const group = groups.find((each) => !each.has(arrival.path)) || groups[groups.push(new Map()) - 1];
    group.set(arrival.path, arrival);
  }
  return groups.map((group) => [...group.values()]);
}

/**
 * Works out how to keep a clashing drop beside what is there: all of it goes into a folder of its own.
 * @type {(arrivals: Arrival[], shelf: Shelf, things: Thing[]) => {arrivals: Arrival[], moves: string[][]}}
 */
export function keptApart(arrivals, shelf, things) {
  const paths = [...shelf.items.keys()];
  let number = 2;
  while (paths.some((path) => `${path}/`.startsWith(`drop-${number}/`))) ++number;
  const folder = `drop-${number}/`;
  const clashes = clashesOf(arrivals, shelf);
  // A sprite is named after its model, so a model's name must differ too, unless a manifest may name it.
  const isLone = !arrivals.some(({ path }) => /\.json$/i.test(path));
  const renamed = (/** @type {string} */ path) =>
    (isLone && things.some((thing) => thing.path === path && thing.format === "model")
      ? path.replace(/(\.[^./]*)?$/, `-${number}$1`) : path);
  // A model that came after the first such picture, which another already had, has been waiting for this one.
  const waiting = clashes.flatMap((clash) => things.filter((thing) => thing.uses?.includes(clash))
    .sort((a, b) => paths.indexOf(a.path) - paths.indexOf(b.path)).slice(1).slice(-1)
    .filter((thing) => paths.indexOf(thing.path) > paths.indexOf(clash) && !clashes.includes(thing.path)));
  const followers = new Set(waiting.flatMap((thing) => [thing.path, ...(thing.uses || []).filter((path) =>
    !clashes.includes(path) && things.every((other) => other === thing || !other.uses?.includes(path)))]));
  return { arrivals: arrivals.map((arrival) => ({ ...arrival, path: folder + renamed(arrival.path) })),
    moves: [...followers].map((path) => [path, folder + path]) };
}

/**
 * Returns the path that a reference from a file means, or null if that lies above the shelf.
 * @type {(from: string, reference: string) => string | null}
 */
function pathMeantBy(from, reference) {
  /** @type {string[]} */
  const parts = [];
  for (const part of (folderOf(from) + reference).split("/").filter((each) => each && each !== ".")) {
    if (part !== "..") parts.push(part);
    else if (parts.pop() === undefined) return null;
  }
  return parts.join("/");
}

/**
 * Finds the files that lie beside something that looks for them in another folder. With `to` null, that folder is
 * above the shelf.
 * @type {(things: Thing[], shelf: Shelf) => {from: string, to: string | null, user: string}[]}
 */
export function strays(things, shelf) {
  const paths = [...shelf.items.keys()];
  return things.flatMap(({ path: user, missing = [] }) => missing.flatMap((reference) => {
    const beside = (folderOf(user) + nameOf(reference)).toLowerCase();
    const [from, to] = [paths.find((path) => path.toLowerCase() === beside), pathMeantBy(user, reference)];
    return from && !(to !== null && shelf.items.has(to)) ? [{ from, to, user }] : [];
  }));
}
