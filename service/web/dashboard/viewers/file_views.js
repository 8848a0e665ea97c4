// Shows a job's files by what they are, whatever kind of job made them.
import { el, inSteps, prefersStillness, refill } from "../dom.js";
import { byteSize, countOf, folderOf, nameOf, naturally } from "../words.js";
import { sheetViewer } from "./sheet_viewer.js";
import { ownerOf, spriteFolders } from "./sprite_library.js";
import { SpriteViewer } from "./sprite_viewer.js";

/**
 * @typedef {JobFile & {url: string}} Shown
 * @typedef {{sprites?: Partial<import("./sprite_viewer.js").Picks>, hashes?: Record<string, string>}} Kept
 */

/** @type {(file: Shown, text: string) => HTMLElement} */
const downloadLink = (file, text) => el("a", { href: file.url, download: nameOf(file.path) }, text);

/** @type {(file: Shown, link?: HTMLElement) => HTMLElement} */
const captionOf = (file, link = downloadLink(file, "Download")) => el("figcaption.row", {},
  el("span", {}, file.path, " ", el("small", {}, byteSize(file.blob?.size_bytes))), link);

/** @type {(file: Shown, isAlone: boolean) => HTMLElement} */
const videoOf = (file, isAlone) => el("figure.panel", {},
  el("video", { src: file.url, controls: true, loop: true, muted: true, playsInline: true, preload: "metadata",
    autoplay: isAlone && !prefersStillness() }),
  captionOf(file));

/** @param {Shown} file */
const largeOf = (file) => el("figure.panel.large", {},
  el("a", { href: file.url, target: "_blank" }, el("img", { src: file.url, alt: file.path })), captionOf(file));

/** @param {Shown} file */
const smallOf = (file) => el("a", { href: file.url, target: "_blank" },
  el("img", { src: file.url, alt: "", loading: "lazy" }), file.path);

/** @param {Shown[]} files */
const listOf = (files) => el("details.panel", {}, el("summary", {}, countOf(files.length, "file")),
  inSteps(el("ul.files"), files, 200, (file) => el("li", {}, downloadLink(file, file.path),
    el("small", {}, byteSize(file.blob?.size_bytes)))));

/** @param {Shown[]} pictures */
function picturesOf(pictures) {
  const isLarge = (/** @type {Shown} */ file) => pictures.length <= 2 || /^(preview|contact_sheet)\./.test(file.path);
  const small = pictures.filter((file) => !isLarge(file));
  return [pictures.filter(isLarge).map(largeOf), small.length > 0 &&
    el("section.panel", { "aria-label": "Pictures" }, inSteps(el("div.pictures"), small, 60, smallOf))];
}

/** Each part is made anew only when its own files change, so a job that goes on disturbs nothing that shows. */
export class FileViews {
  parts = { pages: el("div.stack"), videos: el("div.stack"), sheets: el("div.stack"), pictures: el("div.stack"),
    list: el("div.stack.file-list") };
  hasPage = false;

  /**
   * @param {Kept} kept What the user had picked when last here.
   * @param {(kept: Kept) => void} onPick
   */
  constructor(kept, onPick) {
    this.kept = kept;
    this.onPick = onPick;
    this.sprites = new SpriteViewer(kept.sprites || {}, (sprites) => onPick(Object.assign(kept, { sprites })));
    const { pages, videos, sheets, pictures, list } = this.parts;
    this.element = el("div.stack.views", {}, pages, videos, this.sprites.element, sheets, pictures, list);
  }

  /** @param {Shown} file */
  pageOf(file) {
    const address = () => file.url + (this.kept.hashes?.[file.path] ?? "");
    const frame = el("iframe", { sandbox: "allow-scripts", src: address(), title: file.path });
    const link = el("a", { href: address(), target: "_blank" }, "Open on its own");
    // A job's page says where its address has moved to, as it is searched, sorted and scrolled.
    const follow = (/** @type {MessageEvent} */ { source, data }) => {
      if (!frame.isConnected) removeEventListener("message", follow);
      if (source !== frame.contentWindow || !/^#\S{0,2000}$/.test(data?.hash)) return;
      this.onPick(Object.assign(this.kept, { hashes: { ...this.kept.hashes, [file.path]: data.hash } }));
      link.href = address();
    };
    addEventListener("message", follow);
    return el("figure.panel", {}, frame, captionOf(file, link));
  }

  /** @param {Output} output */
  show(output) {
    const files = output.files.map((file) => ({ ...file, url: output.urlOf(file.path) }))
      .sort((a, b) => naturally(a.path, b.path));
    /** @type {(name: keyof FileViews["parts"], own: Shown[], make: (own: Shown[]) => Child) => void} */
    const showPart = (name, own, make) =>
      refill(this.parts[name], own.map(({ url }) => url).join(), () => own.length > 0 && make(own));
    const pages = files.filter(({ path }) => /\.html$/i.test(path));
    this.hasPage = pages.length > 0;
    // A page shows its own pictures and videos, and a sprite and a sheet have their viewers.
    const sprites = new Set(spriteFolders(files));
    const loose = this.hasPage ? [] : files.filter(({ path }) => !ownerOf(path, sprites));
    const indexes = loose.filter(({ path }) => nameOf(path) === "vfx.json");
    const pictures = loose.filter(({ path }) => /\.(png|jpg|gif|webp)$/i.test(path) &&
      !indexes.some((index) => folderOf(index.path) === folderOf(path)));
    showPart("pages", pages, () => inSteps(el("div.stack"), pages, 2, (file) => this.pageOf(file)));
    showPart("videos", loose.filter(({ path }) => /\.(mp4|webm)$/i.test(path)),
      (videos) => inSteps(el("div.stack"), videos, 4, (file) => videoOf(file, videos.length === 1)));
    showPart("sheets", indexes, () => indexes.map(({ path }) => sheetViewer(output, path)));
    showPart("pictures", pictures, picturesOf);
    showPart("list", files, listOf);
    return this.sprites.show(output);
  }
}
