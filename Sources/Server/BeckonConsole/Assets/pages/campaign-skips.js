import { path } from "../lib/api.js";
import { h, refill } from "../lib/dom.js";
import { number, prose, when, words } from "../lib/format.js";
import { whenChanged } from "../lib/timing.js";
import { button } from "../ui/controls.js";
import { dialog } from "../ui/dialog.js";
import { card, twoLines } from "../ui/layout.js";
import { PagedList } from "../ui/list.js";
import { badge, empty } from "../ui/states.js";
import { table } from "../ui/table.js";

/** @typedef {import("../lib/types.js").Page} Page */
/** @typedef {{reason: string, explanation: string, unit: string, count: number}} Reason */
/** @typedef {{person_key: string, person_id: string | null, reason: string, detail: string | null, at: string}} Skip */

/**
 * Why people and devices did not get a campaign.
 * @param {Page} page
 * @returns {{element: HTMLElement, update: () => Promise<void>}}
 */
export function skipsCard(page) {
  const address = path`/campaigns/${page.id}/skips`;
  const slot = h("div");
  const who = button("Who?", () => listPeople(page, address), { kind: "small", label: "Who was skipped?" });
  const draw = whenChanged((/** @type {Reason[]} */ reasons) => {
    who.hidden = !reasons.some(({ unit }) => unit === "people");
    refill(
      slot,
      reasons.length > 0
        ? h("ul", { class: "failures" }, reasons.map(row))
        : h("p", { class: "muted" }, "None so far."),
    );
  });
  return {
    element: card("Skipped", { actions: who }, slot),
    update: async () => draw((await page.api.get(address, { limit: 1 })).reasons),
  };
}

/** @type {(reason: Reason) => HTMLElement} */
const row = ({ explanation, unit, count }) =>
  h(
    "li",
    {},
    h("strong", { class: "amount" }, number(count)),
    h("p", { class: "grow" }, prose(explanation)),
    badge(words(unit)),
  );

/**
 * @param {Page} page
 * @param {string} address
 * @returns {void}
 */
function listPeople(page, address) {
  /** @type {(skip: Skip) => HTMLElement} */
  const person = ({ person_key: key, person_id: id, reason, detail }) =>
    h(
      "a",
      { href: page.href("people", key) },
      twoLines(id ?? "Anonymous", [words(reason), detail].filter(Boolean).join(" · ")),
    );
  /** @type {PagedList<Skip>} */
  const list = new PagedList({
    api: page.api,
    path: address,
    name: "skips",
    draw: (skips) =>
      table(
        [
          { title: "Person", kind: "main", cell: person },
          { title: "When", cell: (skip) => when(skip.at) },
        ],
        skips,
      ),
    empty: () => empty("The details are no longer kept"),
  });
  const hint = h("p", { class: "hint" }, "Skipped devices are listed on each of the campaign’s messages.");
  dialog("People who were skipped", () => h("div", { class: "stack" }, hint, list.load().element), "picker");
}
