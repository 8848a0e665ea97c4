// Signs in, and shows the page that the address names.
import { call, refusalOf } from "./api.js";
import { byId, el, field, fill } from "./dom.js";
import { showJob } from "./job_page.js";
import { go, keepScroll } from "./navigation.js";
import { showTrouble } from "./notices.js";
import { showQueue } from "./queue_page.js";
import { sentence } from "./words.js";
import { bench } from "./workbench/bench.js";
import { showWorkbench } from "./workbench/workbench_page.js";
import { showWorkers } from "./workers_page.js";

/** @type {Record<string, (main: HTMLElement, signal: AbortSignal, me: Me) => Promise<void> | void>} */
const PAGES = { "/": showQueue, "/workbench": showWorkbench, "/workers": showWorkers };
// Anything else is no token, and may not even fit in a header.
const TOKEN = /^[!-~]{1,200}$/;
const RETRY_MS = 1500;
const main = byId("main");
const signOut = byId("sign-out");
let visit = new AbortController();

/** @param {string} complaint */
function showSignIn(complaint) {
  visit.abort();
  showTrouble("");
  localStorage.removeItem("token");
  signOut.hidden = true;
  const input = el("input", { type: "password", required: true, autocomplete: "current-password" });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    localStorage.setItem("token", input.value.trim());
    route();
  };
  fill(main, el("form.panel.stack.sign-in", { onsubmit },
    el("h1", {}, "Sign in"),
    el("p.soft", {}, "Paste your token. Whoever runs this daemon makes one with ", el("code", {}, "kiln token create"),
      "."),
    field("Token", input),
    el("p.complaint", { role: "alert" }, complaint),
    el("button.primary", {}, "Sign in")));
  input.focus();
}

/** @type {(title: string, text: string, action?: Child) => void} */
const showMessage = (title, text, action) => fill(main,
  el("div.panel.empty", {}, el("h2", {}, title), el("p.soft", {}, text), el("div.row", {}, action)));

/** @type {(refusal: import("./api.js").Refusal, signal: AbortSignal) => void} */
function showFailure({ status, message, isPassing }, signal) {
  const toQueue = el("a.button", { href: "/" }, "Go to the queue");
  if (status === 401) showSignIn(localStorage.getItem("token") ? "That token is unknown, or has been revoked." : "");
  else if (status === 403) showSignIn(sentence(message));
  else if (status === 404) showMessage("There is no such job", "Finished jobs are cleared away after a time.", toQueue);
  else if (!isPassing) showMessage("This page could not be shown", sentence(message), toQueue);
  else {
    showMessage("Waiting for the daemon", `${sentence(message)} This page will open as soon as it can.`);
    setTimeout(() => signal.aborted || route(), RETRY_MS);
  }
}

function markCurrentPage() {
  document.title = "Kiln";
  for (const link of byId("pages").querySelectorAll("a")) {
    link.ariaCurrent = link.pathname === location.pathname ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · Kiln`;
  }
}

async function route() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  showTrouble("");
  markCurrentPage();
  if (!TOKEN.test(localStorage.getItem("token") ?? "none"))
    return showSignIn("That is no token. One starts with kiln_.");
  try {
    /** @type {Me} */
    const me = await call("me", { signal });
    Object.assign(signOut, { hidden: !me.name, textContent: `Sign out ${me.name}` });
    await (PAGES[location.pathname] || showJob)(main, signal, me);
    keepScroll(signal);
  } catch (error) {
    if (!signal.aborted) showFailure(refusalOf(error), signal);
  }
}

function nameOtherTheme() {
  const other = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  Object.assign(byId("theme"), { textContent: `${sentence(other)} theme`, onclick() {
    localStorage.setItem("theme", (document.documentElement.dataset.theme = other));
    nameOtherTheme();
  } });
}

byId("skip").onclick = (event) => {
  event.preventDefault();
  main.focus();
};
// It asks nothing of the daemon, which may be gone.
signOut.onclick = () => {
  bench.clear();
  showSignIn("");
};
addEventListener("click", (event) => {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  const isOurs = link?.origin === location.origin && (link.pathname in PAGES || /^\/jobs\//.test(link.pathname));
  if (!isOurs || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.href);
});
addEventListener("popstate", () => {
  // The last page must not stay under the new address, where it would still take clicks.
  fill(main);
  main.focus({ preventScroll: true });
  route();
});
history.scrollRestoration = "manual";
nameOtherTheme();
route();
