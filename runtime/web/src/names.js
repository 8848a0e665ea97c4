const MOST_LISTED = 20;

/**
 * Makes the error for a name that does not exist, with the names that do.
 * @param {string} owner
 * @param {string} kind
 * @param {string} name
 * @param {string[]} known
 */
export function unknownName(owner, kind, name, known) {
  const listed = known.slice(0, MOST_LISTED).join(", ") + (known.length > MOST_LISTED ? " and more" : "");
  return new Error(`${owner} has no ${kind} "${name}"; it has ${listed || "none"}`);
}

/**
 * Copies options onto an object that already has their defaults. A misspelt one is an error.
 * @param {object} target
 * @param {object} options
 * @param {string} owner
 * @param {string[]} known
 */
export function assignOptions(target, options, owner, known) {
  for (const [name, value] of Object.entries(options)) {
    if (!known.includes(name)) throw unknownName(owner, "option", name, known);
    if (value !== undefined) Object.assign(target, { [name]: value });
  }
}
