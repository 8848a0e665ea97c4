// The workbench's files. Each is uploaded as it arrives, so that a try costs no upload and a later save breaks nothing.
import { refusalOf, request } from "../api.js";
import { byteSize } from "../words.js";
import { upload } from "./upload.js";

/**
 * @typedef {object} Local What only this browser knows of a file.
 * @property {File} [file]
 * @property {string} [origin] The path at which it was dropped, if the workbench has moved it since.
 * @property {number} [drop] The number of the drop that brought it.
 * @property {() => Promise<File>} [reread]
 * @property {string} [trouble] Why it is not on the daemon.
 * @property {boolean} [mayRetry]
 * @property {boolean} [isStale] It has been saved since, and the browser cannot read it again by itself.
 * @property {boolean} [isEdited] It has changes that were made here, and are nowhere else.
 * @property {AbortController} [upload]
 * @typedef {JobFile & Local} Item
 */

const UPLOADS_AT_ONCE = 4;
// Looking at more files than this whenever the window gets the focus would be slow.
const MOST_WATCHED = 500;

/** @param {File} file */
const isReadable = (file) => file.slice(0, 1).arrayBuffer().then(() => true, () => false);

/**
 * Of two readings of one file on the disk, returns whether it was not saved between them.
 * @type {(a: File, b: File) => boolean}
 */
const isUnsaved = (a, b) => a.size === b.size && a.lastModified === b.lastModified;

export class Shelf {
  /** @type {Map<string, Item>} They are in the order of their arrival. */
  items = new Map();
  /** @type {Item[]} */
  waiting = [];
  uploading = 0;
  mostBytes = Infinity;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
  }

  /** @param {Item} item */
  put(item) {
    this.items.get(item.path)?.upload?.abort();
    this.items.set(item.path, item);
    if (!item.blob && !item.unavailable) this.enqueue(item);
    this.onChange();
  }

  /** @param {string} path */
  remove(path) {
    this.items.get(path)?.upload?.abort();
    this.items.delete(path);
    this.onChange();
  }

  /** @type {(from: string, to: string, origin?: string) => void} */
  move(from, to, origin) {
    const item = this.items.get(from);
    this.items.delete(from);
    if (item) this.items.set(to, Object.assign(item, { path: to, origin }));
    this.onChange();
  }

  /** Whether any file is still on its way, or waits for the daemon to come back. */
  isBusy() {
    return [...this.items.values()].some((item) => item.upload || item.mayRetry);
  }

  /** Returns a file that will not reach the daemon without the user's help. */
  failure() {
    return [...this.items.values()].find((item) => item.trouble && !item.mayRetry);
  }

  /** @returns {JobFile[]} */
  inputs() {
    return [...this.items.values()].filter((item) => item.blob || item.unavailable)
      .map(({ path, blob, unavailable }) => (blob ? { path, blob } : { path, unavailable }))
      .sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  /** @param {string} path */
  async read(path) {
    const { file, blob, isEdited } = this.items.get(path) || {};
    return file && (isEdited || !blob) ? file : request(`blobs/${blob?.sha256}`);
  }

  /** @param {Item} item */
  enqueue(item) {
    Object.assign(item, { blob: undefined, trouble: "", mayRetry: false, upload: new AbortController() });
    this.waiting.push(item);
    if (this.uploading < UPLOADS_AT_ONCE) this.drain();
  }

  async drain() {
    ++this.uploading;
    for (let item; (item = this.waiting.shift());) {
      if (!item.upload?.signal.aborted) await this.send(item);
      this.onChange();
    }
    --this.uploading;
  }

  /** @param {Item} item */
  async send(item) {
    const { file } = item;
    try {
      if (!file) throw new Error("the daemon no longer has it; drop it again");
      if (file.size > this.mostBytes) throw new Error(`it is over this daemon's limit of ${byteSize(this.mostBytes)}`);
      item.blob = await upload(file, item.upload?.signal);
    } catch (error) {
      const { message, isPassing } = refusalOf(error);
      const wasSaved = file && isPassing && !(await isReadable(file));
      const saved = wasSaved && await item.reread?.().catch(() => undefined);
      if (saved && !isUnsaved(saved, file)) return this.enqueue(Object.assign(item, { file: saved }));
      item.trouble = wasSaved ? "it was saved or moved while it was being sent; drop it again" : message;
      item.mayRetry = isPassing && !wasSaved;
    }
    item.upload = undefined;
  }

  /** Sends again what an outage held up. */
  retry() {
    for (const item of this.items.values()) if (item.mayRetry) this.enqueue(item);
  }

  /** Sends everything again, once the daemon has cleared some of it away. */
  resend() {
    for (const item of this.items.values()) if (item.blob && item.file) this.enqueue(item);
    this.onChange();
  }

  /** Takes up or marks as stale the files that have been saved since they were dropped, and returns their paths. */
  async catchUp() {
    const watched = [...this.items.values()].filter((item) => item.blob && !item.isEdited && !item.isStale);
    const paths = await Promise.all(watched.slice(0, MOST_WATCHED).map(async (item) => {
      const saved = await item.reread?.().catch(() => undefined);
      if (!item.file || this.items.get(item.path) !== item) return "";
      if (saved ? isUnsaved(saved, item.file) : await isReadable(item.file)) return "";
      this.put(saved ? { ...item, file: saved, blob: undefined } : { ...item, file: undefined, isStale: true });
      return item.path;
    }));
    return paths.filter(Boolean);
  }
}
