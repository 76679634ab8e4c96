import { h, refill } from "../lib/dom.js";
import { amount, choice, entry } from "./inputs.js";
import { readValue, splitList, writeValue } from "./model.js";

/** @typedef {import("../lib/dom.js").Child} Child */
/** @typedef {import("./model.js").Rule} Rule */

/**
 * What is being compared.
 * @typedef {object} Subject
 * @property {"any" | "text" | "language" | "version" | "date" | "choice"} kind
 * @property {Record<string, string>} [choices]
 * @property {string} [example]
 */

const same = { equal: "is", not_equal: "is not", one_of: "is one of" };
const presence = { set: "is set", not_set: "is not set" };
const order = {
  greater: "is more than",
  greater_or_equal: "is at least",
  less: "is less than",
  less_or_equal: "is at most",
};
/** The API spells these as the others, and goes by the value. */
const dateOrder = {
  "date greater_or_equal": "is on or after",
  "date greater": "is after",
  "date less": "is before",
  "date less_or_equal": "is on or before",
  "date equal": "is on",
  "date not_equal": "is not on",
};

/** @type {Record<Subject["kind"], Record<string, string>>} */
const comparisons = {
  any: { ...same, contains: "contains", ...order, ...dateOrder, ...presence },
  text: { ...same, contains: "contains", ...presence },
  language: { ...same, ...presence },
  version: { ...same, ...order, ...presence },
  date: dateOrder,
  choice: { ...same, ...presence },
};

/** @type {(subject: Subject) => Rule} */
export const firstComparison = ({ kind, choices = {} }) =>
  kind === "date"
    ? { is: "greater_or_equal", value: { days_from_now: -7 } }
    : { is: "equal", value: Object.keys(choices)[0] };

/**
 * Edits the `is` and `value` of a condition.
 * @param {Rule} rule
 * @param {Subject} subject
 * @returns {HTMLElement}
 */
export function comparisonEditor(rule, subject) {
  const element = h("span", { class: "words" });
  const isDate = () => "value" in rule && holdsDate(rule.value) && `date ${rule.is}` in comparisons[subject.kind];
  let chosen = isDate() ? `date ${rule.is}` : rule.is;
  /** @type {(next: string) => void} */
  const choose = (next) => {
    const [wasDate, [first]] = [chosen in dateOrder, [rule.value].flat()];
    [chosen, rule.is] = [next, next.replace("date ", "")];
    const needsNumber = next in order && subject.kind === "any" && typeof first !== "number";
    if (next in dateOrder) rule.value = wasDate ? first : { days_from_now: -7 };
    else if (next in presence || wasDate || needsNumber || first === undefined) delete rule.value;
    else rule.value = next === "one_of" ? [first] : first;
    draw();
  };
  /** @type {() => void} */
  const draw = () =>
    refill(
      element,
      choice("Comparison", comparisons[subject.kind], chosen, choose),
      chosen in dateOrder ? dateEditor(rule, draw) : !(chosen in presence) && valueEditor(rule, subject),
    );
  draw();
  return element;
}

/** @type {(value: any) => boolean} */
const holdsDate = (value) =>
  typeof value === "string" ? /^\d{4}-\d\d-\d\d($|[T ])/.test(value) : value?.constructor === Object;

/** @type {(rule: Rule, subject: Subject) => Child} */
function valueEditor(rule, { kind, choices, example }) {
  /** @type {(value: unknown) => unknown} */
  const set = (value) => (rule.value = value);
  /** @type {(typed: string) => unknown} */
  const read = kind === "any" ? readValue : (typed) => typed.trim().replace(/^"(.*)"$/, "$1");
  if (rule.is === "one_of") {
    const typed = (rule.value ?? []).map(writeValue).join(", ");
    return entry("Values", typed, (text) => set(splitList(text).map(read)), { placeholder: "One, another" });
  }
  if (choices) return choice("Value", choices, rule.value ?? "", set);
  if (kind === "any" && rule.is in order) return amount("Value", rule.value, set, { step: "any" });
  const typed = kind === "any" ? writeValue(rule.value) : (rule.value ?? "");
  return entry("Value", typed, (text) => set(read(text)), { placeholder: example ?? "Value" });
}

/** @type {Record<string, {label: string, member: string, sign: number}>} */
const distances = {
  daysAgo: { label: "days ago", member: "days_from_now", sign: -1 },
  daysAhead: { label: "days from now", member: "days_from_now", sign: 1 },
  hoursAgo: { label: "hours ago", member: "hours_from_now", sign: -1 },
  hoursAhead: { label: "hours from now", member: "hours_from_now", sign: 1 },
};

/** @type {(rule: Rule, redraw: () => void) => Child} */
function dateEditor(rule, redraw) {
  const found = Object.entries(distances).find(([, { member, sign }]) => rule.value[member] * sign >= 0);
  let [unit, size] = found ? [found[0], Math.abs(rule.value[found[1].member])] : ["fixed", 7];
  const store = () => (rule.value = { [distances[unit].member]: size * distances[unit].sign });
  const units = Object.fromEntries(Object.entries(distances).map(([name, { label }]) => [name, label]));
  const unitChoice = choice("Kind of date", { ...units, fixed: "a fixed date" }, unit, (next) => {
    unit = next;
    if (unit === "fixed") rule.value = "";
    else store();
    if (unit === "fixed" || !found) redraw();
  });
  if (!found) {
    const type = rule.value.length > 10 ? "text" : "date";
    return [unitChoice, entry("Date", rule.value, (typed) => (rule.value = typed), { type })];
  }
  /** @type {(typed: number) => void} */
  const resize = (typed) => {
    size = typed;
    store();
  };
  return [amount("How many", size, resize, { min: 0 }), unitChoice];
}
