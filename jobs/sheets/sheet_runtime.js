// What a .px.js source can call: palette, anim and the canvas. docs/sheet-scripts.md describes them.
// script_source.cc supplies include and the functions whose names start with kiln, and calls kilnDraw.
/* global kilnDeclare, kilnTone, kilnRawColor */
(() => {
  "use strict";
  const HEX = /^#([0-9a-f]{3}|[0-9a-f]{6}|[0-9a-f]{8})$/i;
  // Colours are words whose bytes are red, green, blue and alpha.
  const tones = new Map();
  const rawColors = new Map();
  const ramps = new Map();
  const anims = new Map();

  const shown = (value) => (typeof value === "string" ? `"${value}"` : String(value));
  const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

  function need(holds, complaint) {
    if (!holds) throw new Error(complaint);
  }

  function needNumbers(usage, ...values) {
    if (values.every(Number.isFinite)) return;
    const wrong = values.find((value) => !Number.isFinite(value));
    throw new Error(`c.${usage} needs numbers, and was given ${shown(wrong)}`);
  }

  function wordOf(hex) {
    const digits = hex.length === 4 ? hex.replace(/\w/g, "$&$&") : hex;
    const [r, g, b, a = 255] = digits.match(/\w\w/g).map((pair) => parseInt(pair, 16));
    return (r | (g << 8) | (b << 16) | (a << 24)) >>> 0;
  }

  function colorOf(color) {
    if (color === null) return 0;
    if (tones.has(color)) return tones.get(color);
    if (rawColors.has(color)) return rawColors.get(color);
    need(!ramps.has(color), `${shown(color)} is a ramp; use one of its tones, such as "${color}0", or c.ramp()`);
    need(typeof color === "string" && HEX.test(color),
      `${shown(color)} is not a colour; give a key of the palette, or null to erase` +
      (tones.size > 0 ? "" : ', and start with include("_palette.px.js")'));
    rawColors.set(color, wordOf(color));
    kilnRawColor(wordOf(color));
    return wordOf(color);
  }

  function addTone(key, hex) {
    need(typeof hex === "string" && HEX.test(hex), `the palette's ${key} must be like "#ffd27a", not ${shown(hex)}`);
    tones.set(key, wordOf(hex));
    kilnTone(wordOf(hex));
    return key;
  }

  // FNV-1a over the text, and then MurmurHash3's finaliser. From 0 up to 1.
  function hash(text) {
    let state = 0x811c9dc5;
    for (let i = 0; i < text.length; ++i) state = Math.imul(state ^ text.charCodeAt(i), 0x01000193);
    state = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    state = Math.imul(state ^ (state >>> 13), 0xc2b2ae35);
    return ((state ^ (state >>> 16)) >>> 0) / 2 ** 32;
  }

  function randomFrom(seed) {
    let drawn = 0;
    return (...keys) => hash(keys.length > 0 ? `${seed}:${keys}` : `${seed}#${drawn++}`);
  }

  // A shape covers the pixels whose centres are inside it.
  class Canvas {
    constructor(name, { w, h, frames, seed }, frame) {
      Object.assign(this, { w, h, frames, frame, phase: frame / frames, alpha: 1 });
      this.random = randomFrom(seed === undefined ? name.replace(/__r1$/, "") : seed);
      this._pixels = new Uint32Array(w * h);
    }

    _paint(color) {
      const word = colorOf(color);
      if (this.alpha === 1) return word;
      needNumbers("alpha", this.alpha);
      const alpha = Math.round((word >>> 24) * clamp(this.alpha, 0, 1));
      return alpha === 0 ? 0 : ((word & 0xffffff) | (alpha << 24)) >>> 0;
    }

    _put(x, y, paint) {
      if (x >= 0 && y >= 0 && x < this.w && y < this.h) this._pixels[y * this.w + x] = paint;
    }

    _span(y, left, right, paint) {
      const start = y * this.w;
      const end = start + Math.min(Math.ceil(right - 0.5), this.w);
      for (let at = start + Math.max(Math.ceil(left - 0.5), 0); at < end; ++at) this._pixels[at] = paint;
    }

    _rows(top, bottom, visit) {
      for (let y = Math.max(Math.ceil(top - 0.5), 0); y < Math.min(bottom - 0.5, this.h); ++y) visit(y, y + 0.5);
    }

    pixel(x, y, color) {
      needNumbers("pixel(x, y, color)", x, y);
      this._put(Math.floor(x), Math.floor(y), this._paint(color));
    }

    rect(x, y, w, h, color) {
      needNumbers("rect(x, y, w, h, color)", x, y, w, h);
      const paint = this._paint(color);
      this._rows(y, y + h, (row) => this._span(row, x, x + w, paint));
    }

    disc(x, y, radius, color) {
      needNumbers("disc(x, y, radius, color)", x, y, radius);
      this.ring(x, y, radius, color, radius);
    }

    ring(x, y, radius, color, width = 1) {
      needNumbers("ring(x, y, radius, color, width)", x, y, radius, width);
      const paint = this._paint(color);
      this._rows(y - radius, y + radius, (row, middle) => {
        const outer = Math.sqrt(Math.max(radius ** 2 - (middle - y) ** 2, 0));
        const inner = Math.sqrt(Math.max(Math.max(radius - width, 0) ** 2 - (middle - y) ** 2, 0));
        this._span(row, x - outer, x - inner, paint);
        this._span(row, x + inner, x + outer, paint);
      });
    }

    line(x0, y0, x1, y1, color, width = 1) {
      needNumbers("line(x0, y0, x1, y1, color, width)", x0, y0, x1, y1, width);
      if (width > 1) return this._stroke(x0, y0, x1, y1, color, width / 2);
      const paint = this._paint(color);
      const [x, y] = [Math.floor(x0), Math.floor(y0)];
      const [dx, dy] = [Math.floor(x1) - x, Math.floor(y1) - y];
      // A pixel in each column, or if it is steep, in each row.
      const isSteep = Math.abs(dy) > Math.abs(dx);
      const [start, run, size] = isSteep ? [y, dy, this.h] : [x, dx, this.w];
      for (let at = Math.max(start + Math.min(run, 0), 0); at <= Math.min(start + Math.max(run, 0), size); ++at) {
        const share = run === 0 ? 0 : (at - start) / run;
        this._put(Math.round(x + dx * share), Math.round(y + dy * share), paint);
      }
    }

    _stroke(x0, y0, x1, y1, color, radius) {
      const scale = radius / (Math.hypot(x1 - x0, y1 - y0) || 1);
      const [ox, oy] = [(y0 - y1) * scale, (x1 - x0) * scale];
      this.polygon([[x0 + ox, y0 + oy], [x1 + ox, y1 + oy], [x1 - ox, y1 - oy], [x0 - ox, y0 - oy]], color);
      this.disc(x0, y0, radius, color);
      this.disc(x1, y1, radius, color);
    }

    polygon(points, color) {
      need(Array.isArray(points) && points.every(Array.isArray), "c.polygon(points, color) needs [[x, y], …]");
      for (const [x, y] of points) needNumbers("polygon(points, color)", x, y);
      const paint = this._paint(color);
      const heights = points.map((point) => point[1]);
      this._rows(Math.min(...heights), Math.max(...heights), (row, middle) => {
        const crossings = [];
        for (let i = 0; i < points.length; ++i) {
          const from = points[i];
          const to = points[(i + 1) % points.length];
          if (from[1] <= middle === to[1] <= middle) continue;
          crossings.push(from[0] + ((middle - from[1]) / (to[1] - from[1])) * (to[0] - from[0]));
        }
        crossings.sort((a, b) => a - b);
        for (let i = 0; i < crossings.length; i += 2) this._span(row, crossings[i], crossings[i + 1], paint);
      });
    }

    ramp(name, share) {
      const keys = Array.isArray(name) ? name : ramps.get(name);
      if (!keys) throw new Error(`${shown(name)} is not a ramp; there are ${[...ramps.keys()].join(", ") || "none"}`);
      needNumbers("ramp(name, share)", share);
      return keys[clamp(Math.floor(share * keys.length), 0, keys.length - 1)];
    }

    stamp(name, x, y, frame = this.frame) {
      need(anims.has(name), `c.stamp(name, x, y, frame) needs an anim's name, and there is no ${shown(name)}`);
      needNumbers("stamp(name, x, y, frame)", x, y, frame);
      const { w, frames, drawn } = anims.get(name);
      const index = ((Math.floor(frame) % frames) + frames) % frames;
      if (!drawn.has(index)) drawn.set(index, drawFrame(name, index));
      drawn.get(index).forEach((word, i) => {
        if (word !== 0) this._put(Math.floor(x) + (i % w), Math.floor(y) + Math.floor(i / w), word);
      });
    }
  }

  function drawFrame(name, frame) {
    const canvas = new Canvas(name, anims.get(name), frame);
    const outer = Math.random;
    Math.random = randomFrom(`${name}/${frame}`);
    anims.get(name).draw(canvas);
    Math.random = outer;
    return canvas._pixels;
  }

  Math.random = randomFrom("");
  globalThis.kilnDraw = drawFrame;

  globalThis.palette = (colors) => {
    need(colors instanceof Object, 'palette() needs an object, such as { ember: "#ec8a3a" }');
    for (const [key, value] of Object.entries(colors)) {
      if (Array.isArray(value)) ramps.set(key, value.map((hex, i) => addTone(key + i, hex)));
      else addTone(key, value);
    }
  };

  globalThis.anim = (name, shape, draw) => {
    need(typeof name === "string" && shape instanceof Object && typeof draw === "function",
      "it is written anim(name, { w, h, frames, fps }, (c) => { … })");
    need(!/Async|Generator/.test(draw[Symbol.toStringTag]), "an anim draws at once, so not with async or function*");
    need(!anims.has(name), `there is already an anim "${name}"; rename one`);
    const { w, h, frames = 1, seed } = shape;
    // As text, so that NaN does not pass for a value that was left out.
    const written = (key, value) => (key === "seed" ? undefined : Number.isNaN(value) ? "NaN" : value);
    kilnDeclare(name, JSON.stringify(shape, written));
    anims.set(name, { w, h, frames, seed, draw, drawn: new Map() });
  };
})();
