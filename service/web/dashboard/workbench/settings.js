// The values of one kind's options, as they would be typed.
import { isPositional } from "../api.js";
import { valuesIn } from "../ci_files.js";
import { nameOf, someOf } from "../words.js";

/** @param {JobOption} option */
export const takesFiles = (option) => option.role.startsWith("ROLE_INPUT") || option.formats.length > 0;

/**
 * Returns what in a value may be a file's path: all of it, or a part of one such as NAME=MODEL@NODE.
 * @param {string} value
 */
export const pathsIn = (value) => [value, ...value.split(/[=@]/)];

/**
 * Returns the kind that is likeliest to be wanted for these things, which come with the weightiest first.
 * @type {(kinds: Kind[], things: Thing[]) => Kind | undefined}
 */
export const likeliestKind = (kinds, things) => things.map(({ format }) =>
  kinds.find(({ options }) => options.some((option) => option.likeliest_for.includes(format)))).find(Boolean);

/** @type {(kind: Kind, things: Thing[]) => boolean} */
export const suits = (kind, things) => kind.options.some((option) => option.outlines ? things.length > 0
  : fillsItself(option) && things.some(({ format }) => option.formats.includes(format)));

/**
 * Whether an option holds what the job is about, and so starts with the files that suit it.
 * @param {JobOption} option
 */
const fillsItself = (option) => takesFiles(option) && (isPositional(option) || (option.common && option.repeated));

/**
 * Returns a queued job's values by flag. What it left empty stays so, whatever files it has.
 * @type {(kind: Kind, command: CommandLine) => Record<string, string[]>}
 */
export const givenIn = (kind, command) => Object.fromEntries(kind.options
  .filter((option) => isPositional(option) || fillsItself(option) || valuesIn(command, option).length > 0)
  .map((option) => [option.flag, valuesIn(command, option)]));

export class Settings {
  /**
   * @param {Kind} kind
   * @param {Record<string, string[]>} given The values that the user gave, by flag. The others follow from the files.
   * @param {() => Thing[]} things
   * @param {object} [rest]
   */
  constructor(kind, given, things, rest) {
    this.kind = kind;
    this.given = given;
    this.things = things;
    this.rest = rest;
  }

  /** @type {(option: JobOption) => string[]} */
  valuesOf(option) {
    if (this.given[option.flag]) return this.given[option.flag];
    // The daemon only needs to know that files are wanted.
    if (option.flag === "--out") return option.role === "ROLE_OUTPUT_FOLDER" && !option.default_value ? ["out"] : [];
    if (fillsItself(option)) return this.filesFor(option);
    return isPositional(option) ? this.namesFor(option).slice(0, option.repeated ? undefined : 1) : [];
  }

  /** @param {JobOption} option */
  filesFor(option) {
    const things = this.things();
    if (isPositional(option) && option.repeated && option.role === "ROLE_INPUT") return things.length > 0 ? ["."] : [];
    // A file that another option names is left out, such as a model that is only attached to the sprite.
    const earlier = this.kind.options.slice(0, this.kind.options.indexOf(option)).filter(fillsItself);
    const taken = new Set([...Object.values(this.given).flat().flatMap(pathsIn),
      ...earlier.flatMap((each) => this.valuesOf(each))]);
    const paths = option.formats.map((format) =>
      things.filter((thing) => thing.format === format && !taken.has(thing.path)))
      .find((each) => each.length > 0)?.map(({ path }) => path) || [];
    // A list of inputs takes any number of models, but only one manifest.
    const isList = option.repeated && !(isPositional(option) && /\.json$/i.test(paths[0]));
    return isList ? paths : paths.slice(0, 1);
  }

  /** Whether a manifest among the inputs has values of its own for the options that are left unset. */
  hasManifest() {
    return this.thingsInUse().some(({ format }) => format.endsWith("manifest"));
  }

  /** Returns the things that the options name. */
  thingsInUse() {
    const values = this.kind.options.filter((option) => takesFiles(option) || option.parts.some(takesFiles))
      .flatMap((option) => this.valuesOf(option)).flatMap(pathsIn);
    const named = new Set(values);
    return this.things().filter(({ path }) => named.has(path));
  }

  /**
   * Returns the names in the files that an option's values may be.
   * @param {JobOption} option
   */
  namesFor(option) {
    const within = (/** @type {Thing[]} */ things) =>
      [...new Set(things.flatMap((thing) => option.names.flatMap((sort) => thing.names?.[sort] || [])))]
        .filter(Boolean);
    if (option.names.length === 0) return [];
    const names = within(this.thingsInUse());
    // A manifest names its models itself.
    return names.length > 0 || isPositional(option) ? names : within(this.things());
  }

  /**
   * Whether an option waits for another to be given, and so is neither shown nor sent.
   * @param {JobOption} option
   */
  isAsleep({ flag, only_with: condition }) {
    const [needed, value] = condition.split("=");
    const other = this.kind.options.find((each) => each.flag === needed);
    if (!other || needed === flag) return false;
    const values = this.valuesOf(other);
    if (value ? values.includes(value) : values.length > 0) return false;
    // The other may be set in a manifest, or in what a job that was opened again had no flag for.
    return values.length > 0 || !(this.hasManifest() || (this.given[flag]?.length && !(needed in this.given)));
  }

  /** @returns {CommandLine} */
  commandLine() {
    const options = this.kind.options.filter((option) => !this.isAsleep(option));
    return { kind: this.kind.name, rest: this.rest,
      arguments: options.flatMap((option) => this.valuesOf(option).map((value) => ({ flag: option.flag, value }))) };
  }

  /** Returns a positional option that still needs a value. */
  lack() {
    return this.kind.options.find((option) => option.required && isPositional(option) && !this.valuesOf(option).length);
  }

  title() {
    const values = this.kind.options.filter(isPositional).flatMap((option) => this.valuesOf(option));
    const all = this.things().filter(({ format }) => format === this.things()[0].format).map(({ path }) => path);
    return someOf(values.flatMap((value) => (value === "." ? all : [value])).map(nameOf)
      .filter((name) => name !== "."));
  }
}
