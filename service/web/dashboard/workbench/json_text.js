// Finds and changes values within JSON text, leaving its comments and its layout as they were typed.

/** @typedef {{start: number, end: number}} Span */

const TOKEN = /\/\/.*|\/\*[^]*?\*\/|"(?:\\.|[^"\\\n])*"|[{}[\],:]|[^\s{}[\],:"/]+/g;

/** @param {string} text */
const tokensOf = (text) => [...text.matchAll(TOKEN)].filter(([token]) => token[0] !== "/");

/**
 * Parses JSON that may have comments and trailing commas. Returns undefined if it is broken.
 * @param {string} text
 */
export function parse(text) {
  const tokens = tokensOf(text).map(([token]) => token);
  try {
    return JSON.parse(tokens.filter((token, i) => token !== "," || !"]}".includes(tokens[i + 1] ?? "-")).join(" "));
  } catch (error) {
    return undefined;
  }
}

/**
 * Returns where each value lies, by its JSON pointer. Of broken text it returns what it can.
 * @param {string} text
 */
export function spansOf(text) {
  /** @type {Map<string, Span>} */
  const spans = new Map();
  /** @type {{pointer: string, span: Span, isList: boolean, count: number, key: string}[]} */
  const open = [];
  const tokens = tokensOf(text);
  for (const [i, { 0: token, index: start }] of tokens.entries()) {
    const within = open.at(-1);
    if (token === "]" || token === "}") Object.assign(open.pop()?.span ?? {}, { end: start + 1 });
    else if (within && tokens[i + 1]?.[0] === ":")
      within.key = `${parse(token)}`.replaceAll("~", "~0").replaceAll("/", "~1");
    else if (token !== "," && token !== ":") {
      const pointer = within ? `${within.pointer}/${within.isList ? within.count++ : within.key}` : "";
      const span = { start, end: start + token.length };
      spans.set(pointer, span);
      if (token === "[" || token === "{") open.push({ pointer, span, isList: token === "[", count: 0, key: "" });
    }
  }
  return spans;
}

/**
 * Returns the number of the line that a problem's place means, or 0 for the whole file.
 * @type {(text: string, spans: Map<string, Span>, where: string) => number}
 */
export function lineOf(text, spans, where) {
  if (!where.startsWith("/")) return Number(where.match(/^line (\d+)/)?.[1] ?? 0);
  // A key that is missing belongs to the object that lacks it.
  while (where && !spans.has(where)) where = where.slice(0, where.lastIndexOf("/"));
  return text.slice(0, spans.get(where)?.start ?? 0).split("\n").length;
}

/** @param {unknown} value */
const oneLine = (value) => JSON.stringify(value, null, 1).replace(/,\n */g, ", ").replace(/\n */g, "");

/** @type {(text: string, start: number, end: number, piece: string) => string} */
const spliced = (text, start, end, piece) => text.slice(0, start) + piece + text.slice(end);

/**
 * Replaces a value, or adds it to the end of the list or object that should hold it.
 * @type {(text: string, pointer: string, value: unknown) => string}
 */
export function withValue(text, pointer, value) {
  const spans = spansOf(text);
  const own = spans.get(pointer);
  if (own) return spliced(text, own.start, own.end, oneLine(value));
  const [parent, key] = [pointer.slice(0, pointer.lastIndexOf("/")), pointer.slice(pointer.lastIndexOf("/") + 1)];
  const holder = spans.get(parent);
  if (!holder) return withValue(withValue(text, parent, /^\d+$/.test(key) ? [] : {}), pointer, value);
  const isList = text[holder.start] === "[";
  const piece = isList ? oneLine(value) : `${JSON.stringify(key)}: ${oneLine(value)}`;
  const last = [...spans]
    .findLast(([each]) => each.startsWith(`${parent}/`) && !each.includes("/", parent.length + 1))?.[1];
  const indentAt = (/** @type {number} */ at) => text.slice(text.lastIndexOf("\n", at) + 1).match(/^[ \t]*/)?.[0] ?? "";
  if (!last) {
    const indent = indentAt(holder.start);
    return spliced(text, holder.start + 1, holder.start + 1, `\n${indent}  ${piece}\n${indent}`);
  }
  const isSpread = text.slice(holder.start, last.start).includes("\n");
  // A comment at the end of the last line stays with that line.
  const tail = isSpread && text.slice(last.end, holder.end - 1).match(/^[ \t]*(,?)[ \t]*\/\/.*/);
  if (!tail) return spliced(text, last.end, last.end, `,${isSpread ? `\n${indentAt(last.start)}` : " "}${piece}`);
  return spliced(text, last.end, last.end + tail[0].length,
    `${tail[1] ? "" : ","}${tail[0]}\n${indentAt(last.start)}${piece}`);
}

/**
 * Removes an item of a list, with its comma, and its line if it had one to itself.
 * @type {(text: string, pointer: string) => string}
 */
export function withoutItem(text, pointer) {
  const span = spansOf(text).get(pointer);
  if (!span) return text;
  const tokens = tokensOf(text);
  const next = tokens.find(({ index }) => index >= span.end);
  const comma = next?.[0] === "," ? next : tokens.findLast(({ index }) => index < span.start);
  const blank = (/** @type {string} */ whole, /** @type {number} */ start, /** @type {number} */ end) =>
    spliced(whole, start, end, "\0".repeat(end - start));
  const marked = blank(comma?.[0] === "," ? blank(text, comma.index, comma.index + 1) : text, span.start, span.end);
  return marked.replace(/\n[ \t]*\0[\0 \t]*(?=\n)/g, "").replace(/\0+ ?/g, "");
}
