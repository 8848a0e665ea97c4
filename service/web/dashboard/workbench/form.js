// The form of whichever kind is chosen: what it works on, its common options, and then the others by topic.
import { isPositional } from "../api.js";
import { el, refill } from "../dom.js";
import { sentence } from "../words.js";
import { bench } from "./bench.js";
import { optionRow } from "./controls.js";
import { suits, takesFiles } from "./settings.js";

/** @type {Set<string>} The topics that are unfolded, which stay so from one form to the next. */
const openTopics = new Set();

/** @param {JobOption} option */
export const isOnForm = (option) => option.flag !== "--out" && !option.outlines && !option.terminal_only;

/** @param {string} chosen */
function kindChooser(chosen) {
  const groupOf = (/** @type {string} */ label, /** @type {Kind[]} */ kinds) =>
    kinds.length > 0 && el("optgroup", { label },
    kinds.map(({ name, summary }) => el("option", { value: name, selected: name === chosen }, summary)));
  const suited = bench.kinds.filter((kind) => suits(kind, bench.things));
  const menu = el("select", { "aria-label": "What to do", onchange: () => bench.choose(menu.value) },
    !chosen && el("option", { value: "" }, "Choose what to do…"), groupOf("For these files", suited),
    groupOf(suited.length > 0 ? "Others" : "Jobs", bench.kinds.filter((kind) => !suited.includes(kind))));
  return menu;
}

export class Form {
  chooser = el("div.field");
  body = el("div.stack.options");
  element = el("section.panel.stack.form", { "aria-label": "Settings" }, this.chooser, this.body);
  /** @type {Map<string, {row: HTMLElement, key: string}>} */
  rows = new Map();

  /** @param {Choice[]} catalogue */
  constructor(catalogue) {
    this.catalogue = catalogue;
  }

  /** @param {import("./settings.js").Settings | undefined} settings */
  show(settings) {
    const chosen = settings?.kind.name ?? "";
    const formats = [...new Set(bench.things.map(({ format }) => format))];
    if (!this.chooser.contains(document.activeElement))
      refill(this.chooser, [chosen, formats].join(), () => kindChooser(chosen));
    refill(this.body, settings?.given, () => settings && this.layOut(settings));
    if (!settings) return;
    const paths = [...bench.shelf.items.keys()];
    const files = JSON.stringify([paths, bench.things.map(({ path, format }) => path + format)]);
    for (const option of settings.kind.options.filter(isOnForm)) this.update(option, settings, paths, files);
  }

  /** @param {import("./settings.js").Settings} settings */
  layOut({ kind, given }) {
    const options = kind.options.filter(isOnForm);
    this.rows = new Map(options.map(({ flag }) => [flag, { row: el("div"), key: "" }]));
    const rowsOf = (/** @type {JobOption[]} */ some) => some.map(({ flag }) => this.rows.get(flag)?.row);
    const others = options.filter((option) => !isPositional(option) && !option.common);
    const topics = [...new Set(["", ...others.map(({ topic }) => topic)])];
    return [rowsOf(options.filter(isPositional)), rowsOf(options.filter((option) => option.common)),
      topics.map((topic) => {
      const own = others.filter((option) => option.topic === topic);
      const fold = el("details", { open: openTopics.has(topic) || own.some(({ flag }) => given[flag]?.length),
        ontoggle: () => openTopics[fold.open ? "add" : "delete"](topic) },
      el("summary", {}, sentence(topic || "more")), el("div.stack", {}, rowsOf(own)));
      return own.length > 0 && fold;
    })];
  }

  /**
   * Makes a row anew if what it offers or holds has changed from outside, unless the user is in it.
   * @type {(option: JobOption, settings: import("./settings.js").Settings, paths: string[], files: string) => void}
   */
  update(option, settings, paths, files) {
    const shown = this.rows.get(option.flag);
    if (!shown) return;
    const all = [option, ...option.parts];
    const keyOf = () => JSON.stringify([settings.valuesOf(option), all.map((each) => settings.namesFor(each)),
      all.some(takesFiles) && files, settings.hasManifest()]);
    const isInUse = shown.row.contains(document.activeElement) && document.activeElement?.matches("input[type=text]");
    if (keyOf() !== shown.key && !(isInUse && option.flag in settings.given)) {
      const row = optionRow(option, (values) => {
        bench.set(option.flag, values);
        shown.key = keyOf();
      }, { settings, paths, catalogue: this.catalogue });
      shown.row.replaceWith(row);
      Object.assign(shown, { row, key: keyOf() });
    }
    shown.row.hidden = settings.isAsleep(option);
  }

  /** @param {string} flag */
  reveal(flag) {
    const own = this.rows.get(flag)?.row;
    // One that is asleep is reached through the option that wakes it.
    const waker = bench.settings()?.kind.options.find((option) => option.flag === flag)?.only_with.split("=")[0];
    const row = own?.hidden ? this.rows.get(waker ?? "")?.row : own;
    if (!row) return;
    const fold = row.closest("details");
    if (fold) fold.open = true;
    row.scrollIntoView({ block: "center" });
    /** @type {HTMLElement | null} */ (row.querySelector("input, select, button"))?.focus();
    row.animate({ background: ["color-mix(in srgb, var(--accent) 25%, transparent)", "transparent"] }, 2000);
  }
}
