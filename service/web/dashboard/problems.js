// Shows what the daemon says is wrong. Its advice names flags, which here become the workbench's own controls.
import { badge, button, el, inSteps } from "./dom.js";
import { labelOf, sentence } from "./words.js";

const PROBLEMS_AT_FIRST = 5;

/**
 * The options of the job's own kind, a way to their controls, and all the kinds that advice may name.
 * @typedef {{options: JobOption[], reveal: (flag: string) => void, kinds: Kind[]}} Controls
 */

const NAMES_IN_ADVICE = /(`[^`]*`|(?<![\w"'/.-])--[a-z][a-z-]*|^[A-Z]+(?= is required))/;

/** @type {(piece: string, controls: Controls) => Child} */
function reworded(piece, { options, reveal, kinds }) {
  const [, name, flag = name ? "" : piece] = piece.match(/^`kiln (\w+)(?: (--[a-z-]+))?[^`]*`$/) || [];
  const kind = kinds.find((each) => each.name === name);
  const own = flag && options.find((option) => option.flag === flag);
  if (own) return button(labelOf(own), () => reveal(own.flag), "link");
  if (kind) return `the job “${kind.summary}”`;
  const other = kinds.flatMap((each) => each.options).find((option) => option.flag === flag);
  if (other) return `“${labelOf(other)}”`;
  return piece.startsWith("`") ? el("code", {}, piece.slice(1, -1)) : piece;
}

/** @type {(message: string, controls: Controls) => Child} */
export function adviceOf(message, controls) {
  return sentence(message).split(/(?<=; |, or )/).map((clause) => {
    // In "bake it with --style", the flag is that kind's, even if this one has a --style too.
    const kind = controls.kinds.find(({ name }) => clause.startsWith(`${name} `));
    const isOthers = kind && kind.options[0] !== controls.options[0];
    return clause.split(NAMES_IN_ADVICE)
      .map((piece) => reworded(piece, isOthers ? { ...controls, options: [] } : controls));
  });
}

/** @param {Problem} problem */
export const severityOf = (problem) => (problem.severity === "SEVERITY_WARNING" ? "warning" : "error");

/** @type {(problems: Problem[], controls: Controls) => Child} */
export function problemList(problems, controls) {
  const errorsFirst = [...problems].sort((a, b) => a.severity.localeCompare(b.severity));
  const itemOf = (/** @type {Problem} */ problem) => el("li", {}, badge(severityOf(problem)),
    el("span", {}, adviceOf(problem.message, controls)),
    el("small", {}, [problem.file, problem.where, problem.code].filter(Boolean).join(" · ")));
  return problems.length > 0 && el("section.panel", { "aria-label": "Problems" },
    inSteps(el("ul.problems"), errorsFirst, PROBLEMS_AT_FIRST, itemOf));
}
