import { h } from "../lib/dom.js";
import { button } from "../ui/controls.js";
import { focusField } from "../ui/form.js";

/** @typedef {import("./composition.js").Holder} Holder */

/**
 * A member that is an array, with the means to add, move and remove its elements.
 * @template {import("./editable.js").Editable} Whole
 * @param {import("./fields.js").Fields<Whole>} fields
 * @param {string} key
 * @param {object} options
 * @param {(item: Holder, index: number) => string} options.title
 * @param {(item: import("./fields.js").Fields<Whole>) => import("../lib/dom.js").Child} options.draw
 * @param {Record<string, () => Holder>} options.makers By the text of the button that adds one.
 * @param {number} [options.fewest]
 * @param {number} [options.most]
 * @param {boolean} [options.isOrdered]
 * @returns {HTMLElement}
 */
export function entries(fields, key, { title, draw, makers, fewest = 0, most = Infinity, isOrdered = true }) {
  const items = fields.each(key);
  const all = items.map((item) => item.holder);
  const path = fields.pathOf(key);
  /** @type {(next: Holder[], focused: number) => void} */
  const replace = (next, focused) => {
    fields.set(key, next.length > 0 ? next : undefined);
    fields.composition.restructured();
    focusField(focused in next ? `${path}[${focused}]` : path);
  };

  const drawn = items.map((item, index) => {
    const name = title(item.holder, index);
    const others = all.filter((_, other) => other !== index);
    /** @type {(icon: "up" | "down", to: number) => HTMLElement | false} */
    const mover = (icon, to) => {
      const move = () => {
        replace([...others.slice(0, to), item.holder, ...others.slice(to)], to);
        document.getElementById(`${path}-${icon}-${to}`)?.focus();
      };
      const control = button("", move, { icon, kind: "quiet small", label: `Move ${name} ${icon}` });
      control.id = `${path}-${icon}-${index}`;
      return isOrdered && to in items && control;
    };
    const remove = button("", () => replace(others, Math.max(index - 1, 0)), {
      icon: "close",
      kind: "quiet small",
      label: `Remove ${name}`,
    });
    return h(
      "div",
      { class: "entry stack", role: "group", "aria-label": name, "data-field": item.path },
      h(
        "div",
        { class: "row tight" },
        h("strong", { class: "grow" }, name),
        mover("up", index - 1),
        mover("down", index + 1),
        items.length > fewest && remove,
      ),
      draw(item),
    );
  });
  const adders = Object.entries(makers).map(([text, make]) =>
    button(text, () => replace([...all, make()], all.length), { icon: "add", kind: "small" }),
  );
  return h(
    "div",
    { class: "stack", "data-field": path },
    drawn,
    items.length < most && h("div", { class: "row" }, adders),
  );
}
