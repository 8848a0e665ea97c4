// Calls the daemon. What it throws is a Refusal, in words that can be shown as they are.
import { reload } from "./navigation.js";
import { showTrouble } from "./notices.js";

const ANSWER_MS = 6000;
const FETCHES_AT_ONCE = 4;
let clockLead = 0;
export const daemonNow = () => Date.now() + clockLead;

export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {number} status The HTTP status, or 0 if the daemon itself gave no answer.
   */
  constructor(message, status = 0) {
    super(message);
    this.status = status;
  }

  /** Whether the same request may succeed later. */
  get isPassing() {
    return [0, 408, 429, 503].includes(this.status);
  }
}

/** @type {(error: unknown) => Refusal} */
export const refusalOf = (error) => (error instanceof Refusal ? error
  : new Refusal(error instanceof Error ? error.message : String(error), 400));

/** @param {Response} response */
async function checkAnswer(response) {
  const time = response.headers.get("Kiln-Unix-Ms");
  if (response.status === 413 && !time) throw new Refusal("A proxy before the daemon refuses so large a file.", 413);
  if (!time) throw new Refusal(`The daemon does not answer, and a proxy gives status ${response.status} in its place.`);
  clockLead = Number(time) - Date.now();
  if (response.ok) return;
  const reason = (await response.text()).trim();
  // Protobuf's own words are for those who write clients.
  const isForUsers = reason && !reason.startsWith("this is not a kiln.");
  throw new Refusal(isForUsers ? reason : "The daemon cannot read that request. Reload the page.", response.status);
}

/** @typedef {RequestInit & {signal?: AbortSignal, patienceMs?: number}} Sending */

/** @type {(path: string, sending?: Sending) => Promise<Blob>} */
export async function request(path, { signal, patienceMs = ANSWER_MS, ...sending } = {}) {
  const token = localStorage.getItem("token");
  const headers = new Headers(token ? { Authorization: `Bearer ${token}` } : {});
  const timeout = patienceMs === Infinity ? undefined : AbortSignal.timeout(patienceMs);
  try {
    const either = AbortSignal.any([signal, timeout].filter((each) => each !== undefined));
    const response = await fetch(`/api/${path}`, { ...sending, headers, signal: either });
    await checkAnswer(response);
    return await response.blob();
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(timeout?.aborted ? `The daemon has not answered in ${patienceMs / 1000} seconds.`
      : "The daemon does not answer.");
  }
}

/** @type {(path: string, sending?: Sending) => Promise<any>} */
export const call = async (path, sending) => JSON.parse(await (await request(path, sending)).text());

/** @type {(path: string) => Promise<Job>} */
export const post = (path) => call(path, { method: "POST", body: "" });

/** @type {(job: {command: CommandLine, inputs: JobFile[], title?: string, draft?: boolean}) => Promise<Job>} */
export const submit = (job) =>
  call("jobs", { method: "POST", body: JSON.stringify({ ...job, owner: "dashboard" }), patienceMs: 120000 });

/** @param {JobOption} option */
export const isPositional = (option) => !option.flag.startsWith("-");

/** @type {(signal?: AbortSignal) => Promise<Kind[]>} */
export async function listKinds(signal) {
  /** @type {{kinds: Kind[], common_options: JobOption[]}} */
  const { kinds, common_options: common } = await call("kinds", { signal });
  // A browser sends every file itself, and so has no use for an option that names folders to read.
  const shared = common.filter((option) => option.role === "ROLE_NONE").map((each) => ({ ...each, topic: "running" }));
  // Each gets its long flag alone, and the positional ones come first.
  const inOrder = (/** @type {JobOption[]} */ options) => options.filter((option) => option.flag)
    .map((option) => ({ ...option, flag: option.flag.replace(/.*,/, "") }))
    .sort((a, b) => Number(isPositional(b)) - Number(isPositional(a)));
  return kinds.map((kind) => ({ ...kind, options: inOrder([...kind.options, ...shared]) }));
}

/**
 * Returns a function that gives the job's ticket. A ticket lasts at least 11 hours, and is renewed well before then.
 * @type {(id: string, signal?: AbortSignal) => () => Promise<string>}
 */
export function ticketKeeper(id, signal) {
  const renewAfterMs = 6 * 3600 * 1000;
  let held = { ticket: "", time: -Infinity };
  const renew = async () => {
    const { ticket } = await call(`jobs/${id}/ticket`, { signal });
    held = { ticket, time: Date.now() };
    return ticket;
  };
  return async () => (Date.now() - held.time > renewAfterMs ? renew() : held.ticket);
}

/** @type {(files: JobFile[], ticket: string) => Output} */
export const outputOf = (files, ticket) =>
  ({ files, urlOf: (path) => `/files/${ticket}/${path.split("/").map(encodeURIComponent).join("/")}` });

/** @type {(() => void)[]} */
const waitingFetches = [];
let fetches = 0;

/**
 * A browser opens only six connections, so some are left for the API. What was asked for last goes first.
 * @type {(output: Output, path: string) => Promise<Blob>}
 */
export async function fetchFile(output, path) {
  if (fetches < FETCHES_AT_ONCE) ++fetches;
  else await new Promise((resolve) => waitingFetches.push(() => resolve(null)));
  const content = await fetch(output.urlOf(path)).then((response) => (response.ok ? response.blob() : null))
    .catch(() => null);
  (waitingFetches.pop() || (() => --fetches))();
  if (content) return content;
  throw new Refusal(`${path} could not be fetched from the daemon.`);
}

/** @type {(output: Output, path: string) => Promise<any>} */
export const fetchJson = async (output, path) => JSON.parse(await (await fetchFile(output, path)).text());

/** @type {(id: string, signal?: AbortSignal, withInputs?: boolean) => Promise<Results>} */
export async function allResults(id, signal, withInputs = false) {
  /** @type {(Results & {next_page_token: string})[]} */
  const pages = [];
  do {
    const query = `page_token=${pages.at(-1)?.next_page_token ?? ""}&with_inputs=${withInputs}`;
    pages.push(await call(`jobs/${id}/results?${query}`, { signal, patienceMs: 5 * ANSWER_MS }));
  } while (pages.at(-1)?.next_page_token);
  return { files: pages.flatMap((page) => page.files), inputs: pages.flatMap((page) => page.inputs),
    input_folder: pages[0].input_folder,
    problems: pages.flatMap((page) => page.problems), reports: pages.flatMap((page) => page.reports) };
}

/**
 * Calls `look` every second until the page is left. Returns a function that has it called sooner.
 * @type {(signal: AbortSignal, look: () => Promise<void>) => () => void}
 */
export function keepLooking(signal, look) {
  let wake = () => {};
  let isDue = false;
  const pause = () => new Promise((resolve) => {
    wake = () => resolve(null);
    setTimeout(wake, document.hidden ? 10000 : 1000);
  });
  (async () => {
    while (!signal.aborted) {
      isDue = false;
      const refusal = await look().then(() => null, refusalOf);
      if (signal.aborted) return;
      if (refusal?.status === 401 || refusal?.status === 404) return reload();
      showTrouble(refusal ? `${refusal.message.replace(/\.?$/, ".")} Trying again…` : "");
      if (!isDue) await pause();
    }
  })();
  return () => {
    isDue = true;
    wake();
  };
}
