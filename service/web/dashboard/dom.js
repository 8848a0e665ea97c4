// Builds the page. Text is only ever added as text, so no name or log can become markup.

// `what` is a tag and its classes, as in "div.row.heading". `role` and `aria-*` are set as attributes.
export function el(what, properties = {}, ...children) {
  const [tag, ...classes] = what.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(properties)) {
    if (/^aria-|^role$/.test(name)) element.setAttribute(name, value);
    else element[name] = value;
  }
  fill(element, ...children);
  return element;
}

// Lists are flattened, and what is false or empty is left out.
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
}

// Fills an element only if `key` has changed, which spares the focus, a selection and a playing video.
export function refill(element, key, make) {
  if (element.shownKey === key) return;
  element.shownKey = key;
  fill(element, make());
}

export const field = (label, input) => el("label.field", {}, el("span", {}, label), input);
export const badge = (state, text = state) => el(`span.state.${state}`, {}, text);

export const heading = (title, subtitle, ...actions) => el("div.row.heading", {},
  el("div", {}, el("h1", {}, title), subtitle && el("p.soft", {}, subtitle)), el("div.row", {}, actions));

export const facts = (pairs) => el("dl", {},
  pairs.filter(([, value]) => value).map(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]));

export const select = (options, value, onchange = null) => el("select", { onchange },
  options.map(([own, label]) => el("option", { value: own, selected: own === value }, label)));

// Returns a group of buttons, of which one is pressed at a time.
export function choices(label, options, value, onChoose) {
  const buttons = options.map(([own, text]) => el("button", { type: "button", "aria-pressed": own === value, onclick() {
    for (const button of buttons) button.setAttribute("aria-pressed", button === this);
    onChoose(own);
  } }, text));
  return el("div.choices", { role: "group", "aria-label": label }, buttons);
}

// Shows the first `step` items, and a button that adds more.
export function inSteps(container, items, step, make) {
  let shown = 0;
  const more = el("button", { type: "button", onclick: () => add() });
  const add = () => {
    container.append(...items.slice(shown, (shown += step)).map(make));
    more.textContent = `Show more of ${items.length}`;
    more.hidden = shown >= items.length;
  };
  add();
  return el("div.stack", {}, container, more);
}

export function go(path) {
  history.pushState(null, "", path);
  dispatchEvent(new PopStateEvent("popstate"));
}

export function showTrouble(message) {
  Object.assign(document.getElementById("trouble"), { textContent: message, hidden: !message });
}
