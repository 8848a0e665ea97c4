import { all, first, keepScroll } from "./page.js";

/**
 * A panel's picture is a grid of cells, with each step's facings in turn.
 * @typedef {{width: number, height: number, columns: number, facings: number, seconds: number[]}} Reel
 */

const MOST_VIEW_HEIGHT = 360;
const MOST_ZOOM = 64;
const SPOT_ZOOM = 16;

/** @type {(seconds: number[], time: number) => number} */
function stepAt(seconds, time) {
  let left = time % seconds.reduce((sum, each) => sum + each);
  return Math.max(seconds.findIndex((each) => (left -= each) < 0), 0);
}

/** One finding's panels. They share a scale, a place, a facing and a moment. */
class Comparison {
  /** @param {HTMLElement} section */
  constructor(section) {
    this.panels = all("figure", section).map((figure) => ({
      reel: /** @type {Reel} */ (JSON.parse(figure.dataset.panel || "")),
      view: all(".view", figure)[0], cell: all(".cell", figure)[0], image: first("img", figure),
      ring: all(".view", figure)[0].appendChild(Object.assign(document.createElement("i"), { hidden: true })) }));
    // A picture that has no size yet lies outside its cell, and would never be loaded.
    for (const { reel: { width, height, columns, facings, seconds }, image } of this.panels)
      Object.assign(image,
        { width: width * columns, height: height * Math.ceil((facings * seconds.length) / columns) });
    /** @type {string[]} */
    const facings = JSON.parse(section.dataset.facings || "[]");
    /** @type {number[][]} Each is x, y, the step, the facing and the error. */
    this.spots = JSON.parse(section.dataset.spots || "[]");
    this.spot = -1;
    this.size = [Math.max(...this.panels.map(({ reel }) => reel.width)),
      Math.max(...this.panels.map(({ reel }) => reel.height))];
    this.steps = Math.max(...this.panels.map(({ reel }) => reel.seconds.length));
    this.isPlaying = this.steps > 1 && !matchMedia("(prefers-reduced-motion)").matches;
    /** With 0, the pictures are as large as fits. */
    this.zoom = 0;
    this.middle = this.size.map((side) => side / 2);

    const tools = /** @type {HTMLElement} */ (first("template").content.children[0].cloneNode(true));
    all(".panels", section)[0].before(tools);
    this.slider = first("input", tools);
    this.facing = first("select", tools);
    this.readout = first("output", tools);
    this.facing.append(...facings.map((name) => new Option(name)));
    // The front is shown, unless the difference is only in one other facing.
    const differing = new Set(this.spots.map((spot) => spot[3]));
    this.facing.selectedIndex = differing.size === 1 ? this.spots[0][3] : Math.floor(facings.length / 2);
    this.facing.hidden = facings.length < 2;
    this.slider.max = `${this.steps - 1}`;
    this.playButton = first("button", tools);
    this.playButton.hidden = this.slider.hidden = this.steps < 2;
    this.wire(tools);
  }

  /** @param {HTMLElement} tools */
  wire(tools) {
    /** @type {Record<string, () => void>} */
    const actions = {
      play: () => (this.isPlaying = !this.isPlaying),
      find: () => this.findNext(),
      out: () => this.zoomTo(this.scale() / 2),
      in: () => this.zoomTo(this.scale() * 2),
      fit: () => this.zoomTo(0),
    };
    for (const button of all("button", tools)) button.onclick = actions[button.dataset.action || ""];
    all("[data-action=find]", tools)[0].hidden = this.spots.length === 0;
    this.slider.oninput = () => (this.isPlaying = false);
    for (const type of ["click", "input"]) tools.addEventListener(type, () => this.draw());
    for (const { view } of this.panels) view.onpointerdown = (event) => this.drag(view, event);
  }

  fittingScale() {
    const scale = Math.min(this.panels[0].view.clientWidth / this.size[0], MOST_VIEW_HEIGHT / this.size[1]);
    return scale > 1 ? Math.floor(scale) : scale;
  }

  scale() {
    return this.zoom || this.fittingScale();
  }

  /** @param {number} zoom */
  zoomTo(zoom) {
    this.zoom = zoom > this.fittingScale() ? Math.min(zoom > 1 ? Math.round(zoom) : zoom, MOST_ZOOM) : 0;
    if (this.zoom === 0) this.middle = this.size.map((side) => side / 2);
  }

