// A rule as the builder holds it: each `not` is folded into what it negates.

/** @typedef {Record<string, any>} Rule As the API has it. */
/** @typedef {{isNegated: boolean, rule: Rule}} Condition */
/** @typedef {{isNegated: boolean, join: "all" | "any", parts: Part[]}} Group */
/** @typedef {Condition | Group} Part */

/**
 * What there is to choose from, by name or id.
 * @typedef {object} Vocabulary
 * @property {{name: string, type?: string | null}[]} attributes
 * @property {string[]} tags
 * @property {string[]} events
 * @property {[string, string][]} topics
 * @property {[string, string][]} messages
 * @property {[string, string][]} campaigns
 */

/** @type {(rule: Rule) => Group} */
export function toGroup(rule) {
  const part = toPart(structuredClone(rule));
  return "parts" in part ? part : { isNegated: false, join: "all", parts: [part] };
}

/** @type {(rule: Rule) => Part} */
function toPart(rule) {
  if (rule.not) {
    const inner = toPart(rule.not);
    return { ...inner, isNegated: !inner.isNegated };
  }
  const join = rule.all ? "all" : "any";
  return rule[join] ? { isNegated: false, join, parts: rule[join].map(toPart) } : { isNegated: false, rule };
}

/** @type {(part: Part) => Rule} */
export function toRule(part) {
  const rule = "parts" in part ? { [part.join]: part.parts.map(toRule) } : part.rule;
  return part.isNegated ? { not: rule } : rule;
}

/** @type {(part: Part) => number} */
export const countConditions = (part) =>
  "parts" in part ? part.parts.reduce((sum, inner) => sum + countConditions(inner), 0) : 1;

/**
 * What was typed: a number or a truth value if it is spelt just as one, and otherwise text. Quotes keep it text.
 * @param {string} typed
 * @returns {string | number | boolean}
 */
export function readValue(typed) {
  const text = typed.trim();
  if (/^".*"$/.test(text)) return text.slice(1, -1);
  if (text === "true" || text === "false") return text === "true";
  const isNumber = /^-?(0|[1-9]\d*)(\.\d+)?$/.test(text) && Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER;
  return isNumber ? Number(text) : text;
}

/** @type {(value: unknown) => string} What `readValue` reads as this value, in a list too. */
export const writeValue = (value) =>
  typeof value === "string" && (readValue(value) !== value || /^$|,/.test(value)) ? `"${value}"` : String(value ?? "");

/** @type {(typed: string) => string[]} Divides at the commas that are not in quotes. */
export const splitList = (typed) =>
  (typed.match(/\s*"[^"]*"\s*(?=,|$)|[^,]+/g) ?? []).map((item) => item.trim()).filter(Boolean);
