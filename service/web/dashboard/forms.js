// What the two forms share.
import { el, field, go, select } from "./dom.js";
import { sentence } from "./words.js";

export const EFFECTS_PER_PAGE = 9;

// Returns the fields for a video. Their `value()` gives a Recording message.
export function recordingFields() {
  const clock = el("span");
  const hour = el("input", { type: "range", name: "hour", min: 0, max: 24, step: 0.5, value: 12, oninput() {
    clock.textContent = `Time of day: ${Math.floor(hour.value)}:${hour.value % 1 ? "30" : "00"}`;
  } });
  hour.oninput();
  const seconds = el("input",
    { type: "number", name: "seconds", min: 0.1, max: 3600, step: "any", value: 9, required: true });
  const zoom = select([1, 2, 3, 4].map((each) => [each, `${each}×, ${640 * each} × ${360 * each}`]), 2);
  return Object.assign(el("div.stack", {}, el("label.field", {}, clock, hour), field("Length, in seconds", seconds),
    field("Zoom", zoom)), {
    value: () => ({ name: "gallery.mp4", hour: hour.valueAsNumber, seconds: seconds.valueAsNumber, zoom: +zoom.value }),
  });
}

// Has the form queue what `send` returns, and then go to that job.
export function queueOnSubmit(form, button, complaint, signal, send) {
  form.onsubmit = async (event) => {
    event.preventDefault();
    button.disabled = true;
    complaint.textContent = "";
    try {
      const job = await send();
      if (!signal.aborted) go(`/jobs/${job.id}`);
    } catch (error) {
      complaint.textContent = sentence(error.message);
      button.disabled = false;
    }
  };
}
