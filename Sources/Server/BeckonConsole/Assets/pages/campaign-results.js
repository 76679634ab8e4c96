import { path } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { decimal, number, percent } from "../lib/format.js";
import { reload } from "../lib/router.js";
import { poll, whenChanged } from "../lib/timing.js";
import { intervals } from "../ui/intervals.js";
import { card } from "../ui/layout.js";
import { failed, loading, notice } from "../ui/states.js";
import { table } from "../ui/table.js";

/** @typedef {import("../campaigns/model.js").Campaign} Campaign */
/** @typedef {import("../ui/intervals.js").Interval} Interval */

/**
 * @typedef {object} Group
 * @property {string} name
 * @property {boolean} holdout
 * @property {number} people
 * @property {import("../campaigns/model.js").Counts} counts
 * @property {number} converted
 * @property {Interval | null} rate
 * @property {Interval | null} difference From the baseline's rate.
 * @property {number} revenue
 * @property {Interval | null} revenue_per_person
 */

/** @typedef {{baseline: string, groups: Group[]}} Results */

/** @type {(group: Group) => string} */
const nameOf = (group) => (group.holdout ? "Held out" : group.name);

/** @type {(group: Group) => string} Whether its interval lies wholly above or below the baseline. */
const toneOf = ({ difference }) => (!difference ? "" : difference.low > 0 ? "good" : difference.high < 0 ? "bad" : "");

/** @type {(fraction: number) => string} */
const points = (fraction) => `${fraction < 0 ? "−" : "+"}${decimal(Math.abs(fraction) * 100, 1)}`;

/**
 * @param {import("../lib/types.js").Page} page
 * @param {Campaign} campaign
 * @returns {HTMLElement}
 */
export function resultsCard({ api, signal }, campaign) {
  const slot = h("div", { class: "stack" }, loading());
  const draw = whenChanged((/** @type {Results} */ results) => fill(slot, report(results, campaign)));
  let seconds = 0;
  const update = async () => {
    const start = performance.now();
    draw(await api.get(path`/campaigns/${campaign.id}/results`));
    seconds = (performance.now() - start) / 1000;
  };
  // A large campaign's results are slow to count, so they are asked for less often.
  update().then(
    () => poll(signal, () => Math.max(3, 20 * seconds), update),
    (error) => fill(slot, failed(error, reload)),
  );
  return card("Results", {}, slot);
}

/**
 * @param {Results} results
 * @param {Campaign} campaign
 * @returns {import("../lib/dom.js").Child}
 */
function report({ baseline, groups }, { conversion }) {
  if (groups.every(({ people }) => people === 0)) return h("p", { class: "muted" }, "Nobody has entered yet.");
  if (!conversion)
    return [
      groupTable(groups, conversion),
      h("p", { class: "hint" }, "To compare the groups by what people then do, measure a conversion event."),
    ];
  const base =
    groups.find((group) => group.holdout && baseline === "holdout") ?? groups.find(({ name }) => name === baseline);
  const others = groups.filter((group) => group !== base);
  /** @type {(key: "rate" | "revenue_per_person") => import("../ui/intervals.js").Row[]} */
  const rows = (key) =>
    groups.map((group) => ({ name: nameOf(group), interval: group[key], absence: "Too few people" }));
  const against = base && others.length > 0 && (base.holdout ? "sending nothing" : `“${base.name}”`);
  return [
    against && verdicts(others, against),
    groupTable(groups, conversion),
    intervals("Conversion rate", rows("rate"), (rate) => percent(rate, 1)),
    against &&
      intervals(
        `Difference from ${against}, in percentage points`,
        others.map((group) => ({
          name: nameOf(group),
          interval: group.difference,
          tone: toneOf(group),
          absence: "Too few people",
        })),
        points,
      ),
    conversion.revenue && intervals("Revenue per person", rows("revenue_per_person"), (amount) => decimal(amount, 2)),
    h(
      "p",
      { class: "hint" },
      "Everybody who entered counts, even if no push reached them. Each line spans a 95% confidence interval.",
      against &&
        " A difference is clear if its line does not cross zero. Decide beforehand when to judge: " +
          "with many looks or many variants, chance alone will seem clear at times.",
    ),
  ];
}

/**
 * @param {Group[]} groups Without the baseline.
 * @param {string} against
 * @returns {import("../lib/dom.js").Child}
 */
function verdicts(groups, against) {
  const clear = groups.filter(toneOf);
  if (clear.length === 0) return notice("", `No clear difference from ${against} so far.`);
  return clear.map((group) => {
    const isBetter = toneOf(group) === "good";
    const size = decimal(Math.abs(group.difference?.value ?? 0) * 100, 1);
    const claim = `“${nameOf(group)}” converts ${isBetter ? "better" : "worse"} than ${against}`;
    return notice(isBetter ? "good" : "warning", `${claim}, by about ${size} percentage points.`);
  });
}

/**
 * @param {Group[]} groups
 * @param {{revenue?: string} | undefined} conversion
 * @returns {HTMLElement}
 */
function groupTable(groups, conversion) {
  /** @type {import("../ui/table.js").Column<Group>[]} */
  const columns = [
    { title: "Group", kind: "main", cell: (group) => h("bdi", { class: "clipped" }, nameOf(group)) },
    { title: "People", kind: "number", cell: (group) => number(group.people) },
    {
      title: "Pushes",
      kind: "number optional",
      cell: ({ holdout, counts }) => (holdout ? "–" : number(counts.accepted)),
    },
    {
      title: "Opened",
      kind: conversion ? "number optional" : "number",
      cell: ({ counts }) => percent(counts.opened, counts.accepted),
    },
  ];
  if (conversion) columns.push({ title: "Converted", kind: "number", cell: (group) => number(group.converted) });
  if (conversion?.revenue)
    columns.push({ title: "Revenue", kind: "number optional", cell: (group) => decimal(group.revenue, 2) });
  return table(columns, groups);
}
