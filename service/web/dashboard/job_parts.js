// What the queue and a job's own page both show.
import { post } from "./api.js";
import { el, showTrouble } from "./dom.js";
import { isFinished, sentence, stateOf, titleOf } from "./words.js";

export const mayChange = (job, me) => me.role === "admin" || job.owner === me.name;

export async function change(job, action, onDone) {
  try {
    await post(`jobs/${job.id}/${action}`);
    showTrouble("");
  } catch (error) {
    showTrouble(sentence(error.message));
  }
  onDone();
}

// Returns a Cancel or Retry button, whichever applies. It stays one button, so that it keeps the focus.
export function actionButton(me, onDone) {
  const button = el("button", { type: "button", hidden: true });
  button.show = (job) => {
    const action = isFinished(job) ? "retry" : "cancel";
    button.hidden = stateOf(job) === "succeeded" || !mayChange(job, me);
    button.textContent = sentence(action);
    button.setAttribute("aria-label", `${sentence(action)} ${titleOf(job)}`);
    button.onclick = () => change(job, action, onDone);
  };
  return button;
}

// Shows the latest frame of a running recording, once there is one. `currentTicket` is a ticketKeeper.
export function liveFrame(currentTicket) {
  const image = el("img", { alt: "The latest frame", hidden: true });
  const load = async () => {
    const response = await fetch(`/frames/${await currentTicket()}`);
    if (response.status !== 200) return;
    const url = URL.createObjectURL(await response.blob());
    Object.assign(image, { src: url, hidden: !image.isRunning, onload: () => URL.revokeObjectURL(url) });
  };
  image.show = (job) => {
    image.isRunning = stateOf(job) === "running";
    // The next look reports a daemon that has gone.
    if (image.isRunning) load().catch(() => {});
    else image.hidden = true;
  };
  return image;
}
