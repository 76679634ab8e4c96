import { h } from "../lib/dom.js";

/** @typedef {{value: number, low: number, high: number}} Interval */
/** @typedef {{name: string, interval: Interval | null, tone?: string, absence?: string}} Row */

/**
 * Estimates on one scale that includes zero: a dot for each, on a line that spans its confidence interval.
 * @param {string} title
 * @param {Row[]} rows `absence` says why one has no interval.
 * @param {(value: number) => string} format
 * @returns {HTMLElement}
 */
export function intervals(title, rows, format) {
  const ends = rows.flatMap(({ interval }) => (interval ? [interval.low, interval.high] : []));
  const [least, most] = [Math.min(0, ...ends), Math.max(0, ...ends)];
  /** @type {(kind: string, from: number, to?: number) => HTMLElement} */
  const mark = (kind, from, to) => {
    const element = h("span", { class: kind });
    const scale = 100 / (most - least || 1);
    element.style.left = `${(from - least) * scale}%`;
    if (to !== undefined) element.style.width = `${(to - from) * scale}%`;
    return element;
  };
  const items = rows.map(({ name, interval, tone = "", absence = "–" }) =>
    h(
      "li",
      { class: tone },
      h("bdi", {}, name),
      h(
        "span",
        { class: "scale" },
        mark("zero", 0),
        interval && [mark("range", interval.low, interval.high), mark("point", interval.value)],
      ),
      h(
        "span",
        { class: "estimate" },
        interval && h("strong", {}, format(interval.value)),
        " ",
        h("small", {}, interval ? `${format(interval.low)} to ${format(interval.high)}` : absence),
      ),
    ),
  );
  return h("div", { class: "stack" }, h("h3", {}, title), h("ul", { class: "intervals", "aria-label": title }, items));
}
