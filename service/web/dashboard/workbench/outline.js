import { fetchJson, isPositional } from "../api.js";
import { stateOf } from "../words.js";
import { Drafter } from "./drafts.js";

/**
 * Returns the command that checks a path, or with `outlines` says what is there.
 * @type {(kinds: Kind[], path: string, outlines?: boolean) => CommandLine}
 */
export function inspection(kinds, path, outlines = false) {
  const kind = kinds.find(({ options }) => options.some((option) => option.outlines));
  const flagOf = (/** @type {(option: JobOption) => boolean} */ test) => kind?.options.find(test)?.flag ?? "";
  return { kind: kind?.name ?? "", arguments: [{ flag: flagOf(isPositional), value: path },
    ...(outlines ? [{ flag: flagOf((option) => option.outlines), value: "outline.json" }] : [])] };
}

/** @param {Thing} thing */
const countNames = (thing) => Object.values(thing.names || {}).flat().length;

/** What the workbench's files are, as a worker has found. */
export class Outline {
  /** @type {Thing[]} */
  things = [];
  /** The inputs that `things` describes, as JSON, and those that a worker is looking at. */
  key = "[]";
  pending = "";
  /** Why the outline is late. */
  note = "";
  drafter = new Drafter();

  /** @param {import("./shelf.js").Shelf} shelf */
  constructor(shelf) {
    this.shelf = shelf;
  }

  isCurrent() {
    return this.key === JSON.stringify(this.shelf.inputs());
  }

  /**
   * Has the files outlined, unless that is under way. Returns whether it now has their outline.
   * @type {(kinds: Kind[], onWait: () => void) => Promise<boolean>}
   */
  async update(kinds, onWait) {
    const inputs = this.shelf.inputs();
    const key = JSON.stringify(inputs);
    if (key === this.pending) return false;
    this.pending = key;
    try {
      const draft = await this.drafter.run(inspection(kinds, ".", true), inputs, (job) => {
        this.note = `Waiting for ${job.waiting_for || "a free worker"}, to look at the files`;
        onWait();
      });
      if (!draft) return false;
      if (stateOf(draft.job) !== "succeeded")
        throw new Error(`The files could not be looked at: ${draft.problems[0]?.message ?? "the job was cancelled"}`);
      const { things } = await fetchJson(draft.output, "outline.json");
      if (key !== this.pending) return false;
      Object.assign(this, { things: this.withKnownThings(things), key, note: "" });
      return true;
    } finally {
      if (key === this.pending) this.pending = "";
    }
  }

  /**
   * Adds the top folders, and those within a lone one. A file that an edit has broken for the moment keeps what was
   * known of it.
   * @param {Thing[]} found
   */
  withKnownThings(found) {
    const broken = this.things.filter((old) => this.shelf.items.get(old.path)?.isEdited &&
      !found.some((thing) => thing.path === old.path && (countNames(thing) > 0 || countNames(old) === 0)));
    const sound = found.filter(({ path }) => !broken.some((old) => old.path === path));
    const paths = [...this.shelf.items.keys()].map((path) => path.split("/"));
    const foldersAt = (/** @type {number} */ depth) =>
      [...new Set(paths.filter((parts) => parts.length > depth).map((parts) => parts.slice(0, depth).join("/")))];
    const tops = foldersAt(1);
    const folders = tops.length === 1 ? [...foldersAt(2), ...tops] : tops;
    return [...broken, ...sound, ...folders.map((path) => ({ path, format: "folder" }))];
  }
}
