// Shows one of a job's sprites at a time, with the controls that pick its clip, its layers and how it is looked at.
import { hasWords } from "/static/page.js";
import { refusalOf } from "../api.js";
import { button, checkbox, choices, el, field, prefersStillness, refill, select } from "../dom.js";
import { sentence } from "../words.js";
import { spritesIn } from "./sprite_library.js";
import { SpritePlayer, ZOOMS } from "./sprite_player.js";
import { SpriteStage } from "./sprite_stage.js";

/**
 * @typedef {import("./sprite_library.js").Entry} Entry
 * @typedef {import("./sprite_library.js").Offer} Offer
 * @typedef {import("./sprite_player.js").Look & {sprite: string, clip: string, skin: string, bare: boolean,
 *   worn: Record<string, boolean>, picksChannel: boolean}} Picks
 */

const COMPASS = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];

/** @type {(view: number, count: number) => string} */
export const facingOf = (view, count) => COMPASS[(8 * view) / count] || `${Number(((360 * view) / count).toFixed(1))}°`;

export class SpriteViewer {
  /** @type {Entry[]} */
  entries = [];
  search = el("input", { type: "search", placeholder: "Find a sprite", "aria-label": "Find a sprite",
    oninput: () => this.choose(this.matches()[0]?.name ?? this.picks.sprite) });
  names = el("div.row");
  header = el("div.row.library", {}, this.search, this.names);
  channels = el("div");
  controls = el("div.row.controls");
  wardrobe = el("div.row");
  /** What was last asked for, so that a slow load does not overtake a later one. */
  wanted = "";
  /** @type {Output | null} */
  output = null;
  /** @type {() => void} */
  followPlayer = () => {};

  /**
   * @param {Partial<Picks>} picks
   * @param {(picks: Picks) => void} onPick
   */
  constructor(picks, onPick) {
    const plays = !prefersStillness();
    /** @type {Picks} */
    this.picks = { sprite: "", clip: "", skin: "", bare: false, worn: {}, channel: "", picksChannel: false,
      bearing: 180, variant: 0, zoom: 0, plays, ...picks, turns: plays && Boolean(picks.turns) };
    this.onPick = onPick;
    this.player = new SpritePlayer(this.picks, () => this.followPlayer(), (error) => this.fail(error));
    this.element = el("section.panel.stack", { "aria-label": "Sprites", hidden: true },
      this.header, this.player.element, this.controls, this.wardrobe, this.channels);
  }

  /**
   * Takes the job's files as they now are. The sprite that shows stays, whatever others have come.
   * @param {Output} output
   */
  async show(output) {
    this.output = output;
    const entries = await spritesIn(output).catch(() => []);
    if (this.output !== output) return;
    this.entries = entries;
    this.element.hidden = entries.length === 0;
    if (!entries.some(({ name }) => name === this.picks.sprite)) this.picks.sprite = entries[0]?.name ?? "";
    this.showNames();
    await this.load();
  }

  matches() {
    return this.entries.filter(({ name }) => hasWords(name, this.search.value));
  }

  showNames() {
    const names = this.matches().map(({ name }) => name);
    this.search.hidden = this.entries.length < 2;
    refill(this.names, names.join("\n"), () => (this.entries.length < 2 ? el("h3", {}, this.picks.sprite)
      : [names.length > 0 &&
        select(names.map((name) => [name]), this.picks.sprite, (name) => this.choose(name), "Sprite"),
        el("small", { role: "status" }, `${names.length} of ${this.entries.length}`)]));
  }

  /** @param {string} sprite */
  choose(sprite) {
    this.pick({ sprite });
    this.showNames();
  }

  /** @param {Partial<Picks>} changes */
  pick(changes) {
    this.onPick(Object.assign(this.picks, changes));
    this.player.draw();
    this.followPlayer();
    this.load();
  }

  /** @param {unknown} error */
  fail(error) {
    this.player.clear(sentence(refusalOf(error).message));
    // The next change tries again.
    this.wanted = "";
  }

  async load() {
    const { picks } = this;
    const entry = this.entries.find(({ name }) => name === picks.sprite);
    const wanted = JSON.stringify([entry?.name, entry?.stamp, picks.clip, picks.skin, picks.bare, picks.worn]);
    if (!entry || wanted === this.wanted) return;
    this.wanted = wanted;
    if (this.player.sprite?.name !== entry.name) {
      this.player.clear("Loading…");
      for (const part of [this.controls, this.wardrobe, this.channels]) refill(part, null, () => null);
    }
    try {
      const offer = await entry.describe();
      const pose = this.poseIn(offer);
      const loaded = await entry.load(pose);
      if (wanted === this.wanted) this.present(new SpriteStage(entry.name, loaded, pose), offer);
    } catch (error) {
      if (wanted === this.wanted) this.fail(error);
    }
  }

