// Signs in, and shows the page that the address names.
import { call } from "./api.js";
import { el, field, fill, go, showTrouble } from "./dom.js";
import { showGalleryForm } from "./gallery_form.js";
import { showJob } from "./job_page.js";
import { showQueue } from "./queue_page.js";
import { showUploadForm } from "./upload_form.js";
import { sentence } from "./words.js";
import { showWorkers } from "./workers_page.js";

const PAGES = { "/": showQueue, "/gallery": showGalleryForm, "/upload": showUploadForm, "/workers": showWorkers };
const main = document.querySelector("main");
const signOut = document.getElementById("sign-out");
let visit = new AbortController();

function showSignIn(refusal) {
  const input = el("input", { type: "password", required: true, autocomplete: "current-password",
    pattern: "\\s*[!-~]+\\s*", title: "A token starts with kiln_" });
  const reason = refusal.status === 403 ? sentence(refusal.message) : "That token is unknown, or has been revoked.";
  const onsubmit = (event) => {
    event.preventDefault();
    localStorage.setItem("token", input.value.trim());
    route();
  };
  fill(main, el("form.panel.stack.sign-in", { onsubmit },
    el("h1", {}, "Sign in"),
    el("p.soft", {}, "Paste your token. Whoever runs this daemon makes one with ", el("code", {}, "kiln token create"),
      "."),
    field("Token", input),
    el("p.complaint", { role: "alert" }, localStorage.getItem("token") && reason),
    el("button.primary", {}, "Sign in")));
  localStorage.removeItem("token");
  signOut.hidden = true;
  input.focus();
}

function showFailure(error) {
  fill(main, el("div.panel.empty", {},
    el("h2", {}, error.status === 404 ? "There is no such job" : "This page could not be shown"),
    el("p.soft", {}, error.status === 404 ? "Finished jobs are cleared away after a time." : sentence(error.message)),
    el("div.row", {}, el("a.button", { href: "/" }, "Go to the queue"))));
}

async function route() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  const path = location.pathname;
  showTrouble("");
  for (const link of document.querySelectorAll("nav a")) {
    if (link.pathname === path) link.setAttribute("aria-current", "page");
    else link.removeAttribute("aria-current");
  }
  const current = document.querySelector("[aria-current]");
  document.title = current ? `${current.textContent} · Kiln` : "Kiln";
  try {
    const me = await call("me", { signal });
    Object.assign(signOut, { hidden: !me.name, textContent: `Sign out ${me.name}` });
    await (PAGES[path] || showJob)(main, signal, me);
  } catch (error) {
    if (!signal.aborted) (error.status === 401 || error.status === 403 ? showSignIn : showFailure)(error);
  }
}

function nameOtherTheme() {
  const other = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  Object.assign(document.getElementById("theme"), { textContent: `${sentence(other)} theme`, onclick() {
    localStorage.setItem("theme", (document.documentElement.dataset.theme = other));
    nameOtherTheme();
  } });
}

document.querySelector(".skip").onclick = (event) => {
  event.preventDefault();
  main.focus();
};
signOut.onclick = () => {
  localStorage.removeItem("token");
  route();
};
addEventListener("click", (event) => {
  const link = event.target.closest("a");
  const isOurs = link && link.origin === location.origin && (PAGES[link.pathname] || /^\/jobs\//.test(link.pathname));
  if (!isOurs || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.href);
});
addEventListener("popstate", () => {
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
  route();
});
nameOtherTheme();
route();
