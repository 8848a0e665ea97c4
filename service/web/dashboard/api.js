// Calls the daemon. A refusal is thrown, with its HTTP status.
import { showTrouble } from "./dom.js";

let clockLead = 0;
export const daemonNow = () => Date.now() + clockLead;

export async function call(path, { method = "GET", body, signal } = {}) {
  const token = localStorage.getItem("token");
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const response = await fetch(`/api/${path}`, { method, body, headers, signal }).catch(() => {
    throw new Error("The daemon does not answer.");
  });
  if (!response.ok) throw Object.assign(new Error((await response.text()).trim()), { status: response.status });
  clockLead = response.headers.get("Kiln-Unix-Ms") - Date.now();
  return response.json();
}

export const post = (path, body = "") => call(path, { method: "POST", body });

// `spec` is a kind's message, of the type `message`.
export function submit(message, spec, title, inputs = []) {
  const packed = { "@type": `type.googleapis.com/kiln.v1.${message}`, ...spec };
  return post("jobs", JSON.stringify({ spec: packed, title, inputs, owner: "dashboard" }));
}

// Returns a function that gives the job's ticket. A ticket lasts at least 11 hours, and is renewed well before then.
export function ticketKeeper(id, signal) {
  const renewAfterMs = 6 * 3600 * 1000;
  let held = { time: -Infinity };
  const keep = ({ ticket }) => {
    held = { ticket, time: Date.now() };
    return ticket;
  };
  return async () => {
    if (Date.now() - held.time <= renewAfterMs) return held.ticket;
    return keep(await call(`jobs/${id}/ticket`, { signal }));
  };
}

export async function allResults(id, signal) {
  const all = { files: [], problems: [], reports: [] };
  let token = "";
  do {
    const page = await call(`jobs/${id}/results?page_token=${token}`, { signal });
    for (const list of Object.keys(all)) all[list] = all[list].concat(page[list]);
    token = page.next_page_token;
  } while (token);
  return all;
}

// Calls `look` every second until the page is left. Returns a function that has it called sooner.
export function keepLooking(signal, look) {
  let wake = () => {};
  let isDue = false;
  (async () => {
    for (let hasFailed = false; !signal.aborted;) {
      isDue = false;
      try {
        await look();
        if (hasFailed) showTrouble("");
        hasFailed = false;
      } catch (error) {
        if (signal.aborted) return;
        if (error.status === 401) return dispatchEvent(new PopStateEvent("popstate"));
        showTrouble(`${error.message} Trying again…`);
        hasFailed = true;
      }
      if (!isDue) await new Promise((resolve) => setTimeout((wake = resolve), document.hidden ? 10000 : 1000));
    }
  })();
  return () => {
    isDue = true;
    wake();
  };
}
