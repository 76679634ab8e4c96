// The controls that a condition's sentence is made of. Each is named for screen readers, and reports its value.

import { h, uniqueID } from "../lib/dom.js";
import { input, select } from "../ui/controls.js";

/** @typedef {import("../lib/dom.js").Attributes} Attributes */
/** @typedef {import("../lib/dom.js").Child} Child */

/**
 * A value that is not among the options, as the API may have set, is added to them.
 * @param {string} label
 * @param {Record<string, string> | [string, string][]} options
 * @param {string} value
 * @param {(value: string) => void} set
 * @returns {HTMLElement}
 */
export function choice(label, options, value, set) {
  const pairs = Array.isArray(options) ? [...options] : Object.entries(options);
  if (!pairs.some(([option]) => option === value)) pairs.unshift([value, value || "Choose…"]);
  /** @type {HTMLSelectElement} */
  const control = select(pairs, value, { ...named(label), onchange: () => set(control.value) });
  return control;
}

/** @type {(label: string, value: string, set: (value: string) => void, attributes?: Attributes) => HTMLElement} */
export function entry(label, value, set, attributes = {}) {
  /** @type {HTMLInputElement} */
  const control = input({
    ...named(label),
    placeholder: label,
    ...attributes,
    value,
    oninput: () => set(control.value),
  });
  return control;
}

/** @type {(label: string, value: number | undefined, set: (value: number) => void, more?: Attributes) => Child} */
export const amount = (label, value, set, attributes = {}) =>
  entry(label, String(value ?? ""), (typed) => set(Number(typed)), {
    type: "number",
    placeholder: null,
    ...attributes,
  });

/** @type {(label: string, value: string, known: string[], set: (value: string) => void) => Child} */
export function nameEntry(label, value, known, set) {
  const options = known.map((name) => h("option", { value: name }));
  const list = h("datalist", { id: uniqueID() }, options);
  return [entry(label, value, (typed) => set(typed.trim()), { list: list.id, spellcheck: "false" }), list];
}

/** @type {(label: string) => Attributes} */
const named = (label) => ({ "aria-label": label, "data-focus": label, required: true });
