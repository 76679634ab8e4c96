import { fill, h } from "../lib/dom.js";
import { button } from "../ui/controls.js";
import { kinds } from "./conditions.js";
import { choice } from "./inputs.js";

/** @typedef {import("./model.js").Condition} Condition */
/** @typedef {import("./model.js").Group} Group */
/** @typedef {import("./model.js").Part} Part */
/** @typedef {import("./model.js").Vocabulary} Vocabulary */

/** The API takes ten levels, and a negated group is two. */
const MOST_GROUPS = 4;
const joins = { all: "all", any: "any", "not any": "none", "not all": "not all" };
const labels = Object.fromEntries(Object.entries(kinds).map(([name, { label }]) => [name, label]));

/** @type {(kind?: string) => Condition} */
const blank = (kind = "attribute") => ({ isNegated: false, rule: structuredClone(kinds[kind].blank) });

/** Edits a group in place. Every change comes with an `input`, `change` or `click` event. */
export class Builder {
  /** @type {WeakMap<Part, HTMLElement>} */
  #elements = new WeakMap();
  #root;
  #known;

  /**
   * @param {Group} root
   * @param {Vocabulary} known
   */
  constructor(root, known) {
    this.#root = root;
    this.#known = known;
    this.element = this.#group(root, 1, null);
  }

  /**
   * Gives each condition its path in the API's rule, so that a refusal is shown beside it.
   * @param {Part} part
   * @param {string} path
   * @returns {void}
   */
  notePaths(part = this.#root, path = "rule") {
    const own = part.isNegated ? `${path}.not` : path;
    if ("parts" in part) part.parts.forEach((inner, index) => this.notePaths(inner, `${own}.${part.join}[${index}]`));
    else this.#elements.get(part)?.setAttribute("data-field", own);
  }

  /** @type {(group: Group, depth: number, remover: HTMLElement | null) => HTMLElement} */
  #group(group, depth, remover) {
    const list = h("div", { class: "rule-parts" });
    /** @type {(part: Part) => HTMLElement} */
    const draw = (part) => {
      const remove = () => {
        group.parts.splice(group.parts.indexOf(part), 1);
        element.remove();
        addCondition.focus();
      };
      const label = "parts" in part ? "Remove group" : "Remove condition";
      const cross = button("", remove, { icon: "close", kind: "quiet small", label });
      const element = "parts" in part ? this.#group(part, depth + 1, cross) : this.#condition(part, cross);
      return element;
    };
    /** @type {(part: Part) => void} */
    const add = (part) => {
      group.parts.push(part);
      list.appendChild(draw(part)).querySelector("select")?.focus();
    };
    const addCondition = button("Add condition", () => add(blank()), { icon: "add", kind: "small" });
    const addGroup = () => add({ isNegated: false, join: group.join === "all" ? "any" : "all", parts: [blank()] });
    const join = choice("Match", joins, `${group.isNegated ? "not " : ""}${group.join}`, (chosen) => {
      group.isNegated = chosen.startsWith("not");
      group.join = chosen.endsWith("all") ? "all" : "any";
    });
    return h(
      "div",
      { class: "rule-group", role: "group", "aria-label": depth === 1 ? "Conditions" : "Group" },
      h("div", { class: "rule-line" }, h("div", { class: "words" }, "Match", join, "of these"), remover),
      fill(list, group.parts.map(draw)),
      h(
        "div",
        { class: "row" },
        addCondition,
        depth < MOST_GROUPS && button("Add group", addGroup, { icon: "add", kind: "quiet small" }),
      ),
    );
  }

  /** @type {(condition: Condition, remover: HTMLElement) => HTMLElement} */
  #condition(condition, remover) {
    const first = Object.keys(kinds).find((name) => name in condition.rule) ?? "attribute";
    const details = h("span", { class: "rule-details" }, kinds[first].edit(condition, this.#known));
    const kind = choice("Kind", labels, first, (name) => {
      Object.assign(condition, blank(name));
      fill(details, kinds[name].edit(condition, this.#known));
    });
    const line = h("div", { class: "rule-line" }, h("div", { class: "words" }, kind, details), remover);
    const element = h("div", { class: "rule-condition", role: "group", "aria-label": "Condition" }, line);
    this.#elements.set(condition, element);
    return element;
  }
}
