// Places and drags a world's features on its draft. Every change is an edit of the World.json's text.
import { button, el, field, fill, select } from "../dom.js";
import { sentence } from "../words.js";
import { parse, withoutItem, withValue } from "./json_text.js";

/** @typedef {{kind: string, at?: number[], path?: number[][], [key: string]: unknown}} Feature */

/**
 * The keys that a new feature of each kind starts with. Lengths are shares of the map's width, and heights are metres
 * on a map 8 km wide.
 * @type {Record<string, Record<string, number>>}
 */
const STARTERS = {
  range: { width_m: 0.22, height_m: 900 }, hills: { radius_m: 0.13, height_m: 150 },
  plateau: { radius_m: 0.06, height_m: 250 }, volcano: { radius_m: 0.13, height_m: 900 },
  island: { radius_m: 0.08, height_m: 200 }, bay: { radius_m: 0.13 }, lake: { radius_m: 0.05, level_m: 120 },
  canyon: { width_m: 0.06 }, river: {}, road: {},
};
const LONG_KINDS = ["range", "canyon", "river", "road"];
const STARTERS_WIDTH_M = 8000;
const KEY_STEP = 0.01;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {number} share */
const rounded = (share) => Number(share.toFixed(3));
/** @param {unknown} value */
const isPlace = (value) => Array.isArray(value) && value.length === 2 && value.every(Number.isFinite);
/** @type {(feature: Feature) => number[][]} */
const placesOf = ({ at, path }) => (Array.isArray(path) ? path : [at]).filter((place) => place !== undefined);

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]) => SVGElement} */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

export class WorldEditor {
  picture = el("img", { alt: "The world from above", draggable: false });
  shapes = svg("svg", { viewBox: "0 0 1 1" });
  handles = el("div.handles");
  map = el("div.map", {}, this.picture, this.shapes, this.handles);
  tools = el("div.row.tools");
  details = el("div.row.controls");
  element = el("section.panel.stack", { "aria-label": "World" }, this.tools, this.map, this.details);
  widthM = STARTERS_WIDTH_M;
  /** The kind that the next click on the map places, or "". */
  placing = "";
  chosen = -1;
  isDragging = false;
  /** @type {Feature[]} */
  features = [];
  /** @type {Set<number>} The features that the draft could not build. */
  faulty = new Set();
  /** @type {string[]} The text before each change. */
  earlier = [];
  written = "";

  /** @param {import("./text_editor.js").TextEditor} source */
  constructor(source) {
    this.source = source;
    this.map.onclick = (event) => this.placing && this.place(this.shareAt(event));
  }

  /** @type {(picture: string, widthM: number) => void} */
  showLand(picture, widthM) {
    this.picture.src = picture;
    this.widthM = widthM;
    this.show();
  }

  /** @param {Problem[]} problems */
  showProblems(problems) {
    this.faulty = new Set(problems.map(({ where }) => Number(where.match(/^\/features\/(\d+)/)?.[1])));
    this.drawShapes();
  }

  show() {
    // A draft may come in while a point is held, and must not take it from the hand.
    if (this.isDragging) return;
    // Undo must not take back what has been typed or dropped since.
    if (this.source.text !== this.written) this.earlier = [];
    const world = parse(this.source.text);
    const listed = Array.isArray(world?.features) ? world.features : [];
    this.features = listed.map((/** @type {Feature} */ each) =>
      (each && placesOf(each).every(isPlace) ? each : { kind: "" }));
    fill(this.tools, Object.keys(STARTERS).map((kind) => Object.assign(
      button(sentence(kind), () => this.startPlacing(this.placing === kind ? "" : kind)),
      { disabled: typeof world !== "object", ariaPressed: `${this.placing === kind}` })));
    this.map.classList.toggle("placing", this.placing !== "");
    this.drawShapes();
    this.drawHandles();
    if (this.details.querySelector("input:focus")) return;
    fill(this.details, this.placing ? el("small", {}, `Click on the map to place the ${this.placing}.`)
      : [this.chooser(), this.detailsOf(this.features[this.chosen])],
    this.earlier.length > 0 && button("Undo", () => this.source.setText((this.written = this.earlier.pop() ?? ""))));
  }

  /** Features may share a point, and the chosen one's is then on top. */
  chooser() {
    const options = this.features.map((feature, i) =>
      [`${i}`, `${i + 1}. ${sentence(`${feature.name ?? feature.kind}`)}`]);
    return options.length > 0 && select([["-1", "Pick a feature"], ...options], `${this.chosen}`, (number) => {
      this.chosen = Number(number);
      this.show();
    }, "Feature");
  }

  /** @param {string} kind */
  startPlacing(kind) {
    this.placing = kind;
    this.show();
  }

  /** @param {string} text */
  commit(text) {
    if (text === this.source.text) return this.show();
    this.earlier.push(this.source.text);
    this.source.setText((this.written = text));
  }

