// Shows a job's files by what they are, whatever kind of job made them.
import { el, inSteps } from "./dom.js";
import { spriteViewer } from "./sprite_viewer.js";
import { byteSize, countOf } from "./words.js";

const folderOf = (path) => path.slice(0, path.lastIndexOf("/") + 1);
const nameOf = (path) => path.slice(folderOf(path).length);

const downloadLink = (file, text) => el("a", { href: file.url, download: nameOf(file.path) }, text);

const captionOf = (file, link = downloadLink(file, "Download")) => el("figcaption.row", {},
  el("span", {}, file.path, " ", el("small", {}, byteSize(file.blob.size_bytes))), link);

const videoOf = (file, isAlone) => el("figure.panel", {},
  el("video", { src: file.url, controls: true, loop: true, muted: true, playsInline: true, preload: "metadata",
    autoplay: isAlone && !matchMedia("(prefers-reduced-motion)").matches }),
  captionOf(file));

const largeOf = (file) => el("figure.panel.large", {},
  el("a", { href: file.url, target: "_blank" }, el("img", { src: file.url, alt: file.path })), captionOf(file));

const smallOf = (file) => el("a", { href: file.url, target: "_blank" },
  el("img", { src: file.url, alt: "", loading: "lazy" }), file.path);

const pageOf = (file) => el("figure.panel", {},
  el("iframe", { sandbox: "allow-scripts", src: file.url, title: file.path }),
  captionOf(file, el("a", { href: file.url, target: "_blank" }, "Open on its own")));

const listOf = (files) => el("details.panel", {}, el("summary", {}, countOf(files.length, "file")),
  inSteps(el("ul.files"), files, 200, (file) => el("li", {}, downloadLink(file, file.path),
    el("small", {}, byteSize(file.blob.size_bytes)))));

export function viewsOf(listed, ticket) {
  if (listed.length === 0) return [];
  const urlOf = (path) => `/files/${ticket}/${path.split("/").map(encodeURIComponent).join("/")}`;
  const order = new Intl.Collator(undefined, { numeric: true });
  const files = listed.map((file) => ({ ...file, url: urlOf(file.path) }))
    .sort((a, b) => order.compare(a.path, b.path));
  const named = (pattern) => files.filter((file) => pattern.test(file.path));
  const pages = named(/\.html$/i);
  // A page shows its own pictures and videos.
  if (pages.length > 0) return [inSteps(el("div.stack"), pages, 2, pageOf), listOf(files)];

  const sprites = new Set(named(/(^|\/)sprite\.json$/).map((file) => folderOf(file.path)));
  const videos = named(/\.(mp4|webm)$/i);
  const pictures = named(/\.(png|jpg|gif|webp)$/i).filter((file) => !sprites.has(folderOf(file.path)));
  const isLarge = (file) => pictures.length <= 2 || /^(preview|contact_sheet)\./.test(file.path);
  const small = pictures.filter((file) => !isLarge(file));
  return [
    videos.length > 0 && inSteps(el("div.stack"), videos, 4, (file) => videoOf(file, videos.length === 1)),
    sprites.size > 0 && spriteViewer([...sprites], urlOf),
    pictures.filter(isLarge).map(largeOf),
    small.length > 0 && el("section.panel", { "aria-label": "Pictures" },
      inSteps(el("div.pictures"), small, 60, smallOf)),
    listOf(files)];
}
