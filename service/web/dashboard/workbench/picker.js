// A list to pick names or files from, with a search. What is typed may also be taken as it is, such as "Walk*".
import { hasWords } from "/static/page.js";
import { button, checkbox, el, fill } from "../dom.js";
import { sentence } from "../words.js";

const MOST_CHIPS = 12;
const MOST_LISTED = 400;

export class Picker {
  chips = el("span.chips");
  list = el("div.menu", { hidden: true, tabIndex: -1 });

  /**
   * @param {{label: string, placeholder: string, many: boolean, choices: Choice[], values: string[]}} about
   * @param {(values: string[]) => void} onChange
   */
  constructor({ label, placeholder, many, choices, values }, onChange) {
    this.many = many;
    this.choices = choices;
    this.values = values;
    this.placeholder = placeholder;
    this.onChange = onChange;
    this.input = el("input", { type: "text", "aria-label": label, autocomplete: "off", spellcheck: false,
      oninput: () => this.open(), onclick: () => this.open(), onkeydown: (event) => this.onKey(event) });
    this.element = el("div.picker", {}, this.chips, this.input, this.list);
    this.element.addEventListener("focusout", ({ relatedTarget }) => {
      if (!(relatedTarget instanceof Node && this.element.contains(relatedTarget))) this.close();
    });
    this.element.addEventListener("keydown", ({ key }) => {
      if (key !== "Escape") return;
      this.input.value = "";
      this.input.focus();
      this.close();
    });
    // Safari gives no focus to a box that is clicked, which would close the list before the click lands.
    this.list.onmousedown = (event) => event.preventDefault();
    this.showChips();
  }

  matches() {
    return this.choices.filter(({ value, label = "", group = "" }) =>
      hasWords(`${value} ${label} ${group}`, this.input.value));
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const typed = this.input.value.trim();
    if (event.key === "ArrowDown") this.open();
    if (event.key === "Backspace" && !this.input.value && !event.repeat) this.change(this.values.slice(0, -1));
    if (event.key !== "Enter") return;
    event.preventDefault();
    const matches = this.matches();
    const isExact = matches.some(({ value }) => value === typed);
    if (typed) this.toggle([isExact || matches.length !== 1 ? typed : matches[0].value], true);
    this.input.value = "";
    this.close();
  }

  /** @type {(values: string[], isPicked: boolean) => void} */
  toggle(values, isPicked) {
    const others = this.values.filter((value) => !values.includes(value));
    this.change(isPicked ? [...(this.many ? others : []), ...values] : others);
    if (this.many) return;
    this.input.value = "";
    this.close();
  }

  /** @param {string[]} values */
  change(values) {
    this.values = values;
    this.onChange(values);
    this.showChips();
    for (const box of this.list.querySelectorAll("input")) box.checked = values.includes(box.value);
  }

  showChips() {
    const labelOf = (/** @type {string} */ value) => this.choices.find((each) => each.value === value)?.label ?? value;
    const { length } = this.values;
    fill(this.chips, this.values.slice(0, MOST_CHIPS).map((value) =>
      button(labelOf(value), () => this.toggle([value], false), "chip", `Remove ${labelOf(value)}`)),
    length > MOST_CHIPS && button(`All ${length}`, () => this.change([]), "chip", `Remove all ${length}`));
    this.input.placeholder = length > 0 ? "" : this.placeholder;
  }

  open() {
    if (this.choices.length === 0) return;
    const matches = this.matches();
    const groups = [...new Set(matches.slice(0, MOST_LISTED).map(({ group = "" }) => group))];
    fill(this.list, groups.map((group) => this.groupOf(group, matches.filter((each) => (each.group ?? "") === group))),
      matches.length === 0 && el("small", {}, "Nothing matches. Enter takes it as it is typed."));
    this.list.hidden = false;
    this.list.scrollIntoView({ block: "nearest" });
  }

  /** @type {(group: string, choices: Choice[]) => Child} */
  groupOf(group, choices) {
    const values = choices.map(({ value }) => value);
    const pickAll = () => this.toggle(values, !values.every((value) => this.values.includes(value)));
    const rowOf = (/** @type {Choice} */ { value, label = value }) => {
      const row = checkbox(label, this.values.includes(value), (isPicked) => this.toggle([value], isPicked));
      Object.assign(row.children[0], { value, type: this.many ? "checkbox" : "radio" });
      return Object.assign(row, { title: value });
    };
    const offersAll = this.many && values.length > 1;
    return [(group || offersAll) && el("div.row", {}, el("small", {}, sentence(group)),
      offersAll && button(`All ${values.length}`, pickAll, "link", `All of ${group || "them"}`)),
    choices.slice(0, MOST_LISTED).map(rowOf)];
  }

  /** Text that was typed and matches nothing in the list is meant as a value, and is not to be lost. */
  close() {
    const typed = this.input.value.trim();
    const isValue = typed && (this.matches().length === 0 || this.choices.some(({ value }) => value === typed));
    this.input.value = "";
    this.list.hidden = true;
    if (isValue) this.toggle([typed], true);
  }
}
