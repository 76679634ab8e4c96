import { h } from "../lib/dom.js";
import { entries } from "./entries.js";
import { parsed } from "./fields.js";

/** @typedef {import("./fields.js").AnyFields} Fields */

const comparisons = {
  equal: "is",
  not_equal: "is not",
  greater: "is more than",
  greater_or_equal: "is at least",
  less: "is less than",
  less_or_equal: "is at most",
  contains: "contains",
  one_of: "is one of",
  set: "is set",
  not_set: "is not set",
};

/** @type {(text: string) => string[]} */
export const commaSeparated = (text) =>
  text
    .split(",")
    .map((part) => part.trim())
    .filter(Boolean);

/** @type {(value: unknown) => string} Quoted only if it would otherwise be read as something else. */
const spelled = (value) => (typeof value === "string" && parsed(value) === value ? value : JSON.stringify(value));

/** @type {(event: Fields) => HTMLElement} The conditions on an event's properties. */
export const conditionList = (event) =>
  entries(event, "where", {
    most: 20,
    isOrdered: false,
    title: (_, index) => `Condition ${index + 1}`,
    makers: { "Add a condition": () => ({ is: "equal" }) },
    draw: conditionFields,
  });

/** @type {(condition: {property?: string, is: keyof typeof comparisons, value?: unknown}) => string} */
export const conditionInWords = ({ property = "…", is, value }) =>
  `${property} ${comparisons[is]} ${[value ?? []].flat().map(spelled).join(", ")}`.trim();

/**
 * @param {Fields} condition
 * @returns {HTMLElement}
 */
function conditionFields(condition) {
  const { is, value } = condition.holder;
  /** @type {(comparison: string) => boolean} */
  const takesValue = (comparison) => !["set", "not_set"].includes(comparison);
  /** @type {(comparison: string) => void} */
  const reshape = (comparison) => {
    const values = takesValue(comparison) ? [condition.holder.value ?? []].flat() : [];
    condition.set("value", comparison === "one_of" ? values : values[0]);
  };
  return h(
    "div",
    { class: "columns" },
    condition.string("Property", "property"),
    condition.choice("Comparison", "is", comparisons, reshape),
    takesValue(is) &&
      condition.string(is === "one_of" ? "Values" : "Value", "value", {
        hint: is === "one_of" ? "With commas between." : "Put quotes around digits that are text.",
        shown: [value ?? []].flat().map(spelled).join(", "),
        read: (text) => (is === "one_of" ? commaSeparated(text).map(parsed) : parsed(text.trim())),
      }),
  );
}
