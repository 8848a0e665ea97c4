// What is said over the page. Neither kind of message moves what is under the pointer.
import { byId, el, fill } from "./dom.js";

const NOTICE_MS = 6000;
let noticeTimer = 0;

/**
 * Shows what is wrong for as long as it is, or with "" takes it away.
 * @param {string} message
 */
export function showTrouble(message) {
  Object.assign(byId("trouble"), { textContent: message, hidden: !message });
}

/**
 * Says for a few seconds what has just been done, or why it was not.
 * @type {(message: Child, isRefusal?: boolean) => void}
 */
export function notify(message, isRefusal = false) {
  fill(byId("notice"), el("p", { className: isRefusal ? "refusal" : "" }, message));
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => fill(byId("notice")), isRefusal ? 2 * NOTICE_MS : NOTICE_MS);
}
