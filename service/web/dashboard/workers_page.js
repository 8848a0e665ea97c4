import { call, keepLooking } from "./api.js";
import { badge, el, facts, fill, heading, refill } from "./dom.js";
import { byteSize, countOf, naturally } from "./words.js";

/** @param {WorkerStatus} status */
function stateOfWorker({ tasks, draining, set_aside: isSetAside }) {
  if (isSetAside) return badge("failed", "set aside");
  if (draining) return badge("warning", "draining");
  return badge(tasks.length > 0 ? "busy" : "idle");
}

/** @param {WorkerStatus} status */
function cardOf(status) {
  const { worker, tasks } = status;
  return el("section.panel.stack", {},
    el("div.row", {}, el("h3", {}, worker.name), stateOfWorker(status)),
    facts([["Renderer", worker.renderer], ["Tags", worker.tags.join(", ")], ["Build", worker.build],
      ["Room", `${countOf(worker.slots, "slot")} of ${byteSize(worker.memory_bytes)}`]]),
    tasks.map((task) => el("div.field", {}, el("a", { href: `/jobs/${task.job_id}` }, task.name),
      el("progress", { "aria-label": task.name }))));
}

const noWorkers = () => el("div.panel.empty", {}, el("h2", {}, "No worker is connected"),
  el("p.soft", {}, "Jobs will wait until one joins. Whoever runs this daemon can start one with ",
    el("code", {}, "kiln worker --server HOST:PORT"), "."));

/** @type {(main: HTMLElement, signal: AbortSignal) => void} */
export function showWorkers(main, signal) {
  const list = el("div");
  fill(main, heading("Workers"), list);
  keepLooking(signal, async () => {
    /** @type {{workers: WorkerStatus[]}} */
    const { workers } = await call("workers", { signal });
    workers.sort((a, b) => naturally(a.worker.name, b.worker.name));
    const key = JSON.stringify(workers, (name, value) => (["progress", "renderers"].includes(name) ? 0 : value));
    refill(list, key, () => (workers.length > 0 ? el("div.cards", {}, workers.map(cardOf)) : noWorkers()));
    const bars = list.querySelectorAll("progress");
    workers.flatMap((status) => status.tasks).forEach((task, index) => (bars[index].value = task.progress));
  });
}
