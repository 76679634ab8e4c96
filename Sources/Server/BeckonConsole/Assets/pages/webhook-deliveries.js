import { h } from "../lib/dom.js";
import { date, number, when } from "../lib/format.js";
import { button, segmented } from "../ui/controls.js";
import { copyable } from "../ui/copy.js";
import { dialog } from "../ui/dialog.js";
import { card, facts, twoLines } from "../ui/layout.js";
import { PagedList } from "../ui/list.js";
import { badge, empty, notice } from "../ui/states.js";
import { table } from "../ui/table.js";
import { typeNames } from "../ui/webhooks.js";

/** @typedef {import("../lib/api.js").API} API */
/** @typedef {{at: string, status: number | null, error: string | null, ms: number}} Try */

/**
 * @typedef {object} Delivery
 * @property {string} id
 * @property {string} type
 * @property {"pending" | "delivered" | "failed"} state
 * @property {number} items
 * @property {string} created_at
 * @property {string | null} next_try_at
 * @property {Try[]} tries
 * @property {unknown} [body]
 * @property {string | null} [response]
 */

const states = { pending: "Waiting", delivered: "Delivered", failed: "Failed" };
const tones = /** @type {const} */ ({ pending: "warning", delivered: "good", failed: "bad" });

/** @type {(delivery: Delivery) => string} */
const title = ({ type }) => (type === "webhook.test" ? "Test" : (typeNames[type] ?? type));

/** @type {(attempt: Try) => string} */
const result = ({ error, status, ms }) => error ?? `Answered ${status} in ${number(ms)} ms.`;

/**
 * @param {API} api
 * @param {string} address The webhook's.
 * @param {() => Promise<void>} onChange
 * @returns {{element: HTMLElement, refresh: () => Promise<void>}}
 */
export function deliveryLog(api, address, onChange) {
  /** @type {(delivery: Delivery) => HTMLElement} */
  const opener = (delivery) => {
    const open = async () =>
      showDelivery(api, address, await api.get(`${address}/deliveries/${delivery.id}`), onChange);
    const last = delivery.tries.at(-1);
    const element = button("", open);
    element.className = "plain";
    element.append(twoLines(title(delivery), last ? result(last) : "Not tried yet."));
    return element;
  };
  /** @type {PagedList<Delivery>} */
  const list = new PagedList({
    api,
    path: `${address}/deliveries`,
    name: "deliveries",
    draw: (deliveries) =>
      table(
        [
          { title: "Delivery", kind: "main wrapping", cell: opener },
          { title: "Items", kind: "number optional", cell: ({ items }) => number(items) },
          { title: "Queued", kind: "optional", cell: (delivery) => when(delivery.created_at) },
          { title: "State", cell: ({ state }) => badge(states[state], tones[state]) },
        ],
        deliveries,
      ),
    empty: () => empty("No deliveries"),
  });
  const filter = segmented("Show", { "": "All", ...states }, "", (state) => list.load({ state }));
  const hint = "Those that arrived are listed for 3 days, and the others for 14.";
  return { element: card("Deliveries", { hint, actions: filter }, list.load().element), refresh: () => list.refresh() };
}

/**
 * @param {API} api
 * @param {string} address The webhook's.
 * @param {Delivery} delivery
 * @param {() => Promise<void>} onChange
 * @returns {void}
 */
export function showDelivery(api, address, delivery, onChange) {
  dialog(title(delivery), (close) => {
    const retry = async () => {
      await api.send("POST", `${address}/deliveries/${delivery.id}/retry`);
      close();
      await onChange();
    };
    const last = delivery.tries.at(-1);
    const earlier = delivery.tries.slice(0, -1).reverse();
    return h(
      "div",
      { class: "stack" },
      last && notice(last.error ? "bad" : "good", result(last)),
      facts([
        ["Id", delivery.id],
        ["Last try", last && date(last.at)],
        ["Next try", delivery.next_try_at && date(delivery.next_try_at)],
        ["Earlier tries", earlier.length > 0 && earlier.map((attempt) => twoLines(result(attempt), date(attempt.at)))],
      ]),
      delivery.state !== "delivered" &&
        delivery.type !== "webhook.test" &&
        h("div", { class: "row" }, button("Try now", retry, { kind: "primary" })),
      delivery.response && copyable("The answer", delivery.response),
      Boolean(delivery.body) && copyable("Body", JSON.stringify(delivery.body, null, 2)),
    );
  });
}