  /** @param {Offer} offer */
  poseIn({ clips, layers = [], skins = [], outfits = [], hasTwin }) {
    const { clip, skin, bare, worn } = this.picks;
    const isWornAtFirst = (/** @type {string} */ name) => outfits[0]?.wears.includes(name) ?? true;
    return { clip: clips.includes(clip) ? clip : clips[0], skin: skins.includes(skin) ? skin : "",
      bare: bare && hasTwin,
      layers: layers.map(({ name }) => name).filter((name) => worn[name] ?? isWornAtFirst(name)) };
  }

  /** @type {(sprite: SpriteStage, offer: Offer) => void} */
  present(sprite, offer) {
    const { picks } = this;
    const channels = sprite.channels();
    if (!picks.picksChannel || !channels.includes(picks.channel)) picks.channel = channels[0];
    refill(this.channels, [channels, picks.channel].join(), () => choices("Channel",
      channels.map((name) => [name, sentence(name.replace("_", " "))]), picks.channel,
      (channel) => this.pick({ channel, picksChannel: true })));
    const { clips, layers, skins, outfits, hasTwin } = offer;
    refill(this.controls, JSON.stringify([clips, sprite.clip.frames.length, sprite.body.size, clips.includes(picks.clip)
      || sprite.clip.name]), () => this.controlsOf(sprite, clips));
    refill(this.wardrobe, JSON.stringify([layers, skins, outfits, hasTwin, sprite.wear]),
      () => this.wardrobeOf(sprite, offer));
    this.player.show(sprite);
  }

  /** @type {(sprite: SpriteStage, clips: string[]) => Child} */
  controlsOf({ clip, body }, clips) {
    const { picks, player } = this;
    const count = clip.frames.length;
    const views =
      select(clip.frames.map((_, view) => [`${view}`, body.variants ? `${view + 1}` : facingOf(view, count)]), "",
      (view) => this.pick(body.variants ? { variant: +view } : { bearing: (360 * +view) / count, turns: false }));
    const turn = el("input", { type: "checkbox", onchange: () => this.pick({ turns: turn.checked }) });
    const play = button("", () => this.pick({ plays: !picks.plays }), "play");
    const steps = el("input", { type: "range", min: "0", "aria-label": "Step", oninput: () => {
      player.step = steps.valueAsNumber;
      this.pick({ plays: false });
    } });
    const zoom = select([["0", "Fit"], ...ZOOMS.map((each) => [`${each}`, `${each}×`])], `${picks.zoom}`, (value) => {
      this.pick({ zoom: +value });
      player.applyZoom();
    });
    this.followPlayer = () => {
      Object.assign(steps, { max: `${(player.sprite?.clip.durations.length ?? 1) - 1}`, value: `${player.step}` });
      // An open list must not change under the pointer.
      if (!picks.turns || document.activeElement !== views) views.value = `${player.view()}`;
      turn.checked = picks.turns;
      refill(play, picks.plays, () => (picks.plays ? "Pause" : "Play"));
    };
    return [
      clips[0] && [field("Clip", select(clips.map((name) => [name]), clip.name, (name) => this.pick({ clip: name }))),
        play, steps],
      count > 1 && [field(body.variants ? "Variant" : "Facing", views),
        !body.variants && el("label.check", {}, turn, "Turn")],
      field("Zoom", zoom), el("small", {}, `${body.size.join(" × ")} texels`)];
  }

  /** @type {(sprite: SpriteStage, offer: Offer) => Child} */
  wardrobeOf({ pose }, { layers = [], skins = [], outfits = [], hasTwin }) {
    const dressIn = (/** @type {string[]} */ wears) =>
      this.pick({ skin: skins.findLast((each) => wears.includes(each)) ?? "",
      worn: Object.fromEntries(layers.map(({ name }) => [name, wears.includes(name)])) });
    return [
      layers.length > 0 && el("small", {}, "Layers"),
      layers.map(({ name }) => checkbox(name, pose.layers.includes(name),
        (isWorn) => this.pick({ worn: { ...this.picks.worn, [name]: isWorn } }))),
      hasTwin && checkbox("Bare twin", pose.bare, (bare) => this.pick({ bare })),
      skins.length > 0 && select([["", "Its own skin"], ...skins.map((name) => [name])], pose.skin,
        (skin) => this.pick({ skin }), "Skin"),
      outfits.map(({ name, wears }) => button(`Wear ${name}`, () => dressIn(wears)))];
  }
}
