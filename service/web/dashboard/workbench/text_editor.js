// Edits one of the workbench's text files in place, and shows each of its problems on its line.
import { refusalOf } from "../api.js";
import { button, download, el, fill } from "../dom.js";
import { severityOf } from "../problems.js";
import { nameOf, sentence } from "../words.js";
import { bench } from "./bench.js";
import { Drafter } from "./drafts.js";
import { lineOf, spansOf } from "./json_text.js";
import { inspection } from "./outline.js";

const TYPING_PAUSE_MS = 350;
const MOST_EDITED_BYTES = 1 << 20;

/** @param {string} path */
export const isText = (path) => /\.(json|toml|js|gpl|hex|mtl|tmj|tmx)$/i.test(path);

export class TextEditor {
  area = el("textarea", { spellcheck: false, wrap: "off", autocapitalize: "off", disabled: true });
  lines = el("div.lines", { "aria-hidden": true });
  notes = el("div.stack.notes", { role: "status" });
  checker = new Drafter();
  /** @type {Problem[]} */
  problems = [];
  /** @type {Problem[]} Those that only the draft could find. */
  draftProblems = [];
  lineEnd = "\n";
  timer = 0;
  /** @type {unknown} The shelf's item whose text shows. */
  item = null;
  checked = "";

  /**
   * @param {string} path
   * @param {() => void} onText This is called whenever the text changes, from here or from the disk.
   */
  constructor(path, onText) {
    this.path = path;
    this.onText = onText;
    this.area.ariaLabel = path;
    this.area.oninput = () => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.flush(), TYPING_PAUSE_MS);
      this.changed();
    };
    this.area.onblur = () => this.flush();
    this.element = el("section.panel.stack.editor", { "aria-label": "Editor" },
      el("div.row.spread", {}, el("h3", {}, path), button("Download", () => this.save(), "", `Download ${path}`)),
      el("div.code", {}, el("div", {}, this.lines, this.area)), this.notes);
  }

  get text() {
    return this.area.value;
  }

  /** @param {string} text */
  setText(text) {
    this.area.value = text;
    this.write();
    this.changed();
  }

  /** Hands over what has been typed, without waiting for a pause. */
  flush() {
    if (this.timer) this.write();
  }

  write() {
    clearTimeout(this.timer);
    this.timer = 0;
    if (!bench.shelf.items.has(this.path)) return;
    bench.write(this.path, this.text.replaceAll("\n", this.lineEnd));
    this.item = bench.shelf.items.get(this.path);
  }

  save() {
    this.flush();
    download(nameOf(this.path), this.text.replaceAll("\n", this.lineEnd));
    Object.assign(bench.shelf.items.get(this.path) || {}, { isEdited: false });
    bench.changed();
  }

  /** Follows the shelf: it takes up a file that was replaced, and has the daemon check one that has changed. */
  async show() {
    const item = bench.shelf.items.get(this.path);
    if (item !== this.item && !this.timer) await this.read(item);
    if (!bench.isReady() || this.checked === bench.outline.key) return;
    this.checked = bench.outline.key;
    const isKnown = bench.things.some(({ path, format }) => path === this.path && format !== "palette");
    if (!isKnown && !/\.json$/i.test(this.path)) return;
    const draft = await this.checker.run(inspection(bench.kinds, this.path), bench.shelf.inputs()).catch(() => {
      this.checked = "";
    });
    if (draft) this.problems = draft.problems;
    this.drawLines();
  }

  /** @param {import("./shelf.js").Item | undefined} item */
  async read(item) {
    this.item = item;
    try {
      const content = await bench.shelf.read(this.path);
      if (content.size > MOST_EDITED_BYTES) throw new Error("it is too large to edit here");
      const bytes = new Uint8Array(await content.arrayBuffer());
      const text = new TextDecoder({ 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]]).decode(bytes);
      if (text.includes("\ufffd")) throw new Error("it is not UTF-8; save it as that to edit it here");
      if (item !== this.item) return;
      this.lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
      Object.assign(this.area, { value: text, disabled: false });
      this.changed();
    } catch (error) {
      const { message, isPassing } = refusalOf(error);
      if (isPassing) this.item = null;
      this.area.disabled = true;
      fill(this.notes, el("p.complaint", {}, sentence(message)));
    }
  }

  changed() {
    this.drawLines();
    this.onText();
  }

  /** @param {Problem[]} problems */
  addDraftProblems(problems) {
    this.draftProblems = problems;
    this.drawLines();
  }

  drawLines() {
    if (this.area.disabled) return;
    const own = [...this.problems, ...this.draftProblems].filter(({ file }) => file === this.path);
    const spans = own.length > 0 ? spansOf(this.text) : new Map();
    const texts = this.text.split("\n");
    const placed = [...new Map(own.map((problem) => [problem.where + problem.code, problem])).values()]
      .map((problem) => ({ ...problem, line: Math.min(lineOf(this.text, spans, problem.where), texts.length) }))
      .sort((a, b) => a.severity.localeCompare(b.severity) || a.line - b.line);
    // The lines lie behind the text area, and hold its text unseen, which gives it its size.
    fill(this.lines, texts.map((text, i) => {
      const problem = placed.find(({ line }) => line === i + 1);
      return el("div", { className: problem ? severityOf(problem) : "" }, el("span", {}, text),
        problem && el("em", {}, problem.message));
    }));
    fill(this.notes, placed.map((problem) => el("p", { className: severityOf(problem) },
      problem.line > 0 && [button(`Line ${problem.line}`, () => this.goTo(problem.line), "link"), ": "],
        problem.message)));
  }

  /** @param {number} line */
  goTo(line) {
    const start = this.text.split("\n").slice(0, line).join("\n").length;
    this.area.focus({ preventScroll: true });
    this.area.setSelectionRange(start, start);
    this.lines.children[line - 1].scrollIntoView({ block: "center", inline: "start" });
  }
}
