// Each kind of condition, as a sentence of controls.

import { h, refill } from "../lib/dom.js";
import { words } from "../lib/format.js";
import { button } from "../ui/controls.js";
import { statuses } from "../ui/devices.js";
import { comparisonEditor, firstComparison } from "./comparison.js";
import { choice, nameEntry } from "./inputs.js";
import { DAY, frequencyEditor, periodEditor } from "./occurrence.js";

/** @typedef {import("../lib/dom.js").Child} Child */
/** @typedef {import("./comparison.js").Subject} Subject */
/** @typedef {import("./model.js").Condition} Condition */
/** @typedef {import("./model.js").Rule} Rule */
/** @typedef {import("./model.js").Vocabulary} Vocabulary */
/** @typedef {Record<string, Subject & {label: string}>} Facts */

/**
 * @typedef {object} Kind
 * @property {string} label
 * @property {Rule} blank
 * @property {(condition: Condition, known: Vocabulary) => Child} edit
 */

const permissions = ["authorized", "provisional", "ephemeral", "denied", "not_determined"];

/** @type {(names: string[]) => Record<string, string>} */
const spelt = (names) => Object.fromEntries(names.map((name) => [name, words(name)]));

/** @type {Facts} */
const deviceFacts = {
  language: { label: "Language", kind: "language", example: "de or pt-BR" },
  time_zone: { label: "Time zone", kind: "text", example: "Europe/Lisbon" },
  app_version: { label: "App version", kind: "version", example: "2.10" },
  os_version: { label: "iOS version", kind: "version", example: "17.4" },
  sdk_version: { label: "SDK version", kind: "version", example: "1.0" },
  model: { label: "Model", kind: "text", example: "iPhone15,2" },
  status: { label: "Status", kind: "choice", choices: statuses },
  permission: { label: "Permission", kind: "choice", choices: spelt(permissions) },
  environment: { label: "Environment", kind: "choice", choices: spelt(["production", "sandbox"]) },
  created_at: { label: "Date added", kind: "date" },
};

/** @type {Facts} */
const personFacts = {
  created_at: { label: "First seen", kind: "date" },
  person_id: { label: "ID", kind: "text" },
};

/** @type {Record<string, Kind>} By the member that marks each in the API. */
export const kinds = {
  attribute: { label: "Attribute", blank: { attribute: "", is: "equal" }, edit: attributeCondition },
  event: { label: "Event", blank: { event: "", within: 30 * DAY }, edit: eventCondition },
  tag: {
    label: "Tag",
    blank: { tag: "" },
    edit: (condition, known) => [
      polarity(condition, "has", "does not have"),
      nameEntry("Tag", condition.rule.tag, known.tags, (name) => (condition.rule.tag = name)),
    ],
  },
  topic: {
    label: "Topic",
    blank: { topic: "" },
    edit: (condition, known) => [
      polarity(condition, "is subscribed to", "is not subscribed to"),
      choice("Topic", known.topics, condition.rule.topic, (name) => (condition.rule.topic = name)),
    ],
  },
  device: {
    label: "Device",
    blank: { device: "language", is: "equal" },
    edit: (condition) => [
      polarity(condition, "has one whose", "has none whose"),
      factEditor(condition.rule, "device", deviceFacts),
    ],
  },
  person: {
    label: "Person",
    blank: { person: "created_at", ...firstComparison(personFacts.created_at) },
    edit: (condition) => [rareNegation(condition), factEditor(condition.rule, "person", personFacts)],
  },
  message: {
    label: "Message",
    blank: { message: "", was: "opened" },
    edit: (condition, known) => messageCondition(condition, "message", known.messages),
  },
  campaign: {
    label: "Campaign",
    blank: { campaign: "", was: "opened" },
    edit: (condition, known) => messageCondition(condition, "campaign", known.campaigns),
  },
};

/** @type {(condition: Condition, yes: string, no: string) => HTMLElement} */
const polarity = (condition, yes, no) =>
  choice("Whether", { yes, no }, condition.isNegated ? "no" : "yes", (to) => (condition.isNegated = to === "no"));

/** @type {(condition: Condition) => Child} Comparisons have their own opposites, but the API may have negated one. */
const rareNegation = (condition) => condition.isNegated && polarity(condition, "it is so that", "it is not so that");

/** @type {Kind["edit"]} */
function attributeCondition(condition, { attributes }) {
  const { rule } = condition;
  const comparison = h("span", { class: "words" }, comparisonEditor(rule, { kind: "any" }));
  /** @type {(name: string) => void} */
  const rename = (name) => {
    rule.attribute = name;
    const type = attributes.find((attribute) => attribute.name === name)?.type;
    if (rule.value !== undefined || rule.is !== "equal" || (type !== "date" && type !== "list")) return;
    Object.assign(rule, type === "date" ? firstComparison({ kind: "date" }) : { is: "contains" });
    refill(comparison, comparisonEditor(rule, { kind: "any" }));
  };
  const names = attributes.map(({ name }) => name);
  return [rareNegation(condition), nameEntry("Attribute", rule.attribute, names, rename), comparison];
}

/** @type {(rule: Rule, member: string, facts: Facts) => Child} */
function factEditor(rule, member, facts) {
  const comparison = h("span", { class: "words" }, comparisonEditor(rule, facts[rule[member]]));
  const labels = Object.fromEntries(Object.entries(facts).map(([name, { label }]) => [name, label]));
  const fact = choice("Fact", labels, rule[member], (name) => {
    Object.assign(rule, { [member]: name }, firstComparison(facts[name]));
    refill(comparison, comparisonEditor(rule, facts[name]));
  });
  return [fact, comparison];
}

/** @type {Kind["edit"]} */
function eventCondition(condition, known) {
  const { rule } = condition;
  const properties = h("div", { class: "properties" });
  /** @type {(where: Rule[]) => void} */
  const setProperties = (where) => {
    rule.where = where.length > 0 ? where : undefined;
    refill(properties, where.map(propertyRow));
  };
  const add = () => {
    setProperties([...(rule.where ?? []), { property: "", is: "equal" }]);
    properties.lastElementChild?.querySelector("input")?.focus();
  };
  const adder = button("Property", add, { icon: "add", kind: "quiet small", label: "Add property" });
  /** @type {(test: Rule, index: number, where: Rule[]) => HTMLElement} */
  const propertyRow = (test, index, where) => {
    const remove = () => {
      setProperties(where.filter((other) => other !== test));
      adder.focus();
    };
    return h(
      "div",
      { class: "words", role: "group", "aria-label": `Property ${index + 1}` },
      h("span", {}, index === 0 ? "where" : "and"),
      nameEntry("Property", test.property, [], (name) => (test.property = name)),
      comparisonEditor(test, { kind: "any" }),
      button("", remove, { icon: "close", kind: "quiet small", label: "Remove property" }),
    );
  };
  setProperties(rule.where ?? []);
  return [
    polarity(condition, "did", "did not do"),
    nameEntry("Event", rule.event, known.events, (name) => (rule.event = name)),
    frequencyEditor(rule),
    periodEditor(rule),
    adder,
    properties,
  ];
}

/** @type {(condition: Condition, member: "message" | "campaign", known: [string, string][]) => Child} */
function messageCondition(condition, member, known) {
  const { rule } = condition;
  const stages = { sent: "sent", received: "received", opened: "opened" };
  return [
    choice(kinds[member].label, known, rule[member], (id) => (rule[member] = id)),
    polarity(condition, "was", "was not"),
    choice("Stage", stages, rule.was, (stage) => (rule.was = stage)),
    periodEditor(rule),
  ];
}
