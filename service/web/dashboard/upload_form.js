// Takes dropped files and folders, and queues a job on them.
import { post, submit } from "./api.js";
import { el, fill, heading } from "./dom.js";
import { queueOnSubmit } from "./forms.js";
import { recipesFor } from "./recipes.js";
import { byteSize, countOf } from "./words.js";

const UPLOADS_AT_ONCE = 4;

// Returns the files at or below a dropped entry, as pairs of a path and a File.
async function filesOf(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends))]];
  const reader = entry.createReader();
  let files = [];
  // The reader gives only a hundred entries at a time.
  for (let batch; (batch = await new Promise((...ends) => reader.readEntries(...ends))).length > 0;) {
    files = files.concat(...(await Promise.all(batch.map(filesOf))));
  }
  return files;
}

async function upload(files, mostBytes, bar, signal) {
  const waiting = [...files];
  const large = waiting.find(([, file]) => file.size > mostBytes);
  if (large) throw new Error(`${large[0]} is over this daemon's limit of ${byteSize(mostBytes)} for a file.`);
  Object.assign(bar, { hidden: false, value: 0, max: waiting.reduce((sum, [, file]) => sum + file.size, 1) });
  const inputs = [];
  await Promise.all(Array.from({ length: UPLOADS_AT_ONCE }, async () => {
    while (waiting.length > 0) {
      if (signal.aborted) throw new Error("The page was left.");
      const [path, file] = waiting.pop();
      inputs.push({ path, blob: await post("blobs", file.slice()) });
      bar.value += file.size;
    }
  }));
  return inputs.sort((a, b) => (a.path < b.path ? -1 : 1));
}

function formOf(files, recipes, me, signal, onClear) {
  const [settings, complaint] = [el("div.stack"), el("p.complaint", { role: "alert" })];
  const [button, bar] = [el("button.primary", {}, "Queue the job"), el("progress", { hidden: true })];
  let chosen;
  const choose = (recipe) => fill(settings, (chosen = recipe).fields);
  const paths = [...files.keys()].sort();
  const bytes = [...files.values()].reduce((sum, file) => sum + file.size, 0);
  const form = el("form.split", {},
    el("div.stack", {},
      el("fieldset.panel.stack", { "aria-label": "What to do" }, recipes.map((recipe, index) => el("label", {},
        el("input", { type: "radio", name: "recipe", checked: index === 0, onchange: () => choose(recipe) }),
        recipe.label))),
      el("div.panel.stack", {},
        el("div.row", {}, el("h3", {}, `${countOf(files.size, "file")}, ${byteSize(bytes)}`),
          el("button.quiet", { type: "button", onclick: onClear }, "Clear")),
        el("pre.soft", { tabIndex: 0 }, paths.slice(0, 1000).join("\n")))),
    el("div.panel.stack.side", {}, settings, complaint, bar, button));
  choose(recipes[0]);
  queueOnSubmit(form, button, complaint, signal, async () =>
    submit(...chosen.job(), await upload(new Map(files), me.max_upload_bytes, bar, signal)));
  return form;
}

export function showUploadForm(main, signal, me) {
  const files = new Map();
  const next = el("div");
  const add = async (pairs) => {
    for (const [path, file] of pairs) if (!/(^|\/)\./.test(path)) files.set(path, file);
    const clear = () => add([], files.clear());
    fill(next, files.size > 0 && formOf(files, await recipesFor(files), me, signal, clear));
  };
  const chooser = (label, properties) => {
    const input = el("input", { type: "file", hidden: true, ...properties, onchange() {
      add([...input.files].map((file) => [file.webkitRelativePath || file.name, file]));
      input.value = "";
    } });
    return [input, el("button", { type: "button", onclick: () => input.click() }, label)];
  };
  const zone = el("div.panel.empty.drop", {}, el("h2", {}, "Drop files or a folder here"),
    el("p.soft", {}, "Models to bake, a World.json, an effects file, a town, or an art pack to check. ",
      "Bring the pictures and buffers that they name too."),
    el("div.row", {}, chooser("Choose files", { multiple: true }),
      chooser("Choose a folder", { webkitdirectory: true })));
  // A drop counts anywhere on the page, since a near miss would have the browser open the file.
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, async (event) => {
      event.preventDefault();
      zone.classList.toggle("over", type === "dragover");
      if (type !== "drop") return;
      const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
      add((await Promise.all(items.map((item) => (item.webkitGetAsEntry() ? filesOf(item.webkitGetAsEntry())
        : [[item.getAsFile().name, item.getAsFile()]])))).flat());
    }, { signal });
  }
  fill(main, heading("Drop files"), el("div.stack", {}, zone, next));
}
