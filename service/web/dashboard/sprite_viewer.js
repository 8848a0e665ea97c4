// One of a job's sprites at a time, at a whole-number zoom, in daylight or under a lamp that follows the pointer.
import { choices, el, field, fill, select } from "./dom.js";
import { canLight, lightSprite } from "./sprite_stage.js";
import { sentence } from "./words.js";

const CHANNELS = ["albedo", "normal", "height", "height_back", "material", "emissive"];
const COMPASS = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];
const ZOOMS = [1, 2, 3, 4, 6, 8, 12, 16];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const facingOf = (frame, frames) => COMPASS[(8 * frame) / frames] || `${Number(((360 * frame) / frames).toFixed(1))}°`;

// Pixel art comes with its finished picture, and a level view with depths.
const channelsOf = (info) => [
  ...(info.style === "pixel" ? ["finished"] : []), ...CHANNELS, ...(info.depth_range ? ["depth", "depth_back"] : [])];

// Returns sprite.json as `info`, and each frame's maps.
async function load(folder, urlOf) {
  const get = async (name) => {
    const response = await fetch(urlOf(folder + name));
    if (!response.ok) throw new Error(`${folder}${name} could not be read.`);
    return response;
  };
  const info = await (await get("sprite.json")).json();
  const exactly = { colorSpaceConversion: "none", premultiplyAlpha: "none" };
  const frames = Array.from({ length: info.frames }, () => ({}));
  await Promise.all(channelsOf(info).map(async (name) => {
    const file = await get(`${name === "finished" ? "lit" : name}.png`);
    const strip = await createImageBitmap(await file.blob(), exactly);
    for (const [number, maps] of frames.entries())
      maps[name] = await createImageBitmap(strip, number * info.frame_w, 0, info.frame_w, info.frame_h, exactly);
  }));
  return { info, frames };
}

// `view` has what is kept from one sprite to the next. Without `lit`, only the maps are shown.
function stageOf(sprite, view, room, lit) {
  const { info } = sprite;
  const hasFacings = !(info.variants > 1);
  const channels = channelsOf(info).flatMap((name) => (lit && name === CHANNELS[0] ? ["lit", name] : [name]));
  const canvas = el("canvas", { width: info.frame_w, height: info.frame_h });
  let shown = hasFacings ? Math.floor(info.frames / 2) : 0;
  let light = null;
  if (!channels.includes(view.channel)) view.channel = channels[0];
  const context = Object.assign(canvas.getContext("2d"), { globalCompositeOperation: "copy" });
  const draw = () => context.drawImage(
    view.channel === "lit" ? lightSprite(sprite, shown, light) : sprite.frames[shown][view.channel], 0, 0);
  const moveLight = (place) => {
    light = place;
    if (view.channel === "lit") draw();
  };
  // The zoom is rounded to the screen's own pixels, so that every texel is as wide as the next.
  const setZoom = (zoom) => {
    canvas.style.width = `${(info.frame_w * Math.max(Math.round(zoom * devicePixelRatio), 1)) / devicePixelRatio}px`;
  };
  const fitting = ZOOMS.filter((zoom) => zoom * info.frame_w <= room && zoom * info.frame_h <= 400).pop() || 1;
  const stage = el("div.stage", { tabIndex: 0, role: "img",
    "aria-label": `${info.name}. The pointer and the arrow keys move the light.`,
    onpointermove(event) {
      const box = canvas.getBoundingClientRect();
      moveLight([event.clientX - box.left, event.clientY - box.top].map((each) => (each * info.frame_w) / box.width));
    },
    onpointerleave: () => moveLight(null),
    onkeydown(event) {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      moveLight((light || [0, 0]).map((value, axis) => value + (ARROWS[event.key][axis] * info.frame_w) / 5));
    } }, canvas);
  const frames = Array.from({ length: info.frames }, (_, frame) =>
    [frame, hasFacings ? facingOf(frame, info.frames) : `${frame + 1}`]);
  setZoom(fitting);
  draw();
  return [
    choices("Channel", channels.map((name) => [name, sentence(name.replace("_", " "))]),
      view.channel, (channel) => draw((view.channel = channel))),
    stage,
    el("div.row", {},
      field("Zoom", select(ZOOMS.map((zoom) => [zoom, `${zoom}×`]), fitting, (event) => setZoom(event.target.value))),
      info.frames > 1 && field(hasFacings ? "Facing" : "Variant",
        select(frames, shown, (event) => draw((shown = Number(event.target.value))))),
      el("small", {}, `${info.frame_w} × ${info.frame_h} texels.${lit ? " Lit has a lamp at the pointer." : ""}`))];
}

export function spriteViewer(listed, urlOf) {
  // A sprite comes before its twin and its layers.
  const folders = [...listed].sort(new Intl.Collator(undefined, { numeric: true }).compare);
  const view = { channel: null };
  const body = el("div.stack");
  const picker = select(folders.map((folder) => [folder, folder.slice(0, -1)]), folders[0], () => show());
  async function show() {
    const folder = picker.value;
    try {
      const sprite = await load(folder, urlOf);
      if (folder === picker.value) fill(body, stageOf(sprite, view, body.clientWidth - 48, canLight()));
    } catch (error) {
      fill(body, el("p.complaint", {}, error.message));
    }
  }
  show();
  return el("section.panel.stack", { "aria-label": "Sprites" },
    folders.length > 1 ? field(`Sprite, of ${folders.length}`, picker) : el("h3", {}, folders[0].slice(0, -1)), body);
}
