// Sends a file to the daemon. A large one that is sent again goes on from where it broke off.
import { call } from "../api.js";

const RESUMED_ABOVE_BYTES = 1 << 20;
/** @type {WeakMap<File, string>} */
const unfinished = new WeakMap();

/** @type {(file: File, signal?: AbortSignal) => Promise<JobFile["blob"]>} */
export async function upload(file, signal) {
  // A slice has no type, which the daemon might otherwise take for a form.
  const send = (/** @type {string} */ route, offset = 0) =>
    call(route, { method: "POST", body: file.slice(offset), signal, patienceMs: Infinity });
  if (file.size <= RESUMED_ABOVE_BYTES) return send("blobs");
  const name = unfinished.get(file) ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  const offset = unfinished.has(file) ? Number((await call(`uploads/${name}`, { signal })).kept_bytes) : 0;
  unfinished.set(file, name);
  return send(`blobs?upload=${name}&offset=${offset}`, offset);
}
