// What the scripts of jobs' pages share. The dashboard searches in the same way.

/**
 * Returns whether the text has each word of the query, in any order and letter case. "spells" also finds "spell".
 * @type {(text: string, query: string) => boolean}
 */
export function hasWords(text, query) {
  const folded = text.toLowerCase();
  return query.toLowerCase().split(/[\s:]+/).every((word) => folded.includes(word.replace(/(?<=\w{4})s$/, "")));
}

/**
 * Returns the first element that matches. The page is Kiln's own, so there is one.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {ParentNode} within
 */
export const first = (tag, within = document) => /** @type {HTMLElementTagNameMap[Tag]} */ (within.querySelector(tag));

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
export const all = (selector, within = document) => Array.from(within.querySelectorAll(selector));

// A job's page is sandboxed and has no storage, so what Back must restore is kept in its address.
const kept = new URLSearchParams(location.hash.slice(1));

/** @param {string} name */
export const recall = (name) => kept.get(name) || "";

/** @type {(name: string, value: string) => void} */
export function keep(name, value) {
  kept.set(name, value);
  history.replaceState(null, "", `#${kept}`);
  // The dashboard makes its frame anew, and gives it this address.
  parent.postMessage({ hash: `#${kept}` }, "*");
}

/** Call it once the page has its full height. */
export function keepScroll() {
  if (recall("scroll")) scrollTo(0, Number(recall("scroll")));
  addEventListener("scrollend", () => keep("scroll", `${Math.round(scrollY)}`));
}

/**
 * Calls `search` now, with what the box held when the page was last left, and then as it is typed in.
 * @type {(box: HTMLInputElement, search: () => void) => void}
 */
export function searchBy(box, search) {
  box.value = recall("find");
  box.addEventListener("input", () => {
    keep("find", box.value);
    search();
  });
  search();
}
