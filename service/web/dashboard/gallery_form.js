// Queues a gallery of groups and effects from Kiln's catalogue.
import { submit } from "./api.js";
import { el, fill, heading } from "./dom.js";
import { EFFECTS_PER_PAGE, queueOnSubmit, recordingFields } from "./forms.js";
import { countOf, sentence } from "./words.js";

function groupOf(name, entries, onChange) {
  const boxes = entries.map((entry) => el("input", { type: "checkbox", value: entry.key, onchange: onChange }));
  const labels = entries.map((entry, i) => el("label", { title: entry.key }, boxes[i], entry.name));
  const whole = el("input", { type: "checkbox", value: name, onchange() {
    boxes.forEach((box, i) => (box.checked = labels[i].hidden ? box.checked : whole.checked));
    onChange();
  } });
  const details = el("details", {},
    el("summary", {}, el("label", {}, whole, sentence(name.replace(":", ": "))), el("small", {}, `${entries.length}`)),
    el("div.effects", {}, labels));
  const group = el("div.group", {}, details);
  // Returns the picked keys, and the names for the title: the group's own if all of it is picked.
  group.pick = () => {
    const keys = boxes.filter((box) => box.checked).map((box) => box.value);
    whole.checked = keys.length === boxes.length;
    whole.indeterminate = keys.length > 0 && !whole.checked;
    return { keys, names: whole.checked ? [name] : keys };
  };
  group.narrow = (words) => {
    entries.forEach((entry, i) => {
      labels[i].hidden = !`${entry.key} ${entry.name} ${name}`.toLowerCase().includes(words);
    });
    group.hidden = labels.every((label) => label.hidden);
    details.open = words !== "";
  };
  return group;
}

export async function showGalleryForm(main, signal) {
  const { catalogue } = await (await fetch("/static/catalogue.json", { signal })).json();
  const sections = new Map();
  for (const entry of catalogue) {
    const name = entry.family ? `${entry.group}:${entry.family}` : entry.group;
    sections.set(name, [...(sections.get(name) || []), entry]);
  }
  const [tally, complaint] = [el("small", { role: "status" }), el("p.complaint", { role: "alert" })];
  const button = el("button.primary", {}, "Queue the gallery");
  const picked = (list) => groups.flatMap((group) => group.pick()[list]);
  const count = () => {
    const { length } = picked("keys");
    button.disabled = length === 0;
    tally.textContent = length === 0 ? "Pick a group, or open it to pick effects."
      : `${countOf(length, "effect")}, in ${countOf(Math.ceil(length / EFFECTS_PER_PAGE), "video")}`;
  };
  const groups = [...sections].map(([name, entries]) => groupOf(name, entries, count));
  const search = el("input", { type: "search", placeholder: "Find an effect", "aria-label": "Find an effect",
    oninput: () => groups.forEach((group) => group.narrow(search.value.trim().toLowerCase())),
    onkeydown: (event) => event.key !== "Enter" });
  const recording = recordingFields();
  const form = el("form.split", {}, el("div.stack", {}, search, el("div.panel.catalogue", {}, groups)),
    el("div.panel.stack.side", {}, recording, tally, complaint, button));
  queueOnSubmit(form, button, complaint, signal, () => {
    const [keys, names] = [picked("keys"), picked("names")];
    return submit("GalleryJob",
      { selectors: keys, all_pages: keys.length > EFFECTS_PER_PAGE, recording: recording.value() },
      names.slice(0, 3).join(", ") + (names.length > 3 ? ` and ${names.length - 3} more` : ""));
  });
  count();
  fill(main, heading("New gallery", "Record effects nine to a screen, each played by its own characters."), form);
}
