// Makes the control for an option from its description.
import { button, checkbox, el, fill, select } from "../dom.js";
import { labelOf, naturally, sentence } from "../words.js";
import { Picker } from "./picker.js";
import { takesFiles } from "./settings.js";

/**
 * What a control offers to choose from.
 * @typedef {{settings: import("./settings.js").Settings, paths: string[], catalogue: Choice[]}} Sources
 * @typedef {(option: JobOption, values: string[], set: (values: string[]) => void, sources: Sources) => Child} Maker
 */

/** @type {(option: JobOption, sources: Sources) => string} */
function defaultOf(option, { settings }) {
  const own = option.default_value || option.default_text.replaceAll("`", "");
  return own && option.topic !== "running" && settings.hasManifest() ? "the manifest's" : own;
}

/**
 * The files of the right formats come first. Any other may still be picked, for the job to judge.
 * @type {(option: JobOption, sources: Sources) => Choice[]}
 */
function fileChoices(option, { settings, paths }) {
  const suited = settings.things()
    .filter(({ format }) => option.formats.length === 0 || option.formats.includes(format))
    .map(({ path }) => path).filter((path) => path !== ".");
  const listed = new Set(suited);
  return [...option.choices.map((value) => ({ value, group: "Kiln's own" })),
    ...(option.role === "ROLE_INPUT" ? [{ value: ".", label: "All the files", group: "your files" }] : []),
    ...[...listed].map((value) => ({ value, group: "your files" })),
    ...paths.filter((path) => !listed.has(path)).sort(naturally).map((value) => ({ value, group: "other files" }))];
}

/** @type {(option: JobOption, sources: Sources) => Choice[]} */
function nameChoices(option, { settings, catalogue }) {
  const own = settings.namesFor(option);
  if (!option.names.includes("effects")) return own.map((value) => ({ value }));
  return [...own.map((value) => ({ value, group: "your files" })),
    ...catalogue.filter(({ value }) => !own.includes(value))];
}

/** @type {Maker} */
function picker(option, values, set, sources) {
  const choices = takesFiles(option) ? fileChoices(option, sources) : nameChoices(option, sources);
  const hint = choices.length > 0 ? "Pick…" : takesFiles(option) ? "Drop a file first" : option.placeholder;
  return new Picker({ label: labelOf(option), placeholder: defaultOf(option, sources) || hint, many: option.repeated,
    choices, values },
    set).element;
}

/** @type {Maker} */
function menu(option, [value = ""], set, sources) {
  const unset = defaultOf(option, sources) && `Default: ${defaultOf(option, sources)}`;
  return select([["", unset], ...option.choices.map((choice) => [choice, sentence(choice)])], value,
    (choice) => set(choice ? [choice] : []), labelOf(option));
}

/** @type {Maker} */
function boxes(option, values, set) {
  const picked = new Set(values);
  return el("div.row", { role: "group", "aria-label": labelOf(option) }, option.choices.map((choice) =>
    checkbox(sentence(choice), picked.has(choice), (isPicked) => {
      picked[isPicked ? "add" : "delete"](choice);
      set([...picked]);
    })));
}

/** @type {Maker} */
function textBox(option, [value = ""], set, sources) {
  const isNumber = /INTEGER|NUMBER/.test(option.type) && !option.separator && !option.pattern;
  const range = isNumber && { type: "number", step: option.type === "TYPE_NUMBER" ? "any" : "1",
    min: `${option.min ?? ""}`, max: `${option.max ?? ""}` };
  // A pair may be written as the viewer writes a size.
  const tidied = (/** @type {string} */ text) =>
    (option.separator ? text.replace(/\s*([x×,])\s*/i, "$1").replace("×", "x") : text);
  const input = el("input", { type: "text", ...range, value, "aria-label": labelOf(option), autocomplete: "off",
    spellcheck: false, placeholder: defaultOf(option, sources) || (isNumber ? "" : option.placeholder),
    // A browser hands over nothing of a number that it cannot read, which must not pass for the default.
    oninput: () =>
      set(input.validity.badInput ? ["what is typed there"] : [tidied(input.value.trim())].filter(Boolean)) });
  return [input, option.unit && el("small", {}, option.unit)];
}

/**
 * Edits a list whose values have parts, such as NAME=MODEL@NODE, with a control for each part.
 * @type {Maker}
 */
function rowsOfParts(option, values, set, sources) {
  const { parts, prefixes } = option;
  const pattern = new RegExp(`^(?:${option.pattern || `(.+)${option.separator}(.+)`})$`, "i");
  const rows = values.map((value) => parts.map((_, i) => value.match(pattern)?.[i + 1] ?? ""));
  const list = el("div.stack.parts");
  const textOf = (/** @type {string[]} */ row) => row.map((text, i) => text && prefixes[i] + text).join("");
  const update = () => set(rows.map(textOf).filter(Boolean));
  const rowOf = (/** @type {string[]} */ row) => {
    const cells = parts.map((part, i) => el("div.field", { title: part.help }, el("span", {}, labelOf(part)),
      controlOf(part, row[i].split(part.repeated ? "," : "\n").filter(Boolean), (texts) => {
        row[i] = texts.join(",");
        hideRivals();
        update();
      }, sources)));
    // Parts that follow the same mark are alternatives.
    const hideRivals = () => cells.forEach((cell, i) => (cell.hidden = !row[i] && !/^,?$/.test(prefixes[i]) &&
      prefixes.some((prefix, other) => prefix === prefixes[i] && row[other])));
    hideRivals();
    const element = el("div.stack.part", {}, cells, button("Remove", () => {
      rows.splice(rows.indexOf(row), 1);
      element.remove();
      update();
    }, "link"));
    return element;
  };
  fill(list, rows.map(rowOf));
  const add = () => list.append(rowOf(rows[rows.push(parts.map(() => "")) - 1]));
  return el("div.stack.parts", {}, list, button("Add", add, "", `Add to ${labelOf(option)}`));
}

/** @type {Maker} */
function controlOf(option, values, set, sources) {
  if (option.repeated && option.parts.length > 0) return rowsOfParts(option, values, set, sources);
  if (takesFiles(option) || option.names.length > 0) return picker(option, values, set, sources);
  if (option.choices.length > 0) return (option.repeated ? boxes : menu)(option, values, set, sources);
  return (option.repeated ? picker : textBox)(option, values, set, sources);
}

/** @type {(option: JobOption, set: (values: string[]) => void, sources: Sources) => HTMLElement} */
export function optionRow(option, set, sources) {
  const values = sources.settings.valuesOf(option);
  const help = el("small", {}, option.help.replace(/\. Takes \* and \?$/, "").replaceAll("`", ""));
  const row = el("div.option", { title: option.flag });
  row.dataset.flag = option.flag;
  // Only the command line has a folder to name. Here it is enough to ask for the files.
  const whenOn = option.role === "ROLE_OUTPUT_FOLDER" ? option.key : option.type === "TYPE_SWITCH" && "true";
  if (whenOn) {
    fill(row, checkbox(labelOf(option), values.length > 0 && values[0] !== "false",
      (isOn) => set(isOn ? [whenOn] : [])), help);
  } else {
    fill(row, el("span.name", {}, labelOf(option)), el("div.value", {}, controlOf(option, values, set, sources)), help);
  }
  return row;
}
