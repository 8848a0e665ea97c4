// What can be done with dropped files. Each recipe has a label, any fields, and `job()`: a message's name, its spec
// and a title.
import { el, field, select } from "./dom.js";
import { EFFECTS_PER_PAGE, recordingFields } from "./forms.js";
import { countOf } from "./words.js";

const MOST_JSON_BYTES = 8 << 20;
const nameOf = (path) => path.split("/").pop();

// Parses just enough to tell what a file is. The job reads it properly, and reports its faults.
async function peek(file) {
  try {
    const bytes = new Uint8Array(await file.slice(0, MOST_JSON_BYTES).arrayBuffer());
    const text = new TextDecoder({ 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]]).decode(bytes);
    const keepStrings = (match) => (match[0] === '"' ? match : "");
    return Object(JSON.parse(text.replace(/"(?:\\.|[^"\\])*"|\/\/.*|\/\*[^]*?\*\//g, keepStrings)
      .replace(/"(?:\\.|[^"\\])*"|,(?=\s*[\]}])/g, keepStrings)));
  } catch (error) {
    return {};
  }
}

function bakeModels(models) {
  const frames = select([[1, "1, facing south"], [4, "4"], [8, "8"]], 8);
  const fit = el("input", { type: "number", name: "fit", min: 0.01, step: "any", placeholder: "As modelled" });
  const title = nameOf(models[0]) + (models.length > 1 ? ` and ${models.length - 1} more` : "");
  return { label: `Bake ${models.length > 1 ? countOf(models.length, "model") : title} into sprites`,
    fields: [field("Facings", frames), field("Longest side, in tiles", fit)],
    job: () => ["BakeJob", { models, settings: { frames: +frames.value, fit_units: fit.valueAsNumber || undefined } },
      title] };
}

function buildTerrain(path) {
  const engine = select(["Unreal", "Unity", "Godot"].map((name) => [`ENGINE_${name.toUpperCase()}`, name]), "");
  return { label: `Build the landscape of ${path}`, fields: [field("Engine", engine)],
    job: () => ["TerrainJob", { manifest: path, engine: engine.value }, nameOf(path)] };
}

function playEffects(paths, keys) {
  const recording = recordingFields();
  return { label: `Record a gallery of ${countOf(keys.length, "effect")}`, fields: [recording],
    job: () => ["GalleryJob", { effects: paths, selectors: keys, all_pages: keys.length > EFFECTS_PER_PAGE,
      recording: recording.value() }, nameOf(paths[0])] };
}

const plain = (label, ...job) => ({ label, fields: [], job: () => job });

// Returns the recipes that suit `files`, a Map by path, with the likeliest first.
export async function recipesFor(files) {
  const paths = [...files.keys()];
  const named = (pattern) => paths.filter((path) => pattern.test(path));
  const documents = await Promise.all(named(/\.json$/i).slice(0, 200).map(async (path) =>
    ({ path, json: await peek(files.get(path)) })));
  const having = (pattern, ...keys) => documents
    .filter(({ path, json }) => pattern.test(nameOf(path)) || keys.some((key) => key in json)).map(({ path }) => path);
  const effects = documents.filter(({ json }) => ["effects", "palettes", "catalogue"].some((key) => key in json));
  const keys = effects.flatMap(({ json }) => Object.keys(json.effects || {})).filter((key) => key[0] !== "_");
  const [models, packs] = [named(/\.(glb|gltf|obj|fbx|vox)$/i), named(/(^|\/)manifest\.toml$/i)];
  const title = paths.length === 1 || paths.every((path) => path.startsWith(`${paths[0].split("/")[0]}/`))
    ? paths[0].split("/")[0] : countOf(paths.length, "file");
  const check = plain(packs.length > 0 ? "Check the art pack" : "Check them for problems", "CheckJob", { paths: [""] },
    title);
  return [
    packs.length > 0 && check,
    ...having(/^bake\.json$/i).map((path) => plain(`Bake ${path}`, "BakeJob", { manifest: path }, path)),
    ...having(/^town\.json$/i, "structures")
      .map((path) => plain(`Film ${path}`, "TownJob", { town: path, recording: { name: "town.mp4" } }, path)),
    ...having(/^world\.json$/i, "vertices_per_side", "elevation_m", "quad_cm").map(buildTerrain),
    keys.length > 0 && playEffects(effects.map(({ path }) => path), keys),
    models.length > 0 && bakeModels(models),
    packs.length === 0 && check].filter(Boolean);
}
