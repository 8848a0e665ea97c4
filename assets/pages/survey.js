import { all, first, hasWords, keep, keepScroll, recall, searchBy } from "./page.js";

const box = first("input");
const body = first("tbody");
const rows = [...body.rows];
const heads = all("th");
const texts = rows.map((row) => [...row.cells].map((cell) => cell.textContent).join(" "));
const collator = new Intl.Collator("en", { numeric: true });

function search() {
  rows.forEach((row, i) => (row.hidden = !hasWords(texts[i], box.value)));
  first("output").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
}

/**
 * Names go by their numbers, so that "tile2" comes before "tile10". An id's digits are hexadecimal.
 * @type {(a: string, b: string) => number}
 */
function compareNames(a, b) {
  const inDecimal = (/** @type {string} */ name) => name.replace(/\b0x[0-9a-f]+\b/gi, (id) => `0x${BigInt(id)}`);
  return collator.compare(inDecimal(a), inDecimal(b));
}

/** @type {(column: number, rises: boolean) => void} */
function sortBy(column, rises) {
  heads.forEach((head) => head.removeAttribute("aria-sort"));
  heads[column].setAttribute("aria-sort", rises ? "ascending" : "descending");
  const keyOf = (/** @type {HTMLTableRowElement} */ row) => row.cells[column].dataset.key || "";
  /** @type {(a: string, b: string) => number} */
  const compare = "text" in heads[column].dataset ? compareNames : (a, b) => Number(a) - Number(b);
  for (const row of [...rows].sort((a, b) => (rises ? 1 : -1) * compare(keyOf(a), keyOf(b)))) body.append(row);
}

heads.forEach((head, column) => head.addEventListener("click", () => {
  // At first, names rise and numbers fall.
  const order = head.getAttribute("aria-sort");
  const rises = order ? order === "descending" : "text" in head.dataset;
  keep("sort", `${column} ${rises ? "up" : "down"}`);
  sortBy(column, rises);
}));
// In a narrow window each row is a card, whose cells carry their headings.
for (const row of rows) [...row.cells].forEach((cell, i) => (cell.dataset.head = heads[i].innerText.trim()));

const [sortedColumn, sortedWay] = recall("sort").split(" ");
if (sortedWay && heads[Number(sortedColumn)]) sortBy(Number(sortedColumn), sortedWay === "up");
searchBy(box, search);
keepScroll();
