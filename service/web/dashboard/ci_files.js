// Writes a job's settings as what CI would run: a shell command, or a batch.json for `kiln run`.
import { isPositional } from "./api.js";
import { button, download, el } from "./dom.js";

/** @type {(command: CommandLine, option: JobOption) => string[]} */
export const valuesIn = (command, option) =>
  command.arguments.filter(({ flag }) => flag === option.flag).map(({ value }) => value);

/** @param {string} word */
const quoted = (word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/**
 * Returns the folder for the job's files, if it needs one. A job that came from the command line has none on record.
 * @type {(kind: Kind, command: CommandLine) => string}
 */
function outOf(kind, command) {
  const option = kind.options.find(({ flag }) => flag === "--out");
  if (!option) return "";
  return valuesIn(command, option)[0] || (option.required ? "out" : "");
}

/** @type {(option: JobOption, value: string) => string[]} */
function wordsOf(option, value) {
  if (isPositional(option)) return [value.startsWith("-") ? `./${value}` : value];
  if (option.type === "TYPE_SWITCH") return value === "true" ? [option.flag] : [];
  if (option.separator === " ") return [option.flag, ...value.trim().split(/\s+/)];
  return value.startsWith("-") ? [`${option.flag}=${value}`] : [option.flag, value];
}

/** @type {(kind: Kind, command: CommandLine) => string} */
export function shellCommandOf(kind, command) {
  const words = kind.options.filter(({ flag }) => flag !== "--out")
    .flatMap((option) => valuesIn(command, option).flatMap((value) => wordsOf(option, value)));
  const out = outOf(kind, command);
  return ["kiln", kind.name, ...words, ...(out ? ["-o", out] : [])].map(quoted).join(" ");
}

/** @type {(option: JobOption, value: string) => unknown} */
function jsonOf(option, value) {
  if (option.type === "TYPE_SWITCH") return value === "true";
  const isNumber = ["TYPE_INTEGER", "TYPE_NUMBER"].includes(option.type) && Number.isFinite(Number(value));
  return isNumber ? Number(value) : value;
}

/** @type {(kind: Kind, command: CommandLine) => string} */
export function batchOf(kind, command) {
  const given = kind.options.filter((option) => option.flag !== "--out" && valuesIn(command, option).length > 0);
  const options = Object.fromEntries(given.filter((option) => !isPositional(option)).map((option) => {
    const values = valuesIn(command, option).map((value) => jsonOf(option, value));
    return [option.key, option.repeated ? values : values[0]];
  }));
  const inputs = given.filter(isPositional).flatMap((option) => valuesIn(command, option));
  const job = { name: kind.name, kind: kind.name, inputs, out: outOf(kind, command) || undefined, options };
  return `${JSON.stringify({ jobs: [job] }, null, 2)}\n`;
}

/** @type {(kind: Kind, command: CommandLine, note?: Child) => Child} */
export function ciFilesOf(kind, command, note) {
  const line = shellCommandOf(kind, command);
  if (command.rest) {
    return [el("small", {}, "No command line can give these of its settings, which came through the API:"),
      el("pre.command", { tabIndex: 0 }, JSON.stringify({ ...command.rest, "@type": undefined }, null, 1))];
  }
  return [el("pre.command", { tabIndex: 0 }, line), note && el("small", {}, note), el("div.row", {},
    button("Download the command", () => download(`${kind.name}.sh`, `#!/bin/sh\n${line}\n`)),
    button("Download batch.json", () => download("batch.json", batchOf(kind, command))))];
}