  /** @param {MouseEvent} event */
  shareAt({ clientX, clientY }) {
    const box = this.map.getBoundingClientRect();
    return [(clientX - box.left) / box.width, (clientY - box.top) / box.height]
      .map((share) => rounded(Math.min(Math.max(share, 0), 1)));
  }

  /** @param {number[]} at */
  place([x, y]) {
    const kind = this.placing;
    const sizes = Object.entries(STARTERS[kind]).map(([key, value]) => [key,
      Number((value * (value < 1 ? this.widthM : Math.min(this.widthM / STARTERS_WIDTH_M, 1))).toPrecision(2))]);
    const where = LONG_KINDS.includes(kind) ? { path: [[x, y], [rounded(x + (x < 0.7 ? 0.25 : -0.25)), y]] }
      : { at: [x, y] };
    Object.assign(this, { placing: "", chosen: this.features.length });
    this.commit(withValue(this.source.text, `/features/${this.chosen}`,
      { kind, ...where, ...Object.fromEntries(sizes) }));
  }

  drawShapes() {
    this.shapes.replaceChildren(...this.features.flatMap((feature, i) => {
      const look = { class: [i === this.chosen && "chosen", this.faulty.has(i) && "faulty"].filter(Boolean).join(" ") };
      if (feature.path) return [svg("polyline", { points: placesOf(feature).join(" "), ...look })];
      const r = Math.max(Number(feature.radius_m) || 0, 0) / this.widthM;
      return feature.at ? [svg("circle", { cx: feature.at[0], cy: feature.at[1], r, ...look })] : [];
    }));
  }

  drawHandles() {
    const focused = [...this.handles.children].findIndex((handle) => handle === document.activeElement);
    fill(this.handles, this.features.map((feature, i) => placesOf(feature).map((_, point) => this.handleOf(i, point))));
    /** @type {HTMLElement | undefined} */ (this.handles.children[focused])?.focus({ preventScroll: true });
  }

  /** @type {(number: number, point: number) => HTMLElement} */
  handleOf(number, point) {
    const feature = this.features[number];
    const place = placesOf(feature)[point];
    const name = `${feature.name ?? feature.kind}`;
    const label = feature.path ? `${name}, point ${point + 1}` : name;
    const handle = el("button.handle", { type: "button", "aria-label": label, "aria-pressed": number === this.chosen },
      point === 0 && el("span", { className: feature.path ? "above" : "" }, name));
    const moveTo = (/** @type {number[]} */ to) => {
      place.splice(0, 2, ...to);
      // Land may start outside the map, and its handle then waits at the edge.
      const [left, top] = to.map((share) => `${100 * Math.min(Math.max(share, 0), 1)}%`);
      Object.assign(handle.style, { left, top });
    };
    const start = [...place];
    const drop = () => {
      Object.assign(this, { chosen: number, isDragging: false });
      const pointer = `/features/${number}/${feature.path ? `path/${point}` : "at"}`;
      this.commit(String(place) === String(start) ? this.source.text : withValue(this.source.text, pointer, place));
    };
    moveTo(start);
    handle.onpointerdown = (down) => {
      this.isDragging = true;
      handle.setPointerCapture(down.pointerId);
      handle.onpointermove = (event) => {
        if (Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > 3) moveTo(this.shareAt(event));
        this.drawShapes();
      };
      handle.onlostpointercapture = drop;
    };
    handle.onkeydown = (event) => {
      if (!ARROWS[event.key] && event.key !== "Enter") return;
      event.preventDefault();
      if (ARROWS[event.key]) moveTo(place.map((share, axis) => rounded(share + KEY_STEP * ARROWS[event.key][axis])));
      drop();
    };
    return handle;
  }

  /** @type {(feature?: Feature) => Child} */
  detailsOf(feature) {
    if (!feature) return el("small", {}, "Add one from above, or drag a point.");
    const pointer = `/features/${this.chosen}`;
    const sizes = Object.entries(feature).filter(([, value]) => typeof value === "number").map(([key, value]) => {
      const input = el("input", { type: "number", step: "any", value: `${value}`, onchange: () => {
        if (Number.isFinite(input.valueAsNumber))
          this.commit(withValue(this.source.text, `${pointer}/${key}`, input.valueAsNumber));
      } });
      return field(sentence(key.replace(/_m$/, " (m)").replaceAll("_", " ")), input);
    });
    const places = placesOf(feature);
    const [last, before = last] = [places.at(-1) ?? [0, 0], places.at(-2)];
    const onward = last.map((share, axis) => rounded(Math.min(Math.max(share + (share - before[axis]) / 2, 0), 1)));
    const edit = (/** @type {string} */ label, /** @type {(text: string) => string} */ change) =>
      button(label, () => this.commit(change(this.source.text)));
    return [sizes,
      feature.path && edit("Add a point", (text) => withValue(text, `${pointer}/path/${places.length}`, onward)),
      places.length > 2 &&
        edit("Remove the last point", (text) => withoutItem(text, `${pointer}/path/${places.length - 1}`)),
      edit("Remove it", (text) => {
        this.chosen = -1;
        return withoutItem(text, pointer);
      })];
  }
}
