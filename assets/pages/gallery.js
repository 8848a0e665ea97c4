import { all, first, hasWords, keepScroll, searchBy } from "./page.js";

const box = first("input");

/**
 * Marks the effects that match, in the list and over their cells of the video. Returns how many there are.
 * @param {HTMLElement} section
 */
function markMatches(section) {
  const isSearching = box.value.trim() !== "";
  const matches = all("li", section).map((item) => {
    const isMatch = hasWords(`${item.textContent} ${item.title}`, box.value);
    item.classList.toggle("found", isMatch && isSearching);
    return isMatch;
  });
  const marks = section.querySelector(".marks") || first("div", section).appendChild(document.createElement("div"));
  marks.className = "marks";
  marks.replaceChildren(...(isSearching ? matches : []).map(
    (isMatch) => Object.assign(document.createElement("span"), { className: isMatch ? "marked" : "" })));
  section.hidden = !matches.includes(true);
  return matches.filter(Boolean).length;
}

function search() {
  const count = all("section").reduce((sum, section) => sum + markMatches(section), 0);
  first("output").value = count === 1 ? "1 effect" : `${count} effects`;
}

searchBy(box, search);
keepScroll();

// Only what is in view is loaded and played.
const watcher = new IntersectionObserver((changes) => changes.forEach(({ target, isIntersecting }) => {
  const video = /** @type {HTMLVideoElement} */ (target);
  if (isIntersecting) video.play().catch(() => {});
  else video.pause();
}));
all("video").forEach((video) => watcher.observe(video));