  findNext() {
    this.spot = (this.spot + 1) % this.spots.length;
    const [x, y, step, facing, error] = this.spots[this.spot];
    this.zoom = Math.max(this.scale(), SPOT_ZOOM);
    this.middle = [x + 0.5, y + 0.5];
    this.isPlaying = false;
    this.slider.valueAsNumber = step;
    this.facing.selectedIndex = facing;
    this.readout.value = `${this.spot + 1} of ${this.spots.length}: (${x}, ${y}) is off by ${+error.toPrecision(4)}`;
  }

  /**
   * A drag moves the pictures, and a click enlarges them about its place.
   * @type {(view: HTMLElement, down: PointerEvent) => void}
   */
  drag(view, down) {
    const [start, scale, box] = [this.middle, this.scale(), view.getBoundingClientRect()];
    const shift = (/** @type {PointerEvent} */ event) => [event.clientX - down.clientX, event.clientY - down.clientY];
    view.setPointerCapture(down.pointerId);
    view.onpointermove = (event) => {
      if (this.zoom) this.middle = start.map((each, axis) => each - shift(event)[axis] / scale);
      this.draw();
    };
    view.onlostpointercapture = () => (view.onpointermove = view.onpointerup = null);
    view.onpointerup = (event) => {
      if (Math.hypot(...shift(event)) > 4) return;
      this.middle = [start[0] + (down.clientX - box.x - box.width / 2) / scale,
        start[1] + (down.clientY - box.y - box.height / 2) / scale];
      this.zoomTo(4 * scale);
      this.draw();
    };
  }

  /** @param {number} seconds */
  draw(seconds = performance.now() / 1000) {
    const scale = this.scale();
    const height = Math.max(this.size[1] * this.fittingScale(), this.zoom ? MOST_VIEW_HEIGHT : 0);
    const longest = this.panels.reduce((a, b) => (b.reel.seconds.length > a.reel.seconds.length ? b : a));
    if (this.isPlaying) this.slider.valueAsNumber = stepAt(longest.reel.seconds, seconds);
    this.playButton.textContent = this.isPlaying ? "Pause" : "Play";
    for (const { reel, view, cell, image, ring } of this.panels) {
      const step = this.isPlaying ? stepAt(reel.seconds, seconds) : this.slider.valueAsNumber;
      const facing = Math.min(Math.max(this.facing.selectedIndex, 0), reel.facings - 1);
      const number = step * reel.facings + facing;
      const corner = [view.clientWidth, height].map((side, axis) => Math.round(side / 2 - this.middle[axis] * scale));
      Object.assign(view.style, { height: `${height}px`, touchAction: this.zoom ? "none" : "" });
      Object.assign(cell.style, { width: `${reel.width}px`, height: `${reel.height}px`,
        transform: `translate(${corner[0]}px, ${corner[1]}px) scale(${scale})`,
        imageRendering: scale >= 1 ? "pixelated" : "", visibility: step < reel.seconds.length ? "" : "hidden" });
      image.style.translate =
        `${-(number % reel.columns) * reel.width}px ${-Math.floor(number / reel.columns) * reel.height}px`;
      this.placeRing(ring, corner, step, facing);
    }
  }

  /**
   * Rings the pixel that was found last, or at first the only one that there is to find.
   * @type {(ring: HTMLElement, corner: number[], step: number, facing: number) => void}
   */
  placeRing(ring, corner, step, facing) {
    const spot = this.spots[this.spots.length === 1 ? 0 : this.spot];
    ring.hidden = !spot || spot[2] !== step || spot[3] !== facing;
    if (ring.hidden) return;
    const [left, top] = corner.map((each, axis) => `${each + (spot[axis] + 0.5) * this.scale()}px`);
    Object.assign(ring.style, { left, top, width: `${this.scale() + 14}px` });
  }
}

const comparisons = new Map(all("section").filter((section) => section.querySelector("figure"))
  .map((section) => [/** @type {Element} */ (section), new Comparison(section)]));
const drawAll = () => comparisons.forEach((comparison) => comparison.draw());
addEventListener("resize", drawAll);
drawAll();
keepScroll();

// Only what is in view is played.
/** @type {Set<Element>} */
const inView = new Set();
const watcher = new IntersectionObserver((changes) => changes.forEach(
  ({ target, isIntersecting }) => (isIntersecting ? inView.add(target) : inView.delete(target))));
comparisons.forEach((_, section) => watcher.observe(section));
requestAnimationFrame(function play(milliseconds) {
  for (const section of inView) {
    const comparison = comparisons.get(section);
    if (comparison?.isPlaying) comparison.draw(milliseconds / 1000);
  }
  requestAnimationFrame(play);
});
