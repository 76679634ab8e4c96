// How often, and when, something must have happened.

import { h, refill } from "../lib/dom.js";
import { amount, choice, entry } from "./inputs.js";

/** @typedef {import("../lib/dom.js").Child} Child */
/** @typedef {import("./model.js").Rule} Rule */

export const DAY = 86_400;

/** @type {(rule: Rule) => HTMLElement} Edits `at_least` and `at_most`. */
export function frequencyEditor(rule) {
  const element = h("span", { class: "words" });
  let kind = typeof rule.at_most !== "number" ? "least" : rule.at_least ? "between" : "most";
  /** @type {(next: string) => void} */
  const choose = (next) => {
    const times = rule.at_least ?? rule.at_most ?? 1;
    kind = next;
    rule.at_least = kind === "most" ? undefined : Math.max(times, 1);
    rule.at_most = kind === "least" ? undefined : Math.max(times, 1);
    draw();
  };
  const draw = () =>
    refill(
      element,
      choice("How often", { least: "at least", most: "at most", between: "between" }, kind, choose),
      kind !== "most" && amount("Fewest times", rule.at_least ?? 1, (times) => (rule.at_least = times), { min: 1 }),
      kind === "between" && h("span", {}, "and"),
      kind !== "least" && amount("Most times", rule.at_most, (times) => (rule.at_most = times), { min: 0 }),
      h("span", {}, "times"),
    );
  draw();
  return element;
}

/** @type {(rule: Rule) => HTMLElement} Edits `within`, `since` and `until`. */
export function periodEditor(rule) {
  const element = h("span", { class: "words" });
  let kind = rule.since || rule.until ? "between" : rule.within ? "within" : "ever";
  /** @type {(next: string) => void} */
  const choose = (next) => {
    kind = next;
    Object.assign(rule, { within: kind === "within" ? 30 * DAY : undefined, since: undefined, until: undefined });
    draw();
  };
  const draw = () =>
    refill(
      element,
      choice("When", { ever: "at any time", within: "in the last", between: "between" }, kind, choose),
      kind === "between" && [timeEntry("From", rule, "since"), h("span", {}, "and"), timeEntry("Until", rule, "until")],
      kind === "between" && rule.within > 0 && h("span", {}, "and in the last"),
      rule.within > 0 && lengthEditor(rule),
    );
  draw();
  return element;
}

/** @type {(rule: Rule) => Child} */
function lengthEditor(rule) {
  /** @type {[string, string][]} */
  const units = [
    [String(DAY), "days"],
    ["3600", "hours"],
    ["60", "minutes"],
    ["1", "seconds"],
  ];
  let unit = units.map(([seconds]) => Number(seconds)).find((seconds) => rule.within % seconds === 0) ?? 1;
  let size = rule.within / unit;
  /** @type {(newSize: number, newUnit: number) => void} */
  const set = (newSize, newUnit) => {
    [size, unit] = [newSize, newUnit];
    rule.within = size * unit;
  };
  return [
    amount("Length of time", size, (typed) => set(typed, unit), { min: 1 }),
    choice("Unit", units, String(unit), (chosen) => set(size, Number(chosen))),
  ];
}

/** @type {(label: string, rule: Rule, member: string) => HTMLElement} In the user's own zone. It may be left empty. */
function timeEntry(label, rule, member) {
  const time = new Date(rule[member]);
  const local = rule[member] ? new Date(+time - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16) : "";
  return entry(label, local, (typed) => (rule[member] = typed ? new Date(typed).toISOString() : undefined), {
    type: "datetime-local",
    max: "9999-12-31T00:00",
    required: false,
  });
}
