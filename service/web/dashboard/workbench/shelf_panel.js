// Lists the workbench's files, and asks what to do when a drop would replace some.
import { button, el, inSteps, refill } from "../dom.js";
import { notify } from "../notices.js";
import { byteSize, countOf, naturally, sentence, someOf } from "../words.js";
import { bench } from "./bench.js";
import { choosers } from "./intake.js";
import { keptApart } from "./placing.js";
import { isText } from "./text_editor.js";

/** @typedef {import("./shelf.js").Item} Item */

// With more files than this, each folder is one row.
const MOST_SINGLE_ROWS = 30;
const ROWS_AT_FIRST = 5;

/** @type {Set<string>} */
const openFolders = new Set();

/** @param {Item} item */
const sizeOf = (item) => Number(item.blob?.size_bytes ?? item.file?.size ?? 0);

/** @param {string} path */
function rename(path) {
  const to = prompt("Its name, with any folders before it", path)?.trim().replaceAll("\\", "/");
  if (!to || to === path) return;
  const isTaken = [...bench.shelf.items.keys()]
    .some((each) => `${each}/`.startsWith(`${to}/`) || to.startsWith(`${each}/`));
  if (isTaken) notify(`There is already something at ${to}.`, true);
  else if (/(^|\/)(\.|\/|$)/.test(to)) notify("No part of a name may be empty, or start with a dot.", true);
  else bench.move(path, to);
}

/** @param {string} name A file, or a folder with its last slash. */
function remove(name) {
  const isEdited = [...bench.shelf.items.values()].some((item) => item.isEdited && item.path.startsWith(name));
  if (!isEdited || confirm(`Drop the edits that you made to ${name}?`)) bench.remove(name);
}

/** @param {Item} item */
function noteOn(item) {
  const { format = "", uses = [], missing = [] } = bench.things.find(({ path }) => path === item.path) || {};
  if (item.trouble && !item.mayRetry) return el("small.complaint", {}, sentence(item.trouble));
  if (item.isStale) return el("small.caution", {}, "It has been saved since. Drop it again to use the new one.");
  if (item.upload || item.mayRetry) return el("small", {}, item.mayRetry ? "Waiting for the daemon" : "Sending…");
  if (missing.length > 0) return el("small.caution", {}, `It needs ${someOf(missing, 3)}. Drop that too.`);
  return el("small", {}, [format, byteSize(sizeOf(item)), uses.length > 0 && `uses ${someOf(uses)}`,
    item.isEdited && "edited here"].filter(Boolean).join(" · "));
}

/** @type {(name: string, note: Child, ...actions: Child[]) => HTMLElement} */
const rowOf = (name, note, ...actions) => el("li", {}, el("div", {}, el("span", {}, name), note), actions,
  button("×", () => remove(name), "quiet", `Remove ${name}`));

/** @param {Item[]} items */
const bytesOf = (items) => items.reduce((sum, item) => sum + sizeOf(item), 0);

/** @type {(item: Item, edit: (path: string) => void) => HTMLElement} */
const fileRow = (item, edit) => rowOf(item.path, noteOn(item),
  isText(item.path) && button("Edit", () => edit(item.path), "quiet", `Edit ${item.path}`),
  button("Rename", () => rename(item.path), "quiet", `Rename ${item.path}`));

/** @type {(name: string, items: Item[], edit: (path: string) => void) => HTMLElement} */
function folderRow(name, items, edit) {
  const fold = el("details",
    { open: openFolders.has(name), ontoggle: () => openFolders[fold.open ? "add" : "delete"](name) },
    el("summary", {}, el("small", {}, `${countOf(items.length, "file")} · ${byteSize(bytesOf(items))}`)),
    inSteps(el("ul.shelf"), items.sort((a, b) => naturally(a.path, b.path)), MOST_SINGLE_ROWS,
      (item) => fileRow(item, edit)));
  return rowOf(name, fold);
}

/** @type {(items: Item[], edit: (path: string) => void) => Child} */
function listOf(items, edit) {
  // What needs attention comes first, and then what uses the other files.
  const ranks = new Map(bench.things.map(({ path, missing }, rank) => [path, missing?.length ? -1 : rank]));
  const rankOf = (/** @type {Item} */ item) => (item.trouble || item.isStale ? -2 : ranks.get(item.path) ?? ranks.size);
  /** @type {Map<string, Item[]>} */
  const rows = new Map();
  for (const item of [...items].sort((a, b) => rankOf(a) - rankOf(b) || naturally(a.path, b.path))) {
    const name = items.length <= MOST_SINGLE_ROWS || rankOf(item) < 0 ? item.path : item.path.replace(/\/.*/, "/");
    if (!rows.has(name)) rows.set(name, []);
    rows.get(name)?.push(item);
  }
  return inSteps(el("ul.shelf"), [...rows], ROWS_AT_FIRST,
    ([name, own]) => (name.endsWith("/") ? folderRow(name, own, edit) : fileRow(own[0], edit)));
}

/** @param {import("./placing.js").Question} question */
function questionOn(question) {
  const { clashes } = question;
  const [taker] = keptApart(question, bench.shelf, bench.things).moves;
  return el("div.stack.question", { role: "alert" },
    el("span", {}, `There is already another ${someOf(clashes, 3)}. Is this a newer version, or something else?`),
    taker && el("small", {}, `If you keep both, ${taker[0]} gets the new one.`),
    el("div.row", {}, button("Replace", () => bench.answer("replace")), button("Keep both", () => bench.answer("keep")),
      button("Leave it out", () => bench.answer("skip"), "quiet")));
}

export class ShelfPanel {
  tally = el("h3");
  question = el("div");
  list = el("div");
  bar = el("progress", { "aria-label": "Sent" });

  /** @param {(path: string) => void} edit */
  constructor(edit) {
    this.edit = edit;
    const clear = () => (!bench.hasOwnEdits() || confirm("Drop the edits that you made here?")) && bench.clear();
    this.element = el("section.panel.stack.shelf-panel", { "aria-label": "Files" },
      el("div.row.spread", {}, this.tally, button("Clear", clear, "quiet")), this.question, this.list, this.bar,
      el("div.row", {}, choosers((arrivals) => bench.receive(arrivals)), el("small", {}, "or drop more")));
  }

  show() {
    const items = [...bench.shelf.items.values()];
    this.tally.textContent = items.length > 0 ? `${countOf(items.length, "file")}, ${byteSize(bytesOf(items))}`
      : "No files";
    Object.assign(this.bar, { hidden: !bench.shelf.isBusy(), max: bytesOf(items) + 1,
      value: bytesOf(items.filter((item) => item.blob)) });
    const { question } = bench;
    const asked = question && JSON.stringify([question.clashes, bench.drops.length, bench.outline.key]);
    refill(this.question, asked, () => question && questionOn(question));
    const key = JSON.stringify([bench.outline.key, items.map((item) =>
      [item.path, item.trouble, item.isStale, item.isEdited, Boolean(item.upload)])]);
    refill(this.list, key, () => items.length > 0 && listOf(items, this.edit));
  }
}
