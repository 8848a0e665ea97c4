// Takes files from a drop or a file dialog, and opens the zips among them.
import { refusalOf } from "../api.js";
import { button, el } from "../dom.js";
import { notify } from "../notices.js";
import { folderOf } from "../words.js";
import { unzip } from "./zip.js";

/** @typedef {(arrivals: Arrival[]) => void} Receiver */

const IS_LITTER = /(^|\/)(\.|Thumbs\.db$|desktop\.ini$)/;

/** @type {(entry: FileSystemEntry) => Promise<Arrival[]>} */
async function arrivalsAt(entry) {
  if (IS_LITTER.test(entry.name)) return [];
  if (entry.isFile) {
    /** @type {() => Promise<File>} */
    const reread = () => new Promise((...ends) => /** @type {FileSystemFileEntry} */ (entry).file(...ends));
    return [{ path: entry.fullPath.slice(1), file: await reread(), reread }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {Arrival[]} */
  let arrivals = [];
  // The reader gives only a hundred entries at a time.
  for (let batch; (batch = await new Promise((...ends) => reader.readEntries(...ends))).length > 0;)
    arrivals = arrivals.concat(...(await Promise.all(batch.map(arrivalsAt))));
  return arrivals;
}

/**
 * Shops often put the model in a zip within the zip, so that is opened too.
 * @type {(arrival: Arrival, depth?: number) => Promise<Arrival[]>}
 */
async function opened(arrival, depth = 0) {
  // A zip within a dropped folder is more likely a backup than something to work on.
  if (!/\.zip$/i.test(arrival.path) || depth > 1 || (depth === 0 && folderOf(arrival.path))) return [arrival];
  try {
    const inside = (await unzip(arrival.file)).map((each) => ({ ...each, path: folderOf(arrival.path) + each.path }));
    return (await Promise.all(inside.map((each) => opened(each, depth + 1)))).flat();
  } catch (error) {
    notify(`${arrival.path} was not opened, as ${refusalOf(error).message}. Unpack it, and drop its folder.`, true);
    return [];
  }
}

/** @type {(arrivals: Arrival[], receive: Receiver) => Promise<void>} */
async function handOver(arrivals, receive) {
  const groups = await Promise.all(arrivals.map((arrival) => opened(arrival)));
  const isZip = (/** @type {number} */ i) => groups[i][0] !== arrivals[i];
  // Each zip arrives by itself, so that two with the same names in them can each keep their own.
  for (const group of [groups.filter((_, i) => !isZip(i)).flat(), ...groups.filter((_, i) => isZip(i))])
    receive(group.filter(({ path }) => !IS_LITTER.test(path)));
}

/**
 * Returns the buttons that open the two file dialogs.
 * @param {Receiver} receive
 */
export function choosers(receive) {
  return [false, true].map((webkitdirectory) => {
    const input = el("input", { type: "file", hidden: true, multiple: true, webkitdirectory, onchange() {
      handOver([...(input.files || [])].map((file) => ({ path: file.webkitRelativePath || file.name, file })), receive);
      input.value = "";
    } });
    return [input, button(webkitdirectory ? "Choose a folder" : "Choose files", () => input.click())];
  });
}

/**
 * A drop counts anywhere on the page, since a near miss would have the browser open the file.
 * @type {(receive: Receiver, signal: AbortSignal) => void}
 */
export function acceptDrops(receive, signal) {
  const onDrag = (/** @type {DragEvent} */ event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", event.type === "dragover");
    if (event.type !== "drop") return;
    const reading = [...event.dataTransfer.items].filter(({ kind }) => kind === "file").map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry ? arrivalsAt(entry) : file ? [{ path: file.name, file }] : [];
    });
    Promise.all(reading).then((groups) => handOver(groups.flat(), receive),
      () => notify("What was dropped could not be read. Check that it is still there, and drop it again.", true));
  };
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"]))
    addEventListener(type, onDrag, { signal });
}
