// Builds the page. Text is only ever added as text, so no name or log can become markup.

/**
 * Makes an element. `role`, `list` and `aria-*` are set as attributes.
 * @template {string} What
 * @param {What} what A tag and its classes, as in "div.row.heading".
 * @param {PropertiesOf<What>} [properties]
 * @param {Child[]} children
 * @returns {ElementOf<What>}
 */
export function el(what, properties, ...children) {
  const [tag, ...classes] = what.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(properties || {})) {
    if (/^aria-|^role$|^list$/.test(name)) element.setAttribute(name, String(value));
    else Object.assign(element, { [name]: value });
  }
  fill(element, ...children);
  return /** @type {ElementOf<What>} */ (element);
}

/** @type {(child: Child) => (Node | string)[]} */
function nodesOf(child) {
  if (Array.isArray(child)) return child.flatMap(nodesOf);
  return child ? [typeof child === "number" ? `${child}` : child] : [];
}

/**
 * Lists are flattened, and what is false or empty is left out.
 * @type {(element: Element, ...children: Child[]) => void}
 */
export const fill = (element, ...children) => element.replaceChildren(...nodesOf(children));

/** @type {WeakMap<Element, unknown>} */
const shownKeys = new WeakMap();

/**
 * Fills an element only if `key` has changed, which spares the focus, a selection and a playing video.
 * @type {(element: Element, key: unknown, make: () => Child) => void}
 */
export function refill(element, key, make) {
  if (shownKeys.has(element) && shownKeys.get(element) === key) return;
  shownKeys.set(element, key);
  fill(element, make());
}

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Returns a button that acts once on a double click, whose second half may land on what the first one put there.
 * @type {(label: Child, action: () => unknown, look?: string, name?: string) => HTMLButtonElement}
 */
export function button(label, action, look = "", name = "") {
  const made = el("button", { type: "button", className: look, onclick(event) {
    if (event.detail < 2) action();
  } }, label);
  if (name) made.setAttribute("aria-label", name);
  return made;
}

/** @type {(label: Child, input: Child) => HTMLElement} */
export const field = (label, input) => el("label.field", {}, el("span", {}, label), input);

/** @type {(label: Child, checked: boolean, onChange: (checked: boolean) => void) => HTMLElement} */
export function checkbox(label, checked, onChange) {
  const box = el("input", { type: "checkbox", checked, onchange: () => onChange(box.checked) });
  return el("label.check", {}, box, label);
}

/** @type {(state: string, text?: string) => HTMLElement} */
export const badge = (state, text = state) => el("span", { className: `state ${state}` }, text);

/** @type {(title: string, subtitle?: Child, ...actions: Child[]) => HTMLElement} */
export const heading = (title, subtitle, ...actions) => el("div.row.heading", {},
  el("div", {}, el("h1", {}, title), subtitle && el("p.soft", {}, subtitle)), el("div.row", {}, actions));

/** @type {(pairs: Child[][]) => HTMLElement} */
export const facts = (pairs) => el("dl", {},
  pairs.filter(([, value]) => value).map(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]));

/**
 * Each option is a value and its label.
 * @type {(options: string[][], value: string, onChoose: (value: string) => void, name?: string) => HTMLSelectElement}
 */
export function select(options, value, onChoose, name = "") {
  const made = el("select", { onchange: () => onChoose(made.value) },
    options.map(([own, label = own]) => el("option", { value: own, selected: own === value }, label)));
  if (name) made.setAttribute("aria-label", name);
  return made;
}

/**
 * Returns a group of buttons, of which one is pressed at a time.
 * @type {(label: string, options: string[][], value: string, onChoose: (value: string) => void) => HTMLElement}
 */
export function choices(label, options, value, onChoose) {
  /** @type {HTMLElement[]} */
  const buttons = options.map(([own, text], index) => el("button", { type: "button", "aria-pressed": own === value,
    onclick() {
      buttons.forEach((each, other) => each.setAttribute("aria-pressed", `${other === index}`));
      onChoose(own);
    } }, text));
  return el("div.choices", { role: "group", "aria-label": label }, buttons);
}

/**
 * Shows the first `count` items, and a button that adds more.
 * @template Item
 * @param {HTMLElement} container
 * @param {Item[]} items
 * @param {number} count
 * @param {(item: Item) => Node} make
 */
export function inSteps(container, items, count, make) {
  let shown = 0;
  const more = el("button", { type: "button", onclick: () => add(Math.max(count, 3 * shown)) });
  const add = (/** @type {number} */ step) => {
    container.append(...items.slice(shown, (shown += step)).map(make));
    more.textContent = `Show more of ${items.length}`;
    more.hidden = shown >= items.length;
  };
  add(count);
  return el("div.stack", {}, container, more);
}

/** @type {(name: string, content: BlobPart) => void} */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

export const prefersStillness = () => matchMedia("(prefers-reduced-motion)").matches;
