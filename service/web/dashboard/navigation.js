// Moves between pages, and keeps with each visit what Back must restore.

/**
 * Returns what was kept under this name during this visit to the page.
 * @template Value
 * @param {string} name
 * @param {Value} fallback
 * @returns {Value}
 */
export const recall = (name, fallback) => history.state?.[name] ?? fallback;

/** @type {(name: string, value: unknown, address?: string) => void} */
export const keep = (name, value, address) => history.replaceState({ ...history.state, [name]: value }, "", address);

export const reload = () => dispatchEvent(new PopStateEvent("popstate"));

/** @param {string} path */
export function go(path) {
  keep("scroll", scrollY);
  history.pushState(null, "", path);
  reload();
}

/**
 * Scrolls to where this visit was, again and again as the page fills, until the user takes over.
 * @param {AbortSignal} leaving
 */
export function keepScroll(leaving) {
  const top = recall("scroll", 0);
  const watcher = new ResizeObserver(() => scrollTo(0, top));
  scrollTo(0, top);
  if (top > 0) watcher.observe(document.body);
  leaving.addEventListener("abort", () => watcher.disconnect());
  const takeOver = () => {
    watcher.disconnect();
    addEventListener("scrollend", remember, { signal: leaving });
  };
  const remember = () => keep("scroll", scrollY);
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, takeOver, { signal: leaving });
}
