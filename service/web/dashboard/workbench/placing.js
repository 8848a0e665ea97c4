// Decides where on the shelf a file goes, so that each model keeps the pictures that were meant for it.
import { folderOf, nameOf } from "../words.js";

/**
 * @typedef {import("./shelf.js").Shelf} Shelf
 * @typedef {import("./shelf.js").Item} Item
 * @typedef {{arrivals: Arrival[], clashes: string[]}} Question A drop, and those of its paths that other files have.
 */

// Larger files are taken to differ, since comparing them would take long.
const MOST_COMPARED_BYTES = 64 << 20;

/** @param {Item} item */
export const originOf = (item) => item.origin ?? item.path;

/**
 * Returns the files that are at a path, or were dropped at it.
 * @type {(path: string, shelf: Shelf) => Item[]}
 */
export const namesakesOf = (path, shelf) =>
  [...shelf.items.values()].filter((item) => item.path === path || item.origin === path);

/** @type {(a: File, b?: File) => Promise<boolean>} */
async function haveSameBytes(a, b) {
  if (a.size !== b?.size || a.size > MOST_COMPARED_BYTES) return false;
  const [first, second] = await Promise.all([a, b].map(async (file) => new Uint8Array(await file.arrayBuffer())));
  return first.every((byte, i) => byte === second[i]);
}

/**
 * Returns the paths of the arrivals that would replace another file.
 * @type {(arrivals: Arrival[], shelf: Shelf) => Promise<string[]>}
 */
export async function clashesOf(arrivals, shelf) {
  const taken = new Set([...shelf.items.values()].flatMap((item) => [item.path, originOf(item)]));
  const clashes = [];
  for (const { path, file } of arrivals.filter((each) => taken.has(each.path))) {
    const [item] = namesakesOf(path, shelf);
    // One that waits to be dropped again is meant to be replaced.
    if (!item || item.isStale || item.trouble) continue;
    if (!(await haveSameBytes(file, item.file).catch(() => false))) clashes.push(path);
  }
  return clashes;
}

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
 * @type {(question: Question, shelf: Shelf, things: Thing[]) => {arrivals: Arrival[], moves: string[][]}}
 */
export function keptApart({ arrivals, clashes: names }, shelf, things) {
  const paths = [...shelf.items.keys()];
  let number = 2;
  while (paths.some((path) => `${path}/`.startsWith(`drop-${number}/`))) ++number;
  const folder = `drop-${number}/`;
  const clashes = names.flatMap((name) => namesakesOf(name, shelf)).map(({ path }) => path);
  // A sprite is named after its model, so a model's name must differ too, unless a manifest may name it.
  const isLone = !arrivals.some(({ path }) => /\.json$/i.test(path));
  const models = new Set(things.filter(({ format }) => format === "model").map(({ path }) => path));
  const renamed = (/** @type {string} */ path) =>
    (isLone && namesakesOf(path, shelf).some((item) => models.has(item.path))
      ? path.replace(/(\.[^./]*)?$/, `-${number}$1`) : path);
  // If two models share the old picture, and the later one did not come before it, the new picture is that model's
  // own. So the model goes into the folder too, with the files that it alone uses.
  const dropOf = (/** @type {string} */ path) => shelf.items.get(path)?.drop ?? 0;
  const waiting = clashes.flatMap((clash) => things.filter((thing) => thing.uses?.includes(clash))
    .sort((a, b) => paths.indexOf(a.path) - paths.indexOf(b.path)).slice(1).slice(-1)
    .filter((thing) => dropOf(thing.path) >= dropOf(clash) && !clashes.includes(thing.path)));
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
 * Returns the files that things lack. Each has the path at which it would be dropped beside its user, in lower case,
 * and the path `to` where it is looked for, which is null if that is above the shelf.
 * @type {(things: Thing[], shelf: Shelf) => {user: Item, beside: string, to: string | null}[]}
 */
export const lacksOf = (things, shelf) => things.flatMap(({ path, missing = [] }) => missing.flatMap((reference) => {
  const [user, to] = [shelf.items.get(path), pathMeantBy(path, reference)];
  if (!user || (to !== null && shelf.items.has(to))) return [];
  return [{ user, beside: (folderOf(originOf(user)) + nameOf(reference)).toLowerCase(), to }];
}));

/**
 * Finds the files that something looks for in another folder: those that were dropped beside it, or else are the only
 * ones of their names.
 * @type {(things: Thing[], shelf: Shelf) => {user: Item, item: Item, to: string | null}[]}
 */
export function strays(things, shelf) {
  const used = new Set(things.flatMap(({ uses = [] }) => uses));
  return lacksOf(things, shelf).flatMap(({ user, beside, to }) => {
    // One that came earlier, and that another model uses, is that model's own.
    const free = [...shelf.items.values()].filter((each) => nameOf(each.path).toLowerCase() === nameOf(beside) &&
      !(used.has(each.path) && (each.drop ?? 0) < (user.drop ?? 0)));
    const item = free.findLast((each) => originOf(each).toLowerCase() === beside) ?? (free.length === 1 && free[0]);
    return item ? [{ user, item, to }] : [];
  });
}

/**
 * Gives loose files the paths that they are likely to be meant for. One whose name is taken goes to whatever still
 * lacks such a file. If each has the name of just one file within a folder, they are new versions of those.
 * @type {(arrivals: Arrival[], things: Thing[], shelf: Shelf) => Arrival[]}
 */
export function aimed(arrivals, things, shelf) {
  if (arrivals.some(({ path }) => folderOf(path))) return arrivals;
  const lacks = lacksOf(things, shelf).filter(({ user }) => !arrivals.some(({ path }) => path === originOf(user)));
  const origins = [...new Set([...shelf.items.values()].map(originOf))];
  const olders = arrivals.map(({ path }) => origins.filter((origin) => nameOf(origin) === path));
  return arrivals.map((arrival, i) => {
    const wanted = olders[i].length > 0 &&
      lacks.find(({ beside }) => nameOf(beside) === arrival.path.toLowerCase())?.to;
    return { ...arrival, path: wanted || (olders.every(({ length }) => length === 1) ? olders[i][0] : arrival.path) };
  });
}

/**
 * Chromium hands over the second "a.png" of one drop as "a (1).png". Returns such files, with their real names, where
 * nothing uses them and several things use the first.
 * @type {(things: Thing[], shelf: Shelf) => {item: Item, arrival: Arrival}[]}
 */
export const renamedTwins = (things, shelf) => [...shelf.items.values()].flatMap((item) => {
  const path = item.path.replace(/^([^/]+) \(\d+\)(\.\w+)$/, "$1$2");
  if (path === item.path || !item.file) return [];
  const [first] = namesakesOf(path, shelf);
  const usersOf = (/** @type {Item} */ each) => things.filter(({ uses }) => uses?.includes(each.path)).length;
  const isTwin = first && first.drop === item.drop && usersOf(item) === 0 && usersOf(first) > 1;
  return isTwin ? [{ item, arrival: { path, file: item.file, reread: item.reread } }] : [];
});
